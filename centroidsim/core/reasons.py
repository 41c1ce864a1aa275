"""Why a model gave its answer, in the user's own columns.

The distance to the runner-up, less that to the winner, is the margin. Each column's part of both
distances is known, so each has its part of the margin.
"""

import re
from collections.abc import Mapping, Sequence
from operator import sub
from typing import Any, NamedTuple

from ..averages import filled
from ..data.cells import Row, all_finite
from ..data.dataset import Dataset
from ..data.notation import to_number
from ..data.quantities import with_unit
from ..errors import listing
from ..features.mapping import RowMap
from ..features.space import Space
from ..formulas import unit
from ..metrics import Distance, euclidean
from ..support.text import printable, short
from ..unrolled import dots

_MOST_COLUMNS_TO_NAME = 3
_SHARE_TO_NAME, _SHARE_TO_NAME_IN_A_MIX = 0.08, 0.35
_LONGEST_VALUE = 60


class Known(NamedTuple):
    """A training row or, if `row` is None, a class's centroid."""

    row: int | None
    distance: float
    label: Any
    name: str | None = None

    @classmethod
    def of(cls, data: Dataset, at: int, distance: float, label: Any) -> Known:
        """The row at this place in the training data."""
        return cls(data.number_of(at), distance, label, data.names[at] if data.names else None)

    def __str__(self) -> str:
        called = self.name or ("the centroid" if self.row is None else f"row {self.row}")
        return f"{called} ({short(self.label)}, at {self.distance:.3g})"


class Explanation(NamedTuple):
    """A prediction with its reason. It prints as a few lines.

    `titles`, `values`, `typical`, `rival` and `margins` each have an item for every column: its
    name, the query's value, the usual values of the winner and the runner-up, and its part of the
    margin. Under Euclidean and Mahalanobis distance, the margin is between squared distances.
    `details` says more about some values, such as which part of a date counted. `shares` says how
    common a category is in the two classes, and `is_commoner` that the winner has far more rows.
    `words` has those that counted most in each column of text.
    """

    prediction: Any
    runner_up: Any
    neighbors: list[Known]
    titles: list[str]
    values: Row
    typical: Row
    rival: Row | None
    margins: list[float]
    confidence: float | None = None
    details: Mapping[int, str] = {}
    shares: Mapping[int, Sequence[float]] = {}
    is_commoner: bool = False
    words: Mapping[int, Sequence[Any]] = {}

    @property
    def columns(self) -> list[tuple[str, float]]:
        """Each column's share of all that speaks for the answer, strongest first."""
        order = self._order()
        gains = [max(0.0, self.margins[at]) for at in order]
        total = sum(gains) or 1.0
        return [(self.titles[at], gain / total) for at, gain in zip(order, gains)]

    @property
    def because(self) -> str:
        """The two or three deciding columns, with their values beside the usual ones."""
        is_outweighed = sum(self.margins) <= 0
        named: list[str] = []
        for at, (_, share) in zip(self._order(), self.columns):
            if not share or len(named) == _MOST_COLUMNS_TO_NAME:
                break
            if self._lead(at) < 0:
                if share >= _SHARE_TO_NAME_IN_A_MIX and not (is_outweighed or self.is_commoner):
                    named.append(f"{self._value(at)}, taken with the other columns")
            elif len(named) < 2 or share >= _SHARE_TO_NAME:
                named.append(self._value(at) + self._beside(at))
        if not any(self.margins):
            # Rows of both classes are just like this one, so only how common its values
            # are can tell.
            best = sorted(self.shares, key=self._lead, reverse=True)[:2]
            named = [self._value(at) + self._beside(at) for at in best if self._lead(at) > 0]
        is_likely = self.confidence is None or self.confidence >= 0.3
        if self.is_commoner and is_likely and (sum(self.margins) < 0 or not named):
            named.insert(
                0,
                f"class {short(self.prediction)} is far commoner than class "
                f"{short(self.runner_up)}",
            )
        return "; ".join(named) or "no single column speaks for it"

    @property
    def nearest(self) -> str:
        """The three nearest rows or centroids, with their labels."""
        return ", ".join(map(str, self.neighbors[:3]))

    def __str__(self) -> str:
        sure = "" if self.confidence is None else f", with confidence {self.confidence:.0%}"
        rival = "" if self.runner_up is None else f"; the runner-up is {short(self.runner_up)}"
        lines = (
            f"{short(self.prediction)}{sure}{rival}",
            f"because: {self.because}",
            f"nearest: {self.nearest}",
        )
        return "\n".join(map(printable, lines))

    def _order(self) -> list[int]:
        return sorted(range(len(self.margins)), key=lambda at: -self.margins[at])

    def _lead(self, at: int) -> float:
        """How much more a value, taken alone, is like the winner's than like the runner-up's."""
        if at in self.shares or at in self.words:
            return self.shares[at][0] - self.shares[at][1] if at in self.shares else 0.0
        sides = self.values[at], self.typical[at], (self.rival or self.typical)[at]
        value, ours, theirs = map(_number_in, sides)
        if value is None or ours is None or theirs is None:
            return -float(sides[0] == sides[2] != sides[1])
        return abs(value - theirs) - abs(value - ours)

    def _value(self, at: int) -> str:
        if self.words.get(at):
            title = (
                "the text" if self.titles[at] == "0" and len(self.titles) == 1 else self.titles[at]
            )
            return f"{title} has {listing(self.words[at])}"
        value = short(self.values[at])
        value = value if len(value) <= _LONGEST_VALUE else value[: _LONGEST_VALUE - 3] + "..."
        return f"{self.titles[at]} is {value}{self.details.get(at, '')}"

    def _beside(self, at: int) -> str:
        """What is usual in a column, as the end of a clause."""
        ours, theirs, usual = short(self.prediction), short(self.runner_up), self.typical[at]
        if at in self.shares:
            return (
                f", as in {self.shares[at][0]:.0%} of class {ours} and {self.shares[at][1]:.0%} "
                f"of class {theirs}"
            )
        if self.rival is None:
            return "" if usual is None else f" (usually {short(usual)})"
        if usual is None or (_number_in(usual) is None and at not in self.details):
            return (
                ""
                if usual is None
                else (
                    f" (usually {usual} in class {ours}, and {short(self.rival[at])} in "
                    f"class {theirs})"
                )
            )
        return f" ({ours} {short(usual)}, {theirs} {short(self.rival[at])})"


