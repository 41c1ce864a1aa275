"""From how a model did on held-out rows to what it may claim about a new one."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, repeat
from math import exp, log
from operator import eq
from typing import Any, NamedTuple

from ..averages import middle, present
from ..data.columns import pick
from ..data.labels import grouped, in_order
from ..errors import require
from ..features.basic import Curve
from .heads import Answers, Outcome

_ROWS_FOR_A_CHANCE, _MOST_CHANCES = 100, 8
_ROWS_FOR_A_RANGE, _MOST_RANGES = 120, 5
OUTSIDE_EACH_END = 0.05
# A curve has a point at each of these log odds of the share. Past the surest, all count alike.
_KNOTS, _SUREST = [-3.0, -2.0, -1.0, -0.5, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 7.0], 5.0
# How far the level and the slope of a line are likely to be from where they start.
_DOUBT_OF_ALL, _DOUBT_OF_A_CLASS = (0.4, 0.25), (0.5, 0.1)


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
        """The confidence that held-out rows bear out. It averages `accuracy` on them.

        The log odds of being right rise in a straight line with those of the share. The line for
        all rows starts from the share itself, and each class's starts from that one.
        """
        right = list(map(eq, predictions, truth))
        odds = list(map(_log_odds, shares)) or [0.0] * len(truth)
        overall = _fitted_line(odds, right, (0.0, 1.0), _DOUBT_OF_ALL)
        optimism = sum(right) / len(right) - accuracy

        def curve(rows: Sequence[int]) -> Curve:
            own, hits = pick(odds, rows), pick(right, rows)
            level, slope = _fitted_line(own, hits, overall, _DOUBT_OF_A_CLASS)
            misses = [hit - _chance(level + slope * x) for x, hit in zip(own, hits)]
            bend = _misfit(own, misses)(_KNOTS if shares else [0.0])
            chances = [
                _chance(level + slope * x) + more
                for x, more in zip(_KNOTS if shares else [0.0], bend)
            ]
            chances = _rising([chance - optimism for chance in chances])
            return Curve(0, [_chance(x) for x in _KNOTS][: len(chances)], chances)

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


type Calibration = Confidence | Ranges


def chances_of(label: Any, found: Outcome, answers: Answers, classes: int) -> list[float | None]:
    """One class's chance in each row. The classes that lost share what the winner's leaves."""
    sure: Sequence[Any] = answers.confidences or found.shares or [1.0] * len(found.predictions)
    chances: list[float | None] = []
    for winner, confidence, shares in zip(found.predictions, sure, found.chances or repeat({})):
        if winner is None or winner == label:
            chances.append(None if winner is None else confidence)
        else:
            # A class with no vote still has some chance, since the winner is sometimes wrong.
            rest = 1 - shares.get(winner, 1.0) + 1e-9 * (classes - 1)
            chances.append((1 - confidence) * min(1.0, (shares.get(label, 0.0) + 1e-9) / rest))
    return chances


def _log_odds(share: float) -> float:
    share = min(max(share, 1e-9), 1 - 1e-9)
    return min(max(log(share / (1 - share)), _KNOTS[0]), _SUREST)


def _chance(log_odds: float) -> float:
    return 1 / (1 + exp(-max(log_odds, -30.0)))


def _fitted_line(
    odds: list[float], right: list[bool], start: tuple[float, float], doubt: tuple[float, float]
) -> tuple[float, float]:
    """The level and slope of a logistic regression, by Newton's method.

    They are held near `start`, as if known beforehand to within the deviations in `doubt`.
    """
    (level, slope), tally = start, Counter(zip([round(x, 1) for x in odds], right))
    for _ in range(30):
        a, c, b = doubt[0] ** -2, doubt[1] ** -2, 0.0
        up, tilt = a * (start[0] - level), c * (start[1] - slope)
        for (x, hit), count in sorted(tally.items()):
            chance = _chance(level + slope * x)
            error, weight = count * (hit - chance), count * chance * (1 - chance)
            up, tilt = up + error, tilt + error * x
            a, b, c = a + weight, b + weight * x, c + weight * x * x
        steps = (c * up - b * tilt) / (a * c - b * b), (a * tilt - b * up) / (a * c - b * b)
        damping = max(1.0, abs(steps[0]) + 4 * abs(steps[1]))
        level, slope = level + steps[0] / damping, slope + steps[1] / damping
    return level, slope


def _misfit(odds: list[float], misses: list[float]) -> Curve:
    """By how much a line is wrong along the way, as far as there are rows enough to tell."""
    parts = _stretches(odds, _ROWS_FOR_A_CHANCE, _MOST_CHANCES) if odds else []
    return Curve(
        0,
        [middle(pick(odds, rows)) for rows in parts] or [0.0],
        [sum(pick(misses, rows)) / (len(rows) + _ROWS_FOR_A_CHANCE) for rows in parts] or [0.0],
    )


def _rising(chances: list[float]) -> list[float]:
    """Chances that always rise a little with the share, so that rows can be ranked by them."""
    bounded = [min(max(chance, 0.001), 0.998) for chance in chances]
    floors, ceilings = accumulate(bounded, max), list(accumulate(bounded[::-1], min))[::-1]
    return [(a + b) / 2 + 0.001 * n / len(_KNOTS) for n, (a, b) in enumerate(zip(floors, ceilings))]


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
