"""The table's layout: its width, its header, and the lines above it that are not data."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ...data.columns import first_repeat
from ...data.notation import is_number, plain_text
from ...errors import CsvError, brief, counted
from ..options import Options
from ..records import Broken, Records, filled_width, row_error
from .comments import Comments, starts_with_hash, uncommented
from .headers import DataRows


class Layout(NamedTuple):
    """`names` is None if there is no header. `data` holds the first rows below line `above`."""

    width: int
    names: list[str] | None
    data: Records
    above: int
    comments: Comments
    notes: list[str]

    def rows_in(self, batches: Iterable[Records]) -> Iterator[Records]:
        """The rows of data among all of the file's rows."""
        for batch in batches:
            if batch.lines and batch.lines[0] <= self.above:
                batch = batch.part(bisect_right(batch.lines, self.above))
            yield self.comments.removed_from(batch)


class NoData(CsvError):
    """A file that has no rows of data, or none yet."""


class UnclearHeader(CsvError):
    """A first row that could be names or data."""


def find_layout(
    head: Records,
    delimiter: str,
    options: Options,
    is_header: Callable[[list[str]], bool | None] | None = None,
) -> Layout:
    """The layout shown by a file's first rows, none of them blank.

    `is_header` knows the columns already. It gives True for their names, False for a row of their
    values, and None for anything else.
    """
    comments = Comments.of(head.rows, common_width(head))
    everything, head = head, comments.removed_from(head)
    if not head.rows:
        raise NoData("the file has only comments: there are no data rows")
    header = (
        _known_header(head.rows, is_header) if is_header and options.header is not False else None
    )
    if header is not None and is_header:
        # The rows under a later header may have another width.
        later = (
            n
            for n in range(header + 2, len(head.rows))
            if len(head.rows[n]) != len(head.rows[header]) and is_header(head.rows[n])
        )
        head = head.part(0, next(later, None))
    body = DataRows(head.rows, common_width(head), delimiter, options)
    if header is not None and not body.could_be_header(head.rows[header]):
        body = DataRows(head.rows, len(head.rows[header]), delimiter, options)
    if header is None and options.header is not False:
        head, header = _with_header(head, everything, body, delimiter, options)
    rows, lines = head
    if header is None:
        start = titles = _count_titles(rows, body, options.header is False)
        names, notes = None, ["no header"]
    else:
        start, titles = header + 1, header
        names, notes = body.names_in(rows[header]), [f"header on line {lines[header]}"]
        while start < min(len(rows) - 1, header + 4) and body.is_heading(
            rows[start], rows[start + 1 :]
        ):
            notes.append(f"skipped line {lines[start]}, which is more of the heading")
            start += 1
    if start == len(rows):
        raise NoData("there is a header, but no data rows", line=lines[-1])
    if titles:
        notes.append(f"skipped {counted(titles, 'line')} above the table")
    if any(map(comments.includes, everything.rows)):
        notes.append("lines that start with # are comments")
    width = max((filled_width(row) for row in rows[start:] if body.fits(row)), default=1)
    if names is not None:
        width = max(width, filled_width(names))
        names = [plain_text(name) for name in names + [""] * width][:width]
        _refuse_repeats(names, lines[titles])
    return Layout(width, names, head.part(start), lines[start - 1] if start else 0, comments, notes)


def _known_header(
    rows: Sequence[list[str]], is_header: Callable[[list[str]], bool | None]
) -> int | None:
    verdicts = ((at, is_header(row)) for at, row in enumerate(rows))
    at, verdict = next((pair for pair in verdicts if pair[1] is not None), (0, False))
    return at if verdict else None


def _with_header(
    head: Records, everything: Records, body: DataRows, delimiter: str, options: Options
) -> tuple[Records, int | None]:
    """The rows and the position of their header, which may be the last comment above them."""
    above = bisect_left(everything.lines, head.lines[0]) - 1
    comment = uncommented(everything.rows[above], delimiter) if above >= 0 else []
    is_names = bool(comment) and body.fits(comment) and not body.is_clean(comment)
    try:
        header = _find_header(head, body, options.header is True and not is_names)
    except UnclearHeader:
        if not is_names:
            raise
        header = None
    if header is None and is_names:
        return Records([comment, *head.rows], [everything.lines[above], *head.lines]), 0
    return head, header


def common_width(head: Records) -> int:
    """The width of most rows. Titles and comments have no say."""
    rows = [row for row in head.rows if not isinstance(row, Broken)]
    if not rows:
        raise row_error(head.rows[0], "there are no rows", head.lines[0])
    voters = [r for r in rows if len(r) > 1 or is_number(r[0])]
    voters = [r for r in voters if not starts_with_hash(r)] or voters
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
    if len(most) == 1:
        return most[0]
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
