"""`sample_weight`, and merging: both must give what one fit on the plain rows would."""

import itertools
from functools import reduce
from random import Random

import centroidsim as cs

from ..helpers import Case, column

PENGUINS = cs.load_penguins()
MIXED = PENGUINS.with_categories()


def repeated(items, weights):
    return [item for item, weight in zip(items, weights) for _ in range(weight)]


class Same(Case):
    def assertSame(self, one, other, rows):
        self.assertClose(one.predict_with_distance(rows), other.predict_with_distance(rows), 1e-9)


class Weights(Same):
    def setUp(self):
        self.weights = Random(0).choices(range(4), k=len(PENGUINS))

    def test_a_weight_of_two_is_the_row_twice(self):
        gapped = [
            [None if (n + at) % 7 == 0 else x for at, x in enumerate(r)]
            for n, r in enumerate(PENGUINS.X)
        ]
        for make, X in (
            (cs.NearestCentroid, gapped),
            (lambda: cs.NearestCentroid("manhattan", center="median"), gapped),
            (lambda: cs.NearestCentroid("hamming"), MIXED.X),
            (cs.MahalanobisCentroid, MIXED.X),
            (lambda: cs.MahalanobisCentroid(own_spread=0.5), PENGUINS.X),
            (lambda: cs.make_pipeline(cs.StandardScaler(), cs.NearestCentroid()), gapped),
        ):
            with self.subTest(model=make()):
                model = make().fit(X, PENGUINS.y, sample_weight=self.weights)
                self.assertSame(
                    model,
                    make().fit(repeated(X, self.weights), repeated(PENGUINS.y, self.weights)),
                    X,
                )
                cs.save(model, path := self.folder() / "model.json")
                self.assertSame(cs.load(path), model, X)

    def test_fractions(self):
        model = cs.NearestCentroid().fit(column(0, 8, 50), list("aab"), [0.75, 0.25, 0.5])
        self.assertEqual(
            model.partial_fit(column(10), ["a"], sample_weight=[1]).centroids_, [[6], [50]]
        )
        self.assertEqual(
            cs.NearestCentroid("gower").fit(column(0, 8, 50), list("aab"), [3, 1, 1]).centroids_[0],
            [2],
        )

    def test_clusters(self):
        for metric in "euclidean", "manhattan", "cosine":
            model = cs.KMeans(3, metric=metric, init=PENGUINS.X[::120])
            twice = cs.KMeans(**model.get_params()).fit(repeated(PENGUINS.X, self.weights))
            model.fit(PENGUINS.X, sample_weight=self.weights)
            self.assertClose(
                [*model.cluster_centers_, model.inertia_],
                [*twice.cluster_centers_, twice.inertia_],
                1e-9,
            )
            self.assertEqual(model.labels_, model.predict(PENGUINS.X))
        found = cs.DBSCAN(1, min_samples=3).fit_predict(
            column(0, 1, 10, 11, 20), sample_weight=[2, 1, 1, 1, 3]
        )
        self.assertEqual(found, [0, 0, -1, -1, 1])

    def test_scores(self):
        rows, truth = column(0, 1, 9), list("abb")
        model = cs.NearestCentroid().fit(column(0, 9), ["a", "b"])
        self.assertEqual(model.score(rows, truth, sample_weight=[1, 2, 5]), 6 / 8)
        self.assertEqual(cs.accuracy_score(truth, list("aab"), sample_weight=[1, 2, 5]), 6 / 8)
        self.assertEqual(
            cs.confusion_matrix(truth, list("aab"), sample_weight=[1, 2, 5]), [[1, 0], [2, 5]]
        )
        # The weighted mean is 3, the squares about it add up to 12, and the errors' to 4.
        amounts = cs.KNeighborsRegressor(1).fit(column(0, 9), [2, 4])
        self.assertClose(amounts.score(column(0, 9), [0, 4], sample_weight=[1, 3]), 1 - 4 / 12)

    def test_bad_weights(self):
        for weights in [1], [1, -1], [0, 0], [1, float("nan")], [1, "2"], 3:
            with self.refused("sample_weight"):
                cs.NearestCentroid().fit(column(1, 2), ["a", "b"], weights)
        with self.refused("takes no sample_weight"):
            cs.make_pipeline(cs.StandardScaler(), cs.KNeighborsClassifier(1)).fit(
                column(1), ["a"], sample_weight=[1]
            )


class Merging(Same):
    def test_parts_equal_a_single_fit(self):
        # The file is sorted by species, so the parts differ in their classes and their islands.
        for make, data in (
            (lambda: cs.make_pipeline(cs.StandardScaler(), cs.NearestCentroid()), PENGUINS),
            (lambda: cs.make_pipeline(cs.MinMaxScaler(), cs.NearestCentroid("l1")), PENGUINS),
            (cs.MahalanobisCentroid, MIXED),
        ):
            for cuts in (0, 100, 333), (0, 1, 3, 150, 250, 333):
                parts = [make().fit(data[a:b]) for a, b in itertools.pairwise(cuts)]
                before = parts[0].predict_with_distance(data)
                self.assertSame(reduce(lambda a, b: a.merge(b), parts), make().fit(data), data)
                self.assertEqual(parts[0].predict_with_distance(data), before)

    def test_a_large_offset_keeps_its_digits(self):
        rows, labels = column(*(1.7e9 + x for x in (0, 2, 10, 12, 1, 3, 11, 14))), list("aabbaabb")
        for make in (
            cs.MahalanobisCentroid,
            lambda: cs.make_pipeline(cs.StandardScaler(), cs.NearestCentroid()),
        ):
            both = make().fit(rows[:4], labels[:4]).merge(make().fit(rows[4:], labels[4:]))
            self.assertClose(
                both.predict_with_distance(rows),
                make().fit(rows, labels).predict_with_distance(rows),
                1e-6,
            )

    def test_what_cannot_be_merged(self):
        plain = cs.MahalanobisCentroid().fit(PENGUINS.X, PENGUINS.y)
        knn = cs.make_pipeline(cs.MinMaxScaler(), cs.KNeighborsClassifier()).fit(PENGUINS)
        curved = cs.MahalanobisCentroid(curves=True).fit(PENGUINS)
        for one, other in (
            (plain, curved),
            (curved, curved),
            (plain, cs.MahalanobisCentroid().fit(MIXED)),
            (knn, knn),
            (knn, plain),
        ):
            self.assertRaises(cs.CentroidsimError, one.merge, other)
