"""Rows and batches that are unlike the training rows are told, and ordinary ones are left alone."""

import json
from random import Random

import centroidsim as cs

from ..boards import in_c
from ..helpers import SAMPLES, Case, as_csv, as_text, diamonds, noise, records, run

PENGUIN = "island,bill_length_mm,bill_depth_mm,flipper_length_mm,body_mass_g,sex"
GEMS = "carat,depth,length,cut,price\n"


class StrangeRows(Case):
    def test_a_penguin_in_centimetres(self):
        for flags in [], ["--scale", "standard"], ["--model", "knn"], ["--max-bytes", "600"]:
            baseline = self.fit((SAMPLES / "penguins.csv").read_text(), *flags)["baseline"]
            for row in "Biscoe,4.61,1.32,21.1,4500,female", "Biscoe,0,0,0,0,female":
                (found,) = self.predict(f"{PENGUIN}\n{row}\n")
                self.assertEqual(found["status"], "unusual")
                self.assertIn(found["prediction"], ["Adelie", "Chinstrap", "Gentoo"])
                self.assertLessEqual(found["confidence"], baseline)
                self.assertRegex(found["note"], r"^\w+_mm is [\d.]+, but is usually [\d.]+ to ")
            rows = [
                ["Biscoe", 4.61, 1.32, 21.1, 4500, "female"],
                ["Biscoe", 46.1, 13.2, 211, 4500, "female"],
            ]
            rows = [dict(zip(PENGUIN.split(","), row)) for row in rows]
            self.assertEqual(cs.load(self.model).answers(rows).unusual, [True, False])

    def test_a_colour_that_is_within_each_range(self):
        fruits = {
            "apple": (200, 40, 50),
            "banana": (220, 210, 70),
            "lime": (70, 180, 50),
            "plum": (120, 40, 150),
        }
        rows = [
            [x + 8 * e for x, e in zip(c, errors)]
            for n, c in enumerate(fruits.values())
            for errors in noise(60, 3, n)
        ]
        model = cs.AutoClassifier().fit(rows, [name for name in fruits for _ in range(60)])
        self.assertEqual(model.answers([[65, 120, 155], [205, 45, 55]]).unusual, [True, False])

    def test_few_ordinary_rows_are_unusual(self):
        random = Random(0)
        for size in 40, 300, 2000:
            rows = [
                [
                    random.gauss(0, 1),
                    random.lognormvariate(0, 1),
                    random.paretovariate(2),
                    random.randrange(3),
                ]
                for _ in range(size + 3000)
            ]
            model = cs.AutoClassifier().fit(rows[:size], ["ab"[row[0] > 0] for row in rows[:size]])
            self.assertLess(sum(model.answers(rows[size:]).unusual), 3000 * max(0.01, 1.5 / size))

    def test_a_glitch_in_training_does_not_excuse_a_wild_row(self):
        rows = [[20 + a, b] for a, b in noise(200, 2)]
        rows[7][0] = 6553.5
        model = cs.AutoClassifier().fit(rows, ["ab"[row[1] > 0] for row in rows])
        self.assertEqual(model.answers([[60, 0], [21, 0]]).unusual, [True, False])

    def test_prices(self):
        for flags in [], ["--max-bytes", "1000"]:
            score = self.fit(GEMS + as_text(diamonds(600, 0)), "--label", "price", *flags)["score"]
            self.assertGreater(score, 0.85)
            (huge,) = records("predict", self.model, "110,62,6.6,good")
            self.assertEqual((huge["status"], huge["low"], huge["high"]), ("unusual", None, None))
            self.assertIn("carat is 110", huge["note"])
            rows = [row[:4] for row in diamonds(300, 1)] + [[0.01, 62, 1.0, "fair"]]
            answers = cs.load(self.model).answers(rows)
            self.assertGreaterEqual(
                min(answers.predictions + [x for x in answers.lows if x is not None]), 0
            )

    def test_a_board_gives_no_negative_price(self):
        cars = [[age] for age in range(1, 41)]
        model = cs.AutoRegressor(max_bytes=300).fit(cars, [20500.5 - 500 * age for (age,) in cars])
        self.assertEqual(model.predict([[70]]), [0])
        self.assertEqual(in_c(model, [[70]])[0][0], 0)

    def test_amounts_that_multiply_are_learned_on_a_log_scale(self):
        rows = noise(600, 3)
        model = cs.AutoRegressor().fit(rows[:500], [2 ** (a + b / 2) for a, b, _ in rows[:500]])
        self.assertClose(
            model.predict(rows[500:]), [2 ** (a + b / 2) for a, b, _ in rows[500:]], 0.05
        )
        cs.save(model, path := self.folder() / "m.json")
        self.assertEqual(cs.load(path).predict(rows[500:]), model.predict(rows[500:]))
        self.assertClose([x for x, _ in in_c(model, rows[500:])], model.predict(rows[500:]), 1e-3)

    def test_a_limit_that_leaves_every_row_too_far(self):
        path = self.folder() / "m.json"
        status, _, err = run("fit", "sample:penguins", "--max-distance", "0.001", "-o", path)
        self.assertEqual((status, path.exists()), (1, False))
        self.assertIn("every training row is too far", err)

    def test_a_long_note_is_cut_short(self):
        rows = noise(60, 40)
        self.fit(as_csv(rows, ["ab"[row[0] > 0] for row in rows]))
        (found,) = self.predict(
            "x0\n0.5\n".replace("x0", ",".join(f"x{n}" for n in range(40))).replace(
                "0.5", "0.5" + "," * 39
            )
        )
        self.assertEqual(
            found["note"], "no value for x1; no value for x2; no value for x3; and 36 more"
        )


class Strict(Case):
    def test_only_a_real_change_fails(self):
        def changed(at, change):
            return [[*row[:at], change(row[at]), *row[at + 1 :]] for row in healthy]

        healthy = diamonds(2000, 2)
        for label in "price", "cut", "none":
            self.fit(GEMS + as_text(diamonds(1500, 3)), "--label", label)
            for rows, words in (
                (healthy, ""),
                (changed(0, lambda x: 100 * x), "column 'carat' has changed"),
                (changed(0, lambda x: 1.3 * x), "column 'carat' has changed"),
                (
                    changed(1, lambda x: ""),
                    "column 'depth' has changed: 100% of its values are blank",
                ),
                ([*healthy, [1, 6200, 6.4, "good", 5000]], "column 'depth' has 1 wild value"),
                ([*healthy, [1, "deep", 6.4, "good", 5000]], "1 row got no answer"),
            ):
                status, _, err = run(
                    "predict",
                    self.model,
                    self.file(GEMS + as_text(rows)),
                    "--strict",
                    "--format",
                    "csv",
                )
                self.assertEqual(status, 3 if words else 0, (label, err))
                self.assertIn(words, err)

    def test_a_damaged_card_is_refused(self):
        from centroidsim.storage import checksum

        self.fit((SAMPLES / "penguins.csv").read_text(), "--model", "centroid")
        good = self.model.read_text()
        for old, new in (
            ('"columns": [1,', '"columns": [9,'),
            ('"margin": ', '"margin": null, "x": '),
        ):
            document = json.loads(good.replace(old, new))
            self.model.write_text(json.dumps({**document, "crc32": checksum(document)}))
            with self.refused("damaged"):
                cs.load(self.model)
