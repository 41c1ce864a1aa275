"""The scripts in examples/ and the examples in the docs run, and print what they should."""

import doctest
import importlib
import math
import os
import pkgutil
import re
import shlex
from random import Random

import centroidsim as cs

from .support import ROOT, Case, python, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
POINTS = [[random.random(), random.random()] for random in [Random(3)] for _ in range(10)]
PRINTS = {
    "iris": ["angle 22.145 euclidean 3.159 manhattan 5.352", "146 of 150", "139 of", "138 of"],
    "own_metric": ["= 0.5", "euclidean: 63%"],
    "mixed_columns": [
        "0.559017",
        "0.750000",
        "0.707107",
        "0 1 1 0 0 1 0 0 0",
        "0.333333",
        "0.200000",
        "hamming 4",
    ],
    "penguin_search": ["56.7", "50.267783", "0.999994", "0.843489", "row 139", "row 16", "row 5\n"],
    "cosine_matrix": ["symmetric: True", "diagonal: {1.0}"],
    "knn_from_file": ["100 training rows, 50 test rows", "accuracy"],
    "penguin_pictures": ["1.575591", "18.250759", "[89, 119, 125]", "324 core rows, 1 noise"],
    "kdtree_picture": [f"at {min(math.dist(point, [0.5, 0.5]) for point in POINTS):.4f}"],
}


class Docs(Case):
    def setUp(self):
        folder = self.folder()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder)

    def test_examples(self):
        self.assertEqual(
            {path.stem for path in ROOT.glob("examples/*.py")}, {*PRINTS, "dask_merge"}
        )
        for name, phrases in PRINTS.items():
            done = python(ROOT / "examples" / f"{name}.py")
            for phrase in phrases:
                self.assertIn(phrase, done.stdout, done.stderr)

    def test_docstrings(self):
        for found in pkgutil.walk_packages(cs.__path__, "centroidsim."):
            self.assertFalse(
                doctest.testmod(importlib.import_module(found.name)).failed, found.name
            )

    def test_python_in_the_pages(self):
        for page in PAGES:
            text = "\n".join(blocks(page, "pycon"))
            test = doctest.DocTestParser().get_doctest(text, {"cs": cs}, page.name, str(page), 0)
            self.assertFalse(doctest.DocTestRunner().run(test).failed, page.name)

    def test_commands_in_the_pages(self):
        for page in PAGES:
            for session in re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]:
                command, _, shown = session.partition("\n")
                words = shlex.split(command.partition("centroidsim ")[2])
                status, out, err = run(*words)
                self.assertEqual(status, 0, err)
                self.assertTrue(out.startswith(shown.partition("...\n")[0]), f"{command}\n{out}")

    def test_the_readmes_tour(self):
        tour = re.findall(r"centroidsim (\w+ [^#\n]*)", "".join(blocks(ROOT / "README.md", "sh")))
        self.assertGreater(len(tour), 4)
        for command in tour:
            status, _, err = run(*shlex.split(command), stdin="Biscoe,46.1,13.2,211,4500,male\n")
            self.assertEqual(status, 0, err)

    def test_every_public_name_is_in_the_reference(self):
        reference = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
        self.assertEqual([name for name in cs.__all__ if f"`{name}" not in reference], [])


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))
