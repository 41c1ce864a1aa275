import statistics

import centroidsim as cs

from ..helpers import Case, column

SCALERS = cs.MinMaxScaler, cs.StandardScaler


class Scalers(Case):
    def test_constant_and_tiny_columns(self):
        for scaler in SCALERS:
            self.assertEqual(scaler().fit_transform(column(0.1, 0.1, 0.1)), column(0, 0, 0))
        self.assertClose(
            cs.MinMaxScaler().fit_transform(column(1e-19, 2e-19, 3e-19)), column(0, 0.5, 1)
        )

    def test_any_offset_or_size(self):
        for offset, size in (1e12, 1), (0, 1e200), (0, 1e-200):
            rows = column(offset + size, offset + 3 * size)
            self.assertClose(cs.StandardScaler().fit_transform(rows), column(-1, 1))
        for scaler in SCALERS:
            with self.refused("more than a float"):
                scaler().fit(column(1.7e308, -1.7e308, 1.7e308))

    def test_partial_fit_and_inverse(self):
        penguins = cs.load_penguins()
        for kind in SCALERS:
            scaler = kind()
            for start in range(0, 333, 50):
                scaler.partial_fit(penguins[start : start + 50])
            scaled = scaler.transform(penguins)
            self.assertClose(scaled.X, kind().fit_transform(penguins.X), absolute=1e-12)
            self.assertClose(scaler.inverse_transform(scaled).X, penguins.X)
            self.assertEqual((scaled.y, scaled.lines), (penguins.y, penguins.lines))
        self.assertClose(scaler.scale_, [statistics.pstdev(c) for c in zip(*penguins)])

    def test_named_columns_and_stray_text(self):
        rows = [{"a": 1, "b": 10}, {"a": 3, "b": 30}]
        self.assertEqual(cs.MinMaxScaler(columns=["B"]).fit_transform(rows), [[1, 0], [3, 1]])
        for step in (*SCALERS, cs.OneHotEncoder):
            with self.refused("row 1", "'n/a'"):
                step().fit(column(1, "n/a", 3))
