"""A table made ready for learning, and its folds, which each hold some rows out."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import compress, repeat
from math import sqrt
from operator import mul
from typing import Any, cast

from ..averages import mean_and_deviation
from ..data.cells import Row
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..data.target import Target, one_class
from .algebra import Matrix, inner
from .basic import Category, Feature, Line, NumberFeature
from .mapping import RowMap
from .ordering import column_order, row_order
from .variables import Variable, typed_columns, variables_of

# The covariance of more features than this takes too long, so the most useful ones are kept.
MOST_FEATURES = 96
_MOST_NUMBERS_TO_BEND = 22
MOST_CLASSES_WITH_OWN_SPREAD = 30
NEVER_HELD_OUT = -1


class TrainingSet:
    """Checked rows and their target. `targets` are class numbers, or amounts in deviations.

    `folds` gives each row's fold. Sums are kept for each fold and class, so that all the folds
    share one pass over the rows. Labels play no part in scaling the columns. If it `is_forward`,
    a fold may learn only from those before it.
    """

    def __init__(
        self,
        data: Dataset,
        target: Target,
        folds: Sequence[int] | None = None,
        is_forward: bool = False,
    ) -> None:
        # The classes are numbered by size and then by their first rows, so their names have no say.
        target = target._replace(
            classes=target.classes and [c for c, _ in Counter(target.values).most_common()]
        )
        self.is_forward = is_forward
        self.data, self.target, self.size = data, target, len(data)
        self.is_amounts, self.class_count = target.is_amounts, len(target.classes or [0])
        self.folds = folds or [NEVER_HELD_OUT] * self.size
        self.mean, self.deviation = (
            mean_and_deviation(target.values) if self.is_amounts else (0.0, 1.0)
        )
        self.deviation = self.deviation or 1.0
        self.numbers = target.numbers()
        self.targets = (
            Line(0, self.mean, self.deviation)(self.numbers) if self.is_amounts else self.numbers
        )
        self.classes = [0] * self.size if self.is_amounts else self.numbers
        self.by_class = grouped(range(self.size), zip(self.folds, self.classes))
        few = self.class_count <= MOST_CLASSES_WITH_OWN_SPREAD
        self.blocks = (
            self.by_class if few else grouped(range(self.size), zip(self.folds, repeat(0)))
        )
        # Keeping a feature beside its values keeps its id from being used again.
        self._features: list[Feature] = []
        self._values: dict[int, list[float]] = {}
        self._split: dict[int, list[list[float]]] = {}
        self._sums: dict[int, list[float]] = {}
        self._products: dict[tuple[int, int], list[float]] = {}

    @cached_property
    def columns(self) -> list[Row]:
        """The table, by column."""
        return typed_columns(self.data)

    @cached_property
    def variables(self) -> list[Variable]:
        """What can be made of each column."""
        rows_a_bin = 10 if self.is_amounts else 5 * self.class_count
        bins = min(10, max(3, int(sqrt(self.size / rows_a_bin))))
        places = {at: place for place, at in enumerate(column_order(self.data, self.columns))}
        variables = variables_of(self.data, self.columns, bins, for_trend=self.is_amounts)
        return sorted(variables, key=lambda variable: places[variable.column])

    @cached_property
    def whole(self) -> Fold:
        """All of the rows, with none held out."""
        return WeightedFold(self) if self.target.weights else Fold(self, None)

    def features(self, curved: bool) -> list[NumberFeature]:
        """The features for a covariance. On a wide table, only the first of each curved set."""
        if not curved:
            return [feature for variable in self.variables for feature in variable.plain]
        wide = sum(len(v.curved) > len(v.plain) for v in self.variables) > _MOST_NUMBERS_TO_BEND
        return [f for v in self.variables for f in v.curved[: len(v.plain) if wide else None]]

    def values(self, feature: Feature) -> list[float]:
        """A feature's value in each row."""
        if id(feature) not in self._values:
            self._features.append(feature)
            self._values[id(feature)] = feature(self.columns[feature.column])
        return self._values[id(feature)]

    def coordinates(self, mapping: RowMap, rows: Sequence[int] | None = None) -> list[Row]:
        """The points of these rows, or of all, by column."""
        return mapping.coordinates(
            self.values if rows is None else lambda f: pick(self.values(f), rows)
        )

    def points(self, mapping: RowMap, rows: Sequence[int]) -> list[Row]:
        """The points of these rows."""
        return list(zip(*self.coordinates(mapping, rows))) or [(0.0,)] * len(rows)

    def sums(self, feature: Feature) -> list[float]:
        """A feature's sum over each group of `by_class`."""
        if id(feature) not in self._sums:
            values = self.values(feature)
            self._sums[id(feature)] = [sum(pick(values, rows)) for rows in self.by_class.values()]
        return self._sums[id(feature)]

    def products(self, a: Feature, b: Feature) -> list[float]:
        """The sum of the products of two features, over each of `blocks`."""
        key = id(a), id(b)
        if key not in self._products:
            pairs = zip(self._in_blocks(a), self._in_blocks(b))
            self._products[key] = [sum(map(mul, x, y)) for x, y in pairs]
        return self._products[key]

    def _in_blocks(self, feature: Feature) -> list[list[float]]:
        if id(feature) not in self._split:
            values = self.values(feature)
            self._split[id(feature)] = [pick(values, rows) for rows in self.blocks.values()]
        return self._split[id(feature)]


