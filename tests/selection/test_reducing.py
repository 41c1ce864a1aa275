"""`max_bytes`: the model fits, its stated size is true, and reducing it keeps what matters."""

import re
from random import Random

import centroidsim as cs

from ..boards import program, run_c
from ..helpers import Case, column, run


def board(count, seed):
    """Points on a chequered board of nine squares, which one average for a class cannot learn."""
    random = Random(seed)
    rows = [[random.uniform(0, 3), random.uniform(0, 3), random.random()] for _ in range(count)]
    return cs.Dataset(
        rows, [("black", "white")[(int(x) + int(y)) % 2] for x, y, _ in rows], list("xyz")
    )


class Budget(Case):
    @classmethod
    def setUpClass(cls):
        cls.model = cs.AutoClassifier(max_bytes=400).fit(board(600, 0))

    def test_a_few_averages_learn_what_a_centroid_cannot(self):
        score = self.model.score(board(1000, 1))
        self.assertGreater(score, 0.88)
        self.assertClose(self.model.score_, score, absolute=0.05)
        self.assertLessEqual(cs.table_bytes(self.model), 400)

    def test_the_stated_size_is_the_compilers(self):
        penguins = cs.AutoClassifier(model="knn", max_bytes=500).fit(cs.load_penguins())
        for model in self.model, penguins:
            header = cs.export_c(model)
            sizes = " + ".join(
                f"sizeof {name}" for name in re.findall(r"static const \w+ (\w+)\[", header)
            )
            main = program(f'printf("%d", (int)({sizes}));')
            optional = int(re.search(r"an unusual row takes (\d+) more bytes", header)[1])
            self.assertEqual(int(run_c(header, main)), cs.table_bytes(model) + optional)

    def test_it_is_saved_whole_and_gives_reasons(self):
        path, rows = self.folder() / "model.json", [*board(50, 2).X, [None, 1, None]]
        cs.save(self.model, path)
        loaded = cs.load(path)
        self.assertEqual(loaded.answers(rows), self.model.answers(rows))
        self.assertEqual(cs.export_c(loaded), cs.export_c(self.model))
        for reason, shares in zip(loaded.explain_all(rows), loaded.predict_proba(rows)):
            self.assertEqual(reason.prediction, loaded.classes_[shares.index(max(shares))])
            ours, theirs = (known.distance**2 for known in reason.neighbors)
            self.assertClose(sum(reason.margins), theirs - ours, 1e-6, 1e-6)

    def test_the_error_gives_the_smallest_size_that_works(self):
        path = self.folder() / "model.json"
        for flags in (
            [],
            ["-k", 3],
            ["--metric", "cosine"],
            ["--label", "none"],
            ["--label", "bill_depth_mm"],
        ):
            fit = "fit", "sample:penguins", *flags, "-o", path, "--max-bytes"
            least = int(re.search(r"say --max-bytes (\d+)", run(*fit, 8)[2])[1])
            self.assertEqual(run(*fit, least - 1)[0], 1, flags)
            self.assertEqual(run(*fit, least)[0], 0, flags)
            self.assertLessEqual(cs.table_bytes(cs.load(path)), least)

    def test_a_budget_that_everything_fits_changes_nothing(self):
        iris = cs.load_iris()
        free, limited = (cs.AutoClassifier(max_bytes=n).fit(iris) for n in (None, 10**6))
        self.assertEqual(limited.answers(iris), free.answers(iris))

    def test_amounts(self):
        def table(seed):
            rows = board(400, seed).X
            return rows, [1000 + 5 * x + 4 * (x - 1.5) * (y - 1.5) for x, y, _ in rows]

        # The straight part holds 18.75 of a variance of 27.75, so over 0.68 needs the averages.
        model = cs.AutoRegressor(max_bytes=700).fit(*table(0))
        self.assertGreater(model.score(*table(1)), 0.9)
        self.assertLessEqual(cs.table_bytes(model), 700)
        self.assertEqual(
            model.explain([2.9, 1.5, 0.5]).columns[0][0], model.explain([0, 1.5, 0]).titles[0]
        )

    def test_a_monitor_keeps_the_rows_that_fit_and_its_rate_of_alarms(self):
        text = "x,y,z\n" + "".join("{},{},{}\n".format(*row) for row in board(2000, 0).X)
        model = cs.fit_csv(self.file(text), label=None, max_bytes=1500).model
        self.assertTrue(1200 < cs.table_bytes(model) <= 1500)
        self.assertTrue(2 < model.predict(board(2000, 1).X).count(-1) < 60)
        self.assertEqual(model.predict_one([9, 1, 0.5]), -1)

    def test_a_reduced_model_is_not_updated(self):
        path = self.folder() / "model.json"
        for flags in ["--label", "none"], ["--model", "knn"]:
            run("fit", "sample:penguins", *flags, "--max-bytes", 400, "-o", path)
            self.assertIn("cannot be updated", run("fit", "sample:penguins", "--update", path)[2])

    def test_bad_budgets(self):
        for size in 0, -5, 2.5, "2k":
            with self.refused("max_bytes"):
                cs.AutoClassifier(max_bytes=size).fit(column(1, 2, 3, 4), list("aabb"))
