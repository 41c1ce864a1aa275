"""From how a model did on held-out rows to what it may claim about a new one."""

from __future__ import annotations

from collections.abc import Sequence
from operator import eq
from typing import Any, NamedTuple, Union

from ..averages import middle, present
from ..data.columns import pick
from ..data.labels import grouped, in_order
from ..errors import require
from ..features.basic import Curve
from .heads import Answers, Outcome

_ROWS_FOR_A_CHANCE, _MOST_CHANCES = 40, 10
_ROWS_FOR_A_RANGE, _MOST_RANGES = 120, 5
OUTSIDE_EACH_END = 0.05
# A class's own errors are weighed against this many errors at the rate of all the classes.
_ERRORS_OF_ALL = 3


class Confidence(NamedTuple):
    """From the winner's share to the chance that it is right: one of `curves` for each of
    `classes`, and `other` for any class that was never predicted.

    With `imputes`, a row is trusted less if filling its unknown cells would change the answer.
    """

    classes: list[Any]
    curves: list[Curve]
    other: Curve
    imputes: bool = False

    @classmethod
    def of(
        cls, predictions: list[Any], shares: Sequence[float], truth: list[Any], accuracy: float
    ) -> Confidence:
        """The confidence that held-out rows bear out. It averages `accuracy` on them."""
        right, shares = list(map(eq, predictions, truth)), shares or [1.0] * len(truth)
        overall = _chance_by_share(shares, right)
        optimism, expected = sum(right) / len(right) - accuracy, overall(shares)

        def curve(rows: Sequence[int]) -> Curve:
            errors, foreseen = (len(rows) - sum(pick(found, rows)) for found in (right, expected))
            factor = (errors + _ERRORS_OF_ALL) / (foreseen + _ERRORS_OF_ALL)
            chances = [1 - (1 - chance) * factor - optimism for chance in overall.heights]
            return _down_to_a_tie(
                overall.knots, [min(max(c, 0.01), 0.999) for c in chances], min(shares)
            )

        members = grouped(range(len(truth)), predictions)
        classes = in_order(present(members))
        return cls(classes, [curve(members[label]) for label in classes], curve(()))

    def applied_to(self, found: Outcome) -> Answers:
        """The answers for an outcome."""
        predictions, curves = found.predictions, dict(zip(self.classes, self.curves))
        confidences: list[float | None] = [None] * len(predictions)
        if not found.shares:
            fixed = {
                label: curves.get(label, self.other).heights[-1]
                for label in present(set(predictions))
            }
            confidences = list(map(fixed.get, predictions))
        for label, rows in grouped(range(len(found.shares)), predictions).items():
            chances = (
                () if label is None else curves.get(label, self.other)(pick(found.shares, rows))
            )
            for row, chance in zip(rows, chances):
                confidences[row] = chance
        return Answers(predictions, found.distances, confidences)

    def check(self) -> None:
        """Refuse a saved calibration that is damaged."""
        require(len(set(self.classes)) == len(self.curves), "bad calibration")
        _check_curves([*self.curves, self.other])


class Ranges(NamedTuple):
    """From a predicted amount to how far below it, and how far above, 90% of true amounts lie."""

    low: Curve
    high: Curve
    imputes: bool = False

    @classmethod
    def of(cls, predictions: Sequence[float], truth: Sequence[float]) -> Ranges:
        """The ranges that held-out rows bear out."""
        knots, lows, highs = [], [], []
        for rows in _stretches(predictions, _ROWS_FOR_A_RANGE, _MOST_RANGES):
            errors = sorted(truth[row] - predictions[row] for row in rows)
            outside = max(0, round(OUTSIDE_EACH_END * (len(rows) + 1)) - 1)
            knots.append(middle(pick(predictions, rows)))
            lows.append(min(0.0, errors[outside]))
            highs.append(max(0.0, errors[-1 - outside]))
        return cls(Curve(0, knots, lows), Curve(0, knots, highs))

    def applied_to(self, found: Outcome) -> Answers:
        amounts = found.predictions
        lows, highs = (
            [x if x is None else x + error for x, error in zip(amounts, curve(amounts))]
            for curve in (self.low, self.high)
        )
        return Answers(amounts, found.distances, None, lows, highs)

    def check(self) -> None:
        _check_curves([self.low, self.high])


Calibration = Union[Confidence, Ranges]


def _chance_by_share(shares: Sequence[float], right: Sequence[bool]) -> Curve:
    """How often rows with about each share were right."""
    blocks: list[list[int]] = []

    def rate(rows: list[int]) -> float:
        return float(sum(pick(right, rows)) / len(rows))

    for rows in _stretches(shares, _ROWS_FOR_A_CHANCE, _MOST_CHANCES):
        blocks.append(rows)
        # A larger share must never mean less confidence, so blocks that say so are pooled.
        while len(blocks) > 1 and rate(blocks[-1]) <= rate(blocks[-2]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    # A run of right answers is no proof, so half a row that could go either way is added.
    chances = [(sum(pick(right, rows)) + 0.25) / (len(rows) + 0.5) for rows in blocks]
    return Curve(0, [sum(pick(shares, rows)) / len(rows) for rows in blocks], chances)


def _down_to_a_tie(knots: list[float], heights: list[float], least_share: float) -> Curve:
    """Nothing is known of a closer contest than any that was seen, but a tie is a toss-up."""
    closest = min(least_share, knots[0]) - 0.01
    if closest > 0.5:
        return Curve(0, [0.5, closest, *knots], [min(0.5, heights[0]), heights[0], *heights])
    return Curve(0, knots, heights)


def _check_curves(curves: list[Curve]) -> None:
    for curve in curves:
        require(isinstance(curve, Curve), "bad calibration")
        curve.check()


def _stretches(values: Sequence[float], least: int, most: int) -> list[list[int]]:
    """The rows in order of value, cut into up to `most` stretches. Equal values stay together."""
    order = sorted(range(len(values)), key=values.__getitem__)
    count = max(1, min(most, len(order) // least))
    stretches: list[list[int]] = [[]]
    for at, row in enumerate(order):
        is_full = len(stretches[-1]) >= len(order) // count and len(order) - at >= least // 2
        if is_full and values[row] - values[order[at - 1]] > 1e-9 * abs(values[row]):
            stretches.append([])
        stretches[-1].append(row)
    return stretches
