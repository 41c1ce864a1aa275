import errno
import os
import subprocess
import sys
from unittest import mock

import centroidsim as cs

from ..helpers import ROOT, TRAIN, Command, run


class Files(Command):
    def shell(self, line):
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
