import statistics

import centroidsim as cs

from .support import Case, column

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


class Encoder(Case):
    def test_names_order_and_unknowns(self):
        data = cs.Dataset([["b", 5, 2], ["a", 6, 10]], None, ["kind", "size", "code"])
        encoder = cs.OneHotEncoder(columns=["kind", "code"]).fit(data)
        self.assertEqual(
            encoder.get_feature_names_out(), ["kind_a", "kind_b", "size", "code_2", "code_10"]
        )
        with self.refused("row 0", "'kind'", "'c'"):
            encoder.transform([["c", 1, 2]])
        encoder.set_params(handle_unknown="ignore")
        self.assertEqual(encoder.transform([["c", 1, 2]]), [[0, 0, 1, 1, 0]])

    def test_limit(self):
        with self.refused("5,000 categories"):
            cs.OneHotEncoder().fit(column(*map(str, range(5001))))


class Pipelines(Case):
    def test_scaling_helps_penguins(self):
        penguins = cs.load_penguins()
        scaled = cs.make_pipeline(cs.MinMaxScaler(), cs.NearestCentroid())
        self.assertEqual(round(cs.NearestCentroid().fit(penguins).score(penguins), 2), 0.63)
        self.assertEqual(round(scaled.fit(penguins).score(penguins), 2), 0.97)

    def test_it_has_only_what_the_last_step_can_do(self):
        model = cs.make_pipeline(cs.MinMaxScaler(), cs.NearestCentroid())
        for name in "partial_fit", "predict_proba", "classes_":
            self.assertFalse(hasattr(model, name))
        model.set_params(nearestcentroid__metric="manhattan").fit([[0, 0], [2, 4]], ["a", "b"])
        self.assertEqual(model.distances([1, 1]), {"a": 0.75, "b": 1.25})

    def test_bad_steps(self):
        for steps in [], [cs.NearestCentroid(), cs.MinMaxScaler()], [cs.MinMaxScaler]:
            self.assertRaises(cs.CentroidsimError, cs.make_pipeline, *steps)
