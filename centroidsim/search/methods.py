"""Choosing a search method, by measured sizes. A shortcut is imported only if it is chosen."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ..data.cells import Row
from ..data.labels import grouped
from ..errors import CentroidsimError
from ..formulas import is_bits
from ..metrics import SPARSE, Distance
from .scan import AngleScan, CannotPack, CosineScan, Finder, Hit, Scan, nearest_with_ties
lazy from .copies import Copies
lazy from .kdtree import KDTree
lazy from .packed.bits import BitScan
lazy from .packed.shortlist import PackedScan
lazy from .packed.terms import MOST_BYTES, TermScan
lazy from .sparse import SparseIndex

FEW_QUERIES, MANY_QUERIES = 4, 512
"""From so many queries an index repays its building, and from so many, remembered terms do."""

_SHARE_FOR_SHORTCUTS = 24
_MAX_TERMS_WIDTH = 128
_SAMPLE_ROWS = 256
_ROWS_FOR_BITS = 32
_ROWS_FOR_PACKING = 128
# Past these widths a score, or the product of two counts, would not fit its lane.
_MAX_PACKED_WIDTH = 100_000
_MAX_BITS_WIDTH = 46_000
TREE_FAMILIES = ("euclidean", "manhattan", "chebyshev", "minkowski")
_PACKED_FAMILIES = ("euclidean", "manhattan", "cosine", "angle")


def scan_for(rows: list[Row], metric: Distance) -> Scan:
    """The quickest way to measure queries against every row."""
    if metric.family == "cosine":
        return CosineScan(rows, metric)
    if metric.family == "angle":
        return AngleScan(rows, metric)
    worth_packing = len(rows) >= _ROWS_FOR_BITS and len(rows[0]) <= _MAX_BITS_WIDTH
    if metric.family in ("hamming", "jaccard") and worth_packing and all(map(is_bits, rows)):
        return BitScan(rows, metric)
    return Scan(rows, metric)


def finder_for(
    rows: list[Row], metric: Distance, method: str = "auto", queries: int = FEW_QUERIES, k: int = 5
) -> Finder:
    """The search structure for checked rows that suits so many queries, each for k neighbours."""
    if method == "scan":
        return Scan(rows, metric)
    if method == "auto" and (len(rows) < _ROWS_FOR_PACKING or queries < FEW_QUERIES):
        return scan_for(rows, metric) if queries >= FEW_QUERIES else Scan(rows, metric)
    allows_tree, packable = metric.family in TREE_FAMILIES, can_pack(rows, metric)
    if method == "kdtree" and not allows_tree:
        raise CentroidsimError(
            f"a KD-tree suits only {', '.join(TREE_FAMILIES)}, not "
            f"{metric.name or 'your own metric'}",
            'use {method="auto"}',
        )
    copies = _copies(rows) if metric.builtin else None
    if copies:
        return Copies(
            finder_for(list(copies), metric, method, queries, k),
            list(copies.values()),
            metric.slack,
        )
    scan = scan_for(rows, metric)
    if metric.family in SPARSE:
        with suppress(CannotPack):
            return SparseIndex(scan)
    if method == "kdtree" or (allows_tree and _tree_wins(len(rows), scan.width, packable, queries)):
        return KDTree(scan)
    return _packed(scan, packable, queries, k)


def _packed(scan: Scan, packable: bool, queries: int, k: int) -> Finder:
    """Remembered terms repay many queries. Estimates are ready at once, but need tame columns."""
    metric, size = scan.metric, len(scan.rows)
    bins = min(128, max(32, queries // 8), MOST_BYTES // (3 * size * scan.width))
    has_terms = metric.family in ("euclidean", "manhattan") or (
        metric.numbers is not None and type(scan) is Scan
    )
    terms_fit = has_terms and scan.width <= _MAX_TERMS_WIDTH and bins >= 8
    estimates = None
    terms_pay = (
        bins >= 32 and size >= 200 * scan.width and queries >= max(MANY_QUERIES, 20 * scan.width)
    )
    if packable and not (terms_fit and terms_pay):
        with suppress(CannotPack):
            estimates = PackedScan(scan)
    if terms_fit and (estimates is None or not estimates.is_sharp()):
        with suppress(CannotPack, TypeError):
            return TermScan(scan, bins, k)
    return estimates or scan


class Search:
    """Searches checked rows, and builds a quicker structure once enough queries have come."""

    def __init__(self, rows: list[Row], metric: Distance, method: str = "auto") -> None:
        self.rows, self._metric, self._method = rows, metric, method
        self._scan = Scan(rows, metric)
        self._finder: Finder = self._scan
        self._asked = self._planned = 0

    def expect(self, queries: int, k: int = 5) -> Search:
        """Get ready for so many more queries."""
        total = self._asked + queries
        if any(self._planned < step <= total for step in (FEW_QUERIES, MANY_QUERIES)):
            # Queries that keep coming are likely to go on coming.
            self._planned = 4 * total if self._asked and total >= MANY_QUERIES else total
            self._finder = finder_for(self.rows, self._metric, self._method, self._planned, k)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # What was built can be built again, and is far larger than the rows.
        return Search, (self.rows, self._metric, self._method)

    def nearest(self, query: Row, k: int) -> list[Hit]:
        """The k nearest rows, sorted."""
        return self._finder_for(k).nearest(query, k)

    def nearest_others(self, query: Row, k: int, own: int | None) -> list[Hit]:
        """The k nearest rows, without any row that is the query's `own`."""
        return [hit for hit in self.nearest(query, k + (own is not None)) if hit[1] != own][:k]

    def nearest_with_ties(self, query: Row, k: int) -> list[Hit]:
        """The k nearest rows, and all others that are as near as the k-th, sorted."""
        return nearest_with_ties(self._finder_for(k), query, k, len(self.rows), self._metric.slack)

    def within(self, query: Row, radius: float) -> list[Hit]:
        """The rows no farther than `radius`, in any order."""
        return self._finder_for(1).within(query, radius)

    def _finder_for(self, k: int) -> Finder:
        if self._planned < MANY_QUERIES:
            self.expect(1, k)
            self._asked += 1
        # No shortcut can rule out enough rows to pay when so many of them are wanted.
        return self._scan if k > 50 and k * _SHARE_FOR_SHORTCUTS > len(self.rows) else self._finder


