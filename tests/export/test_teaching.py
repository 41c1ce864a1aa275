"""A board tells an unusual row and is taught a new class, and its export suits the board."""

import subprocess
from pathlib import Path

import centroidsim as cs

from ..boards import STRICT, output_of, program, run_c
from ..helpers import Case, column, need_program, noise, run


def cloud(center, count, seed):
    return [[x + e for x, e in zip(center, errors)] for errors in noise(count, len(center), seed)]


def in_braces(rows):
    return "{" + ", ".join("{" + ", ".join(map(repr, row)) + "}" for row in rows) + "}"


class Teaching(Case):
    def setUp(self):
        rows = cloud([0, 0, 0], 60, 0) + cloud([9, 0, 0], 60, 1)
        data = self.file(
            "x,y,z,label\n"
            + "".join(f"{x},{y},{z},{'ab'[n // 60]}\n" for n, (x, y, z) in enumerate(rows))
        )
        self.models = [
            cs.fit_csv(data, **settings).model
            for settings in (
                {"model": "centroid"},
                {"model": "centroid", "max_bytes": 120},
                {"scale": "standard"},
            )
        ]
        # The new class differs only along a column that does not tell the old ones apart.
        self.new, self.asked = (
            cloud([0, 20, 0], 10, 2),
            [[0, 0, 0], [9, 0, 0], [0, 20, 0], [0, 0, -40]],
        )

    def test_in_python(self):
        for model in self.models:
            exec(cs.export_python(model, spare=1), module := {})
            self.assertEqual(
                list(map(module["is_unusual"], self.asked)), model.answers(self.asked).unusual
            )
            for row in self.new:
                module["learn"](row, "c")
            self.assertEqual(list(map(module["predict"], self.asked[:3])), ["a", "b", "c"])
            self.assertEqual(
                list(map(module["is_unusual"], self.asked)), [False, False, False, True]
            )
            with self.refused("no room", kind=ValueError):
                module["learn"](row, "d")

    def test_in_c(self):
        need_program("gcc")
        report = (
            'for (int n = 0; n < 4; n++) printf("%d%d ", n < 3 ? model_predict(asked[n]) : 0, '
            "model_is_unusual(asked[n]));"
        )
        body = (
            f"float asked[][3] = {in_braces(self.asked)}, rows[][3] = "
            f"{in_braces(self.new)}; {report}"
            "for (int n = 0; n < 10; n++) model_learn(rows[n], MODEL_CLASSES + 1);"
            f'{report} printf("%d", model_learn(rows[0], MODEL_CLASSES + 2));'
        )
        for model in self.models:
            for compiler in "gcc", "g++":
                found = run_c(cs.export_c(model, spare=2), program(body), compiler=compiler)
                self.assertEqual(found, "00 10 01 01 00 10 30 01 0")

    def test_only_averages_have_spare_classes(self):
        with self.refused("averages", "centroid"):
            cs.export_c(cs.KNeighborsClassifier(1).fit(column(1, 2), ["a", "b"]), spare=1)

    def test_the_files_of_a_program_learn_together(self):
        folder, model = self.folder(), cs.NearestCentroid().fit(column(0, 10), ["a", "b"])
        start = '#define MODEL_LEARN\n#include "model.h"\n'
        Path(folder, "model.h").write_text(cs.export_c(model))
        Path(folder, "a.c").write_text(
            start + "void teach(void) { float x = 8; model_learn(&x, 0); }\n"
        )
        Path(folder, "b.c").write_text(
            start
            + (
                "void teach(void);\nint main(void) "
                "{ float x = 6; teach(); return model_predict(&x); }\n"
            )
        )
        output_of(need_program("gcc"), *STRICT, "a.c", "b.c", "-o", "main", "-lm", folder=folder)
        self.assertEqual(subprocess.run(folder / "main").returncode, 0)


class Boards(Case):
    def preprocessed(self, *flags):
        folder = self.folder()
        Path(folder, "model.h").write_text(
            cs.export_c(cs.NearestCentroid().fit(column(0.3, 1.7), ["a", "b"]))
        )
        Path(folder, "pgmspace.h").write_text("#define PROGMEM in_flash\n")
        return output_of(need_program("gcc"), "-E", "-I.", *flags, "model.h", folder=folder)

    def test_an_esp8266_keeps_the_tables_in_flash(self):
        self.assertIn("model_cell_table[] in_flash", self.preprocessed("-DESP8266"))

    def test_fast_math_is_refused(self):
        need_program("gcc")
        with self.refused("cannot tell NAN", kind=AssertionError):
            self.preprocessed("-ffast-math")

    def test_categories_that_are_large_numbers(self):
        def coded(first):
            return cs.make_pipeline(cs.OneHotEncoder(columns=[0]), cs.NearestCentroid()).fit(
                column(first, first + 1), ["a", "b"]
            )

        with self.refused("32-bit"):
            cs.export_c(coded(40000001))
        source = cs.export_python(coded(5000001))
        exec(source, module := {})
        self.assertEqual([module["predict"]([5000001]), module["predict"]([5000002])], ["a", "b"])
        # 22 bits of a 30-bit float's digits count only to 4,194,304.
        self.assertRegex(source, r"if 1 \+ 1.5e-7 == 1:\n    raise ValueError.*30-bit")
        folder = self.folder()
        Path(folder, "model.py").write_text(source)
        asked = "import model; print(model.predict([5000001]), model.predict([5000002]))"
        self.assertEqual(
            output_of(need_program("micropython32"), "-c", asked, folder=folder), "a b\n"
        )

    def test_the_ram_of_a_row_and_names_that_are_taken(self):
        folder = self.folder()
        cs.save(cs.NearestCentroid().fit(noise(2, 1841), ["a", "b"]), folder / "m.json")
        said = run("export", folder / "m.json", "-o", folder / "wide.h")[2]
        self.assertIn("a row takes 7,364 bytes of RAM, which is too much for an Uno", said)
        for name in "json.py", "machine.py", "time.h":
            self.assertEqual(
                (
                    run("export", folder / "m.json", "-o", folder / name)[0],
                    (folder / name).exists(),
                ),
                (1, False),
            )
