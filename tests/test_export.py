import subprocess
import sys

import centroidsim as cs

from .support import Case, column, need_program, shared_data

NAMES = ["euclidean", "manhattan", "chebyshev", "minkowski:3", "cosine", "angle"]
COUNT_RIGHT = """
import sys, model
right = 0
for line in sys.stdin:
    row, label = eval(line)
    right += model.predict(row) == label
print(right)
"""


def cases():
    """Fitted models, and rows to ask them."""
    penguins = cs.load_penguins()
    train, rows = penguins[::5], penguins.X[1::4]
    for metric in NAMES:
        yield cs.make_pipeline(cs.StandardScaler(), cs.NearestCentroid(metric)).fit(train), rows
    yield cs.NearestCentroid(max_distance=200).fit(train), rows
    yield cs.make_pipeline(cs.MinMaxScaler(), cs.KMeans(4)).fit(train), rows
    for weights in "uniform", "distance":
        yield cs.KNeighborsClassifier(4, weights=weights).fit(train), rows
    holed = [
        [None if (n + at) % 5 == 0 else x for at, x in enumerate(r)] for n, r in enumerate(rows)
    ]
    for model in cs.NearestCentroid(), cs.NearestCentroid("cosine"), cs.KNeighborsClassifier():
        yield cs.make_pipeline(cs.MinMaxScaler(), model).fit(train), [*holed, [None] * 4]
    yield cs.KNeighborsClassifier().fit(column(*[1] * 23), ["yes"] * 3 + ["no"] * 20), column(1)
    mixed = [[*row[:1], None, *row[2:]] for row in penguins.with_categories().X[1::9]]
    for model in cs.AutoClassifier(), cs.AutoClassifier(model="knn"), cs.NearestCentroid("gower"):
        yield model.fit(train), mixed
    words = [[a, b] for a in ("it's", '"""', "\u732b\n") for b in "xy"]
    labels = ["'); import os #", "\\", ("a", 1), 2.5, True, "{TABLE}"]
    yield cs.KNeighborsClassifier(1, metric="hamming").fit(words, labels), words
    yield (
        cs.make_pipeline(cs.OneHotEncoder(), cs.NearestCentroid("jaccard")).fit(words, labels),
        words,
    )


class Exported(Case):
    def check_on(self, command, model, rows):
        folder = self.folder()
        (folder / "model.py").write_text(cs.export_python(model), encoding="ascii")
        # Rows arrive a line at a time, so that they take none of a small heap.
        asked = "".join(ascii(pair) + "\n" for pair in zip(rows, model.predict(rows)))
        done = subprocess.run(
            [*command, "-c", COUNT_RIGHT], cwd=folder, input=asked, capture_output=True, text=True
        )
        self.assertEqual(done.stdout.strip(), str(len(rows)), done.stderr)

    def test_on_python(self):
        for model, rows in cases():
            scope = {}
            exec(cs.export_python(model), scope)
            self.assertEqual(list(map(scope["predict"], rows)), model.predict(rows))
        self.check_on([sys.executable, "-S"], model, rows)

    def test_on_micropython(self):
        micropython = need_program("micropython")
        for model, rows in cases():
            with self.subTest(model=model):
                self.check_on([micropython], model, rows)

    def test_wine_in_a_32_kb_heap(self):
        wine = cs.read_csv(shared_data("real", "wine.data"), label=0)
        model = cs.make_pipeline(cs.StandardScaler(), cs.NearestCentroid()).fit(wine)
        self.check_on([need_program("micropython"), "-X", "heapsize=32K"], model, wine.X)

    def test_bad_rows_raise(self):
        scope = {}
        exec(cs.export_python(cs.NearestCentroid("cosine").fit([[1, 2]], ["a"])), scope)
        for row in [1], [0, 0], [1, float("nan")], [1, "x"]:
            self.assertRaises(ValueError, scope["predict"], row)

    def test_a_row_at_exactly_the_limit_is_answered(self):
        scope = {}
        exec(cs.export_python(cs.NearestCentroid(max_distance=2).fit([[0]], ["a"])), scope)
        self.assertEqual([scope["predict"]([x]) for x in (2, 2.01)], ["a", None])

    def test_what_cannot_be_exported(self):
        own = cs.NearestCentroid(lambda a, b: 0).fit([[1]], ["a"])
        for model in own, cs.DBSCAN(1).fit(column(1)), cs.KMeans(1):
            self.assertRaises(cs.CentroidsimError, cs.export_python, model)
