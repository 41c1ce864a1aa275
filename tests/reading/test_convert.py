import centroidsim as cs

from ..helpers import Case, read, records, run


class LetterCase(Case):
    TEXT = "x,sex,kind\n" + "1.5,male,a\n1.5,female,b\n" * 5

    def test_categories_that_differ_only_in_case_are_reported_or_joined(self):
        text = self.TEXT + "1.5,MALE,a\n"
        with self.assertWarnsRegex(cs.DataWarning, "'male' and 'MALE'"):
            read(text, label="kind")
        for case, expected in ("fold", "male"), ("keep", "MALE"):
            self.assertEqual(read(text, label="kind", case=case).with_categories()[10][1], expected)

    def test_predict_matches_a_category_in_any_case(self):
        model = self.folder() / "model.json"
        run("fit", "-", "--label", "kind", "-o", model, stdin=self.TEXT)
        found = records("predict", model, "-", stdin="x,sex\n1.5,Female\n1.5,MALE\n")
        self.assertEqual([row["prediction"] for row in found], ["b", "a"])
        self.assertFalse(any(row["note"] for row in found))
