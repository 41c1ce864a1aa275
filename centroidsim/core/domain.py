"""Where the training rows lay, so that a row or a batch that lies elsewhere can be told.

A few boxes cover the rows. A new row is unusual if it is well outside every box, in any column.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any, NamedTuple

from ..averages import middle, present, tame_range
from ..data.cells import Row, all_finite, check_numbers
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..errors import check_positions, require
from ..support.text import short

_MOST_BOXES, _ROWS_FOR_A_BOX = 16, 25
_ROWS_FOR_THE_MARGIN, _SHARE_OUTSIDE, _LEAST_MARGIN = 3000, 0.004, 0.25
# A box says little about a column with so few values, so it takes the column's whole range.
_FEW_VALUES = 8


class Box(NamedTuple):
    """The least and the greatest value in each of a domain's columns."""

    lows: list[float]
    highs: list[float]

    @classmethod
    def around(cls, boxes: Sequence[Box]) -> Box:
        """The smallest box that holds these."""
        lows, highs = zip(*boxes)
        return cls(list(map(min, zip(*lows))), list(map(max, zip(*highs))))

    def holds(self, columns: Sequence[Row], rows: Sequence[int]) -> Sequence[int]:
        """Those of these rows that are inside. A gap is inside any box."""
        for column, low, high in zip(columns, self.lows, self.highs):
            rows = [row for row in rows if (x := column[row]) is None or low <= x <= high]
        return rows


class Stray(NamedTuple):
    """The value that takes a row outside its nearest box, by so many `units` of that box."""

    units: float
    column: int
    low: float
    high: float


