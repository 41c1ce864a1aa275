import math
from random import Random

import centroidsim as cs

from ..boards import in_c
from ..helpers import Command, as_csv, column, houses, need_program, read, run


class Amounts(Command):
    def test_neighbours_by_hand(self):
        model = cs.KNeighborsRegressor(2, weights="distance").fit(
            column(1, 2, 4), [10.5, 20.5, 40.5]
        )
        self.assertClose(model.predict(column(2.8, 2)), [28.5, 20.5])
        self.assertClose(
            model.set_params(weights="uniform").score(column(1, 4), [10.5, 40.5]), 1 - 125 / 450
        )
        self.assertClose(
            model.set_params(n_neighbors=3, weights="linear").predict_one([0]),
            (0.77 * 10.5 + 0.52 * 20.5 + 0.02 * 40.5) / 1.31,
        )

    def test_a_trend_reaches_past_the_neighbours(self):
        rows, amounts = column(*range(100)), [2.5 * x for x in range(100)]
        self.assertClose(
            cs.KNeighborsRegressor(trend=1).fit(rows, amounts).predict_one([110]), 275, rel=0.01
        )

    def test_the_range_holds_nine_in_ten(self):
        model, (rows, prices) = cs.AutoRegressor().fit(*houses(900, 0)), houses(1500, 1)
        answers = model.answers(rows)
        inside = sum(low <= p <= high for low, p, high in zip(answers.lows, prices, answers.highs))
        self.assertClose(inside / 1500, 0.9, absolute=0.03)
        self.assertClose(model.score_, model.score(rows, prices), absolute=0.01)
        self.assertGreater(model.score_, 0.96)

    def test_a_price_is_never_taken_for_classes(self):
        (rows, prices), path = houses(120, 0), self.folder() / "model.json"
        text = as_csv(rows, prices)
        for flags in [], ["--scale", "standard"]:
            run("fit", "-", "-o", path, *flags, stdin=text.replace(",", ";").replace(".", ","))
            (row,) = self.records("predict", path, "-", stdin="x0,x1,x2\n100,n,0.5\n")
            self.assertClose(row["prediction"], 500, rel=0.35)
        self.assertRegex(
            run("evaluate", "-", stdin=text)[1], r"(?s)R\u00b2 over.*mean baseline.*mean error is"
        )
        whole = as_csv(rows, map(round, prices))
        self.assertGreater(self.records("fit", "-", "-o", path, stdin=whole)["score"], 0.9)
        codes = as_csv(rows, (n * 7 % 40 for n in range(len(rows))))
        self.fails("--task numbers or --task classes", "fit", "-", "-o", path, stdin=codes)
        self.assertGreater(cs.evaluate(read(whole), task="numbers").score, 0.9)
        self.fails("line 122", "fit", "-", "-o", path, stdin=text + "1,n,1,lots\n")
        self.fails("--model knn", "fit", "-", "-o", path, "--model", "centroid", stdin=text)


class LogScale(Command):
    def test_one_vast_value_does_not_explode_a_price(self):
        random = Random(0)
        rows = [[random.gauss(0, 1), random.gauss(0, 1)] for _ in range(400)]
        prices = [math.exp(a + b / 2 + random.gauss(0, 0.05)) for a, b in rows]
        model, module = cs.AutoRegressor().fit(rows, prices), {}
        self.assertIn("percentages", model.description_)
        cs.save(model, path := self.folder() / "model.json")
        exec(cs.export_python(model), module)
        for predict in model.predict_one, cs.load(path).predict_one, module["predict"]:
            self.assertTrue(1 < predict([25, 0]) / max(prices) < 3.001)
            self.assertClose(predict([1, 1]), math.exp(1.5), 0.1)
        need_program("gcc")
        self.assertClose(in_c(model, [[25, 0]])[0][0], model.predict_one([25, 0]), 1e-5)
