from collections import Counter

import centroidsim as cs

from ..helpers import Case, column


def sizes(labels):
    return sorted(Counter(labels).values())


def scaled_penguins():
    return cs.MinMaxScaler().fit_transform(cs.load_penguins())


class Means(Case):
    def test_iris_and_penguins(self):
        iris = cs.load_iris()
        model = cs.KMeans(3).fit(iris)
        self.assertEqual(
            (round(model.inertia_, 6), sizes(model.labels_)), (78.940841, [38, 50, 62])
        )
        self.assertEqual(round(cs.silhouette_score(iris, model.labels_), 6), 0.552592)
        self.assertEqual(model.predict(iris), model.labels_)
        model.fit(scaled_penguins())
        self.assertEqual(
            (round(model.inertia_, 6), sizes(model.labels_)), (18.250759, [89, 119, 125])
        )

    def test_two_pairs_at_any_offset_or_size(self):
        for offset, size in (1.7e9, 1), (0, 1e200), (0, 1e-200):
            rows = column(*(offset + size * x for x in (0, 2, 10, 12)))
            for model in cs.KMeans(2), cs.DBSCAN(3 * size, min_samples=2):
                a, b, c, d = model.fit_predict(rows)
                self.assertTrue(a == b != c == d)

    def test_too_many_clusters(self):
        with self.refused("2 distinct rows"):
            cs.KMeans(3).fit(column(1, 1, 8, 8))
        with self.refused("1 distinct direction"):
            cs.KMeans(2, metric="cosine").fit([[1, 1], [2, 2], [3, 3]])

    def test_one_start_is_spread_over_far_groups(self):
        rows = [[100 * group + n / 10] for group in range(12) for n in range(5)]
        for seed in range(5):
            self.assertEqual(
                sizes(cs.KMeans(12, n_init=1, random_state=seed).fit_predict(rows)), [5] * 12
            )

    def test_no_empty_cluster_and_no_early_stop(self):
        model = cs.KMeans(3, init=column(0, 10, 99)).fit(column(0, 1, 10, 11))
        self.assertEqual((sizes(model.labels_), model.inertia_), ([1, 1, 2], 0.5))
        model = cs.KMeans(3, init=column(0, 2, 10000)).fit(column(0, 2, 3, 13, 10000))
        self.assertClose(model.inertia_, 14 / 3)
        model = cs.KMeans(4, init=column(7, 7, 7, 7), max_iter=1).fit(column(0, 0, 1, 2, 3))
        self.assertEqual(len(set(model.labels_)), 4)

    def test_the_centre_suits_the_metric(self):
        for metric, rows, centre, inertia in (
            ("manhattan", column(0, 1, 10), [1], 10),
            ("cosine", [[100, 0], [0, 1]], [0.5**0.5] * 2, 2 - 2**0.5),
            ("jaccard", [[1, 0], [1, 0], [1, 1]], [1, 0], 0.5),
        ):
            model = cs.KMeans(1, metric=metric).fit(rows)
            self.assertClose([*model.cluster_centers_[0], model.inertia_], [*centre, inertia])
        self.assertEqual(
            cs.KMeans(1, metric="hamming").fit(column(*"abb")).cluster_centers_, [["b"]]
        )
