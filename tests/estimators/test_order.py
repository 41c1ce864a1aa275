from random import Random

import centroidsim as cs

from ..helpers import Case, column


class Order(Case):
    def test_every_tied_row_votes(self):
        labels = ["yes"] * 3 + ["no"] * 20
        model = cs.KNeighborsClassifier(5).fit(column(*[1] * 23), labels)
        self.assertEqual(
            (model.predict_one([1]), model.predict_proba([[1]])), ("no", [[20 / 23, 3 / 23]])
        )
        for rows, labels in (column(1, 3), "za"), (column(3, 1), "az"):
            self.assertEqual(
                cs.KNeighborsClassifier(1).fit(rows, list(labels)).predict_one([2]), "a"
            )

    def test_shuffling_changes_no_setting(self):
        random = Random(0)
        rows = [[random.gauss(n % 3 * 4, 1), random.random()] for n in range(2100)]
        shuffled = random.sample(rows, len(rows))
        self.assertEqual(cs.suggest_eps(rows), cs.suggest_eps(shuffled))
        self.assertEqual(cs.choose_k(rows[:60]), cs.choose_k(rows[59::-1]))

    def test_a_border_row_halfway_between_two_clusters(self):
        rows = column(0, 0.5, 1, 2, 5, 8, 9, 9.5, 10)
        for ordered in rows, rows[::-1]:
            labels = dict(
                zip(map(tuple, ordered), cs.DBSCAN(3, min_samples=4).fit_predict(ordered))
            )
            self.assertEqual(labels[5,], labels[0,])
