import enum
import json
import os
import re
from random import Random
from unittest import mock

import centroidsim as cs
from centroidsim.storage import checksum

from ..helpers import ROOT, Case, column, need, python, run

RELEASED = ROOT / "tests" / "saved_models" / "v1"
# Each released file was fitted on w = 0, 2, 10, 12 and h = 1, 1, 5, 5, labelled a, a, b, b; the
# encoder on the labels themselves. These are its answers for w, h = 3, 1 and 11, 5.
ANSWERS = {
    "centroid": ["a", "b"],
    "centroid_median": ["a", "b"],
    "knn": ["a", "b"],
    "kmeans": [0, 1],
    "dbscan": [0, 1],
    "pipeline": ["a", "b"],
    "from_file": ["a", "b"],
    "minmax": [[3 / 12, 0], [11 / 12, 1]],
    "standard": [[-3 / 26**0.5, -1], [5 / 26**0.5, 1]],
}


class Released(Case):
    def test_every_released_file_loads_whole(self):
        self.assertEqual({path.stem for path in RELEASED.iterdir()}, {*ANSWERS, "onehot"})
        for name, expected in ANSWERS.items():
            model, rows = cs.load(RELEASED / f"{name}.json"), [{"h": 1, "w": 3}, {"h": 5, "w": 11}]
            if hasattr(model, "predict"):
                self.assertEqual(model.predict(rows), expected)
            else:
                self.assertClose(model.transform(rows), expected)
        self.assertEqual(cs.load(RELEASED / "onehot.json").transform([["b"]]), [[0, 1]])
        more = cs.load(RELEASED / "centroid.json").partial_fit([[4, 4]], ["a"])
        self.assertEqual(more.centroids_, [[2, 2], [11, 5]])
        self.assertEqual(more.partial_fit([[6, None]], ["a"]).centroids_[0], [3, 2])
        for name in "kmeans", "dbscan", "knn":
            # The gap counts as the mean of w, which is 6.
            found = cs.load(RELEASED / f"{name}.json").predict_with_distance([[None, 1]])
            self.assertEqual(found[0][1], 5 if name == "kmeans" else 4)

    def test_every_file_of_format_2_loads_whole(self):
        # Each was fitted on six red rows near w, h = 2, 1.5 and six blue ones near 12, 5.5. They
        # were labelled a and b, or 10 and 20. The novelty detector saw only the red ones.
        rows = [{"w": 2.2, "h": 1.4, "colour": "red"}, {"w": 11.8, "h": 5.4, "colour": "blue"}]
        others = {"kmeans": [0, 1], "dbscan": [0, 1], "novelty": [1, -1]}
        paths = list(RELEASED.with_name("v2").iterdir())
        self.assertEqual(len(paths), 14)
        for path in paths:
            model = cs.load(path)
            if path.stem.endswith("amounts"):
                self.assertClose(model.predict(rows), [10, 20], 0.05)
            else:
                self.assertEqual(model.predict(rows), others.get(path.stem, ["a", "b"]))

    def test_every_file_of_format_3_loads_whole(self):
        # Each was fitted within a few hundred bytes, on rows like those of format 2.
        rows = [{"w": 2.2, "h": 1.4, "colour": "red"}, {"w": 11.8, "h": 5.4, "colour": "blue"}]
        folder = RELEASED.with_name("v3")
        self.assertEqual(cs.load(folder / "reduced.json").predict(rows), ["a", "b"])
        self.assertClose(cs.load(folder / "reduced_amounts.json").predict(rows), [10, 20], 0.05)
        self.assertEqual(cs.load(folder / "reduced_novelty.json").predict(rows), [1, -1])

    def test_every_file_of_format_4_loads_whole(self):
        def load(name):
            return cs.load(RELEASED.with_name("v4") / f"{name}.json")

        # The class was "day" from 6:00 to 18:00, and the fares were from $1 to $9.
        trips = [{"when": f"2024-03-02 {hour}:00", "fare": "$5.00"} for hour in ("12", "23")]
        found = load("dates").answers([*trips, {**trips[0], "fare": "$900.00"}])
        self.assertEqual((found.predictions[:2], found.unusual), (["day", "night"], [0, 0, 1]))
        # The texts were made of the words "red rose" or "blue sky".
        for name in "words", "terms":
            self.assertEqual(load(name).predict(["red rose", "blue sky"]), ["a", "b"])
        # A window of 8 samples was still, or swung between -1 and 1.
        self.assertEqual(load("windows").predict([[[0]] * 8, [[1], [-1]] * 4]), ["still", "swing"])
        # These saw rows like those of format 2, and the amounts came in groups of two rows.
        rows = [{"w": 2.2, "h": 1.4, "colour": "red"}, {"w": 11.8, "h": 5.4, "colour": "blue"}]
        self.assertClose(load("amounts").predict(rows), [10, 20], 0.05)
        self.assertEqual(load("novelty").predict(rows), [1, -1])

    def test_older_files_give_the_answers_that_they_gave_and_save_whole(self):
        # Release 0.3.0 wrote answers.json: its `answers` for these rows, and then their reasons.
        rows = [{"w": 3.5, "h": 2.5, "colour": "red"}, {"w": None, "h": 4.0, "colour": "teal"}]
        again = self.folder() / "again.json"
        for name, (*answers, reasons) in json.loads(
            (RELEASED.parent / "answers.json").read_text()
        ).items():
            cs.save(cs.load(RELEASED.parent / name), again)
            for model in cs.load(RELEASED.parent / name), cs.load(again):
                with self.subTest(name):
                    for found, expected in zip(model.answers(rows), answers):
                        self.assertClose(found or [], expected or [], 1e-9)
                    if reasons:
                        for found, old in zip(model.explain_all(rows), reasons):
                            # The wording may change, but not the columns or their numbers.
                            for clause in re.findall(r"\b[wh] is [^;]*\)", found.because):
                                self.assertIn(clause, old)
                            self.assertTrue(old.startswith(found.columns[0][0]))

    def test_a_small_model_loads_in_little_memory(self):
        need("resource")
        cap = "import resource as r; r.setrlimit(r.RLIMIT_AS, (900 << 20, 900 << 20))"
        job = "import sys, centroidsim as cs; print(cs.load(sys.argv[1]).classes_)"
        done = python("-c", f"{cap}; {job}", RELEASED / "knn.json")
        self.assertEqual(done.stdout, "['a', 'b']\n", done.stderr)

    def test_the_dialect_survives_loading_and_saving(self):
        path = self.folder() / "again.json"
        cs.save(cs.load(RELEASED / "from_file.json"), path)
        out = run("predict", path, "-", "--format", "json", stdin="7;10,5;5;\n8;-200;1;\n")[1]
        self.assertEqual([row["prediction"] for row in json.loads(out)], ["b", "a"])


