"""A matrix as a heat map."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from math import fsum
from typing import Any

from ..data.cells import Row
from ..data.checks import check_table
from ..data.labels import check_labels
from ..errors import CentroidsimError
from .figure import FONT, INK, LINE, Figure, coloured_cells, framed, line, text, text_width
from .scales import Scale, ramp

MAX_CELLS_ACROSS = 340
_SIDE = 500
_LEVELS = 48
_LABEL_ROOM = 150
_LABEL_GAP = 14


def heatmap(
    matrix: Any,
    labels: Any = None,
    *,
    title: str | None = None,
    x_name: str = "column",
    y_name: str = "row",
    value_name: str = "value",
) -> Figure:
    """A coloured cell for each entry, and a colour bar.

    `labels` names the rows, and the columns too if the matrix is square. A run of equal labels is
    named once. A matrix more than 340 cells across is drawn as the means of blocks.
    """
    data = check_table(matrix, no_copy=True)
    if data.has_gaps:
        raise CentroidsimError("a heat map needs a number in every cell")
    height, width = len(data), len(data.X[0])
    names = None if labels is None else check_labels(labels, height)
    cells, notes = _binned(data.X)
    scale = Scale([extreme(map(extreme, cells)) for extreme in (min, max)])
    row_marks = _marks(names, height, notes)
    column_marks = row_marks if width == height else _marks(data.feature_names, width, notes)
    left = LINE + 14 + _widest(row_marks)
    levels = [[min(int(scale.share(v) * _LEVELS), _LEVELS - 1) for v in row] for row in cells]
    parts = coloured_cells(levels, _colour, left, (_SIDE, _SIDE))
    parts += [text(left - 6, at + 4, name, "end", room=_LABEL_ROOM) for at, name in row_marks]
    # Names that would touch side by side are turned on end.
    room = min((b[0] - a[0] for a, b in pairwise(column_marks)), default=_SIDE)
    upright = _widest(column_marks) > min(room - 3, 2 * left, 120)
    for at, name in column_marks:
        if upright:
            parts.append(
                text(left + at + 4, _SIDE + 6, name, "end", room=_LABEL_ROOM, upright=True)
            )
        else:
            parts.append(text(left + at, _SIDE + 18, name, "middle"))
    bottom = _SIDE + 26 + (_widest(column_marks) if upright else FONT)
    parts.append(text(left + _SIDE / 2, bottom, x_name, "middle", room=_SIDE))
    parts.append(text(10, _SIDE / 2, y_name, "middle", room=_SIDE, upright=True))
    right = _colour_bar(parts, scale, left + _SIDE + 20, value_name)
    return framed(parts, right, bottom + 6, title, list(dict.fromkeys(notes)))


def _binned(rows: list[Row]) -> tuple[list[Row], list[str]]:
    down, across = (-(-size // MAX_CELLS_ACROSS) for size in (len(rows), len(rows[0])))
    if down == across == 1:
        return rows, []
    bands = [_block_means(row, across) for row in rows]
    columns = [_block_means(column, down) for column in zip(*bands)]
    return list(zip(*columns)), [f"Binned: each cell is the mean of {down} x {across} entries."]


def _block_means(values: Sequence[float], size: int) -> list[float]:
    blocks = (values[at : at + size] for at in range(0, len(values), size))
    return [fsum([value / len(block) for value in block]) for block in blocks]


def _marks(names: Sequence[Any] | None, size: int, notes: list[str]) -> list[tuple[float, object]]:
    """Where along a side to write what: the middle of each run of a name, or round numbers."""
    if names is None:
        ticks = Scale([0, max(1, size - 1)]).ticks(whole=True)
        return [((float(n) + 0.5) / size * _SIDE, n) for _, n in ticks if float(n) < size]
    marks: list[tuple[float, object]] = []
    start = 0
    for name, run in groupby(names):
        length = len(list(run))
        at = (start + length / 2) / size * _SIDE
        start += length
        if not marks or at - marks[-1][0] >= _LABEL_GAP:
            marks.append((at, name))
        else:
            notes.append("Some labels are left out for lack of room.")
    return marks


def _colour_bar(parts: list[str], scale: Scale, left: float, name: str) -> float:
    """Add the bar to `parts`, and give its right edge."""
    step = _SIDE / _LEVELS
    parts += [
        f'<rect x="{left:.1f}" y="{_SIDE - (level + 1) * step:.2f}" width="16" height="{step:.2f}" '
        f'fill="{_colour(level)}" shape-rendering="crispEdges"/>'
        for level in range(_LEVELS)
    ]
    ticks = scale.ticks()
    for share, label in ticks:
        at = (1 - share) * _SIDE
        parts += [line(left + 16, at, left + 20, at, INK), text(left + 23, at + 4, label)]
    right = left + 42 + _widest(ticks)
    parts.append(text(right, _SIDE / 2, name, "middle", room=_SIDE, upright=True))
    return right + 4


def _colour(level: int) -> str:
    return ramp(level / (_LEVELS - 1))


def _widest(marks: Sequence[tuple[float, object]]) -> float:
    return min(_LABEL_ROOM, max((text_width(name) for _, name in marks), default=0))
