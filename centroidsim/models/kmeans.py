"""k-means: give each row to its nearest centre, move each centre to its rows, and repeat."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from itertools import accumulate, compress
from math import fsum, inf, log
from random import Random
from typing import Any

from ..averages import present, typical
from ..data.arrays import notes_arrays
from ..data.cells import ANY, Row
from ..data.checks import check_table
from ..data.columns import Columns, pick
from ..data.labels import grouped, sort
from ..data.weights import check_weights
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
from ..space import Space, spread
from ..support.parallel import parallel_map
from ..support.progress import tracked
from ..support.randomness import generator
from .kmeans_steps import Clusters, Run
from .predictors import Answer, Clusterer
from .records import Centers, Record, Step, Vote, to_points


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

    @notes_arrays
    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> KMeans:
        """Find the clusters. `y` is ignored."""
        metric = resolve(self.metric)
        data = check_table(X, cells=metric.cells_for(metric.center))
        weights = check_weights(sample_weight, len(data))
        space, rows, points = self._to_cluster(data, metric)
        weightless = [row for row in rows if not weights[row]] if weights else []
        if weights:
            points = list(compress(points, pick(weights, rows)))
            rows = [row for row in rows if weights[row]]
            weights = pick(weights, rows)
        max_iter = check_count("max_iter", self.max_iter)
        starts, clusters = (
            self._starts(points, weights, space),
            Clusters(points, space.metric, weights),
        )
        best = min(
            parallel_map(partial(lloyd, clusters, max_rounds=max_iter), starts),
            key=lambda run: run.size,
        )
        labels, shown = spread(best.labels, rows, len(data), None), best.centers
        if space.mapping:
            members = grouped(data.X, labels)
            shown = [typical(members[at]) for at in range(len(shown))]
        self._keep(space, best._replace(labels=labels), shown)
        for row, label in zip(
            weightless, self._predict(data.share(weightless)) if weightless else ()
        ):
            labels[row] = label
        return self

    def _predict(self, X: Any) -> list[Any]:
        space = self._fitted_space()
        data = space.table(X)
        if data.has_gaps:
            return super()._predict(data)
        return nearest_centers(space.points(data), self._centers, space.metric, self._finder)

    def describe(self) -> list[Step]:
        space, numbers = self._fitted_space(), list(range(len(self._centers)))
        return [to_points(space), Centers(space.metric, self._centers, numbers), Vote(numbers)]

    def _saved_params(self) -> Record:
        params = super()._saved_params()
        if not isinstance(self.init, str):
            rows = check_table(self.init, self._columns, self._space.cells).X
            params["init"] = list(map(list, rows))
        return params

    def _state(self) -> Record:
        return Record(
            centers=list(map(list, self._centers)),
            labels=self._clusters,
            inertia=self.inertia_,
            rounds=self.n_iter_,
            **({"in_units": self.cluster_centers_} if self._space.mapping else {}),
            **self._space.to_data(),
        )

    def _restore(self, columns: Columns, state: Record) -> None:
        space = self._saved_space(columns, state)
        centers = space.checked_points(state["centers"])
        check_positions(present(state["labels"]), len(centers))
        inertia = check_number("inertia", state["inertia"], least=-inf)
        rounds = check_count("rounds", state["rounds"])
        shown = check_table(state["in_units"], columns, ANY).X if space.mapping else centers
        self._keep(space, Run(centers, state["labels"], inertia, inertia, rounds), shown)

    def _answer(self, row: Row) -> Answer:
        distance, cluster = self._finder.nearest(row, 1)[0]
        return cluster, distance

    def _reference_rows(self) -> list[Row]:
        return self.cluster_centers_

    def _starts(
        self, points: list[Row], weights: list[float] | None, space: Space
    ) -> Iterable[list[Row]]:
        """The centres that each run starts from."""
        k = check_count("n_clusters", self.n_clusters, rows=len(points))
        n_init, random = check_count("n_init", self.n_init), generator(self.random_state)
        _check_distinct(points, space.metric, k)
        if not isinstance(self.init, str):
            return [self._given_centers(space, k)]
        check_choice("init, unless it is a list of centres,", self.init, ["k-means++"])
        # Drawing from sorted rows keeps the result the same when the rows are shuffled.
        if weights:
            points, weights = map(list, zip(*sort(zip(points, weights))))
        scan = scan_for(points if weights else sort(points), space.metric)
        return (
            _kmeans_plus_plus(scan, weights, k, random)
            for _ in tracked(range(n_init), "k-means starts")
        )

    def _given_centers(self, space: Space, k: int) -> list[Row]:
        try:
            cells = space.named.cells_for(space.metric.center)
            centers = space.points(check_table(self.init, space.columns, cells))
        except CentroidsimError as error:
            error.path = "init"
            raise
        if len(centers) != k:
            raise CentroidsimError(f"init has {counted(len(centers), 'centre')}; n_clusters is {k}")
        return centers

    def _keep(self, space: Space, run: Run, in_units: list[Row]) -> KMeans:
        return self._set_fitted(
            space.columns,
            cluster_centers_=list(map(list, in_units)),
            _clusters=run.labels,
            inertia_=run.inertia,
            n_iter_=run.rounds,
            _space=space,
            _centers=run.centers,
            _finder=finder_for(run.centers, space.metric),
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


def _kmeans_plus_plus(scan: Scan, weights: list[float] | None, k: int, random: Random) -> list[Row]:
    """Greedy k-means++: draw a few rows, far ones more likely, and keep the one that helps most."""
    centers = random.choices(scan.rows, weights) if weights else [random.choice(scan.rows)]
    nearest = scan.distances(centers[0])
    while len(centers) < k:
        # Costs are relative to the largest, so that squaring them cannot overflow or vanish.
        largest = max(nearest)
        if not 0 < largest < inf or min(nearest) < 0:
            centers.append(scan.rows[nearest.index(largest)])
            nearest = list(map(min, nearest, scan.distances(centers[-1])))
            continue
        odds = list(accumulate(scan.metric.costs(nearest, largest, weights)))
        trials = []
        for row in random.choices(scan.rows, cum_weights=odds, k=2 + int(log(k))):
            after = [a if a < b else b for a, b in zip(nearest, scan.distances(row))]
            trials.append((fsum(scan.metric.costs(after, largest, weights)), row, after))
        _, row, nearest = min(trials, key=lambda trial: trial[0])
        centers.append(row)
    return centers
