import csv
import io
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from centroidsim.cli import COMMANDS, terminal

from .support import ROOT, SAMPLES, Case, need_system, python, run

TRAIN = "id,w,h,kind\n1,0,1,a\n2,2,1,a\n3,10,5,b\n4,12,5,b\n"


class Command(Case):
    def records(self, *args, stdin=""):
        status, out, err = run(*args, "--format", "json", stdin=stdin)
        self.assertEqual(status, 0, err)
        return json.loads(out)

    def fails(self, phrase, *args, stdin=""):
        status, out, err = run(*args, stdin=stdin)
        self.assertEqual((status, out), (1, ""), err)
        self.assertIn(phrase, err.splitlines()[-1])

    def fitted(self, *flags, text=TRAIN):
        flags = flags if {"--metric", "--scale"} & {*flags} else [*flags, "--metric", "euclidean"]
        path = self.folder() / "model.json"
        self.assertEqual(run("fit", "-", "-o", path, *flags, stdin=text)[0], 0)
        return path


class Classify(Command):
    def test_iris_table(self):
        out = " ".join(run("classify", "sample:iris", "5.1,3.4,1.5,0.2", "--show-work")[1].split())
        for line in (
            "Iris-setosa 5.006, 3.418, 1.464, 0.244 0.768 0.111 0.192",
            "Iris-versicolor 5.936, 2.770, 4.260, 1.326 22.145 3.159 5.352",
            "Iris-virginica 6.588, 2.974, 5.552, 2.026 27.169 4.706 7.792",
            "0.094 + 0.018 + 0.036 + 0.044 = 0.192",
        ):
            self.assertIn(line, out)
        self.assertEqual(out.count(": Iris-setosa"), 3)

    def test_minus_signs_scaling_and_knn(self):
        rows = self.records(
            "classify", "-", "-11,1", "--label", "-1", "--scale", "minmax", stdin=TRAIN
        )
        self.assertClose([row["manhattan"] for row in rows], [1, 22 / 12 + 1])
        rows = self.records("classify", "-", "9,5", "--model", "knn", "-k", "3", stdin=TRAIN)
        self.assertEqual(rows[0]["nearest by euclidean"], "b")

    def test_text_features_are_encoded(self):
        rows = self.records("centroids", "-", "--categorical", "h", stdin=TRAIN)
        self.assertEqual(rows[0], {"class": "a", "rows": 2, "w": 1, "h_1": 1, "h_5": 0})

    def test_a_deciding_column_adds_the_verdict_after_standardising(self):
        flags = "classify", "sample:penguins", "39,18,190,5000"
        _, out, err = run(*flags)
        self.assertRegex(out, r"(?s)euclidean: Gentoo.*'body_mass_g'.*euclidean: Adelie")
        self.assertNotIn("hint", err)
        added, scaled = self.records(*flags)[0], self.records(*flags, "--scale", "standard")[0]
        for name in "nearest by angle", "nearest by euclidean", "nearest by manhattan":
            self.assertEqual(added[f"{name} after standardising"], scaled[name])
        self.assertNotIn("standardising", run("classify", "sample:iris", "1,1,1,1")[1])
        two = "a,b,c,kind\n0,900,1.5,x\n900,0,2.5,y\n"
        self.assertIn("'a' and column 'b'", run("classify", "-", "1,1,1", stdin=two)[1])

    def test_a_class_that_averages_zero(self):
        text = "x,y,kind\n1,1,a\n-1,-1,a\n3,4,b\n3,4,b\n"
        out = run("classify", "-", "1,0", "--show-work", stdin=text)[1]
        self.assertRegex(out, r"a +0.000, 0.000 +undefined +1.000 +1.000")
        self.assertIn("nearest by angle: b\nnearest by euclidean: a", out)
        self.assertIn("by angle: undefined", run("classify", "-", "0,0", stdin=text)[1])

    def test_a_vector_is_read_as_predict_reads_it(self):
        for text, distance in (
            ("w,h,kind\n1.5,1,a\n900,1,b\n", 0.25),
            ("w;h;kind\n1,5;1;a\n900;1;b\n", 350),
        ):
            model = self.fitted("--metric", "euclidean", text=text)
            rows = self.records("classify", "-", "1.250;1", stdin=text)
            self.assertEqual(min(row["euclidean"] for row in rows), distance)
            self.assertEqual(
                self.records("predict", model, "-", stdin="1.250;1")[0]["distance"], distance
            )
        self.fails("--decimal", "classify", "-", "1,250;1", stdin=TRAIN)

    def test_bad_input_gets_one_message(self):
        self.fails("3 values", "classify", "sample:iris", "1,2,3")
        self.fails("'inf'", "classify", "sample:iris", "1,2,3,inf")
        self.fails("zero vector", "classify", "sample:iris", "0,0,0,0", "--metric", "angle")
        self.fails("unknown metric", "classify", "sample:iris", "1,2,3,4", "--metric", "near")
        self.fails("cannot load", "matrix", "sample:iris", "--metric", "no_such_module:f")
        self.fails("absent.csv", "centroids", "absent.csv")
        self.fails("--bad-rows skip", "centroids", "-", stdin=TRAIN + "5,1\n")
        self.fails("needs a label", "centroids", "sample:iris", "--label", "none")
        self.fails("--help", "cluster", "sample:iris")
        self.fails("no command", "guess")

    def test_a_metric_from_a_module(self):
        rows = self.records("classify", "-", "4,5", "--metric", "math:dist", stdin=TRAIN)
        self.assertEqual(rows[0]["math:dist"], 5)

    def test_help(self):
        for command in COMMANDS:
            with mock.patch("sys.stdout", io.StringIO()), self.assertRaises(SystemExit) as stop:
                run(command, "--help")
            self.assertEqual(stop.exception.code, 0)
            self.assertIn(command, run()[1])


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
                "tests.support.io.StringIO", side_effect=[io.StringIO(), err, io.StringIO()]
            ):
                self.assertIn("\rreading: 150 rows", run("centroids", "sample:iris")[2])


