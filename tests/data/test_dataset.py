import math

import centroidsim as cs

from ..helpers import Case


class TheDoor(Case):
    def test_bad_rows_are_named(self):
        for bad in [1, math.nan], [1, math.inf], [None, math.nan], [1], [1, 2, 3], 7, "ab", {1, 2}:
            with self.subTest(bad=bad), self.refused("row 1"):
                cs.Dataset([[1, 2], bad])
        for empty in [], [[]], iter([]), None, "data.csv":
            self.assertRaises(cs.CentroidsimError, cs.Dataset, empty)

    def test_bad_labels_and_names(self):
        for y, phrase in (
            (["a"], "1 label for 2 rows"),
            (["a", math.nan], "row 1"),
            ([[1], [2]], "row 0"),
        ):
            with self.refused(phrase):
                cs.Dataset([[1], [2]], y)
        with self.refused("two columns"):
            cs.Dataset([[1, 2]], feature_names=["a", "a"])

    def test_input_is_copied(self):
        X, y = [[1, 2]], ["a"]
        data = cs.Dataset(X, y)
        X[0][0], y[0] = 9, "z"
        self.assertEqual((data.X, data.y), ([[1, 2]], ["a"]))

    def test_sequence_select_and_repr(self):
        data = cs.Dataset([{"w": 1, "h": 2}, {"h": 4, "w": 3}], ["a", "b"])
        self.assertEqual((len(data), list(data), data[-1]), (2, [[1, 2], [3, 4]], [3, 4]))
        self.assertEqual((data[1:].X, data[1:].y), ([[3, 4]], ["b"]))
        self.assertEqual(data.select([" H", 0]).X, [[2, 1], [4, 3]])
        self.assertIn("'w', 'h'", repr(data))
        self.assertIn("species", repr(cs.load_penguins()))
        with self.refused("'depth'"):
            data.select(["depth"])

    def test_columns_are_matched_by_name(self):
        train = cs.Dataset([[1, 9], [9, 1]], ["tall", "wide"], ["w", "h"])
        swapped = cs.Dataset([["x", 9, 1]], None, ["note", "H ", "w"])
        scaled = cs.make_pipeline(cs.StandardScaler(), cs.KNeighborsClassifier(1))
        for model in cs.NearestCentroid(), scaled:
            model.fit(train)
            self.assertEqual(model.predict(swapped), ["tall"])
            self.assertEqual(model.predict_one({"h": 9, "w": 1, "extra": None}), "tall")
            with self.refused("'w'"):
                model.predict_one({"h": 9})
        self.assertEqual(cs.NeighborIndex(train).nearest({"h": 9, "w": 1}), [(0, 0)])
        self.assertEqual(cs.pairwise_distances(train, swapped)[0], [0])

    def test_names_that_differ_only_in_case_stay_apart(self):
        model = cs.NearestCentroid().fit([{"t": 0, "T": 5}], ["a"])
        self.assertEqual(model.distances({"T": 5, "t": 0}), {"a": 0})
        self.assertRaises(cs.CentroidsimError, model.predict_one, {"t": 0})
