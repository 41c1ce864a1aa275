"""The whole jobs, called from Python."""

import io

import centroidsim as cs

from ..helpers import SAMPLES, Case, read

TRAIN = "w,h,kind\n0,1,a\n2,1,a\n10,5,b\n12,5,b\n"


class Jobs(Case):
    def test_fit_then_predict_a_file(self):
        model = cs.fit_csv(io.StringIO(TRAIN), metric="manhattan").model
        (batch,) = cs.predict_csv(model, io.StringIO("h;w\n1;3,5\nx;1\n"))
        self.assertEqual((batch.names, list(batch.cells[1])), (["h", "w"], ["3,5", "1"]))
        good, bad = zip(*(batch.answers[name] for name in ("prediction", "distance", "status")))
        self.assertEqual((good, bad), (("a", 2.5, "ok"), (None, None, "bad row")))
        self.assertEqual(batch.errors[1].column, "h")

    def test_predicting_reads_a_file_as_fitting_does(self):
        model = cs.fit_csv(io.StringIO(TRAIN), metric="euclidean").model
        header, _, body = TRAIN.partition("\n")
        for text in (
            f"Survey,,\n{header}\nmm,mm,\n{body}",
            f"# {TRAIN}",
            f"sep=:\n{TRAIN.replace(',', ':')}",
            header + "\n" + "".join(f"r{n},{row}\n" for n, row in enumerate(body.split())),
        ):
            with self.subTest(text):
                batches = cs.predict_csv(model, io.StringIO(text))
                self.assertEqual(
                    [p for b in batches for p in b.answers["prediction"]], read(text).y
                )

    def test_classify_and_choose_k(self):
        result = cs.classify_csv(SAMPLES / "iris.csv", ["5.1,3.4,1.5,0.2"])
        self.assertEqual(round(result.verdicts[0]["angle"].values["Iris-setosa"], 3), 0.768)
        rows = [[x + n / 10] for x in (0, 20, 40, 60) for n in range(5)]
        self.assertEqual(cs.choose_k(rows)[0], 4)
        self.assertEqual(len(set(cs.cluster(rows, n_clusters="auto").labels)), 4)

    def test_an_error_carries_its_parts(self):
        with self.refused() as caught:
            read(TRAIN + "a;b=,1,b\n")
        error = caught.exception
        self.assertEqual((error.problem, error.line), ("'a;b=' is not a finite number", 6))
        self.assertIn("na_values", error.options)
