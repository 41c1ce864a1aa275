import json
from random import Random

import centroidsim as cs
from centroidsim.core.calibration import Confidence, Ranges
from centroidsim.data.target import Target
from centroidsim.features.folds import assign_folds

from ..helpers import Case, as_csv, noise, read, run


class Honesty(Case):
    def test_noise_scores_as_chance(self):
        scores = [
            cs.AutoClassifier().fit(noise(80, 150, seed), [0, 1] * 40).score_ for seed in range(3)
        ]
        self.assertLess(sum(scores) / 3, 0.58)

    def test_copies_stay_in_one_fold(self):
        rows, labels = noise(60, 3) * 3, [0, 1] * 90
        assigned = assign_folds(cs.Dataset(rows), Target(labels, [0, 1]), 5, False, 0)
        self.assertEqual(assigned[:60] * 3, assigned)
        self.assertLess(cs.AutoClassifier().fit(rows, labels).score_, 0.65)

    def test_every_way_of_scoring_keeps_copies_together(self):
        rows, labels = noise(100, 3) * 3, Random(0).choices("ab", k=100) * 3
        data, knn = (
            self.file(as_csv(rows, labels)),
            ["--model", "knn", "-k", 1, "--metric", "euclidean"],
        )
        fit = run("fit", data, *knn, "-o", self.folder() / "model.json", "--format", "json")[1]
        report = run("evaluate", data, *knn, "--scale", "none", "--format", "json")[1]
        folds = cs.cross_val_score(cs.KNeighborsClassifier(1), rows, labels)
        scores = [json.loads(fit)["score"], json.loads(report)[0]["accuracy"], sum(folds) / 5]
        self.assertClose(scores, [0.5] * 3, absolute=0.13)
        self.assertEqual(scores[0], scores[1])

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
        shares = [0.6] * 2000 + [0.75] * 2000 + [0.9] * 2000
        right = [1, 0] * 1000 + [1, 1, 1, 0, 0] * 400 + [1] * 1980 + [0] * 20
        (curve,) = Confidence.of([1] * 6000, shares, right, sum(right) / 6000).curves
        self.assertClose(curve([0.6, 0.75, 0.9]), [0.5, 0.6, 0.99], absolute=0.05)
        ranges = Ranges.of([0] * 99, range(-49, 50))
        self.assertEqual((ranges.low([7]), ranges.high([7])), ([-45], [45]))

    def test_each_predicted_class_has_its_own_confidence(self):
        guesses, truth = ["a"] * 500 + ["b"] * 500, ["a"] * 700 + ["b"] * 300
        curves = Confidence.of(guesses, [], truth, 0.8).curves
        self.assertClose([curve([1])[0] for curve in curves], [1, 0.6], absolute=0.01)
