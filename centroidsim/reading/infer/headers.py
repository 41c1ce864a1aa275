"""Telling a title, a header or a row of units from data, by comparing it with the rows below."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import sub

from ...averages import present
from ...data.cells import is_gap_marker
from ...data.columns import loose_name
from ...data.notation import is_failed_number, is_number, to_number
from ...data.quantities import bare_numbers, is_measure, quantity_in, unit_of
from ..kinds import is_of_kind, kind_of
from ..options import NEARLY_ALL, Options
from ..records import SPACES, Broken, filled_width
from .names import names_identifier, names_label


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
        tests = {at: self._test_for([row[at] for row in sample]) for at in range(width)}
        self._tests = {at: test for at, test in tests.items() if test}
        self._numeric = list(self._tests)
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

    def is_heading(self, row: list[str], below: Sequence[list[str]]) -> bool:
        """A row under the header that says more about the columns, such as their units or types.

        It has no number, and none of its cells occurs again, even where a few values fill a column.
        """
        numbers, words = self._in_numeric_columns(row) if self.fits(row) else (["no row"], [])
        if numbers or any(is_failed_number(word) or quantity_in(word) for word in words):
            return False
        # One odd word or blank could be a bad cell, so it takes two signs.
        signs, rows = len(words) + any(map(is_measure, words)), [r for r in below if self.fits(r)]
        for at in self._others:
            cell, cells = row[at].strip(), Counter(other[at].strip() for other in rows)
            if cell and cells[cell] > sum(other == row for other in rows):
                return False
            signs += len(cells) <= 0.5 * len(rows) if cell else not cells[""]
        blanks = (at for at in self._numeric if not row[at].strip())
        return signs + any(all(other[at].strip() for other in rows) for at in blanks) > 1 and bool(
            words or any(row[at].strip() for at in self._others)
        )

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
        below = [other for other in below if self.fits(other)]
        return self._are_numbered_names(row, below) if below else False

    def has_known_name(self, row: list[str]) -> bool:
        """Whether a row holds a label's or an id's name, or a name that the caller gave."""
        words = [cell for cell in row if cell.strip().replace("_", "").isalpha()]
        # In a file of only text, a word such as "row" could as well be a category.
        has_id = any(names_identifier(w) for w in words if self._numeric or "_" in w)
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
        """Whether text that does not recur is unlike that below: in its capitals, in being a word
        above phrases or codes, or in being new where a few values fill many rows."""
        for at in self._others if len(below) > 2 else ():
            cells = {other[at].strip() for other in below} - {""}
            cases = {(cell.islower(), cell.isupper()) for cell in cells}
            other_case = len(cases) == 1 and (row[at].islower(), row[at].isupper()) not in cases
            size, is_word = len(row[at].split()), re.sub("[_ ]", "", row[at]).isalpha()
            longer = [
                c for c in cells if len(c.split()) > 2 * size - 1 or any(map(str.isdecimal, c))
            ]
            if (is_word and size < 3 and len(longer) >= NEARLY_ALL * len(cells) > 0) or (
                row[at].strip().isalpha() and (other_case or 0 < 10 * len(cells) <= len(below))
            ):
                return not any(row[n].strip() == r[n].strip() for r in below for n in self._others)
        return False

    def _are_numbered_names(self, row: list[str], below: Sequence[list[str]]) -> bool | None:
        """Numbers are names if they rise steadily and are unlike those below them, as years,
        wavelengths and pandas' 0, 1, 2 do."""
        values = _numbers_in(row[: self._filled])
        steps = list(map(sub, values[1:], values))
        if not steps or not (min(steps) > 0 or (len(steps) > 3 and max(steps) < 0)):
            return False
        inside, unlike = [], []
        for at in self._numeric:
            numbers = _numbers_in(other[at] for other in below[:100])
            for name in _numbers_in(row[at : at + 1]) if numbers else ():
                low, high = min(numbers), max(numbers)
                inside.append(low <= name <= high)
                is_far = not low - 2 * (high - low) <= name <= high + 2 * (high - low)
                unlike.append(
                    is_far or (name.is_integer() and not any(map(float.is_integer, numbers)))
                )
        is_whole = all(map(float.is_integer, values))
        if "".join(row).isdecimal() and values == list(range(len(values))):
            if any(row[at].strip() for at in self._others) or (len(values) > 2 and not all(inside)):
                return True
            return None if len(values) > 2 else False
        is_steady = (
            len(steps) > 1 and len(below) > 3 and max(map(abs, steps)) <= 2.5 * min(map(abs, steps))
        )
        if is_steady and sum(unlike) > 0.6 * len(unlike):
            return True
        if any(inside) or not is_whole:
            return False
        return 1900 <= values[0] < values[-1] <= 2100 or (None if len(below) >= 10 else False)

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
                (numbers if self._tests[at](cell) else words).append(cell)
        return numbers, words

    def _test_for(self, column: list[str]) -> Callable[[str], bool] | None:
        """What tells a value from a word, if a column holds numbers, dates or the like."""
        cells = [cell for cell in column if not self._is_gap(cell)]
        if 0 < len(cells) <= 2 * sum(map(is_number, cells)):
            return is_number
        if kind := kind_of(Counter(cells)):
            return partial(is_of_kind, kind=kind)
        unit = unit_of(Counter(cells))
        return partial(_is_quantity, unit=unit) if unit else None

    def _is_gap(self, cell: str) -> bool:
        return is_gap_marker(cell) or cell.strip() in self._markers


def _is_quantity(cell: str, unit: str) -> bool:
    (text,) = bare_numbers([cell], unit)
    return is_number(text) or is_gap_marker(text)


def _numbers_in(cells: Iterable[str]) -> list[float]:
    return present(to_number(cell.replace(",", "."), ".") for cell in cells)
