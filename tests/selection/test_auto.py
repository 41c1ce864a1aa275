import math

import centroidsim as cs

from ..helpers import Case, noise, shared_data


class Accuracy(Case):
    def test_public_tables(self):
        # Each floor is two points or more below scikit-learn's forest over ten folds.
        for name, options, floor in (
            ("wine.data", {"label": 0}, 0.95),
            ("sonar.all-data", {}, 0.79),
            ("ionosphere.data", {}, 0.89),
            ("seeds_dataset.txt", {}, 0.92),
        ):
            data = cs.read_csv(shared_data("real", name), **options)
            self.assertGreater(cs.AutoClassifier().fit(data).score_, floor, name)

    def test_each_family_wins_where_it_should(self):
        rows = noise(900, 6)
        for family, rule in (
            ("Mahalanobis distance", lambda r, n: sum(r) > 0),
            ("own spread", lambda r, n: sum(x * x for x in r) > 5.3),
            ("kNN", lambda r, n: math.floor(r[0]) % 2),
        ):
            labels = [rule(row, n) for n, row in enumerate(rows)]
            model = cs.AutoClassifier().fit(rows[:600], labels[:600])
            self.assertIn(family, model.description_)
            self.assertGreater(model.score(rows[600:], labels[600:]), 0.85)
            exec(cs.export_python(model), module := {})
            self.assertEqual(
                list(map(module["predict"], rows[600:700])), model.predict(rows[600:700])
            )

    def test_units_have_no_say(self):
        data = cs.load_penguins().with_categories()
        other = [[x * 1000 + 7 if type(x) is float else x for x in row] for row in data]
        for kind in "auto", "knn":
            a, b = (cs.AutoClassifier(model=kind).fit(rows, data.y) for rows in (data.X, other))
            self.assertEqual((a.description_, a.score_), (b.description_, b.score_))
            self.assertClose(a.predict_proba(data.X), b.predict_proba(other), absolute=1e-6)

    def test_awkward_tables(self):
        rows, labels = (
            [[n % 2 * 9 + r[0], 5, r[1], r[1]] for n, r in enumerate(noise(40, 2))],
            [0, 1] * 20,
        )
        wide = [[x + 2 * (n % 2) for x in row] for n, row in enumerate(noise(12, 130))]
        for X, y in (
            (rows, labels),
            (rows, [*labels[:-1], 2]),
            ([r[:1] for r in rows], labels),
            (wide, labels[:12]),
        ):
            for kind in "centroid", "knn":
                self.assertGreater(cs.AutoClassifier(model=kind).fit(X, y).score(X, y), 0.95)
        for X, y, phrase in (
            (rows, [1] * 40, "nothing to tell"),
            (rows[:2], [0, 1], "too few"),
            ([[1]] * 4, labels[:4], "same values"),
        ):
            with self.refused(phrase):
                cs.AutoClassifier().fit(X, y)

    def test_balanced_scoring_finds_a_rare_class(self):
        rows = [[r[0] + 1.5 * (n % 15 == 0), r[1]] for n, r in enumerate(noise(1200, 2))]
        labels = [n % 15 == 0 for n in range(1200)]
        for kind in "centroid", "knn":
            plain, balanced = (
                cs.AutoClassifier(model=kind, scoring=s).fit(rows[:600], labels[:600])
                for s in ("accuracy", "balanced")
            )
            found = [sum(m.predict(rows[600::15])) for m in (plain, balanced)]
            self.assertGreater(found[1], max(20, 1.5 * found[0]))
        self.assertEqual(balanced.baseline_, 0.5)