class Fold:
    """The `rows` of a training set that may be learned from, and those that are `held_out`."""

    def __init__(self, training: TrainingSet, number: int | None) -> None:
        self.training, self.number = training, number
        later = (
            set(range(number, max(training.folds) + 1))
            if training.is_forward and number is not None
            else set()
        )
        self._unseen = {number, *later}
        self.rows = [row for row, fold in enumerate(training.folds) if fold not in self._unseen]
        self.held_out = [row for row, fold in enumerate(training.folds) if fold == number]
        self.targets = pick(training.targets, self.rows)
        tally = Counter(pick(training.classes, self.rows))
        self.counts: list[Any] = [tally[number] for number in range(training.class_count)]
        self._shared: dict[object, object] = {}
        self.weights: dict[tuple[int, int], float] = {}
        """The weight of each variable's features, once they have been learned or settled."""

    def shared[T](self, make: Callable[[Fold], T]) -> T:
        """What a function makes of this fold. It is made once, however many candidates ask."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return cast(T, self._shared[make])

    def class_means(self, feature: Feature) -> list[float]:
        """A feature's mean in each class. It is 0 in a class that has no row here."""
        sums = [0.0] * len(self.counts)
        for (fold, number), total in zip(self.training.by_class, self.training.sums(feature)):
            if fold not in self._unseen:
                sums[number] += total
        return [total / (count or 1) for total, count in zip(sums, self.counts)]

    def covariance(self, features: Sequence[Feature], only: int | None = None) -> Matrix:
        """The lower triangle of the covariance within classes, or within the class `only`."""
        counts = [count * (only in (None, number)) for number, count in enumerate(self.counts)]
        used = [fold not in self._unseen and only in (None, n) for fold, n in self.training.blocks]
        freedom = max(1, sum(counts) - sum(map(bool, counts)))
        means, products = list(map(self.class_means, features)), self.training.products
        matrix = []
        for at, a in enumerate(features):
            sums = list(map(mul, means[at], counts))
            matrix.append(
                [
                    (sum(compress(products(a, b), used)) - sum(map(mul, sums, mean))) / freedom
                    for b, mean in zip(features[: at + 1], means)
                ]
            )
        return matrix

    def with_target(self, feature: Feature) -> float:
        """The covariance of a feature with a numeric target."""
        values = pick(self.training.values(feature), self.rows)
        return (inner(values, self.targets) - sum(values) * sum(self.targets) / len(values)) / len(
            values
        )

    def selected(self, features: list[NumberFeature]) -> list[NumberFeature]:
        """The features or, if there are too many, those that say most about the target."""
        if len(features) <= MOST_FEATURES:
            return features
        scores = [-round(self._explained(feature), 9) for feature in features]
        return pick(
            features, sorted(sorted(range(len(features)), key=scores.__getitem__)[:MOST_FEATURES])
        )

    def _explained(self, feature: Feature) -> float:
        means = self.class_means(feature)
        if self.training.is_amounts:
            between = self.with_target(feature) ** 2
        else:
            overall = inner(means, self.counts) / len(self.rows)
            between = inner([(mean - overall) ** 2 for mean in means], self.counts) / len(self.rows)
        return between / (self.covariance([feature])[0][0] + 1e-6)


class WeightedFold(Fold):
    """All the rows of a training set of classes, each counting as much as its weight."""

    def __init__(self, training: TrainingSet) -> None:
        super().__init__(training, None)
        weights = training.target.weights or []
        members = grouped(self.rows, self.targets)
        self._members = [members[number] for number in range(len(members))]
        self._weights = [pick(weights, rows) for rows in self._members]
        self.counts = list(map(sum, self._weights))
        for variable in self.training.variables:
            at, old = variable.column, variable.plain[0]
            if isinstance(old, Line):
                median = old.offset + old.scale * (old.gap or 0.0)
                mean, deviation = mean_and_deviation(
                    Category(at, median)(training.columns[at]), weights
                )
                variable.plain[0] = Line(at, mean, deviation, (median - mean) / deviation)

    def class_means(self, feature: Feature) -> list[float]:
        values = self.training.values(feature)
        return [
            inner(pick(values, rows), w) / sum(w) for rows, w in zip(self._members, self._weights)
        ]

    def covariance(self, features: Sequence[Feature], only: int | None = None) -> Matrix:
        numbers = range(len(self.counts)) if only is None else [only]
        spreads = []
        for feature in features:
            values, means = self.training.values(feature), self.class_means(feature)
            spreads.append(
                [
                    (values[row] - means[n]) * sqrt(w)
                    for n in numbers
                    for row, w in zip(self._members[n], self._weights[n])
                ]
            )
        # Each class's mean uses up one row: a weight of 1, or that of its lightest row if less.
        freedom = sum(self.counts[n] - min(1.0, *self._weights[n]) for n in numbers) or 1.0
        return [[inner(a, b) / freedom for b in spreads[: at + 1]] for at, a in enumerate(spreads)]


def training_set(data: Dataset, target: Target | None) -> TrainingSet:
    """The training set of a checked table. With no target, all its rows are one class."""
    target = target or one_class(len(data))
    order = row_order(data, target)
    return TrainingSet(data.share(order), target.take(order))
