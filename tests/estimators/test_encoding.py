import centroidsim as cs

from ..helpers import Case, column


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
