"""The owner's rules on imports and layers."""

import ast
import sys

import centroidsim as cs

from .support import ROOT, Case, python

PACKAGE = ROOT / "centroidsim"
# From the bottom up. A module imports only from its own package and from lines above its own.
LAYERS = """
    errors formulas lazy
    support
    data
    metrics unrolled
    averages vectors
    reading
    samples search
    learning
    space
    search.index search.pairwise
    models
    transforms classroom
    evaluation export plot storage
    selection
    workflows
    cli
    __init__ __main__
"""
LEVEL = {name: at for at, line in enumerate(LAYERS.splitlines()) for name in line.split()}
STANDARD = """
    __future__ _thread argparse array binascii bisect codecs collections concurrent contextlib
    contextvars copy csv difflib errno functools gc gzip heapq html importlib inspect io itertools
    json keyword math multiprocessing operator os pickle random re signal stat string struct sys
    tempfile textwrap time typing unicodedata warnings zlib
""".split()
BY_HAND = {"dist", "hypot", "sumprod", "acos", "asin", "atan", "atan2"}


def imports():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                yield path.relative_to(PACKAGE).with_suffix("").parts, node


def level(parts):
    return LEVEL.get(".".join(parts[:2]), LEVEL[parts[0]])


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
            elif not node.level and (place, node.module) != (("models", "base"), "sklearn.utils"):
                self.assertIn(node.module.partition(".")[0], STANDARD, place)

    def test_imports_point_downwards(self):
        for place, node in imports():
            if getattr(node, "level", 0) == len(place):
                for name in [node.module] if node.module else [alias.name for alias in node.names]:
                    if name != "__version__":
                        self.assertLess(level(name.split(".")), level(place), (place, name))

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
        self.assertIn("centroidsim.models.centroid", loaded)
        unused = {f"centroidsim.{name}" for name in ("cli", "plot", "export", "search.packed")}
        self.assertFalse(loaded & {*unused, "numpy", "pandas", "sklearn"})
