"""The cells: text to values, a column at a time. Single cells are looked at only if that fails."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import compress, islice, repeat
from operator import is_
from typing import Any, NamedTuple

from ..data.cells import all_finite, is_gap_marker
from ..data.notation import (
    decimal_for,
    is_number,
    plain_text,
    settle_decimal,
    to_number,
    ungrouped,
    value_of,
)
from ..data.quantities import RARE, is_same_unit, quantity_in, without_unit
from ..data.schema import Schema
from ..errors import CsvError, DataWarning, brief, counted, listing
from .kinds import unreadable_cells
from .records import PlainRows, filled_width, row_error

_MOST_CELLS_TO_REMEMBER = 100_000
_CORRECT = "correct it, or list it in {na_values} if it marks a gap"


class Gap(CsvError):
    """A missing value."""


class UnclearNumber(CsvError):
    """A number with two honest readings. Skipping its row would be no remedy."""


class Converted(NamedTuple):
    """The raw columns, the features' values with None at each gap or fault, and the bad rows."""

    raw: list[Sequence[str]]
    features: list[list[Any]]
    faults: dict[int, CsvError]


class Texts(dict[str, str | None]):
    """The category for each cell of a column. A whole number keeps the spelling that came first.

    Unless `case` is "keep", a word in another letter case joins a `known` one. Any other such pair
    is joined under "fold", and otherwise kept apart and remembered in `lookalikes`.
    """

    def __init__(
        self, na_values: Sequence[str], known: Iterable[str] = (), case: str | None = "keep"
    ) -> None:
        super().__init__((text, text) for text in known)
        self._gaps, self._spellings = {"", *na_values}, {value_of(text): text for text in self}
        self._case, self._known = case, set(self)
        self._words = {text.casefold(): text for text in self}
        self.lookalikes: tuple[str, str] | None = None

    def of(self, cells: Sequence[str]) -> list[str | None]:
        """The category of each cell."""
        return list(map(self.__getitem__, cells))

    def __missing__(self, cell: str) -> str | None:
        text = plain_text(cell)
        if text in self._gaps:
            return None
        if len(self) > _MOST_CELLS_TO_REMEMBER:
            return self._spellings.get(value_of(text), text)
        self[cell] = text = self._one_case(self._spellings.setdefault(value_of(text), text))
        return text

    def _one_case(self, text: str) -> str:
        first = self._words.setdefault(text.casefold(), text)
        # In a short code, such as the genotypes Aa and aa, the case is the meaning.
        if first == text or self._case == "keep" or len(text) < 3 or text in self._known:
            return text
        if self._case == "fold" or first in self._known:
            return first
        self.lookalikes = self.lookalikes or (first, text)
        return text


class _AsWritten(Texts):
    """Cells that are not categories, such as dates, are kept as they are."""

    def of(self, cells: Sequence[str]) -> list[str | None]:
        gaps = self._gaps
        return [None if cell in gaps else cell for cell in map(str.strip, cells)]


def texts_for(schema: Schema, at: int, known: Iterable[str], case: str | None) -> Texts:
    """What reads the text column at this position."""
    return (_AsWritten if at in schema.kinds else Texts)(schema.na_values, known, case)


