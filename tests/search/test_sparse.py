"""The metric "text", sparse vectors, and rows that only a user's own metric can read."""

from collections import Counter
from math import log, sqrt
from random import Random

import centroidsim as cs

from ..helpers import TOPICS, Case, as_text, messages, records, run


def edit_distance(a, b):
    assert type(a) is type(b) is str
    costs = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        before, costs = costs, [i]
        for j, y in enumerate(b, 1):
            costs.append(min(before[j] + 1, costs[-1] + 1, before[j - 1] + (x != y)))
    return costs[-1]


def first_cells(a, b):
    return edit_distance(a[0], b[0])


def people(count):
    random = Random(0)

    def word():
        return "".join(random.choice("bcdfgklmnprst") + random.choice("aeiou") for _ in range(3))

    return [f"{word()} {word()}".title() for _ in range(count)]


def misspelt(name, at):
    return name[: at % 11] + name[at % 11 + 1 :]


class TextMetric(Case):
    def test_by_hand(self):
        # "ab" has the terms " ab ", " ab" and "ab ". Two of three texts have them, and
        # one has "cd".
        shared, own = 1 + log(4 / 3), 1 + log(4 / 2)
        cosine = 3 * shared / sqrt(3 * shared * (3 * shared + 3 * own))
        found = cs.similarity_matrix(["AB", "ab cd", "xy"], metric="text")
        self.assertClose(found, [[1, cosine, 0], [cosine, 1, 0], [0, 0, 1]], 1e-3)

    def test_the_index_gives_what_a_scan_gives(self):
        random = Random(0)
        texts = messages(300)[0] + people(200) + ["", "", "goal"] + [" ".join(people(400))]
        counts = [Counter(random.choices(range(90), k=random.randrange(1, 30))) for _ in range(400)]
        for rows, metric, queries in (
            (texts, "text", [*texts[::9], "", "zzz", "goal", texts[-1]]),
            (counts, "cosine", [*counts[::9], Counter({3: 1e6, 200: 1}), Counter({1: -1, 2: 3})]),
            (list(map(set, counts)), "jaccard", [*map(set, counts[::9]), set(), {1000}]),
        ):
            quick, plain = (cs.NeighborIndex(rows, metric, method=m) for m in ("auto", "scan"))
            for query in queries:
                for k in 1, 7:
                    self.assertEqual(quick.nearest(query, k), plain.nearest(query, k))
                self.assertEqual(quick.within(query, 0.6), plain.within(query, 0.6))

    def test_in_every_model(self):
        (texts, labels), (asked, truth) = messages(150), messages(30, 1)
        amounts = {label: float(n) for n, label in enumerate(TOPICS)}
        for rows, queries, metric in (
            (texts, asked, "text"),
            (
                *(
                    [Counter(w for w in t.split() if len(w) > 3) for t in part]
                    for part in (texts, asked)
                ),
                "cosine",
            ),
        ):
            for model, y, right in (
                (cs.NearestCentroid(metric), labels, truth),
                (cs.KNeighborsClassifier(9, metric=metric), labels, truth),
                (cs.KNeighborsRegressor(3, metric=metric), list(map(amounts.get, labels)), None),
                (cs.KMeans(3, metric=metric), None, None),
                (cs.DBSCAN(0.5, metric=metric), None, None),
                (cs.NoveltyDetector(metric=metric), None, None),
            ):
                with self.subTest(model=model):
                    found = model.fit(rows, y).predict(queries)
                    cs.save(model, path := self.folder() / "m.json")
                    self.assertEqual(cs.load(path).predict(queries), found)
                    self.assertEqual(model.predict_one(queries[0]), found[0])
                    if right:
                        self.assertEqual(found, right)
                        self.assertIn(
                            model.explain(queries[0]).because.split("'")[1], TOPICS[truth[0]]
                        )
                    if isinstance(model, cs.KMeans):
                        self.assertEqual(len(set(zip(found, truth))), 3)
                    with self.refused("export"):
                        cs.export_c(model)
        self.assertEqual(
            cs.NoveltyDetector(metric="text").fit(texts).predict(["quantum zebra"]), [-1]
        )

    def test_counters_and_sets(self):
        self.assertClose(cs.cosine_similarity(Counter("aab"), Counter("bc")), 1 / sqrt(10))
        self.assertClose(cs.cosine(Counter("aab"), Counter("bc")), 1 - 1 / sqrt(10))
        self.assertClose(
            cs.similarity_matrix([Counter("aab"), Counter("bc")])[0], [1, 1 / sqrt(10)]
        )
        sets = [{1, 2}, {1, 2, 3}, {1, 4}, {7, 8}, {7, 8, 9}]
        self.assertClose(cs.pairwise_distances(sets, metric="jaccard")[0], [0, 1 / 3, 2 / 3, 1, 1])
        for model in cs.NearestCentroid("jaccard"), cs.KNeighborsClassifier(1, metric="jaccard"):
            cs.save(model.fit(sets, list("aaabb")), path := self.folder() / "m.json")
            self.assertEqual(cs.load(path).predict([{2, 5}, {8}]), ["a", "b"])
        self.assertEqual(
            len(set(zip(cs.KMeans(2, metric="jaccard").fit_predict(sets), "aaabb"))), 2
        )

    def test_matching_two_lists(self):
        names = people(300)
        ours = self.file(
            "id,name,age\n" + as_text([f"A{n}", name, 20 + n % 50] for n, name in enumerate(names))
        )
        for header, more in ("id,name", 0), ("id,name,age", 1):
            rows = (
                [f"B{n}", misspelt(name, n), *[20 + n % 50] * more] for n, name in enumerate(names)
            )
            found = records(
                "neighbors", ours, "--queries", self.file(f"{header}\n{as_text(rows)}"), "-k", "1"
            )
            self.assertGreaterEqual(sum(row["row"] == row["query"] for row in found), 298)
        self.assertEqual(records("neighbors", ours, misspelt(names[7], 3))[0]["row"], 7)
        self.assertEqual(records("neighbors", ours, "age=21", "-k", "1")[0]["row"], 1)

    def test_the_commands_on_a_file_of_texts(self):
        texts, labels = messages(90)
        path = self.file(
            "text\n" + "\n".join([*texts, "an altogether different sentence about zebras"])
        )
        self.assertEqual(
            labels[records("neighbors", path, "Cheese, butter and salad")[0]["row"]], "food"
        )
        self.assertEqual(records("outliers", path)[0]["row"], 90)
        self.assertClose(records("matrix", path, "--similarity")[0]["0"], 1)
        said = run("cluster", path, "-k", "3")[1]
        for words in TOPICS.values():
            self.assertRegex(said, f"({'|'.join(words)}), ({'|'.join(words)}), ")