class Predict(Command):
    def answers(self, model, text, *flags):
        rows = self.records("predict", model, "-", *flags, stdin=text)
        return [row["prediction"] or row["status"].partition(":")[0] for row in rows]

    def test_columns_by_name_or_position(self):
        model = self.fitted("--scale", "standard")
        for text in (
            "H,note,w\n1,x,3\n5,y,9\n",
            "3,1\n9,5\n",
            "7,3,1,\n8,9,5,?\n",
            "Log\n\nw;h\n3,0;1\n9;5\n",
        ):
            self.assertEqual(self.answers(model, text), ["a", "b"])
        self.fails("'h'", "predict", model, "-", stdin="w,depth\n1,2\n")
        self.fails("2 or 4 cells", "predict", model, "-", stdin="1,2,3,4,5\n")

    def test_another_dialect_than_the_training_files(self):
        text = "sep=;\n7,5;3,5;1,5;?\n8,5;9,5;5,5;?\n"
        self.assertEqual(self.answers(self.fitted(), text), ["a", "b"])

    def test_a_later_header_may_move_the_columns(self):
        text = "w,h\n9,1\nh,note,w\n1,x,9\n9,x,1\n"
        self.assertEqual(self.answers(self.fitted(), text), ["b", "bad row", "b", "a"])

    def test_a_later_header_that_lacks_a_column(self):
        text = "w,h\n9,1\nh,width\n1,9\nh,w\n1,9\n"
        rows = self.records("predict", self.fitted(), "-", stdin=text)
        self.assertEqual([row["prediction"] for row in rows], ["b", None, None, None, "b"])
        self.assertEqual(rows[-1]["w"], "9")

    def test_the_first_line_of_a_pipe(self):
        def piped(text):
            return python("-m", "centroidsim", "predict", self.fitted(), "-", input=text)

        self.assertIn("3 rows: 2 ok, 1 bad row", piped("1,a\n7,3,1,a\n8,9,5,b\n").stderr)
        self.assertIn("no column 'w'", piped("height,width\n1,9\n").stderr)

    def test_no_row_stops_the_run(self):
        text = 'w,h\n3,1\n,1\n3\nx,1\n"3,1\nw,h\n90,5\n3,1,7\n9,5\n'
        found = self.answers(self.fitted(), text, "--max-distance", "9")
        self.assertEqual(found, ["a", "a", *["bad row"] * 4, "too far", "bad row", "b"])
        self.assertEqual(
            self.answers(self.fitted("--metric", "cosine"), "0,0\n1,1\n"), ["bad row", "a"]
        )

    def test_knn_and_unknown_categories(self):
        model = self.fitted("--model", "knn", "-k", "1", "--categorical", "h")
        self.assertEqual(self.answers(model, "w,h\n3,1\n3,2\n"), ["a", "a"])
        self.assertIn("def predict", run("export", model)[1])

    def test_text_cannot_act(self):
        model = self.fitted(text=TRAIN.replace(",a", ",=1+1"))
        text = "w,h,@note\n-3,1,+cmd\x1b[2J\n"
        rows = list(
            csv.reader(run("predict", model, "-", "--format", "csv", stdin=text)[1].splitlines())
        )
        self.assertEqual(
            (rows[0][2], rows[1][:4]), ("'@note", ["-3", "1", "'+cmd\\x1b[2J", "'=1+1"])
        )
        self.assertNotIn("\x1b", run("predict", model, "-", stdin=text)[1])


class Processes(Command):
    def start(self, *args):
        need_system()
        process = subprocess.Popen(
            [sys.executable, "-m", "centroidsim", *map(str, args)],
            cwd=ROOT,
            env={**os.environ, "PYTHONUNBUFFERED": ""},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def setUp(self):
        if os.name != "posix":
            self.skipTest("these use POSIX pipes and signals")

    def test_each_line_is_answered_at_once_and_ctrl_c_is_quiet(self):
        pool = ThreadPoolExecutor(1)
        self.addCleanup(pool.shutdown)
        process = self.start("predict", self.fitted(), "-", "--format", "json")
        for line, expected in (b"3,1", "a"), (b'"9', None), (b"\xff,1", None), (b"9,5", "b"):
            process.stdin.write(line + b"\n")
            process.stdin.flush()
            answer = pool.submit(process.stdout.readline).result(timeout=60)
            self.assertEqual(json.loads(answer[1:])["prediction"], expected)
        process.send_signal(signal.SIGINT)
        self.assertEqual((process.wait(60), process.stderr.read()), (130, b""))

    def test_a_closed_pipe_is_quiet(self):
        process = self.start("matrix", SAMPLES / "penguins.csv")
        process.stdout.readline()
        process.stdout.close()
        self.assertNotIn(b"rror", process.stderr.read())
        self.assertEqual(process.wait(60), 0)

    def test_an_ascii_terminal(self):
        path = self.file("1,\u732b\n2,dog\n")
        done = python("-m", "centroidsim", "centroids", path, env={"PYTHONIOENCODING": "ascii"})
        self.assertIn("\\u732b", done.stdout)
