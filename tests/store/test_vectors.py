"""A store gives what a scan gives, and keeps every finished change whatever happens."""

import math
import os
import shutil
import sqlite3
import subprocess
import sys
from array import array
from contextlib import closing
from random import Random
from unittest import mock

import centroidsim as cs

from ..helpers import ROOT, Case, need, noise, python

WRITER = """
import sys, centroidsim as cs
with cs.VectorStore(sys.argv[1]) as store:
    for n in range(int(sys.argv[3])):
        store.update((f"{sys.argv[2]} {n} {m}", [n + 1, m, 1]) for m in range(40))
        print(n, flush=True)
"""


def writer(path, name, count):
    command = [sys.executable, "-c", WRITER, path, name, str(count)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, env={**os.environ, "PYTHONPATH": str(ROOT)}
    )


class Stores(Case):
    def setUp(self):
        self.path = self.folder() / "vectors.db"

    def opened(self, *metric):
        return self.enterContext(cs.VectorStore(self.path, *metric))

    def test_it_is_a_dict_that_lasts(self):
        with cs.VectorStore(self.path, "euclidean") as store:
            self.assertEqual(store.nearest([1, 2]), [])
            store.update({"a": [0, 0], "b": (3, 4)}, c=iter([0.1, 9]))
            store["a"] = [6, 8]
            del store["c"]
        store = self.opened()
        self.assertEqual(list(store.items()), [("b", [3, 4]), ("a", [6, 8])])
        self.assertEqual(store.nearest([0, 0], 5), [("b", 5), ("a", 10)])
        self.assertEqual(
            (len(store), "c" in store, 3 in store, store.get("c")), (2, False, False, None)
        )
        self.assertEqual(self.opened("manhattan").nearest([0, 0]), [("b", 7)])
        self.assertEqual(self.opened(math.dist).nearest([6, 7]), [("a", 1)])
        self.assertEqual(self.opened("gower").nearest([6, 8], 2), [("a", 0), ("b", 1)])
        store.clear()
        store["longer"] = [0.1, 2, 3]
        self.assertEqual(store["longer"], list(array("f", [0.1, 2, 3])))

    def test_answers_are_those_of_a_scan_through_any_changes(self):
        random = Random(0)
        shapes = (
            lambda row: row,
            lambda row: [1000 + x * 10.0 ** (at % 5 - 3) for at, x in enumerate(row)],
            lambda row: [x * (1e9 if row[0] > 2 else 1e-20) for x in row],
            lambda row: [round(x) or 1 for x in row[:3]],
            lambda row: row[:1] * 300,
        )
        self.enterContext(mock.patch("centroidsim.store.vectors._ROWS_IN_A_BLOCK", 64))
        for shape in shapes:
            for metric in "cosine", "euclidean", "angle":
                rows = list(map(shape, noise(330, 21)))
                store = self.enterContext(cs.VectorStore(self.folder() / "v.db", metric))
                with store._database.transaction(writes=True):
                    store.update((str(n), row) for n, row in enumerate(rows[:150]))
                    for row in rows[150:320]:
                        store[str(random.randrange(260))] = row
                        store.pop(str(random.randrange(90)), None)
                kept = dict(store)
                index, names = (
                    cs.NeighborIndex(list(kept.values()), metric, method="scan"),
                    list(kept),
                )
                for query in [*rows[315:], [-x for x in rows[0]]]:
                    for k in 1, 9:
                        expected = [(names[at], d) for at, d in index.nearest(query, k)]
                        self.assertEqual(store.nearest(query, k), expected)

    def test_only_a_few_vectors_are_measured(self):
        store, rows = self.opened(), noise(3001, 64)
        store.update((str(n), row) for n, row in enumerate(rows[1:]))
        with mock.patch.object(store, "_measured", wraps=store._measured) as measured:
            store.nearest(rows[0])
        self.assertLess(sum(len(call.args[1]) for call in measured.call_args_list), 30)

    def test_a_bad_vector_changes_nothing(self):
        store = self.opened()
        store["a"] = [1, 2]
        for vector, phrase in (
            ([1, 2, 3], "3 values, but the store's have 2"),
            ([1, math.nan], "missing"),
            ([0, 0], "no direction"),
            ([1e-60, 0], "no direction"),
            ([1e39, 1], "32-bit"),
            ("12", "list"),
        ):
            with self.refused("'b'", phrase):
                store.update([("a", [5, 5]), ("b", vector)])
        with self.refused("name must be text"):
            store[1] = [1, 2]
        with self.refused("the query has 1 value"):
            store.nearest([1])
        self.assertEqual(dict(store), {"a": [1, 2]})
        store.close()
        with self.refused("closed"):
            len(store)

    def test_a_file_that_is_no_store_is_left_as_it_is(self):
        with closing(sqlite3.connect(self.path)) as other:
            other.execute("CREATE TABLE people (name)")
        for content in self.path.read_bytes(), b"a,b\n1,2\n" * 99, b"x":
            self.path.write_bytes(content)
            with self.refused("not a vector store"):
                cs.VectorStore(self.path)
            self.assertEqual(self.path.read_bytes(), content)

    def test_a_kill_in_the_middle_of_a_write(self):
        with writer(self.path, "w", 10**6) as process:
            finished = [process.stdout.readline() for _ in range(12)]
            process.kill()
            finished += process.stdout.readlines()
        store = self.opened()
        self.assertIn(len(store), (40 * len(finished), 40 * len(finished) + 40))
        self.assertEqual(store.nearest([12, 39, 1])[0][0], "w 11 39")

    def test_two_writers_at_once(self):
        with writer(self.path, "a", 25) as first, writer(self.path, "b", 25) as second:
            self.assertEqual((first.wait(), second.wait()), (0, 0))
        self.assertEqual(
            {name for name, _ in self.opened().nearest([12, 39, 1], 2)}, {"a 11 39", "b 11 39"}
        )
        self.assertEqual(len(self.opened()), 2000)

    def test_a_full_disk(self):
        need("resource")
        full = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (300_000, 300_000))"
        done = python("-B", "-c", full + WRITER, self.path, "w", 10**6)
        self.assertIn("the store could not be used", done.stderr)
        self.assertEqual(len(self.opened()), 40 * len(done.stdout.split()))

    def test_format_1(self):
        # It holds the points at each of 300 degrees round a circle, but for the one at 45.
        shutil.copy(ROOT / "tests" / "saved_models" / "store_v1.db", self.path)
        found = self.opened().nearest([1, 1.001], 2)
        self.assertEqual(([name for name, _ in found], len(self.opened())), (["46", "44"], 299))
        with closing(sqlite3.connect(self.path)) as later:
            later.execute("PRAGMA user_version = 2")
        with self.refused("version 2", "upgrade"):
            cs.VectorStore(self.path)
