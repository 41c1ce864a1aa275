"""Other processes change no result, and are never needed."""

import io
import os
from unittest import mock

import centroidsim as cs
from centroidsim.support import parallel

from ..helpers import Case, run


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
        with mock.patch("concurrent.futures.ProcessPoolExecutor", side_effect=OSError):
            self.assertEqual(self.found(2), ((10, 5, 2, 1), False))
        self.assertRaises(ZeroDivisionError, self.found, 2, [1, 2, 0, 5])

    def test_models_and_commands_give_the_same_results(self):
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
