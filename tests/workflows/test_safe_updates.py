"""An update leaves a model about as good as a new fit would be, or else leaves it alone."""

import json
from datetime import date, timedelta
from random import Random

import centroidsim as cs

from ..helpers import Case, as_csv, as_text, noise, run, wandering


def two_classes(count, seed):
    labels = ["ab"[n % 2] for n in range(count)]
    return [[a + 4 * (y == "b"), b] for (a, b), y in zip(noise(count, 2, seed), labels)], labels


class SafeUpdates(Case):
    def update(self, text, *flags):
        return run("fit", self.file(text), "--update", self.model, *flags)

    def assertRefused(self, text, phrase):
        before = self.model.read_bytes()
        status, _, err = self.update(text)
        self.assertEqual((status, self.model.read_bytes()), (1, before), err)
        self.assertIn(phrase, err)

    def test_one_wild_value_does_no_harm(self):
        for flags in [], ["--model", "centroid"], ["--model", "knn"]:
            self.fit(as_csv(*two_classes(200, 0)), *flags)
            rows, labels = two_classes(21, 1)
            rows[1][0] = -999
            right = cs.load(self.model).score(rows, labels)
            status, out, _ = self.update(as_csv(rows, labels), "--format", "json")
            self.assertEqual((status, json.loads(out)["score"]), (0, right))
            self.assertGreater(cs.load(self.model).score(*two_classes(1000, 2)), 0.96)

    def test_a_change_of_unit_is_refused(self):
        self.fit(as_csv(*two_classes(200, 0)), "--model", "centroid")
        rows, labels = two_classes(100, 1)
        self.assertRefused(as_csv([[100 * a, b] for a, b in rows], labels), "column 'x0'")

    def test_new_categories_that_decide_the_class(self):
        def shops(names, count):
            random = Random(count)
            return as_csv([[random.random(), names[n % 4]] for n in range(count)], "ab" * count)

        self.fit(shops("pqrs", 200), "--model", "centroid")
        self.assertRefused(shops("wxyz", 400), "fit it again")

    def test_a_new_class_in_a_column_that_was_constant(self):
        rows, labels = two_classes(200, 0)
        self.fit(as_csv([[*row, 0] for row in rows], labels), "--model", "centroid")
        self.assertRefused(
            as_csv([[a, b, 5] for a, b in noise(400, 2, 1)], "c" * 400), "fit it again"
        )

    def test_a_new_class_that_stands_apart_is_learned_and_is_not_unusual(self):
        self.fit(as_csv(*two_classes(200, 0)), "--model", "centroid")
        self.assertEqual(
            self.update(as_csv([[a, b + 30] for a, b in noise(50, 2, 1)], "c" * 50))[0], 0
        )
        answers = cs.load(self.model).answers([[0, 30], [0, 0], [0, 15]])
        self.assertEqual(
            (answers.predictions[:2], answers.unusual), (["c", "a"], [False, False, True])
        )

    def test_a_log_stays_in_order(self):
        rows = [
            [date(2010, 1, 1) + timedelta(n), *row]
            for n, row in enumerate(wandering(1205, 5, 0.99))
        ]
        header = "day,a,b,c,d,level\n"
        self.fit(header + as_text(rows[:1200]), "--label", "level")
        self.assertEqual(self.update(header + as_text(rows[1200:]))[0], 0)
        # The level has nothing to do with the other columns, but shuffled rows would say 0.9.
        self.assertLess(cs.load(self.model).score_, 0.5)

    def test_groups_are_kept(self):
        random = Random(0)
        rows = [
            [f"P{n}", *(x + random.gauss(0, 0.3) for x in c), y]
            for n, c in enumerate(noise(60, 6))
            for y in [random.choice("ab")] * 10
        ]
        random.shuffle(rows)
        header = "patient,a,b,c,d,e,f,label\n"
        self.fit(header + as_text(rows[:300]), "--model", "knn")
        self.update(header + as_text(rows[300:]))
        self.assertLess(cs.load(self.model).score_, 0.7)

    def test_rows_join_a_sample_at_its_rate(self):
        data = cs.read_csv(self.file(as_csv(*two_classes(300, 0)))).replace(sampled_share=0.1)
        cs.save(cs.AutoClassifier(model="knn").fit(data), path := self.folder() / "m.json")
        model = cs.update_csv(cs.load(path), self.file(as_csv(*two_classes(1000, 1))))
        self.assertAlmostEqual(len(model.training_rows()), 400, delta=30)

    def test_a_second_update_must_wait(self):
        from centroidsim.support.files import only_writer

        self.fit(text := as_csv(*two_classes(50, 0)))
        with only_writer(str(self.model)):
            self.assertRefused(text, "another update")
        self.assertEqual(self.update(text)[0], 0)

    def test_a_model_never_replaces_another_kind_of_file(self):
        table = self.file("a,b\n1,2\n", "d.csv")
        self.assertEqual(run("fit", "sample:iris", "-o", table)[0], 1)
        with self.refused("not a model"):
            cs.save(cs.NearestCentroid().fit([[1], [2]], ["a", "b"]), table)
        self.assertEqual(table.read_text(), "a,b\n1,2\n")
