from fractions import Fraction
from random import Random

import centroidsim as cs

from ..helpers import IRIS_QUERY, Case, column, shared_data

OFFSET = column(*(1.7e9 + x for x in (0, 2, 10, 12)))


class Centroid(Case):
    def test_iris(self):
        iris = cs.load_iris()
        for metric, right in ("cosine", 146), ("euclidean", 139), ("manhattan", 138):
            model = cs.NearestCentroid(metric).fit(iris)
            self.assertEqual(model.predict_one(IRIS_QUERY), "Iris-setosa")
            self.assertEqual(model.score(iris), right / 150)
        self.assertEqual(
            [round(d, 3) for d in model.distances(IRIS_QUERY).values()], [0.192, 5.352, 7.792]
        )

    def test_pendigits(self):
        train, test = (cs.read_csv(shared_data("real", f"pendigits.{e}")) for e in ("tra", "tes"))
        self.assertEqual(cs.NearestCentroid().fit(train).score(test), 2720 / 3498)
        self.assertEqual(cs.KNeighborsClassifier(1).fit(train).score(test), 3419 / 3498)

    def test_large_offset(self):
        for model in cs.NearestCentroid(), cs.KNeighborsClassifier(1):
            self.assertEqual(
                model.fit(OFFSET, list("aabb")).predict(OFFSET * 50), list("aabb") * 50
            )

    def test_centres(self):
        rows, labels = column(1, 1, 4, 10), [0] * 4
        for center, expected in ("auto", 4), ("median", 2.5), ("mode", 1):
            model = cs.NearestCentroid("manhattan", center=center).fit(rows, labels)
            self.assertEqual(model.centroids_, [[expected]])
        self.assertEqual(
            cs.NearestCentroid("hamming").fit(column(*"baab"), labels).centroids_, [["a"]]
        )

    def test_means_are_the_nearest_floats(self):
        random = Random(0)
        cases = [[0.1] * 3, [1e308, 1.5e308], [1e40, 1e20, 1.0, -1e40, -1e20], [5e-324] * 2]
        for values in [*cases, *([random.gauss(1e9, 1) for _ in range(99)] for _ in range(20))]:
            exact = float(sum(map(Fraction, values)) / len(values))
            model = cs.NearestCentroid().fit(column(*values), [0] * len(values))
            self.assertEqual(model.centroids_, [[exact]])

    def test_partial_fit_and_merge_equal_one_fit(self):
        penguins, running = cs.load_penguins(), cs.NearestCentroid()
        whole = cs.NearestCentroid().fit(penguins)
        for start in range(0, 333, 7):
            running.partial_fit(penguins[start : start + 7])
        first = cs.NearestCentroid().fit(penguins[:200])
        merged = first.merge(cs.NearestCentroid().fit(penguins[200:].select([3, 2, 1, 0])))
        for model in running, merged:
            self.assertEqual((model.classes_, model.centroids_), (whole.classes_, whole.centroids_))
        self.assertEqual(len(first.classes_), 2)
        with self.refused("mean"):
            cs.NearestCentroid(center="median").partial_fit(penguins)
        with self.refused("cosine"):
            first.merge(cs.NearestCentroid("cosine").fit(penguins))

    def test_max_distance_and_ties(self):
        model = cs.NearestCentroid(max_distance=2).fit(column(4, 0), ["z", "a"])
        self.assertEqual(model.predict(column(2, 6, 6.5)), ["a", "z", None])
        self.assertEqual(model.score(column(6, 9), ["z", "z"]), 0.5)

    def test_labels_come_back_as_given(self):
        labels = [(1, "x"), 7, "7"]
        self.assertEqual(
            cs.NearestCentroid().fit(column(1, 2, 3), labels).predict(column(1, 2, 3)), labels
        )
        with self.refused("both text"):
            cs.NearestCentroid().fit(column(1), ["1"]).score(column(1), [1])

    def test_zero_vectors_are_named(self):
        model = cs.NearestCentroid("cosine")
        with self.refused("row 1", "zero vector"):
            model.fit([[1, 0], [0, 0]], ["a", "b"])
        with self.refused("class 'a'", "zero vector"):
            model.fit([[1, 0], [-1, 0]], ["a", "a"])
        with self.refused("query", "zero vector"):
            model.fit([[1, 0]], ["a"]).predict_one([0, 0])
