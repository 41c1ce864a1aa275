"""k-means: seeded k-means++ starts, each refined by Lloyd's rounds."""

from __future__ import annotations

from itertools import accumulate
from math import fsum, inf, log
from random import Random
from typing import Any

from ..averages import cells_for
from ..data.cells import Row
from ..data.checks import check_table
from ..data.columns import Columns
from ..errors import CentroidsimError, check_choice, check_count, counted
from ..formulas import unit
from ..metrics import Distance, Metric, resolve
from ..search.methods import finder_for, scan_for
from ..search.packed.batch import Batch
from ..search.scan import Finder, Scan
from ..support.progress import tracked
from ..support.randomness import generator
from .base import Answer, Clusterer
from .lloyd import Lloyd


class KMeans(Clusterer):
    """Split rows into `n_clusters` groups, none empty, each round the centre that suits the metric.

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
        k = check_count("n_clusters", self.n_clusters, rows=len(data))
        n_init, max_iter = (
            check_count("n_init", self.n_init),
            check_count("max_iter", self.max_iter),
        )
        random = generator(self.random_state)
        _check_distinct(data.X, metric, k)
        lloyd = Lloyd(data.X, metric)
        if isinstance(self.init, str):
            check_choice("init, unless it is a list of centres,", self.init, ["k-means++"])
            scan = scan_for(data.X, metric)
            starts = tracked(range(n_init), "k-means starts")
            runs = (lloyd.run(_kmeans_plus_plus(scan, k, random), max_iter) for _ in starts)
            best = min(runs, key=lambda run: run.size)
        else:
            best = lloyd.run(self._given_centers(data.layout, metric, k), max_iter)
        return self._fit_centers(
            data.layout, metric, best.centers, best.labels, best.inertia, best.rounds
        )

    def predict(self, X: Any) -> list[int]:
        """The number of each row's nearest centre."""
        return Batch(self._queries(X).X, self._metric).nearest(self._centers, finder=self._finder)

    def _answer(self, row: Row) -> Answer:
        distance, cluster = self._finder.nearest(row, 1)[0]
        return cluster, distance

    def _reference_rows(self) -> list[Row]:
        return self._centers

    def _given_centers(self, columns: Columns, metric: Distance, k: int) -> list[Row]:
        try:
            centers = check_table(self.init, columns, cells_for(metric.center, metric.cells)).X
        except CentroidsimError as problem:
            raise CentroidsimError(f"in init, {problem}") from None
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
    raise CentroidsimError(f"cannot make {k} clusters from {found}; ask for fewer")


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
