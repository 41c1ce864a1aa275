"""Choosing the model, and saying truly how good it is."""

import json
import math
from random import Random
from unittest import mock

import centroidsim as cs
from centroidsim.selection.calibration import confidence_curve, range_curves
from centroidsim.selection.folds import assign_folds

from .support import Case, column, read, run, shared_data
from .test_cli import Command


def noise(count, width, seed=0):
    random = Random(seed)
    return [[random.gauss(0, 1) for _ in range(width)] for _ in range(count)]


def as_csv(rows, labels):
    header = ",".join([*(f"x{at}" for at in range(len(rows[0]))), "label"])
    return "\n".join([header, *(",".join(map(str, [*r, y])) for r, y in zip(rows, labels))]) + "\n"


def houses(count, seed):
    random, rows, prices = Random(seed), [], []
    for _ in range(count):
        area, district = random.uniform(30, 200), random.choice("nse")
        rows.append([area, district, random.random()])
        prices.append(3 * area + 200 * (district == "n") + random.gauss(0, area / 5))
    return rows, prices


class Accuracy(Case):
    def test_public_tables(self):
        # Each floor is two points or more below scikit-learn's forest over ten folds.
        for name, options, floor in (
            ("wine.data", {"label": 0}, 0.95),
            ("sonar.all-data", {}, 0.79),
            ("ionosphere.data", {}, 0.89),
            ("seeds_dataset.txt", {}, 0.92),
        ):
            data = cs.read_csv(shared_data("real", name), **options)
            self.assertGreater(cs.AutoClassifier().fit(data).score_, floor, name)

    def test_each_family_wins_where_it_should(self):
        rows = noise(900, 6)
        for family, rule in (
            ("Mahalanobis distance", lambda r, n: sum(r) > 0),
            ("own spread", lambda r, n: sum(x * x for x in r) > 5.3),
            ("kNN", lambda r, n: math.floor(r[0]) % 2),
        ):
            labels = [rule(row, n) for n, row in enumerate(rows)]
            model = cs.AutoClassifier().fit(rows[:600], labels[:600])
            self.assertIn(family, model.description_)
            self.assertGreater(model.score(rows[600:], labels[600:]), 0.85)
            exec(cs.export_python(model), module := {})
            self.assertEqual(
                list(map(module["predict"], rows[600:700])), model.predict(rows[600:700])
            )

    def test_units_have_no_say(self):
        data = cs.load_penguins().with_categories()
        other = [[x * 1000 + 7 if type(x) is float else x for x in row] for row in data]
        for kind in "auto", "knn":
            a, b = (cs.AutoClassifier(model=kind).fit(rows, data.y) for rows in (data.X, other))
            self.assertEqual((a.description_, a.score_), (b.description_, b.score_))
            self.assertClose(a.predict_proba(data.X), b.predict_proba(other), absolute=1e-6)

    def test_awkward_tables(self):
        rows, labels = (
            [[n % 2 * 9 + r[0], 5, r[1], r[1]] for n, r in enumerate(noise(40, 2))],
            [0, 1] * 20,
        )
        wide = [[x + 2 * (n % 2) for x in row] for n, row in enumerate(noise(12, 130))]
        for X, y in (
            (rows, labels),
            (rows, [*labels[:-1], 2]),
            ([r[:1] for r in rows], labels),
            (wide, labels[:12]),
        ):
            for kind in "centroid", "knn":
                self.assertGreater(cs.AutoClassifier(model=kind).fit(X, y).score(X, y), 0.95)
        for X, y, phrase in (
            (rows, [1] * 40, "nothing to tell"),
            (rows[:2], [0, 1], "too few"),
            ([[1]] * 4, labels[:4], "same values"),
        ):
            with self.refused(phrase):
                cs.AutoClassifier().fit(X, y)

    def test_balanced_scoring_finds_a_rare_class(self):
        rows = [[r[0] + 1.5 * (n % 15 == 0), r[1]] for n, r in enumerate(noise(1200, 2))]
        labels = [n % 15 == 0 for n in range(1200)]
        for kind in "centroid", "knn":
            plain, balanced = (
                cs.AutoClassifier(model=kind, scoring=s).fit(rows[:600], labels[:600])
                for s in ("accuracy", "balanced")
            )
            found = [sum(m.predict(rows[600::15])) for m in (plain, balanced)]
            self.assertGreater(found[1], max(20, 1.5 * found[0]))
        self.assertEqual(balanced.baseline_, 0.5)


