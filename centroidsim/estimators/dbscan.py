"""DBSCAN: clusters are chains of rows that have many neighbours."""

from collections.abc import Iterable, Sequence
from itertools import chain
from math import fsum
from operator import itemgetter
from typing import Any

from ..core.heads import Nearest
from ..core.memory import Centers, categories_in
from ..core.model import Model
from ..data.arrays import notes_arrays
from ..data.cells import Row
from ..data.checks import check_table
from ..data.columns import Columns, pick, placed
from ..data.labels import sort
from ..data.target import check_weights
from ..errors import CentroidsimError, check_count, check_number, check_positions
from ..features.catalog import resolve
from ..metrics import Distance, Metric
from ..search.dense import dense_cells, nearby_cells
from ..search.methods import Search
from ..search.scan import Hit
from ..support.progress import tracked
from ..support.records import Record
from .predictors import Clusterer

NOISE = -1


class DBSCAN(Clusterer):
    """A core row has `min_samples` rows, itself included, within `eps`.

    Core rows within `eps` of each other share a cluster. Any other row joins its nearest core row
    if that is within `eps`, and is otherwise noise, labelled -1.

    >>> DBSCAN(1.5, min_samples=2).fit_predict([[0], [1], [5], [9], [10]])
    [0, 0, -1, 1, 1]
    """

    core_sample_indices_: list[int]

    def __init__(
        self, eps: float, *, min_samples: int = 5, metric: str | Metric = "euclidean"
    ) -> None:
        self.eps = eps
        self.min_samples = min_samples
        self.metric = metric

    @notes_arrays
    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> DBSCAN:
        """Find the clusters. Rows count towards `min_samples` by their weight. `y` is ignored."""
        metric, eps = resolve(self.metric), self._radius()
        min_samples = check_count("min_samples", self.min_samples)
        data = check_table(X, cells=metric.cells)
        space, rows = self._to_cluster(data, metric)
        points, weights = space.points(data.only(rows)), check_weights(sample_weight, len(data))
        labels, cores = _cluster(
            points, weights and pick(weights, rows), space.metric, eps, min_samples
        )
        # Of core rows that are equally near, the first wins, so they are put in order of value.
        order = [core for _, core in sort(zip(pick(points, cores), cores))]
        memory = Centers(
            space.metric,
            pick(points, order),
            pick(labels, order),
            rows=[] if space.mapping else None,
            categories={} if space.cells.numeric else categories_in(data.X),
        )
        return self.hold(
            Model(space, memory, Nearest(list(range(max(labels) + 1)), eps, too_far=NOISE)),
            _clusters=placed(labels, rows, len(data), None),
            core_sample_indices_=pick(rows, cores),
        )

    def _state(self) -> Record:
        return Record(super()._state(), cores=self.core_sample_indices_)

    def _restore(self, columns: Columns, state: Record, metric: str | Metric | None) -> None:
        super()._restore(columns, state, metric)
        self._radius()
        self.core_sample_indices_ = check_positions(state["cores"], len(self._clusters))

    def _radius(self) -> float:
        if not check_number("eps", self.eps):
            raise CentroidsimError("eps must be more than 0", "suggest_eps offers a value")
        return float(self.eps)


def _cluster(
    rows: list[Row], weights: list[float] | None, metric: Distance, eps: float, min_samples: int
) -> tuple[list[int], list[int]]:
    """Each row's label, and the core rows."""
    groups = _Groups(len(rows))
    cells = [] if weights else dense_cells(rows, metric, eps, min_samples)
    # Every row of a dense cell is a core row, with no need to search from it.
    for cell in cells:
        groups.join(cell.numbers, ())
    for cell, other in nearby_cells(cells, metric, eps):
        pair = cell.numbers[0], other.numbers[0]
        if groups.of[pair[0]] != groups.of[pair[1]] and cell.reaches(other, eps):
            groups.join((), pair)
    loose = [row for row, group in enumerate(groups.of) if group == NOISE]
    search = Search(rows, metric).expect(len(loose), min_samples)
    for row in tracked(loose, "finding core rows"):
        hits = search.within(rows[row], eps)
        if (fsum(weights[at] for _, at in hits) if weights else len(hits)) >= min_samples:
            groups.join([row], map(itemgetter(1), hits))
    cores = [row for row, group in enumerate(groups.of) if group != NOISE]
    for row in () if metric.symmetric else cores:
        groups.join((), [row, *map(itemgetter(1), search.within(rows[row], eps))])
    numbers = {group: at for at, group in enumerate(dict.fromkeys(pick(groups.of, cores)))}
    labels = [numbers.get(group, NOISE) for group in groups.of]
    # Searching again keeps memory linear, which keeping each row's hits would not.
    for row in tracked(
        [row for row in loose if cores and labels[row] == NOISE], "placing the other rows"
    ):
        near = [hit for hit in search.within(rows[row], eps) if groups.of[hit[1]] != NOISE]
        if near:
            labels[row] = labels[_nearest(near, rows)[1]]
    return labels, cores


class _Groups:
    """The core rows found so far, in groups that reach each other. `of` gives each row's group."""

    def __init__(self, size: int) -> None:
        self.of = [NOISE] * size
        self._members: dict[int, list[int]] = {}

    def join(self, new: Sequence[int], reached: Iterable[int]) -> None:
        """Make one group of some new core rows, and of the groups that any reached rows are in."""
        found = set(map(self.of.__getitem__, reached)) - {NOISE}
        largest = max(found, key=lambda group: len(self._members[group])) if found else new[0]
        members = self._members.setdefault(largest, [])
        for row in chain(new, *map(self._members.pop, found - {largest})):
            self.of[row] = largest
            members.append(row)


def _nearest(hits: list[Hit], rows: list[Row]) -> Hit:
    """The nearest hit. A tie is settled by the rows' values, so that their order has no say."""
    least = min(hits)[0]
    return least, sort((rows[row], row) for distance, row in hits if distance == least)[0][1]
