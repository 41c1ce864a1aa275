"""The metrics that learn from a table, in every model."""

import math
from random import Random

import centroidsim as cs
from centroidsim.features.algebra import backward, cholesky, forward, principal_basis
from centroidsim.features.metrics.relevance import information
from centroidsim.search.packed.rough import WeightedColumn, rough_neighbors

from ..helpers import Case, column, need

LEARNED = "gower", "standardized", "mahalanobis", "relevance", "discriminant"


def holed_penguins():
    data = cs.load_penguins().with_categories()
    data.X = [
        [None if (n * 7 + at) % 23 == 0 else x for at, x in enumerate(r)]
        for n, r in enumerate(data.X)
    ]
    return data


class Gower(Case):
    def test_a_category_counts_one(self):
        rows = [[0, 0, "red"], [0, 0, "blue"], [10, 5, "red"], [0, 10, "red"]]
        self.assertClose(cs.pairwise_distances(rows, metric="gower")[0][:3], [0, 1 / 3, 1 / 2])

    def test_negative_values(self):
        (_, ab, ac), (_, _, bc), _ = cs.pairwise_distances(column(-30, -10, -5), metric="gower")
        self.assertClose([ab, ac, bc], [0.8, 1, 0.2])

    def test_a_constant_column_is_skipped(self):
        index = cs.NeighborIndex([[0, 7], [4, 7], [8, 7]], "gower")
        self.assertEqual(index.nearest([4, 107], 2), [(1, 0), (0, 0.5)])

    def test_gaps_are_left_out_and_nothing_shared_is_far(self):
        self.assertEqual(
            cs.pairwise_distances([[1, None], [None, 2]], metric="gower"), [[0, 1], [1, 0]]
        )
        data = holed_penguins()[::9]
        spans = [
            max(v) - min(v) if type(v[0]) is float else None
            for v in ([x for x in c if x is not None] for c in zip(*data))
        ]

        def formula(a, b):
            terms = [
                abs(x - y) / s if s else x != y
                for x, y, s in zip(a, b, spans)
                if None not in (x, y)
            ]
            return sum(terms) / len(terms)

        expected = [[formula(a, b) for b in data] for a in data]
        self.assertClose(cs.pairwise_distances(data, metric="gower"), expected, absolute=1e-15)


class Others(Case):
    def test_standardized(self):
        metric = cs.standardized.fit([[0, "a"], [20, "b"]])
        self.assertClose(
            [metric([0, "a"], [20, "b"]), metric([None, "a"], [0, "new"])], [5**0.5, 2**0.5]
        )
        with self.refused("must first be fitted"):
            cs.standardized([1], [2])

    def test_mahalanobis_against_scipy_and_scikit_learn(self):
        numpy, iris = need("numpy"), cs.load_iris()
        X, y = numpy.array(iris.X), numpy.array(iris.y)
        model = cs.NearestCentroid("mahalanobis").fit(iris)
        pooled = sum(numpy.cov(X[y == label].T) for label in model.classes_) / 3
        cdist = need("scipy.spatial.distance").cdist
        expected = cdist(X[::10], model.centroids_, "mahalanobis", VI=numpy.linalg.inv(pooled))
        found = [[model.distances(row)[label] for label in model.classes_] for row in iris.X[::10]]
        self.assertClose(found, expected, rel=1e-3)
        self.assertClose(
            cs.pairwise_distances(iris.X, metric="mahalanobis")[0],
            cdist(X[:1], X, "mahalanobis", VI=numpy.linalg.inv(numpy.cov(X.T)))[0],
            rel=1e-3,
        )
        theirs = need("sklearn.discriminant_analysis")
        self.assertEqual(
            model.predict(iris), theirs.LinearDiscriminantAnalysis().fit(X, y).predict(X).tolist()
        )
        for own, peer in (
            (0, theirs.LinearDiscriminantAnalysis()),
            (1, theirs.QuadraticDiscriminantAnalysis()),
        ):
            ours = cs.MahalanobisCentroid(shrinkage=0, own_spread=own).fit(iris[20:])
            self.assertClose(
                ours.predict_proba(iris), peer.fit(X[20:], y[20:]).predict_proba(X), absolute=0.012
            )

    def test_mahalanobis_is_never_singular(self):
        for model in cs.NearestCentroid("mahalanobis"), cs.AutoClassifier():
            self.assertEqual(
                model.fit([[0, 0], [1, 2], [4, 8], [5, 10]], list("aabb")).predict_one([1, 2]), "a"
            )
            self.assertEqual(model.fit(column(2, 2, 7), list("aab")).predict_one([6]), "b")

    def test_relevance_finds_the_column_that_matters(self):
        random = Random(0)
        rows = [[random.gauss(0, 1) for _ in range(8)] for _ in range(300)]
        metric = cs.relevance.fit(rows, [row[3] > 0 for row in rows])
        steps = [metric([0] * 8, [float(at == n) for at in range(8)]) for n in range(8)]
        self.assertGreater(steps.pop(3), 5 * max(steps))

    def test_relevance_finds_columns_that_matter_only_together(self):
        random = Random(1)
        rows = [[random.uniform(-1, 1) for _ in range(5)] for _ in range(900)]
        labels = [row[0] * row[1] > 0 for row in rows]
        scores = [
            cs.KNeighborsClassifier(metric=m)
            .fit(rows[:600], labels[:600])
            .score(rows[600:], labels[600:])
            for m in ("manhattan", "relevance")
        ]
        self.assertGreater(scores[1], scores[0] + 0.03)

    def test_information_by_hand(self):
        self.assertClose(information(list("aabb") * 5, [0, 0, 1, 1] * 5), math.log(2) - 1 / 40)

    def test_the_algebra(self):
        lower = cholesky([[4.0], [2.0, 10.0], [-2.0, 2.0, 6.0]])
        self.assertEqual(lower, [[2], [1, 3], [-1, 1, 2]])
        self.assertEqual(backward(lower, forward(lower, [2.0, 28.0, 20.0])), [1, 2, 3])
        self.assertClose(principal_basis([[1, 1, 0], [3, 0, 0], [4, 0, 0]]), [[1, 0, 0], [0, 1, 0]])

    def test_rough_neighbors_are_nearly_the_true_ones(self):
        random = Random(0)
        columns = [[random.gauss(0, 1) for _ in range(500)] for _ in range(6)]
        rows, stage = list(zip(*columns)), [WeightedColumn(c[20:], c[:20], 1.0) for c in columns]
        index = cs.NeighborIndex(rows[20:], "manhattan")
        found = rough_neighbors([stage[:3], stage[3:]], 20)[1]
        shared = [
            len({*near} & {n.row for n in index.nearest(q, 20)})
            for q, (_, near) in zip(rows, found)
        ]
        self.assertGreater(sum(shared), 0.93 * 400)


