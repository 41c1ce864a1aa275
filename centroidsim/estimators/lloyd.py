"""Lloyd's rounds, made quick: assigning the rows, and moving the centres."""

from collections.abc import Sequence
from itertools import compress
from math import fsum
from operator import ne
from typing import NamedTuple

from ..averages import Total, center_of, class_centers
from ..data.cells import Row
from ..data.columns import pick
from ..data.labels import grouped, sort
from ..errors import CentroidsimError
from ..formulas import has_direction, unit
from ..metrics import Distance
from ..search.packed.batch import Batch
from ..search.scan import distances_to_own


class Run(NamedTuple):
    """The outcome. `size` ranks runs as `inertia` does, but cannot overflow or vanish."""

    centers: list[Row]
    labels: list[int]
    inertia: float
    size: float
    rounds: int


class Clusters:
    """Checked rows and their current centres. The rows are packed once for any number of runs."""

    def __init__(self, rows: list[Row], metric: Distance, weights: list[float] | None) -> None:
        self._rows, self._metric, self._weights = rows, metric, weights
        self._batch = Batch(rows, metric)
        self._terms: list[Row] = list(map(unit, rows)) if metric.center == "direction" else rows

    def start(self, centers: list[Row]) -> None:
        """Begin a run from these centres."""
        self._centers, self._labels = list(centers), [-1] * len(self._rows)
        self._totals = [Total.zero(len(self._rows[0]))] * len(centers)

    def move_centers(self, labels: list[int]) -> None:
        """Put each centre in the middle of its rows. A mean needs only the rows that moved."""
        before, self._labels, centers, totals = self._labels, labels, self._centers, self._totals
        moved = list(compress(range(len(labels)), map(ne, before, labels)))
        joined, left = grouped(moved, pick(labels, moved)), grouped(moved, pick(before, moved))
        changed = (joined.keys() | left.keys()) - {-1}
        if self._weights:
            found = class_centers(self._rows, labels, self._metric.center, False, self._weights)
            for at in changed:
                centers[at] = self._from_mean(found[at], centers[at])
        elif self._metric.center in ("mean", "direction"):
            for at in changed:
                new, gone = (pick(self._terms, rows.get(at, ())) for rows in (joined, left))
                totals[at] = totals[at].move(new, gone)
                centers[at] = self._from_mean(totals[at].mean(), centers[at])
        else:
            members = grouped(self._rows, labels)
            for at in changed:
                centers[at] = center_of(members[at], self._metric.center)

    def assign_rows(self) -> list[int]:
        """Each row's cluster. A centre that gets no row is moved onto the worst-placed row."""
        centers = self._centers
        for _ in range(2 * len(centers)):
            labels: list[int] = self._batch.nearest(centers)
            used = set(labels)
            if len(used) == len(centers):
                return labels
            distances = distances_to_own(self._rows, centers, labels, self._metric)
            empty = min(set(range(len(centers))) - used)
            worst = max(distances)
            centers[empty] = sort(row for row, d in zip(self._rows, distances) if d == worst)[0]
        raise CentroidsimError(
            f"the metric cannot tell {len(centers)} distinct rows apart", "ask for fewer clusters"
        )

    def _from_mean(self, mean: Row, old: Row) -> Row:
        if self._metric.center != "direction":
            return mean
        # Directions that cancel out are equally far from every centre, so the old one will do.
        return unit(mean if has_direction(mean) else old)

    def result(self, labels: list[int], rounds: int) -> Run:
        """The outcome of the run."""
        distances = distances_to_own(self._rows, self._centers, labels, self._metric)
        return Run(self._centers, labels, *_inertia(distances, self._metric, self._weights), rounds)


def _inertia(
    distances: Sequence[float], metric: Distance, weights: list[float] | None
) -> tuple[float, float]:
    largest = max(map(abs, distances)) or 1.0
    relative = fsum(metric.costs(distances, largest, weights))
    size = largest * (relative**0.5 if metric.squares_costs else relative)
    try:
        return fsum(metric.costs(distances, 1.0, weights)), size
    except OverflowError:
        return float("inf"), size


def lloyd(clusters: Clusters, centers: list[Row], max_rounds: int) -> Run:
    """Lloyd's algorithm, which improves the centres until no row changes cluster."""
    clusters.start(centers)
    labels, rounds = clusters.assign_rows(), 1
    for rounds in range(1, max_rounds + 1):
        clusters.move_centers(labels)
        before, labels = labels, clusters.assign_rows()
        if labels == before:
            return clusters.result(labels, min(rounds + 1, max_rounds))
    return clusters.result(labels, rounds)
