"""Telling unusual rows from ordinary ones, by how far they are from their neighbours."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from math import inf
from typing import Any, cast

from ..averages import glitch_rows, present
from ..core.heads import Monitor
from ..core.memory import SEPARABLE, Centers, Memory, Neighbors
from ..core.model import Model
from ..data.arrays import is_array, values_in_kind
from ..data.cells import ANY, Row
from ..data.checks import check_table
from ..data.columns import Columns, pick
from ..data.dataset import Dataset
from ..data.labels import grouped, sort
from ..data.target import one_class
from ..errors import CentroidsimError, check_count, check_number
from ..features.catalog import resolve
from ..features.dependence import arranged, stretches_of, with_groups
from ..features.folds import assign_folds
from ..features.space import Space
from ..metrics import SPARSE, Metric, tied
from ..support.parallel import in_batches
from ..support.records import Record
from .base import FIT_AGAIN, clone
from .predictors import Predictor

_ROWS_FOR_THE_LIMIT = 3000
_ROWS_OF_A_COMMON_VALUE = 5
# More glitches than this share are a way in which the machine really runs.
_MOST_GLITCHES = 0.02
# A log shows fewer of its states than it has rows, so its limit is widened.
_FOLDS_OF_GROUPS, _ALLOWANCE_FOR_A_LOG = 3, 1.1
_LEAST_COMPLETE_ROWS, _ROWS_TO_FILL_FROM = 30, 1000


class NoveltyDetector(Predictor):
    """A row is unusual if its mean distance to its nearest training rows is past `limit_`.

    The limit is set so that about `false_alarms` of ordinary rows pass it. A row is never its own
    neighbour. A change in a column that never moved in training is always unusual, and so is a new
    category in a column that had only a few common ones.

    >>> NoveltyDetector(2).fit([[1], [2], [3], [4]]).predict([[2.5], [40]])
    [1, -1]
    """

    _role = "outlier_detector"
    _heads = (Monitor,)
    _is_thinned: bool

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        metric: str | Metric = "robust",
        false_alarms: float = 0.01,
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.false_alarms = false_alarms
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None, *, groups: Any = None) -> NoveltyDetector:
        """Keep the rows, and set the limit. `y` is ignored.

        In a log, or with `groups`, the limit comes from rows that are of another time or group.
        """
        if not 0 < check_number("false_alarms", self.false_alarms) < 1:
            raise CentroidsimError(
                f"must be between 0 and 1; got {self.false_alarms!r}", parameter="false_alarms"
            )
        metric = resolve(self.metric)
        data = with_groups(check_table(X, cells=metric.cells), groups).replace(y=None)
        if len(data) < 2:
            raise CentroidsimError("one row cannot show what is ordinary", "give at least two")
        space = Space.of(data, metric)
        usual = {} if space.metric.family in SPARSE or space.columns.box else usual_values_in(data)
        if len(glitches := glitch_rows(data.X)) <= max(
            self._k(len(data)) + 1, _MOST_GLITCHES * len(data)
        ):
            data = data.only([row for row in range(len(data)) if row not in glitches])
        skips_gaps = space.metric.family in SEPARABLE and not (space.mapping and space.mapping.axes)
        head = Monitor(self._k(len(data)), inf, list(usual), list(usual.values()), skips_gaps)
        filled = _with_gaps_filled(data, space) if skips_gaps and data.has_gaps else data
        memory = Neighbors(space, filled, [])
        head = self._with_limit(head, memory, space, memory.data)
        return self.hold(Model(space, memory, head), _is_thinned=False)

    def thinned(self, count: int) -> NoveltyDetector:
        """A detector with only so many of the rows, which are spread as all were."""
        model = self.fitted_model()
        whole, head = cast(Neighbors, model.memory), self._head._replace(k=self._k(count))
        order = [row for _, row in sort(zip(whole.points, range(len(whole.points))))]
        rows = [order[(2 * n + 1) * len(order) // (2 * count)] for n in range(count)]
        memory = Neighbors(model.space.forget_rows(), whole.data.share(sorted(rows)), [])
        head = self._with_limit(head, memory, model.space, whole.data, rows)
        return clone(self).hold(model.replace(memory=memory, head=head), _is_thinned=True)

    def update(self, chunks: Iterable[Dataset], before: Sequence[Any] = ()) -> None:
        if self._is_thinned:
            raise CentroidsimError(
                "a monitor that was reduced to fit its bytes cannot be updated", FIT_AGAIN
            )
        super().update(chunks, before)

    @property
    def limit_(self) -> float:
        """The mean distance past which a row is unusual."""
        return self._head.limit

    @property
    def offset_(self) -> float:
        """The score below which a row is unusual."""
        return -tied(self.limit_)

    @values_in_kind
    def decision_function(self, X: Any) -> list[float]:
        """How far each row is within the limit. It is negative for an unusual row."""
        return [-distance - self.offset_ for _, distance in self.predict_with_distance(X)]

    @values_in_kind
    def score_samples(self, X: Any) -> list[float]:
        """Minus each row's mean distance, so that ordinary rows score higher."""
        return [-distance for _, distance in self.predict_with_distance(X)]

    def fit_predict(self, X: Any, y: Any = None) -> list[Any]:
        """Fit, and say which of the same rows are unusual."""
        data = check_table(X, cells=ANY)
        return self.fit(data).predict(X if is_array(X) else data)

    @property
    def _head(self) -> Monitor:
        return cast(Monitor, self._model.head)

    def _k(self, rows: int) -> int:
        return min(check_count("n_neighbors", self.n_neighbors), rows - 1)

    def _with_limit(
        self,
        head: Monitor,
        memory: Neighbors,
        space: Space,
        data: Dataset,
        kept: Sequence[int] = (),
    ) -> Monitor:
        """The head, with the mean distance that all but `false_alarms` of the rows are within.

        Each row is tested as a new row would be. The memory has the rows that are `kept`, or all.
        """
        points = space.points(data) if kept else memory.points
        grouping, target = arranged(data.replace(source=None), one_class(len(data)))
        tests: list[tuple[Memory, list[Row], int]] = [(memory, points, int(not kept))]
        is_log = grouping.in_time_order or (
            grouping.groups == stretches_of(target) and not data.groups
        )
        if is_log or any(grouping.groups or ()):
            folds = assign_folds(grouping, target, _FOLDS_OF_GROUPS, is_log, 0)
            others = {
                fold: [r for r in kept or range(len(data)) if folds[r] != fold]
                for fold in set(folds)
            }
            if all(len(rows) > head.k for rows in others.values()):
                tests = [
                    (Centers(space.metric, pick(points, others[fold]), ()), own, 0)
                    for fold, own in grouped(points, folds).items()
                ]
        scores: list[float] = []
        for known, queries, skip in tests:
            sample = sort(queries)[:: 1 + len(points) // _ROWS_FOR_THE_LIMIT]
            known.search.expect(len(sample), head.k)
            measure = partial(head.mean_distance, known, skip=skip)
            scores += in_batches(measure, sample, "setting the limit", self.n_jobs)
        scores.sort()
        place = min((1 - self.false_alarms) * (len(scores) + 1) - 1, len(scores) - 1.04)
        low, high = scores[max(0, int(place))], scores[min(len(scores) - 1, int(place) + 1)]
        limit = low + (high - low) * (place % 1)
        return head._replace(limit=limit * _ALLOWANCE_FOR_A_LOG if is_log else limit)

    def _state(self) -> Record:
        return Record(super()._state(), is_thinned=self._is_thinned)

    def _restore(self, columns: Columns, state: Record, metric: str | Metric | None) -> None:
        super()._restore(columns, state, metric)
        self._is_thinned = bool(state["is_thinned"])


def _with_gaps_filled(data: Dataset, space: Space) -> Dataset:
    """The rows with each gap filled from the nearest row that has none, if enough have none.

    A column's mean would put such a row where no row could really be, and so hide faults there.
    """
    used = [at for at, column in enumerate(zip(*data.X)) if present(column)]
    complete = [at for at, row in enumerate(data.X) if None not in pick(row, used)]
    if len(complete) < min(_LEAST_COMPLETE_ROWS, len(data) / 2):
        return data
    donors = data.share(complete[:: 1 + len(complete) // _ROWS_TO_FILL_FROM])
    memory, rows = Neighbors(space, donors, []), list(data.X)
    points = space.points(data, keep_gaps=True)
    for at in sorted(
        set(range(len(data))).difference(complete), key=lambda at: [x is None for x in rows[at]]
    ):
        donor = donors.X[memory.hits(points[at], 1)[0][1]]
        rows[at] = [other if x is None else x for x, other in zip(rows[at], donor)]
    return data.replace(X=rows)


def usual_values_in(data: Dataset) -> dict[int, list[Any]]:
    """The values of each column that never moved, or that had only a few common categories."""
    text, usual = data.text_columns(), {}
    for at, counts in enumerate(Counter(present(column)) for column in zip(*data.X)):
        rarest = min(counts.values(), default=0)
        if len(counts) == 1 or (at in text and rarest >= _ROWS_OF_A_COMMON_VALUE):
            usual[at] = list(counts)
    return usual
