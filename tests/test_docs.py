"""The scripts in examples/ and the examples in the docs run, and print what they should."""

import doctest
import importlib
import math
import os
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import centroidsim as cs

from .boards import program, run_c
from .helpers import ROOT, Case, need, need_program, python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
POINTS = [[random.random(), random.random()] for random in [Random(3)] for _ in range(10)]
SHAKING = "for (int n = 1; n < 128; n++) on_sample(n % 2 * 50, 0, 0); puts(on_sample(0, 0, 0));"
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

    def follow(self, page):
        """Do what a page says, in Python and then in the terminal. `...` stands for any text."""
        for script in blocks(page, "python") if page.parent.name == "how-to" else ():
            self.assertEqual(python("-c", script).stderr, "")
        text = "\n".join(blocks(page, "pycon"))
        test = doctest.DocTestParser().get_doctest(text, {"cs": cs}, page.name, str(page), 0)
        self.assertFalse(doctest.DocTestRunner().run(test).failed, page.name)
        for session in re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]:
            command, _, shown = session.partition("\n")
            line = (
                f"{shlex.quote(sys.executable)} -m centroidsim "
                f"{command.partition('centroidsim ')[2]}"
            )
            env = {**os.environ, "PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8"}
            done = subprocess.run(line, shell=True, env=env, capture_output=True, encoding="utf-8")
            self.assertEqual(done.returncode, 0, done.stderr)
            pattern = ".*".join(map(re.escape, re.split(r"\.\.\.\n?", shown)))
            self.assertRegex(done.stdout or done.stderr, rf"(?s)\A{pattern}", command)

    def test_the_tutorial_as_it_is_typed(self):
        lines = "".join(blocks(ROOT / "docs" / "tutorial.md", "pycon")).splitlines()
        typed = "".join(f"{line[4:]}\n" for line in lines if line[:3] in (">>>", "..."))
        done = python("-i", "-q", input=typed)
        self.assertEqual(re.sub(r">>> |\.\.\. ", "", done.stderr).strip(), "")
        self.assertEqual(
            done.stdout.splitlines(), [x for x in lines if x[:3] not in (">>>", "...")]
        )

    def test_the_pages(self):
        shutil.copytree(ROOT / "examples", "examples")
        for page in PAGES:
            with self.subTest(page.name):
                self.follow(page)

    def test_c_in_the_pages(self):
        for name, header, main, answer in (
            ("devices", "model.h", "puts(species());", "Gentoo"),
            ("how-to/gestures-on-a-board", "gestures.h", SHAKING, "none of these"),
        ):
            need_program("gcc")
            self.follow(page := ROOT / "docs" / f"{name}.md")
            source = blocks(page, "c")[0].replace(f'#include "{header}"', Path(header).read_text())
            self.assertEqual(run_c(source, program(main)), f"{answer}\n")

    def test_scikit_learn_in_the_pages(self):
        need("sklearn")
        done = python("-c", blocks(ROOT / "docs" / "libraries.md", "python")[0])
        self.assertRegex(done.stdout, r"^\[(\s*(0\.9\d*|1\.)\s*){5}\]", done.stderr)

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), (page.name, path))
                headings = (
                    re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else [""]
                )
                names = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                self.assertIn(anchor, names, page.name)

    def test_every_public_name_is_in_the_reference(self):
        reference = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
        self.assertEqual([name for name in cs.__all__ if f"`{name}" not in reference], [])


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))
