import sys
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from functools import partial

import centroidsim as cs

from ..helpers import Command, column, python


class Models(Command):
    def setUp(self):
        self.path = self.folder() / "model.json"

    def test_whatever_is_saved_loads(self):
        model = cs.KNeighborsClassifier(1).fit(column(1, 2), ["a", "b"]).set_params(n_neighbors=9)
        with self.refused("got 9"):
            cs.save(model, self.path)
        rows = [{"size": "cm", "size_cm": 1}, {"size": "m", "size_cm": 2}]
        cs.save(
            cs.make_pipeline(cs.OneHotEncoder(), cs.NearestCentroid()).fit(rows, ["a", "b"]),
            self.path,
        )
        self.assertEqual(cs.load(self.path).predict(rows), ["a", "b"])

    def test_a_gap_marker_is_never_forgotten(self):
        model = cs.load(self.fitted("--na-values=-999"))
        cs.save(model.partial_fit([[-999, 4]], ["a"]), self.path)
        model, module = cs.load(self.path), {}
        exec(cs.export_python(model), module)
        self.assertEqual(model.centroids_[0], [1, 2])
        self.assertEqual((model.predict_one([-999, 5]), module["predict"]([-999, 5])), ("b", "b"))

    def test_merging_needs_the_same_metric(self):
        def power(p):
            return lambda a, b: abs(a[0] - b[0]) ** p

        def fitted(metric):
            return cs.NearestCentroid(metric).fit(column(1), ["a"])

        for other in power(2), lambda a, b: 0, "euclidean":
            with self.refused("different metrics"):
                fitted(power(1)).merge(fitted(other))
        bound = partial(max, key=None)
        for one, twin in (power(1), power(1)), (bound, deepcopy(bound)):
            self.assertEqual(fitted(one).merge(fitted(twin)).class_count_, [2])

    def test_one_model_may_teach_another_as_it_learns(self):
        cs.save(cs.NearestCentroid().fit(column(0, 10), ["a", "b"]), self.path)
        job = """if True:
            import sys, centroidsim as cs
            X, teacher, scaler = [[1], [3], [9]], cs.load(sys.argv[1]), cs.StandardScaler()
            print(cs.NearestCentroid().partial_fit(X, map(teacher.predict_one, X)).centroids_)
            cs.MinMaxScaler().partial_fit(scaler.partial_fit([row]).mean_ for row in X)
        """
        done = python("-c", job, self.path, timeout=30)
        self.assertEqual((done.stdout, done.stderr), ("[[2.0], [9.0]]\n", ""))

    def test_threads_lose_no_row(self):
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1e-6)
        model, scaler = cs.NearestCentroid(), cs.StandardScaler()

        def add(n):
            model.partial_fit([[n]], ["a"]).predict_one([0])
            scaler.partial_fit([[n]])

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(add, range(801)))
        self.assertEqual((model.class_count_, model.centroids_), ([801], [[400]]))
        self.assertClose(scaler.mean_, [400], rel=1e-9)
