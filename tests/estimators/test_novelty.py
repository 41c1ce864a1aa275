"""A monitor keeps its promise of few false alarms, and is not blinded by glitches or gaps."""

from random import Random

import centroidsim as cs

from ..boards import in_c
from ..helpers import Case, noise, wandering


def alarms(model, rows):
    return model.predict(rows).count(-1) / len(rows)


class Monitors(Case):
    def test_a_log(self):
        for memory in 0.95, 0.99:
            found = []
            for seed in range(3):
                rows = wandering(9000, 4, memory, seed)
                found.append(alarms(cs.NoveltyDetector().fit(rows[:3000]), rows[3000::3]))
            self.assertLess(sum(found) / 3, 0.03)
        self.assertEqual(cs.NoveltyDetector().fit(rows[:3000]).predict([[7, 0, 0, 0]]), [-1])

    def test_one_glitch_moves_no_scale(self):
        rows = [[20 + a, 50 + 5 * b] for a, b in noise(500, 2)]
        rows[100][0] = 6553.5
        found = (
            cs.NoveltyDetector().fit(rows).predict([[60, 50], [100, 50], [6553.5, 50], [20.5, 50]])
        )
        self.assertEqual(found, [-1, -1, -1, 1])

    def test_a_gap_is_left_out_of_the_comparison(self):
        def thermometers(count, seed):
            return [[20 + 5 * t + 0.1 * e for e in errors] for t, *errors in noise(count, 4, seed)]

        random, new = Random(0), thermometers(500, 1)
        rows = [
            [None if random.random() < 0.05 else x for x in row] for row in thermometers(2000, 0)
        ]
        model = cs.NoveltyDetector().fit(rows)
        blank, faulty = [[a, None, c] for a, _, c in new], [[a, b + 3, c] for a, b, c in new]
        self.assertLess(alarms(model, blank), 0.03)
        self.assertGreater(alarms(model, faulty), 0.95)
        self.assertGreater(alarms(model, [[a + 3, None, c] for a, _, c in new]), 0.9)
        cs.save(model, path := self.folder() / "m.json")
        asked = blank[:50] + faulty[:50]
        self.assertEqual(
            cs.load(path).predict_with_distance(asked), model.predict_with_distance(asked)
        )
        self.assertEqual([x for x, _ in in_c(model, asked)], model.predict(asked))
