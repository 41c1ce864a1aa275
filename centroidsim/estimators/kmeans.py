"""k-means: give each row to its nearest centre, move each centre to its rows, and repeat."""

from collections.abc import Iterable
from functools import partial
from itertools import accumulate
from math import fsum, inf, log
from random import Random
from typing import Any

from ..averages import typical
from ..core.heads import Nearest
from ..core.memory import Centers, categories_in
from ..core.model import Model
from ..data.arrays import notes_arrays
from ..data.cells import Row
from ..data.checks import check_table, rows_with_values
from ..data.columns import Columns, pick, placed
from ..data.items import unboxed
from ..data.labels import grouped, sort
from ..data.target import check_weights
from ..errors import CentroidsimError, check_choice, check_count, check_number, counted
from ..features.catalog import resolve
from ..features.space import Space
from ..formulas import unit
from ..metrics import Distance, Metric, suited_to
from ..search.centers import nearest_members
from ..search.methods import scan_for
from ..search.scan import Scan
from ..support.parallel import parallel_map
from ..support.progress import tracked
from ..support.randomness import generator
from ..support.records import Record
from .lloyd import Clusters, lloyd
from .predictors import Clusterer


class KMeans(Clusterer):
    """Split rows into `n_clusters` groups, none of them empty.

    The best of `n_init` starts is kept. `init` may instead be a list of centres to start from once.

    >>> KMeans(2, init=[[0], [9]]).fit([[0], [2], [10], [12]]).cluster_centers_
    [[1.0], [11.0]]
    """

    inertia_: float
    n_iter_: int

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
        if not metric.builtin:
            X = check_table(X, cells=metric.cells)
            metric = suited_to(metric, X.layout.box, bool(X.text_columns()))
        data = check_table(X, cells=metric.cells_for(metric.center))
        weights = check_weights(sample_weight, len(data))
        space, rows = self._to_cluster(data, metric)
        weightless = [row for row in rows if not weights[row]] if weights else []
        if weights:
            rows = [row for row in rows if weights[row]]
            weights = pick(weights, rows)
        points, max_iter = space.points(data.only(rows)), check_count("max_iter", self.max_iter)
        starts = self._starts(points, weights, space)
        clusters = Clusters(points, space.metric, weights)
        best = min(
            parallel_map(partial(lloyd, clusters, max_rounds=max_iter), starts),
            key=lambda run: run.size,
        )
        labels, numbers = placed(best.labels, rows, len(data), None), list(range(len(best.centers)))
        members = grouped(data.X, labels) if space.mapping else {}
        in_units: list[Row] | None = [typical(members[at]) for at in numbers] if members else None
        if members and callable(space.metric.center):
            in_units = nearest_members(
                data.only(rows).X, points, best.labels, best.centers, space.metric
            )
        categories = {} if space.cells.numeric else categories_in(data.X)
        memory = Centers(space.metric, best.centers, numbers, rows=in_units, categories=categories)
        model = Model(space, memory, Nearest(numbers))
        for row, label in zip(weightless, model.outcome(data.share(weightless)).predictions):
            labels[row] = label
        return self.hold(model, _clusters=labels, inertia_=best.inertia, n_iter_=best.rounds)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The inertia of these rows, negated so that higher is better. `y` is ignored."""
        model, data = self.fitted_model(), self._table(X)
        weights, rows = check_weights(sample_weight, len(data)), rows_with_values(data)
        distances = pick(model.outcome(data).distances, rows)
        return -fsum(model.space.metric.costs(distances, weights=weights and pick(weights, rows)))

    @property
    def cluster_centers_(self) -> list[list[Any]]:
        """Each cluster's centre, in the units of the training rows."""
        return list(map(unboxed, self._model.memory.rows))

    def _saved_params(self) -> Record:
        params = super()._saved_params()
        if not isinstance(self.init, str):
            rows = check_table(self.init, self._columns, self._model.space.cells).X
            params["init"] = list(map(list, rows))
        return params

    def _state(self) -> Record:
        return Record(super()._state(), inertia=self.inertia_, rounds=self.n_iter_)

    def _restore(self, columns: Columns, state: Record, metric: str | Metric | None) -> None:
        super()._restore(columns, state, metric)
        self.inertia_ = check_number("inertia", state["inertia"], least=-inf)
        self.n_iter_ = check_count("rounds", state["rounds"])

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