def nearest_unpacked(
    rows: list[Row], centers: list[Row], metric: Distance, finder: Finder, names: Sequence[Any]
) -> list[Any]:
    """The same, without packing the rows."""
    if len(rows) < _ROWS_FOR_PACKING or len(centers) > 32 or metric.cells.accepts:
        return [names[finder.nearest(row, 1)[0][1]] for row in rows]
    scan = Scan(rows, metric)
    return [names[found.index(min(found))] for found in zip(*map(scan.distances_to, centers))]


def can_pack(rows: list[Row], metric: Distance) -> bool:
    """Whether the metric has a packed form, and the rows are enough to repay it."""
    fits = len(rows) >= _ROWS_FOR_PACKING and len(rows[0]) <= _MAX_PACKED_WIDTH
    return fits and metric.family in _PACKED_FAMILIES


def _copies(rows: list[Row]) -> dict[Row, list[int]] | None:
    """The row numbers of each distinct row, if a sample suggests, rightly, that most are copies."""
    sample = rows[:: 1 + len(rows) // _SAMPLE_ROWS]
    try:
        if len(rows) < _SAMPLE_ROWS or len(set(map(tuple, sample))) > 0.97 * len(sample):
            return None
        numbers = grouped(range(len(rows)), map(tuple, rows))
    except TypeError:
        return None
    return numbers if len(numbers) <= len(rows) / 2 else None


def _tree_wins(count: int, width: int, packable: bool, queries: int) -> bool:
    if packable and queries >= MANY_QUERIES:
        return width <= 3 or (width < 16 and bool(count >= 100 * 3**width))
    if packable:
        return width <= 3 or (width < 16 and bool(count >= 25 * 3**width))
    return count >= 32 << max(2, width)
