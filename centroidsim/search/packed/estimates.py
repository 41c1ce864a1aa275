"""The distance from one point to every packed row at once, each to within a known error.

docs/search.md derives the bounds.
"""

from collections.abc import Sequence
from math import sqrt
from operator import mul
from typing import NamedTuple

from ...data.cells import Row
from ...formulas import manhattan
from ..scan import TOLERANCE
from .grid import GRID_ERROR, Block, Grid, power_of_two_below
from .lanes import LANE_BITS, LARGEST, pack, weighted_sum


class Estimate(NamedTuple):
    """A score for each row, in lanes.

    A row with score s is about `(base + scale * s) ** (1 / power)` steps away. `error` is the most
    by which rounding to the grid can have changed that.
    """

    scores: int
    base: float
    error: float
    scale: int = 1
    power: int = 1

    def farthest(self, score: int) -> float:
        """The most steps away that a row with this score can be."""
        steps: float = (self.base + self.scale * (score + 1)) ** (1 / self.power)
        return steps * (1 + TOLERANCE) + self.error

    def highest_score(self, steps: float) -> int:
        """The highest score that a row within so many steps can have."""
        reach = min(steps, 1e100) * (1 + TOLERANCE) + self.error
        return int(max(0, min(LARGEST, (reach**self.power - self.base) / self.scale + 1)))


class EuclideanEstimator:
    """Squared distances, as |x|^2 - 2 q.x + |q|^2, with each |x|^2 worked out beforehand."""

    @staticmethod
    def grid_for(rows: Sequence[Row]) -> Grid:
        """The finest grid on which a score, at most 5 * width * half^2, fits its lane."""
        return Grid(rows, power_of_two_below(sqrt(LARGEST / (5 * len(rows[0])))))

    def __init__(self, grid: Grid, block: Block) -> None:
        self.grid, self.block = grid, block
        cells = map(block.lanes.unpack, block.columns)
        squares = pack(map(sum, zip(*(map(mul, column, column) for column in cells))))
        corner = len(block.columns) * grid.half**2 * block.lanes.ones
        self._squares = squares - 2 * grid.half * sum(block.columns) + corner

    def estimate(self, point: Row) -> Estimate:
        """The scores of all rows for this point."""
        half, ones, width = self.grid.half, self.block.lanes.ones, len(point)
        steps = self.grid.steps_to(point)
        # A far point would overflow the lanes, so it is rounded to every 2^shift-th step instead.
        shift = int(sum(map(abs, steps)) / (width * (half - 1))).bit_length()
        scale = 1 << shift
        whole = list(map(round, [x / scale for x in steps] if shift else steps))
        squares = self._squares
        if shift:
            squares = (squares >> shift) & ((LARGEST >> shift) * ones)
        lift = 2 * half * sum(map(abs, whole))
        scores = (
            weighted_sum(self.block.columns, [-2 * q for q in whole])
            + squares
            + (lift + 2 * half * sum(whole)) * ones
        )
        base = scale * (scale * sum(map(mul, whole, whole)) - lift)
        return Estimate(scores, base, GRID_ERROR * sqrt(width) * (1 + scale), scale, power=2)


class ManhattanEstimator:
    """Sums of gaps, as |x - q| = 2 max(x - q, 0) - x + q, with two rows to each lane."""

    # Eight gaps of under 2^13 steps fit in half a lane.
    _HALF = 2**12
    _GROUP = 8

    @classmethod
    def grid_for(cls, rows: Sequence[Row]) -> Grid:
        """The finest grid on which a group of gaps fits in 16 bits."""
        return Grid(rows, cls._HALF)

    def __init__(self, grid: Grid, block: Block) -> None:
        self.grid, self.block = grid, block
        self._fold = LANE_BITS * ((block.lanes.count + 1) // 2)
        first_half = (1 << self._fold) - 1
        self._lows = 0xFFFF * (block.lanes.ones & first_half)
        self._ones = 0x10001 * (block.lanes.ones & first_half)
        self._columns = [(c & first_half) | (c >> self._fold << 16) for c in block.columns]
        self._totals = sum(block.columns)

    def estimate(self, point: Row) -> Estimate:
        """The scores of all rows for this point."""
        half, ones, lows = self._HALF, self._ones, self._lows
        steps = self.grid.steps_to(point)
        inside, to_wall = steps, 0.0
        if min(steps) < -half or max(steps) > half - 1:
            # Every row is in the box, so the way from outside to its wall is the same for all.
            inside = [-half - 1 if x < -half - 1 else half if x > half else x for x in steps]
            to_wall = manhattan(steps, inside)
        whole = [-half if x < -half else round(x) for x in inside]
        first = both = 0
        for start in range(0, len(whole), self._GROUP):
            stop, group = start + self._GROUP, 0
            for column, q in zip(self._columns[start:stop], whole[start:stop]):
                gaps = column + (0x8000 - half - q) * ones
                # Bit 15 is still set where x - q is not negative, and becomes a mask for those.
                group += gaps & (((gaps >> 15) & ones) * 0x7FFF)
            first += group & lows
            both += group
        above = first | ((both - first) >> 16 << self._fold)
        scores = 2 * above + (sum(whole) + half * len(whole)) * self.block.lanes.ones - self._totals
        error = GRID_ERROR * len(whole) + manhattan(inside, whole)
        return Estimate(scores, to_wall, error)