class Domain(NamedTuple):
    """The `boxes` bound the numeric `columns`. A row may be `margin` times a box's `units` outside
    it. A value outside `far` is wild: even a long tail would not reach it."""

    columns: list[int]
    boxes: list[Box]
    units: list[list[float]]
    margin: float
    far: Box

    @classmethod
    def of(
        cls,
        data: Dataset,
        columns: Iterable[int],
        labels: Sequence[Any],
        folds: Sequence[int],
        most: int,
    ) -> Domain:
        """The domain of those of these columns that hold numbers. It has so many boxes at `most`,
        and held-out rows set the margin."""
        cells = list(zip(*data.X))
        kept = [at for at in columns if _is_numeric(cells[at])]
        values = pick(cells, kept)
        ends = [_far_ends(sorted(present(column))) for column in values]
        far = Box([low for low, _ in ends], [high for _, high in ends])
        # A glitch must neither stretch a box nor widen the margin.
        rows = far.holds(values, range(len(data))) or range(len(data))
        sample, scores = rows[:: 1 + len(rows) // _ROWS_FOR_THE_MARGIN], [0.0]
        for last in sorted(set(pick(folds, sample)))[:0:-1][:2]:
            known = [row for row in sample if folds[row] != last]
            trial = cls(kept, *_boxes(values, known, labels, most), _LEAST_MARGIN, far)
            tested = [row for row in sample if folds[row] == last]
            strays = trial._outside(values, tested)
            scores += [trial.stray_of(data.X[row]).units for row in strays[:40]]
            scores += [0.0] * ((len(tested) - len(strays)) * 40 // max(40, len(strays)))
        margin = 1.2 * sorted(scores)[-1 - int(_SHARE_OUTSIDE * len(scores))]
        return cls(kept, *_boxes(values, rows, labels, most), max(_LEAST_MARGIN, margin), far)

    def unusual(self, data: Dataset) -> Sequence[int]:
        """The numbers of the rows of a checked table that are outside every box."""
        return self._outside(self._values_in(data), range(len(data)))

    def wild_columns(self, row: Row) -> list[int]:
        """The columns in which a row has a wild value."""
        bounds = zip(self.columns, *self.far)
        return [
            at for at, low, high in bounds if all_finite([row[at]]) and not low <= row[at] <= high
        ]

    def stray_of(self, row: Row) -> Stray:
        """What is most unusual about a row."""
        values = [x if all_finite([x]) else None for x in pick(row, self.columns)]
        strays = (
            max(
                (0.0 if x is None else max(low - x, x - high) / unit, at, low, high)
                for x, at, low, high, unit in zip(values, self.columns, *box, units)
            )
            for box, units in zip(self.boxes, self.units)
        )
        return Stray(*min(strays))

    def in_words(self, row: Row, titles: list[str]) -> str:
        """Why a row is unusual."""
        _, at, low, high = self.stray_of(row)
        least, most = (ends[self.columns.index(at)] for ends in Box.around(self.boxes))
        start = f"{titles[at]} is {short(row[at])}, but"
        if least <= row[at] <= most:
            return f"{start} in the most similar rows it is {short(low)} to {short(high)}"
        return f"{start} is usually {short(least)} to {short(most)}"

    def with_rows(self, data: Dataset, labels: Sequence[Any]) -> Domain:
        """The domain that also covers these rows, but for the few that held-out rows allow for."""
        rows = self.unusual(data)
        if len(rows) <= 3 * _SHARE_OUTSIDE * len(data) and not (len(data) < 3 and rows):
            return self
        values = self._values_in(data)
        ends = [
            _far_ends(sorted(present(column)) or [low])
            for column, low in zip(values, self.far.lows)
        ]
        far = Box([low for low, _ in ends], [high for _, high in ends])
        boxes, units = _boxes(
            values, far.holds(values, rows), labels, len(self.boxes), Box.around(self.boxes)
        )
        boxes, units = self.boxes + boxes, self.units + units
        if len(boxes) > 2 * _MOST_BOXES:
            boxes[_MOST_BOXES:] = [Box.around(boxes[_MOST_BOXES:])]
        return self._replace(
            boxes=boxes, units=units[: len(boxes)], far=Box.around([self.far, far])
        )

    def bounds(self) -> list[Box]:
        """The boxes with their margins."""
        return [
            Box(
                *(
                    [x + sign * self.margin * u for x, u in zip(ends, units)]
                    for sign, ends in zip((-1, 1), box)
                )
            )
            for box, units in zip(self.boxes, self.units)
        ]

    def check(self, width: int) -> None:
        """Refuse a saved domain that is damaged."""
        size = len(check_positions(self.columns, width))
        require(self.boxes and len(self.units) == len(self.boxes), "bad domain")
        for box in [*self.boxes, self.far]:
            require(isinstance(box, Box), "bad domain")
            check_numbers([*check_numbers(box.lows, size), *box.highs, self.margin], 2 * size + 1)
        require(
            all(u > 0 for units in self.units for u in check_numbers(units, size)), "bad domain"
        )

    def _values_in(self, data: Dataset) -> list[Row]:
        columns = pick(list(zip(*data.X)), self.columns)
        return [
            c if all_finite(c) else [x if all_finite([x]) else None for x in c] for c in columns
        ]

    def _outside(self, values: list[Row], rows: Sequence[int]) -> Sequence[int]:
        known = [column if all_finite(column) else present(column) or [0.0] for column in values]
        ends = [(min(column), max(column)) for column in known]
        for lows, highs in self.bounds():
            # The columns that cut off most of the rows' range go first, and the rest need no look.
            cuts = [
                (max(0.0, low - least) + max(0.0, most - high)) / (most - least or 1.0)
                for (least, most), low, high in zip(ends, lows, highs)
            ]
            order = sorted(compress(range(len(cuts)), cuts), key=cuts.__getitem__, reverse=True)
            inside = Box(pick(lows, order), pick(highs, order)).holds(pick(values, order), rows)
            rows = sorted(set(rows).difference(inside)) if inside else rows
            if not rows:
                break
        return rows


def _is_numeric(column: Row) -> bool:
    known = column if all_finite(column) else present(column)
    return bool(known) and all_finite(known) and max(max(known), -min(known)) < 1e150


def _far_ends(ordered: list[float]) -> tuple[float, float]:
    """How far out a value may lie by chance. The longer a tail is, the further it may go on."""
    median, size, (low, high), ends = middle(ordered), len(ordered), tame_range(ordered), []
    # Values that come this often are no glitches, however far out they lie.
    if bisect_left(ordered, low) + size - bisect_right(ordered, high) > 2 + size // 1000:
        low, high = ordered[0], ordered[-1]
    for end, inner in (low, ordered[size // 20]), (high, ordered[-1 - size // 20]):
        tail = abs(end - median)
        growth = min(20.0, tail / (abs(inner - median) or tail / 20 or 1.0))
        reach = max(tail, (high - low) / 4) * (max(1.5, growth / 1.5) + 30 / size)
        ends.append(reach or 10 * abs(end) or 10.0)
    return low - ends[0], high + ends[1]


def _boxes(
    values: list[Row],
    rows: Sequence[int],
    labels: Sequence[Any],
    most: int,
    within: Box | None = None,
) -> tuple[list[Box], list[list[float]]]:
    """A box for each class, of which the fullest are then halved, and each box's units."""
    known = [set(present(pick(column, rows))) or {0.0} for column in values]
    whole = Box.around([Box(list(map(min, known)), list(map(max, known))), *filter(None, [within])])
    spans = [high - low or abs(high) or 1.0 for low, high in zip(*whole)]
    fine = [at for at, distinct in enumerate(known) if len(distinct) > _FEW_VALUES or within]
    most = max(1, min(_MOST_BOXES, most)) if fine else 1
    parts = list(grouped(rows, pick(labels, rows)).values())
    parts = parts if len(parts) <= most else [list(rows)]
    while (
        parts and len(parts) < most and len(fullest := max(parts, key=len)) >= 2 * _ROWS_FOR_A_BOX
    ):
        sample = fullest[:: 1 + len(fullest) // 50]
        spreads = [_spread(pick(values[at], sample)) / spans[at] for at in fine]
        column = values[fine[spreads.index(max(spreads))]]
        fullest.sort(key=lambda row: column[row] or 0.0)  # noqa: B023
        parts.append(fullest[len(fullest) // 2 :])
        del fullest[len(fullest) // 2 :]
    boxes, units = [], []
    for part in parts:
        box = Box(list(whole.lows), list(whole.highs))
        for at in fine:
            if own := present(pick(values[at], part)):
                box.lows[at], box.highs[at] = min(own), max(own)
        boxes.append(box)
        units.append([b - a + span * (0.1 + 3 / len(part)) for a, b, span in zip(*box, spans)])
    return boxes, units


def _spread(values: Row) -> float:
    """The width of the middle four fifths."""
    ordered = sorted(present(values)) or [0.0]
    return float(ordered[-1 - len(ordered) // 10] - ordered[len(ordered) // 10])
