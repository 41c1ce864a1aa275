"""The centre of a group of rows: its mean, median, mode or mean direction."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import accumulate
from math import frexp, fsum, inf, isfinite, ldexp, sqrt, ulp
from operator import add, mul, neg
from typing import Any, NamedTuple

from .data.cells import ANY, Row, all_finite, check_numbers, check_vector
from .data.columns import pick
from .data.labels import check_comparable, grouped, in_order
from .data.target import Target
from .errors import CentroidsimError, require
from .formulas import unit
from .metrics import Center


class Total(NamedTuple):
    """A count of rows and, for each column, the count and the sum of its values. Gaps are skipped.

    Each sum is a float and the part that rounding left out of it, 28 digits or more in all. So rows
    can be added in any order, or taken out again, and the mean is still the nearest float.
    """

    size: float
    counts: Sequence[float]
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

    @classmethod
    def of_mean(cls, mean: Row, size: float) -> Total:
        """The total of so many rows that have this mean."""
        return cls(size, [size] * len(mean), [(size * x, 0.0) for x in mean])

    @classmethod
    def weighted(cls, rows: Sequence[Row], weights: Sequence[float]) -> Total:
        """The total of rows that each count as so many."""
        columns = [
            [(x, w) for x, w in zip(column, weights) if x is not None] for column in zip(*rows)
        ]
        counts = [fsum(w for _, w in column) for column in columns]
        return cls(
            fsum(weights), counts, [_add_up([x * w for x, w in column]) for column in columns]
        )

    def check(self, width: int) -> None:
        """Refuse a saved total that is damaged, or that is not for rows of this width."""
        size, *counts = check_numbers([self.size, *self.counts], width + 1)
        require(size > 0 and all(0 <= count <= size for count in counts), "bad counts")
        require(len(self.sums) == width == len(self.mean()), "bad sums")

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
            top, bottom = count.as_integer_ratio()
            means.append((a * d + c * b) * bottom / (b * d * top) if count else None)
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


def class_totals(rows: Sequence[Row], target: Target, has_gaps: bool = False) -> dict[Any, Total]:
    """The total of each class's rows."""
    labels, _, weights = target
    classes = grouped(rows, labels)
    if weights:
        return {c: Total.weighted(classes[c], own) for c, own in grouped(weights, labels).items()}
    return {label: Total.of(own, has_gaps) for label, own in classes.items()}


def merged(ours: dict[Any, Total], theirs: dict[Any, Total]) -> dict[Any, Total]:
    """Each class's total over both."""
    check_comparable(ours, theirs)
    both = {label: ours[label].merge(theirs[label]) for label in ours.keys() & theirs.keys()}
    return {**ours, **theirs, **both}


def class_means(totals: Sequence[Total]) -> list[Row]:
    """Each class's mean. Where a class has no value, it takes the mean of the whole column."""
    means: list[Row] = [total.mean() for total in totals]
    if all(all(total.counts) for total in totals):
        return means
    overall = reduce(Total.merge, totals).mean()
    return [filled(row, overall) for row in means]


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


def mean_and_deviation(
    values: Sequence[float], weights: Sequence[float] | None = None
) -> tuple[float, float]:
    """The mean and the standard deviation. Neither depends on the order of the values."""
    size = max(max(values), -min(values))
    if not 0 < size < inf:
        return size, size
    # A power of 2 scales exactly, and keeps the squares from overflowing or vanishing.
    scale = ldexp(1.0, frexp(size)[1] - 1)
    shrunk, count = [x / scale for x in values], fsum(weights) if weights else len(values)
    centre = fsum(map(mul, weights, shrunk) if weights else shrunk) / count
    squares = [(d := x - centre) * d for x in shrunk]
    return centre * scale, sqrt(
        fsum(map(mul, weights, squares) if weights else squares) / count
    ) * scale


def tame_range(ordered: Sequence[float]) -> tuple[float, float]:
    """The least and greatest of some sorted values, leaving out any glitches.

    Those are at most a twentieth at either end, and lie beyond a gap twice as wide as the others.
    """
    first = min(len(ordered) // 20 + 1, len(ordered) // 8)
    last, ends = len(ordered) - 1 - first, []
    for at, other, step in (first, last, -1), (last, first, 1):
        while 0 <= at + step < len(ordered):
            span = abs(ordered[at] - ordered[other])
            if span and abs(ordered[at + step] - ordered[at]) > 2 * span:
                break
            at += step
        ends.append(ordered[at])
    return ends[0], ends[1]


def glitch_rows(rows: Sequence[Row]) -> set[int]:
    """The numbers of the rows that have a value outside its column's `tame_range`."""
    found: set[int] = set()
    for column in zip(*rows):
        if (known := present(column)) and all_finite(known):
            low, high = tame_range(known := sorted(known))
            if (low, high) != (known[0], known[-1]):
                found.update(
                    at for at, x in enumerate(column) if x is not None and not low <= x <= high
                )
    return found


def is_rounding(spread: float, size: float) -> bool:
    """Whether values of this size differ by no more than rounding, as 0.3 and 0.1 + 0.2 do."""
    return spread <= 4 * ulp(size)


def refuse_vast_span(low: float, high: float, column: str | int) -> None:
    """Refuse a column whose values cannot be subtracted from each other."""
    if not isfinite(high - low):
        raise CentroidsimError("it spans more than a float can hold", column=column)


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


def weighted_center(rows: Sequence[Row], weights: Sequence[float], center: Center) -> Row:
    """The centre of rows that each count as so many."""
    if not isinstance(center, str):
        raise CentroidsimError(
            "a metric's own center cannot take weights", "leave out {sample_weight}"
        )
    if center in ("mean", "direction"):
        return Total.weighted(
            list(map(unit, rows)) if center == "direction" else rows, weights
        ).mean()
    found = []
    for column in zip(*rows):
        masses = {x: fsum(own) for x, own in grouped(weights, column).items() if x is not None}
        values = in_order(masses)
        if center == "mode" or not (values and set(map(type, values)) <= {float, int}):
            found.append(max(values, key=masses.__getitem__, default=None))
        elif center == "median":
            below = list(accumulate(map(masses.__getitem__, values)))
            ends = bisect_left(below, below[-1] / 2), bisect_right(below, below[-1] / 2)
            found.append(middle([values[at] for at in ends]))
        else:
            found += Total.weighted([[x] for x in column], weights).mean()
    return found


def class_centers(
    rows: Sequence[Row],
    labels: Sequence[Any],
    center: Center,
    has_gaps: bool,
    weights: Sequence[float] | None = None,
) -> dict[Any, Row]:
    """Each class's centre. A centre that cannot skip gaps sees them filled."""

    def of(among: Sequence[int], kind: Center) -> Row:
        own = pick(rows, among)
        return weighted_center(own, pick(weights, among), kind) if weights else center_of(own, kind)

    members = grouped(range(len(rows)), labels)
    if not has_gaps:
        return {label: of(own, center) for label, own in members.items()}
    skips_gaps = center in ("median", "mode", "typical")
    overall = of(range(len(rows)), center if skips_gaps else "typical")
    rows = rows if skips_gaps else [filled(row, overall) for row in rows]
    return {label: filled(of(own, center), overall) for label, own in members.items()}


_CENTERS: dict[str, Callable[[Sequence[Row]], Row]] = {
    "mean": mean,
    "median": median,
    "mode": mode,
    "direction": direction,
    "typical": typical,
}
