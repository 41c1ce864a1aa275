"""Learning classes and amounts from text, alone or beside other columns."""

import csv
from datetime import date, timedelta
from random import Random

import centroidsim as cs
from centroidsim.features import terms

from ..helpers import TOPICS, Case, as_text, messages, records, run, shared_data


def file_of(texts, labels, header="text,label"):
    return header + "\n" + as_text(zip(texts, labels))


def gibberish(count, seed):
    random = Random(seed)
    words = ["".join(random.choices("abcdefghijklmnop", k=5)) for _ in range(400)]
    return [" ".join(random.choices(words, k=10)) for _ in range(count)]


class Messages(Case):
    def test_a_file_of_texts_needs_no_flags(self):
        for topics in ("sport", "food"), tuple(TOPICS):
            self.assertGreater(self.fit(file_of(*messages(150, 0, topics)))["score"], 0.97)
            texts, labels = messages(60, 1, topics)
            found = self.predict(file_of(texts, labels), "--explain")
            self.assertEqual([row["prediction"] for row in found], labels)
            for row in found:
                self.assertGreater(row["confidence"], 0.7)
                self.assertIn(row["because"].split("'")[1], TOPICS[row["label"]])
                self.assertEqual((row["status"], row["note"]), ("ok", ""))
        self.assertEqual(
            records("predict", self.model, "a loan, from the bank")[0]["prediction"], "money"
        )

    def test_a_list_of_strings(self):
        for settings in {}, {"model": "knn"}, {"scoring": "balanced"}:
            model = cs.AutoClassifier(**settings).fit(*messages(90))
            cs.save(model, path := self.folder() / "m.json")
            asked = ["Cheese and BREAD!", "the referees", "", "x " * 300_000, "\U0001f600"]
            self.assertEqual(model.predict(asked)[:2], ["food", "sport"])
            self.assertEqual(cs.load(path).answers(asked), model.answers(asked))
            self.assertEqual(model.predict_one("my savings"), "money")
        # Of three equal classes, a text with no known word is each one's a third of the time.
        unknown = cs.AutoClassifier().fit(*messages(90)).answers(["", "zzz"])
        self.assertClose(unknown.confidences, [1 / 3] * 2, absolute=0.1)
        train, test, labels, truth = cs.train_test_split(*messages(90))
        self.assertEqual(cs.AutoClassifier().fit(train, labels).predict(test), truth)
        self.assertEqual(cs.cross_val_score(cs.AutoClassifier(), *messages(90), cv=2), [1, 1])

    def test_random_words_score_at_chance(self):
        random = Random(0)
        texts, labels = gibberish(600, 0), [random.choice("ab") for _ in range(600)]
        for model in (
            cs.AutoClassifier().fit(texts, labels),
            cs.AutoClassifier().fit(texts[:300] * 3, labels[:300] * 3),
            cs.AutoClassifier(text=[0]).fit([[text, random.random()] for text in texts], labels),
        ):
            self.assertAlmostEqual(model.score_, 0.5, delta=0.08)
        sure = cs.AutoClassifier().fit(texts, labels).answers(gibberish(900, 0)[600:]).confidences
        self.assertAlmostEqual(sum(sure) / 300, 0.5, delta=0.08)

    def test_the_order_of_rows_and_the_names_of_classes_have_no_say(self):
        texts, labels = messages(120)
        labels[::7] = labels[1::7] + ["food"]
        asked, names = gibberish(50, 1) + messages(50, 2)[0], dict(zip(TOPICS, "zyx"))
        first = cs.AutoClassifier().fit(texts, labels).predict(asked)
        second = (
            cs.AutoClassifier().fit(texts[::-1], [names[y] for y in labels[::-1]]).predict(asked)
        )
        self.assertEqual([names[y] for y in first], second)

    def test_bank_lines_beside_a_date_and_an_amount(self):
        random, rows = Random(0), []
        shops = {
            "NORTH FUEL": "car",
            "CITY GARAGE": "car",
            "GREEN GROCER": "food",
            "BAKERY ONE": "food",
            "POWER CO": "home",
            "WATER BOARD": "home",
        }
        for n in range(300):
            shop = random.choice(list(shops))
            rows.append(
                [
                    date(2024, 1, 1) + timedelta(n),
                    f"{shop} #{random.randrange(9999)}",
                    round(random.uniform(5, 90), 2),
                    shops[shop],
                ]
            )
        header = "date,description,amount,category\n"
        self.assertGreater(self.fit(header + as_text(rows[:240]))["score"], 0.95)
        found = self.predict(header + as_text(rows[240:]), "--explain")
        self.assertEqual([row["prediction"] for row in found], [row[-1] for row in rows[240:]])
        self.assertRegex(found[0]["because"], "^description has '")
        path = self.file(header + as_text(rows[:240]))
        self.assertGreater(cs.evaluate(cs.read_csv(path)).score, 0.95)
        self.assertEqual(
            run("evaluate", path, "--test", self.file(header + as_text(rows[240:])))[0], 0
        )
        self.assertEqual(cs.load(self.model).score(cs.read_csv(path)), 1)

    def test_names_that_say_nothing_are_no_feature(self):
        rows = [
            [text[:11], n % 2 + n / 1000, "ab"[n % 2]] for n, text in enumerate(gibberish(200, 0))
        ]
        self.fit("name,x,label\n" + as_text(rows))
        self.assertEqual(cs.load(self.model).feature_names_in_, ["x"])
        self.fit("name,x,label\n" + as_text(rows), "--text", "name")
        self.assertEqual(cs.load(self.model).feature_names_in_, ["name", "x"])

    def test_amounts_from_words_and_a_number(self):
        random, (texts, topics) = Random(0), messages(500)
        rows = [
            [t, x, 10 * list(TOPICS).index(y) + 20 * x]
            for t, y in zip(texts, topics)
            for x in [random.random()]
        ]
        self.assertGreater(
            self.fit("text,x,price\n" + as_text(rows[:400]), "--label", "price")["score"], 0.95
        )
        found = self.predict("text,x,price\n" + as_text(rows[400:]), "--explain")
        self.assertLess(sum(abs(row["prediction"] - float(row["price"])) for row in found) / 100, 2)
        self.assertTrue(any("text has" in row["because"] for row in found))

    def test_a_script_without_spaces_and_emoji(self):
        random = Random(0)
        parts = {
            "weather": ["\u4e0b\u96e8", "\u6674\u5929", "\U0001f327"],
            "food": ["\u7c73\u996d", "\u9762\u6761", "\U0001f35c"],
        }
        labels = list(parts) * 60
        texts = ["".join(chr(0x5000 + random.randrange(500)) for _ in range(8)) for _ in labels]
        texts = [text[:4] + random.choice(parts[y]) + text[4:] for text, y in zip(texts, labels)]
        self.assertEqual(
            cs.AutoClassifier().fit(texts[:90], labels[:90]).predict(texts[90:]), labels[90:]
        )

    def test_export_and_update_are_refused_with_a_remedy(self):
        self.fit(file_of(*messages(60)))
        self.assertRegex(run("export", self.model)[2], "uses text cannot be exported; .*--ignore")
        self.assertIn(
            "fit it again", run("fit", self.file(file_of(*messages(9))), "--update", self.model)[2]
        )

    def test_the_rarest_terms_go_first(self):
        self.assertEqual(
            terms.commonest_terms({"b": 2, "c": 1, "a": 2, "d": 3}, 3), ["d", "a", "b"]
        )

    def test_sms(self):
        with open(shared_data("whole", "sms.csv"), encoding="utf-8") as file:
            labels, texts = zip(*list(csv.reader(file))[1:])
        train, test, known, truth = cs.train_test_split(list(texts), labels)
        self.assertGreater(cs.AutoClassifier().fit(train, known).score(test, truth), 0.985)