class InEveryModel(Case):
    def test_with_categories_and_gaps_saved_and_exported(self):
        data, path = holed_penguins()[::3], self.folder() / "model.json"
        amounts = [float(n // 40) for n in range(len(data))]
        for metric in LEARNED:
            for model, labels in (
                (cs.NearestCentroid(metric), None),
                (cs.KNeighborsClassifier(metric=metric), None),
                (cs.KNeighborsRegressor(metric=metric, trend=0.5), amounts),
                (cs.KMeans(3, metric=metric, n_init=1), None),
                (cs.DBSCAN(cs.suggest_eps(data, metric=metric), metric=metric), None),
            ):
                with self.subTest(model=model):
                    found = model.fit(data, labels).predict(data)
                    self.assertEqual(found, list(map(model.predict_one, data)))
                    if not hasattr(model, "fit_predict"):
                        self.assertGreater(model.score(data, labels), 0.7)
                    cs.save(model, path)
                    self.assertEqual(
                        cs.load(path).predict_with_distance(data), model.predict_with_distance(data)
                    )
                    if not isinstance(model, cs.DBSCAN):
                        exec(cs.export_python(model), module := {})
                        self.assertClose(list(map(module["predict"], data)), found, 0, 1e-12)

    def test_a_datasets_categories_are_taken_and_centres_keep_their_units(self):
        penguins = cs.load_penguins()
        for metric in LEARNED:
            model = cs.NearestCentroid(metric).fit(penguins)
            self.assertEqual(model.feature_names_in_[::5], ["island", "sex"])
            self.assertEqual(
                (model.centroids_[2][0], round(model.centroids_[2][4], 3)), ("Biscoe", 5092.437)
            )
            self.assertGreater(model.score(penguins), 0.85)
        with self.refused("'bill_length_mm'", "'long'"):
            model.predict_one(["Biscoe", "long", 1, 1, 1, "male"])

    def test_a_users_fitted_metric(self):
        seen, path = [], self.folder() / "model.json"

        class Ranged:
            def fit(self, X, y):
                seen.append((len(X), len(y)))
                self.spans = [max(c) - min(c) for c in zip(*X)]
                return self

            def __call__(self, a, b):
                return sum(abs(x - y) / span for x, y, span in zip(a, b, self.spans))

        metric = Ranged()
        for model in cs.NearestCentroid(metric), cs.KNeighborsClassifier(1, metric=metric):
            model.fit([[0, 0], [2, 400]], ["a", "b"])
            cs.NearestCentroid(metric).fit([[0, 0], [9, 9]], ["a", "b"])
            cs.save(model, path)
            for same in model, cs.load(path, metric=Ranged()):
                self.assertEqual(same.predict_with_distance([[2, 300]]), [("b", 0.25)])
        seen.clear()
        cs.cross_val_score(cs.NearestCentroid(metric), cs.load_iris())
        self.assertEqual(seen, [(120, 120)] * 5)