class OwnMetric(Case):
    def test_strings_arrive_as_they_were_given(self):
        words, labels = ["kitten", "mitten", "bitter", "sun", "run", "runs"], list("aaabbb")
        centroid = cs.NearestCentroid(edit_distance).fit(words, labels)
        self.assertEqual(centroid.centroids_, ["kitten", "run"])
        for model in centroid, cs.KNeighborsClassifier(1, metric=edit_distance).fit(words, labels):
            cs.save(model, path := self.folder() / "m.json")
            self.assertEqual(
                cs.load(path, metric=edit_distance).predict(["sitting", "bun"]), ["a", "b"]
            )
            self.assertEqual(model.explain("fun").prediction, "b")
        self.assertEqual(cs.NeighborIndex(words, edit_distance).nearest("sitting"), [(0, 3)])
        self.assertEqual(
            sorted(cs.KMeans(2, metric=edit_distance).fit(words).cluster_centers_),
            ["kitten", "run"],
        )
        self.assertEqual(
            cs.cross_val_score(cs.NearestCentroid(edit_distance), words, labels, cv=3), [1] * 3
        )

    def test_series_of_unequal_length(self):
        def apart(a, b):
            return abs(max(a) - max(b))

        series = [[1, 2], [0, 1, 3], [2], [9, 8, 7], [10], [3, 12, 1, 1]]
        model = cs.NearestCentroid(apart).fit(series, list("aaabbb"))
        self.assertEqual(model.centroids_[1], [10])
        self.assertEqual([model.predict_one([4]), *model.predict([[1, 1, 1, 1, 11]])], ["a", "b"])

    def test_a_medoid_is_a_row(self):
        model = cs.NearestCentroid(center="medoid").fit(
            [[0, 0], [1, 1], [9, 9], [50, 50]], list("aaab")
        )
        self.assertEqual(model.centroids_, [[1, 1], [50, 50]])

    def test_commands_do_not_encode_for_it(self):
        words = [
            f"{stem}{ending}" for stem in ("kitten", "sun") for ending in ("", "s", "y", "ish")
        ]
        flags = "--metric", f"{__name__}:first_cells"
        for model in "centroid", "knn":
            self.fit("word,label\n" + as_text(zip(words, "aaaabbbb")), *flags, "--model", model)
            self.assertEqual(self.predict("word\nmitten\nbun\n", *flags)[1]["prediction"], "b")
            self.assertNotIn("OneHot", self.model.read_text())
