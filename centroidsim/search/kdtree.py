"""A KD-tree, for metrics that can only grow when a gap in one column grows."""

from array import array
from collections.abc import Iterator
from itertools import starmap
from math import inf
from operator import itemgetter
from struct import Struct, iter_unpack
from typing import Any

from ..data.cells import Row
from ..data.columns import pick
from .scan import TOLERANCE, Hit, Scan

_LEAF_ROWS = 24

# Above this many rows, a second cut on one column is preferred, because it saves a sort.
_ROWS_TO_CUT_AGAIN = 200

# A branch is (column, split, lower side, upper side). A leaf is [row numbers, the rows as bytes]:
# bytes lie together in memory, where floats would each be fetched from somewhere else.
Node = Any


class KDTree:
    """Halves the rows by count, so that duplicates cannot make it deep."""

    def __init__(self, scan: Scan, leaf_rows: int = _LEAF_ROWS) -> None:
        self._scan = scan
        self._format = f"<{scan.width}d"
        packed = list(starmap(Struct(self._format).pack, scan.rows))
        columns = [array("d", [row[at] for row in scan.rows]) for at in range(scan.width)]
        self._box = [(min(column), max(column)) for column in columns]
        spans = [high - low for low, high in self._box]
        self._root = _grow(list(range(len(packed))), spans, columns, packed, leaf_rows)

    def nearest(self, query: Row, k: int) -> list[Hit]:
        """The k nearest rows, sorted."""
        best: list[Hit] = []
        radius = inf
        formula, measure = self._scan.metric.formula, self._scan.measure
        # `corner` is the point of a node's box that is nearest the query: no row can be nearer.
        corner = [a if x < a else b if x > b else x for x, (a, b) in zip(query, self._box)]
        waiting = [(0.0, self._root, corner, 0, corner[0])]
        while waiting:
            gap, node, corner, column, split = waiting.pop()
            reach = radius * (1 + TOLERANCE)
            if gap > reach:
                continue
            corner = corner.copy()
            corner[column] = split
            if radius < inf and formula(query, corner) > reach:
                continue
            while type(node) is tuple:
                column, split, lower, upper = node
                gap = query[column] - split
                if gap < 0:
                    waiting.append((-gap, upper, corner, column, split))
                    node = lower
                else:
                    waiting.append((gap, lower, corner, column, split))
                    node = upper
            numbers, rows = node
            found = measure(query, list(iter_unpack(self._format, rows)))
            if min(found) <= radius:
                best += [hit for hit in zip(found, numbers) if hit[0] <= radius]
                if len(best) >= k:
                    best.sort()
                    del best[k:]
                    radius = best[-1][0]
        return best

    def within(self, query: Row, radius: float) -> list[Hit]:
        """The rows no farther than `radius`."""
        reach = radius * (1 + TOLERANCE)
        shortlist: list[int] = []
        waiting = [self._root]
        while waiting:
            node = waiting.pop()
            while type(node) is tuple:
                column, split, lower, upper = node
                gap = query[column] - split
                if gap > reach:
                    node = upper
                else:
                    if gap >= -reach:
                        waiting.append(upper)
                    node = lower
            shortlist += node[0]
        return self._scan.within(query, radius, shortlist)

    def splits(self) -> Iterator[tuple[list[float], list[float]]]:
        """Each split, as two opposite corners of the wall that it puts across its box."""
        low, high = map(list, zip(*self._box))
        waiting = [(self._root, low, high)]
        for node, low, high in waiting:
            if type(node) is tuple:
                column, split, lower, upper = node
                start, end = low.copy(), high.copy()
                start[column] = end[column] = split
                waiting += (lower, low, end), (upper, start, high)
                yield start, end


def _grow(
    numbers: list[int],
    spans: list[float],
    columns: list[array[float]],
    packed: list[bytes],
    leaf_rows: int,
    sorted_by: int | None = None,
) -> Node:
    """Split on the widest column. `spans` is each column's range when it was last looked at."""
    if len(numbers) <= leaf_rows:
        return [array("I", numbers), b"".join([packed[row] for row in numbers])]
    at, widest = sorted_by, max(spans)
    if at is None or len(numbers) < _ROWS_TO_CUT_AGAIN or spans[at] < widest / 4:
        at = spans.index(widest)
        numbers.sort(key=columns[at].__getitem__)
    column, middle, sides = columns[at], len(numbers) // 2, []
    for side in numbers[:middle], numbers[middle:]:
        narrower = spans.copy()
        narrower[at] = column[side[-1]] - column[side[0]]
        sides.append(_grow(side, narrower, columns, packed, leaf_rows, at))
    return (at, column[numbers[middle]], *sides)


def blocks_of(rows: list[Row], width: int, most: int) -> list[list[int]]:
    """The rows' numbers, in blocks of those that lie together in their first `width` columns."""
    waiting, blocks = [list(range(len(rows)))], []
    while waiting:
        numbers = waiting.pop()
        if len(numbers) <= most or not width:
            blocks.append(numbers)
            continue
        sample = list(zip(*pick(rows, numbers[:: 1 + len(numbers) // 60])))[:width]
        spreads = [c[-1 - len(c) // 6] - c[len(c) // 6] for c in map(sorted, sample)]
        keys = list(map(itemgetter(spreads.index(max(spreads))), pick(rows, numbers)))
        numbers = pick(numbers, sorted(range(len(keys)), key=keys.__getitem__))
        waiting += numbers[len(numbers) // 2 :], numbers[: len(numbers) // 2]
    return blocks
