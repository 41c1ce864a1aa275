import centroidsim as cs

from ..helpers import Case, column


class Voting(Case):
    def test_small_votes(self):
        def vote(k, rows, labels, query):
            return cs.KNeighborsClassifier(k).fit(rows, list(labels)).predict_one(query)

        self.assertEqual(vote(1, [[2, 2, 2], [4, 4, 4]], "ab", [5, 5, 5]), "b")
        self.assertEqual(vote(3, column(1, 2, 3), "aab", [3]), "a")
        self.assertEqual(vote(2, column(1, 9), "za", [2]), "z")

    def test_weights(self):
        model = cs.KNeighborsClassifier(3, weights="distance").fit(column(5, 5, 5), list("abb"))
        self.assertEqual(model.predict_one([5]), "b")
        self.assertClose(model.predict_proba([[5]]), [[1 / 3, 2 / 3]])
        model.fit(column(1, 4, 4), list("abb"))
        self.assertClose(model.predict_proba(column(0, 1)), [[2 / 3, 1 / 3], [1, 0]])

    def test_distances_that_differ_only_by_rounding_tie(self):
        # 5.1 - 5.0 is a little less than 5.2 - 5.1 in floats, but not in millimetres.
        for unit in 1, 10:
            rows = column(*(round(x * unit, 1) for x in (5.0, 5.2, 5.2)))
            model = cs.KNeighborsClassifier(1).fit(rows, list("abb"))
            self.assertEqual(model.predict_one([round(5.1 * unit, 1)]), "b")
            self.assertEqual(
                model.fit(rows[:2], list("ba")).predict_one([round(5.1 * unit, 1)]), "a"
            )
        parallel = cs.KNeighborsClassifier(1, metric="cosine", weights="distance")
        parallel.fit([[0.1, 0.7], [0.3, 2.1], [1.1, 7.7], [1, 0]], list("abbc"))
        self.assertClose(parallel.predict_proba([[0.1, 0.7]]), [[1 / 3, 2 / 3, 0]])

    def test_k_out_of_range(self):
        for k in 0, 3:
            with self.refused(f"got {k}", "to 2"):
                cs.KNeighborsClassifier(k).fit(column(1, 2), [0, 1])
