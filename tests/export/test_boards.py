"""Exported models on a simulated Arduino Uno, and the two examples for boards."""

import re
import shlex
import subprocess
from contextlib import chdir
from glob import glob
from pathlib import Path

import centroidsim as cs

from ..boards import on_uno, output_of, size_on_uno
from ..helpers import (
    ROOT,
    Case,
    column,
    motion,
    need_program,
    read,
    recordings_in,
    run,
    shared_data,
)

ARDUINO = Path("/usr/share/arduino/hardware/arduino/avr")
SKETCH = ROOT / "examples" / "arduino" / "penguins" / "penguins.ino"
SCRIPT = ROOT / "examples" / "micropython" / "main.py"
# The pins are played by a list, and the script ends when that runs out.
PINS = """
import sys
class machine:
    Pin = int
    class ADC:
        def __init__(self, pin): pass
        def read_u16(self): return values.pop(0) if values else sys.exit()
sys.modules["machine"] = machine
"""


class Uno(Case):
    def setUp(self):
        need_program("avr-gcc")

    def check(self, model, rows):
        labels = [label for label, _ in on_uno(cs.export_c(model), rows)]
        self.assertEqual(labels, ["" if p is None else str(p) for p in model.predict(rows)])

    def test_each_kind_of_search(self):
        iris = cs.load_iris()
        rows = [*iris.X[1::6], [None, 3, 5, None], [None] * 4]
        for model in (
            cs.NearestCentroid("cosine"),
            cs.MahalanobisCentroid(own_spread=0.5),
            cs.KNeighborsClassifier(4, metric="discriminant", weights="distance"),
            cs.AutoClassifier(model="knn", max_bytes=200),
        ):
            self.check(model.fit(iris[::2]), rows)

    def test_a_square_that_16_bits_would_lose(self):
        model = cs.NearestCentroid().fit(column(256, 10), ["far", "near"])
        self.assertEqual(on_uno(cs.export_c(model), [[0]])[0][0], "near")

    def test_a_model_of_2048_bytes_makes_a_small_program(self):
        digits = cs.read_csv(shared_data("real", "pendigits.tra"))
        model = cs.AutoClassifier(max_bytes=2048).fit(digits[:500])
        flash, ram = size_on_uno(cs.export_c(model))
        self.assertTrue(cs.table_bytes(model) < flash <= 7 * 1024, flash)
        self.assertLessEqual(ram, 128)
        self.check(model, digits.X[500:540])

    def test_a_model_past_the_flash_says_what_to_do(self):
        model = cs.KNeighborsClassifier().fit(column(*(n / 7 for n in range(9000))), [0, 1] * 4500)
        with self.refused("--max-bytes", kind=AssertionError):
            size_on_uno(cs.export_c(model))


class Examples(Case):
    def prepare(self, example):
        """Run the commands that stand at the top of an example, and give their folder."""
        recordings_in(folder := self.folder())
        for command in re.findall(r"    centroidsim (.*)", example.read_text()):
            with chdir(folder):
                words = [name for word in shlex.split(command) for name in glob(word) or [word]]
                self.assertEqual(run(*words)[0], 0)
        return folder

    def test_gestures_on_micropython(self):
        micropython, script = need_program("micropython32"), SCRIPT.with_name("gestures.py")
        folder, samples = self.prepare(script), motion("shake", 128, 90) + motion("spin", 128, 91)
        pins = f"values = {[x for sample in samples for x in sample]}\n{PINS}"
        Path(folder, "main.py").write_text(pins + script.read_text())
        self.assertEqual(output_of(micropython, "main.py", folder=folder), "shake\nnone of these\n")
        Path(folder, "model.py").unlink()
        recorded = output_of(micropython, "main.py", folder=folder)
        self.assertClose(read(recorded, label=None).X, samples, 1e-6)

    def test_the_micropython_script(self):
        micropython, folder = need_program("micropython32"), self.prepare(SCRIPT)
        (folder / "main.py").write_text(SCRIPT.read_text())
        bird = "Biscoe,46.1,13.2,211,,female"
        typed = f"{bird}\n,,,,,\n1,2\n" + f"{bird},Chinstrap\n" * 900 + f"{bird}\n"
        lines = output_of(micropython, "main.py", folder=folder, stdin=typed).splitlines()
        starts = [line.split()[0] for line in (*lines[:4], lines[-1])]
        self.assertEqual(starts, ["Gentoo", "no", "bad", "learned", "Chinstrap"])

    def test_the_sketches_with_arduinos_own_core(self):
        self.assertIn(b"Gentoo at distance", self.said_by(SKETCH))
        gestures = SKETCH.parents[1] / "gestures" / "gestures.ino"
        # Nothing is wired to the simulator's pins, so they read 0, which is like no gesture.
        self.assertIn(b"0,0,0", self.said_by(gestures))
        self.assertIn(b"none of these", self.said_by(gestures, "-DRECORDING=0"))

    def said_by(self, sketch, *more_flags):
        simavr, compiler = need_program("simavr"), need_program("avr-gcc")
        if not ARDUINO.exists():
            self.skipTest("arduino-core-avr is not installed")
        folder, core = self.prepare(sketch), ARDUINO / "cores" / "arduino"
        (folder / "sketch.cpp").write_text("#include <Arduino.h>\n" + sketch.read_text())
        parts = "main.cpp wiring.c hooks.c abi.cpp Print.cpp HardwareSerial.cpp HardwareSerial0.cpp"
        parts += " wiring_analog.c wiring_digital.c"
        flags = "-mmcu=atmega328p -DF_CPU=16000000L -DDECIMAL_DIG=9 -Os -std=gnu++11 -w"
        flags += " -ffunction-sections -Wl,--gc-sections"
        places = [f"-I{core}", f"-I{ARDUINO}/variants/standard", *(core / p for p in parts.split())]
        output_of(
            compiler,
            *flags.split(),
            *more_flags,
            *map(str, places),
            "sketch.cpp",
            "-o",
            "main.elf",
            "-lm",
            folder=folder,
        )
        command = [simavr, "-m", "atmega328p", "-f", "16000000", "main.elf"]
        # A sketch never ends, so the simulator is stopped once it has printed its answer.
        with self.assertRaises(subprocess.TimeoutExpired) as stopped:
            subprocess.run(command, cwd=folder, capture_output=True, timeout=5)
        return stopped.exception.stderr
