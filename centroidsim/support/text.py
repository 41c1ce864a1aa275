"""Showing users' text without letting it act on a terminal or break a picture."""

from collections.abc import Sequence
from unicodedata import bidirectional, category, east_asian_width

_REORDERING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


def printable(text: str) -> str:
    """The text with control characters spelled out, as `\\n` or `\\x1b`."""
    if text.isprintable():
        return text
    return "".join(ascii(letter)[1:-1] if _acts(letter) else letter for letter in text)


def columns_taken(text: str) -> int:
    """The width of text on a terminal: 2 for a Chinese character, 0 for an accent."""
    if text.isascii():
        return len(text)
    shown = [letter for letter in text if category(letter) not in ("Mn", "Me", "Cf")]
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in shown)


def padded(cells: Sequence[str], widths: Sequence[int], to_right: Sequence[bool]) -> str:
    """One line of a table."""
    spaces = (" " * (width - columns_taken(cell)) for cell, width in zip(cells, widths))
    return "  ".join(
        s + c if right else c + s for c, s, right in zip(cells, spaces, to_right)
    ).rstrip()


def table_lines(header: Sequence[object], rows: Sequence[Sequence[object]]) -> list[str]:
    """A whole table, with its numbers to the right."""
    lines = [["" if c is None else printable(str(c)) for c in row] for row in (header, *rows)]
    widths = [max(map(columns_taken, column)) for column in zip(*lines)]
    to_right = [any(isinstance(cell, (int, float)) for cell in column) for column in zip(*rows)]
    return [padded(line, widths, to_right) for line in lines]


def figure(value: float, places: int = 3) -> str:
    """A number to so many places, or in exponent form where those would hide or bloat it."""
    if value == 0 or 10.0 ** (1 - places) <= abs(value) < 1e15:
        return f"{value + 0.0:.{places}f}"
    return f"{value:.3g}"


def short(value: object) -> str:
    """A value for a sentence. A number keeps about four digits, and None is "missing"."""
    if not isinstance(value, float):
        return "missing" if value is None else str(value)
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def _acts(letter: str) -> bool:
    return (
        category(letter) in ("Cc", "Cs", "Zl", "Zp")
        or bidirectional(letter) in _REORDERING
        or letter in "\ufffe\uffff"
    )