class Converter:
    """Reads the features out of rows of text.

    For a file that is like an earlier one, `trained` is that file's schema and `known` holds the
    categories of each feature. A feature whose position is past the row's end is all gaps.
    """

    def __init__(
        self,
        schema: Schema,
        trained: Schema | None = None,
        known: Mapping[int, Iterable[str]] | None = None,
        case: str | None = None,
    ) -> None:
        self.schema, self._trained = schema, trained
        text, known = set(schema.text), known or {}
        self.texts = {
            at: texts_for(schema, at, known.get(place, ()), case)
            for place, at in enumerate(schema.features)
            if at in text
        }
        self._gap_cells = {"", *schema.na_values}
        self._other_units: dict[int, Counter[str]] = defaultdict(Counter)

    def convert(self, rows: Sequence[list[str]]) -> Converted:
        """One value for each row in each feature column."""
        faults: dict[int, CsvError] = {}
        raw, schema = self._columns(rows, faults), self.schema
        if schema.decimal is None:
            self._settle_decimal(
                [self._bare(raw[at], at) for at in schema.numeric() if at < schema.width]
            )
        features: list[list[Any]] = [
            [None] * len(rows)
            if at >= schema.width
            else self.texts[at].of(raw[at])
            if at in self.texts
            else self.numbers(raw[at], at, faults)
            for at in schema.features
        ]
        if schema.names and (faults or len(self.texts) == len(features)):
            at = min(schema.features)
            for row, cell in enumerate(raw[at]):
                if cell.strip() == schema.names[at] and _same(rows[row], schema.names):
                    faults[row] = CsvError("the header is repeated here", column=schema.key(at))
        return Converted(raw, features, faults)

    def _settle_decimal(self, columns: list[Sequence[str]]) -> None:
        marked = [cell for cells in columns if not _plain_digits(cells) for cell in cells]
        delimiter, trained = self.schema.delimiter, self._trained
        if marked:
            mark = (
                decimal_for(marked, delimiter, trained)
                if trained
                else settle_decimal(marked, delimiter)
            )
            self.schema = self.schema._replace(decimal=mark)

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
                    faults[at], rows[at] = row_error(row, problem), [""] * width
        return list(islice(zip(*rows), width))

    def numbers(self, cells: Sequence[str], at: int, faults: dict[int, CsvError]) -> list[Any]:
        """The values of the numeric column `at`. A cell that is no number is added to `faults`."""
        written, cells = cells, self._bare(cells, at)
        if self.schema.decimal is None:
            self._settle_decimal([cells])
        decimal, markers = self.schema.decimal, self.schema.na_values
        values = _all_at_once(cells, decimal, self._gap_cells)
        if values is None:
            values = [to_number(cell, decimal) for cell in cells]
            for row in compress(range(len(cells)), map(is_, values, repeat(None))):
                if is_gap_marker(cells[row]) or cells[row].strip() in markers:
                    self._gap_cells.add(cells[row])
                    continue
                try:
                    values[row] = self._in_own_unit(written[row].strip(), at)
                except CsvError as fault:
                    faults.setdefault(row, fault)
        missing = {to_number(m, decimal) or to_number(m, ".") for m in markers} - {None}
        return [None if value in missing else value for value in values] if missing else values

    def check_kind(self, cells: Sequence[str], at: int, faults: dict[int, CsvError]) -> None:
        """Add to `faults` any cell that is not of its column's kind, such as a date."""
        kind = self.schema.kinds[at]
        bad = {
            cell
            for cell in unreadable_cells(cells, kind)
            if cell.strip() not in self.schema.na_values
        }
        for row, cell in enumerate(cells if bad else ()):
            if cell in bad:
                faults.setdefault(
                    row,
                    CsvError(
                        f"{brief(cell.strip())} is not a {kind}",
                        _CORRECT,
                        column=self.schema.key(at),
                    ),
                )

    def second_units(self, rows: int = 0) -> list[DataWarning]:
        """A warning for each column with a second unit, or an error if it is common in `rows`."""
        found = []
        for at, others in self._other_units.items():
            count, ours, key = sum(others.values()), self.schema.units[at], self.schema.key(at)
            if rows and count > max(1, RARE * rows):
                raise two_units([ours, *others], key)
            problem = f"{counted(count, 'cell')} in {listing(others)}, not {ours!r}, became gaps"
            found.append(DataWarning(problem, "convert them to use them", column=key))
        return found

    def _bare(self, cells: Sequence[str], at: int) -> Sequence[str]:
        return without_unit(cells, self.schema.units[at]) if at in self.schema.units else cells

    def _in_own_unit(self, cell: str, at: int) -> float | None:
        """The value of a cell that the quicker ways could not read. Another unit makes it a gap."""
        unit, found = self.schema.units.get(at), quantity_in(cell)
        if unit and found and not is_same_unit(found.unit, unit):
            self._other_units[at][found.unit] += 1
            return None
        text = found.number if unit and found else cell
        number = to_number(text, self.schema.decimal)
        if number is None and not is_gap_marker(text):
            raise self._not_a_number(text, self.schema.key(at))
        return number

    def _not_a_number(self, cell: str, column: str | int) -> CsvError:
        decimal, shown = self.schema.decimal, brief(cell)
        if is_number(cell) and decimal is None:
            problem = f"the mark in {shown} could be decimal or thousands"
            return UnclearNumber(problem, 'say {decimal="."} or {decimal=","}', column=column)
        if is_number(cell):
            problem = f"{shown} does not fit the decimal mark {decimal!r}"
            return CsvError(problem, "correct it, or set {decimal}", column=column)
        if quantity_in(cell):
            problem = f"{shown} has a unit, and the column's other numbers have none"
            return CsvError(problem, "remove the unit", column=column)
        return CsvError(f"{shown} is not a finite number", _CORRECT, column=column)


def two_units(units: Iterable[str], column: str | int) -> CsvError:
    """The error for a column in which a second unit is common."""
    remedy = "convert its numbers to one unit, or name the column in {ignore} or {categorical}"
    return CsvError(f"the column mixes the units {listing(units)}", remedy, column=column)


def gap_fault(cell: str, column: str | int) -> Gap:
    """The fault for a missing value."""
    marker = f" ({brief(cell.strip())})" if cell.strip() else ""
    return Gap(f"the value is missing{marker}", column=column)


def _all_at_once(cells: Sequence[str], decimal: str | None, gaps: set[str]) -> list[Any] | None:
    """The values in a column of ordinary numbers and known gaps, or else None.

    `float` alone would also take 1_0, inf and nan.
    """
    text = "".join(cells)
    if decimal and ("," if decimal == "." else ".") in text:
        cells = ungrouped(cells, decimal)
        text = "".join(cells)
    if "_" in text or (decimal != "." and "." in text):
        return None
    if decimal == "," and "," in text:
        cells = [cell.replace(",", ".") for cell in cells]
    with suppress(ValueError):
        numbers = list(map(float, cells))
        if all_finite(numbers):
            return numbers
    with suppress(ValueError):
        values = [None if cell in gaps else float(cell) for cell in cells]
        if all_finite(filter(None, values)):
            return values
    return None


def _plain_digits(cells: Sequence[str]) -> bool:
    text = "".join(cells)
    return "." not in text and "," not in text


def _same(row: list[str], names: list[str]) -> bool:
    return [cell.strip() for cell in row if cell.strip()] == [name for name in names if name]
