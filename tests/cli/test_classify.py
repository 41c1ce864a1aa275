import io
from unittest import mock

from centroidsim.cli import COMMANDS

from ..helpers import TRAIN, Command, read, run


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


class Lesson(Command):
    def test_the_work_of_a_vote(self):
        text = "x,y,kind\n3,4,a\n6,8,b\n0,1,b\n30,40,a\n"
        out = run("classify", self.file(text), "0,0", "--model", "knn", "-k", 3, "--show-work")[1]
        for line in (
            "row 2, b: sqrt((0 - 0)^2 + (0 - 1)^2) = 1\n  row 0, a: sqrt((0 - 3)^2 + "
            "(0 - 4)^2) = 5",
            "row 1, b: |0 - 6| + |0 - 8| = 14",
            "the vote:\n  b: 1 + 1 = 2\n  a: 1\n  b wins\n",
        ):
            self.assertIn(line, out)
        self.assertNotIn("row 3", out)

    def test_metrics_that_take_words(self):
        path = self.file("x,coat,kind\n0,fur,a\n4,fur,a\n8,scales,b\n10,scales,b\n")
        flags = "1,fur", "--label", "kind", "--metric", "gower"
        self.assertIn("2.000, fur", run("classify", path, *flags)[1])
        out = run("classify", path, *flags, "--model", "knn", "-k", 1, "--show-work")[1]
        self.assertIn("row 0, a: 0.05\n", out)

    def test_a_vector_may_include_the_files_categories(self):
        numbers = self.records("classify", "sample:penguins", "46.1,13.2,211,4500")
        named = "bill_length_mm=46.1,bill_depth_mm=13.2,flipper_length_mm=211,body_mass_g=4500"
        for vector in "Biscoe,46.1,13.2,211,4500,male", f"island=Biscoe,{named}":
            found = self.records("classify", "sample:penguins", vector)
            self.assertEqual(
                [row["euclidean"] for row in found], [row["euclidean"] for row in numbers]
            )

    def test_no_formula_reaches_a_spreadsheet_whatever_its_delimiter(self):
        labels = [
            "a;=1+1",
            'b;"=1+1',
            "\uff1d1+1",
            "\uff20SUM(A1)",
            "c\n+cmd",
            "d\t-2+3",
            "=e;@f",
            "g;-5",
        ]
        cells = (label.replace('"', '""') for label in labels)
        text = "x,label\n" + "".join(f'{n},"{cell}"\n' for n, cell in enumerate(cells))
        out = run("centroids", self.file(text), "--delimiter", ",", "--format", "csv")[1]
        self.assertNotRegex(out.replace(";-5", ""), '[;\t\n]"*[-=+@\uff1d\uff20]')
        self.assertIn("g;-5", out)
        self.assertEqual(sorted(read(out, label="class", delimiter=",").y), sorted(labels))
