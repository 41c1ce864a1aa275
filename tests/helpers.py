"""What several test files share."""

import contextlib
import importlib
import io
import itertools
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from random import Random

import centroidsim as cs
from centroidsim.cli import main

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "centroidsim" / "samples"
IRIS_QUERY = [5.1, 3.4, 1.5, 0.2]


def need(module):
    """A peer's module, or a skip."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise unittest.SkipTest(f"{module} is not installed") from None


def need_program(name):
    return shutil.which(name) or _skip(f"{name} is not installed")


def shared_data(*parts):
    """A path in the folder of real files, which are not ours to ship."""
    return Path(os.environ.get("CENTROIDSIM_DATA") or _skip("CENTROIDSIM_DATA is not set"), *parts)


def _skip(reason):
    raise unittest.SkipTest(reason)


def column(*values):
    """One-column rows."""
    return [[value] for value in values]


def read(text, **options):
    return cs.read_csv(io.StringIO(text, newline=""), **options)


def run(*args, stdin="", stderr=None):
    """Run a command in this process: its exit status, standard output and standard error."""
    out, err, real_stdin = io.StringIO(), stderr or io.StringIO(), sys.stdin
    sys.stdin = io.StringIO(stdin, newline="")
    try:
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            status = main(list(map(str, args)))
    finally:
        sys.stdin = real_stdin
    return status, out.getvalue(), err.getvalue()


def python(*args, env=None, timeout=300, **options):
    """Run another Python that can import this checkout."""
    env = {**os.environ, "PYTHONPATH": str(ROOT), **(env or {})}
    command = [sys.executable, *map(str, args)]
    return subprocess.run(
        command, env=env, capture_output=True, text=True, timeout=timeout, **options
    )


class Case(unittest.TestCase):
    def folder(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def fit(self, text, *flags, name="data.csv"):
        """Run `fit` on some text. It gives what was printed as JSON, and saves `self.model`."""
        self.model = self.folder() / "model.json"
        status, out, err = run(
            "fit", self.file(text, name), *flags, "-o", self.model, "--format", "json"
        )
        self.assertEqual(status, 0, err)
        return json.loads(out)

    def predict(self, text, *flags):
        """The rows that `predict` gives for some text, with `self.model`."""
        return records("predict", self.model, self.file(text), *flags)

    def file(self, content, name="data.csv"):
        path = self.folder() / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    @contextlib.contextmanager
    def refused(self, *phrases, kind=cs.CentroidsimError):
        with self.assertRaises(kind) as caught:
            yield caught
        for phrase in phrases:
            self.assertIn(phrase, str(caught.exception))

    def assertClose(self, found, expected, rel=1e-12, absolute=0.0):
        if isinstance(expected, str) or expected is None:
            self.assertEqual(found, expected)
        elif hasattr(expected, "__len__"):
            self.assertEqual(len(found), len(expected))
            for pair in zip(found, expected):
                self.assertClose(*pair, rel, absolute)
        else:
            self.assertLessEqual(abs(found - expected), max(rel * abs(expected), absolute), found)


TRAIN = "id,w,h,kind\n1,0,1,a\n2,2,1,a\n3,10,5,b\n4,12,5,b\n"


class Command(Case):
    def records(self, *args, stdin=""):
        status, out, err = run(*args, "--format", "json", stdin=stdin)
        self.assertEqual(status, 0, err)
        return json.loads(out)

    def fails(self, phrase, *args, stdin=""):
        status, out, err = run(*args, stdin=stdin)
        self.assertEqual((status, out), (1, ""), err)
        self.assertIn(phrase, err.splitlines()[-1])

    def fitted(self, *flags, text=TRAIN):
        flags = flags if {"--metric", "--scale"} & {*flags} else [*flags, "--metric", "euclidean"]
        path = self.folder() / "model.json"
        self.assertEqual(run("fit", "-", "-o", path, *flags, stdin=text)[0], 0)
        return path


def noise(count, width, seed=0):
    random = Random(seed)
    return [[random.gauss(0, 1) for _ in range(width)] for _ in range(count)]


def as_csv(rows, labels):
    header = ",".join([*(f"x{at}" for at in range(len(rows[0]))), "label"])
    return "\n".join([header, *(",".join(map(str, [*r, y])) for r, y in zip(rows, labels))]) + "\n"


def houses(count, seed):
    random, rows, prices = Random(seed), [], []
    for _ in range(count):
        area, district = random.uniform(30, 200), random.choice("nse")
        rows.append([area, district, random.random()])
        prices.append(3 * area + 200 * (district == "n") + random.gauss(0, area / 5))
    return rows, prices


PETS = """name,mass,legs,coat,kind
Rex,30.5,4,fur,dog
Fido,28.5,4,fur,dog
Tom,4.5,4,fur,cat
Kit,4.25,4,fur,cat
Polly,0.5,2,feathers,bird
Tweety,0.25,2,feathers,bird
"""


def records(*args, stdin=""):
    status, out, err = run(*args, "--format", "json", stdin=stdin)
    assert status == 0, err
    return json.loads(out)


def normal(count, width, seed):
    random = Random(seed)
    return [[random.gauss(0, 10**at) for at in range(width)] for _ in range(count)]


def table(header, line, count=60):
    """A file whose line for each row is a function of the row's number."""
    return header + "\n" + "".join(line(n) + "\n" for n in range(count))


