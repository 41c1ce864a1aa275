"""A finished picture, and the pieces of SVG that every picture needs."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from html import escape
from itertools import accumulate, groupby

from ..support.files import check_svg_name, write_text
from ..support.text import columns_taken, printable

FONT = 12
LINE = 16
MARGIN = 14
INK = "#222"
_TITLE_FONT = 16


class Figure:
    """A picture. `svg` is its source; a notebook shows it by itself."""

    def __init__(self, svg: str, size: tuple[int, int] = (0, 0)) -> None:
        self.svg, self.size = svg, size

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture as an SVG file."""
        check_svg_name(path)
        write_text(path, self.svg)

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return "<Figure: call .save('name.svg') to keep it>"


def framed(
    parts: list[str], width: float, height: float, title: object, notes: Sequence[str]
) -> Figure:
    """The parts, which fill `width` by `height`, with a title above and notes below."""
    top = MARGIN + (_TITLE_FONT + 12 if title else 0)
    notes = [note for note in notes if note]
    width = max([width, 360, *(text_width(note, 11) for note in notes)])
    around = [text(0, -14, title, room=width, size=_TITLE_FONT)] if title else []
    around += [text(0, height + LINE * n, note, size=11) for n, note in enumerate(notes, 1)]
    full = round(width + 2 * MARGIN), round(top + height + LINE * len(notes) + MARGIN)
    return Figure(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{full[0]}" height="{full[1]}" '
        f'viewBox="0 0 {full[0]} {full[1]}" role="img" font-family="sans-serif" '
        f'font-size="{FONT}" fill="{INK}">\n'
        f"<title>{escape(printable(str(title or 'Figure')))}</title>\n"
        '<rect width="100%" height="100%" fill="#fff"/>\n'
        f'<g transform="translate({MARGIN} {top})">\n'
        + "\n".join(parts + around)
        + "\n</g>\n</svg>\n",
        full,
    )


def stacked(figures: Sequence[Figure]) -> Figure:
    """One picture with these below each other."""
    tops = list(accumulate((figure.size[1] for figure in figures), initial=0))
    parts = [f'<g transform="translate(0 {top})">\n{f.svg}</g>' for f, top in zip(figures, tops)]
    return (
        framed(parts, max(f.size[0] for f in figures), tops[-1], None, ())
        if figures[1:]
        else figures[0]
    )


def text(
    x: float,
    y: float,
    content: object,
    anchor: str = "start",
    *,
    room: float = 1e9,
    size: int = FONT,
    upright: bool = False,
) -> str:
    """Escaped text. What does not fit in `room` is cut, and shown whole when pointed at."""
    whole = printable(str(content))
    shown = shortened(whole, room, size)
    style = f' font-size="{size}"' if size != FONT else ""
    style += f' transform="rotate(-90 {x:.1f} {y:.1f})"' if upright else ""
    hint = f"<title>{escape(whole)}</title>" if shown != whole else ""
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{style}>{escape(shown)}{hint}</text>'
    )


def line(x1: float, y1: float, x2: float, y2: float, colour: str = INK) -> str:
    """A thin straight line."""
    return f'<line x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}" stroke="{colour}"/>'


def coloured_cells(
    grid: Sequence[Sequence[int]],
    colour_of: Callable[[int], str],
    left: float,
    size: tuple[int, int],
) -> list[str]:
    """One path of short strokes for each colour, which is far smaller than a rectangle a cell."""
    strokes = defaultdict(list)
    ends: dict[int, tuple[int, int]] = {}
    for y, row in enumerate(grid):
        x = 0
        for level, run in groupby(row):
            length, (last_x, last_y) = len(list(run)), ends.get(level, (0, 0))
            strokes[level].append(f"m{x - last_x} {y - last_y}h{length}")
            x += length
            ends[level] = x, y
    stretch = f"{size[0] / len(grid[0]):.6f} {size[1] / len(grid):.6f}"
    return [
        f'<g transform="translate({left:.1f}) scale({stretch}) translate(0 .5)" fill="none" '
        'shape-rendering="crispEdges">',
        *(
            f'<path stroke="{colour_of(level)}" d="{"".join(strokes[level])}"/>'
            for level in strokes
        ),
        "</g>",
    ]


def text_width(content: object, size: int = FONT) -> float:
    """A generous guess, since the viewer chooses the font."""
    return size * sum(map(_ems, printable(str(content))))


def shortened(whole: str, room: float, size: int) -> str:
    """The text, without its middle if it is too long: labels often differ only at the end."""
    if len(whole) < 1000 and text_width(whole, size) <= room + 1e-6:
        return whole
    shown = "\u2026"
    for keep in range(1, min(len(whole), 200)):
        longer = whole[: keep - keep // 3] + "\u2026" + whole[len(whole) - keep // 3 :]
        if text_width(longer, size) > room:
            break
        shown = longer
    return shown


def _ems(letter: str) -> float:
    if not letter.isascii():
        return (0.0, 1.05 if letter.isupper() or not letter.isalpha() else 0.85, 1.25)[
            columns_taken(letter)
        ]
    if letter in "MWmw@%":
        return 1.0
    if letter in " .,:;'!|ijlIft()[]-/":
        return 0.42
    return 0.84 if letter.isupper() or letter in "<>&#+=~^" else 0.64
