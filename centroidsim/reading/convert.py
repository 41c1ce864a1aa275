"""The cells: text to values, a column at a time. Single cells are looked at only if that fails."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple
from unicodedata import normalize

from ..data.cells import all_finite
from ..data.schema import Schema
from ..errors import CsvError, brief, counted
from .notation import is_gap_marker, is_number, settle_decimal, to_number, unit_of
from .records import PlainRows, filled_width, row_error


class Gap(CsvError):
    """A missing value."""


class UnclearNumber(CsvError):
    """A number with two honest readings. Skipping its row would be no remedy."""


class Converted(NamedTuple):
    """The raw columns, the features' values with None at each fault, and each row's worst fault."""

    raw: list[Sequence[str]]
    features: list[list[Any]]
    faults: dict[int, CsvError]


class Converter:
    """Reads the features out of rows of text."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self._text = set(schema.text)

    def convert(self, rows: Sequence[list[str]]) -> Converted:
        """One value for each row in each feature column."""
        faults: dict[int, CsvError] = {}
        raw = self._columns(rows, faults)
        schema = self.schema
        if schema.decimal is None:
            numeric = (raw[at] for at in schema.features if at not in self._text)
            marked = [cells for cells in numeric if not _plain_digits(cells)]
            decimal = settle_decimal(chain.from_iterable(marked), schema.delimiter)
            self.schema = schema._replace(decimal=decimal)
        features: list[list[Any]] = [
            self._texts(raw[at], at, faults)
            if at in self._text
            else self._numbers(raw[at], at, faults)
            for at in schema.features
        ]
        if schema.names and (faults or len(self._text) == len(features)):
            at = schema.features[0]
            for row, cell in enumerate(raw[at]):
                if cell.strip() == schema.names[at] and _same(rows[row], schema.names):
                    faults[row] = CsvError("the header is repeated here", column=schema.key(at))
        return Converted(raw, features, faults)

    def _columns(
        self, rows: Sequence[list[str]], faults: dict[int, CsvError]
    ) -> list[Sequence[str]]:
        width = self.schema.width
        if isinstance(rows, PlainRows) and rows.width == width:
            return list(map(rows.column, range(width)))
        if set(map(len, rows)) != {width}:
            rows = list(rows)
            for at, row in enumerate(rows):
                if len(row) < width or filled_width(row) > width:
                    problem = f"the row has {counted(len(row), 'cell')}, but the table has {width}"
                    faults[at] = row_error(row, problem)
                    rows[at] = [""] * width
        return list(islice(zip(*rows), width))

    def _texts(
        self, cells: Sequence[str], at: int, faults: dict[int, CsvError]
    ) -> list[str | None]:
        known = {cell: clean_text(cell, self.schema.na_values) for cell in set(cells)}
        values = list(map(known.__getitem__, cells))
        if None in known.values():
            for row, value in enumerate(values):
                if value is None:
                    faults.setdefault(row, gap_fault(cells[row], self.schema.key(at)))
        return values

    def _numbers(self, cells: Sequence[str], at: int, faults: dict[int, CsvError]) -> list[Any]:
        decimal, markers = self.schema.decimal, self.schema.na_values
        missing = {to_number(m, decimal) or to_number(m, ".") for m in markers}
        values: list[Any] | None = _all_at_once(cells, decimal)
        if values is not None and (not markers or missing.isdisjoint(values)):
            return values
        values = [to_number(cell, decimal) for cell in cells]
        for row, value in enumerate(values):
            if value is None or value in missing:
                values[row], cell = None, cells[row].strip()
                if value is not None or is_gap_marker(cell) or cell in markers:
                    faults.setdefault(row, gap_fault(cell, self.schema.key(at)))
                elif row not in faults or isinstance(faults[row], Gap):
                    faults[row] = self._not_a_number(cell, self.schema.key(at))
        return values

    def _not_a_number(self, cell: str, column: str | int) -> CsvError:
        decimal, shown = self.schema.decimal, brief(cell)
        if is_number(cell) and decimal is None:
            problem = f"the mark in {shown} could be decimal or thousands"
            return UnclearNumber(problem, 'say {decimal="."} or {decimal=","}', column=column)
        if is_number(cell):
            problem = f"{shown} does not fit the decimal mark {decimal!r}"
            return CsvError(problem, "correct it, or set {decimal}", column=column)
        if unit_of(cell):
            problem = f"{shown} is a number with a unit beside it"
            return CsvError(problem, "remove the unit", column=column)
        problem = f"{shown} is not a finite number"
        return CsvError(problem, "correct it, or list it in {na_values}", column=column)


def clean_text(cell: str, na_values: Iterable[str]) -> str | None:
    """A label or category without outer spaces and with its accents composed. None for a gap."""
    text = cell.strip()
    return normalize("NFC", text) if text and text not in na_values else None


def gap_fault(cell: str, column: str | int) -> Gap:
    """The fault for a missing value."""
    marker = f" ({brief(cell.strip())})" if cell.strip() else ""
    return Gap(f"the value is missing{marker}", column=column)


def _all_at_once(cells: Sequence[str], decimal: str | None) -> list[float] | None:
    """The numbers in a column of ordinary ones. `float` alone would also take 1_0, inf and nan."""
    text = "".join(cells)
    if "_" in text or (decimal != "." and "." in text):
        return None
    if decimal == "," and "," in text:
        cells = [cell.replace(",", ".") for cell in cells]
    try:
        values = list(map(float, cells))
    except ValueError:
        return None
    return values if all_finite(values) else None


def _plain_digits(cells: Sequence[str]) -> bool:
    text = "".join(cells)
    return "." not in text and "," not in text


def _same(row: list[str], names: list[str]) -> bool:
    return [cell.strip() for cell in row if cell.strip()] == [name for name in names if name]
