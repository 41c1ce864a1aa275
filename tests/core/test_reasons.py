from random import Random

import centroidsim as cs

from ..helpers import Case, as_csv, noise, read, run

NAMES = ["noise", "big noise", "planted", "colour"]


def planted(count, seed=0, text=True):
    """Only the third column decides, and the second has far larger units."""
    random = Random(seed)
    labels = [n % 2 for n in range(count)]
    rows = [
        [random.gauss(0, 1), random.gauss(0, 1000), random.gauss(8 * label, 1), random.choice("rg")]
        for label in labels
    ]
    width = 3 + text
    return cs.Dataset([row[:width] for row in rows], ["ab"[n] for n in labels], NAMES[:width])


class Reasons(Case):
    def test_a_reason_worked_by_hand(self):
        data = cs.Dataset([[0, 0, 5], [4, 2, 5]], ["a", "b"], ["w", "h", "same"])
        reason = cs.NearestCentroid().fit(data).explain([1, 0, 9])
        # The squares to b less those to a are 9 - 1, 4 - 0 and 16 - 16.
        self.assertEqual((reason.prediction, reason.runner_up), ("a", "b"))
        self.assertEqual(reason.margins, [8, 4, 0])
        self.assertEqual(reason.columns, [("w", 8 / 12), ("h", 4 / 12), ("same", 0)])
        self.assertEqual(reason.because, "w is 1 (a 0, b 4); h is 0 (a 0, b 2)")

    def test_the_margins_add_up_to_the_difference_of_the_real_distances(self):
        data, queries = planted(60, text=False), planted(10, 1, text=False).X
        powers = {"manhattan": 1, "chebyshev": 1, "cosine": 1, "euclidean": 2, "standardized": 2}
        models = [(cs.NearestCentroid(metric), power) for metric, power in powers.items()]
        for model, power in [*models, (cs.MahalanobisCentroid(), 2)]:
            model.fit(data)
            for query in queries:
                reason = model.explain(query)
                distances = {known.label: known.distance for known in reason.neighbors}
                self.assertEqual(
                    model.predict_with_distance([query])[0][1], distances[reason.prediction]
                )
                real = distances[reason.runner_up] ** power - distances[reason.prediction] ** power
                self.assertClose(sum(reason.margins), real, 1e-6, 1e-9)

    def test_a_neighbour_model_compares_the_three_nearest_of_each_class(self):
        data = planted(60, text=False)
        model = cs.KNeighborsClassifier(metric="manhattan").fit(data)
        for query in planted(10, 1, text=False).X:
            reason = model.explain(query)
            found = sorted((cs.manhattan(query, row), y) for row, y in zip(data.X, data.y))
            ours, theirs = (
                sum([d for d, y in found if y == label][:3]) / 3
                for label in (reason.prediction, reason.runner_up)
            )
            self.assertClose(sum(reason.margins), theirs - ours, 1e-9)
            self.assertClose([n.distance for n in reason.neighbors], [d for d, _ in found[:3]])

    def test_the_planted_column_comes_first_for_every_model(self):
        data, path = planted(120), self.folder() / "model.json"
        amounts = cs.Dataset(data.X, [10 * row[2] for row in data.X], NAMES)
        scaled = cs.StandardScaler(), cs.OneHotEncoder()
        for model, rows in (
            (cs.AutoClassifier(), data),
            (cs.MahalanobisCentroid(), data),
            (cs.NearestCentroid("standardized"), data),
            (cs.KNeighborsClassifier(metric="relevance"), data),
            (cs.KNeighborsClassifier(metric="discriminant"), data),
            (cs.KNeighborsClassifier(metric="gower"), data),
            (cs.make_pipeline(*scaled, cs.NearestCentroid()), data),
            (cs.make_pipeline(*scaled, cs.KNeighborsClassifier()), data),
            (cs.KNeighborsRegressor(metric="standardized"), amounts),
            (cs.AutoRegressor(), amounts),
        ):
            cs.save(model.fit(rows), path)
            for query in [0.1, 50, -0.5, "r"], [None, -300, 8.5, "g"]:
                with self.subTest(model=model, query=query):
                    reason = model.explain(query)
                    self.assertEqual(reason.prediction, model.predict_one(query))
                    self.assertEqual(reason.columns[0][0], "planted")
                    self.assertCountEqual(dict(reason.columns), NAMES)
                    self.assertClose(sum(share for _, share in reason.columns), 1)
                    self.assertIn(f"planted is {query[2]}", str(reason))
                    self.assertEqual(cs.load(path).explain(query), reason)

    def test_a_row_midway_between_clean_classes_is_a_toss_up(self):
        model = cs.AutoClassifier(model="centroid").fit([[1], [2], [8], [9]] * 2, list("aabb" * 2))
        self.assertClose(model.explain([5]).confidence, 0.5, 0.03)
        self.assertGreater(model.explain([1]).confidence, 0.8)
        self.assertEqual(model.baseline_, 0.5)

    def test_the_nearest_rows_have_their_names(self):
        data = read("name,mass,size\nant,1.5,small\nbee,2.5,small\ncow,9.5,large\nelk,8.5,large\n")
        self.assertIn("nearest: bee", str(cs.KNeighborsClassifier(1).fit(data).explain([2.2])))

    def test_the_command_gives_a_reason_for_each_row_that_has_an_answer(self):
        model = self.folder() / "model.json"
        run("fit", "-", "--metric", "euclidean", "-o", model, stdin="w,h,kind\n0,0,a\n4,2,b\n")
        out = run("predict", model, "-", "--explain", "--format", "csv", stdin="w,h\nx,1\n1,0\n")[1]
        header, unread, answered = out.splitlines()
        self.assertEqual((header.split(",")[-1], unread[-1]), ("because", ","))
        self.assertIn("w is 1 (a 0, b 4); h is 0 (a 0, b 2)", answered)


