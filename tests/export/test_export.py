"""Exported models, in each language and on each kind of machine, answer as the library does."""

import compileall
import functools
import math
import shutil
import sys
from random import Random

import centroidsim as cs

from ..boards import in_c, in_python, program, run_c
from ..helpers import ROOT, Case, column, need_program, python, read, run, shared_data

NAMES = ["euclidean", "manhattan", "chebyshev", "minkowski:3", "cosine", "angle"]
LEARNED = ["gower", "standardized", "mahalanobis", "relevance", "discriminant"]


def holed(rows):
    """The rows with a gap in every fifth cell, and a row that is all gaps."""
    gapped = [
        [None if (n + at) % 5 == 0 else x for at, x in enumerate(r)] for n, r in enumerate(rows)
    ]
    return [*gapped, [None] * len(rows[0])]


@functools.cache
def cases():
    """A fitted model of every kind, with rows to ask it."""
    penguins = cs.load_penguins()
    train, mixed = penguins[::4], penguins[::4].with_categories()
    rows = penguins.X[1::8] + holed(penguins.X[2::16])
    texts = penguins.with_categories().X[1::8] + holed(penguins.with_categories().X[2::16])
    texts.append(["Atlantis", 46.1, 13.2, 211, 4500, "unknown"])
    found = [
        (cs.make_pipeline(cs.StandardScaler(), cs.NearestCentroid(m)).fit(train), rows)
        for m in NAMES
    ]
    numeric = [
        cs.NearestCentroid(max_distance=200),
        cs.NearestCentroid("cosine"),
        cs.make_pipeline(cs.MinMaxScaler(), cs.KMeans(4)),
        cs.KNeighborsClassifier(4),
        cs.KNeighborsClassifier(4, metric="angle", weights="distance"),
        cs.KNeighborsClassifier(9, metric="manhattan", weights="linear", class_weight="balanced"),
        cs.make_pipeline(cs.MinMaxScaler(), cs.KNeighborsClassifier(3, metric="hamming")),
        cs.make_pipeline(
            cs.StandardScaler(), cs.NoveltyDetector(metric="cosine", false_alarms=0.2)
        ),
    ]
    found += [(model.fit(train), rows) for model in numeric]
    encoder = functools.partial(cs.OneHotEncoder, handle_unknown="ignore")
    with_text = [
        *map(cs.NearestCentroid, LEARNED),
        *(cs.KNeighborsClassifier(metric=metric) for metric in [*LEARNED, "euclidean on one-hot"]),
        cs.MahalanobisCentroid(curves=True),
        cs.MahalanobisCentroid(own_spread=0.5),
        cs.AutoClassifier(model="knn", max_bytes=300),
        cs.NoveltyDetector(false_alarms=0.2),
        cs.make_pipeline(cs.StandardScaler(), encoder(), cs.KNeighborsClassifier()),
        cs.make_pipeline(encoder(), cs.MinMaxScaler(), cs.MahalanobisCentroid(curves=True)),
    ]
    found += [(model.fit(mixed), texts) for model in with_text]
    masses = [row[3] + at / 7 for at, row in enumerate(train.X)]
    amounts = [
        cs.KNeighborsRegressor(metric="relevance", weights="distance", trend=0.5),
        cs.KNeighborsRegressor(metric="discriminant", weights="linear", trend=1),
        cs.AutoRegressor(max_bytes=400),
    ]
    found += [(model.fit(mixed.X, masses), texts) for model in amounts]
    words = [[a, b] for a in ("it's", '"""', "\u732b") for b in "xy"]
    labels = ["'); import os #", "\\", ("a", 1), 2.5, True, "$tables"]
    jaccard = cs.make_pipeline(cs.OneHotEncoder(), cs.NearestCentroid("jaccard"))
    found += [
        (m.fit(words, labels), words)
        for m in (cs.KNeighborsClassifier(1, metric="hamming"), jaccard)
    ]
    bits = [[n & 1, n >> 1 & 1, n >> 2] for n in range(8)]
    found.append(
        (cs.KNeighborsRegressor(2, metric="jaccard", trend=1).fit(bits, range(1, 9)), bits)
    )
    monitor = cs.make_pipeline(cs.StandardScaler(), cs.NoveltyDetector(false_alarms=0.3))
    found.append((monitor.fit(mixed), mixed.X))
    found.append((cs.MahalanobisCentroid(own_spread=0.5).fit([[1]] * 3, list("abb")), [[2]]))
    tie = cs.KNeighborsClassifier().fit(column(*[1] * 23), ["yes"] * 3 + ["no"] * 20)
    return [
        *found,
        (tie, column(1)),
        (cs.NearestCentroid("relevance").fit([[1], [1]], "a b".split()), [[2]]),
    ]


