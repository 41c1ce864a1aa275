"""Telling unusual rows from ordinary ones, by how far they are from their neighbours."""

from __future__ import annotations

from collections import Counter
from functools import partial
from math import fsum, inf
from typing import Any

from ..averages import is_rounding, present, typical
from ..data.arrays import is_array, values_in_kind
from ..data.cells import ANY, Row
from ..data.checks import check_query, check_table
from ..data.columns import Columns
from ..data.dataset import Dataset
from ..data.labels import sort
from ..errors import CentroidsimError, check_count, check_number, check_positions
from ..metrics import Metric, resolve, tied
from ..search.scan import Hit
from ..space import Space, space_without_y
from .base import clone
from .neighbors import NeighborModel
from .predictors import Answer
from .reasons import Explanation, Known, distance_parts, places_of
from .records import Monitor, Record, Step

ORDINARY, UNUSUAL = 1, -1
_ROWS_FOR_THE_LIMIT = 3000
_ROWS_OF_A_COMMON_VALUE = 5


class NoveltyDetector(NeighborModel):
    """A row is unusual if its mean distance to its nearest training rows is past `limit_`.

    The limit is set so that about `false_alarms` of ordinary rows pass it. A row is never its own
    neighbour. A change in a column that never moved in training is always unusual, and so is a new
    category in a column that had only a few common ones.

    >>> NoveltyDetector(2).fit([[1], [2], [3], [4]]).predict([[2.5], [40]])
    [1, -1]
    """

    _role = "outlier_detector"
    weights = "uniform"
    limit_: float
    is_thinned_: bool
    _usual_values: dict[int, list[Any]]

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
        fresh = clone(self)._keep_rows(space_without_y(data, metric), data, inf)
        # Each row is tested as a new row would be, against the others.
        vars(self).update(vars(fresh), limit_=fresh._limit_for(fresh._points, skip=1))
        return self

    def thin_to(self, count: int) -> None:
        """Keep only so many rows, which are spread as all were, and set the limit to suit them."""
        points, data = self._points, self.training_rows()
        order = [row for _, row in sort(zip(points, range(len(points))))]
        rows = [order[(2 * n + 1) * len(order) // (2 * count)] for n in range(count)]
        self._keep(self._space, data.share(sorted(rows)), [], is_thinned_=True)
        self.limit_ = self._limit_for(points, skip=0)

    def _limit_for(self, points: list[Row], skip: int) -> float:
        """The mean distance that all but `false_alarms` of these points are within."""
        sample = sort(points)[:: 1 + len(points) // _ROWS_FOR_THE_LIMIT]
        scores = sorted(self._for_points(sample, partial(self._mean_distance, skip=skip)))
        place = min((1 - self.false_alarms) * (len(scores) + 1) - 1, len(scores) - 1.04)
        low, high = scores[max(0, int(place))], scores[min(len(scores) - 1, int(place) + 1)]
        return low + (high - low) * (place % 1)

    def _answer(self, point: Row) -> Answer:
        distance = self._mean_distance(point, 0)
        return ORDINARY if distance <= tied(self.limit_) else UNUSUAL, distance

    def predict_one(self, x: Any) -> Any:
        return self.predict(check_query(x, self.fitted_columns(), ANY))[0]

    def predict_with_distance(self, X: Any) -> list[Answer]:
        """1 for an ordinary row and -1 for an unusual one, each with its mean distance."""
        data = self._fitted_space().table(X)
        answers = super().predict_with_distance(data)
        for at, row in enumerate(data.X if self._usual_values else ()):
            if moved := len(self._moved(row)):
                answers[at] = UNUSUAL, answers[at][1] + moved * (2 * self.limit_ + 1)
        return answers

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

    def reasons(self, data: Dataset, predictions: list[Any]) -> list[Explanation]:
        """Here a column's margin is its part of the distance to the nearest rows."""
        space, known, found = self._space, self.training_rows(), []
        data = space.table(data)
        for row, point, query, prediction in zip(
            data.X, space.points(data), places_of(data, space), predictions
        ):
            hits = self._others(point, 0)
            near = known.share([at for _, at in hits])
            parts = distance_parts(
                query, places_of(near, space), space.metric, space.mapping, len(row)
            )
            for at in self._moved(row):
                parts[at] += 2 * max(parts) + 1
            neighbors = [Known.of(known, at, d, "ordinary") for d, at in hits]
            found.append(
                Explanation(
                    prediction,
                    None,
                    neighbors,
                    space.columns.titles(),
                    row,
                    typical(near.X),
                    None,
                    parts,
                )
            )
        return found

    def describe(self) -> list[Step]:
        return [*self._lookup(), Monitor(self.limit_, self._usual_values)]

    def _others(self, point: Row, skip: int) -> list[Hit]:
        """The nearest rows after the first `skip`, and after one more if it is the point itself."""
        k = self._checked_k(len(self._rows))
        hits = self._search.nearest(point, min(k + skip + 1, len(self._rows)))[skip:]
        return hits[1:] if hits[0][0] == 0 and hits[1:] else hits[:k]

    def _mean_distance(self, point: Row, skip: int) -> float:
        hits = self._others(point, skip)
        return fsum(distance / len(hits) for distance, _ in hits)

    def _moved(self, row: Row) -> list[int]:
        return [
            at
            for at, values in self._usual_values.items()
            if row[at] is not None and not any(_is_same(row[at], value) for value in values)
        ]

    def _checked_k(self, rows: int) -> int:
        return min(check_count("n_neighbors", self.n_neighbors), max(1, rows - 1))

    def _keep_rows(self, space: Space, data: Dataset, limit: float) -> NoveltyDetector:
        text, usual = data.text_columns(), {}
        for at, counts in enumerate(Counter(present(column)) for column in zip(*data.X)):
            rarest = min(counts.values(), default=0)
            if len(counts) == 1 or (at in text and rarest >= _ROWS_OF_A_COMMON_VALUE):
                usual[at] = list(counts)
        return self._keep(space, data, [], limit_=limit, _usual_values=usual, is_thinned_=False)

    def _labels(self) -> None:
        return None

    def _state(self) -> Record:
        state = Record(super()._state(), limit=self.limit_)
        if self.is_thinned_:
            state["usual_values"] = list(map(list, self._usual_values.items()))
        return state

    def _restore(self, columns: Columns, state: Record) -> None:
        self._keep_rows(
            *self._saved_rows(columns, state), check_number("limit", state["limit"], -inf)
        )
        if "usual_values" in state:
            self.is_thinned_ = True
            self._usual_values = {at: list(values) for at, values in state["usual_values"]}
            check_positions(list(self._usual_values), columns.width)


def _is_same(a: Any, b: Any) -> bool:
    numbers = isinstance(a, (int, float)) and isinstance(b, (int, float))
    return bool(a == b or (numbers and is_rounding(abs(a - b), a)))
