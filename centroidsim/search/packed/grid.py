"""Rounding rows to whole numbers of one common step, and packing them a column to an integer."""

import struct
from array import array
from collections.abc import Sequence
from math import frexp, ldexp
from operator import add
from typing import NamedTuple

from ...data.cells import Row
from ...unrolled import pays_off, shifting_loop
from ..scan import CannotPack
from .lanes import LARGEST, Lanes

# How far rounding to the grid can move one cell, in steps.
GRID_ERROR = 0.5 + 1e-6
_FARTHEST = 2.0**50
_SAMPLE_ROWS = 128
_ROWS_AT_A_TIME = 2048


class Block(NamedTuple):
    """Packed rows. A lane of a column holds `half` plus the cell's steps from the middle.

    `off_grid` has the top bit set for each row off the grid, whose other lanes mean nothing.
    """

    lanes: Lanes
    columns: list[int]
    off_grid: int


class Grid:
    """A box round most of the rows that reaches `half` steps each way. `half` is a power of 2."""

    def __init__(self, rows: Sequence[Row], half: int) -> None:
        middles, reach = _bounding_box(rows)
        if not 1e-30 < reach < 1e30:
            raise CannotPack
        self.half = half
        self.step = ldexp(1.0, frexp(reach / half)[1])
        # Near this anchor, 32-bit floats are exactly one step apart. So moving a cell there and
        # storing it as a 32-bit float rounds it to the grid, and leaves the steps in the low bits.
        self._anchor = 1.5 * 2**23 * self.step
        self._centre = self._anchor + half * self.step
        self._shifts = [self._centre - middle for middle in middles]

    @property
    def middle(self) -> list[float]:
        """The point at the middle of the box."""
        return [self._centre - shift for shift in self._shifts]

    def steps_to(self, point: Row) -> list[float]:
        """How many steps a point is from the middle, in each column."""
        centre, step = self._centre, self.step
        steps = [(moved - centre) / step for moved in map(add, point, self._shifts)]
        if max(steps) > _FARTHEST or min(steps) < -_FARTHEST:
            raise CannotPack
        return steps

    def pack(self, rows: Sequence[Row]) -> Block:
        """Round the rows and pack them."""
        lanes, width = Lanes(len(rows)), len(self._shifts)
        cells = array("I")
        for start in range(0, len(rows), _ROWS_AT_A_TIME):
            cells.frombytes(self._round(rows[start : start + _ROWS_AT_A_TIME]))
        anchors = int.from_bytes(struct.pack("<f", self._anchor), "little") * lanes.ones
        low_bits = (2 * self.half - 1) * lanes.ones
        columns, changed = [], 0
        for at in range(width):
            column = int.from_bytes(cells[at::width], "little") ^ anchors
            columns.append(column & low_bits)
            changed |= column
        high_bits = (changed ^ (changed & low_bits)) >> 1
        off_grid = (high_bits + LARGEST * lanes.ones) & lanes.tops
        return Block(lanes, columns, off_grid)

    def _round(self, rows: Sequence[Row]) -> bytes:
        width = len(self._shifts)
        to_bytes = struct.Struct(f"<{width}f").pack
        try:
            if pays_off(width, len(rows)):
                return b"".join(shifting_loop(width)(self._shifts, rows, to_bytes))
            return b"".join([to_bytes(*map(add, row, self._shifts)) for row in rows])
        except OverflowError:
            raise CannotPack from None


def power_of_two_below(limit: float) -> int:
    """The largest power of 2 that is at most `limit`."""
    return 1 << (int(limit).bit_length() - 1)


def _bounding_box(rows: Sequence[Row]) -> tuple[list[float], float]:
    """The middle of each column and how far the box must reach, judged from a sample."""
    size = min(_SAMPLE_ROWS, max(32, len(rows) // 32))
    sample = rows[:: max(1, len(rows) // size) | 1]
    trim = min(1 + len(sample) // 64, (len(sample) - 1) // 2)
    middles, bulk, whole = [], 0.0, 0.0
    for column in map(sorted, zip(*sample)):
        middle = column[trim] / 2 + column[-1 - trim] / 2
        middles.append(middle)
        bulk = max(bulk, middle - column[trim])
        whole = max(whole, middle - column[0], column[-1] - middle)
    # A few far rows are left off the grid, so that they do not coarsen it for all the others.
    return middles, 1.25 * (min(whole, 4 * bulk) or whole)