def on_cpython(model, rows):
    scope = {}
    exec(cs.export_python(model), scope)
    return list(map(scope["predict_with_distance"], rows))


def on_a_board(model, rows):
    """On MicroPython with 32-bit floats, in no more heap than the export asks for."""
    return in_python(
        model, rows, need_program("micropython32"), "-X", f"heapsize={cs.heap_bytes(model)}"
    )


class EveryKind(Case):
    def check(self, answer, tolerance, models=None):
        for model, rows in models or cases():
            found = answer(model, rows)
            with self.subTest(model=model):
                self.assertEqual(len(found), len(rows))
                for (ours, distance), (theirs, apart) in zip(
                    found, model.predict_with_distance(rows)
                ):
                    if type(theirs) is float:
                        self.assertClose(ours, theirs, tolerance)
                    else:
                        self.assertEqual(ours, theirs)
                    if theirs is not None:
                        self.assertClose(distance, apart, 2e-4, 1e-5)

    def test_on_python(self):
        self.check(on_cpython, 1e-12)
        self.check(lambda *case: in_python(*case, sys.executable, "-S"), 1e-12, cases()[:1])

    def test_on_micropython(self):
        micropython = need_program("micropython")
        self.check(lambda *case: in_python(*case, micropython), 1e-12)

    def test_on_micropython_with_32_bit_floats(self):
        self.check(on_a_board, 1e-5)

    def test_in_c(self):
        self.check(in_c, 1e-5)

    def test_in_c_plus_plus(self):
        self.check(lambda *case: in_c(*case, "g++"), 1e-5)


