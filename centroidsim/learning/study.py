"""A table made ready for learning, and its parts: the rows that one fold may learn from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import compress, repeat
from math import inf, sqrt
from operator import mul
from typing import Any

from ..averages import mean_and_deviation
from ..data.cells import Row, holds_text
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import grouped, numbered, sort
from .algebra import Matrix, inner
from .features import Feature, category, line
from .variables import variables_of

# The covariance of more features than this takes too long, so the most telling ones are kept.
MOST_FEATURES = 96
_MOST_NUMBERS_TO_BEND = 22
MOST_CLASSES_WITH_OWN_SPREAD = 30


class Study:
    """Checked rows and their targets: class numbers from 0, or with `numeric` any numbers.

    `folds` gives each row's fold. Sums are kept for each fold and class, so that all the parts
    share one pass over the rows. Labels play no part in scaling the columns.
    """

    def __init__(
        self,
        data: Dataset,
        targets: Sequence[Any],
        numeric: bool = False,
        folds: Sequence[int] | None = None,
    ) -> None:
        self.numeric, self.size = numeric, len(data)
        self.class_count = 1 if numeric else max(targets) + 1
        self.mean, self.deviation = mean_and_deviation(targets) if numeric else (0.0, 1.0)
        self.deviation = self.deviation or 1.0
        self.targets = line(targets, self.mean, self.deviation, None) if numeric else targets
        self.classes = [0] * self.size if numeric else targets
        self.folds = folds or [0] * self.size
        rows_a_bin = 10 if numeric else 5 * self.class_count
        bins = min(10, max(3, int(sqrt(self.size / rows_a_bin))))
        self.columns, self.variables = variables_of(data, bins, for_trend=numeric)
        self.by_class = grouped(range(self.size), zip(self.folds, self.classes))
        few = self.class_count <= MOST_CLASSES_WITH_OWN_SPREAD
        self.blocks = (
            self.by_class if few else grouped(range(self.size), zip(self.folds, repeat(0)))
        )
        self._values: dict[int, tuple[Feature, list[float]]] = {}
        self._split: dict[int, list[list[float]]] = {}
        self._sums: dict[int, list[float]] = {}
        self._products: dict[tuple[int, int], list[float]] = {}

    def features(self, bent: bool) -> list[Feature]:
        """The features for a covariance. On a wide table, only the first of each bent set."""
        if not bent:
            return [feature for variable in self.variables for feature in variable.plain]
        wide = sum(len(v.bent) > len(v.plain) for v in self.variables) > _MOST_NUMBERS_TO_BEND
        return [f for v in self.variables for f in v.bent[: len(v.plain) if wide else None]]

    def values(self, feature: Feature) -> list[float]:
        """A feature's value in each row."""
        if id(feature) not in self._values:
            # Keeping the feature keeps its id from being used again.
            self._values[id(feature)] = feature, feature.of(self.columns)
        return self._values[id(feature)][1]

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

    def part(self, held_out: int | None = None) -> Part:
        """The rows outside one fold, or all of them."""
        return Part(self, held_out)

    def _in_blocks(self, feature: Feature) -> list[list[float]]:
        if id(feature) not in self._split:
            values = self.values(feature)
            self._split[id(feature)] = [pick(values, rows) for rows in self.blocks.values()]
        return self._split[id(feature)]


class Part:
    """The `rows` of a study that may be learned from, and the `others`, which are held out."""

    def __init__(self, study: Study, held_out: int | None) -> None:
        self.study, self._held_out = study, held_out
        self.rows = [row for row, fold in enumerate(study.folds) if fold != held_out]
        self.others = [row for row, fold in enumerate(study.folds) if fold == held_out]
        self.targets = pick(study.targets, self.rows)
        tally = Counter(pick(study.classes, self.rows))
        self.counts: list[Any] = [tally[number] for number in range(study.class_count)]

    def class_means(self, feature: Feature) -> list[float]:
        """A feature's mean in each class. It is 0 in a class that has no row here."""
        sums = [0.0] * len(self.counts)
        for (fold, number), total in zip(self.study.by_class, self.study.sums(feature)):
            if fold != self._held_out:
                sums[number] += total
        return [total / (count or 1) for total, count in zip(sums, self.counts)]

    def covariance(self, features: Sequence[Feature], only: int | None = None) -> Matrix:
        """The lower triangle of the covariance within classes, or within the class `only`."""
        counts = [count * (only in (None, number)) for number, count in enumerate(self.counts)]
        used = [fold != self._held_out and only in (None, n) for fold, n in self.study.blocks]
        freedom = max(1, sum(counts) - sum(map(bool, counts)))
        means, products = list(map(self.class_means, features)), self.study.products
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
        values = pick(self.study.values(feature), self.rows)
        return (inner(values, self.targets) - sum(values) * sum(self.targets) / len(values)) / len(
            values
        )

    def telling(self, features: list[Feature]) -> list[Feature]:
        """The features or, if there are too many, those that say most about the target."""
        if len(features) <= MOST_FEATURES:
            return features
        scores = [-round(self._explained(feature), 9) for feature in features]
        return pick(
            features, sorted(sorted(range(len(features)), key=scores.__getitem__)[:MOST_FEATURES])
        )

    def _explained(self, feature: Feature) -> float:
        means = self.class_means(feature)
        if self.study.numeric:
            between = self.with_target(feature) ** 2
        else:
            overall = inner(means, self.counts) / len(self.rows)
            between = inner([(mean - overall) ** 2 for mean in means], self.counts) / len(self.rows)
        return between / (self.covariance([feature])[0][0] + 1e-6)


class WeightedPart(Part):
    """All the rows of a checked table, each counting as so many."""

    def __init__(self, data: Dataset, labels: Sequence[Any], weights: Sequence[float]) -> None:
        super().__init__(Study(data, numbered(labels)[1]), None)
        members = grouped(self.rows, self.targets)
        self._members = [members[number] for number in range(len(members))]
        self._weights = [pick(weights, rows) for rows in self._members]
        self.counts = list(map(sum, self._weights))
        for variable in self.study.variables:
            if variable.plain[0].kind == "line":
                cells, old = self.study.columns[variable.column], variable.plain[0].arguments
                median = old[0] + old[1] * old[2]
                mean, deviation = mean_and_deviation(category(cells, median), weights)
                variable.plain[0] = Feature(
                    "line", variable.column, (mean, deviation, (median - mean) / deviation)
                )

    def class_means(self, feature: Feature) -> list[float]:
        values = self.study.values(feature)
        return [
            inner(pick(values, rows), w) / sum(w) for rows, w in zip(self._members, self._weights)
        ]

    def covariance(self, features: Sequence[Feature], only: int | None = None) -> Matrix:
        numbers = range(len(self.counts)) if only is None else [only]
        spreads = []
        for feature in features:
            values, means = self.study.values(feature), self.class_means(feature)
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


def stable_order(data: Dataset, labels: Sequence[Any]) -> list[int]:
    """The row numbers, sorted so that neither the rows' order nor the columns' units matter."""
    columns: list[Row] = [*zip(*data.X), labels]
    for at, column in enumerate(columns):
        if data.has_gaps and None in column:
            columns[at] = category(column, "" if holds_text(column) else -inf)
    return [row[-1] for row in sort(zip(*columns, range(len(data))))]


def study_of(data: Dataset, labels: Sequence[Any] | None, numeric: bool = False) -> Study:
    """The study of a checked table. With no labels, all its rows are one class."""
    targets = [0] * len(data) if labels is None else labels if numeric else numbered(labels)[1]
    order = stable_order(data, targets)
    return Study(data.share(order), pick(targets, order), numeric)
