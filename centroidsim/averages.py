"""The centre of a group of rows: its mean, median, mode or mean direction."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from itertools import chain
from math import frexp, fsum, inf, ldexp, sqrt, ulp
from operator import add, neg
from typing import Any, NamedTuple

from .data.cells import ANY, Row, check_vector
from .data.labels import check_comparable, in_order
from .errors import CentroidsimError
from .formulas import unit
from .metrics import Center


class Total(NamedTuple):
    """A count of rows and, for each column, the count and the sum of its values. Gaps are skipped.

    Each sum is a float and the part that rounding left out of it, 28 digits or more in all. So rows
    can be added in any order, or taken out again, and the mean is still the nearest float.
    """

    size: int
    counts: Sequence[int]
    sums: Sequence[Sequence[float]]

    @classmethod
    def zero(cls, width: int) -> Total:
        """The total of no rows."""
        return cls(0, [0] * width, [(0.0, 0.0)] * width)

    @classmethod
    def of(cls, rows: Sequence[Row], has_gaps: bool = False) -> Total:
        """The total of these rows."""
        columns = [present(c) for c in zip(*rows)] if has_gaps else list(zip(*rows))
        return cls(len(rows), list(map(len, columns)), list(map(_add_up, columns)))

    def move(self, joined: Sequence[Row], left: Sequence[Row]) -> Total:
        """The total after some rows with no gaps have joined, and others have left."""
        size, cut = self.size + len(joined) - len(left), len(joined)
        columns = zip(self.sums, zip(*joined, *left))
        sums = [_add_up((*old, *new[:cut], *map(neg, new[cut:]))) for old, new in columns]
        return Total(size, [size] * len(sums), sums)

    def merge(self, other: Total) -> Total:
        """The total of both."""
        sums = [_add_up((*ours, *theirs)) for ours, theirs in zip(self.sums, other.sums)]
        return Total(self.size + other.size, list(map(add, self.counts, other.counts)), sums)

    def mean(self) -> list[Any]:
        """Each sum over its count, rounded once. It is None for a column with no value."""
        means = []
        for count, (high, low) in zip(self.counts, self.sums):
            (a, b), (c, d) = high.as_integer_ratio(), low.as_integer_ratio()
            means.append((a * d + c * b) / (b * d * count) if count else None)
        return means


def _add_up(terms: Sequence[float]) -> tuple[float, float]:
    try:
        # A rough sum is far quicker than `fsum`, and as good a start unless the terms cancel.
        high = sum(terms, 0.0)
        low = fsum([*terms, -high])
        if not abs(low) < abs(high) * 1e-12:
            high = fsum(terms)
            low = fsum([*terms, -high])
    except OverflowError:
        # Past 1e308 only a whole number can hold the sum, and fractions are far below its digits.
        return sum(map(int, terms)), 0.0
    return high + low, low - ((high + low) - high)


def class_totals(classes: Mapping[Any, list[Row]], has_gaps: bool = False) -> dict[Any, Total]:
    """The total of each class's rows."""
    return {label: Total.of(rows, has_gaps) for label, rows in classes.items()}


def merged(ours: dict[Any, Total], theirs: dict[Any, Total]) -> dict[Any, Total]:
    """Each class's total over both."""
    check_comparable(ours, theirs)
    both = {label: ours[label].merge(theirs[label]) for label in ours.keys() & theirs.keys()}
    return {**ours, **theirs, **both}


def class_means(totals: dict[Any, Total]) -> dict[Any, Row]:
    """Each class's mean. Where a class has no value, it takes the mean of the whole column."""
    means: dict[Any, Row] = {label: total.mean() for label, total in totals.items()}
    if all(all(total.counts) for total in totals.values()):
        return means
    overall = reduce(Total.merge, totals.values()).mean()
    return {label: filled(row, overall) for label, row in means.items()}


def present(column: Iterable[Any]) -> list[Any]:
    """The values of a column, without its gaps."""
    return [value for value in column if value is not None]


def filled(row: Row, others: Row) -> Row:
    """A row with the values of another in its gaps, or 0 where both have a gap."""
    return tuple([x if x is not None else 0.0 if y is None else y for x, y in zip(row, others)])


def mean(rows: Sequence[Row], has_gaps: bool = False) -> list[Any]:
    """The mean of each column."""
    return Total.of(rows, has_gaps).mean()


def median(rows: Sequence[Row]) -> list[Any]:
    """The middle of each column."""
    return [middle(sorted(present(column))) for column in zip(*rows)]


def middle(ordered: Sequence[float]) -> Any:
    """The median of sorted values, or None if there are none."""
    if not ordered:
        return None
    low, high = ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]
    return low if low == high else low / 2 + high / 2


def mean_and_deviation(values: Sequence[float]) -> tuple[float, float]:
    """The mean and the standard deviation. Neither depends on the order of the values."""
    size = max(max(values), -min(values))
    if not 0 < size < inf:
        return size, size
    # A power of 2 scales exactly, and keeps the squares from overflowing or vanishing.
    scale = ldexp(1.0, frexp(size)[1] - 1)
    shrunk = [x / scale for x in values]
    centre = fsum(shrunk) / len(values)
    return centre * scale, sqrt(fsum([(d := x - centre) * d for x in shrunk]) / len(values)) * scale


def is_rounding(spread: float, size: float) -> bool:
    """Whether values of this size differ by no more than rounding, as 0.3 and 0.1 + 0.2 do."""
    return spread <= 4 * ulp(size)


def mode(rows: Sequence[Row]) -> list[Any]:
    """The commonest value of each column."""
    return list(map(commonest, zip(*rows)))


def commonest(column: Iterable[Any]) -> Any:
    """The value that occurs most; of those that tie, the smallest. None if there are only gaps."""
    try:
        tally = Counter(column)
    except TypeError as problem:
        raise CentroidsimError(f"the mode needs cells that can be counted: {problem}") from None
    del tally[None]
    return max(in_order(tally), key=tally.__getitem__, default=None)


def typical(rows: Sequence[Row]) -> list[Any]:
    """The mean of each column of numbers, and the commonest value of any other."""
    columns = [present(column) for column in zip(*rows)]
    return [
        Total(0, [len(c)], [_add_up(c)]).mean()[0]
        if set(map(type, c)) <= {float, int}
        else commonest(c)
        for c in columns
    ]


def direction(rows: Sequence[Row]) -> list[float]:
    """The mean of the rows, each first scaled to length 1."""
    return mean(list(map(unit, rows)))


def center_of(rows: Sequence[Row], center: Center) -> Row:
    """The centre of that name, or the one that a user's function finds."""
    if isinstance(center, str):
        return _CENTERS[center](rows)
    return check_vector(center([list(row) for row in rows]), ANY, "the metric's centre")


def class_centers(
    classes: Mapping[Any, list[Row]], center: Center, has_gaps: bool
) -> dict[Any, Row]:
    """Each class's centre. A centre that cannot skip gaps sees them filled."""
    if not has_gaps:
        return {label: center_of(rows, center) for label, rows in classes.items()}
    everything = list(chain.from_iterable(classes.values()))
    if center in ("median", "mode", "typical"):
        overall = center_of(everything, center)
        return {label: filled(center_of(rows, center), overall) for label, rows in classes.items()}
    overall = typical(everything)
    return {
        label: center_of([filled(r, overall) for r in rows], center)
        for label, rows in classes.items()
    }


_CENTERS: dict[str, Callable[[Sequence[Row]], Row]] = {
    "mean": mean,
    "median": median,
    "mode": mode,
    "direction": direction,
    "typical": typical,
}
