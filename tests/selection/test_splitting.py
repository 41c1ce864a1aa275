from collections import Counter

import centroidsim as cs
from centroidsim.data.target import Target
from centroidsim.features.folds import assign_folds

from ..helpers import Case, column


class Splits(Case):
    def test_sizes(self):
        self.assertEqual(len(cs.train_test_split(column(*range(100)), test_size=0.07)[1]), 7)
        train, test, y_train, y_test = cs.train_test_split(cs.load_iris())
        self.assertEqual((train.y, test.y), (y_train, y_test))
        self.assertEqual(sorted(Counter(y_test).values()), [16, 17, 17])
        self.assertEqual(sorted([*train.lines, *test.lines]), list(range(1, 151)))
        for bad in 0, 1.0, -0.1, 150, "half":
            self.assertRaises(cs.CentroidsimError, cs.train_test_split, train, test_size=bad)

    def test_every_class_keeps_a_training_row(self):
        rows, labels = column(*range(20)), ["rare"] * 2 + ["common"] * 18
        for share in range(5, 100, 5):
            self.assertIn("rare", cs.train_test_split(rows, labels, test_size=share / 100)[2])

    def test_in_order(self):
        rows = column(*range(10))
        self.assertEqual(
            cs.train_test_split(rows, test_size=2, shuffle=False), (rows[:8], rows[8:], None, None)
        )
        test = cs.train_test_split(cs.load_iris(), test_size=60, shuffle=False)[1]
        self.assertEqual(test.row_numbers, [n for n in range(150) if n % 50 >= 30])

    def test_unshuffled_folds_cut_each_class_into_stretches(self):
        rows, target = cs.Dataset(column(*range(9))), Target(list("aaaaaabbb"), ["a", "b"])
        self.assertEqual(assign_folds(rows, target, 3, True, None), [0, 0, 1, 1, 2, 2, 0, 1, 2])
        scores = cs.cross_val_score(cs.NearestCentroid(), cs.load_iris(), cv=3, shuffle=False)
        self.assertGreater(min(scores), 0.85)

    def test_scalers_see_only_training_rows(self):
        seen = []

        class Spy(cs.MinMaxScaler):
            def partial_fit(self, X, y=None):
                seen.append(len(X))
                return super().partial_fit(X)

        model = cs.make_pipeline(Spy(), cs.NearestCentroid())
        self.assertGreater(min(cs.cross_val_score(model, cs.load_iris())), 0.8)
        self.assertEqual(seen, [120] * 5)
        self.assertFalse(hasattr(model, "classes_"))
