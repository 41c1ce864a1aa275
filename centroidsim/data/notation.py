"""What one cell says: a number in either notation, a formula, or a number gone wrong."""

import re
from collections.abc import Iterable, Sequence
from math import isfinite
from typing import Any
from unicodedata import normalize

from .cells import all_finite
from .schema import Schema

# The minus sign, and the full-width marks of East Asian keyboards.
_ASCII_MARKS = str.maketrans("\u2212\uff0d\uff0b\uff0e\uff0c", "--+.,")
_GROUP_MARKS = " '\u2019\u00a0\u2009\u202f"
_SIGNS = "=+-@\uff1d\uff0b\uff0d\uff20"
# A spreadsheet that expects semicolons or tabs starts a new cell after any of these.
_BREAK = r"([;\t\n])"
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
        # Accounts write a negative amount in brackets.
        cell = f"-{cell[1:-1]}" if cell[:1] + cell[-1:] == "()" else cell
        if not any(map(str.isdecimal, cell)) or not re.fullmatch(_PATTERNS[decimal], cell):
            return None
        value = float(cell.translate(_TO_PYTHON[decimal]))
    return value if isfinite(value) else None


def ungrouped(cells: Sequence[str], decimal: str) -> Sequence[str]:
    """A column's cells without their thousands marks, if each mark stands where it should."""
    mark, text = "," if decimal == "." else ".", "\n".join(cells)
    if mark not in text or text.count("\n") >= len(cells):
        return cells
    # A mark must have three digits after it, and before it one to three that are not just 0.
    after, before = r"(?!\d{3}(?!\d))", rf"(?<!\d.)|(?<=\d{{4}}.)|(?<=(?<![\d{mark}])0.)"
    misplaced = rf"[{mark}](?:{after}|{before})|[{decimal}]\d*[{mark}]"
    return cells if re.search(misplaced, text) else text.replace(mark, "").split("\n")


def numbers_in_list(cell: Any) -> list[float] | None:
    """The numbers of a cell such as `[0.12, -0.3]`, or None if it is no such list."""
    if isinstance(cell, str):
        text = cell.strip()
        if text[:1] + text[-1:] not in ("[]", "()", "{}"):
            return None
        cell = text[1:-1].replace(",", " ").replace(";", " ").split()
    try:
        numbers = list(map(float, cell))
    except TypeError, ValueError:
        return None
    return numbers if len(numbers) > 1 and all_finite(numbers) else None


def is_number(cell: str) -> bool:
    """Whether a cell is a number in either notation."""
    return to_number(cell, ".") is not None or to_number(cell, ",") is not None


def is_failed_number(cell: str) -> bool:
    """Whether a cell is what a spreadsheet or a program writes when a number goes wrong."""
    cell = cell.strip()
    could_be = "#" in cell or "_" in cell or cell[-1:] in "fFyY\u221e" or cell.startswith("Err:")
    return could_be and bool(re.fullmatch(_FAILED_NUMBER, cell))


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
    text = cell.lstrip().lstrip('" ')
    return (
        bool(text) and text[0] in _SIGNS and bool(text.strip(_SIGNS + " ")) and not is_number(text)
    )


def disarmed(cell: str) -> str:
    """A cell with a ' before each formula, even one that only another delimiter would lay bare."""
    first, *rest = re.split(_BREAK, cell) if ";" in cell or not cell.isprintable() else [cell]
    return "'" * is_formula(cell) + first + "".join("'" * is_formula(part) + part for part in rest)


def plain_text(cell: str) -> str:
    """Text without outer spaces or any ' that `disarmed` it, with its accents composed."""
    text = cell.strip()
    if "'" in text:
        first, *rest = re.split(_BREAK, text[text[0] == "'" and is_formula(text[1:]) :])
        text = (first + "".join(p[p[:1] == "'" and is_formula(p[1:]) :] for p in rest)).strip()
    return normalize("NFC", text)


def value_of(text: str) -> str | int:
    """What a label or category stands for. `1` and `1.0` are one, but `01` and `1.10` are text."""
    digits = text.lstrip("+-")
    if not digits[:1].isdecimal() or (digits[0] == "0" and digits[1:2].isdecimal()):
        return text
    # A comma before three digits may group thousands, and 1e3 may be a code, so both stay text.
    whole = re.fullmatch(r"[-+]?\d{1,15}(\.0*|,00?|\.\d+[eE][-+]\d+)?", text)
    number = float(text.replace(",", ".")) if whole else 0.5
    return int(number) if number.is_integer() else text
