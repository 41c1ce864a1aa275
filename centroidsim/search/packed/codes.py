"""Rows as a byte for each cell, in a form that can lie on disk and be searched as it is read.

Each column is rounded to 256 levels, and its bytes are ready-made lanes. A query rounds its own
values to a few weights, adds together the columns that have the same weight, and multiplies once
for each. docs/search.md derives the bounds.
"""

from array import array
from collections.abc import Sequence
from itertools import batched
from math import inf, sqrt
from operator import mul, sub
from typing import NamedTuple

from ...averages import median, middle
from ...data.cells import Row
from ...data.labels import grouped
from ...formulas import dot, norm, squared_euclidean
from ...unrolled import sums_over
from ..scan import TOLERANCE
from .lanes import Lanes, weighted_sum

_LEVELS, _LARGEST_WEIGHT = 255, 40
# So many bytes add up to no more than 16 bits hold.
_COLUMNS_IN_A_SUM = 257
# A row that lies this many times as far out as most would coarsen the levels for all of them.
_WILD = 4.0
UNKNOWN = -1.0


class Codes(NamedTuple):
    """A cell is about its column's middle plus its step times its byte less 127.5.

    `squares` has each row's squared distance from the `middles`. It is `UNKNOWN` for a row that
    the bytes say nothing of, and infinite for one that is to be passed over.
    """

    middles: Sequence[float]
    steps: Sequence[float]
    squares: Sequence[float]
    cells: bytes

    @classmethod
    def of(cls, rows: list[Row]) -> Codes:
        """The codes of some rows, whose values a 32-bit float can hold."""
        usual = median(rows[:: 1 + len(rows) // 15])
        squares = sums_over(squared_euclidean, usual, rows)
        limit = _WILD**2 * (middle(sorted(squares)) or inf)
        tame = [row if square <= limit else usual for row, square in zip(rows, squares)]
        middles, steps, cells = [], [], bytearray()
        for column in zip(*tame):
            low, high = min(column), max(column)
            scale = _LEVELS / (high - low) if high - low > 1e-150 else 0.0
            cells += bytes([int((x - low) * scale + 0.5) for x in column])
            middles.append(low / 2 + high / 2)
            steps.append((high - low) / _LEVELS)
        exact = sums_over(squared_euclidean, middles, rows)
        return cls(
            middles,
            steps,
            [x if s <= limit else UNKNOWN for x, s in zip(exact, squares)],
            bytes(cells),
        )

    def estimates(self, query: Row) -> tuple[list[float], float]:
        """Each row's squared distance from a query, roughly, and the most by which any is wrong.

        It is minus infinity where it is unknown.
        """
        offsets = list(map(sub, query, self.middles))
        slopes = list(map(mul, offsets, self.steps))
        unit = max(map(abs, slopes)) / _LARGEST_WEIGHT or 1.0
        weights = [round(slope / unit) for slope in slopes]
        # Rounding the cells moves the dot product by the first of these at most, and rounding the
        # weights moves it by the length of their errors times that of the longest row.
        misses = [x - unit * w / step for x, w, step in zip(offsets, weights, self.steps) if step]
        longest = sqrt(max([x for x in self.squares if x < inf] + [0.0])) + norm(self.steps) / 2
        error = sum(map(abs, slopes)) / 2 + norm(misses) * longest
        own = dot(offsets, offsets)
        base, factor = own + unit * _LEVELS * sum(weights), 2 * unit
        found = [
            square + base - factor * total if square >= 0 else -inf
            for square, total in zip(self.squares, self._totals(weights))
        ]
        return found, 2 * error + TOLERANCE * (own + longest * longest) + 1e-140

    def _totals(self, weights: list[int]) -> Sequence[int]:
        """Each row's bytes times the weights, added up."""
        size, cells = len(self.squares), memoryview(self.cells)
        lanes = Lanes(-(-size // 4))
        low_bytes, low_halves = lanes.ones * 0x00FF00FF, lanes.ones * 0xFFFF
        factors, evens, odds = [], [], []
        for weight, columns in grouped(range(0, len(cells), size), weights).items():
            for starts in batched(columns if weight else (), _COLUMNS_IN_A_SUM):
                # The odd rows' sums are what is left of the whole once the even rows' are taken.
                both = even = 0
                for start in starts:
                    column = int.from_bytes(cells[start : start + size], "little")
                    both, even = both + column, even + (column & low_bytes)
                factors.append(weight)
                evens.append(even)
                odds.append((both - even) >> 8)
        totals = array("i", bytes(16 * lanes.count))
        for first, sums in enumerate((evens, odds)):
            whole, low = (
                weighted_sum(sums, factors),
                weighted_sum([x & low_halves for x in sums], factors),
            )
            totals[first::4], totals[first + 2 :: 4] = (
                lanes.signed(low),
                lanes.signed((whole - low) >> 16),
            )
        return totals
