import io
from unittest import mock

from centroidsim.cli import terminal

from ..helpers import TRAIN, Command, run


class Explore(Command):
    def test_evaluate(self):
        rows = self.records(
            "evaluate", "sample:penguins", "--model", "centroid", "--scale", "standard"
        )
        self.assertEqual((len(rows), rows[-1]["accuracy"]), (4, 146 / 333))
        self.assertGreater(rows[0]["accuracy"], 0.95)
        test = self.file("kind,h,w\nb,5,9\na,1,8\n")
        out = run("evaluate", "-", "--test", test, "--metric", "euclidean", stdin=TRAIN)[1]
        self.assertRegex(out, r"(?s)2 rows.*100\.00%.*cannot run knn.*confusion")
        log = "time,x,label\n" + "".join(f"{t}.5,{t % 2},{t % 2}\n" for t in range(30))
        self.assertIn("split in order", run("evaluate", "-", stdin=log)[1])

    def test_evaluate_scales_by_the_training_rows_alone(self):
        # On the training ranges (1, 9) is nearer b. The far test row would shrink x and make it a.
        train, test = "x,y,kind\n0,10,a\n1,0,b\n", self.file("x,y,kind\n1,9,b\n1000,0,b\n")
        flags = "--model", "centroid", "--metric", "euclidean", "--scale", "minmax"
        rows = self.records("evaluate", "-", "--test", test, *flags, stdin=train)
        self.assertEqual(rows[0]["accuracy"], 1)

    def test_evaluate_keeps_a_log_in_order(self):
        # Each stretch of the log has values of its own, so only shuffling can teach them.
        log = "".join(f"{n // 8 * 10 + n % 2}.5,k{n % 2}\n" for n in range(40))
        flags = "evaluate", "-", "--model", "knn", "-k", "1", "--metric", "euclidean"
        self.assertEqual(self.records(*flags, stdin=log)[0]["accuracy"], 1)
        self.assertLess(self.records(*flags, "--ordered", stdin=log)[0]["accuracy"], 0.7)

    def test_the_confusion_matrix_has_the_truth_in_rows(self):
        test = self.file("w,h,kind\n0,1,a\n0,1,b\n1,1,b\n")
        flags = "--model", "centroid", "--metric", "euclidean"
        out = run("evaluate", "-", "--test", test, *flags, stdin=TRAIN)[1]
        self.assertRegex(out, r"\na +1 +0\b.*\nb +2 +0\b")

    def test_weights_change_the_vote(self):
        flags = "classify", "-", "1", "--model", "knn", "-k", "3", "--metric", "euclidean"
        for weights, winner in ("uniform", "b"), ("distance", "a"):
            rows = self.records(*flags, "--weights", weights, stdin="0,a\n9,b\n10,b\n")
            self.assertEqual(rows[0]["nearest by euclidean"], winner)

    def test_neighbors(self):
        found = self.records("neighbors", "sample:penguins", "--row", "0", "--scale", "minmax")[0]
        self.assertEqual((found["row"], found["line"]), (16, 18))
        # With no label needed, a last column of whole numbers stays a feature.
        self.assertEqual(
            self.records("neighbors", "-", "0,0", "--metric", "euclidean", stdin="3,4\n6,8\n")[0][
                "distance"
            ],
            5,
        )

    def test_matrix(self):
        self.assertEqual(
            self.records("matrix", "-", "--similarity", stdin="3,4\n1,0\n")[0]["1"], 0.6
        )

    def test_cluster(self):
        out = run("cluster", "sample:penguins", "--eps", "0.2", "--scale", "minmax")[1]
        self.assertRegex(out, r"(?s)Gentoo.* 213 .* 119 .*noise +1 ")
        rows = "".join(f"{x + n / 10},{n % 2}\n" for x in (0, 20, 40) for n in range(8))
        for flag in "-k", "--eps":
            found = self.records("cluster", "-", flag, "auto", "--metric", "euclidean", stdin=rows)
            self.assertEqual(len({row["cluster"] for row in found}), 3)
        self.assertIn("every row is noise", run("cluster", "sample:penguins", "--eps", "0.1")[2])

    def test_pictures(self):
        picture = self.folder() / "out.svg"
        for file in "sample:iris", "sample:penguins":
            for command in (
                ["matrix"],
                ["neighbors", "--row", "3", "-x", "3"],
                ["cluster", "-k", "2"],
            ):
                self.assertEqual(run(command[0], file, *command[1:], "--svg", picture)[0], 0)
                self.assertTrue(picture.read_text(encoding="utf-8").startswith("<svg"))
                picture.unlink()

    def test_the_input_is_never_overwritten(self):
        path = self.file(TRAIN)
        self.fails("input file", "fit", path, "-o", path)
        self.fails("input file", "matrix", path, "--svg", path)
        self.assertEqual(path.read_text(), TRAIN)

    def test_progress_shows_on_a_terminal_only(self):
        with mock.patch.object(terminal.progress_line, "_due", 0):
            self.assertNotIn("\r", run("centroids", "sample:iris")[2])
            err = io.StringIO()
            err.isatty = lambda: True
            with mock.patch(
                "tests.helpers.io.StringIO", side_effect=[io.StringIO(), err, io.StringIO()]
            ):
                self.assertIn("\rreading: 150 rows", run("centroids", "sample:iris")[2])
