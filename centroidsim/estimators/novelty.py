"""Telling unusual rows from ordinary ones, by how far they are from their neighbours."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from math import inf
from typing import Any, cast

from ..averages import present
from ..core.heads import Monitor
from ..core.memory import Memory, Neighbors
from ..core.model import Model
from ..data.arrays import is_array, values_in_kind
from ..data.cells import ANY, Row
from ..data.checks import check_table
from ..data.columns import Columns
from ..data.dataset import Dataset
from ..data.labels import sort
from ..errors import CentroidsimError, check_count, check_number
from ..features.catalog import resolve
from ..features.space import Space
from ..metrics import Metric, tied
from ..support.parallel import in_batches
from ..support.records import Record
from .base import FIT_AGAIN, clone
from .predictors import Predictor

_ROWS_FOR_THE_LIMIT = 3000
_ROWS_OF_A_COMMON_VALUE = 5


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
        metric: str | Metric = "standardized",
        false_alarms: float = 0.01,
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.false_alarms = false_alarms
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> NoveltyDetector:
        """Keep the rows, and set the limit. `y` is ignored."""
        if not 0 < check_number("false_alarms", self.false_alarms) < 1:
            raise CentroidsimError(
                f"must be between 0 and 1; got {self.false_alarms!r}", parameter="false_alarms"
            )
        metric = resolve(self.metric)
        data = check_table(X, cells=metric.cells)
        if len(data) < 2:
            raise CentroidsimError("one row cannot show what is ordinary", "give at least two")
        space, usual = Space.of(data, metric), usual_values_in(data)
        memory = Neighbors(space, data.replace(y=None), [])
        head = Monitor(self._k(len(data)), inf, list(usual), list(usual.values()))
        # Each row is tested as a new row would be, against the others.
        return self.hold(
            Model(space, memory, self._with_limit(head, memory, memory.points, skip=1)),
            _is_thinned=False,
        )

    def thinned(self, count: int) -> NoveltyDetector:
        """A detector with only so many of the rows, which are spread as all were."""
        model = self.fitted_model()
        whole, head = cast(Neighbors, model.memory), self._head._replace(k=self._k(count))
        order = [row for _, row in sort(zip(whole.points, range(len(whole.points))))]
        rows = [order[(2 * n + 1) * len(order) // (2 * count)] for n in range(count)]
        memory = Neighbors(model.space.forget_rows(), whole.data.share(sorted(rows)), [])
        head = self._with_limit(head, memory, whole.points, skip=0)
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

    def _with_limit(self, head: Monitor, memory: Memory, points: list[Row], skip: int) -> Monitor:
        """The head, with the mean distance that all but `false_alarms` of the points are within."""
        sample = sort(points)[:: 1 + len(points) // _ROWS_FOR_THE_LIMIT]
        memory.search.expect(len(sample), head.k)
        scores = sorted(
            in_batches(
                partial(head.mean_distance, memory, skip=skip),
                sample,
                "setting the limit",
                self.n_jobs,
            )
        )
        place = min((1 - self.false_alarms) * (len(scores) + 1) - 1, len(scores) - 1.04)
        low, high = scores[max(0, int(place))], scores[min(len(scores) - 1, int(place) + 1)]
        return head._replace(limit=low + (high - low) * (place % 1))

    def _state(self) -> Record:
        return Record(super()._state(), is_thinned=self._is_thinned)

    def _restore(self, columns: Columns, state: Record, metric: str | Metric | None) -> None:
        super()._restore(columns, state, metric)
        self._is_thinned = bool(state["is_thinned"])


def usual_values_in(data: Dataset) -> dict[int, list[Any]]:
    """The values of each column that never moved, or that had only a few common categories."""
    text, usual = data.text_columns(), {}
    for at, counts in enumerate(Counter(present(column)) for column in zip(*data.X)):
        rarest = min(counts.values(), default=0)
        if len(counts) == 1 or (at in text and rarest >= _ROWS_OF_A_COMMON_VALUE):
            usual[at] = list(counts)
    return usual
