from fractions import Fraction
from random import Random

import centroidsim as cs

from .support import IRIS_QUERY, SAMPLES, Case, column, shared_data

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


class Classroom(Case):
    def test_iris(self):
        averages = cs.find_class_averages(SAMPLES / "iris.csv")
        self.assertEqual(averages[0], [5.006, 3.418, 1.464, 0.244, "Iris-setosa"])
        for ask in cs.most_similar_cosine, cs.most_similar_euclid, cs.most_similar_manhattan:
            self.assertEqual(ask(averages, IRIS_QUERY), "Iris-setosa")

    def test_each_function_has_its_own_metric(self):
        averages = [[20, 20, "angle"], [12, 12.5, "line"], [10, 13.5, "blocks"]]
        asks = cs.most_similar_cosine, cs.most_similar_euclid, cs.most_similar_manhattan
        self.assertEqual([ask(averages, [10, 10]) for ask in asks], ["angle", "line", "blocks"])

    def test_nothing_is_inferred(self):
        text = "".join(f"{n},{1.7e9 + n},{n % 2}.5\n" for n in range(60)) + "1,1,total\n"
        expected = [[29, 1.7e9 + 29, "0.5"], [30, 1.7e9 + 30, "1.5"], [1, 1, "total"]]
        self.assertEqual(cs.find_class_averages(self.file(text)), expected)

    def test_bad_files(self):
        for text, phrase in (
            ("", "empty"),
            ("1,a\n2\n3,b\n", "line 2"),
            ("1,a\nNaN,b\n", "line 2"),
            ("x,y\n1,a\n", "line 1"),
        ):
            with self.refused(phrase, kind=cs.CsvError):
                cs.find_class_averages(self.file(text))
