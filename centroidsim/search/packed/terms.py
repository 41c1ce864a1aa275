"""Remembered terms: search for a metric that adds up a term for each column.

Each column is cut into bins. For a column and the query's bin, one big integer holds a lower bound
on every row's term, in 16-bit lanes, and is remembered. A query is then one addition a column, and
only the rows whose bounds could win are measured. docs/search.md has the details.
"""

from math import ceil, inf, log
from typing import Any

from ...averages import middle
from ...data.cells import Row
from ..scan import TOLERANCE, CannotPack, Hit, Scan, with_ties
from .bins import CategoryBins, NumberBins
from .lanes import lanes_of

MOST_BYTES = 96 << 20
"""The most memory that remembered terms may take."""

# The k-th distance of a usual query is given this score, out of the 65,535 that a lane can hold.
_USUAL_SCORE = 8192
# A query far from usual is scored again, in units that are larger or smaller by a power of this.
_RESCALE = 16
_CROWD = 256


class TermScan:
    """`bins` is the most bins for a column, and `k` is how many neighbours will be asked for."""

    def __init__(self, scan: Scan, bins: int, k: int) -> None:
        self._scan, self._size, metric = scan, len(scan.rows), scan.metric
        self._power = 2 if metric.root else 1
        self._usual = self._usual_total(k)
        numbers = scan.width if metric.numbers is None else metric.numbers
        self._columns = [
            NumberBins(column, bins, self._power, self._usual)
            if at < numbers
            else CategoryBins(column, metric.mismatch)
            for at, column in enumerate(zip(*scan.rows))
        ]
        self._cap = 0xFFFF // scan.width
        self._remembered: dict[tuple[int, Any, int], tuple[int, float]] = {}

    def nearest(self, query: Row, k: int) -> list[Hit]:
        """The k nearest rows, sorted."""
        return self.nearest_with_ties(query, k)[:k]

    def nearest_with_ties(self, query: Row, k: int) -> list[Hit]:
        """The k nearest rows, and all others that are as near as the k-th, sorted."""
        scores = self._scores(query, 0)
        rows = scores.lowest(k)
        if len(rows) > _CROWD + 4 * k and scores.lanes[rows[k - 1]] < _USUAL_SCORE / _RESCALE**2:
            scores = self._scores(query, -2)
            rows = scores.lowest(k)
        hits = self._measure(query, rows[: 2 * k])
        limit = scores.limit(hits[k - 1][0], self._power)
        if limit > 3 * _USUAL_SCORE:
            scores = self._scores(query, scores.level + _level_for(limit))
            hits = self._measure(query, list({*rows[: 2 * k], *scores.lowest(k)[: 2 * k]}))
            limit = scores.limit(hits[k - 1][0], self._power)
        # Rows are measured from the lowest bound up, and each batch may lower the limit.
        done = {row for _, row in hits}
        rows = [row for row in scores.at_most(limit) if row not in done]
        start, size = 0, 4 * k + 16
        while start < len(rows) and scores.lanes[rows[start]] <= limit:
            hits = with_ties(sorted(hits + self._measure(query, rows[start : start + size])), k)
            limit, start, size = scores.limit(hits[k - 1][0], self._power), start + size, 2 * size
        return with_ties(hits, k)

    def within(self, query: Row, radius: float) -> list[Hit]:
        """The rows no farther than `radius`."""
        share = min(radius, 1e100) ** self._power / self._usual
        scores = self._scores(query, _level_for(max(share, 1e-6) * _USUAL_SCORE))
        return self._scan.within(query, radius, scores.at_most(scores.limit(radius, self._power)))

    def _measure(self, query: Row, rows: list[int]) -> list[Hit]:
        return sorted(zip(self._scan.distances(query, rows), rows))

    def _scores(self, query: Row, level: int) -> TermSums:
        """Every row's lower bound, in the units of this level."""
        unit = self._usual / _USUAL_SCORE * float(_RESCALE) ** level
        total, base, remembered = 0, 0.0, self._remembered
        for at, (column, cell) in enumerate(zip(self._columns, query)):
            zone = column.zone(cell)
            known = remembered.get((at, zone, level))
            if known is None:
                if len(remembered) * 2 * self._size > MOST_BYTES:
                    remembered.clear()
                remembered[at, zone, level] = known = column.packed(zone, unit, self._cap)
            total += known[0]
            base += known[1]
        return TermSums(total, self._size, base, unit, level)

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


class TermSums:
    """A row's sum of terms is at least `base + unit * lanes[row]`."""

    def __init__(self, total: int, size: int, base: float, unit: float, level: int) -> None:
        self.base, self.unit, self.level = base, unit, level
        packed = total.to_bytes(2 * size, "little")
        self.lanes = lanes_of("H", packed)
        # Looking for one byte runs at memory speed, so rows are found by their scores' high bytes.
        self._find = packed[1::2].find
        self._rows: list[int] = []
        self._next = 0

    def limit(self, distance: float, power: int) -> float:
        """The highest score that a row at this distance can have."""
        total = min(distance, 1e150) ** power * (1 + TOLERANCE)
        return (total - self.base) / self.unit if total < 1e140 else inf

    def lowest(self, count: int) -> list[int]:
        """At least so many rows, from the lowest score up."""
        while len(self._rows) < count:
            self._take_next()
        return sorted(self._rows, key=self.lanes.__getitem__)

    def at_most(self, limit: float) -> list[int]:
        """The rows that score at most `limit`, from the lowest score up."""
        while self._next <= min(255, limit / 256):
            self._take_next()
        lanes = self.lanes
        return sorted([row for row in self._rows if lanes[row] <= limit], key=lanes.__getitem__)

    def _take_next(self) -> None:
        find, high, rows = self._find, self._next, self._rows
        self._next += 1
        row = find(high)
        while row >= 0:
            rows.append(row)
            row = find(high, row + 1)


def _level_for(score: float) -> int:
    """By how many powers to enlarge the unit, so that this score comes near the usual one."""
    return ceil(log(min(score, 1e60) / (3 * _USUAL_SCORE), _RESCALE))
