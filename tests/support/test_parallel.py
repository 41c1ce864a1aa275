"""Other processes change no result, and are never needed."""

import io
import os
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path
from unittest import mock

import centroidsim as cs
from centroidsim.support import parallel

from ..helpers import ROOT, Case, python, run

SLOW = """
import os, time
FIRST = os.getpid()
def apart(a, b):
    while os.getpid() != FIRST:
        os.write(1, b"working\\n")
        time.sleep(100)
    return abs(a[0] - b[0])
"""
UNGUARDED = """
import multiprocessing, sys, types
from centroidsim.support import parallel
print("started", flush=True)
parallel.sys = types.SimpleNamespace(platform="darwin", modules=sys.modules)
parallel._SECONDS_FOR_AN_ITEM = parallel._SECONDS_IN_ALL = -1
names = parallel.parallel_map(eval, ["__import__('os').getpid()"] * 4, n_jobs=2)
print(list(parallel.parallel_map(abs, [-1, -2, -3, -4], n_jobs=2)), len(set(names)) > 1)
"""


def where(item):
    return 10 // item, os.getpid()


class Processes(Case):
    def setUp(self):
        eager = mock.patch.multiple(parallel, _SECONDS_FOR_AN_ITEM=-1, _SECONDS_IN_ALL=-1)
        eager.start()
        self.addCleanup(eager.stop)

    def found(self, n_jobs, items=(1, 2, 5, 10)):
        with parallel.processes(n_jobs):
            results, pids = zip(*parallel.parallel_map(where, items))
        return results, len(set(pids)) > 1

    def test_only_when_allowed_and_possible(self):
        self.assertEqual(
            [self.found(n) for n in (2, 1, None)],
            [((10, 5, 2, 1), n) for n in (True, False, False)],
        )
        with mock.patch.object(parallel, "ProcessPoolExecutor", side_effect=OSError):
            self.assertEqual(self.found(2), ((10, 5, 2, 1), False))
        self.assertRaises(ZeroDivisionError, self.found, 2, [1, 2, 0, 5])

    def test_models_and_commands_give_the_same_results(self):
        # The peers that other tests import have started threads in this process.
        self.enterContext(warnings.catch_warnings(action="ignore", category=DeprecationWarning))
        data = cs.load_penguins()
        alone, shared = (cs.AutoClassifier(model="knn", n_jobs=n).fit(data) for n in (1, 2))
        self.assertEqual((alone.score_, alone.description_), (shared.score_, shared.description_))
        alone, shared = (cs.KNeighborsClassifier(n_jobs=n).fit(data) for n in (None, 2))
        self.assertEqual(alone.predict_proba(data.X * 3), shared.predict_proba(data.X * 3))
        path, text = (
            self.folder() / "model.json",
            "".join(f"{n % 50},15,{n % 230},4000\n" * 40 + "x\n" for n in range(400)),
        )
        run("fit", "sample:penguins", "--scale", "minmax", "-o", path)
        for command in (
            ["predict", path, "-", "--format", "csv"],
            ["cluster", "sample:iris", "-k", "4"],
        ):
            self.assertEqual(*(run(*command, "--jobs", n, stdin=text) for n in (1, 2)))


class Workers(Case):
    def busy(self):
        """A command whose workers have started on work that never ends."""
        Path(folder := self.folder(), "slow.py").write_text(SLOW)
        command = [
            sys.executable,
            "-m",
            "centroidsim",
            "outliers",
            self.file("x\n" + "1\n2\n" * 500),
        ]
        process = subprocess.Popen(
            [*command, "--metric", "slow:apart", "--jobs", "2", "-q"],
            cwd=folder,
            env={**os.environ, "PYTHONPATH": str(ROOT)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # A shell has its background jobs ignore Ctrl-C, and they would hand that on.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.addCleanup(process.kill)
        self.assertEqual(process.stdout.readline(), b"working\n")
        return process

    def test_they_end_with_their_command(self):
        (process := self.busy()).kill()
        # This returns only when no process holds the output open.
        self.assertNotIn(b"Traceback", process.communicate(timeout=60)[1])

    def test_two_quick_interrupts(self):
        process = self.busy()
        for _ in range(2):
            process.send_signal(signal.SIGINT)
            time.sleep(0.001)
        self.assertEqual((process.communicate(timeout=60)[1], process.returncode), (b"", 130))

    def test_a_script_with_no_guard_runs_once_where_processes_are_spawned(self):
        done = python(self.file(UNGUARDED, "script.py"))
        self.assertEqual((done.stdout, done.stderr), ("started\n[1, 2, 3, 4] True\n", ""))

    def test_how_many(self):
        for platform, n_jobs, count in ("linux", -2, 99), ("linux", -200, 1), ("win32", -1, 61):
            with (
                mock.patch("os.process_cpu_count", return_value=100),
                mock.patch("sys.platform", platform),
                parallel.processes(n_jobs),
            ):
                self.assertEqual(parallel._allowed.get(), count)

    def test_files_that_are_all_numbered_zero(self):
        def stat(*args, real=os.stat, **options):
            found = real(*args, **options)
            return os.stat_result([found[0], 0, *found[2:]])

        data, drawing = self.file("x,y\n1,2\n3,5\n"), self.file("<svg/>", "old.svg")
        with mock.patch("os.stat", stat):
            self.assertEqual(run("matrix", data, "--svg", drawing)[0], 0)
            self.assertIn("is the input file", run("fit", data, "-o", data)[2])


class Progress(Case):
    def test_every_long_wait_shows_it(self):
        path, rows = (
            self.folder() / "model.json",
            "".join(f"{n * n % 997}.5,k{n % 2}\n" for n in range(1100)),
        )
        for command, phrase in (
            (["fit", "-", "-o", path, "--model", "knn"], "trying models"),
            (["predict", path, "-"], "predicting"),
            (["export", path], "reading the model"),
            (["export", path], "exporting"),
            (["matrix", "sample:iris"], "writing"),
            (["cluster", "sample:iris", "--eps", "0.4"], "core rows"),
        ):
            terminal = io.StringIO()
            terminal.isatty = lambda: True
            often = mock.patch("centroidsim.cli.terminal._SECONDS_BETWEEN_UPDATES", 0)
            with often, mock.patch("centroidsim.cli.terminal.progress_line._due", 0):
                self.assertIn(phrase, run(*command, stdin=rows, stderr=terminal)[2])
