import centroidsim as cs

from ..helpers import Case, as_text, normal, run


class Growing(Case):
    def setUp(self):
        rows = [[*row, "abc"[n % 2 + (n > 70)]] for n, row in enumerate(normal(90, 2, 0))]
        rows = [[x + 5 * "abc".index(label), y, label] for x, y, label in rows]
        self.queries, self.model = normal(40, 2, 1), self.folder() / "model.json"
        self.whole = self.file("x,y,kind\n" + as_text(rows))
        self.first = self.file("x,y,kind\n" + as_text(rows[:50]))
        self.second = self.file(
            "kind;y;x\n" + as_text(r[::-1] for r in rows[50:]).replace(",", ";")
        )

    def fitted(self, *args):
        status, _, err = run("fit", *args, "-o", self.model)
        self.assertEqual(status, 0, err)
        return cs.load(self.model)

    def test_several_files_and_an_update_equal_one_fit(self):
        centroid = ["--model", "centroid", "--metric", "euclidean"]
        for flags in (
            centroid,
            [*centroid, "--scale", "standard"],
            ["--model", "knn", "-k", "3", "--metric", "manhattan"],
        ):
            expected = self.fitted(self.whole, *flags).predict_with_distance(self.queries)
            together = self.fitted(self.first, self.second, *flags)
            self.fitted(self.first, *flags)
            for model in together, self.fitted(self.second, "--update", self.model):
                labels, distances = zip(*model.predict_with_distance(self.queries))
                self.assertEqual(list(labels), [label for label, _ in expected])
                self.assertClose(distances, [distance for _, distance in expected], 1e-9)

    def test_a_learned_model_gains_a_class_and_the_old_one_is_untouched(self):
        old = self.fitted(self.first)
        new = cs.update_csv(old, self.second)
        self.assertEqual((old.classes_, new.classes_), (["a", "b"], ["a", "b", "c"]))
        self.assertEqual(new.predict([[0, 0], [5, 0], [10, 0]]), ["a", "b", "c"])

    def test_a_reason_quotes_the_updated_averages(self):
        old = cs.fit_csv(self.file("x,kind\n" + "1,a\n2,a\n8,b\n9,b\n" * 2), model="centroid").model
        new = cs.update_csv(old, self.file("x,kind\n" + "21,a\n22,a\n" * 2))
        self.assertEqual(new.explain([7]).because, "x is 7 (b 8.5, a 11.5)")

    def test_an_update_keeps_the_confidences(self):
        for flags in ["--model", "knn", "--metric", "euclidean"], ["--metric", "euclidean"]:
            self.fitted(self.first, *flags)
            found = self.fitted(self.second, "--update", self.model).answers(
                [[0, 0], [5, 0], [30, 0]]
            )
            self.assertEqual(found.predictions[2], "c")
            self.assertTrue(all(0.3 < confidence < 1 for confidence in found.confidences))

    def test_an_update_keeps_within_the_bytes(self):
        few, many = (self.file("x,y\n" + as_text(normal(count, 2, count))) for count in (60, 50))
        self.assertIn(
            "of 60 rows",
            run("fit", few, "--label", "none", "--max-bytes", 600, "-o", self.model)[2],
        )
        self.assertLessEqual(cs.table_bytes(self.fitted(many, "--update", self.model)), 600)
        self.fitted(self.first, "--model", "knn", "--metric", "euclidean", "--max-bytes", 600)
        self.assertIn("600 bytes", run("fit", self.second, "--update", self.model)[2])

    def test_a_scaler_before_a_mahalanobis_centroid(self):
        first = cs.read_csv(self.first)
        scaled = cs.make_pipeline(cs.StandardScaler(), cs.MahalanobisCentroid()).fit(first)
        # The model takes no account of units, so the scaler must make no difference.
        found, expected = (
            cs.update_csv(model, self.second).predict_with_distance(self.queries)
            for model in (scaled, cs.MahalanobisCentroid().fit(first))
        )
        self.assertClose(found, expected, 1e-9)
        self.assertIn(
            "c", dict(cs.update_csv(scaled, self.second).predict_with_distance([[10, 0]]))
        )

    def test_a_failed_update_leaves_the_model(self):
        self.fitted(self.first)
        before = self.model.read_bytes()
        status, _, err = run("fit", self.file("x,kind\n1,a\n"), "--update", self.model)
        self.assertTrue(status)
        self.assertIn("'y'", err)
        self.assertEqual(self.model.read_bytes(), before)