class Saving(Case):
    def setUp(self):
        self.path = self.folder() / "model.json"

    def test_labels_keep_their_type_or_are_refused(self):
        labels = [2, 2.5, "2", True, ("a", (1,)), float("inf"), "\udc80"]
        rows = column(*range(len(labels)))
        cs.save(cs.NearestCentroid().fit(rows, labels), self.path)
        self.assertEqual(repr(cs.load(self.path).predict(rows)), repr(labels))
        for label in b"a", frozenset(), enum.IntEnum("Size", "small").small:
            with self.refused("comes back"):
                cs.save(cs.NearestCentroid().fit([[1]], [label]), self.path)

    def test_the_metric_of_a_reduced_model_serves_another_and_is_saved_with_it(self):
        penguins = cs.load_penguins()
        metric = cs.AutoClassifier(model="knn", max_bytes=300).fit(penguins).metric_
        model = cs.KNeighborsClassifier(metric=metric).fit(penguins)
        cs.save(model, self.path)
        expected = model.predict_with_distance(penguins)
        self.assertEqual(cs.load(self.path).predict_with_distance(penguins), expected)
        self.assertEqual(cs.load(self.path).fit(penguins).predict_with_distance(penguins), expected)

    def test_a_failed_save_leaves_the_old_file(self):
        self.path.write_text("old")
        with mock.patch("os.fsync", side_effect=OSError(28, "full")), self.assertRaises(OSError):
            cs.save(cs.MinMaxScaler().fit([[1]]), self.path)
        with self.refused("not fitted"):
            cs.save(cs.KMeans(2), self.path)
        self.assertEqual(
            (self.path.read_text(), os.listdir(self.path.parent)), ("old", ["model.json"])
        )

    def test_a_users_metric_is_passed_or_registered(self):
        def gap(a, b):
            return abs(a[0] - b[0])

        cs.save(cs.NearestCentroid(gap).fit([[1]], ["a"]), self.path)
        with self.refused("metric="):
            cs.load(self.path)
        self.assertEqual(cs.load(self.path, metric=gap).distances([4]), {"a": 3})
        cs.register_metric("saved gap", gap)
        cs.save(cs.NearestCentroid(gap).fit([[1]], ["a"]), self.path)
        self.assertEqual(cs.load(self.path).distances([4]), {"a": 3})

    def test_cut_altered_and_newer_files(self):
        text = (RELEASED / "knn.json").read_text()
        for damaged, phrase in (
            (text[:-20], "cut short"),
            (text.replace("12.0", "13.0"), "altered"),
            (text.replace('"version": 1', '"version": 99'), "upgrade"),
            ("[]", "not a model"),
        ):
            self.path.write_text(damaged)
            with self.refused(phrase):
                cs.load(self.path)

    def test_a_file_that_is_nested_without_end(self):
        self.path.write_text("[" * 100_000)
        with self.refused("model"):
            cs.load(self.path)

    def forge(self, document):
        self.path.write_text(json.dumps({**document, "crc32": checksum(document)}))

    def test_a_name_in_the_file_is_never_imported(self):
        document = json.loads((RELEASED / "knn.json").read_text())
        document["model"]["params"]["metric"] = "operator:sub"
        self.forge(document)
        with self.refused("'operator:sub'"):
            cs.load(self.path)

    def test_forged_content_is_refused_or_works(self):
        texts = [path.read_text() for path in sorted(RELEASED.parent.glob("v*/*"))]
        for text in texts[:]:
            self.path.write_text(text)
            cs.save(cs.load(self.path), self.path)
            texts.append(self.path.read_text())
        for seed in range(800):
            random = Random(seed)
            document = json.loads(random.choice(texts))
            holder, key = random.choice(list(places(document)))
            holder[key] = random.choice(
                [None, -1, 99, 1e308, "x", [], [[]], {}, True, {"$float": "nan"}]
            )
            self.forge(document)
            with self.subTest(document=document):
                for command, *rest in ["predict", "-", "--explain"], ["export", "--language", "c"]:
                    status, _, err = run(command, self.path, *rest, stdin="w,h,colour\n1,2,red\n")
                    self.assertTrue(status == 0 or err.startswith("error: "))

    def test_a_damaged_model_is_refused_before_it_is_exported(self):
        document = json.loads((RELEASED.with_name("v3") / "reduced.json").read_text())
        direct, mixed, _ = document["model"]["state"]["best"]["state"]["mapping"]
        (direct or mixed)[0][:] = "table", 0, [[["a list"]], [1.0], 0.0]
        self.forge(document)
        self.assertIn("damaged", run("export", self.path)[2])


def places(value):
    if isinstance(value, (list, dict)):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])
