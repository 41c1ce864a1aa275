"""Hamming and Jaccard on rows of 0 and 1, where packed counts are exact."""

from collections.abc import Sequence
from heapq import nsmallest
from itertools import compress

from ...data.cells import Row
from ...formulas import is_bits
from ...metrics import Distance
from ..scan import Hit, Scan, chosen
from .lanes import Lanes, sample_stride


class BitScan(Scan):
    """Counts the ones that every row shares with a query by adding the columns it selects."""

    def __init__(self, rows: list[Row], metric: Distance) -> None:
        super().__init__(rows, metric)
        self._lanes = Lanes(len(rows))
        cells = b"".join([bytes(map(bool, row)) for row in rows])
        spread = bytearray(4 * len(rows))
        self._columns = []
        for at in range(self.width):
            spread[::4] = cells[at :: self.width]
            self._columns.append(int.from_bytes(spread, "little"))
        self._sizes = sum(self._columns)

    def distances(self, query: Row, among: Sequence[int] | None = None) -> list[float]:
        if not is_bits(query):
            return super().distances(query, among)
        tops, bottoms = map(self._lanes.unpack, self._fractions(query))
        return _divide(chosen(tops, among), chosen(bottoms, among))

    def nearest(self, query: Row, k: int, among: Sequence[int] | None = None) -> list[Hit]:
        if among is not None or not is_bits(query):
            return super().nearest(query, k, among)
        lanes = self._lanes
        all_tops, all_bottoms = self._fractions(query)
        tops, bottoms = lanes.unpack(all_tops), lanes.unpack(all_bottoms)
        sample = range(0, lanes.count, sample_stride(lanes.count, k))
        _, kth = nsmallest(k, zip(_divide(chosen(tops, sample), chosen(bottoms, sample)), sample))[
            -1
        ]
        # a/b <= c/d is a*d <= c*b, which needs no division.
        rows = lanes.flagged(lanes.at_most(all_tops * (bottoms[kth] or 1), all_bottoms * tops[kth]))
        return nsmallest(k, zip(_divide(chosen(tops, rows), chosen(bottoms, rows)), rows))

    def _fractions(self, query: Row) -> tuple[int, int]:
        """Each row's distance, as a top and a bottom."""
        shared = sum(compress(self._columns, query))
        either = self._sizes + query.count(1) * self._lanes.ones - shared
        return either - shared, either if self.metric.family == "jaccard" else self._lanes.ones


def _divide(tops: Sequence[int], bottoms: Sequence[int]) -> list[float]:
    return [top / (bottom or 1) for top, bottom in zip(tops, bottoms)]
