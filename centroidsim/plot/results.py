"""Pictures of how a model did, and of why it answered as it did."""

from collections import Counter
from collections.abc import Mapping
from operator import itemgetter
from typing import Any

from ..averages import present
from ..core.reasons import Explanation
from ..data.cells import NUMBERS
from ..data.checks import check_points
from ..data.columns import Columns
from ..data.labels import check_labels, in_order
from ..errors import CentroidsimError
from ..support.text import short
from .chart import NEIGHBOR_STYLE, Chart, style_for
from .figure import Figure, framed, line, text, text_width
from .scales import COLOURS

_MOST_CLASSES = 50
_MOST_BARS = 10
_NAME_ROOM, _BAR_ROOM, _BAR_LINE = 240, 380, 26


def confusion_plot(y_true: Any, y_pred: Any, *, title: str | None = None) -> Figure:
    """A confusion matrix with a count in each cell. Darker cells hold more of their class."""
    truth, predicted = check_labels(y_true), check_labels(y_pred, len(y_true), gaps=True)
    labels, pairs = in_order(present(truth + predicted)), Counter(zip(truth, predicted))
    if len(labels) > _MOST_CLASSES:
        raise CentroidsimError(
            f"{len(labels):,} classes are too many to draw; the limit is {_MOST_CLASSES}"
        )
    columns, sizes = labels + [None] * (None in predicted), Counter(truth)
    names = ["no answer" if label is None else label for label in columns]
    side = max(14 + text_width(max(pairs.values())), min(70, 420 / len(labels)))
    widest = min(150, max(map(text_width, names)))
    left, bottom, upright = widest + 30, side * len(labels), widest > side - 4
    parts = []
    for down, true in enumerate(labels):
        parts.append(text(left - 6, (down + 0.5) * side + 4, true, "end", room=150))
        for across, guess in enumerate(columns):
            x, y, share = left + across * side, down * side, pairs[true, guess] / (sizes[true] or 1)
            paint = f'fill="{COLOURS[0]}" fill-opacity="{0.03 + 0.55 * share:.2f}" stroke="#fff"'
            parts.append(
                f'<rect x="{x:.1f}" y="{y:.1f}" width="{side:.1f}" height="{side:.1f}" {paint}/>'
            )
            parts.append(text(x + side / 2, y + side / 2 + 4, pairs[true, guess], "middle"))
    for across, name in enumerate(names):
        x = left + (across + 0.5) * side
        parts.append(
            text(x + 4, bottom + 6, name, "end", room=150, upright=True)
            if upright
            else text(x, bottom + 16, name, "middle")
        )
    below = bottom + (widest if upright else 12) + 26
    parts.append(text(left + side * len(columns) / 2, below, "prediction", "middle"))
    parts.append(text(10, bottom / 2, "true class", "middle", upright=True))
    return framed(parts, left + side * len(columns), below + 6, title, ())


def score_plot(
    scores: Mapping[int, float],
    *,
    y_name: str = "score",
    title: str | None = None,
    chosen: int | None = None,
) -> Figure:
    """A score against k, with the best ringed, or else the k that was `chosen` if it is there."""
    points = check_points(sorted(dict(scores).items()), Columns(2), NUMBERS)
    chart = Chart(points, "k", y_name, whole_x=True)
    chart.trace(points, COLOURS[0])
    chart.add(points, style_for(0), y_name)
    if chosen is None:
        chart.add([max(points, key=itemgetter(1))], NEIGHBOR_STYLE, "best")
    elif chosen in scores:
        chart.add([(chosen, scores[chosen])], NEIGHBOR_STYLE, "chosen")
    return chart.finish(title, ())


def reason_plot(explanation: Explanation, *, title: str | None = None) -> Figure:
    """A bar for each column's part in an answer: to the right for it, and to the left against."""
    margins, total = explanation.margins, sum(m for m in explanation.margins if m > 0) or 1.0
    largest = sorted(range(len(margins)), key=lambda at: -abs(margins[at]))[:_MOST_BARS]
    shares = {at: margins[at] / total for at in sorted(largest, key=lambda at: -margins[at])}
    low, high = min(0.0, *shares.values()), max(0.0, *shares.values())
    length = _BAR_ROOM / (high - low or 1.0)
    names = {at: f"{explanation.titles[at]} is {short(explanation.values[at])}" for at in shares}
    left = min(_NAME_ROOM, max(map(text_width, names.values()))) + 10
    zero, parts = left - low * length, []
    for n, (at, share) in enumerate(shares.items()):
        y, size = n * _BAR_LINE, f'width="{abs(share) * length:.1f}" height="{_BAR_LINE - 8}"'
        colour = COLOURS[0] if share > 0 else COLOURS[1]
        parts.append(
            f'<rect x="{zero + min(0, share) * length:.1f}" y="{y + 4}" {size} fill="{colour}"/>'
        )
        parts.append(text(left - 10, y + 17, names[at], "end", room=_NAME_ROOM))
        parts.append(text(zero + max(0, share) * length + 6, y + 17, f"{share:.0%}"))
    height = len(shares) * _BAR_LINE
    rival = "" if explanation.runner_up is None else f", and not {short(explanation.runner_up)}"
    note = "Bars to the right speak for the answer, and bars to the left against it."
    title = title or f"Why {short(explanation.prediction)}{rival}?"
    return framed(
        [*parts, line(zero, 0, zero, height)], left + _BAR_ROOM + 50, height + 6, title, [note]
    )
