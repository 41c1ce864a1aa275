"""VectorStore: named vectors in one file, searched exactly without reading them all.

The vectors are kept as they are. Runs of them are also kept as blocks of `Codes`, which a query
reads in order to learn which few it must measure. Those after the last block are all measured.
"""

import os
import struct
import sys
from collections.abc import Iterable, Iterator, MutableMapping
from heapq import nsmallest
from itertools import chain
from math import inf
from typing import Any, Self

from ..data.cells import NUMBERS, Row, check_cells, check_vector
from ..errors import CentroidsimError, brief, check_count, counted, require
from ..formulas import unit
from ..metrics import BUILTIN, Distance, Metric
from ..search.packed.codes import Codes
from ..search.packed.shortlist import cosine_rounding, straight_line
from ..search.scan import TOLERANCE, Scan
from .database import Database
lazy from ..features.catalog import resolve
lazy from ..index import NeighborIndex

MOST_VALUES, _LARGEST_FLOAT = 65_536, 3.4028234663852886e38
_ROWS_IN_A_BLOCK, _CELLS_IN_A_BLOCK = 2048, 1 << 20
# Vectors that come one at a time make small blocks, and so many of those then make a whole one.
_SMALL_BLOCKS = 8
_ON_SPHERE, _QUICK = ("cosine", "angle"), ("cosine", "angle", "euclidean")


