"""Nothing that a user has on disk, or has taught a model, is lost."""

import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from functools import partial
from unittest import mock

import centroidsim as cs

from .support import ROOT, column, need_system, run
from .test_cli import TRAIN, Command


class Files(Command):
    def shell(self, line):
        need_system()
        if os.name != "posix":
            self.skipTest("these use a POSIX shell")
        line = line.replace("centroidsim", f"{sys.executable} -m centroidsim")
        env = {**os.environ, "PYTHONPATH": str(ROOT)}
        return subprocess.run(
            line, shell=True, cwd=self.here, env=env, capture_output=True, text=True
        )

    def setUp(self):
        self.data = self.file(TRAIN, "d.csv")
        self.here = self.data.parent
        run("fit", self.data, "--scale", "none", "-o", self.here / "m.json")

    def test_the_input_is_safe_under_any_name(self):
        for line in (
            "centroidsim fit - -o d.csv < d.csv",
            "centroidsim predict m.json d.csv >> d.csv",
            "centroidsim predict m.json - < d.csv >> d.csv",
            "centroidsim fit d.csv -o /dev/stdout >> d.csv",
        ):
            self.assertIn("input file", self.shell(line).stderr)
            self.assertEqual(self.data.read_text(), TRAIN)

    def test_a_model_is_saved_though_no_one_reads_the_notes(self):
        self.shell("centroidsim fit d.csv --scale none -o new.json 2>&1 | true")
        self.assertEqual(cs.load(self.here / "new.json").classes_, ["a", "b"])

    def test_standard_output_is_appended_to_and_a_read_only_file_is_refused(self):
        self.shell("echo first > log; centroidsim export m.json -o /dev/stdout >> log")
        self.assertRegex((self.here / "log").read_text(), r"(?s)^first\n.*def predict")
        (self.here / "log").chmod(0o444)
        self.fails("read-only", "fit", self.data, "--scale", "none", "-o", self.here / "log")
        self.assertRaises(
            PermissionError, cs.save, cs.load(self.here / "m.json"), self.here / "log"
        )

    def test_closed_streams(self):
        for line, phrase in (
            ("centroids - <&-", "input is closed"),
            ("centroids d.csv >&-", "output is closed"),
        ):
            done = self.shell(f"centroidsim {line}")
            self.assertEqual((done.returncode, phrase in done.stderr), (1, True), done.stderr)
        self.assertIn("class", self.shell("centroidsim centroids d.csv 2>&-").stdout)
        with mock.patch(
            "centroidsim.cli.output.Printer.write", side_effect=OSError(errno.EINVAL, "")
        ):
            self.assertEqual(run("centroids", self.data)[0], 0)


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

    def test_threads_lose_no_row(self):
        need_system()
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
