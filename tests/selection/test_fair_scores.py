"""The printed score is what new rows get, also where the rows come in groups or in a log."""

import json
from datetime import date, timedelta
from random import Random

import centroidsim as cs

from ..helpers import Case, as_csv, as_text, noise, run, wandering


def patients(name="patient_id", seed=0):
    """60 patients with 15 similar rows each, and a coin toss for each one's label."""
    random, rows = Random(seed), []
    for patient, centre in enumerate(noise(60, 4, seed)):
        label = random.choice(["ill", "well"])
        rows += [
            [f"P{patient}", *(x + random.gauss(0, 0.2) for x in centre), label] for _ in range(15)
        ]
    random.shuffle(rows)
    return f"{name},a,b,c,d,label\n" + as_text(rows), rows


def unrelated_log(seed):
    random, labels = Random(seed), []
    while len(labels) < 1500:
        labels += [random.choice("ab")] * 25
    return wandering(1500, 4, 0.99, seed), labels


class FairScores(Case):
    def assertChance(self, score):
        self.assertAlmostEqual(score, 0.5, delta=0.17)

    def test_a_group_is_found_by_its_name(self):
        for name in "patient_id", "subject#", "patient", "recording":
            self.assertChance(self.fit(patients(name)[0])["score"])
            self.assertEqual(cs.load(self.model).feature_names_in_, list("abcd"))
            self.assertNotIn('"P17"', self.model.read_text())

    def test_a_group_that_is_named_or_turned_off(self):
        self.assertChance(self.fit(patients("ward")[0], "--group", "ward")["score"])
        knn = "--model", "knn", "--metric", "euclidean"
        self.assertChance(self.fit(patients()[0], *knn)["score"])
        self.assertGreater(self.fit(patients()[0], "--group", "none")["score"], 0.85)

    def test_groups_in_python(self):
        rows = patients()[1]
        X, y, groups = [r[1:5] for r in rows], [r[5] for r in rows], [r[0] for r in rows]
        self.assertChance(cs.AutoClassifier().fit(X, y, groups=groups).score_)
        self.assertChance(
            sum(cs.cross_val_score(cs.KNeighborsClassifier(), X, y, groups=groups)) / 5
        )
        with self.refused("900"):
            cs.AutoClassifier().fit(X, y, groups=groups[1:])

    def test_near_copies(self):
        random = Random(1)
        rows = [
            [*(x + random.gauss(0, 0.001) for x in row), label]
            for row in noise(200, 4)
            for label in [random.choice("ab")] * 3
        ]
        random.shuffle(rows)
        self.assertChance(self.fit("a,b,c,d,label\n" + as_text(rows))["score"])

    def test_a_log_with_no_timestamp(self):
        rows, labels = unrelated_log(2)
        self.assertChance(self.fit(as_csv(rows, labels))["score"])
        self.assertChance(self.fit(as_csv(rows, labels), "--ordered")["score"])
        self.assertChance(cs.AutoClassifier(ordered=True).fit(rows, labels).score_)

    def test_a_log_with_shuffled_dates(self):
        rows = [
            [date(2020, 1, 1) + timedelta(n), *row, label]
            for n, (row, label) in enumerate(zip(*unrelated_log(3)))
        ]
        Random(0).shuffle(rows)
        self.assertChance(self.fit("day,a,b,c,d,label\n" + as_text(rows))["score"])

    def test_independent_rows_that_are_sorted_are_no_log(self):
        rows = sorted(noise(600, 2))
        labels = ["ab"[int(3 * x) % 2] for x, _ in rows]
        self.assertGreater(cs.AutoClassifier().fit(rows, labels).score_, 0.85)

    def test_amounts_that_rise_are_tested_on_later_rows(self):
        random = Random(0)
        rows = [
            [date(2020, 1, 1) + timedelta(n), random.random(), n + random.gauss(0, 5)]
            for n in range(600)
        ]
        text = "day,x,sales\n" + as_text(rows)
        # A model that sees only x can give no more than the mean of the past.
        self.assertLess(self.fit(text, "--label", "sales", "--features", "x")["score"], -3)

    def test_fit_warns_of_a_leak_as_evaluate_does(self):
        for share in 0.3, 0.7:
            random = Random(0)
            left = [random.random() < share for _ in range(300)]
            rows = [
                [random.random(), random.choice(["pay", "move"]) * x, ["no", "yes"][x]]
                for x in left
            ]
            path = self.file("x,reason_left,label\n" + as_text(rows))
            self.assertIn(
                "'reason_left' alone gives", run("fit", path, "-o", self.folder() / "m.json")[2]
            )
            self.assertIn("'reason_left' alone gives", run("evaluate", path)[1])

    def test_a_rare_class_gets_the_auc_and_advice(self):
        random = Random(0)
        labels = ["fault" if random.random() < 0.04 else "fine" for _ in range(4000)]
        rows = [
            [a + (y == "fault"), b + 0.7 * (y == "fault"), c]
            for (a, b, c), y in zip(noise(4000, 3), labels)
        ]
        path = self.file(as_csv(rows, labels))
        report = cs.evaluate(cs.read_csv(path))
        # The classes are 1.22 deviations apart, so the best AUC is the normal curve's at
        # 1.22 / root 2.
        self.assertAlmostEqual(report.auc, 0.806, delta=0.05)
        self.assertEqual([title for title, _ in report.columns[:2]], ["x0", "x1"])
        for said in run("evaluate", path)[1], run("fit", path, "-o", self.folder() / "m.json")[2]:
            self.assertRegex(said, "AUC.*--class.*--score balanced")
            self.assertNotIn("say little", said)

    def test_the_sentence_the_table_and_the_picture_agree(self):
        for seed in range(6):
            rows = noise(120, 3, seed)
            data = cs.Dataset(rows, ["ab"[x * y + z / 3 > 0] for x, y, z in rows])
            report = cs.evaluate(data)
            is_top = report.score == max(line.score for line in report.ranking[:-1])
            self.assertEqual(report.sentences()[0].startswith("The best is"), is_top)
            self.assertEqual(report.chosen_k, getattr(report.model.best_, "n_neighbors", None))
            self.assertEqual(">chosen<" in cs.report_plot(report).svg, report.chosen_k is not None)

    def test_a_saved_model_is_described_and_scored(self):
        rows = noise(400, 3)
        labels = ["ab"[x * y > 0] for x, y, _ in rows]
        printed = self.fit(as_csv(rows[:300], labels[:300]))
        facts = json.loads(run("evaluate", self.model, "--format", "json")[1])
        self.assertEqual((facts["score"], facts["rows"]), (printed["score"], 300))
        self.assertEqual(sorted(list(facts["columns"])[:2]), ["x0", "x1"])
        self.assertIn("holds 300 training rows", run("evaluate", self.model)[1])
        test = self.file(as_csv(rows[300:], labels[300:]))
        right = cs.accuracy_score(labels[300:], cs.load(self.model).predict(rows[300:]))
        facts = json.loads(run("evaluate", self.model, "--test", test, "--format", "json")[1])
        self.assertEqual(facts["score"], right)

    def test_fit_says_when_the_file_holds_rows(self):
        for model, holds in ("knn", True), ("centroid", False):
            said = run("fit", "sample:iris", "--model", model, "-o", self.folder() / "m.json")[2]
            self.assertEqual("holds 150 training rows" in said, holds)


