"""The packed scan: estimate every row at once, and let the metric rank the few that could win."""

from collections.abc import Iterable
from math import pi, sin, sqrt

from ...data.cells import Row
from ...formulas import unit
from ..scan import CannotPack, Hit, Scan
from .estimates import Estimate, EuclideanEstimator, ManhattanEstimator
from .lanes import LARGEST, mask_of, sample_stride


def cosine_rounding(width: int) -> float:
    """The most that floating-point rounding can change a cosine, with room to spare."""
    return (width + 8) * 2.0**-50


def straight_line(family: str, distance: float) -> float:
    """How far apart the packed points are when a metric gives `distance`."""
    if family == "cosine":
        return sqrt(2 * distance)
    if family == "angle":
        return 2 * sin(min(distance, pi) / 2)
    return distance


class PackedScan:
    """Euclidean and Manhattan search. Cosine and angle rank as Euclidean on unit rows."""

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._family = scan.metric.family
        self._on_sphere = self._family in ("cosine", "angle")
        points: list[Row] = list(map(unit, scan.rows)) if self._on_sphere else scan.rows
        kind = ManhattanEstimator if self._family == "manhattan" else EuclideanEstimator
        self._grid = kind.grid_for(points)
        block = self._grid.pack(points)
        self._lanes = block.lanes
        self._off_grid = block.lanes.flagged(block.off_grid)
        if len(self._off_grid) > len(points) // 2:
            raise CannotPack
        self._off_grid_scores = mask_of(block.off_grid)
        self._estimator = kind(self._grid, block)

    def nearest(self, query: Row, k: int) -> list[Hit]:
        """The k nearest rows, sorted."""
        try:
            shortlist = self._could_be_nearest(self._estimate(query), k)
        except CannotPack:
            shortlist = None
        return self._scan.nearest(query, k, shortlist)

    def within(self, query: Row, radius: float) -> list[Hit]:
        """The rows no farther than `radius`."""
        try:
            estimate = self._estimate(query)
            limit = estimate.highest_score(straight_line(self._family, radius) / self._grid.step)
            shortlist = self._with_off_grid(self._scoring_at_most(estimate, limit))
        except CannotPack:
            shortlist = None
        return self._scan.within(query, radius, shortlist)

    def is_sharp(self) -> bool:
        """Whether the estimates rule most rows out. Long tails and gap markers can blunt them."""
        rows = self._scan.rows
        try:
            found = [
                self._could_be_nearest(self._estimate(row), 2)
                for row in rows[:: 1 + len(rows) // 3]
            ]
        except CannotPack:
            return False
        return sum(map(len, found)) <= len(found) * (30 + len(rows) // 20)

    def _estimate(self, query: Row) -> Estimate:
        estimate = self._estimator.estimate(unit(query) if self._on_sphere else query)
        tolerance = sqrt(2 * cosine_rounding(len(query))) if self._on_sphere else 0.0
        scores, base, error, scale, power = estimate
        return Estimate(
            scores | self._off_grid_scores, base, error + tolerance / self._grid.step, scale, power
        )

    def _could_be_nearest(self, estimate: Estimate, k: int) -> list[int]:
        scores = self._lanes.unpack(estimate.scores)

        def limit_from(some: Iterable[int]) -> int:
            return estimate.highest_score(estimate.farthest(sorted(some)[k - 1]))

        sample = scores[:: sample_stride(len(scores), k)]
        rows = self._scoring_at_most(estimate, limit_from(sample))
        limit = limit_from([scores[row] for row in rows])
        return self._with_off_grid([row for row in rows if scores[row] <= limit])

    def _scoring_at_most(self, estimate: Estimate, limit: int) -> list[int]:
        if limit >= LARGEST:
            raise CannotPack
        lanes = self._lanes
        return lanes.flagged(lanes.at_most(estimate.scores, limit * lanes.ones))

    def _with_off_grid(self, rows: list[int]) -> list[int]:
        return sorted(rows + self._off_grid) if self._off_grid else rows
