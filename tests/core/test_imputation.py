from random import Random

import centroidsim as cs

from ..helpers import Case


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
        holds_both = [low <= 0 and high > 10 for low, high in zip(found.lows, found.highs)]
        self.assertEqual(holds_both, [False, True, True, False])
