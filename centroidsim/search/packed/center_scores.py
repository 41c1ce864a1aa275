"""Packed scores that rank a few centres for every row, and the margin that they cannot resolve."""

from collections.abc import Iterator
from math import ceil, sqrt
from typing import NamedTuple

from ...data.cells import Row
from ...formulas import dot, safe_norm, unit
from ..scan import TOLERANCE, CannotPack
from .estimates import ManhattanEstimator
from .grid import GRID_ERROR, Block, Grid, power_of_two_below
from .lanes import weighted_sum
from .shortlist import cosine_rounding

# A score and a margin of up to this size each still fit in one lane together.
_MAX_SCORE = 2**30 - 2**24


class Scores(NamedTuple):
    """For each centre in `candidates`, a lane for each row.

    A centre that scores more than `margin` above the lowest cannot be that row's nearest.
    """

    candidates: list[int]
    lanes: list[int]
    margin: int


class LinearScorer:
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

    def run(self, centers: list[Row]) -> Iterator[tuple[Block, Scores]]:
        """The scores for each block."""
        half = self._grid.half
        candidates, constants, slopes, tolerance = (
            self._by_angle(centers) if self._by_direction else self._by_distance(centers)
        )
        # What all centres share cannot change their order, and would waste bits.
        shared = [min(column) / 2 + max(column) / 2 for column in zip(*slopes)]
        slopes = [[w - s for w, s in zip(slope, shared)] for slope in slopes]
        steepest = max(sum(map(abs, slope)) for slope in slopes)
        lowest = min(constants)
        span = max(constants) - lowest + 2 * half * steepest
        scale = (_MAX_SCORE - 2 * half * self._width) / max(span, tolerance * 8, 1e-200)
        weights = [[round(w * scale) for w in slope] for slope in slopes]
        lift = half * max(sum(map(abs, whole)) for whole in weights)
        offsets = [
            round((constant - lowest) * scale) + lift - half * sum(whole)
            for constant, whole in zip(constants, weights)
        ]
        error = scale * (GRID_ERROR * steepest + tolerance) + GRID_ERROR * half * self._width + 1
        for block in self._blocks:
            lanes = [
                weighted_sum(block.columns, whole) + offset * block.lanes.ones
                for whole, offset in zip(weights, offsets)
            ]
            yield block, Scores(candidates, lanes, ceil(2 * error))

    def _by_distance(self, centers: list[Row]) -> tuple[list[int], list[float], list[Row], float]:
        points = list(map(self._grid.steps_to, centers))
        lengths = [safe_norm(point) for point in points]
        # A centre beyond this is not the nearest for any row on the grid.
        farthest = (min(lengths) + 2 * self._radius) * (1 + TOLERANCE)
        candidates = [at for at, length in enumerate(lengths) if length <= farthest]
        constants = [dot(points[at], points[at]) for at in candidates]
        slopes: list[Row] = [[-2 * x for x in points[at]] for at in candidates]
        return candidates, constants, slopes, TOLERANCE * (farthest + self._radius) ** 2

    def _by_angle(self, centers: list[Row]) -> tuple[list[int], list[float], list[Row], float]:
        middle = [x / self._grid.step for x in self._grid.middle]
        longest = safe_norm(middle) + self._radius
        if longest > 1e100:
            raise CannotPack
        slopes: list[Row] = [[-x for x in unit(centre)] for centre in centers]
        constants = [dot(slope, middle) for slope in slopes]
        tolerance = 2 * cosine_rounding(self._width) * longest
        return list(range(len(centers))), constants, slopes, tolerance


class ManhattanScorer:
    """Manhattan, where the scores are the estimated distances themselves."""

    def __init__(self, rows: list[Row], parts: list[list[Row]]) -> None:
        grid = ManhattanEstimator.grid_for(rows)
        self._diagonal = 2 * grid.half * len(rows[0])
        if 4 * self._diagonal > _MAX_SCORE:
            raise CannotPack
        self._estimators = [ManhattanEstimator(grid, grid.pack(part)) for part in parts]

    def run(self, centers: list[Row]) -> Iterator[tuple[Block, Scores]]:
        """The scores for each block."""
        for estimator in self._estimators:
            estimates = list(map(estimator.estimate, centers))
            lowest = min(estimate.base for estimate in estimates)
            error = max(e.error for e in estimates) + TOLERANCE * (lowest + 2 * self._diagonal) + 1
            farthest = lowest + self._diagonal + 2 * error
            candidates = [at for at, estimate in enumerate(estimates) if estimate.base <= farthest]
            ones = estimator.block.lanes.ones
            lanes = [
                estimates[at].scores + round(estimates[at].base - lowest) * ones
                for at in candidates
            ]
            if 4 * error > _MAX_SCORE:
                raise CannotPack
            yield estimator.block, Scores(candidates, lanes, ceil(2 * error))
