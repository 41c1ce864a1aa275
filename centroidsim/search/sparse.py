"""Exact search among sparse vectors: only the rows that share a term with the query are near it.

Each row's dot product with the query is added up roughly, and always too high, in a 16-bit lane.
The rows are then measured from the highest down, until none that is left could be among the best.
"""

import sys
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count, takewhile
from math import sqrt
from typing import Any

from ..data.cells import Row
from ..data.items import Sparse
from .packed.lanes import places_of_byte
from .scan import TOLERANCE, CannotPack, Hit, Scan

# A term that more than one row in so many has is added for all rows at once, as one big integer.
_ROWS_FOR_A_COMMON_TERM = 160
_HIGH_BYTE = int(sys.byteorder == "little")


class SparseIndex:
    """For each term, the rows that have it. No value may be negative."""

    def __init__(self, scan: Scan) -> None:
        self._scan, self._size = scan, len(scan.rows)
        self._vectors = [row[0] for row in scan.rows]
        self._lengths = [sqrt(vector.square) for vector in self._vectors]
        self._rows: dict[Any, list[int]] = defaultdict(list)
        for row, vector in enumerate(self._vectors):
            if min(vector.values(), default=0) < 0:
                raise CannotPack
            for term in vector:
                self._rows[term].append(row)
        self._usual = sorted(self._lengths)[self._size * 9 // 10] or 1.0
        self._known: dict[tuple[Any, float], Any] = {}

    def nearest(self, query: Row, k: int) -> list[Hit]:
        """The k nearest rows, sorted."""
        hits: list[Hit] = []
        for least, found in self._levels(query):
            if len(hits) == k and least > hits[-1][0]:
                break
            hits = sorted(chain(hits, found))[:k]
        return hits

    def within(self, query: Row, radius: float) -> list[Hit]:
        """The rows no farther than `radius`."""
        levels = takewhile(lambda level: level[0] <= radius, self._levels(query))
        return [hit for _, found in levels for hit in found if hit[0] <= radius]

    def _levels(self, query: Row) -> Iterator[tuple[float, Iterable[Hit]]]:
        """All the rows, a few at a time, each time with a distance that none from there on
        is within."""
        vector, formula, rows = query[0], self._scan.metric.formula, self._scan.rows
        if not 0 < len(vector) < 20_000 or min(vector.values()) < 0:
            yield 0.0, zip(self._scan.distances(query), count())
            return
        # Queries of the usual length share one scale, so that their terms' lanes can be kept.
        length = sqrt(vector.square)
        is_usual = self._usual / 8 < length < 2 * self._usual
        scale = 45_000 / (2 * self._usual if is_usual else length)
        lanes = self._sums(vector, scale, is_usual)
        sums, high = memoryview(lanes).cast("H"), lanes[_HIGH_BYTE::2]
        for level in range(min(255, int((length * scale + len(vector)) / 256)), 0, -1):
            if level in high:
                least = 1 - (level + 1) * 256 / (length * scale) - TOLERANCE
                yield (
                    least,
                    ((formula(query, rows[row]), row) for row in places_of_byte(high, level)),
                )
        least = 1 - 256 / (length * scale) - TOLERANCE
        rest = (row for row, level in enumerate(high) if not level)
        yield least, ((formula(query, rows[row]) if sums[row] else 1.0, row) for row in rest)

    def _sums(self, vector: Sparse, scale: float, is_usual: bool) -> bytearray:
        known = self._known if is_usual and len(self._known) < 2 * len(self._rows) else {}
        parts = list(map(known.get, vector.items()))
        for at, pair in enumerate(vector.items()) if None in parts else ():
            if parts[at] is None:
                parts[at] = known[pair] = self._part(*pair, scale, known is self._known)
        total = sum([part for part in parts if type(part) is int])
        lanes = bytearray(total.to_bytes(2 * self._size, sys.byteorder))
        sums = memoryview(lanes).cast("H")
        for row, more in chain.from_iterable([part for part in parts if type(part) is list]):
            sums[row] += more
        return lanes

    def _part(self, term: Any, value: float, scale: float, may_pack: bool) -> Any:
        """What one term of a query adds to each row that has it, as pairs or as lanes."""
        vectors, lengths, factor = self._vectors, self._lengths, value * scale
        pairs = [
            (row, int(factor * vectors[row][term] / lengths[row]) + 1)
            for row in self._rows.get(term, ())
        ]
        if not may_pack or len(pairs) * _ROWS_FOR_A_COMMON_TERM < self._size:
            return pairs
        lanes = array("H", bytes(2 * self._size))
        for row, more in pairs:
            lanes[row] = more
        return int.from_bytes(lanes, sys.byteorder)
