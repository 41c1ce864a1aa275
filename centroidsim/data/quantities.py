"""Numbers with a unit beside them, such as `$2,769.01`, `92.3%` and `142 min`."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple
from unicodedata import category

from .cells import is_gap_marker
from .notation import is_number, to_number

_MONEY = r"[A-Z]{0,3}[$\u00a2-\u00a5\u20a0-\u20bf]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|Rs\.?|kr\.?"
_QUANTITY = (
    rf"(\(?)([-+\u2212]?)\s?({_MONEY})?"
    rf"\s?(\(?[-+\u2212]?[.,]?\d[\d.,' \u00a0\u202f]{{0,30}}?\)?|null|NaN|NA)"
    r"\s?((?:[^\W\d]|[%\u00b0$\u00a3\u20a0-\u20bf\u2103\"'])[^\s\d),;|]{0,11}[23]?"
    r"(?: [a-z]{1,6}\.?)?)?(\)?)"
)
_MEASURES = (
    r"(?i)[\[(].*[\])]|.*[%\u00b0\u2103/^\u00b2\u00b3].*|-+|[kmcdn\u00b5\u03bcu]?(m|g|s|l|v|a|w|hz|pa)[23]?"
    r"|c|f|k|n|j|h|min|sec|in|ft|lbs?|oz|mph|rpm|bpm|pp[mb]|lux|lx|db|hpa|m?bar|psi|deg ?[cf]?|rad"
    r"|(milli|centi|kilo)?(met(er|re)|gram|second|lit(er|re))s?|years?|days?|percent|count|units?"
)
RARE = 0.05
"""No more than this share of a column may be in a second unit, or be unreadable."""


class Quantity(NamedTuple):
    """A cell in two parts. `number` is still text, because its decimal mark may be unsettled."""

    number: str
    unit: str


def quantity_in(cell: str) -> Quantity | None:
    """The parts of a cell that is a number, or a gap such as `null bhp`, with a unit."""
    match = re.fullmatch(_QUANTITY, cell.strip())
    if not match or bool(match[3]) == bool(match[5]):
        return None
    number = f"{match[1]}{match[2]}{match[4].strip()}{match[6]}"
    is_gap = is_gap_marker(number) and " " in cell.strip()
    return Quantity(number, match[3] or match[5]) if is_gap or is_number(number) else None


def is_same_unit(a: str, b: str) -> bool:
    """Whether two units differ only in letter case or in being plural."""
    return a.lower() == b.lower() or (
        min(len(a), len(b)) > 1 and a.lower().rstrip("s") == b.lower().rstrip("s")
    )


def is_measure(unit: str) -> bool:
    """Whether some text is a well-known unit, or money."""
    return bool(re.fullmatch(_MEASURES, unit[:40]) or re.fullmatch(_MONEY, unit))


def units_in(tally: Mapping[str, int]) -> list[tuple[str, int]]:
    """Each unit among some counted cells, commonest first, with how many cells have it."""
    counts: Counter[str] = Counter()
    for cell, count in tally.items():
        could_be = cell.startswith(("null", "N")) or any(map(str.isdecimal, cell[:8]))
        if found := could_be and quantity_in(cell):
            known = (unit for unit in islice(counts, 30) if is_same_unit(unit, found.unit))
            counts[next(known, found.unit)] += count
    return counts.most_common()


def unit_of(tally: Mapping[str, int]) -> str | None:
    """The one unit to which a column of counted cells keeps, if any. Bare numbers may mix in."""
    (unit, count), *others = units_in(tally) or [("", 0)]
    size = sum(n for cell, n in tally.items() if not is_gap_marker(cell))
    # A lone unit among many bare numbers is more likely a slip than a habit.
    if count < min(3, 2 * RARE * size) or not count:
        return None
    bare = sum(n for cell, n in tally.items() if is_number(cell))
    # One value with a word, as `5more` above 0, 1 and 2, is a band.
    if bare and not is_measure(unit) and sum(map(bool, map(quantity_in, tally))) == 1:
        return None
    return unit if size - count - bare <= max(RARE * size, size > 7) else None


def without_unit(cells: Sequence[str], unit: str) -> Sequence[str]:
    """A column's cells, less this unit where it stands at either end."""
    text = "\n".join(["", *cells, ""])
    if text.count("\n") != len(cells) + 1:
        return cells
    for old, new in (f"\n{unit}", "\n"), (f"\n-{unit}", "\n-"), (f"{unit}\n", "\n"):
        text = text.replace(old, new)
    return text.split("\n")[1:-1]


def bare_numbers(cells: Iterable[str], unit: str) -> list[str]:
    """The same for any cells, however the unit is written in them, which is slower."""
    pairs = ((cell, quantity_in(cell)) for cell in cells)
    return [
        found.number if found and is_same_unit(found.unit, unit) else cell for cell, found in pairs
    ]


def in_unit(cell: Any, unit: str, decimal: str | None) -> Any:
    """The number in a cell that has this unit or none, or None for a gap. Any other is kept."""
    if type(cell) is not str:
        return cell
    (text,) = bare_numbers([cell], unit)
    number = to_number(text, decimal or ".")
    return cell if number is None and not is_gap_marker(text) else number


def with_unit(number: str, unit: str) -> str:
    """A number that has been written out, with its unit on the usual side."""
    return unit + number if category(unit[-1]) == "Sc" else number + " " * unit[0].isalpha() + unit
