"""Telling a title, a header or a row of units from data, by comparing it with the rows below."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...data.cells import is_gap_marker
from ...data.columns import loose_name
from ..notation import is_failed_number, is_number, to_number, unit_of
from ..options import Options
from ..records import SPACES, Broken, filled_width
from .names import names_identifier, names_label

_UNIT = (
    r"(?i)[\[(].*[\])]|.*[%\u00b0\u2103/^\u00b2\u00b3].*|-+|[kmcdn\u00b5\u03bcu]?(m|g|s|l|v|a|w|hz|pa)[23]?"
    r"|c|f|k|n|j|h|min|sec|in|ft|lbs?|oz|mph|rpm|bpm|pp[mb]|lux|lx|db|hpa|m?bar|psi|deg ?[cf]?|rad"
    r"|(milli|centi|kilo)?(met(er|re)|gram|second|lit(er|re))s?|years?|days?|percent|count|units?"
)


class DataRows:
    """What the data looks like, judged from the later rows, which are past any heading."""

    def __init__(
        self, rows: Sequence[list[str]], width: int, delimiter: str, options: Options
    ) -> None:
        self.width = width
        self._rows = [row for row in rows if len(row) == width]
        self._by_spaces = delimiter == SPACES
        self._mentioned = set(map(loose_name, options.column_names()))
        self._markers = options.na_values
        later = self._rows[len(self._rows) // 2 :]
        self._filled = max(map(filled_width, later))
        sample = later[:: 1 + len(later) // 16]
        self._numeric = [at for at in range(width) if self._mostly_numbers(sample, at)]
        self._others = sorted(set(range(self._filled)).difference(self._numeric))

    def fits(self, row: list[str]) -> bool:
        """Whether a row has the table's width, give or take empty trailing cells."""
        return len(row) >= self._filled and filled_width(row) <= self.width

    def names_in(self, header: list[str]) -> list[str]:
        """A header's names, one for each column."""
        if not self.fits(header):
            return ["", *header]
        return [header[0][1:] if header[0][:1] == "#" and header[0][1:] else header[0], *header[1:]]

    def is_clean(self, row: list[str]) -> bool:
        """A row with numbers, and no words, where the numbers belong."""
        numbers, words = self._in_numeric_columns(row) if self.fits(row) else ([], [])
        return bool(numbers) and not words

    def is_title(self, row: list[str], no_header: bool) -> bool:
        """A line with too little on it to be a row of the table."""
        if isinstance(row, Broken) or self.is_clean(row):
            return False
        first = row[0].strip()
        if is_number(first) or self._recurs(row):
            return False
        if self._is_sparse(row) or (first.endswith(":") and not self.fits(row)):
            return True
        is_prose = no_header or (self._by_spaces and abs(len(row) - self.width) > 1)
        return is_prose and not self.fits(row) and 2 * sum(map(is_number, row)) < len(row)

    def could_be_header(self, row: list[str]) -> bool:
        """Whether a row has a cell for each column, or for all but R's column of row names."""
        if self.fits(row):
            return True
        if not 0 < filled_width(row) == self._filled - 1:
            return False
        if any(map(is_number, row)) and not self.has_known_name(row):
            return False
        names = [other[0] for other in self._rows]
        fractions = any("." in name and is_number(name) for name in names)
        return len(set(names)) == len(names) and not fractions and not self._recurs(row)

    def is_names(self, row: list[str]) -> bool:
        """A row with words where the numbers belong. One bad cell does not make it so."""
        if not self.could_be_header(row) or self._is_sparse(row):
            return False
        row = self.names_in(row)
        numbers, words = self._in_numeric_columns(row)
        if any(map(is_failed_number, words)):
            return False
        if self._recurs(row):
            return len(words) > 1 and not numbers and not re.search(r"\b\d", " ".join(words))
        return len(words) > len(numbers) or self.has_known_name(row)

    def is_units(self, row: list[str]) -> bool:
        """A row below the header with units where the numbers belong, and no label."""
        if not self.fits(row) or self._recurs(row):
            return False
        numbers, words = self._in_numeric_columns(row)
        if numbers or not words or any(is_failed_number(w) or unit_of(w) for w in words):
            return False
        unlabelled = bool(self._others) and not any(row[at].strip() for at in self._others)
        known = sum(bool(re.fullmatch(_UNIT, word[:40])) for word in words)
        return 2 * known >= len(words) or (unlabelled and len(words) > 1)

    def is_odd_header(self, row: list[str], below: Sequence[list[str]]) -> bool | None:
        """For a header of numbers, or in a file of only text. None if it could be either."""
        if not self.fits(row):
            return True
        if self._recurs(row):
            return False
        if self.has_known_name(row):
            return True
        if not self._numeric:
            return self._stands_out(row, [other for other in below if self.fits(other)]) or None
        if not self._in_numeric_columns(row)[0]:
            return self.is_names(row)
        values = [to_number(cell, None) for cell in row[: self._filled] if is_number(cell)]
        below = [other for other in below if self.fits(other)]
        return self._are_numbered_names(row, values, below) if len(values) > 1 and below else False

    def has_known_name(self, row: list[str]) -> bool:
        """Whether a row holds a label's or an id's name, or a name that the caller gave."""
        words = [cell for cell in row if cell.strip().isalpha()]
        # In a file of only text, a word such as "row" could as well be a category.
        has_id = bool(self._numeric) and any(map(names_identifier, words))
        return (
            has_id
            or any(map(names_label, words))
            or bool(self._mentioned & set(map(loose_name, row)))
        )

    def names_every_number(self, row: list[str]) -> bool:
        """Whether each numeric column has a name of its own, as under group names it has not."""
        row = self.names_in(row)
        names = [row[at].strip() for at in self._numeric if at > 0]
        return all(names) and len(set(names)) == len(names)

    def _stands_out(self, row: list[str], below: Sequence[list[str]]) -> bool:
        """Whether text that does not recur is unlike that below: in its capitals, or in being new
        where a few values fill many rows."""
        for at in self._others if len(below) > 2 else ():
            cells = {other[at].strip() for other in below} - {""}
            cases = {(cell.islower(), cell.isupper()) for cell in cells}
            other_case = len(cases) == 1 and (row[at].islower(), row[at].isupper()) not in cases
            if row[at].strip().isalpha() and (other_case or 0 < 10 * len(cells) <= len(below)):
                return not any(row[n].strip() == r[n].strip() for r in below for n in self._others)
        return False

    def _are_numbered_names(
        self, row: list[str], values: list[float | None], below: Sequence[list[str]]
    ) -> bool | None:
        """pandas' 0, 1, 2 is a header, and so are years unlike the data. Wavelengths may be."""
        ranges = []
        for at in self._numeric:
            cell = to_number(row[at], None)
            column = [to_number(r[at].replace(",", "."), ".") for r in below[:100]]
            numbers = [number for number in column if number is not None]
            if cell is not None and numbers:
                ranges.append(min(numbers) <= cell <= max(numbers))
        if "".join(row).isdecimal() and values == list(range(len(values))):
            over_text = any(row[at].strip() for at in self._others)
            if over_text or (len(values) > 2 and not all(ranges)):
                return True
            return None if len(values) > 2 else False
        whole = [value for value in values if value is not None and value.is_integer()]
        if len(whole) < len(values) or sorted(set(whole)) != whole or any(ranges):
            return False
        if 1900 <= whole[0] < whole[-1] <= 2100:
            return True
        return None if len(below) >= 10 else False

    def _is_sparse(self, row: list[str]) -> bool:
        filled = sum(bool(cell.strip()) for cell in row)
        return filled <= min(2, self._filled // 2) and (self._filled > 2 or bool(row[0].strip()))

    def _recurs(self, row: list[str]) -> bool:
        """Whether most of a row's text is found again in the same columns of other rows."""
        places = [at for at in self._others if at < len(row) and row[at].strip()][:50]
        # A header that a logger wrote again is no sign of data.
        could_repeat = bool(self._numeric) or self.has_known_name(row)
        rest = [r for r in self._rows if r is not row and not (could_repeat and r == row)]
        found = sum(any(other[at].strip() == row[at].strip() for other in rest) for at in places)
        # With no numbers to go by, half is not enough.
        return found > 0 and (
            2 * found >= len(places) if self._numeric else 2 * found > len(places)
        )

    def _in_numeric_columns(self, row: list[str]) -> tuple[list[str], list[str]]:
        """A row's numbers and its words, in the numeric columns."""
        numbers: list[str] = []
        words: list[str] = []
        for at in self._numeric:
            cell = row[at].strip()
            if not self._is_gap(cell):
                (numbers if is_number(cell) else words).append(cell)
        return numbers, words

    def _mostly_numbers(self, rows: Sequence[list[str]], at: int) -> bool:
        cells = [row[at] for row in rows if not self._is_gap(row[at])]
        return 0 < len(cells) <= 2 * sum(is_number(cell) for cell in cells)

    def _is_gap(self, cell: str) -> bool:
        return is_gap_marker(cell) or cell.strip() in self._markers