class SinglePrecision(Case):
    def agree(self, model, rows):
        expected = model.predict(rows)
        self.assertGreater(len(set(expected)), 1)
        for answer in on_cpython, in_c, on_a_board:
            self.assertEqual([label for label, _ in answer(model, rows)], expected, (model, answer))

    def weather(self, count, seed):
        random = Random(seed)
        means = [(22, 45), (17, 55)] * (count // 2)
        return [
            [
                round(random.gauss(t, 2), 1),
                round(random.gauss(h, 4)),
                random.randint(101300, 101350),
            ]
            for t, h in means
        ]

    def test_cosine_between_rows_that_are_almost_parallel(self):
        for metric in "cosine", "angle":
            for model in cs.NearestCentroid(metric), cs.KNeighborsClassifier(metric=metric):
                self.agree(model.fit(self.weather(60, 0), ["in", "out"] * 30), self.weather(200, 1))

    def test_a_large_offset_is_subtracted_first(self):
        # Whole numbers are exact up to 2 ** 24, but the means of these are not.
        train = column(*(3_000_000 + x for x in (0, 0, 1, 1, 1, 19, 19, 19, 20, 20, 19)))
        rows = column(*range(2_999_990, 3_000_030))
        for steps in [], [cs.StandardScaler()]:
            model = cs.make_pipeline(*steps, cs.NearestCentroid()).fit(train, ["a"] * 5 + ["b"] * 6)
            self.agree(model, rows)
            # The mean of a is 0.6 past the first row, which 32 bits cannot hold beside the offset.
            scale = steps[0].scale_[0] if steps else 1
            self.assertClose(in_c(model, train[:1])[0][1], 0.6 / scale, 1e-5)

    def test_a_tiny_angle_keeps_its_digits(self):
        for pressure in range(101_320, 101_326):
            model = cs.NearestCentroid("angle").fit([[22, 45, 101_325]], ["a"])
            row = [22.03125, 45, pressure]
            self.assertClose(in_c(model, [row])[0][1], model.distances(row)["a"], 1e-3)

    def test_rows_that_tie_on_a_grid_all_vote(self):
        iris = cs.load_iris()
        for metric in "euclidean", "manhattan", "chebyshev":
            self.agree(cs.KNeighborsClassifier(4, metric=metric).fit(iris[::2]), iris.X[1::2])

    def test_very_large_and_very_small_values(self):
        for size in 1e25, 1e-25:
            for metric in "euclidean", "cosine", "minkowski:300":
                model = cs.NearestCentroid(metric).fit(
                    [[3 * size, 4 * size], [size, 0]], ["a", "b"]
                )
                self.agree(model, [[3 * size, 3 * size], [2 * size, 0]])

    def test_classes_that_32_bits_cannot_tell_apart(self):
        data = read(
            "wind,meter,kind\n1,20000000.1,a\n1,20000000.1,a\n1,20000000.9,b\n1,20000000.9,b\n",
            features=["wind", "meter"],
        )
        scaled = cs.make_pipeline(cs.StandardScaler(), cs.NearestCentroid())
        huge = cs.NearestCentroid().fit(data.replace(X=[[1, 3e200]] * 2 + [[1, 4e200]] * 2))
        models = cs.NearestCentroid(), cs.KNeighborsClassifier(1), scaled, cs.AutoClassifier()
        for model in [*(model.fit(data) for model in models), huge]:
            with self.refused("column 'meter'", "32-bit", "subtract"):
                cs.export_c(model)
            rows = model is huge and [[1, 3.1e200], [1, 3.9e200]] or data.X[1:3]
            self.assertEqual([label for label, _ in on_cpython(model, rows)], ["a", "b"])
        with self.refused("column 'meter'", kind=AssertionError):
            on_a_board(scaled, data.X)

    def test_such_a_column_does_no_harm_if_another_decides(self):
        model = cs.NearestCentroid().fit([[0, 20000000.1], [900, 20000000.9]], ["a", "b"])
        self.agree(model, [[10, 20000000.9], [800, 20000000.1]])


class InPython(Case):
    def module(self, model):
        scope = {}
        exec(cs.export_python(model), scope)
        return scope

    def test_wine_in_a_32_kb_heap(self):
        wine = cs.read_csv(shared_data("real", "wine.data"), label=0)
        model = cs.make_pipeline(cs.StandardScaler(), cs.NearestCentroid()).fit(wine)
        found = in_python(model, wine.X, need_program("micropython"), "-X", "heapsize=32K")
        self.assertEqual([label for label, _ in found], model.predict(wine))

    def test_the_heap_of_a_knn_model(self):
        digits = cs.read_csv(shared_data("real", "pendigits.tra"))
        model = cs.KNeighborsClassifier().fit(digits[:2000])
        # Its cells are whole numbers up to 100, so each of the 32,000 needs one byte.
        self.assertLess(cs.heap_bytes(model), 80_000)
        rows = digits.X[2000:2010]
        self.assertEqual([label for label, _ in on_a_board(model, rows)], model.predict(rows))

    def test_bad_rows_raise(self):
        predict = self.module(cs.NearestCentroid("cosine").fit([[1, 2]], ["a"]))["predict"]
        for row in [1], [0, 0], [1, float("nan")], [1, "x"]:
            self.assertRaises(ValueError, predict, row)
        strict = cs.make_pipeline(cs.OneHotEncoder(), cs.NearestCentroid()).fit(
            [["x"], ["y"]], [1, 2]
        )
        self.assertRaises(ValueError, self.module(strict)["predict"], ["z"])

    def test_a_row_at_exactly_the_limit_is_answered(self):
        predict = self.module(cs.NearestCentroid(max_distance=2).fit([[0]], ["a"]))["predict"]
        self.assertEqual([predict([x]) for x in (2, 2.01)], ["a", None])

    def test_from_an_install_that_has_only_bytecode(self):
        folder = self.folder()
        shutil.copytree(
            ROOT / "centroidsim",
            folder / "centroidsim",
            ignore=shutil.ignore_patterns("__pycache__"),
        )
        compileall.compile_dir(folder, quiet=1, legacy=True, optimize=2)
        for path in folder.rglob("*.py"):
            path.unlink()
        job = "import centroidsim as cs; m = cs.NearestCentroid().fit([[1], [5]], [7, 8]); "
        job += "cs.export_c(m); exec(cs.export_python(m)); print(predict([4]), cs.__file__)"
        done = python("-c", job, env={"PYTHONPATH": ""}, cwd=folder)
        self.assertRegex(done.stdout, r"^8 .*\.pyc$", done.stderr)


class Learning(Case):
    """The class a starts at the mean of 0 and 2. With 10 it is at 4, which is 2 from 6."""

    MAIN = r"""
    #define MODEL_LEARN
    #include <stdio.h>
    #include "model.h"
    int main(void) {
        float query[] = {6, 1}, row[] = {10, NAN}, empty[] = {NAN, NAN}, distance;
        printf("%s ", model_label(model_predict(query)));
        printf("%d%d%d ", model_learn(row, 2), model_learn(row, -1), model_learn(empty, 0));
        printf("%d ", model_learn(row, 0));
        printf("%s ", model_label(model_predict_with_distance(query, &distance)));
        printf("%.4f", distance);
        return 0;
    }
    """

    def models(self):
        """Each with the distance that 2 comes to in its own units."""
        rows, labels = [[0, 1], [2, 1], [8, 1], [10, 1]], list("aabb")
        yield cs.NearestCentroid().fit(rows, labels), 2
        yield cs.make_pipeline(cs.MinMaxScaler(), cs.NearestCentroid()).fit(rows, labels), 0.2
        for own in 0, 1:
            # The spread within each class is the square root of 2.
            yield (
                cs.MahalanobisCentroid(shrinkage=0, own_spread=own).fit(rows, labels),
                math.sqrt(2),
            )

    def test_in_c(self):
        for model, distance in self.models():
            for compiler in "gcc", "g++":
                self.assertEqual(
                    run_c(cs.export_c(model), self.MAIN, "", compiler), f"b 000 1 a {distance:.4f}"
                )

    def test_in_python(self):
        for model, distance in self.models():
            scope = {}
            exec(cs.export_python(model), scope)
            self.assertEqual(scope["predict"]([6, 1]), "b")
            scope["learn"]([None, None], "a")
            scope["learn"]([10, None], "a")
            self.assertRaises(ValueError, scope["learn"], [1, 1], "c")
            self.assertEqual(scope["predict"]([6, 1]), "a")
            self.assertClose(scope["predict_with_distance"]([6, 1])[1], distance, 1e-6)


class Text(Case):
    LABELS = r"""
    #include <stdio.h>
    #include "model.h"
    int main(void) {
        for (float x = 0; x < MODEL_CLASSES; x++) puts(model_label(model_predict(&x)));
        printf("[%s%s]", model_label(-1), model_label(MODEL_CLASSES));
        return 0;
    }
    """

    def test_labels_and_names_stay_text_in_c(self):
        nasty = [
            "*/ #error",
            '"',
            "%s",
            "??/",
            "\\",
            "a\nb",
            "\u732b7",
            "$bytes",
            "model_x",
            "",
            "@if",
        ]
        for labels in [10, 2, 7], nasty:
            data = cs.Dataset(column(*range(len(labels))), labels, ["*/ ??/\n#error /* \\"])
            for compiler in "gcc", "g++":
                found = run_c(
                    cs.export_c(cs.NearestCentroid().fit(data)), self.LABELS, "", compiler
                )
                self.assertEqual(found, "".join(f"{label}\n" for label in labels) + "[]")
        with self.refused("zero byte"):
            cs.export_c(cs.NearestCentroid().fit([[1]], ["a\0b"]))

    def test_gap_markers_are_gaps_and_no_code_is_one(self):
        lines = ["size,colour,kind", *["10,red,a", "11,red,a", "30,blue,b", "31,green,b"] * 3]
        model = cs.fit_csv(
            self.file("\n".join(lines)),
            na_values=["-999", "1", "2", "lost"],
            metric="gower",
            label="kind",
        ).model
        rows = [[-999, "blue"], [-999, "red"], [30, "lost"], [2, "lost"], [1, "blue"]]
        for answer in on_cpython, in_c:
            self.assertEqual(
                [label for label, _ in answer(model, rows)], ["b", "a", "b", None, "b"]
            )

    def test_two_models_in_one_program(self):
        first, second = (cs.NearestCentroid().fit([[0], [9]], list(pair)) for pair in ("ab", "cd"))
        main = program("""
            float row[DOOR_FEATURES] = {8};
            printf("%s%s", model_label(model_predict(row)), Door_label(Door_predict(row)));
        """)
        self.assertEqual(run_c(cs.export_c(first) + cs.export_c(second, "Door"), main), "bd")


class Files(Case):
    def setUp(self):
        self.place = self.folder()
        self.model = self.place / "saved.json"
        run("fit", "sample:iris", "--metric", "euclidean", "-o", self.model)

    def test_the_name_decides_the_language_and_the_size_is_stated(self):
        # Three centroids of four floats, three names of 11, 15 and 14 letters, and their zeros.
        for name, inside, said in (
            ("iris.h", "iris_predict(", "91 bytes of flash"),
            ("iris.py", "def predict(", "bytes of heap"),
        ):
            status, _, err = run("export", self.model, "-o", self.place / name)
            self.assertEqual(status, 0)
            self.assertIn(said, err)
            self.assertIn(inside, (self.place / name).read_text())
        self.assertIn("model_predict(", run("export", self.model, "--language", "c")[1])

    def test_a_name_that_a_program_could_not_use_is_refused(self):
        for name in "2-my.model.py", "class.py", "array.py", "2-my.model.h", "math.h", "model.c":
            status, _, err = run("export", self.model, "-o", self.place / name)
            self.assertEqual((status, err[:7]), (1, "error: "), name)
        self.assertEqual([path.name for path in self.place.iterdir()], ["saved.json"])

    def test_what_cannot_be_exported(self):
        own = cs.NearestCentroid(lambda a, b: 0).fit([[1]], ["a"])
        for model in own, cs.DBSCAN(1).fit(column(1)), cs.KMeans(1), cs.MinMaxScaler().fit([[1]]):
            for export in cs.export_python, cs.export_c:
                self.assertRaises(cs.CentroidsimError, export, model)
