from collections import namedtuple

import centroidsim as cs

from ..helpers import Case, column


class InPython(Case):
    def test_constant_but_for_rounding(self):
        for scaler in cs.MinMaxScaler(), cs.StandardScaler():
            self.assertEqual(scaler.fit_transform(column(0.3, 0.1 + 0.2, 0.3)), column(0, 0, 0))
            self.assertClose(scaler.transform_one([1.3]), [1])
            with self.refused("numbers as text"):
                scaler.fit(column("1.5", "2.5"))

    def test_named_tuples_and_dicts_keep_their_names(self):
        Row, Swapped = namedtuple("Row", "w h"), namedtuple("Swapped", "h w")
        rows = [Row(1, 9), Row(2, 8), Row(8, 2), Row(9, 1)]
        train, _, labels, _ = cs.train_test_split(rows, list("ttww"))
        model = cs.NearestCentroid().fit(train, labels)
        self.assertEqual(
            (model.predict([Swapped(9, 1)]), model.predict_one(Swapped(1, 9))), (["t"], "w")
        )
