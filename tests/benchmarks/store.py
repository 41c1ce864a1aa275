"""A script that opens a store, answers one query and exits, beside two lines of `array` and
`math.dist`, and beside sqlite-vec, which is compiled and so shows the limit."""

import sqlite3
from array import array
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlite_vec

import centroidsim as cs

from .data import labelled
from .peers import unit
from .timing import duration, race, row, seconds
from .whole_process import job, peak_mib

QUERY = "import sys; query = tuple(map(float, sys.argv[2].split(',')))\n"
PLAIN = f"""{QUERY}
import array, math
values = array.array("f"); values.fromfile(open(sys.argv[1], "rb"), int(sys.argv[3]) * 384)
print(min(range(0, len(values), 384), key=lambda n: math.dist(query, values[n : n + 384])) // 384)
"""
OURS = f"""{QUERY}
from centroidsim import VectorStore
with VectorStore(sys.argv[1]) as store:
    print(store.nearest(query)[0][0])
"""
COMPILED = f"""{QUERY}
import array, sqlite3
file = sqlite3.connect(sys.argv[1])
file.enable_load_extension(True); file.load_extension(sys.argv[3])
found = file.execute("SELECT rowid FROM v WHERE x MATCH ? AND k = 1", [array.array("f", query)])
print(found.fetchone()[0])
"""


def rows(shape):
    X = [
        array("f", unit(x)) for seed in range(10) for x in labelled(5_000, 384, 50, shape, seed)[0]
    ]
    query = unit(labelled(1, 384, 50, shape, 99)[0][0])
    for count in 5_000, 50_000:
        with TemporaryDirectory() as folder:
            yield from _of_one_store(Path(folder), X[:count], query)


def _of_one_store(folder, X, query):
    (folder / "plain").write_bytes(b"".join(X))
    with closing(sqlite3.connect(folder / "compiled")) as file, file:
        file.enable_load_extension(True)
        sqlite_vec.load(file)
        file.execute("CREATE VIRTUAL TABLE v USING vec0(x float[384])")
        file.executemany("INSERT INTO v (rowid, x) VALUES (?, ?)", enumerate(X))
    with cs.VectorStore(folder / "store") as store:
        filling = seconds(lambda: store.update((str(n), x) for n, x in enumerate(X)))
        changes = race(
            lambda: store.nearest(query), lambda: (store.update(new=query), store.pop("new"))
        )
    typed, called = ",".join(map(str, query)), f"{len(X):,} x 384"
    script = "-c", OURS, folder / "store", typed
    ours, plain = job(folder, *script), job(folder, "-c", PLAIN, folder / "plain", typed, len(X))
    compiled = job(folder, "-c", COMPILED, folder / "compiled", typed, sqlite_vec.loadable_path())
    assert ours().stdout == plain().stdout == compiled().stdout
    notes = f"{peak_mib(folder, *script):.0f} MiB (target 80); filling it took {duration(filling)}"
    target = 2 if len(X) > 5_000 else None
    yield row(
        f"open a store of {called}, ask once, and exit",
        "`array` + `math.dist`",
        race(plain, ours),
        target,
        notes=notes,
    )
    yield row("the same", "sqlite-vec", race(compiled, ours))
    yield row(f"add and remove a vector, {called}", "one query of ours", changes, target and 1)
