"""Packed scores that rank a few centres for every row, and the margin that they cannot resolve."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil, sqrt
from typing import NamedTuple

from ..cells import Row
from ..formulas import dot, euclidean, unit
from .estimates import ManhattanEstimator
from .grid import ROUNDING, Block, Grid, Unpackable, power_of_two_below
from .lanes import weighted_sum
from .packed import cosine_rounding
from .scan import SLACK

# A score and a margin of up to this size each still fit in one lane together.
_ROOM = 2**30 - 2**24


class Scores(NamedTuple):
    """For each centre in `entrants`, a lane for each row.

    A centre that scores more than `margin` above the lowest cannot be that row's nearest.
    """

    entrants: list[int]
    lanes: list[int]
    margin: int


class LinearContest:
    """Euclidean and cosine, which both rank centres by a constant plus a dot product.

    For Euclidean that is |c|^2 - 2 c.x, and for cosine -c.x with c of length 1.
    """

    def __init__(self, rows: list[Row], parts: list[list[Row]], by_direction: bool) -> None:
        self._width = len(rows[0])
        self._by_direction = by_direction
        # This shares a lane's bits evenly between the rows and the weights.
        self._grid = Grid(rows, power_of_two_below(2**15 / sqrt(self._width)))
        self._radius = (self._grid.half + 1) * sqrt(self._width)
        self._blocks = list(map(self._grid.pack, parts))

    def run(self, centres: list[Row]) -> Iterator[tuple[Block, Scores]]:
        """The scores for each block."""
        half = self._grid.half
        entrants, constants, slopes, blur = (
            self._by_angle(centres) if self._by_direction else self._by_distance(centres)
        )
        # What all centres share cannot change their order, and would waste bits.
        shared = [min(column) / 2 + max(column) / 2 for column in zip(*slopes)]
        slopes = [[w - s for w, s in zip(slope, shared)] for slope in slopes]
        steepest = max(sum(map(abs, slope)) for slope in slopes)
        lowest = min(constants)
        span = max(constants) - lowest + 2 * half * steepest
        scale = (_ROOM - 2 * half * self._width) / max(span, blur * 8, 1e-200)
        weights = [[round(w * scale) for w in slope] for slope in slopes]
        lift = half * max(sum(map(abs, whole)) for whole in weights)
        offsets = [
            round((constant - lowest) * scale) + lift - half * sum(whole)
            for constant, whole in zip(constants, weights)
        ]
        error = scale * (ROUNDING * steepest + blur) + ROUNDING * half * self._width + 1
        for block in self._blocks:
            lanes = [
                weighted_sum(block.columns, whole) + offset * block.lanes.ones
                for whole, offset in zip(weights, offsets)
            ]
            yield block, Scores(entrants, lanes, ceil(2 * error))

    def _by_distance(self, centres: list[Row]) -> tuple[list[int], list[float], list[Row], float]:
        points = list(map(self._grid.steps_to, centres))
        lengths = [euclidean(point, [0.0] * self._width) for point in points]
        # A centre beyond this is not the nearest for any row on the grid.
        farthest = (min(lengths) + 2 * self._radius) * (1 + SLACK)
        entrants = [at for at, length in enumerate(lengths) if length <= farthest]
        constants = [dot(points[at], points[at]) for at in entrants]
        slopes: list[Row] = [[-2 * x for x in points[at]] for at in entrants]
        return entrants, constants, slopes, SLACK * (farthest + self._radius) ** 2

    def _by_angle(self, centres: list[Row]) -> tuple[list[int], list[float], list[Row], float]:
        middle = [x / self._grid.step for x in self._grid.middle]
        longest = euclidean(middle, [0.0] * self._width) + self._radius
        if longest > 1e100:
            raise Unpackable
        slopes: list[Row] = [[-x for x in unit(centre)] for centre in centres]
        constants = [dot(slope, middle) for slope in slopes]
        blur = 2 * cosine_rounding(self._width) * longest
        return list(range(len(centres))), constants, slopes, blur


class ManhattanContest:
    """Manhattan, where the scores are the estimated distances themselves."""

    def __init__(self, rows: list[Row], parts: list[list[Row]]) -> None:
        grid = ManhattanEstimator.grid_for(rows)
        self._diagonal = 2 * grid.half * len(rows[0])
        if 4 * self._diagonal > _ROOM:
            raise Unpackable
        self._estimators = [ManhattanEstimator(grid, grid.pack(part)) for part in parts]

    def run(self, centres: list[Row]) -> Iterator[tuple[Block, Scores]]:
        """The scores for each block."""
        for estimator in self._estimators:
            estimates = list(map(estimator.estimate, centres))
            lowest = min(estimate.base for estimate in estimates)
            error = max(e.error for e in estimates) + SLACK * (lowest + 2 * self._diagonal) + 1
            farthest = lowest + self._diagonal + 2 * error
            entrants = [at for at, estimate in enumerate(estimates) if estimate.base <= farthest]
            ones = estimator.block.lanes.ones
            lanes = [
                estimates[at].scores + round(estimates[at].base - lowest) * ones for at in entrants
            ]
            if 4 * error > _ROOM:
                raise Unpackable
            yield estimator.block, Scores(entrants, lanes, ceil(2 * error))
