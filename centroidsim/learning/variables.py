"""What can be made of each column before any label is looked at."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import repeat
from math import isfinite, sqrt
from typing import Any, NamedTuple

from ..averages import commonest, is_rounding, mean_and_deviation, middle, present
from ..data.cells import Row, all_finite, quoted_numbers
from ..data.dataset import Dataset
from ..data.labels import in_order
from ..errors import CentroidsimError
from .features import Feature, category, curve

_KNOTS = 17
MOST_INDICATORS = 24
# A column gets a flag for its gaps if they are more than this share of it.
_GAPS_TO_FLAG = 0.02
# Values further than this many standard deviations from the mean count as that far.
_CLIP = 4.0


class Variable(NamedTuple):
    """A column, or the flag for its gaps, in the forms that the learned distances use.

    `plain` is the number in standard deviations, or a 0/1 feature for each category. `bent` is
    features whose weighted sum can follow a curve. `single` is the variable as one number, if it
    can be one, and `groups` gives each row's category or range of values.
    """

    column: int
    plain: list[Feature]
    bent: list[Feature]
    single: Feature | None
    groups: Sequence[Any]


def typed_columns(data: Dataset) -> tuple[list[Row], set[int]]:
    """The columns of a checked table, and the positions of those that hold categories."""
    columns: list[Row] = list(zip(*data.X))
    text = set(data.text_columns())
    for at, column in enumerate(columns):
        if at not in text:
            columns[at] = column if all_finite(column) else data.number_column(at)
        elif not data.source:
            commonest(column)
            numbers = quoted_numbers(column)
            if len(numbers) > 30 or not all(map(float.is_integer, numbers)):
                problem = "it holds numbers as text, which would count as categories"
                raise CentroidsimError(
                    problem,
                    "convert them, as in [[float(x) for x in row] for row in X]",
                    column=data.layout.key(at),
                )
    return columns, text


def variables_of(data: Dataset, bins: int, for_trend: bool) -> tuple[list[Row], list[Variable]]:
    """A table's columns and their variables. A constant column has none."""
    columns, text = typed_columns(data)
    variables: list[Variable] = []
    for at, column in enumerate(columns):
        if at in text:
            variables += _categories(at, column)
            continue
        values = sorted(present(column) if data.has_gaps else column)
        if values and not is_rounding(values[-1] - values[0], values[-1]):
            if not isfinite(values[-1] - values[0]):
                raise CentroidsimError(
                    "it spans more than a float can hold", column=data.layout.key(at)
                )
            variables.append(_number(at, column, values, bins, for_trend))
        if values and len(values) < (1 - _GAPS_TO_FLAG) * len(column):
            flags = [cell is None for cell in column]
            variables.append(_flag(gap_flag(at), flags, 1 - len(values) / len(column)))
    return columns, variables


def gap_flag(at: int) -> Feature:
    """The feature that is 1 where a column has a gap."""
    return Feature("table", at, ([None], [1.0], 0.0))


def category_features(at: int, tally: Mapping[Any, float]) -> list[Feature]:
    """The flags for a column whose categories have these counts. A gap is one like any other."""
    order = sorted(in_order(tally), key=lambda value: -tally[value])
    if len(order) <= 2:
        share = tally[order[0]] / sum(tally.values())
        return [Feature("table", at, (order, [1.0, 0.0], share))] if order[1:] else []
    # Two categories that differ are then 1 apart.
    return [Feature("table", at, ([value], [sqrt(0.5)], 0.0)) for value in order[:MOST_INDICATORS]]


def _categories(at: int, column: Row) -> list[Variable]:
    flags = category_features(at, Counter(column))
    if len(flags) > 1:
        return [Variable(at, flags, flags, None, column)]
    return [_flag(flag, column, flag.arguments[2]) for flag in flags]


def _flag(feature: Feature, groups: Sequence[Any], share: float) -> Variable:
    single = feature.times(1 / sqrt(share * (1 - share)))
    return Variable(feature.column, [feature], [feature], single, groups)


def _number(at: int, column: Row, values: list[float], bins: int, for_trend: bool) -> Variable:
    """`values` holds the column's numbers in order. A gap counts as their median."""
    size, median = len(values), middle(values)
    mean, deviation = mean_and_deviation(values)
    plain = Feature("line", at, (mean, deviation, (median - mean) / deviation))

    def through(knots: list[float], heights: list[float]) -> Feature:
        return Feature("curve", at, (knots, heights, curve([median], knots, heights, 0.0)[0]))

    # Ranks tame a skewed column, and standard scores keep the sizes of its steps. Half of each.
    quantiles = sorted({values[n * (size - 1) // (_KNOTS - 1)] for n in range(_KNOTS)})
    counts = [(bisect_left(values, x), bisect_right(values, x)) for x in quantiles]
    rank_spread = sqrt((1 - sum(((b - a) / size) ** 3 for a, b in counts)) / 12)
    ranks = [((a + b) / (2 * size) - 0.5) / rank_spread for a, b in counts]
    low, high = mean - _CLIP * deviation, mean + _CLIP * deviation
    knots = sorted({low, high, *quantiles})
    scores = [(min(max(x, low), high) - mean) / deviation for x in knots]
    single = through(
        knots, [(r + z) / 2 for r, z in zip(curve(knots, quantiles, ranks, 0.0), scores)]
    )

    bent = [plain if for_trend else single]
    if len(quantiles) > 3 and for_trend:
        # A trend keeps the column's own steps, so that a straight line stays straight.
        for knots in [low, values[size * 3 // 10]], [values[size * 7 // 10], high]:
            bent.append(through(knots, [(x - mean) / deviation for x in knots]))
    elif len(quantiles) > 2:
        bent.append(through(quantiles, [max(rank - 0.6, 0.0) for rank in ranks]))
        bent.append(through(quantiles, [min(rank + 0.6, 0.0) for rank in ranks]))

    edges = sorted({values[n * size // bins] for n in range(1, bins)})
    # A value that fills much of the column, such as 0, gets a range of its own.
    after = [
        bisect_right(values, x)
        for x in edges
        if bisect_right(values, x) - bisect_left(values, x) > size / bins / 2
    ]
    edges = sorted({*edges, *(values[n] for n in after if n < size)})
    cells = column if size == len(column) else category(column, median)
    return Variable(at, [plain], bent, single, list(map(bisect_right, repeat(edges), cells)))
