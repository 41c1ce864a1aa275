"""From blocks of text to rows of cells, each with its line number."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from typing import Any, NamedTuple

from ..errors import CsvError

SPACES = " "
"""As a delimiter: any run of spaces and tabs."""

MAX_COLUMNS = 100_000
MAX_LINES_IN_ROW = 1_000
UNREADABLE = "\0\0!"


def lines_of(text: str) -> list[str]:
    """The lines of a block, with their ends."""
    return StringIO(text, newline="").readlines()


def unreadable(line: str, problem: str, remedy: str = "") -> str:
    """A line that stands in for one that cannot be a row. It will become a `Broken`."""
    return UNREADABLE + "\0".join([problem, remedy, line.strip().replace("\0", "")]) + "\n"


class Broken(list[str]):
    """A line that is not a row of CSV. It holds no cells."""

    def __init__(self, text: str, problem: str, remedy: str = "") -> None:
        self.text = text.strip()
        self.error = CsvError(problem, remedy)


class PlainRows(Sequence[list[str]]):
    """Rows of one width with no quotes, in one flat list, from which columns are cheap to cut."""

    def __init__(self, cells: list[str], width: int) -> None:
        self._cells, self.width = cells, width

    def __len__(self) -> int:
        return len(self._cells) // (self.width + 1)

    def __getitem__(self, index: Any) -> Any:
        starts = range(0, len(self) * (self.width + 1), self.width + 1)[index]
        if isinstance(starts, range):
            return [self._cells[start : start + self.width] for start in starts]
        return self._cells[starts : starts + self.width]

    def column(self, at: int) -> list[str]:
        """One cell of each row."""
        return self._cells[at :: self.width + 1]


class Records(NamedTuple):
    """Rows of raw cells, and the line on which each starts."""

    rows: Sequence[list[str]]
    lines: Sequence[int]

    def part(self, start: int, stop: int | None = None) -> Records:
        """Some of the rows."""
        return Records(self.rows[start:stop], self.lines[start:stop])


def records(
    blocks: Iterable[str], delimiter: str, live: bool = False, first: int = 1
) -> Iterator[Records]:
    """The rows in each block. A quoted cell may run over lines, and from block to block.

    If `live`, each line is a row, so that an open quote cannot hold up the lines after it.
    `first` is the number of the first line.
    """
    held: list[str] = []
    for block in blocks:
        rows = None if held else _one_row_a_line(block, delimiter)
        if rows is None and live:
            rows = [_next_row([line], 0, delimiter)[0] for line in lines_of(block)]
        if rows is None:
            lines = held + lines_of(block)
            found, used = _row_by_row(lines, delimiter, first, more_may_come=True)
            held = lines[used:]
        else:
            found, used = Records(rows, range(first, first + len(rows))), len(rows)
        yield found
        first += used
    if held:
        yield _row_by_row(held, delimiter, first, more_may_come=False)[0]


def row_error(row: list[str], problem: str, line: int | None = None) -> CsvError:
    """The error for a row: what broke it, if it is not CSV, and otherwise `problem`."""
    error = row.error if isinstance(row, Broken) else CsvError(problem)
    error.line = line
    return error


def is_blank(row: list[str]) -> bool:
    """Whether a row is an empty line, only separators, a code fence, or DOS's end-of-file mark."""
    return not isinstance(row, Broken) and "".join(row).strip() in ("", "```", "\x1a")


def refuse_too_wide(row: list[str], line: int) -> None:
    """Refuse a row past the limit on columns."""
    if len(row) > MAX_COLUMNS:
        raise CsvError(f"{len(row):,} columns is past the limit of {MAX_COLUMNS:,}", line=line)


def filled_width(row: list[str]) -> int:
    """The width of a row without its empty trailing cells."""
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width


def _reader(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    if delimiter == SPACES:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _one_row_a_line(text: str, delimiter: str) -> Sequence[list[str]] | None:
    """The usual case, in one call."""
    if "\0" in text:
        return None
    unix = text.replace("\r\n", "\n") if "\r" in text else text
    is_plain = '"' not in unix and "\r" not in unix and unix.endswith("\n")
    if is_plain and delimiter != SPACES and len(unix) <= csv.field_size_limit():
        # With no quotes, splitting gives the cells that `csv` would, in half the time. Each line
        # end becomes a cell of its own, which shows whether all rows are as wide as the first.
        cells = unix.replace("\n", f"{delimiter}\n{delimiter}").split(delimiter)
        cells.pop()
        width, count = cells.index("\n"), unix.count("\n")
        if len(cells) == count * (width + 1) and cells[width :: width + 1] == ["\n"] * count:
            return PlainRows(cells, width)
    lines = lines_of(text)
    try:
        # Only an open quote can swallow the extra line.
        rows = list(_reader([*lines, "\n"], delimiter))
    except csv.Error:
        return None
    return rows[:-1] if len(rows) == len(lines) + 1 else None


def _row_by_row(
    lines: list[str], delimiter: str, first: int, more_may_come: bool
) -> tuple[Records, int]:
    """The rows, and how many lines they took. A quote that is still open waits for more lines."""
    rows, starts, at = [], [], 0
    while at < len(lines):
        row, taken = _next_row(lines, at, delimiter)
        if at + taken > len(lines) and more_may_come:
            break
        rows.append(row)
        starts.append(first + at)
        at += 1 if isinstance(row, Broken) else taken
    return Records(rows, starts), at


def _next_row(lines: list[str], start: int, delimiter: str) -> tuple[list[str], int]:
    taken = 0

    def supply() -> Iterator[str]:
        nonlocal taken
        for taken in range(1, MAX_LINES_IN_ROW + 2):
            if start + taken > len(lines) or "\0" in lines[start + taken - 1]:
                return
            yield lines[start + taken - 1]

    if lines[start].startswith(UNREADABLE) and lines[start].count("\0") == 4:
        problem, remedy, text = lines[start][len(UNREADABLE) :].split("\0")
        return Broken(text, problem, remedy), 1
    if "\0" in lines[start]:
        problem = "the line holds a NUL character"
        remedy = 'a UTF-16 file needs {encoding="utf-16"}'
        return Broken(lines[start], problem, remedy), 1
    unclosed = Broken(lines[start], 'a quote (") opens on this line and is not closed')
    try:
        row = next(_reader(supply(), delimiter))
    except csv.Error:
        too_long = f"a cell is past the limit of {csv.field_size_limit():,} characters"
        return unclosed if taken > 1 else Broken(lines[start], too_long), 1
    if taken > 1 and not _closes_cleanly(lines[start : start + taken], delimiter, taken):
        return unclosed, taken
    return row, taken


def _closes_cleanly(lines: list[str], delimiter: str, wanted: int) -> bool:
    """Whether a row of several lines is real, and not two stray quotes with rows between them."""
    if len(lines) < wanted or wanted > MAX_LINES_IN_ROW or "\0" in lines[-1]:
        return False
    unpadded = lines if delimiter == SPACES else [line.replace(" ", "") for line in lines]
    try:
        list(csv.reader(unpadded, delimiter=delimiter, strict=True))
    except csv.Error:
        return False
    return True
