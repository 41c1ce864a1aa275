import copy
import math
import pickle
from decimal import Decimal
from fractions import Fraction
from random import Random

import centroidsim as cs

from .helpers import Case, column

NUMERIC = cs.euclidean, cs.manhattan, cs.chebyshev, cs.minkowski(3), cs.cosine, cs.angle


class Formulas(Case):
    def test_small_cases(self):
        self.assertEqual(round(cs.euclidean([2, 2, 2], [4, 4, 4]), 6), 3.464102)
        self.assertEqual(cs.manhattan([1, -2], [4, 2]), 7)
        self.assertEqual(cs.chebyshev([1, -2], [4, 2]), 4)
        self.assertClose(cs.minkowski(3)([0, 0, 0], [3, 4, 5]), 6)
        self.assertEqual(cs.cosine([1, 1, 0, 0], [0, 0, 1, 1]), 1)
        self.assertEqual(cs.hamming("karolin", "kathrin"), 3)
        self.assertEqual(cs.hamming(["a", 1, (2,)], ["b", 1.0, (2,)]), 1)
        self.assertEqual(cs.norm([3, -4], p=math.inf), 4)
        self.assertEqual(cs.euclidean([Decimal(3), Fraction(4)], (False, 0)), 5)

    def test_acos_is_within_4_ulp(self):
        random = Random(0)
        near = [side * (1 - 2.0**-n) for n in range(1, 54) for side in (1, -1)]
        for x in [-1, 0, 1e-300, 1, *near, *(random.uniform(-1, 1) for _ in range(20_000))]:
            self.assertLessEqual(
                abs(cs.acos(x) - math.acos(x)), 4 * 2.0 ** (math.frexp(math.acos(x))[1] - 53)
            )
        for x in 1.0001, -2, math.nan, "1", None:
            self.assertRaises(cs.CentroidsimError, cs.acos, x)

    def test_each_builtin_is_symmetric_and_zero_on_itself(self):
        random = Random(1)
        for _ in range(200):
            a, b = ([random.gauss(0, 5) for _ in range(7)] for _ in "ab")
            self.assertClose(cs.euclidean(a, b), math.dist(a, b))
            for metric in NUMERIC:
                self.assertEqual((metric(a, b), metric(a, a)), (metric(b, a), 0))

    def test_extreme_sizes(self):
        for size in 1e200, 1e-200:
            point = [3 * size, 4 * size]
            self.assertClose([cs.euclidean(point, [0, 0]), cs.norm(point)], [5 * size] * 2)
            self.assertClose(cs.minkowski(3)(point, [0, 0]), 91 ** (1 / 3) * size)
            self.assertClose(cs.cosine(point, [size, 0]), 0.4)
            self.assertClose(cs.angle(point, [1, 0]), math.atan2(4, 3))
        self.assertClose(cs.minkowski(300)([30, 40], [0, 0]), 40)

    def test_angle_near_its_ends(self):
        self.assertLess(cs.angle([1, 5], [2, 10]), 1e-15)
        self.assertClose(cs.angle([1, 0], [1, 1e-9]), 1e-9)
        self.assertClose(cs.angle([1, 0], [-1, 1e-9]), math.pi - 1e-9, rel=1e-15)

    def test_jaccard(self):
        self.assertEqual(cs.jaccard([0, 0], [0, 0]), 0)
        self.assertEqual(cs.jaccard(set(), set()), 0)
        self.assertEqual(cs.jaccard({1, 2, 3}, {3, 4, 5}), 0.8)
        with self.refused("0 or 1"):
            cs.jaccard([1, 2, 3], [3, 4, 5])

    def test_bad_vectors(self):
        for function in (*NUMERIC, cs.hamming, cs.dot, cs.cosine_similarity):
            with self.refused("3 values", "has 1"):
                function([1, 2, 3], [1])
            for bad in [math.nan], [math.inf], [None], [], 5:
                self.assertRaises(cs.CentroidsimError, function, [1], bad)
        with self.refused("second vector", "zero vector"):
            cs.cosine([1, 0], [0, 0])
        with self.refused("column 1", "'2'"):
            cs.euclidean([1, "2"], [1, 2])


class Choosing(Case):
    def fit(self, metric):
        return cs.NearestCentroid(metric).fit(column(1, 4), ["a", "b"])

    def test_names(self):
        self.assertClose(self.fit("minkowski:2.5").distances([0])["b"], 4)
        for bad in "euclid", "minkowski", "minkowski:x":
            with self.refused(bad, "euclidean"):
                self.fit(bad)
        for bad in "minkowski:0", 7, None:
            self.assertRaises(cs.CentroidsimError, self.fit, bad)

    def test_a_similarity_is_refused(self):
        with self.refused('"cosine"'):
            self.fit(cs.cosine_similarity)
        with self.refused('"jaccard"'):
            cs.register_metric("overlap", cs.jaccard_similarity)

    def test_registering(self):
        cs.register_metric("farthest", lambda a, b: -abs(a[0] - b[0]))
        self.assertEqual(self.fit("farthest").predict_one([0]), "b")
        self.assertRaises(cs.CentroidsimError, cs.register_metric, "cosine", cs.euclidean)

    def test_a_users_metric_must_give_a_number(self):
        for answer in math.nan, None, "1":
            with self.refused("must return a number"):
                self.fit(lambda a, b, answer=answer: answer).predict_one([0])

    def test_a_declared_centre_is_used(self):
        def metric(a, b):
            return abs(a[0] - b[0])

        for metric.center, expected in ("median", 2), (max, 9):
            model = cs.NearestCentroid(metric).fit(column(1, 2, 9), [0, 0, 0])
            self.assertEqual(model.centroids_, [[expected]])
            self.assertEqual(
                cs.KMeans(1, metric=metric).fit(column(1, 2, 9)).cluster_centers_, [[expected]]
            )

    def test_builtins_survive_copying(self):
        for metric in NUMERIC:
            for twin in copy.deepcopy(metric), pickle.loads(pickle.dumps(metric)):
                self.assertEqual(twin([1, 2], [3, 1]), metric([1, 2], [3, 1]))