def wobble(n, salt=0):
    """A number from 1 to 9 that has nothing to do with `n`, but is the same each time."""
    return round(Random(n + 100_003 * salt).uniform(1, 9), 2)


def as_text(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def wandering(count, width, memory, seed=0):
    """A log in which each row is `memory` times the last, plus noise. Its deviation is 1."""
    rows = noise(count, width, seed)
    for last, row in itertools.pairwise(rows):
        row[:] = [memory * a + (1 - memory**2) ** 0.5 * b for a, b in zip(last, row)]
    return rows


def diamonds(count, seed):
    """Rows of carat, depth, length and cut, with prices that grow with the carat's square."""
    random, rows = Random(seed), []
    for _ in range(count):
        carat, cut = 0.2 + random.lognormvariate(-0.8, 0.65), random.randrange(3)
        length = 6.4 * carat ** (1 / 3) * random.gauss(1, 0.01)
        price = 4000 * carat**1.8 * 1.2**cut * random.lognormvariate(0, 0.15)
        rows.append(
            [
                round(carat, 2),
                round(random.gauss(62, 1.4), 1),
                round(length, 2),
                ["fair", "good", "ideal"][cut],
                round(price),
            ]
        )
    return rows


TOPICS = {
    "sport": "goal match team score coach league referee stadium".split(),
    "food": "bread cheese recipe oven butter salad dinner kitchen".split(),
    "money": "loan bank interest credit budget savings invoice wages".split(),
}
FILLERS = "the a of to and in it is was for on with as at by very quite then".split()


def messages(count, seed=0, topics=tuple(TOPICS)):
    """Texts that each have three words of their topic among fillers, and those topics."""
    random, texts = Random(seed), []
    labels = [topics[n % len(topics)] for n in range(count)]
    for label in labels:
        words = random.sample(TOPICS[label], 3) + random.choices(FILLERS, k=6)
        texts.append(" ".join(random.sample(words, 9)))
    return texts, labels


def motion(kind, count, seed):
    """Three axes of a made-up accelerometer: at rest, waving slowly, or shaking quickly."""
    random = Random(seed)
    size, pace = {"idle": (0, 0), "wave": (1, 0.2), "shake": (1, 1.1), "spin": (4, 0.5)}[kind]
    size, start = size * random.uniform(0.9, 1.1), random.uniform(0, 6)
    return [
        [
            round(level + size * share * math.sin(start + pace * t) + random.gauss(0, 0.1), 3)
            for level, share in ((0, 1), (0, -0.5), (9.8, 0.2))
        ]
        for t in range(count)
    ]


def recordings_in(folder, kinds=("idle", "wave", "shake"), takes=3, count=400):
    """The paths of some files of `motion`, each named for its class."""
    paths = [folder / f"{kind}_{n}.csv" for kind in kinds for n in range(takes)]
    for seed, path in enumerate(paths):
        path.write_text("ax,ay,az\n" + as_text(motion(path.stem[:-2], count, seed)))
    return paths