class Confidence(Case):
    def assertCalibrated(self, model, rows, labels):
        answers, parts = model.answers(rows), {}
        for label, guess, sure in zip(labels, answers.predictions, answers.confidences):
            for key in guess, int(10 * sure):
                parts.setdefault(key, []).append((guess == label) - sure)
        for key, errors in parts.items():
            if len(errors) >= 100:
                self.assertLess(abs(sum(errors)) / len(errors), 0.08 + len(errors) ** -0.5, key)

    def draw(self, count, share, apart, seed):
        random = Random(seed)
        labels = ["rare" if random.random() < share else "usual" for _ in range(count)]
        return [
            [a + apart * (y == "rare"), b] for (a, b), y in zip(noise(count, 2, seed), labels)
        ], labels

    def test_a_close_vote(self):
        rows, labels = self.draw(3000, 0.5, 3.6, 99)
        errors = []
        for seed in range(5):
            model = cs.AutoClassifier(model="knn").fit(*self.draw(200, 0.5, 3.6, seed))
            found = zip(labels, model.predict_proba(rows), *model.answers(rows)[:3])
            errors += [
                (guess == y) - sure for y, votes, guess, _, sure in found if max(votes) < 0.6
            ]
        self.assertLess(abs(sum(errors)) / len(errors), 0.08)

    def test_a_rare_class(self):
        for scoring in "accuracy", "balanced":
            fitted = cs.AutoClassifier(scoring=scoring).fit(*self.draw(6000, 0.01, 3, 3))
            self.assertCalibrated(fitted, *self.draw(30000, 0.01, 3, 4))

    def test_the_chance_of_a_class_ranks_the_rows(self):
        self.fit(as_csv(*self.draw(1500, 0.2, 1.5, 5)))
        rows, labels = self.draw(2000, 0.2, 1.5, 6)
        found = self.predict(as_csv(rows, labels), "--class", "RARE", "--explain")
        ranked = sorted(found, key=lambda row: -row["chance"])
        for part in ranked[:200], ranked[200:800], ranked[800:]:
            share = sum(row["label"] == "rare" for row in part) / len(part)
            self.assertAlmostEqual(
                share, sum(row["chance"] for row in part) / len(part), delta=0.08
            )
        self.assertRegex(ranked[0]["because"], r"^x0 is \S+ \(rare ")
        self.assertNotIn("x0", ranked[-1]["because"])
        status, _, err = run("predict", self.model, "0,0", "--class", "other")
        self.assertEqual(status, 1)
        self.assertIn("there are 'rare', 'usual'", err)
