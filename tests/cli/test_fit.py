import json
from unittest import mock

import centroidsim as cs

from ..helpers import Command, as_csv, noise, read, run


class Commands(Command):
    def setUp(self):
        self.path = self.folder() / "model.json"

    def test_fit_with_no_flags(self):
        found = self.records("fit", "sample:penguins", "-o", self.path)
        self.assertGreater(found["score"], 0.97)
        self.assertEqual(found["baseline"], 146 / 333)
        self.assertRegex(
            run("fit", "sample:penguins", "-o", self.path)[2],
            r"The model is the .*9\d\.\d%.*43\.8%",
        )
        (row,) = self.records("predict", self.path, "-", stdin="Atlantis,46.1,13.2,211,4500,\n")
        self.assertEqual(
            (row["prediction"], row["note"]),
            ("Gentoo", "new category 'Atlantis' in island; no value for sex"),
        )
        self.assertGreater(row["confidence"], 0.9)

    def test_flags_narrow_the_choice_or_give_the_textbook(self):
        for flags, phrase in (
            (["--model", "centroid"], "centroid"),
            (["-k", "7"], "7 nearest"),
            (["--metric", "euclidean"], "by euclidean"),
        ):
            found = self.records("fit", "sample:penguins", "-o", self.path, *flags)
            self.assertIn(phrase, found["model"])
        self.assertClose(found["score"], 0.63, absolute=0.03)
        rows = self.records("predict", self.path, "sample:penguins")
        self.assertClose(sum(row["confidence"] for row in rows) / 333, 0.63, absolute=0.03)

    def test_text_that_matters(self):
        text = "age,bp,label\n30,hi,a\n50,hi,a\n31,lo,b\n51,lo,b\n32,hi,a\n52,lo,b\n"
        self.assertEqual(self.records("fit", "-", "-o", self.path, stdin=text)["score"], 1)
        self.assertEqual(
            [r["prediction"] for r in self.records("predict", self.path, "-", stdin=text)],
            list("aabbab"),
        )

    def test_the_report(self):
        report = cs.evaluate(cs.load_penguins())
        self.assertLessEqual(
            {("centroid", m) for m in ("angle", "euclidean", "manhattan")},
            {line[:2] for line in report.ranking},
        )
        self.assertEqual((report.remarks, report.baseline), ([], 146 / 333))
        self.assertEqual(run("evaluate", "sample:penguins", "-o", self.path)[1], f"{report}\n")
        self.assertEqual(cs.load(self.path).score_, report.score)
        self.assertIn("recall", report._repr_html_())

    def test_recall_and_precision(self):
        train, test = read("x,label\n0,a\n1,a\n9,b\n10,b\n"), read("x,label\n0,a\n0,b\n1,b\n9,b\n")
        self.assertRegex(
            str(cs.evaluate(train, test=test)), r"\na +1 +0 +100.0% +33.3%\nb +2 +1 +33.3% +100.0%"
        )

    def test_the_report_warns_in_plain_words(self):
        rows, labels = noise(200, 2), ["rare" if n % 20 == 0 else "usual" for n in range(200)]
        self.assertRegex(
            " ".join(cs.evaluate(cs.Dataset(rows, labels)).remarks),
            "beats the baseline.*never predicted the class 'rare'",
        )
        for leak in lambda n: n % 3 * 7, lambda n: "uvw"[n % 3], lambda n: n % 3 + n / 999:
            data = cs.Dataset(
                [[*row, leak(n)] for n, row in enumerate(rows)],
                [n % 3 for n in range(200)],
                ["a", "b", "code"],
            )
            self.assertEqual(cs.evaluate(data, model="centroid").leaks, ["code"])

    def test_a_large_file_is_chosen_on_a_sample(self):
        rows = [[r[0] + 4 * (n % 2), r[1]] for n, r in enumerate(noise(12_000, 2))]
        text = as_csv([*rows, [50, 50]], ["a", "b"] * 6000 + ["rare"])
        with mock.patch.multiple(
            "centroidsim.workflows.sampling", MOST_ROWS_IN_MEMORY=3000, MOST_ROWS=500
        ):
            err = run("fit", "-", "-o", self.path, "--model", "centroid", stdin=text)[2]
        self.assertRegex(err, "sample of 50[01] of the 12,001 rows")
        state = json.loads(self.path.read_text())["model"]["state"]["best"]["state"]
        self.assertEqual(state["model"]["memory"]["counts"], [6000, 6000, 1])
