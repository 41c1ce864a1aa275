"""The owner's rules on imports and layers."""

import ast
import re
import shutil
import sys
from collections import Counter

import centroidsim as cs

from .helpers import ROOT, Case, python

PACKAGE = ROOT / "centroidsim"
# From the bottom up. A module imports only from its own package and from lines above its own.
LAYERS = """
    errors formulas lazy
    support classroom
    data
    metrics unrolled
    averages vectors
    reading
    samples search
    features
    core index pairwise
    estimators
    export storage store
    selection
    evaluation plot
    workflows
    cli
    __init__ __main__
"""
LEVEL = {name: at for at, line in enumerate(LAYERS.splitlines()) for name in line.split()}
STANDARD = """
    __future__ _thread argparse array binascii bisect codecs collections concurrent contextlib
    contextvars copy csv datetime difflib errno functools gc heapq html importlib inspect io
    itertools json keyword math multiprocessing operator os pickle random re signal stat string
    sqlite3 struct sys tempfile textwrap threading time types typing unicodedata warnings zlib
""".split()
BY_HAND = {"dist", "hypot", "sumprod", "acos", "asin", "atan", "atan2"}


def imports():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                yield path.relative_to(PACKAGE).with_suffix("").parts, node


def level(parts):
    return LEVEL[parts[0]]


class Structure(Case):
    def test_only_the_standard_library_and_no_ready_made_maths(self):
        self.assertLessEqual(set(STANDARD), set(getattr(sys, "stdlib_module_names", STANDARD)))
        for place, node in imports():
            names = {alias.name for alias in node.names}
            if isinstance(node, ast.Import):
                # `math` must be imported by its names, so that this test can see them.
                self.assertLessEqual(names, set(STANDARD) - {"math"}, place)
            elif node.module == "math":
                self.assertFalse(names & {*BY_HAND, "*"}, place)
            elif not node.level and (place, node.module) != (
                ("estimators", "base"),
                "sklearn.utils",
            ):
                self.assertIn(node.module.partition(".")[0], STANDARD, place)

    def test_imports_point_downwards(self):
        for place, node in imports():
            if getattr(node, "level", 0) == len(place):
                for name in [node.module] if node.module else [alias.name for alias in node.names]:
                    if name != "__version__":
                        self.assertLess(level(name.split(".")), level(place), (place, name))

    def test_no_module_imports_itself_by_way_of_others(self):
        needs = {}
        for place, node in imports():
            if getattr(node, "level", 0):
                target = (*place[: -node.level], *filter(None, (node.module or "").split(".")))
                found = {target, *((*target, alias.name) for alias in node.names)}
                needs.setdefault(tuple(part for part in place if part != "__init__"), set()).update(
                    found
                )
        # A package's own name is met again only where one of its modules is imported from it.
        needs = {name: {n for n in found if n != name[: len(n)]} for name, found in needs.items()}
        while leaves := [name for name, found in needs.items() if found.isdisjoint(needs)]:
            needs = {name: found for name, found in needs.items() if name not in leaves}
        self.assertEqual(list(needs), [])

    def test_no_two_things_have_one_name(self):
        names = Counter(
            name
            for path in PACKAGE.rglob("*.py")
            # Each formula is wrapped, under its own name, by a public one that checks its input.
            if path.name != "formulas.py" and not path.name.endswith("_template.py")
            for name in re.findall(
                r"(?m)^(?:def |class |(?=\w+ = ))([A-Za-z]\w+)", path.read_text("utf-8")
            )
        )
        # These are what each command, and each fitted metric, must offer.
        self.assertEqual({name for name in names if names[name] > 1}, {"configure", "run", "learn"})

    def test_the_lesson_needs_only_the_formulas(self):
        found = {node.module for place, node in imports() if place == ("classroom",) and node.level}
        self.assertEqual(found, {"formulas"})

    def test_type_checkers_see_the_same_public_names(self):
        declared = [
            node.names[0].name
            for place, node in imports()
            if place == ("__init__",) and node.names[0].asname
        ]
        self.assertEqual(sorted(declared), cs.__all__)
        self.assertTrue(all(getattr(cs, name) for name in cs.__all__))

    def test_a_short_job_loads_only_what_it_uses(self):
        job = "import sys, centroidsim as cs; cs.NearestCentroid().fit(cs.load_iris())"
        loaded = set(python("-c", job + "; print(*sys.modules)").stdout.split())
        self.assertIn("centroidsim.estimators.centroid", loaded)
        unused = {f"centroidsim.{name}" for name in ("cli", "plot", "export", "search.packed")}
        self.assertFalse(loaded & {*unused, "numpy", "pandas", "sklearn"})


class Recipes(Case):
    """Each recipe in the manual takes its own file and one list, in a copy of the package."""

    def follow(self, new_file, list_file, old, new, *flags):
        here, page = self.folder(), (ROOT / "docs" / "architecture.md").read_text("utf-8")
        package = shutil.copytree(PACKAGE, here / "centroidsim")
        (package / new_file).write_text(re.search(rf"(?s)# {new_file}\n(.*?)```", page)[1])
        listing = (package / list_file).read_text("utf-8")
        (package / list_file).write_text(listing.replace(old, new), "utf-8")

        def command(*words):
            done = python("-m", "centroidsim", *words, cwd=here, env={"PYTHONPATH": str(here)})
            self.assertEqual(done.returncode, 0, done.stderr)
            return done.stdout + done.stderr

        ranking = command("evaluate", "sample:iris", *flags, "-o", "model.json")
        self.assertRegex(
            command("predict", "model.json", "sample:iris", "--explain"), r"setosa .* is .*\("
        )
        exec(command("export", "model.json", "-q"), module := {})
        self.assertEqual(module["predict"]([5.1, 3.4, 1.5, 0.2]), "Iris-setosa")
        return ranking

    def test_a_fitted_metric(self):
        new = 'LEARNERS = [Learner("ranged", "ranged"), '
        ranking = self.follow(
            "features/metrics/ranged.py",
            "features/catalog.py",
            "LEARNERS = [",
            new,
            "--metric",
            "ranged",
        )
        self.assertRegex(ranking, r"knn +ranged +none +9\d")

    def test_a_candidate(self):
        # It stands alone in the list, so that it wins.
        new = "from .medians import MedianCandidate\nFAMILIES = [MedianCandidate]\nOTHERS:"
        ranking = self.follow(
            "selection/families/medians.py", "selection/families/__init__.py", "FAMILIES:", new
        )
        self.assertRegex(ranking, r"medians +standardized +learned +[89]\d")
