"""The reduced models that `max_bytes` may choose: a few 8-bit averages in place of the rows."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, sqrt
from operator import itemgetter, sub
from typing import Any, NamedTuple, TypeVar, cast

from ..averages import typical
from ..data.arrays import values_in_kind
from ..data.cells import ANY, MIXED, Row, all_finite
from ..data.checks import check_query, check_table
from ..data.columns import Columns, pick
from ..data.dataset import Dataset
from ..data.labels import check_labels, grouped
from ..errors import check_count, check_positions, require
from ..formulas import squared_euclidean
from ..learning.algebra import backward, cholesky, forward, inner
from ..learning.features import RowMap
from ..learning.metrics import FittedMetric
from ..metrics import euclidean
from ..search.methods import Search
from ..space import Space
from ..unrolled import dots, sums_over
from .explaining import Centroid, centroid_reason
from .knn import with_trend
from .predictors import NO_ANSWER, Answer, Classifier, Predictor, Regressor, saved_categories
from .reasons import Explanation, Known, Place, places_of
from .records import Average, Centers, Lookup, MapRow, Record, Step, Vote
from .voting import average

P = TypeVar("P", bound="PrototypeModel")
NEIGHBORS = 4
"""How many prototypes give an amount."""


class Prototypes(NamedTuple):
    """`points` lie in the space of `mapping`. Each has a target, which is a class number or an
    amount, and stands for `counts` rows, whose usual values are `typical`.

    A class is e times as likely for each `temperature` by which its squared distance is less. An
    amount is added to the row's value on any `trend`.
    """

    mapping: RowMap
    points: Sequence[Row] = ()
    targets: Sequence[Any] = ()
    counts: Sequence[int] = ()
    typical: Sequence[Row] = ()
    temperature: float = 1.0
    trend: RowMap | None = None

    def steps(self, classes: Sequence[Any]) -> list[Step]:
        """How a row is answered. Without classes the answer is an amount."""
        if classes:
            centers = Centers(euclidean, self.points, self.targets, self.counts)
            return [MapRow(self.mapping), centers, Vote(classes)]
        k = min(NEIGHBORS, len(self.points))
        lookup = Lookup(euclidean, self.points, self.targets, k, "linear")
        return [MapRow(self.mapping), lookup, Average(self.trend)]

    def class_squares(self, point: Row, members: Sequence[Sequence[int]]) -> list[float]:
        """The least squared distance to each class, whose prototypes are listed in `members`."""
        squares = sums_over(squared_euclidean, point, self.points)
        return [min(pick(squares, numbers), default=float("inf")) for numbers in members]

    def shares(self, squares: Sequence[float]) -> list[float]:
        """Each class's chance, given its squared distance."""
        least = min(squares)
        odds = [exp((least - square) / self.temperature) for square in squares]
        total = sum(odds)
        return [odd / total for odd in odds]


class PrototypeModel(Predictor):
    """It has no `fit`: `AutoClassifier` and `AutoRegressor` make it, and keep it as `best_`."""

    _prototypes: Prototypes
    _categories: dict[int, list[str]]

    def __init__(self) -> None:
        pass

    def keep(
        self: P,
        columns: Columns,
        prototypes: Prototypes,
        categories: dict[int, list[str]],
        **state: Any,
    ) -> P:
        """Take these prototypes as all that was learned."""
        space = Space(FittedMetric("reduced", columns, prototypes.mapping), columns)
        return self._set_fitted(
            columns, _space=space, _prototypes=prototypes, _categories=categories, **state
        )

    def categories(self) -> dict[int, list[str]]:
        return self._categories

    def examples(self) -> tuple[Sequence[Row], Sequence[float]]:
        """Rows like those of training, and how many each stands for."""
        return self._prototypes.typical, self._prototypes.counts

    def sizes(self) -> tuple[int, int]:
        """How many averages there are, and how many columns are read."""
        mapping, trend = self._prototypes.mapping, self._prototypes.trend or RowMap()
        features = (*mapping.direct, *mapping.mixed, *trend.mixed)
        return len(self._prototypes.points), len({feature.column for feature in features})

    def describe(self) -> list[Step]:
        return self._prototypes.steps(getattr(self, "_classes", ()))

    def _saved_params(self) -> Record:
        return Record()

    def _state(self) -> Record:
        known = self._prototypes
        return Record(
            mapping=known.mapping.to_data(),
            points=list(map(list, known.points)),
            targets=list(known.targets),
            counts=list(known.counts),
            typical=list(map(list, known.typical)),
            categories=list(map(list, self._categories.items())),
        )

    def _restore_with(
        self, columns: Columns, state: Record, more: dict[str, Any], **own: Any
    ) -> None:
        mapping = RowMap.from_data(state["mapping"], columns.width)
        points = Space(FittedMetric("reduced", columns, mapping), columns).checked_points(
            state["points"]
        )
        counts = [check_count("a count", count) for count in state["counts"]]
        usual = check_table(state["typical"], columns, ANY).X
        require(len(points) == len(state["targets"]) == len(counts) == len(usual), "bad prototypes")
        categories = saved_categories(state["categories"], columns.width)
        self.keep(
            columns,
            Prototypes(mapping, points, state["targets"], counts, usual, **more),
            categories,
            **own,
        )