class PlainReasons(Case):
    def test_no_column_is_cited_that_speaks_against_the_answer(self):
        labels = ["ill" if n % 10 == 0 else "well" for n in range(1000)]
        rows = [[70 + 8 * a + 9 * (y == "ill")] for (a,), y in zip(noise(1000, 1), labels)]
        for flags in ["--model", "centroid"], ["--model", "knn"]:
            self.fit(as_csv(rows, labels), *flags)
            heavy, light = self.predict("x0\n78\n55\n", "--explain")
            self.assertEqual(heavy["prediction"], "well")
            self.assertNotIn("x0", heavy["because"])
            self.assertIn("x0 is 55 (well ", light["because"])
            if "centroid" in flags:
                self.assertEqual(heavy["because"], "class well is far commoner than class ill")

    def test_a_category_is_given_with_its_shares(self):
        rows = [["No"]] * 80 + [["Yes"]] * 20 + [["No"]] * 25 + [["Yes"]] * 75
        for flags in [], ["--scale", "standard"]:
            self.fit(as_csv(rows, ["No"] * 100 + ["Yes"] * 100), *flags)
            (found,) = self.predict("x0\nNo\n", "--explain")
            self.assertEqual(
                found["because"], "x0 is No, as in 80% of class No and 25% of class Yes"
            )

    def test_a_price_comes_with_its_comparables(self):
        self.fit(
            "name,area,price\n"
            + "".join(f"House {n}x,{n * 7 % 41},{n * 7 % 41 * 10.5}\n" for n in range(41)),
            "--label",
            "price",
        )
        (found,) = self.predict("area\n14.1\n", "--explain")
        self.assertRegex(found["nearest"], r"^House 2x \(147, at ")


class Overlap(Case):
    def test_the_columns_that_set_the_odds_are_the_reasons(self):
        random, rows, labels = Random(1), [], []
        for _ in range(600):
            plan = random.choice(["monthly", "yearly"])
            rows.append({"noise": random.random(), "plan": plan})
            labels.append("yes" if random.random() < (0.7 if plan == "monthly" else 0.1) else "no")
        model = cs.AutoClassifier(model="knn").fit(rows, labels)
        name, share = cs.columns_that_matter(model)[0]
        self.assertEqual((name, share > 0.8), ("plan", True))
        for reason in model.explain_all([r for r in rows if r["plan"] == "yearly"][:20]):
            self.assertTrue(reason.because.startswith("plan is yearly"), reason.because)
