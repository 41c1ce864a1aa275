"""A KD-tree, for metrics that can only grow when a gap in one column grows."""

from __future__ import annotations

from math import inf
from typing import Any

from ..cells import Row
from .grid import SLACK
from .scan import Hit, Scan

FAMILIES = ("euclidean", "manhattan", "chebyshev", "minkowski")
_LEAF_ROWS = 16

# A leaf is a list of row numbers. A branch is (column, split, lower side, upper side).
Node = Any


class KDTree:
    """Halves the rows by count, so that duplicates cannot make it deep."""

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        columns = list(zip(*scan.rows))
        self._box = [(min(column), max(column)) for column in columns]
        self._root = _grow(list(range(len(scan.rows))), columns, [b - a for a, b in self._box])

    def nearest(self, query: Row, k: int) -> list[Hit]:
        """The k nearest rows, sorted."""
        best: list[Hit] = []
        radius = inf
        formula, distances = self._scan.metric.formula, self._scan.distances
        # `corner` is the point of a node's box that is nearest the query: no row can be nearer.
        corner = [a if x < a else b if x > b else x for x, (a, b) in zip(query, self._box)]
        waiting = [(0.0, self._root, corner, 0, corner[0])]
        while waiting:
            gap, node, corner, column, split = waiting.pop()
            reach = radius * (1 + SLACK)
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
            found = distances(query, node)
            if min(found) <= radius:
                best += [hit for hit in zip(found, node) if hit[0] <= radius]
                if len(best) >= k:
                    best.sort()
                    del best[k:]
                    radius = best[-1][0]
        return best

    def within(self, query: Row, radius: float) -> list[Hit]:
        """The rows no farther than `radius`."""
        reach = radius * (1 + SLACK)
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
            shortlist += node
        return self._scan.within(query, radius, shortlist)


def _grow(rows: list[int], columns: list[tuple[float, ...]], spans: list[float]) -> Node:
    """Split on the widest column. `spans` is each column's range when it was last looked at."""
    if len(rows) <= _LEAF_ROWS:
        return rows
    at = spans.index(max(spans))
    column = columns[at]
    rows.sort(key=column.__getitem__)
    middle = len(rows) // 2
    lower, upper = rows[:middle], rows[middle:]
    lower_spans, upper_spans = spans.copy(), spans.copy()
    lower_spans[at] = column[lower[-1]] - column[lower[0]]
    upper_spans[at] = column[upper[-1]] - column[upper[0]]
    sides = _grow(lower, columns, lower_spans), _grow(upper, columns, upper_spans)
    return (at, column[upper[0]], *sides)
