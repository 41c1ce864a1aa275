import csv

from ..helpers import TRAIN, Command, python, run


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
        self.fails("'w'", "predict", model, "-", stdin="width,depth\n1,2\n")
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
