from collections import Counter

import centroidsim as cs

from ..helpers import Case, column


def sizes(labels):
    return sorted(Counter(labels).values())


def scaled_penguins():
    return cs.MinMaxScaler().fit_transform(cs.load_penguins())


class Density(Case):
    def test_penguins(self):
        model = cs.DBSCAN(0.2).fit(scaled_penguins())
        self.assertEqual(
            (len(model.core_sample_indices_), sizes(model.labels_)), (324, [1, 119, 213])
        )
        self.assertEqual(model.predict(scaled_penguins()), model.labels_)

    def test_a_border_row_joins_its_nearest_core_row(self):
        rows = column(0, 1, 2, 4, 10, 15, 20, 21)
        for ordered in rows, rows[::-1]:
            self.assertEqual(sizes(cs.DBSCAN(6, min_samples=4).fit_predict(ordered)), [4, 4])

    def test_all_noise(self):
        model = cs.DBSCAN(1).fit(column(0, 5))
        self.assertEqual((model.labels_, model.predict_one([0])), ([-1, -1], -1))

    def test_a_row_at_exactly_eps_is_in_reach(self):
        model = cs.DBSCAN(2, min_samples=3).fit(column(0, 2, 4, 9))
        self.assertEqual((model.labels_, model.core_sample_indices_), ([0, 0, 0, -1], [1]))
        self.assertEqual(model.predict(column(4, 4.01)), [0, -1])

    def test_suggested_eps_finds_the_groups(self):
        grid = [[x + shift, y] for shift in (0, 50) for x in range(8) for y in range(8)]
        rows = [*grid, [25, 90], [1e6, 0]]
        self.assertEqual(sizes(cs.DBSCAN(cs.suggest_eps(rows)).fit_predict(rows)), [2, 64, 64])
        copies = column(*[0] * 9, *[4] * 9)
        self.assertEqual(sizes(cs.DBSCAN(cs.suggest_eps(copies)).fit_predict(copies)), [9, 9])
