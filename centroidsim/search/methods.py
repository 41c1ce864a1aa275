"""Choosing a search method. The sizes here are where the benchmark's lines cross."""

from __future__ import annotations

from ..cells import Row
from ..errors import CentroidsimError, check_choice
from ..formulas import is_bits
from ..metrics import Distance
from . import bits, kdtree, packed
from .grid import Unpackable
from .scan import AngleScan, CosineScan, Finder, Scan

_ROWS_FOR_BITS = 32
_ROWS_FOR_PACKING = 128
_MAX_PACKED_WIDTH = 100_000


def scan_for(rows: list[Row], metric: Distance) -> Scan:
    """The quickest way to measure queries against every row."""
    if metric.family == "cosine":
        return CosineScan(rows, metric)
    if metric.family == "angle":
        return AngleScan(rows, metric)
    worth_packing = len(rows) >= _ROWS_FOR_BITS and len(rows[0]) <= bits.MAX_WIDTH
    if metric.family in bits.FAMILIES and worth_packing and all(map(is_bits, rows)):
        return bits.BitScan(rows, metric)
    return Scan(rows, metric)


def finder_for(rows: list[Row], metric: Distance, method: str = "auto") -> Finder:
    """The search structure for trusted rows."""
    check_choice("method", method, ("auto", "scan", "kdtree"))
    if method == "scan":
        return Scan(rows, metric)
    scan = scan_for(rows, metric)
    if method == "kdtree":
        if metric.family not in kdtree.FAMILIES:
            raise CentroidsimError(
                f"a KD-tree suits only {', '.join(kdtree.FAMILIES)}, "
                f"not {metric.name or 'your own metric'}; use method='auto'"
            )
        return kdtree.KDTree(scan)
    packable = metric.family in packed.FAMILIES and can_pack(rows)
    if metric.family in kdtree.FAMILIES and _tree_wins(len(rows), scan.width, packable):
        return kdtree.KDTree(scan)
    try:
        return packed.PackedScan(scan) if packable else scan
    except Unpackable:
        return scan


def can_pack(rows: list[Row]) -> bool:
    """Whether there are enough rows to repay packing, and few enough columns for a lane."""
    return len(rows) >= _ROWS_FOR_PACKING and len(rows[0]) <= _MAX_PACKED_WIDTH


def _tree_wins(count: int, width: int, packable: bool) -> bool:
    if packable:
        return width <= 2 or bool(count >= 100 * 3**width)
    return count >= 32 << width
