"""DBSCAN: clusters are chains of rows that have many neighbours."""

from __future__ import annotations

from math import inf
from typing import Any

from ..averages import present
from ..data.cells import Row
from ..data.checks import check_table
from ..data.columns import Columns, pick
from ..data.labels import sort
from ..errors import CentroidsimError, check_count, check_number, check_positions, require
from ..metrics import Metric, resolve
from ..search.methods import finder_for, nearest_with_ties
from ..search.scan import Finder, Hit
from ..space import Space, spread
from ..support.progress import report
from .base import Answer, Clusterer
from .records import Record

NOISE = -1


class DBSCAN(Clusterer):
    """A core row has `min_samples` rows, itself included, within `eps`.

    Core rows within `eps` of each other share a cluster. Any other row joins its nearest core row
    if that is within `eps`, and is otherwise noise, labelled -1.

    >>> DBSCAN(1.5, min_samples=2).fit_predict([[0], [1], [5], [9], [10]])
    [0, 0, -1, 1, 1]
    """

    core_sample_indices_: list[int]
    _cores: list[Row]
    _core_labels: list[int]
    _finder: Finder | None

    def __init__(
        self, eps: float, *, min_samples: int = 5, metric: str | Metric = "euclidean"
    ) -> None:
        self.eps = eps
        self.min_samples = min_samples
        self.metric = metric

    def fit(self, X: Any, y: Any = None) -> DBSCAN:
        """Find the clusters. `y` is ignored."""
        metric, eps = resolve(self.metric), self._radius()
        min_samples = check_count("min_samples", self.min_samples)
        data = check_table(X, cells=metric.cells)
        space, rows, points = self._to_cluster(data, metric)
        labels, cores = _cluster(points, finder_for(points, space.metric), eps, min_samples)
        return self._keep(
            space, pick(points, cores), pick(rows, cores), spread(labels, rows, len(data), None)
        )

    def _answer(self, point: Row) -> Answer:
        if not self._cores:
            return NOISE, inf
        if self._finder is None:
            self._finder = finder_for(self._cores, self._space.metric)
        hits = nearest_with_ties(self._finder, point, 1, len(self._cores))
        distance, core = _nearest(hits, self._cores)
        return self._core_labels[core] if distance <= self._radius() else NOISE, distance

    def _reference_rows(self) -> list[Row]:
        return [] if self._space.mapping else self._cores

    def _state(self) -> Record:
        return Record(
            core_rows=list(map(list, self._cores)),
            cores=self.core_sample_indices_,
            labels=self.labels_,
            **self._space.to_data(),
        )

    def _restore(self, columns: Columns, state: Record) -> None:
        space, labels = self._saved_space(columns, state), list(state["labels"])
        self._radius()
        cores = check_positions(state["cores"], len(labels))
        rows = space.checked_points(state["core_rows"]) if cores else []
        require(len(rows) == len(cores), "the core rows do not match their numbers")
        check_positions(present(labels), len(labels), NOISE)
        self._keep(space, rows, cores, labels)

    def _radius(self) -> float:
        if not check_number("eps", self.eps):
            raise CentroidsimError("eps must be more than 0", "suggest_eps offers a value")
        return float(self.eps)

    def _keep(self, space: Space, rows: list[Row], cores: list[int], labels: list[Any]) -> DBSCAN:
        return self._set_fitted(
            space.columns,
            labels_=labels,
            core_sample_indices_=cores,
            _space=space,
            _cores=rows,
            _core_labels=pick(labels, cores),
            _finder=None,
        )


def _cluster(
    rows: list[Row], finder: Finder, eps: float, min_samples: int
) -> tuple[list[int], list[int]]:
    """Each row's label, and the core rows."""
    labels = [NOISE] * len(rows)
    unseen = set(range(len(rows)))
    sparse = set()
    cluster = 0
    for first in range(len(rows)):
        if first not in unseen:
            continue
        unseen.remove(first)
        waiting = [first]
        while waiting:
            row = waiting.pop()
            hits = finder.within(rows[row], eps)
            if len(hits) < min_samples:
                sparse.add(row)
                continue
            labels[row] = cluster
            reached = [other for _, other in hits if other in unseen]
            if reached:
                unseen.difference_update(reached)
                waiting += reached
                report(f"clustering: {len(rows) - len(unseen):,} of {len(rows):,}")
        cluster += labels[first] != NOISE
    # Searching again keeps memory linear, which keeping each row's hits would not.
    for row in sparse if cluster else ():
        cores = [hit for hit in finder.within(rows[row], eps) if hit[1] not in sparse]
        if cores:
            labels[row] = labels[_nearest(cores, rows)[1]]
    return labels, [row for row in range(len(rows)) if row not in sparse]


def _nearest(hits: list[Hit], rows: list[Row]) -> Hit:
    """The nearest hit. A tie is settled by the rows' values, so that their order has no say."""
    least = min(hits)[0]
    return least, sort((rows[row], row) for distance, row in hits if distance == least)[0][1]
