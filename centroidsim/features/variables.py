"""What can be made of each column before any label is looked at."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import repeat
from math import sqrt
from typing import Any, NamedTuple

from ..averages import is_rounding, mean_and_deviation, middle, present, refuse_vast_span
from ..data.cells import Row, all_finite, is_hashable, quoted_numbers
from ..data.dataset import Dataset
from ..errors import CentroidsimError
from .basic import Category, Curve, Line, Lookup, NumberFeature

_KNOTS = 17
MOST_INDICATORS = 24
# A column gets a flag for its gaps if they are more than this share of it.
_GAPS_TO_FLAG = 0.02
# Values further than this many standard deviations from the mean count as that far.
_CLIP = 4.0


class Variable(NamedTuple):
    """A column, or the flag for its gaps, in the forms that the learned distances use.

    `plain` is the number in standard deviations, or a 0/1 feature for each category. `curved` is
    features whose weighted sum can follow a curve. `single` is the variable as one number, if it
    can be one, and `groups` gives each row's category or range of values.
    """

    column: int
    plain: list[NumberFeature]
    curved: list[NumberFeature]
    single: NumberFeature | None
    groups: Sequence[Any]


def typed_columns(data: Dataset) -> list[Row]:
    """The columns of a checked table, each of which must hold numbers or else categories."""
    columns: list[Row] = list(zip(*data.X))
    text = set(data.text_columns())
    for at, column in enumerate(columns):
        if at not in text:
            columns[at] = column if all_finite(column) else data.number_column(at)
        elif not data.source:
            if not is_hashable(column):
                raise CentroidsimError(
                    "it holds cells, such as lists, that cannot be categories",
                    column=data.layout.key(at),
                )
            numbers = quoted_numbers(column)
            if len(numbers) > 30 or not all(map(float.is_integer, numbers)):
                problem = "it holds numbers as text, which would count as categories"
                raise CentroidsimError(
                    problem,
                    "convert them, as in [[float(x) for x in row] for row in X]",
                    column=data.layout.key(at),
                )
    return columns


def variables_of(data: Dataset, columns: list[Row], bins: int, for_trend: bool) -> list[Variable]:
    """The variables of a table's `typed_columns`. A constant column has none."""
    text = set(data.text_columns())
    variables: list[Variable] = []
    for at, column in enumerate(columns):
        if at in text:
            variables += _categories(at, column)
            continue
        values = sorted(present(column) if data.has_gaps else column)
        if values and not is_rounding(values[-1] - values[0], values[-1]):
            refuse_vast_span(values[0], values[-1], data.layout.key(at))
            variables.append(_number(at, column, values, bins, for_trend))
        if values and len(values) < (1 - _GAPS_TO_FLAG) * len(column):
            flags = [cell is None for cell in column]
            variables.append(_flag(gap_flag(at), flags, 1 - len(values) / len(column)))
    return variables


def gap_flag(at: int) -> NumberFeature:
    """The feature that is 1 where a column has a gap."""
    return Lookup(at, [None], [1.0], 0.0)


def category_features(at: int, tally: Mapping[Any, float]) -> list[Lookup]:
    """The flags for a column whose categories have these counts. A gap is one like any other."""
    order = sorted(tally, key=lambda value: -tally[value])
    if len(order) <= 2:
        share = tally[order[0]] / sum(tally.values())
        return [Lookup(at, order, [1.0, 0.0], share)] if order[1:] else []
    # Two categories that differ are then 1 apart.
    return [Lookup(at, [value], [sqrt(0.5)], 0.0) for value in order[:MOST_INDICATORS]]


def _categories(at: int, column: Row) -> list[Variable]:
    flags = category_features(at, Counter(column))
    if len(flags) > 1:
        return [Variable(at, [*flags], [*flags], None, column)]
    return [_flag(flag, column, flag.other) for flag in flags]


def _flag(feature: NumberFeature, groups: Sequence[Any], share: float) -> Variable:
    single = feature.times(1 / sqrt(share * (1 - share)))
    return Variable(feature.column, [feature], [feature], single, groups)


def _number(at: int, column: Row, values: list[float], bins: int, for_trend: bool) -> Variable:
    """`values` holds the column's numbers in order. A gap counts as their median."""
    size, median = len(values), middle(values)
    mean, deviation = mean_and_deviation(values)
    plain = Line(at, mean, deviation, (median - mean) / deviation)

    def through(knots: list[float], heights: list[float]) -> NumberFeature:
        curve = Curve(at, knots, heights)
        return curve.with_gap(curve([median])[0])

    # Ranks tame a skewed column, and standard scores keep the sizes of its steps. Half of each.
    quantiles = sorted({values[n * (size - 1) // (_KNOTS - 1)] for n in range(_KNOTS)})
    counts = [(bisect_left(values, x), bisect_right(values, x)) for x in quantiles]
    rank_spread = sqrt((1 - sum(((b - a) / size) ** 3 for a, b in counts)) / 12)
    ranks = [((a + b) / (2 * size) - 0.5) / rank_spread for a, b in counts]
    low, high = mean - _CLIP * deviation, mean + _CLIP * deviation
    knots = sorted({low, high, *quantiles})
    scores = [(min(max(x, low), high) - mean) / deviation for x in knots]
    single = through(
        knots, [(r + z) / 2 for r, z in zip(Curve(at, quantiles, ranks)(knots), scores)]
    )

    curved = [plain if for_trend else single]
    if len(quantiles) > 3 and for_trend:
        # A trend keeps the column's own steps, so that a straight line stays straight.
        for knots in [low, values[size * 3 // 10]], [values[size * 7 // 10], high]:
            curved.append(through(knots, [(x - mean) / deviation for x in knots]))
    elif len(quantiles) > 2:
        curved.append(through(quantiles, [max(rank - 0.6, 0.0) for rank in ranks]))
        curved.append(through(quantiles, [min(rank + 0.6, 0.0) for rank in ranks]))

    edges = sorted({values[n * size // bins] for n in range(1, bins)})
    # A value that fills much of the column, such as 0, gets a range of its own.
    after = [
        bisect_right(values, x)
        for x in edges
        if bisect_right(values, x) - bisect_left(values, x) > size / bins / 2
    ]
    edges = sorted({*edges, *(values[n] for n in after if n < size)})
    cells = column if size == len(column) else Category(at, median)(column)
    return Variable(at, [plain], curved, single, list(map(bisect_right, repeat(edges), cells)))
