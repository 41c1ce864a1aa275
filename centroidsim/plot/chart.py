"""A pair of axes with markers on them, and a legend beside them."""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .figure import INK, LINE, Figure, coloured_cells, framed, line, text, text_width
from .scales import COLOURS, Scale, pale

Point = Sequence[float]

_WIDTH, _HEIGHT = 520, 400
_LEGEND_ROWS, _LEGEND_ROOM, _LEGEND_LINE = 22, 190, 18
_CELL, _NAME_ROOM, _NAME_FONT = 5, 120, 11

# Each shape is a path that starts from the point it marks.
_CIRCLE = "m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0"
_SHAPES = (
    _CIRCLE,
    "m-2.9-2.9h5.8v5.8h-5.8z",
    "m0-4.2l4 7h-8z",
    "m0-4.2l4.2 4.2-4.2 4.2-4.2-4.2z",
    "m0 4.2l4-7h-8z",
    "m-1.3-4h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7v-2.6h2.7z",
)


class Style(NamedTuple):
    """A marker. One that is `special` keeps its place in a legend that is too long."""

    shape: str
    paint: str
    special: bool = False


NOISE_STYLE = Style("m-2.5-2.5l5 5m0-5l-5 5", 'stroke="#888" fill="none"')
NEIGHBOR_STYLE = Style("m-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0", f'stroke="{INK}" fill="none"', True)
CENTROID_STYLE = Style(
    "m0-2.8l4-4 2.8 2.8-4 4 4 4-2.8 2.8-4-4-4 4-2.8-2.8 4-4-4-4 2.8-2.8z",
    f'fill="#fff" stroke="{INK}" stroke-width="1.5"',
    True,
)
QUERY_STYLE = Style(
    "m0-8l2.1 5.2 5.5.3-4.3 3.6 1.4 5.4-4.7-3-4.7 3 1.4-5.4-4.3-3.6 5.5-.3z",
    f'fill="#f0e442" stroke="{INK}"',
    True,
)


def style_for(number: int) -> Style:
    """Seven colours and six shapes turn together, so 42 classes each get their own pair."""
    colour = COLOURS[number % len(COLOURS)]
    return Style(_SHAPES[number % len(_SHAPES)], f'fill="{colour}" fill-opacity=".8"')


