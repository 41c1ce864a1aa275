"""k-means: give each row to its nearest centre, move each centre to its rows, and repeat."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate
from math import fsum, inf, log
from random import Random
from typing import Any

from ..averages import cells_for
from ..data.cells import Row
from ..data.checks import check_table
from ..data.columns import Columns
from ..data.dataset import Dataset
from ..errors import (
    CentroidsimError,
    check_choice,
    check_count,
    check_number,
    check_positions,
    counted,
)
from ..formulas import unit
from ..metrics import Distance, Metric, resolve
from ..search.methods import finder_for, nearest_centers, scan_for
from ..search.scan import Finder, Scan
from ..support.progress import tracked
from ..support.randomness import generator
from .base import Answer, Clusterer
from .kmeans_steps import Clusters, Run
from .records import Lookup, Record, Step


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


class KMeans(Clusterer):
    """Split rows into `n_clusters` groups, none of them empty.

    The best of `n_init` starts is kept. `init` may instead be a list of centres to start from once.

    >>> KMeans(2, init=[[0], [9]]).fit([[0], [2], [10], [12]]).cluster_centers_
    [[1.0], [11.0]]
    """

    cluster_centers_: list[Row]
    inertia_: float
    n_iter_: int
    _centers: list[Row]
    _finder: Finder

    def __init__(
        self,
        n_clusters: int,
        *,
        metric: str | Metric = "euclidean",
        init: Any = "k-means++",
        n_init: int = 10,
        max_iter: int = 300,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> KMeans:
        """Find the clusters. `y` is ignored."""
        metric = resolve(self.metric)
        data = check_table(X, cells=cells_for(metric.center, metric.cells))
        max_iter, clusters = check_count("max_iter", self.max_iter), Clusters(data.X, metric)
        runs = (lloyd(clusters, start, max_iter) for start in self._starts(data, metric))
        best = min(runs, key=lambda run: run.size)
        return self._fit_centers(
            data.layout, metric, best.centers, best.labels, best.inertia, best.rounds
        )

    def predict(self, X: Any) -> list[int]:
        """The number of each row's nearest centre."""
        return nearest_centers(self._queries(X).X, self._centers, self._metric, self._finder)

    def describe(self) -> list[Step]:
        self.fitted_columns()
        return [Lookup(self._metric, self._centers, list(range(len(self._centers))))]

    def _saved_params(self) -> Record:
        params = super()._saved_params()
        if not isinstance(self.init, str):
            rows = check_table(self.init, self._columns, self._metric.cells).X
            params["init"] = list(map(list, rows))
        return params

    def _state(self) -> Record:
        centers = list(map(list, self._centers))
        return Record(
            centers=centers, labels=self.labels_, inertia=self.inertia_, rounds=self.n_iter_
        )

    def _restore(self, columns: Columns, state: Record) -> None:
        metric = resolve(self.metric)
        centers = check_table(state["centers"], columns, metric.cells).X
        labels = check_positions(state["labels"], len(centers))
        inertia = check_number("inertia", state["inertia"], least=-inf)
        rounds = check_count("rounds", state["rounds"])
        self._fit_centers(columns, metric, centers, labels, inertia, rounds)

    def _answer(self, row: Row) -> Answer:
        distance, cluster = self._finder.nearest(row, 1)[0]
        return cluster, distance

    def _reference_rows(self) -> list[Row]:
        return self._centers

    def _starts(self, data: Dataset, metric: Distance) -> Iterable[list[Row]]:
        """The centres that each run starts from."""
        k = check_count("n_clusters", self.n_clusters, rows=len(data))
        n_init, random = check_count("n_init", self.n_init), generator(self.random_state)
        _check_distinct(data.X, metric, k)
        if not isinstance(self.init, str):
            return [self._given_centers(data.layout, metric, k)]
        check_choice("init, unless it is a list of centres,", self.init, ["k-means++"])
        scan = scan_for(data.X, metric)
        return (
            _kmeans_plus_plus(scan, k, random) for _ in tracked(range(n_init), "k-means starts")
        )

    def _given_centers(self, columns: Columns, metric: Distance, k: int) -> list[Row]:
        try:
            centers = check_table(self.init, columns, cells_for(metric.center, metric.cells)).X
        except CentroidsimError as error:
            error.path = "init"
            raise
        if len(centers) != k:
            raise CentroidsimError(f"init has {counted(len(centers), 'centre')}; n_clusters is {k}")
        return centers

    def _fit_centers(
        self,
        columns: Columns,
        metric: Distance,
        centers: list[Row],
        labels: list[int],
        inertia: float,
        rounds: int,
    ) -> KMeans:
        return self._set_fitted(
            columns,
            cluster_centers_=list(map(list, centers)),
            labels_=labels,
            inertia_=inertia,
            n_iter_=rounds,
            _metric=metric,
            _centers=centers,
            _finder=finder_for(centers, metric),
        )


def _check_distinct(rows: list[Row], metric: Distance, k: int) -> None:
    by_direction = metric.center == "direction"
    distinct: list[Row] = []
    for row in map(unit, rows) if by_direction else rows:
        if row not in distinct:
            distinct.append(row)
            if len(distinct) == k:
                return
    found = counted(len(distinct), "distinct direction" if by_direction else "distinct row")
    raise CentroidsimError(f"cannot make {k} clusters from {found}", "ask for fewer")


def _kmeans_plus_plus(scan: Scan, k: int, random: Random) -> list[Row]:
    """Greedy k-means++: draw a few rows, far ones more likely, and keep the one that helps most."""
    centers = [random.choice(scan.rows)]
    nearest = scan.distances(centers[0])
    while len(centers) < k:
        # Costs are relative to the largest, so that squaring them cannot overflow or vanish.
        largest = max(nearest)
        if not 0 < largest < inf or min(nearest) < 0:
            centers.append(scan.rows[nearest.index(largest)])
            nearest = list(map(min, nearest, scan.distances(centers[-1])))
            continue
        odds = list(accumulate(scan.metric.costs(nearest, largest)))
        trials = []
        for row in random.choices(scan.rows, cum_weights=odds, k=2 + int(log(k))):
            after = [a if a < b else b for a, b in zip(nearest, scan.distances(row))]
            trials.append((fsum(scan.metric.costs(after, largest)), row, after))
        _, row, nearest = min(trials, key=lambda trial: trial[0])
        centers.append(row)
    return centers
