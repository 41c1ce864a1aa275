"""The table's layout: its width, its header, and the lines above it that are not data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from ...data.columns import first_repeat
from ...errors import CsvError, brief, counted
from ..notation import is_number
from ..options import Options
from ..records import Broken, Records, filled_width, row_error
from .headers import DataRows


class Layout(NamedTuple):
    """`start` counts the rows above the data. `names` is None if there is no header."""

    width: int
    names: list[str] | None
    start: int
    notes: list[str]


class UnclearHeader(CsvError):
    """A first row that could be names or data."""


def find_layout(
    head: Records, delimiter: str, options: Options, header: int | None = None
) -> Layout:
    """The layout shown by a file's first rows, none of them blank. The `header` may be known."""
    rows, lines = head
    body = DataRows(rows, common_width(head), delimiter, options)
    if header is not None and not body.could_be_header(rows[header]):
        body = DataRows(rows, len(rows[header]), delimiter, options)
    if header is None and options.header is not False:
        header = _find_header(head, body, options.header is True)
    if header is None:
        start = _count_titles(rows, body, options.header is False)
        names, notes, titles = None, ["no header"], start
    else:
        start, titles = header + 1, header
        names, notes = body.names_in(rows[header]), [f"header on line {lines[header]}"]
        if start < len(rows) and body.is_units(rows[start]):
            notes.append(f"skipped a row of units on line {lines[start]}")
            start += 1
    if titles:
        notes.append(f"skipped {counted(titles, 'line')} above the table")
    width = max((filled_width(row) for row in rows[start:] if body.fits(row)), default=1)
    if names is not None:
        width = max(width, filled_width(names))
        names = [normalize("NFC", name.strip()) for name in names + [""] * width][:width]
        _refuse_repeats(names, lines[titles])
    return Layout(width, names, start, notes)


def common_width(head: Records) -> int:
    """The width of most rows. Titles and comments have no say."""
    rows = [row for row in head.rows if not isinstance(row, Broken)]
    if not rows:
        raise row_error(head.rows[0], "there are no rows", head.lines[0])
    voters = [r for r in rows if (len(r) > 1 or is_number(r[0])) and not r[0].startswith("# ")]
    widths = [len(row) for row in voters or rows]
    votes = Counter(widths)
    last = widths[-1]
    # A long list of export details may outnumber a short table, which then shows by its header.
    if (
        1 < votes[last] < len(widths)
        and last == max(votes)
        and set(widths[-votes[last] :]) == {last}
    ):
        top, below = voters[-votes[last] :][:2] if voters else ([], [])
        if not any(map(is_number, top)) and any(map(is_number, below)):
            return last
    most = [width for width, count in votes.items() if count == max(votes.values())]
    with_numbers = (len(r) for r in voters if len(r) in most and any(map(is_number, r)))
    return next(with_numbers, most[0])


def _find_header(head: Records, body: DataRows, insist: bool) -> int | None:
    """The position of the header among the rows."""
    rows, lines = head
    first_data = next((at for at, row in enumerate(rows) if body.is_clean(row)), 0)
    named = [at for at in range(first_data) if body.is_names(rows[at])]
    if named:
        return _best_of(named, head, body)
    first = _count_titles(rows, body, False)
    for at in sorted({first, max(first, first_data)}):
        if at < len(rows) and body.could_be_header(rows[at]):
            verdict = insist or body.is_odd_header(rows[at], rows[at + 1 :])
            if verdict is None:
                raise UnclearHeader(
                    "the first row could be column names or data",
                    "say {header=True} or {header=False}",
                    line=lines[at],
                )
            if verdict:
                return at
    if insist and first < len(rows):
        problem = f"the header has {counted(len(rows[first]), 'name')} for {body.width} columns"
        raise row_error(rows[first], problem, lines[first])
    return None


def _best_of(named: list[int], head: Records, body: DataRows) -> int:
    """Of several rows of words, the header: not the group names above it or the units below."""
    rows, lines = head
    for at in named:
        if body.has_known_name(rows[at]) and body.names_every_number(rows[at]):
            return at
    run = [named[-1]]
    for at in reversed(named[:-1]):
        if lines[at] + 1 != lines[run[0]]:
            break
        run.insert(0, at)
    return next((at for at in run if body.names_every_number(rows[at])), run[0])


def _count_titles(rows: Sequence[list[str]], body: DataRows, no_header: bool) -> int:
    return next((at for at, row in enumerate(rows) if not body.is_title(row, no_header)), 0)


def _refuse_repeats(names: list[str], line: int) -> None:
    repeat = first_repeat(filter(None, names))
    if repeat is not None:
        raise CsvError(
            f"the column name {brief(repeat)} is repeated",
            "rename one of them",
            line=line,
            column=repeat,
        )
