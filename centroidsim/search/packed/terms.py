"""Remembered terms: search for a metric that adds up a term for each column.

Each column is cut into bins. For a column and the query's bin, one big integer holds a lower bound
on every row's term, in 16-bit lanes, and is remembered. A query is then one addition a column, and
only the rows whose bounds could win are measured. Rows that lie together make a block, which is
passed over if none of it could. docs/search.md has the details.
"""

from array import array
from bisect import bisect_right
from itertools import accumulate, chain, pairwise
from math import ceil, inf, log
from typing import Any, NamedTuple

from ...averages import middle
from ...data.cells import Row
from ...data.columns import pick
from ..kdtree import blocks_of
from ..scan import TOLERANCE, CannotPack, Hit, Scan, with_ties
from .bins import Bins, CategoryBins, NumberBins, table_of
from .lanes import lanes_of, pack

MOST_BYTES = 96 << 20
"""The most memory that remembered terms may take."""

# The k-th distance of a usual query is given this score, out of the 65,535 that a lane can hold.
_USUAL_SCORE = 8192
# A query far from usual is scored again, in units that are larger or smaller by a power of this.
_RESCALE = 16
_CROWD = 256
_ROWS_IN_A_BLOCK = 3000


class TermScan:
    """`bins` is the most bins for a column, and `k` is how many neighbours will be asked for."""

    def __init__(self, scan: Scan, bins: int, k: int) -> None:
        self._scan, self._size, metric = scan, len(scan.rows), scan.metric
        self._power = 2 if metric.root else 1
        self._usual = self._usual_total(k)
        numbers = scan.width if metric.numbers is None else metric.numbers
        # The more columns there are, the less a few cuts rule out.
        blocks = blocks_of(scan.rows, numbers, _ROWS_IN_A_BLOCK * max(1, numbers // 4 - 1))
        ends = list(accumulate(map(len, blocks), initial=0))
        self._blocks = [
            _Block(array("I", rows), *span) for rows, span in zip(blocks, pairwise(ends))
        ]
        self._columns = [
            NumberBins(column, bins, self._power, self._usual)
            if at < numbers
            else CategoryBins(column, metric.mismatch)
            for at, column in enumerate(zip(*pick(scan.rows, chain.from_iterable(blocks))))
        ]
        self._cap = 0xFFFF // scan.width
        self._spans = [
            [(min(own), max(own)) for a, b in pairwise(ends) for own in [column.numbers[a:b]]]
            for column in self._columns
        ]
        self._remembered: dict[tuple[int, Any, int], _Terms] = {}

    def nearest(self, query: Row, k: int) -> list[Hit]:
        """The k nearest rows, sorted."""
        return self.nearest_with_ties(query, k)[:k]

    def nearest_with_ties(self, query: Row, k: int) -> list[Hit]:
        """The k nearest rows, and all others that are as near as the k-th, sorted."""
        sums, first = self._scores(query, 0), k + 2 + k // 4
        rows, scores = sums.lowest(first)
        if len(rows) > _CROWD + 4 * k and scores[k - 1] < _USUAL_SCORE / _RESCALE**2:
            sums = self._scores(query, -2)
            rows, scores = sums.lowest(first)
        hits = self._measure(query, rows[:first])
        limit = sums.limit(hits[k - 1][0], self._power)
        if limit > 3 * _USUAL_SCORE:
            sums = self._scores(query, sums.level + _level_for(limit))
            hits = self._measure(query, sums.lowest(first)[0][:first])
            limit = sums.limit(hits[k - 1][0], self._power)
        # Rows are measured from the lowest bound up, and each batch may lower the limit.
        start, size = first, 4 * k + 16
        while True:
            rows, scores = sums.lowest(0, limit, start + size)
            stop = min(start + size, bisect_right(scores, limit))
            if stop <= start:
                return with_ties(hits, k)
            hits = with_ties(sorted(hits + self._measure(query, rows[start:stop])), k)
            if stop < start + size:
                return hits
            limit, start, size = sums.limit(hits[k - 1][0], self._power), stop, 2 * size

    def within(self, query: Row, radius: float) -> list[Hit]:
        """The rows no farther than `radius`."""
        share = min(radius, 1e100) ** self._power / self._usual
        sums = self._scores(query, _level_for(max(share, 1e-6) * _USUAL_SCORE))
        rows, scores = sums.lowest(0, limit := sums.limit(radius, self._power))
        return self._scan.within(query, radius, rows[: bisect_right(scores, limit)])

    def _measure(self, query: Row, rows: list[int]) -> list[Hit]:
        return sorted(zip(self._scan.distances(query, rows), rows))

    def _scores(self, query: Row, level: int) -> TermSums:
        """Every row's lower bound, in the units of this level."""
        unit = self._usual / _USUAL_SCORE * float(_RESCALE) ** level
        terms, remembered, scale = [], self._remembered, _RESCALE ** (level / self._power)
        for at, (column, cell) in enumerate(zip(self._columns, query)):
            known = remembered.get(key := (at, column.zone(cell, scale), level))
            if known is None:
                self._make_room()
                values, base = column.rounded(key[1], unit, self._cap)
                remembered[key] = known = _Terms(column, values, base, self._spans[at])
            terms.append(known)
        return TermSums(terms, self._blocks, unit, level)

    def _make_room(self) -> None:
        used = sum([column.bytes_packed for column in self._columns])
        if used + len(self._remembered) * (500 + 12 * len(self._blocks)) > MOST_BYTES:
            self._remembered.clear()
            for column in self._columns:
                column.bytes_packed = 0

    def _usual_total(self, k: int) -> float:
        """The sum of terms at the k-th distance, judged from a few rows against a sample."""
        sample = self._scan.rows[:: 1 + self._size // 1500]
        totals = []
        for row in sample[:: 1 + len(sample) // 7]:
            apart = sorted(filter(None, self._scan.measure(row, sample)))
            totals += apart[: 1 + k * len(sample) // self._size][-1:]
        usual = middle(sorted(totals)) or 0.0
        if not 1e-50 < usual < 1e50:
            raise CannotPack
        return float(usual**self._power)


class _Block(NamedTuple):
    """Some rows' numbers, and where they stand among the packed rows."""

    rows: array[int]
    start: int
    stop: int


class _Terms:
    """One column's bounds for the queries in one zone. A block's are packed when they are needed.

    `least` has a lane for each block, with the least of its rows' bounds.
    """

    __slots__ = "base", "column", "least", "packed", "table"

    def __init__(
        self, column: Bins, values: list[int], base: float, spans: list[tuple[int, int]]
    ) -> None:
        self.column, self.table, self.base, own = (
            column,
            table_of(values),
            base,
            values.index(min(values)),
        )
        # The bounds rise on each side of the query's own bin.
        self.least = pack([values[a if own < a else b if own > b else own] for a, b in spans])
        self.packed: list[Any] = [None] * len(spans)


class TermSums:
    """A row's sum of terms is at least `base + unit * score`. Rows come from the lowest
    score up."""

    def __init__(self, terms: list[_Terms], blocks: list[_Block], unit: float, level: int) -> None:
        self.base, self.unit, self.level = sum([t.base for t in terms]), unit, level
        self._terms, self._blocks = terms, blocks
        least = lanes_of("I", sum([t.least for t in terms]).to_bytes(4 * len(blocks), "little"))
        self._waiting = sorted(zip(least, range(len(blocks))), reverse=True)
        self._lanes, self._numbers, self._high = array("H"), array("I"), bytearray()
        self._found: list[int] = []
        self._next = 0

    def limit(self, distance: float, power: int) -> float:
        """The highest score that a row at this distance can have."""
        total = min(distance, 1e150) ** power * (1 + TOLERANCE)
        return (total - self.base) / self.unit if total < 1e140 else inf

    def lowest(
        self, count: int, limit: float = -1, enough: float = inf
    ) -> tuple[list[int], list[int]]:
        """The first rows and their scores: so many, and then `enough` of those within `limit`."""
        found, waiting, find, high = self._found, self._waiting, self._high.find, self._next
        while high < 256 and (len(found) < count or (high * 256 <= limit and len(found) < enough)):
            while waiting and waiting[-1][0] >> 8 <= high:
                self._open(waiting.pop()[1])
            # Looking for one byte runs at memory speed, so rows are found by their
            # scores' high bytes.
            at = find(high)
            while at >= 0:
                found.append(at)
                at = find(high, at + 1)
            high += 1
        self._next, lanes, numbers = high, self._lanes, self._numbers
        found.sort(key=lanes.__getitem__)
        return [numbers[at] for at in found], [lanes[at] for at in found]

    def _open(self, at: int) -> None:
        rows, start, stop = self._blocks[at]
        total = 0
        for terms in self._terms:
            if (packed := terms.packed[at]) is None:
                packed = terms.packed[at] = terms.column.lanes(terms.table, start, stop)
            total += packed
        scores = total.to_bytes(2 * len(rows), "little")
        self._lanes += lanes_of("H", scores)
        self._numbers += rows
        self._high += bytearray(scores)[1::2]


def _level_for(score: float) -> int:
    """By how many powers to enlarge the unit, so that this score comes near the usual one."""
    return ceil(log(min(score, 1e60) / (3 * _USUAL_SCORE), _RESCALE))
