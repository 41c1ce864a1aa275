"""The centre of a group of rows: its mean, median, mode or mean direction."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from math import fsum
from operator import neg
from typing import Any, NamedTuple

from .data.cells import ANY, DIRECTIONS, NUMBERS, CellRule, Row, check_vector
from .data.columns import pick
from .data.labels import check_comparable, in_order
from .errors import CentroidsimError
from .formulas import unit
from .metrics import Center


class Total(NamedTuple):
    """A count of rows and the sum of each column.

    Each sum is a float and the part that rounding left out of it, 28 digits or more in all. So rows
    can be added in any order, or taken out again, and the mean is still the nearest float.
    """

    size: int
    sums: Sequence[Sequence[float]]

    @classmethod
    def zero(cls, width: int) -> Total:
        """The total of no rows."""
        return cls(0, [()] * width)

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Total:
        """The total of these rows."""
        return cls(len(rows), [_add_up(list(column)) for column in zip(*rows)])

    def add(self, rows: Sequence[Row], without: Sequence[Row] = ()) -> Total:
        """The total with more rows put in, and others taken out."""
        columns: Iterable[Sequence[float]] = zip(*rows, *without)
        if without:
            columns = ((*c[: len(rows)], *map(neg, c[len(rows) :])) for c in columns)
        return self._plus(len(rows) - len(without), columns)

    def merge(self, other: Total) -> Total:
        """The total of both."""
        return self._plus(other.size, other.sums)

    def mean(self) -> list[float]:
        """Each sum over the count, rounded once."""
        means = []
        for high, low in self.sums:
            (a, b), (c, d) = high.as_integer_ratio(), low.as_integer_ratio()
            means.append((a * d + c * b) / (b * d * self.size))
        return means

    def _plus(self, size: int, columns: Iterable[Sequence[float]]) -> Total:
        sums = [_add_up([*old, *new]) for old, new in zip(self.sums, columns)]
        return Total(self.size + size, sums)


def _add_up(terms: list[float]) -> tuple[float, float]:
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


def with_rows(totals: dict[Any, Total], groups: dict[Any, list[Row]]) -> dict[Any, Total]:
    """Each class's total, after more rows have come."""
    check_comparable(totals, groups)
    totals = dict(totals)
    for label, rows in groups.items():
        totals[label] = totals[label].add(rows) if label in totals else Total.of(rows)
    return totals


def merged(ours: dict[Any, Total], theirs: dict[Any, Total], order: list[int]) -> dict[Any, Total]:
    """Each class's total over both. `order` says where our columns stand among theirs."""
    check_comparable(ours, theirs)
    totals = dict(ours)
    for label, total in theirs.items():
        total = Total(total.size, pick(total.sums, order))
        totals[label] = totals[label].merge(total) if label in totals else total
    return totals


def mean(rows: Sequence[Row]) -> list[float]:
    """The mean of each column."""
    return Total.of(rows).mean()


def median(rows: Sequence[Row]) -> list[float]:
    """The middle of each column."""
    low, high = (len(rows) - 1) // 2, len(rows) // 2
    ordered = map(sorted, zip(*rows))
    return [c[low] if c[low] == c[high] else c[low] / 2 + c[high] / 2 for c in ordered]


def mode(rows: Sequence[Row]) -> list[Any]:
    """The commonest value of each column; of those that tie, the smallest."""
    try:
        tallies = list(map(Counter, zip(*rows)))
    except TypeError as problem:
        raise CentroidsimError(f"the mode needs cells that can be counted: {problem}") from None
    return [max(in_order(tally), key=tally.__getitem__) for tally in tallies]


def direction(rows: Sequence[Row]) -> list[float]:
    """The mean of the rows, each first scaled to length 1."""
    return mean(list(map(unit, rows)))


def center_of(rows: Sequence[Row], center: Center) -> Row:
    """The centre of that name, or the one that a user's function finds."""
    if isinstance(center, str):
        return {"mean": mean, "median": median, "mode": mode, "direction": direction}[center](rows)
    return check_vector(center([list(row) for row in rows]), ANY, "the metric's centre")


def cells_for(center: Center, cells: CellRule) -> CellRule:
    """What rows must hold to suit both a metric's `cells` and this centre."""
    if center == "direction":
        return DIRECTIONS
    return NUMBERS if center in ("mean", "median") and not cells.numeric else cells
