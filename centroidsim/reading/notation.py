"""What one cell says: a number in either notation, a gap, a date, or a number gone wrong."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from math import isfinite
from unicodedata import normalize

from ..data.schema import Schema

# The minus sign, and the full-width marks of East Asian keyboards.
_ASCII_MARKS = str.maketrans("\u2212\uff0d\uff0b\uff0e\uff0c", "--+.,")
_GROUP_MARKS = " '\u2019\u00a0\u2009\u202f"
_NUMBER = (
    r"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}([{groups}])\d{{3}}(?:\1\d{{3}})*)(?:[{decimal}]\d*)?"
    r"|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
)
_PATTERNS = {
    ".": _NUMBER.format(decimal=".", groups="," + _GROUP_MARKS),
    ",": _NUMBER.format(decimal=",", groups="." + _GROUP_MARKS),
}
_TO_PYTHON = {
    ".": str.maketrans("", "", "," + _GROUP_MARKS),
    ",": str.maketrans(",", ".", "." + _GROUP_MARKS),
}
# Patterns stay as text until `re` first needs them, because compiling is a cost at start-up.
_FAILED_NUMBER = r"(?i)#[\w/]+[!?]|###+|Err:\d+|[-+]?(?:inf|infinity|\u221e)|\d+(?:_\d+)+"
_QUANTITY = (
    r"([<>~$\u20ac\u00a3\u00a5]?) ?[-+]?\d{1,20}((?:[.,]\d{1,20}){0,5})(\s?)"
    r"((?:[^\W\d]|[%\u00b0$\u20ac\u00a3\u2103\"'])\S{0,11})?"
)
_DATE = (
    r"(?i)(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d"
    r"|\d{4}-\d\d$|\d\d?:\d\d|\d\d?[- ][a-z]{3,9}[- ]\d\d|[a-z]{3,9}\.? \d\d?,? \d{4})"
)


def to_number(cell: str, decimal: str | None) -> float | None:
    """The finite number in a cell. With no `decimal`, only one that both notations agree on."""
    if decimal is None:
        value = to_number(cell, ".")
        return value if value == to_number(cell, ",") else None
    try:
        if "_" in cell or (decimal == "," and "." in cell):
            raise ValueError
        value = float(cell if decimal == "." else cell.replace(",", "."))
    except ValueError:
        cell = cell.strip().translate(_ASCII_MARKS)
        if not any(map(str.isdecimal, cell)) or not re.fullmatch(_PATTERNS[decimal], cell):
            return None
        value = float(cell.translate(_TO_PYTHON[decimal]))
    return value if isfinite(value) else None


def is_number(cell: str) -> bool:
    """Whether a cell is a number in either notation."""
    return to_number(cell, ".") is not None or to_number(cell, ",") is not None


def is_failed_number(cell: str) -> bool:
    """Whether a cell is what a spreadsheet or a program writes when a number goes wrong."""
    cell = cell.strip()
    could_be = "#" in cell or "_" in cell or cell[-1:] in "fFyY\u221e" or cell.startswith("Err:")
    return could_be and bool(re.fullmatch(_FAILED_NUMBER, cell))


def unit_of(cell: str) -> tuple[str, bool] | None:
    """For a cell like `5.1 cm` or `$3`: its unit, and whether it could not be a code like `5A`."""
    cell = cell.strip()
    match = any(map(str.isdecimal, cell[:4])) and re.fullmatch(_QUANTITY, cell)
    if not match or not (match[1] or match[4]):
        return None
    return match[1] + (match[4] or ""), bool(match[1] or match[2] or match[3])


def is_date(cell: str) -> bool:
    """Whether a cell starts with a date or a time of day."""
    return any(map(str.isdecimal, cell[:12])) and bool(re.match(_DATE, cell.strip()))


def settle_decimal(cells: Iterable[str], delimiter: str) -> str | None:
    """The decimal mark that these cells show, or None if they could be read either way."""
    votes = {".": 0, ",": 0}
    for cell in cells:
        if "." in cell or "," in cell:
            point = to_number(cell, ".") is not None
            comma = (
                not (delimiter == "," and "." in cell and point)
                and to_number(cell, ",") is not None
            )
            if point != comma:
                votes["." if point else ","] += 1
                if sum(votes.values()) > 100:
                    break
    if votes[","] > votes["."]:
        return ","
    return "." if votes["."] or delimiter == "," else None


def decimal_for(cells: Sequence[str], delimiter: str, trained: Schema) -> str | None:
    """The mark that new cells show or, if they leave it open, the training file's.

    With another delimiter, the training file can vouch only for its own decimal mark: `1,250` is
    not read as 1250 on its word.
    """
    mark = trained.decimal
    vouched = delimiter == trained.delimiter or any(mark and mark in cell for cell in cells)
    return settle_decimal(cells, delimiter) or (mark if vouched else None)


def is_formula(cell: str) -> bool:
    """Whether a spreadsheet would run a cell. It would not run a number, or signs alone."""
    text = cell.lstrip()
    return text[:1] in ("=", "+", "-", "@") and bool(text.strip("=+-@ ")) and not is_number(text)


def plain_text(cell: str) -> str:
    """Text without outer spaces or the ' that kept it from running, with its accents composed."""
    text = cell.strip()
    return normalize("NFC", text[1:].strip() if text[:1] == "'" and is_formula(text[1:]) else text)


def value_of(text: str) -> str | int:
    """What a label or category stands for. `1` and `1.0` are one, but `01` and `1.10` are text."""
    digits = text.lstrip("+-")
    if not digits[:1].isdecimal() or (digits[0] == "0" and digits[1:2].isdecimal()):
        return text
    # A comma before three digits may group thousands, and 1e3 may be a code, so both stay text.
    whole = re.fullmatch(r"[-+]?\d{1,15}(\.0*|,00?|\.\d+[eE][-+]\d+)?", text)
    number = float(text.replace(",", ".")) if whole else 0.5
    return int(number) if number.is_integer() else text