class Honesty(Case):
    def test_noise_scores_as_chance(self):
        scores = [
            cs.AutoClassifier().fit(noise(80, 150, seed), [0, 1] * 40).score_ for seed in range(3)
        ]
        self.assertLess(sum(scores) / 3, 0.58)

    def test_copies_stay_in_one_fold(self):
        rows, labels = noise(60, 3) * 3, [0, 1] * 90
        assigned = assign_folds(cs.Dataset(rows), labels, False, False, Random(0))
        self.assertEqual(assigned[:60] * 3, assigned)
        self.assertLess(cs.AutoClassifier().fit(rows, labels).score_, 0.65)

    def test_rows_that_repeat_by_chance_do_not(self):
        rows = [[n % 2, n // 2 % 2] for n in range(200)]
        self.assertEqual(cs.AutoClassifier().fit(rows, [a != b for a, b in rows]).score_, 1)

    def test_a_log_is_tested_in_stretches(self):
        # Each stretch of the log sits at a level of its own, which says nothing about the next.
        lines = [
            f"{n},{Random(n // 20).random() + Random(n).random() / 1e4},{'ab'[n // 20 % 2]}"
            for n in range(200)
        ]
        log = read("\n".join(["timestamp,level,label", *lines]))
        self.assertLess(cs.AutoClassifier().fit(log).score_, 0.8)
        self.assertGreater(cs.AutoClassifier().fit(log.X, log.y).score_, 0.95)

    def test_the_score_and_the_confidence_hold_on_new_rows(self):
        rows = [[r[0] + 1.5 * (n % 2), r[1]] for n, r in enumerate(noise(5000, 2))]
        model = cs.AutoClassifier().fit(rows[:2000], [0, 1] * 1000)
        answers = model.answers(rows[2000:])
        right = [guess == n % 2 for n, guess in enumerate(answers.predictions)]
        # The best possible accuracy is the chance that a standard normal is below 0.75.
        self.assertClose([model.score_, sum(right) / 3000], [0.7734] * 2, absolute=0.025)
        for low, high in (0, 0.7), (0.7, 0.85), (0.85, 1):
            pairs = [(c, r) for c, r in zip(answers.confidences, right) if low < c <= high]
            self.assertClose(*(sum(side) / len(pairs) for side in zip(*pairs)), absolute=0.05)

    def test_calibration_by_hand(self):
        shares, right = (
            [0.6] * 40 + [0.7] * 40 + [0.9] * 40,
            [1, 0] * 20 + [1, 0, 0, 0] * 10 + [1] * 40,
        )
        low, high = 30.25 / 80.5, 40.25 / 40.5
        self.assertClose(
            confidence_curve(shares, right, 70 / 120),
            [[0.5, 0.59, 0.65, 0.9], [low, low, low, high]],
        )
        self.assertEqual(range_curves([0] * 99, range(-49, 50)), ([[0], [-45]], [[0], [45]]))


class Amounts(Command):
    def test_neighbours_by_hand(self):
        model = cs.KNeighborsRegressor(2, weights="distance").fit(
            column(1, 2, 4), [10.5, 20.5, 40.5]
        )
        self.assertClose(model.predict(column(2.8, 2)), [28.5, 20.5])
        self.assertClose(
            model.set_params(weights="uniform").score(column(1, 4), [10.5, 40.5]), 1 - 125 / 450
        )
        self.assertClose(
            model.set_params(n_neighbors=3, weights="linear").predict_one([0]),
            (0.77 * 10.5 + 0.52 * 20.5 + 0.02 * 40.5) / 1.31,
        )

    def test_a_trend_reaches_past_the_neighbours(self):
        rows, amounts = column(*range(100)), [2.5 * x for x in range(100)]
        self.assertClose(
            cs.KNeighborsRegressor(trend=1).fit(rows, amounts).predict_one([110]), 275, rel=0.01
        )

    def test_the_range_holds_nine_in_ten(self):
        model, (rows, prices) = cs.AutoRegressor().fit(*houses(900, 0)), houses(1500, 1)
        answers = model.answers(rows)
        inside = sum(low <= p <= high for low, p, high in zip(answers.lows, prices, answers.highs))
        self.assertClose(inside / 1500, 0.9, absolute=0.03)
        self.assertClose(model.score_, model.score(rows, prices), absolute=0.01)
        self.assertGreater(model.score_, 0.96)

    def test_a_price_is_never_taken_for_classes(self):
        (rows, prices), path = houses(120, 0), self.folder() / "model.json"
        text = as_csv(rows, prices)
        for flags in [], ["--scale", "standard"]:
            run("fit", "-", "-o", path, *flags, stdin=text.replace(",", ";").replace(".", ","))
            (row,) = self.records("predict", path, "-", stdin="x0,x1,x2\n100,n,0.5\n")
            self.assertClose(row["prediction"], 500, rel=0.35)
        self.assertRegex(
            run("evaluate", "-", stdin=text)[1], r"(?s)R\u00b2 over.*mean baseline.*mean error is"
        )
        whole = as_csv(rows, map(round, prices))
        self.fails("--task numbers or --task classes", "fit", "-", "-o", path, stdin=whole)
        self.assertGreater(
            self.records("fit", "-", "-o", path, "--task", "numbers", stdin=whole)["score"], 0.9
        )
        self.assertGreater(cs.evaluate(read(whole), task="numbers").score, 0.9)
        self.fails("line 122", "fit", "-", "-o", path, stdin=text + "1,n,1,lots\n")
        self.fails("--model knn", "fit", "-", "-o", path, "--model", "centroid", stdin=text)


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
            "centroidsim.workflows.learning", MOST_ROWS_IN_MEMORY=3000, MOST_ROWS=500
        ):
            err = run("fit", "-", "-o", self.path, "--model", "centroid", stdin=text)[2]
        self.assertRegex(err, "sample of 50[01] of the 12,001 rows")
        state = json.loads(self.path.read_text())["model"]["state"]["best"]["state"]
        self.assertEqual(state["counts"], [6000, 6000, 1])


class MissingEvidence(Case):
    """Only the first column says anything, and it is never missing in training."""

    def setUp(self):
        random = Random(0)
        self.rows = [[("red", "blue")[n % 3 == 0], random.random()] for n in range(210)]
        self.asked = [["red", 0.5], [None, 0.5], ["green", 0.5], ["red", None]]

    def test_without_the_deciding_column_a_class_is_only_as_likely_as_it_is_common(self):
        for settings in {"model": "centroid"}, {"model": "knn"}, {"model": "knn", "max_bytes": 80}:
            model = cs.AutoClassifier(**settings).fit(self.rows, ["b", "a", "a"] * 70)
            self.assertClose(
                model.answers(self.asked).confidences, [1, 2 / 3, 2 / 3, 1], absolute=0.12
            )

    def test_and_a_range_holds_both_amounts(self):
        amounts = [10 * (n % 3 == 0) + n % 7 / 100 for n in range(210)]
        found = cs.AutoRegressor().fit(self.rows, amounts).answers(self.asked)
        holds_both = [low < 0 and high > 10 for low, high in zip(found.lows, found.highs)]
        self.assertEqual(holds_both, [False, True, True, False])
