"""Approximate Manhattan neighbours for many queries, used only to learn and choose a model.

Each column is rounded to at most 128 levels. For a query's level, one `bytes.translate` gives every
row's term, and a big integer holds those terms in 16-bit lanes, so a query costs one addition for
each column. No answer that a user sees comes from here.
"""

from bisect import bisect_right
from collections.abc import Sequence
from math import isqrt
from operator import add
from typing import NamedTuple

from ...data.columns import pick
from .bins import MOST_BINS, Bins, table_of
from .lanes import TOP_BIT, lanes_of, places_of_byte

_LARGEST_SUM = 30_000
_CELLS_AT_A_TIME = 4_000_000
# Rows that tie with the k-th are kept, up to this many times k.
_MOST_TIES = 5


class WeightedColumn(NamedTuple):
    """A column's values in the rows and in the queries, and its weight."""

    rows: Sequence[float]
    queries: Sequence[float]
    weight: float


class Nearby(NamedTuple):
    """Distances in rising order, in units of their own, and the rows that they belong to."""

    distances: list[int]
    rows: list[int]


def rough_neighbors(stages: Sequence[Sequence[WeightedColumn]], k: int) -> list[list[Nearby]]:
    """Each query's k nearest rows by the first stage's columns, then with the second's added, and
    so on."""
    size, count = len(stages[0][0].rows), len(stages[0][0].queries)
    spans = [[(max(rows) - min(rows)) * weight for rows, _, weight in stage] for stage in stages]
    step = sum(map(sum, spans)) / _LARGEST_SUM or 1.0
    widest = max(spans[0]) or 1.0
    rounded = [
        [
            _Rounded(column.rows, column.queries, span / step, span / widest)
            for column, span in zip(*pair)
            if span > step
        ]
        for pair in zip(stages, spans)
    ]
    found: list[list[Nearby]] = [[] for _ in stages]
    ones, block = int.from_bytes(b"\1\0" * size, "little"), max(1, _CELLS_AT_A_TIME // size)
    for start in range(0, count, block):
        totals = [0] * min(block, count - start)
        for stage, neighbors in zip(rounded, found):
            for column in stage:
                levels = column.query_levels[start : start + block]
                terms = {level: column.terms(level) for level in set(levels)}
                totals = list(map(add, totals, map(terms.__getitem__, levels)))
            neighbors += [_smallest(total, size, min(k, size), ones) for total in totals]
    return found


class _Rounded(Bins):
    """A column whose ends are `span` units apart. One of little `importance` gets fewer levels."""

    def __init__(
        self, rows: Sequence[float], queries: Sequence[float], span: float, importance: float
    ) -> None:
        top = max(15, min(MOST_BINS - 1, int(importance * (MOST_BINS - 1) + 0.3)))
        low, high = min(rows), max(rows)
        # The odd offset keeps evenly spaced values off the edges, where rounding could move them.
        scale, half = top / (high - low), 0.500371
        super().__init__(bytes([int((x - low) * scale + half) for x in rows]))
        self.query_levels = [
            0 if x < low else top if x > high else int((x - low) * scale + half) for x in queries
        ]
        self._apart = [int(n * span / top + half) for n in range(top + 1)]

    def terms(self, level: int) -> int:
        """Every row's difference from a level, in lanes."""
        return self.lanes(
            table_of(self._apart[level:0:-1] + self._apart[: len(self._apart) - level])
        )


def _smallest(total: int, size: int, k: int, ones: int) -> Nearby:
    lanes = lanes_of("H", total.to_bytes(2 * size, "little"))
    # A sample gives a limit that lets a few more than k rows through. If too few, it is raised.
    stride = max(1, k // 5, isqrt(size) // 4)
    sample, place = sorted(lanes[::stride]), k // stride + 2
    rows: list[int] = []
    while len(rows) < k:
        limit = sample[place] if place < len(sample) else 0x7FFF
        flags = ((limit | 0x8000) * ones - total).to_bytes(2 * size, "little")[1::2]
        rows, place = places_of_byte(flags.translate(TOP_BIT)), 2 * place
    rows.sort(key=lanes.__getitem__)
    distances = pick(lanes, rows[: _MOST_TIES * k])
    stop = bisect_right(distances, distances[k - 1])
    return Nearby(distances[:stop], rows[:stop])