class PrototypeClassifier(PrototypeModel, Classifier):
    """Classify a row by the nearest of a few averages for each class."""

    @values_in_kind
    def predict_proba(self, X: Any) -> list[list[float]]:
        """For each row, the chance of each of `classes_`."""
        known, even = self._prototypes, [0.0] * len(self._classes)
        return list(map(known.shares, self._for_each_row(X, self._squares, even)))

    def predict_with_share(self, X: Any) -> list[tuple[Any, float, float]]:
        """Each row's prediction, its distance, and its share in `predict_proba`."""
        return [
            (*self._best(squares), max(self._prototypes.shares(squares)))
            if squares
            else (*NO_ANSWER, 0.0)
            for squares in self._for_each_row(X, self._squares, cast("list[float]", []))
        ]

    def reasons(self, data: Dataset, predictions: list[Any]) -> list[Explanation]:
        known, space = self._prototypes, self._space
        data, usual = space.table(data), space.table(known.typical)
        centroids = [
            Centroid(
                self._classes[number], _place_at(point, near, known.mapping), row, known.mapping
            )
            for number, point, near, row in zip(
                known.targets, known.points, places_of(usual, space), known.typical
            )
        ]
        found = []
        for values, point, query in zip(data.X, space.points(data), places_of(data, space)):
            squares = sums_over(squared_euclidean, point, known.points)
            nearest = (min(numbers, key=squares.__getitem__) for numbers in self._members)
            ranked = sorted(
                ((centroids[at], sqrt(squares[at])) for at in nearest), key=itemgetter(1)
            )
            found.append(centroid_reason(space, values, query, ranked))
        return found

    def _set_fitted(self, columns: Columns, **state: Any) -> PrototypeClassifier:
        targets = state["_prototypes"].targets
        self._members: list[list[int]] = list(grouped(range(len(targets)), targets).values())
        return super()._set_fitted(columns, **state)

    def _squares(self, point: Row) -> list[float]:
        squares = self._prototypes.class_squares(point, self._members)
        require(all_finite(squares), "a value is too large to measure")
        return squares

    def _best(self, squares: list[float]) -> Answer:
        return self._classes[squares.index(min(squares))], sqrt(min(squares))

    def _answer(self, point: Row) -> Answer:
        return self._best(self._squares(point))

    def _state(self) -> Record:
        return Record(
            super()._state(), classes=self._classes, temperature=self._prototypes.temperature
        )

    def _restore(self, columns: Columns, state: Record) -> None:
        classes, targets, temperature = (
            check_labels(state["classes"]),
            state["targets"],
            state["temperature"],
        )
        require(check_positions(targets, len(classes)) == sorted(targets), "bad targets")
        require(len(set(targets)) == len(classes) and 0 < temperature < 1e300, "bad prototypes")
        self._restore_with(columns, state, {"temperature": temperature}, _classes=classes)


class PrototypeRegressor(PrototypeModel, Regressor):
    """Predict an amount as a trend, corrected by the nearest of a few averages."""

    def predict_one(self, x: Any) -> Any:
        return self.predict(check_query(x, self.fitted_columns(), MIXED))[0]

    def predict_with_distance(self, X: Any) -> list[Answer]:
        """Each row's prediction, with the distance to its nearest prototype."""
        data = self._space.table(X)
        return with_trend(super().predict_with_distance(data), self._prototypes.trend, data)

    def reasons(self, data: Dataset, predictions: list[Any]) -> list[Explanation]:
        """Here a column's margin is how far the amount falls back if the column is as usual."""
        data, usual = self._space.table(data), typical(self._prototypes.typical)
        base, titles = self.predict_one(usual), self._space.columns.titles()
        without = [
            self.predict([[*row[:at], value, *row[at + 1 :]] for row in data.X])
            for at, value in enumerate(usual)
        ]
        found = []
        for row, amount, point, others in zip(
            data.X, predictions, self._space.points(data), zip(*without)
        ):
            sign = 1 if amount >= base else -1
            margins = [0.0 if other is None else sign * (amount - other) for other in others]
            distance, at = self._search.nearest(point, 1)[0]
            nearest = [Known(None, distance, self.predict_one(self._prototypes.typical[at]))]
            found.append(Explanation(amount, None, nearest, titles, row, usual, None, margins))
        return found

    def _set_fitted(self, columns: Columns, **state: Any) -> PrototypeRegressor:
        self._search = Search(list(state["_prototypes"].points), euclidean)
        return super()._set_fitted(columns, **state)

    def _answer(self, point: Row) -> Answer:
        amounts = self._prototypes.targets
        distances, numbers = zip(
            *self._search.nearest_with_ties(point, min(NEIGHBORS, len(amounts)))
        )
        return average(distances, pick(amounts, numbers), "linear"), distances[0]

    def _state(self) -> Record:
        trend = self._prototypes.trend
        return Record(super()._state(), trend=trend and trend.to_data())

    def _restore(self, columns: Columns, state: Record) -> None:
        trend = None if state["trend"] is None else RowMap.from_data(state["trend"], columns.width)
        require(all_finite(state["targets"]), "bad targets")
        self._restore_with(columns, state, {"trend": trend})


def _place_at(point: Row, near: Place, mapping: RowMap) -> Place:
    """The place that has this point, with mixed features as near as can be to another's."""
    size, axes = len(mapping.direct), mapping.axes
    if not axes:
        return Place(point[:size])
    lower = cholesky([[inner(a, b) for b in axes[: at + 1]] for at, a in enumerate(axes)])
    missing = list(map(sub, point[size:], dots(near.mixed, axes)))
    shift = dots(backward(lower, forward(lower, missing)), list(zip(*axes)))
    return Place(point[:size], [x + more for x, more in zip(near.mixed, shift)])
