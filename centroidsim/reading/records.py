"""From a file to rows of text cells, each with its line number, a block at a time."""

from __future__ import annotations

import csv
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from io import StringIO
from typing import Any, NamedTuple, TextIO, Union

from ..errors import CentroidsimError, CsvError, brief

Source = Union[str, "os.PathLike[str]", TextIO]

SPACES = " "
"""As a delimiter: any run of spaces and tabs."""

MAX_LINE = 4_000_000
MAX_COLUMNS = 100_000
MAX_LINES_IN_ROW = 1_000
BLOCK = 1 << 16


class Broken(list[str]):
    """A line that is not a row of CSV. It holds no cells."""

    def __init__(self, problem: str, text: str) -> None:
        self.problem = problem
        self.text = text.strip()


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


def name_of(source: Source) -> str | None:
    """A source's name in a message."""
    if isinstance(source, (str, os.PathLike)):
        return os.fspath(source)
    name = getattr(source, "name", None)
    return name if isinstance(name, str) else None


def opened(source: Source, encoding: str) -> AbstractContextManager[TextIO]:
    """The source as a text file. One that the caller opened is left open."""
    if isinstance(source, (str, os.PathLike)):
        return open(source, encoding=encoding, newline="")
    if not (hasattr(source, "readline") and isinstance(source.read(0), str)):
        raise CentroidsimError(f"expected a path or a file open as text; got {brief(source)}")
    return nullcontext(source)


def blocks(file: TextIO, size: int = BLOCK) -> Iterator[list[str]]:
    """Lists of whole lines, of about `size` characters. With 0, each line as soon as it arrives."""
    lines_read = 0
    while True:
        try:
            text = file.read(size) + file.readline(MAX_LINE + 1)
        except UnicodeError:
            raise CsvError(
                "the file is not text in the expected encoding; save it as CSV in UTF-8, or "
                'name its encoding, such as encoding="cp1252" or encoding="utf-16"'
            ) from None
        if not text:
            return
        lines = StringIO(text if lines_read else text.lstrip("\ufeff"), newline="").readlines()
        lines_read += len(lines)
        if lines and len(lines[-1]) > MAX_LINE:
            raise CsvError(
                f"the line is past the limit of {MAX_LINE:,} characters", line=lines_read
            )
        yield lines


def records(line_blocks: Iterable[list[str]], delimiter: str) -> Iterator[Records]:
    """The rows in each block. A quoted cell may run over lines, and from block to block."""
    held: list[str] = []
    first = 1
    for block in line_blocks:
        lines = held + block
        rows = None if held else _one_row_a_line(lines, delimiter)
        if rows is None:
            found, used = _row_by_row(lines, delimiter, first, more_may_come=True)
        else:
            found, used = Records(rows, range(first, first + len(rows))), len(rows)
        yield found
        held, first = lines[used:], first + used
    if held:
        yield _row_by_row(held, delimiter, first, more_may_come=False)[0]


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


def _one_row_a_line(lines: list[str], delimiter: str) -> Sequence[list[str]] | None:
    """The usual case, in one call."""
    text = "".join(lines)
    if "\0" in text:
        return None
    if '"' not in text and delimiter != SPACES and 0 < len(text) <= csv.field_size_limit():
        # With no quotes, splitting gives the cells that `csv` would, in half the time. Each line
        # end becomes a cell of its own, which shows whether all rows are as wide as the first.
        text = text.replace("\r\n", "\n").replace("\n", f"{delimiter}\n{delimiter}")
        cells, width = text.split(delimiter)[:-1], lines[0].count(delimiter) + 1
        if cells[width :: width + 1] == ["\n"] * len(lines) and len(cells) % (width + 1) == 0:
            return PlainRows(cells, width)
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

    if "\0" in lines[start]:
        problem = 'the line holds a NUL character; a UTF-16 file needs encoding="utf-16"'
        return Broken(problem, lines[start]), 1
    unclosed = Broken('a quote (") opens on this line and is not closed', lines[start])
    try:
        row = next(_reader(supply(), delimiter))
    except csv.Error:
        too_long = f"a cell is past the limit of {csv.field_size_limit():,} characters"
        return unclosed if taken > 1 else Broken(too_long, lines[start]), 1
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