def _number_in(value: Any) -> float | None:
    """A number, or the one in a cell that is quoted as it was written."""
    if type(value) is not str:
        return value if all_finite([value]) else None
    found = re.search(r"-?\d[\d,]*\.?\d*(e[-+]?\d+)?", value)
    return found and to_number(re.sub(r",(?=\d{3})", "", found[0]), None)


def with_units(reasons: list[Any], written: Dataset) -> list[Any]:
    """The explanations of some rows, with the units that their file had beside its numbers."""
    units = written.source.of_features(written.source.units) if written.source else {}

    def shown(row: Row) -> Row:
        return [
            with_unit(short(x), units[at]) if at in units and all_finite([x]) else x
            for at, x in enumerate(row)
        ]

    return [
        reason._replace(
            values=shown(row),
            typical=shown(reason.typical),
            rival=reason.rival and shown(reason.rival),
        )
        if reason and units
        else reason
        for reason, row in zip(reasons, written.X)
    ]


class Place(NamedTuple):
    """A row or a centre: its direct values, which are a plain row under a plain metric, and its
    mixed features before any axis is applied."""

    direct: Row
    mixed: Row = ()


def places_of(data: Dataset, space: Space, keep_gaps: bool = False) -> list[Place]:
    """The place of each row of a checked table."""
    if not (space.mapping and space.mapping.axes):
        return [Place(point) for point in space.points(data, keep_gaps)]
    sides = space.mapping.direct, space.mapping.mixed
    return list(
        map(Place, *(RowMap(side).points(data) if side else [()] * len(data) for side in sides))
    )


def distance_parts(
    query: Place, others: Sequence[Place], metric: Distance, mapping: RowMap | None, width: int
) -> list[float]:
    """Each column's part of the mean distance to some places, or of the mean squared distance."""
    parts = [0.0] * width
    sources = [feature.column for feature in mapping.direct] if mapping else range(width)
    has_gaps = None in query.direct
    terms = [
        _terms(filled(query.direct, b) if has_gaps else query.direct, b, metric) for b, _ in others
    ]
    for at, total in zip(sources, map(sum, zip(*terms))):
        parts[at] += total / len(others)
    if mapping and mapping.axes:
        for other in others:
            differences = list(map(sub, query.mixed, other.mixed))
            lengths = dots(differences, mapping.axes)
            # An axis adds its length squared, or its length without its sign.
            factors = lengths if metric.root else [(x > 0) - (x < 0) for x in lengths]
            slopes = dots(factors, list(zip(*mapping.axes)))
            for feature, difference, slope in zip(mapping.mixed, differences, slopes):
                parts[feature.column] += difference * slope / len(others)
    return parts


def _terms(a: Row, b: Row, metric: Distance) -> list[float]:
    """Each column's term. Where the metric is no plain sum, the distance is shared out by how far
    apart the rows would be if they differed in that column alone."""
    if metric.family == "euclidean":
        return [(d := x - y) * d for x, y in zip(a, b)]
    if metric.family == "manhattan":
        return list(map(abs, map(sub, a, b)))
    if metric.center == "direction" and metric.builtin:
        alone = _terms(unit(a), unit(b), euclidean)
    else:
        rows = ([*b[:at], x, *b[at + 1 :]] for at, x in enumerate(a))
        alone = metric.costs([metric.formula(row, b) for row in rows])
    whole, total = metric.costs([metric.formula(a, b)])[0], sum(alone)
    return [whole * part / total if total else 0.0 for part in alone]
