"""k nearest neighbours: the nearest training rows vote on a class, or are averaged."""

from __future__ import annotations

from collections import Counter
from math import fsum
from typing import TYPE_CHECKING, Any, cast

from ..data.arrays import notes_arrays, values_in_kind
from ..data.cells import Row, all_finite
from ..data.checks import check_query, check_table, labelled
from ..data.columns import Columns, pick
from ..data.dataset import Dataset
from ..data.labels import check_labels, numbered
from ..errors import check_choice, check_number, require
from ..metrics import Metric, resolve
from ..reading.tasks import with_amounts
from ..space import Space
from .neighbors import NeighborModel
from .predictors import NO_ANSWER, Answer, Classifier, Regressor
from .records import Average, Record, Step, Vote
from .voting import average, tally, winner

if TYPE_CHECKING:
    from ..learning.features import RowMap
    from ..learning.study import Part


class KNeighborsClassifier(NeighborModel, Classifier):
    """Classify a row by the vote of its k nearest rows, and of any that tie with the k-th.

    A vote counts 1, or 1 / distance with `weights="distance"`. With "linear" it falls evenly to
    almost nothing at the k-th distance. Of classes with equal votes, the one with the nearest
    neighbour wins, and then the first of `classes_`. `class_weight="balanced"` gives a rare class
    as many votes in all as a common one.

    >>> KNeighborsClassifier(3).fit([[1], [2], [4], [9]], list("aabb")).predict_one([4])
    'a'
    """

    _class_weights: list[float]

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        metric: str | Metric = "euclidean",
        weights: str = "uniform",
        class_weight: str | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.weights = weights
        self.class_weight = class_weight
        self.n_jobs = n_jobs

    @notes_arrays
    def fit(self, X: Any, y: Any = None) -> KNeighborsClassifier:
        """Keep and index the rows."""
        metric = resolve(self.metric)
        data, labels = labelled(check_table(X, cells=metric.cells), y)
        return self._keep_classes(Space.of(data, metric, labels), data, labels)

    def _answer(self, point: Row) -> Answer:
        """The class with most votes, and the distance to its nearest row."""
        distances, classes = self._neighbors(point)
        votes = tally(distances, classes, self.weights, self._class_weights)
        distance, number = winner(votes, distances, classes, self._space.metric.slack)
        return self._classes[number], distance

    @values_in_kind
    def predict_proba(self, X: Any) -> list[list[float]]:
        """For each row, each class's share of the vote, in the order of `classes_`."""
        self._fitted_space()
        numbers, counts = range(len(self._classes)), Counter(self._targets)
        found = self._for_each_row(X, self._votes, cast(Any, (counts,)))
        return [[votes.get(n, 0.0) / fsum(votes.values()) for n in numbers] for votes, *_ in found]

    def predict_with_share(self, X: Any) -> list[tuple[Any, float, float]]:
        """Each row's prediction, its distance, and its share of the vote."""
        return self._for_each_row(X, self._answer_with_share, (*NO_ANSWER, 0.0))

    def _answer_with_share(self, point: Row) -> tuple[Any, float, float]:
        votes, distances, classes = self._votes(point)
        distance, number = winner(votes, distances, classes, self._space.metric.slack)
        return self._classes[number], distance, votes[number] / fsum(votes.values())

    def describe(self) -> list[Step]:
        return [*self._lookup(), Vote(self._classes, self._class_weights)]

    def _votes(self, point: Row) -> tuple[dict[int, float], list[float], list[int]]:
        distances, classes = self._neighbors(point)
        return tally(distances, classes, self.weights, self._class_weights), distances, classes

    def _keep_classes(self, space: Space, data: Dataset, labels: list[Any]) -> KNeighborsClassifier:
        check_choice("class_weight", self.class_weight, (None, "balanced"))
        classes, numbers = numbered(labels)
        counts = Counter(numbers if self.class_weight else ())
        weights = [1 / counts[number] for number in range(len(counts))]
        return self._keep(
            space, data, numbers, _classes=classes, _class_weights=weights, _precisions=None
        )

    def _labels(self) -> list[Any]:
        return pick(self._classes, self._targets)

    def _restore(self, columns: Columns, state: Record) -> None:
        space, data = self._saved_rows(columns, state)
        self._keep_classes(space, data, check_labels(state["labels"], len(data)))


class KNeighborsRegressor(NeighborModel, Regressor):
    """Predict an amount as the mean of the k nearest rows' amounts, with any that tie.

    With a `trend` of 1, each neighbour is first corrected for how it differs from the query, as a
    valuer adjusts the prices of comparable houses. 0.5 makes half of that correction.

    >>> KNeighborsRegressor(2).fit([[1], [2], [4]], [10, 20, 40]).predict_one([3.5])
    30.0
    """

    _amounts: list[float]
    _trend: RowMap | None

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        metric: str | Metric = "euclidean",
        weights: str = "uniform",
        trend: float = 0.0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.weights = weights
        self.trend = trend
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None, *, part: Part | None = None) -> KNeighborsRegressor:
        """Keep and index the rows. `part` spares studying them again for the trend."""
        metric, share = resolve(self.metric), check_number("trend", self.trend)
        data, amounts = with_amounts(check_table(X, cells=metric.cells), y)
        correction = None
        if share:
            from ..learning.linear import trend
            from ..learning.study import study_of

            part = part or study_of(data, amounts, numeric=True).part()
            correction = trend(part).stretched(share * part.study.deviation)
        return self._keep_amounts(Space.of(data, metric, amounts, True), data, amounts, correction)

    def _answer(self, point: Row) -> Answer:
        """The neighbours' mean, less any trend, and the distance to the nearest of them."""
        distances, amounts = self._neighbors(point)
        return average(distances, amounts, self.weights), distances[0]

    def predict_one(self, x: Any) -> Any:
        space = self._fitted_space()
        return self.predict(check_query(x, space.columns, space.cells))[0]

    def predict_with_distance(self, X: Any) -> list[Answer]:
        """Each row's prediction, with the distance to its nearest neighbour."""
        data = self._fitted_space().table(X)
        return with_trend(super().predict_with_distance(data), self._trend, data)

    def describe(self) -> list[Step]:
        return [*self._lookup(), Average(self._trend)]

    def _keep_amounts(
        self, space: Space, data: Dataset, amounts: list[float], trend: RowMap | None
    ) -> KNeighborsRegressor:
        rests = (
            [a - level for a, (level,) in zip(amounts, trend.points(data))] if trend else amounts
        )
        return self._keep(space, data, rests, _amounts=amounts, _trend=trend)

    def _labels(self) -> list[Any]:
        return self._amounts

    def _state(self) -> Record:
        return Record(super()._state(), trend=self._trend and self._trend.to_data())

    def _restore(self, columns: Columns, state: Record) -> None:
        from ..learning.features import RowMap

        space, data = self._saved_rows(columns, state)
        trend = None if state["trend"] is None else RowMap.from_data(state["trend"], columns.width)
        require(all_finite(state["labels"]) and len(state["labels"]) == len(data), "bad labels")
        self._keep_amounts(space, data, list(map(float, state["labels"])), trend)


def with_trend(answers: list[Answer], trend: RowMap | None, data: Dataset) -> list[Answer]:
    """The answers for some rows, with each row's value on any trend added."""
    if not trend:
        return answers
    pairs = zip(answers, trend.points(data))
    return [(rest if rest is None else rest + level, d) for (rest, d), (level,) in pairs]