class VectorStore(MutableMapping[str, list[float]]):
    """A dict of names and vectors in a file, like `shelve`. Each change is saved at once.

    Vectors are kept as 32-bit floats. The `metric` is the one that the store was made with, and
    for a new store "cosine". Cosine, angle and Euclidean are quick, and any other works.
    """

    def __init__(self, path: str | os.PathLike[str], metric: str | Metric | None = None) -> None:
        given = _distance_for("cosine" if metric is None else metric)
        self._database = Database(os.fspath(path), given.name)
        try:
            first = self._database.one("SELECT metric FROM settings")
            if metric is None and not first:
                raise CentroidsimError(
                    "the store was made with your own metric", "give that {metric} again"
                )
            self._metric = _distance_for(first) if metric is None else given
        except CentroidsimError:
            self.close()
            raise
        self._has_blocks, self._on_sphere = first in _QUICK, first in _ON_SPHERE
        family = self._metric.family
        self._is_quick = (
            self._has_blocks and family in _QUICK and (family in _ON_SPHERE) == self._on_sphere
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"VectorStore({self._database.path!r})"

    def __len__(self) -> int:
        return int(self._database.one("SELECT count(*) FROM vectors"))

    def __iter__(self) -> Iterator[str]:
        with self._database.transaction():
            return iter(
                [name for _, name in sorted(self._database.run("SELECT id, name FROM vectors"))]
            )

    def __getitem__(self, name: str) -> list[float]:
        with self._database.transaction():
            return list(self._vectors("id = ?", self._id_of(name))[0][2])

    def __setitem__(self, name: str, vector: Iterable[float]) -> None:
        self.update([(name, vector)])

    def __delitem__(self, name: str) -> None:
        with self._database.transaction(writes=True):
            self._remove(self._id_of(name))

    def close(self) -> None:
        """Let go of the file. Nothing is lost if this is never called."""
        self._database.close()

    def clear(self) -> None:
        """Remove every vector."""
        with self._database.transaction(writes=True):
            for statement in (
                "DELETE FROM vectors",
                "DELETE FROM blocks",
                "UPDATE settings SET width = NULL",
            ):
                self._database.run(statement)

    def update(self, other: Any = (), /, **more: Any) -> None:
        """Add or replace many vectors. If one is refused, none is kept."""
        pairs = ((name, other[name]) for name in other.keys()) if hasattr(other, "keys") else other  # noqa: SIM118
        database = self._database
        with database.transaction(writes=True):
            width = database.one("SELECT width FROM settings")
            for count, (name, vector) in enumerate(chain(pairs, more.items()), 1):
                if not _is_name(name):
                    raise CentroidsimError(f"a vector's name must be text; got {brief(name)}")
                data = self._packed(vector, width, f"the vector {brief(name)}")
                if not width:
                    database.run("UPDATE settings SET width = ?", width := len(data) // 4)
                if old := database.one("SELECT id FROM vectors WHERE name = ?", name):
                    self._remove(old)
                database.run("INSERT INTO vectors (name, data) VALUES (?, ?)", name, data)
                if count % self._block_rows(width) == 0:
                    self._pack_the_rest(width)
            self._pack_the_rest(width or 1)

    def nearest(self, query: Iterable[float], k: int = 1) -> list[tuple[str, float]]:
        """The names and distances of the k nearest vectors, or of all if there are fewer.

        Of those that are equally near, the one that was written first comes first.
        """
        k, database = check_count("k", k), self._database
        with database.transaction():
            point = self._checked(query, database.one("SELECT width FROM settings"), "the query")
            if self._metric.needs_fitting or self._metric.mapping:
                rows = self._vectors("1")
                index = rows and NeighborIndex(
                    [row for _, _, row in rows], self._metric, method="scan"
                )
                return [
                    (rows[at][1], d)
                    for at, d in (index.nearest(point, min(k, len(rows))) if index else ())
                ]
            packed = self._last_packed() if self._is_quick else 0
            best: list[tuple[float, int, str]] = []
            while rows := self._vectors("id > ? ORDER BY id LIMIT 1024", packed):
                best, packed = sorted(best + self._measured(point, rows))[:k], rows[-1][0]
            for least, number in self._shortlist(point, k) if self._is_quick else ():
                if len(best) == k and least > self._square_of(best[-1][0], len(point)):
                    break
                best = sorted(best + self._measured(point, self._vectors("id = ?", number)))[:k]
            return [(name, distance) for distance, _, name in best]

    def _shortlist(self, query: Row, k: int) -> list[tuple[float, int]]:
        """The packed vectors that may be among the nearest, each with the least that its squared
        distance can be, in order of that."""
        point, found = unit(query) if self._on_sphere else query, []
        highs: list[float] = []
        slack = 4 * cosine_rounding(len(query)) * self._on_sphere
        blocks = self._database.run("SELECT size, ids, squares, grid, cells FROM blocks")
        for size, ids, squares, grid, cells in blocks:
            ends = struct.unpack(f"<{2 * len(query)}d", grid)
            require(len(cells) == size * len(query), "the store is damaged")
            codes = Codes(
                ends[: len(query)], ends[len(query) :], struct.unpack(f"<{size}d", squares), cells
            )
            estimates, error = codes.estimates(point)
            lowest = nsmallest(k + estimates.count(-inf), estimates)
            highs = sorted(highs + [x + error for x in lowest if -inf < x < inf])[:k]
            limit = highs[-1] + error + slack if len(highs) == k else sys.float_info.max
            numbers = struct.unpack(f"<{size}q", ids)
            found += [(x - error, number) for x, number in zip(estimates, numbers) if x <= limit]
        return sorted(found)

    def _square_of(self, distance: float, width: int) -> float:
        """The largest squared distance between packed points for which the metric may give this."""
        line = straight_line(self._metric.family, distance)
        return line * line * (1 + TOLERANCE) + 4 * cosine_rounding(width) * self._on_sphere

    def _measured(
        self, query: Row, rows: list[tuple[int, str, Row]]
    ) -> list[tuple[float, int, str]]:
        numbers, names, vectors = zip(*rows) if rows else ((), (), ())
        if self._metric.cells.accepts:
            check_cells(
                list(vectors), self._metric.cells, lambda at: f"the vector {brief(names[at])}"
            )
        return (
            list(zip(Scan(list(vectors), self._metric).distances(query), numbers, names))
            if rows
            else []
        )

    def _vectors(self, condition: str, *values: Any) -> list[tuple[int, str, Row]]:
        """The number, name and values of each vector that meets a condition."""
        found = self._database.run(f"SELECT id, name, data FROM vectors WHERE {condition}", *values)
        return [(n, name, struct.unpack(f"<{len(data) // 4}f", data)) for n, name, data in found]

    def _id_of(self, name: str) -> int:
        number = _is_name(name) and self._database.one(
            "SELECT id FROM vectors WHERE name = ?", name
        )
        if not number:
            raise KeyError(name)
        return int(number)

    def _checked(self, vector: Any, width: int | None, called: str) -> Row:
        cells = self._metric.cells if self._metric.cells.numeric else NUMBERS
        values = check_vector(vector, cells, called)
        if len(values) != (width or min(len(values), MOST_VALUES)):
            wanted = f"the store's have {width:,}" if width else f"the limit is {MOST_VALUES:,}"
            raise CentroidsimError(f"{called} has {counted(len(values), 'value')}, but {wanted}")
        if max(values) > _LARGEST_FLOAT or min(values) < -_LARGEST_FLOAT:
            raise CentroidsimError(f"{called} has a value that is too large for a 32-bit float")
        return values

    def _packed(self, vector: Any, width: int | None, called: str) -> bytes:
        values = self._checked(vector, width, called)
        data = struct.pack(f"<{len(values)}f", *values)
        if self._metric.cells.takes_counts and not any(
            x for (x,) in struct.iter_unpack("<f", data)
        ):
            raise CentroidsimError(
                f"{called} is too small for 32-bit floats, so it has no direction"
            )
        return data

    def _remove(self, number: int) -> None:
        database = self._database
        database.run("DELETE FROM vectors WHERE id = ?", number)
        blocks = "SELECT last, size, ids, squares FROM blocks WHERE last >= ? ORDER BY last LIMIT 1"
        for last, size, ids, squares in database.run(blocks, number).fetchall():
            numbers = struct.unpack(f"<{size}q", ids)
            if 2 * struct.unpack(f"<{size}d", squares).count(inf) < size:
                database.overwrite(
                    "squares", last, 8 * numbers.index(number), struct.pack("<d", inf)
                )
            else:
                self._pack(numbers[0] - 1, last)

    def _last_packed(self) -> int:
        return int(self._database.one("SELECT max(last) FROM blocks") or 0)

    def _block_rows(self, width: int) -> int:
        return max(4 * _SMALL_BLOCKS, min(_ROWS_IN_A_BLOCK, _CELLS_IN_A_BLOCK // width))

    def _pack_the_rest(self, width: int) -> None:
        database, whole, start = self._database, self._block_rows(width), self._last_packed()
        loose = database.one("SELECT count(*) FROM vectors WHERE id > ?", start)
        if not self._has_blocks or loose < whole // _SMALL_BLOCKS:
            return
        last_large = database.one("SELECT max(last) FROM blocks WHERE size >= ?", whole // 2) or 0
        small = database.one("SELECT total(size) FROM blocks WHERE last > ?", last_large)
        # After many removals the small blocks may be too many to join at once.
        start = last_large if whole <= small + loose <= 3 * whole else start
        self._pack(start, database.one("SELECT max(id) FROM vectors"))

    def _pack(self, after: int, last: int) -> None:
        """Make one block of the vectors with these numbers, in place of any that they had."""
        self._database.run("DELETE FROM blocks WHERE last > ? AND last <= ?", after, last)
        if rows := self._vectors("id > ? AND id <= ?", after, last):
            size, points = len(rows), [row for _, _, row in rows]
            codes = Codes.of(
                [unit(x) if any(x) else x for x in points] if self._on_sphere else points
            )
            grid = [*codes.middles, *codes.steps]
            self._database.run(
                "INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?)",
                last,
                size,
                struct.pack(f"<{size}q", *(number for number, _, _ in rows)),
                struct.pack(f"<{size}d", *codes.squares),
                struct.pack(f"<{len(grid)}d", *grid),
                codes.cells,
            )


def _distance_for(metric: str | Metric) -> Distance:
    """A plain metric's name needs none of the fitted ones imported."""
    return BUILTIN[metric] if isinstance(metric, str) and metric in BUILTIN else resolve(metric)


def _is_name(name: object) -> bool:
    return isinstance(name, str) and name == name.encode(errors="replace").decode()
