"""From how a model did on held-out rows to what it may claim about a new one.

Each result is the two lists of a `curve`: its knots and its heights.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import add, lt
from typing import Any, List

from ..averages import middle
from ..data.cells import all_finite
from ..data.columns import pick
from ..errors import require

Calibration = List[List[float]]

_ROWS_FOR_A_CHANCE, _MOST_CHANCES = 40, 10
_ROWS_FOR_A_RANGE, _MOST_RANGES = 120, 5
OUTSIDE_EACH_END = 0.05


def confidence_curve(
    shares: Sequence[float], right: Sequence[bool], accuracy: float
) -> Calibration:
    """From the winning class's share to the chance that it is right. That averages `accuracy`."""
    blocks: list[list[float]] = []
    for rows in _stretches(shares, _ROWS_FOR_A_CHANCE, _MOST_CHANCES):
        blocks.append([len(rows), sum(pick(shares, rows)), sum(pick(right, rows))])
        # A larger share must never mean less confidence, so blocks that say so are pooled.
        while len(blocks) > 1 and blocks[-1][2] / blocks[-1][0] <= blocks[-2][2] / blocks[-2][0]:
            blocks[-2:] = [list(map(add, *blocks[-2:]))]
    optimism = sum(right) / len(right) - accuracy
    # A run of right answers is no proof, so half a row that could go either way is added.
    chances = [(hits + 0.25) / (size + 0.5) - optimism for size, _, hits in blocks]
    knots = [total / size for size, total, _ in blocks]
    heights = [min(max(chance, 0.01), 0.999) for chance in chances]
    # Nothing is known of a closer contest than any that was seen, except that a tie is a toss-up.
    closest = min(min(shares), knots[0]) - 0.01
    if closest > 0.5:
        return [[0.5, closest, *knots], [min(0.5, heights[0]), heights[0], *heights]]
    return [knots, heights]


def range_curves(
    predictions: Sequence[float], truth: Sequence[float]
) -> tuple[Calibration, Calibration]:
    """From a prediction to how far below it, and how far above, 90% of true amounts lie."""
    knots, lows, highs = [], [], []
    for rows in _stretches(predictions, _ROWS_FOR_A_RANGE, _MOST_RANGES):
        errors = sorted(truth[row] - predictions[row] for row in rows)
        outside = max(0, round(OUTSIDE_EACH_END * (len(rows) + 1)) - 1)
        knots.append(middle(pick(predictions, rows)))
        lows.append(min(0.0, errors[outside]))
        highs.append(max(0.0, errors[-1 - outside]))
    return [knots, lows], [knots, highs]


def checked_calibration(lists: Any) -> Calibration:
    """A saved calibration."""
    knots, heights = lists
    require(all_finite([*knots, *heights]) and len(knots) == len(heights) > 0, "bad calibration")
    require(all(map(lt, knots, knots[1:])), "bad calibration")
    return [knots, heights]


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
