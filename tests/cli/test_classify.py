import io
from unittest import mock

from centroidsim.cli import COMMANDS

from ..helpers import TRAIN, Command, run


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
