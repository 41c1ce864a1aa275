"""A column cut into bins, with a byte for each row's bin, from which terms are packed at once."""

import struct
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import repeat
from math import frexp, ldexp, ulp
from operator import mul
from typing import Any

MOST_BINS, _ZONES_IN_A_DISTANCE = 128, 32
_SECOND_BYTE = bytes(128 | byte for byte in range(256))


class Bins:
    """`numbers` holds each row's bin."""

    def __init__(self, numbers: bytes) -> None:
        self.numbers, self.bytes_packed = numbers, 0
        # Each row has two bytes, which one table turns into the two halves of a 16-bit lane.
        self._cells = bytearray(2 * len(numbers))
        self._cells[::2], self._cells[1::2] = numbers, numbers.translate(_SECOND_BYTE)

    def lanes(self, table: bytes, start: int = 0, stop: int | None = None) -> int:
        """One integer that has, in the lane of each of these rows, the table's value
        for its bin."""
        cells = self._cells[2 * start : stop and 2 * stop]
        self.bytes_packed += len(cells)
        return int.from_bytes(cells.translate(table), "little")

    def zone(self, cell: Any, scale: float) -> Any:
        """What a query's terms are remembered by. Queries in one zone share their bounds.

        Its neighbours are about `scale` times as far off as usual.
        """
        raise NotImplementedError

    def bounds(self, zone: Any) -> list[float]:
        """For each bin, the least term that one of its rows can have with a query in the zone."""
        raise NotImplementedError

    def rounded(self, zone: Any, unit: float, cap: int) -> tuple[list[int], float]:
        """The bins' bounds in whole units of at most `cap`, above a base that all of them share."""
        bounds = self.bounds(zone)
        base = min(min(bounds), 1e200)
        most = base + cap * unit
        return [
            int((b - base) / unit) if b < most else cap if b > base else 0 for b in bounds
        ], base


class NumberBins(Bins):
    """A term is the difference to this `power`. `usual` is a usual neighbour's sum of terms."""

    def __init__(self, column: Sequence[float], bins: int, power: int, usual: float) -> None:
        distinct = sorted(set(column))
        self._lows = distinct if len(distinct) <= bins else _edges(distinct, bins)
        starts = [bisect_left(distinct, low) for low in self._lows[1:]]
        self._highs = [distinct[start - 1] for start in (*starts, len(distinct))]
        self._power = power
        self._usual = usual ** (1 / power)
        super().__init__(bytes(map(bisect_right, repeat(self._lows[1:]), column)))

    def zone(self, cell: float, scale: float) -> tuple[float, float]:
        at = bisect_right(self._lows, cell) - 1
        low, high, usual = self._lows[at], self._highs[at], self._usual * scale
        width, is_inside = usual / _ZONES_IN_A_DISTANCE, low <= cell <= high
        if is_inside and (width <= high - low <= usual / 4 or (low == high and scale <= 1)):
            return low, high
        # Where rows are few or a bin is wide, the bounds are loose anyway, so a zone may
        # be wide too.
        following = self._lows[(at + 1) % len(self._lows)]
        room = high - low if is_inside else min(abs(cell - high), abs(cell - following))
        width = ldexp(0.5, frexp(max(width, room / 2))[1])
        start = cell - cell % width
        return (start, start + width) if start <= cell <= start + width else (cell, cell)

    def bounds(self, zone: tuple[float, float]) -> list[float]:
        start, end = zone
        below, above = bisect_left(self._highs, start), bisect_right(self._lows, end)
        apart = [start - high for high in self._highs[:below]] + [0.0] * (above - below)
        apart += [low - end for low in self._lows[above:]]
        return list(map(mul, apart, apart)) if self._power == 2 else apart


class CategoryBins(Bins):
    """A term is `mismatch` if the categories differ. The rarest ones share the last bin."""

    def __init__(self, column: Sequence[Any], mismatch: float) -> None:
        common = Counter(column).most_common(MOST_BINS - 1)
        self._numbers = {value: at for at, (value, _) in enumerate(common)}
        self._mismatch = mismatch
        super().__init__(bytes(map(self._numbers.get, column, repeat(len(common)))))

    def zone(self, cell: Any, scale: float) -> int:
        try:
            return self._numbers.get(cell, len(self._numbers))
        except TypeError:
            return len(self._numbers)

    def bounds(self, zone: int) -> list[float]:
        return [self._mismatch * (at != zone) for at in range(len(self._numbers) + 1)]


def table_of(values: Sequence[int]) -> bytes:
    """What turns each bin's two bytes into the halves of its 16-bit value."""
    halves = struct.pack(f"<{len(values)}H", *values).ljust(2 * MOST_BINS, b"\0")
    return halves[::2] + halves[1::2]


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