class Chart:
    """Axes that have room for `points`."""

    def __init__(
        self, points: Sequence[Point], x_name: str, y_name: str, whole_x: bool = False
    ) -> None:
        self._x, self._y = (Scale(column, pad=0.05) for column in zip(*points))
        x_ticks = self._x.ticks(9, whole=True) if whole_x else self._x.ticks_across(_WIDTH)
        y_ticks = self._y.ticks()
        overhang = max(text_width(label) for _, label in x_ticks or [(0, "")]) / 2
        self._left = max(overhang, LINE + 14 + max(text_width(label) for _, label in y_ticks))
        self._legend: list[tuple[Style, object, Sequence[str]]] = []
        left, right = self._left, self._left + _WIDTH
        self._legend_left = right + 24
        self._least_width = right + overhang
        parts: list[str] = []
        self._parts = parts
        for share, label in x_ticks:
            at = left + share * _WIDTH
            parts += [line(at, 0, at, _HEIGHT, "#e6e6e6"), text(at, _HEIGHT + 20, label, "middle")]
        for share, label in y_ticks:
            at = (1 - share) * _HEIGHT
            parts += [line(left, at, right, at, "#e6e6e6"), text(left - 6, at + 4, label, "end")]
        parts += [
            f'<path d="M{left:.1f} 0V{_HEIGHT}h{_WIDTH}" fill="none" stroke="{INK}"/>',
            text(left + _WIDTH / 2, _HEIGHT + 40, x_name, "middle", room=_WIDTH),
            text(10, _HEIGHT / 2, y_name, "middle", room=_HEIGHT, upright=True),
        ]

    def add(
        self, points: Sequence[Point], style: Style, name: object, details: Sequence[str] = ()
    ) -> None:
        """Draw points, and name them in the legend, with any lines of details below the name."""
        if points:
            self._parts.append(_markers([self._place(point) for point in points], style))
            self._legend.append((style, name, details))

    def join(self, start: Point, ends: Sequence[Point]) -> None:
        """Draw a line from one point to each of the others."""
        self._parts += [line(*self._place(start), *self._place(end)) for end in ends]

    def trace(self, points: Sequence[Point], colour: str = INK) -> None:
        """Draw a line through the points."""
        places = list(map(self._place, points))
        self._parts += [line(*start, *end, colour) for start, end in itertools.pairwise(places)]

    def shade(self, classes_at: Callable[[list[Point]], list[int]]) -> None:
        """Colour the ground by the number of the class at each place. -1 leaves it white."""
        across, down = self._x.middles(_WIDTH // _CELL), self._y.middles(_HEIGHT // _CELL)
        found = classes_at([(x, y) for y in reversed(down) for x in across])
        self._parts[:0] = coloured_cells(
            list(itertools.batched(found, len(across))),
            lambda number: "#fff" if number < 0 else pale(COLOURS[number % len(COLOURS)]),
            self._left,
            (_WIDTH, _HEIGHT),
        )

    def label(self, points: Sequence[Point], names: Sequence[object]) -> None:
        """Write each name in the free place nearest to its point, with a line to it if
        that is far."""
        places = list(map(self._place, points))
        taken = [(x - 4, x + 4, y + 2) for x, y in places]
        heights = [
            side * step * (_NAME_FONT + 3)
            for step in range(_HEIGHT // _NAME_FONT)
            for side in (-1, 1)
        ]
        for (x, y), name in zip(places, names):
            width = min(_NAME_ROOM, text_width(name, _NAME_FONT))
            for rise, left in itertools.product(heights, (x + 10, x - 10 - width)) if width else ():
                right, base = left + width, y + 4 + rise
                is_inside = self._left < left < self._left + _WIDTH - width and 10 < base < _HEIGHT
                if is_inside and not any(
                    left < b and a < right and abs(base - at) < _NAME_FONT + 2 for a, b, at in taken
                ):
                    taken.append((left, right, base))
                    near, anchor = (left, "start") if left > x else (right, "end")
                    self._parts += [line(x, y, near, base - 4, "#999")] if rise else []
                    self._parts.append(
                        text(near, base, name, anchor, room=_NAME_ROOM, size=_NAME_FONT)
                    )
                    break

    def finish(self, title: str | None, notes: Sequence[str]) -> Figure:
        """The picture, with its legend."""
        entries: list[tuple[Style | None, object]] = []
        specials = [(style, name) for style, name, _ in self._legend if style.special]
        room = 2 * _LEGEND_ROWS - len(specials)
        most = room // len(self._legend) - 1 if self._legend else 0
        for style, name, details in self._legend:
            if not style.special:
                entries += [(style, name), *((None, words) for words in details[: max(0, most)])]
        if len(entries) > room:
            entries[room - 1 :] = [(None, f"and {len(entries) - room + 1:,} more")]
        entries += specials
        parts, left = list(self._parts), self._legend_left
        widest = _LEGEND_ROOM * (2 if any(details for _, _, details in self._legend) else 1)
        for start in range(0, len(entries), _LEGEND_ROWS):
            column = entries[start : start + _LEGEND_ROWS]
            for row, (marker, name) in enumerate(column):
                top = 8 + row * _LEGEND_LINE
                parts += [_markers([(left, top)], marker)] if marker else []
                parts.append(text(left + 14, top + 4, name, room=widest))
            left += 36 + min(widest, max(text_width(name) for _, name in column))
        return framed(parts, max(left - 20, self._least_width), _HEIGHT + 46, title, notes)

    def _place(self, point: Point) -> tuple[float, float]:
        return self._left + self._x.share(point[0]) * _WIDTH, (
            1 - self._y.share(point[1])
        ) * _HEIGHT


def _markers(places: Sequence[tuple[float, float]], style: Style) -> str:
    path = "".join(f"M{x:.1f} {y:.1f}{style.shape}" for x, y in places)
    return f'<path d="{path}" {style.paint}/>'
