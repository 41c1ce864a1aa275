"""A column cut into bins, with a byte for each row's bin, from which terms are packed at once."""

import struct
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import repeat
from math import ulp
from typing import Any

from ...formulas import manhattan, squared_euclidean
from ...unrolled import sums_over

MOST_BINS = 128
_SECOND_BYTE = bytes(128 | byte for byte in range(256))


class Bins:
    """`numbers` holds each row's bin."""

    def __init__(self, numbers: bytes) -> None:
        # Each row has two bytes, which one table turns into the two halves of a 16-bit lane.
        self._cells = bytearray(2 * len(numbers))
        self._cells[::2], self._cells[1::2] = numbers, numbers.translate(_SECOND_BYTE)

    def lanes(self, values: Sequence[int]) -> int:
        """One integer that has, in each row's lane, the value for that row's bin."""
        halves = struct.pack(f"<{len(values)}H", *values).ljust(2 * MOST_BINS, b"\0")
        return int.from_bytes(self._cells.translate(halves[::2] + halves[1::2]), "little")

    def zone(self, cell: Any) -> Any:
        """What a query's terms are remembered by. Queries in one zone share their bounds."""
        raise NotImplementedError

    def bounds(self, zone: Any) -> list[float]:
        """For each bin, the least term that one of its rows can have with a query in the zone."""
        raise NotImplementedError

    def packed(self, zone: Any, unit: float, cap: int) -> tuple[int, float]:
        """The rows' bounds in whole units of at most `cap`, above a base that all of them share."""
        bounds = self.bounds(zone)
        base = min(min(bounds), 1e200)
        return self.lanes([int(x) if (x := (b - base) / unit) < cap else cap for b in bounds]), base


class NumberBins(Bins):
    """A term is the difference to this `power`. `usual` is a usual neighbour's sum of terms."""

    def __init__(self, column: Sequence[float], bins: int, power: int, usual: float) -> None:
        distinct = sorted(set(column))
        self._lows = distinct if len(distinct) <= bins else _edges(distinct, bins)
        starts = [bisect_left(distinct, low) for low in self._lows[1:]]
        self._highs = [distinct[start - 1] for start in (*starts, len(distinct))]
        self._formula = squared_euclidean if power == 2 else manhattan
        # A bin that is wide beside the usual distance would give its queries useless bounds.
        self._widest = usual ** (1 / power) / 4
        super().__init__(bytes(map(bisect_right, repeat(self._lows[1:]), column)))

    def zone(self, cell: float) -> tuple[float, float]:
        at = bisect_right(self._lows, cell) - 1
        low, high = self._lows[at], self._highs[at]
        return (low, high) if low <= cell <= high and high - low <= self._widest else (cell, cell)

    def bounds(self, zone: tuple[float, float]) -> list[float]:
        start, end = zone
        apart = [
            low - end if low > end else start - high if high < start else 0.0
            for low, high in zip(self._lows, self._highs)
        ]
        return sums_over(self._formula, (0.0,), list(zip(apart)))


class CategoryBins(Bins):
    """A term is `mismatch` if the categories differ. The rarest ones share the last bin."""

    def __init__(self, column: Sequence[Any], mismatch: float) -> None:
        common = Counter(column).most_common(MOST_BINS - 1)
        self._numbers = {value: at for at, (value, _) in enumerate(common)}
        self._mismatch = mismatch
        super().__init__(bytes(map(self._numbers.get, column, repeat(len(common)))))

    def zone(self, cell: Any) -> int:
        try:
            return self._numbers.get(cell, len(self._numbers))
        except TypeError:
            return len(self._numbers)

    def bounds(self, zone: int) -> list[float]:
        return [self._mismatch * (at != zone) for at in range(len(self._numbers) + 1)]


def _edges(distinct: list[float], bins: int) -> list[float]:
    """Where the bins start. Half hold equal counts, for the dense middle. The others have equal
    widths and skip empty stretches, which suits long tails and markers such as -9999."""
    half = bins // 2
    by_count = distinct[:: -(-len(distinct) // half)]
    width = (by_count[-1] / 2 - by_count[len(by_count) // 2] / 2) * 2 / half or ulp(by_count[-1])
    while True:
        by_width: list[float] = []
        at = 0
        while at < len(distinct) and len(by_width) <= half:
            by_width.append(distinct[at])
            at = bisect_right(distinct, distinct[at] + width, at)
        if len(by_width) <= half:
            return sorted({*by_count, *by_width})
        width *= 1.5 if width > 1e-300 else 1e30
