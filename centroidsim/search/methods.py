"""Choosing a search method, by measured sizes. A shortcut is imported only if it is chosen."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ..data.cells import Row
from ..data.labels import grouped
from ..errors import CentroidsimError, check_choice
from ..formulas import is_bits
from ..metrics import Distance
from .scan import AngleScan, CosineScan, Finder, Hit, Scan

_SAMPLE_ROWS = 256
_ROWS_FOR_BITS = 32
_ROWS_FOR_PACKING = 128
# Past these widths a score, or the product of two counts, would not fit its lane.
_MAX_PACKED_WIDTH = 100_000
_MAX_BITS_WIDTH = 46_000
_TREE_FAMILIES = ("euclidean", "manhattan", "chebyshev", "minkowski")
_PACKED_FAMILIES = ("euclidean", "manhattan", "cosine", "angle")


def scan_for(rows: list[Row], metric: Distance) -> Scan:
    """The quickest way to measure queries against every row."""
    if metric.family == "cosine":
        return CosineScan(rows, metric)
    if metric.family == "angle":
        return AngleScan(rows, metric)
    worth_packing = len(rows) >= _ROWS_FOR_BITS and len(rows[0]) <= _MAX_BITS_WIDTH
    if metric.family in ("hamming", "jaccard") and worth_packing and all(map(is_bits, rows)):
        from .packed.bits import BitScan

        return BitScan(rows, metric)
    return Scan(rows, metric)


def finder_for(rows: list[Row], metric: Distance, method: str = "auto") -> Finder:
    """The search structure for trusted rows."""
    check_choice("method", method, ("auto", "scan", "kdtree"))
    if method == "scan":
        return Scan(rows, metric)
    if method == "auto" and len(rows) < _ROWS_FOR_PACKING:
        return scan_for(rows, metric)
    allows_tree, packable = metric.family in _TREE_FAMILIES, can_pack(rows, metric)
    if method == "kdtree" and not allows_tree:
        raise CentroidsimError(
            f"a KD-tree suits only {', '.join(_TREE_FAMILIES)}, not "
            f"{metric.name or 'your own metric'}",
            "use method='auto'",
        )
    copies = _copies(rows) if metric.cells.numeric else None
    if copies:
        from .copies import Copies

        return Copies(finder_for(list(copies), metric, method), list(copies.values()))
    scan = scan_for(rows, metric)
    if method == "kdtree" or (allows_tree and _tree_wins(len(rows), scan.width, packable)):
        from .kdtree import KDTree

        return KDTree(scan)
    if packable:
        from .packed.grid import CannotPack
        from .packed.shortlist import PackedScan

        with suppress(CannotPack):
            return PackedScan(scan)
    return scan


def nearest_with_ties(finder: Finder, query: Row, k: int, size: int) -> list[Hit]:
    """The k nearest of `size` rows, and all others that are as near as the k-th, sorted."""
    hits = finder.nearest(query, min(k + 1, size))
    if len(hits) > k and hits[k][0] == hits[k - 1][0]:
        return sorted(finder.within(query, hits[k][0]))
    return hits[:k]


def nearest_centers(
    rows: list[Row],
    centers: list[Row],
    metric: Distance,
    finder: Finder,
    names: Sequence[Any] | None = None,
) -> list[Any]:
    """For each row, the name or number of its nearest centre. `finder` searches the centres."""
    if can_pack(rows, metric):
        from .packed.batch import Batch

        return Batch(rows, metric).nearest(centers, names, finder)
    return [(names or range(len(centers)))[finder.nearest(row, 1)[0][1]] for row in rows]


def can_pack(rows: list[Row], metric: Distance) -> bool:
    """Whether the metric has a packed form, and the rows are enough to repay it."""
    fits = len(rows) >= _ROWS_FOR_PACKING and len(rows[0]) <= _MAX_PACKED_WIDTH
    return fits and metric.family in _PACKED_FAMILIES


def _copies(rows: list[Row]) -> dict[Row, list[int]] | None:
    """The row numbers of each distinct row, if a sample suggests, rightly, that most are copies."""
    sample = rows[:: 1 + len(rows) // _SAMPLE_ROWS]
    if len(rows) < _SAMPLE_ROWS or len(set(map(tuple, sample))) > 0.97 * len(sample):
        return None
    numbers = grouped(range(len(rows)), map(tuple, rows))
    return numbers if len(numbers) <= len(rows) / 2 else None


def _tree_wins(count: int, width: int, packable: bool) -> bool:
    if packable:
        return width <= 3 or (width < 16 and bool(count >= 25 * 3**width))
    return count >= 32 << max(2, width)
