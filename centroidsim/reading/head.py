"""A file's first rows, on which everything about it is decided."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from .formats import refuse_other_text
from .infer.delimiters import SAMPLE_LINES, find_delimiter
from .infer.layout import NoData
from .options import HEAD_ROWS, Options
from .records import Records, is_blank, lines_of, refuse_too_wide
from .sources import Text

ROWS_TO_READ = HEAD_ROWS + 100
"""The rows that are judged, and room for titles above them."""


class FirstRows(NamedTuple):
    """The first rows that are not blank, and all of the file's rows from the start."""

    delimiter: str
    records: Records
    everything: Iterator[Records]


def peek(blocks: Iterator[str]) -> list[str]:
    """The first blocks: enough to tell the delimiter by."""
    peeked, filled = [], 0
    for block in blocks:
        peeked.append(block)
        filled += sum(not line.isspace() for line in lines_of(block))
        if filled >= SAMPLE_LINES or (filled and sum(map(len, peeked)) > 500_000):
            break
    refuse_other_text("".join(peeked[:1]))
    return peeked


def delimiter_of(peeked: list[str], options: Options) -> str:
    """The delimiter that the caller named, or else the one that the first blocks show."""
    return options.delimiter or find_delimiter(lines_of("".join(peeked)))


def open_head(text: Text, options: Options) -> FirstRows:
    """The head of a file."""
    peeked = peek(text.blocks)
    delimiter = delimiter_of(peeked, options)
    return read_head(text.rows(peeked, delimiter), delimiter)


def read_head(batches: Iterator[Records], delimiter: str) -> FirstRows:
    """The head of these rows."""
    seen: list[Records] = []
    rows: list[list[str]] = []
    starts: list[int] = []
    for batch in batches:
        seen.append(batch)
        for row, line in zip(*batch):
            if len(rows) == ROWS_TO_READ:
                return FirstRows(delimiter, Records(rows, starts), chain(seen, batches))
            refuse_too_wide(row, line)
            if not is_blank(row):
                rows.append(row)
                starts.append(line)
    if not rows:
        raise NoData("the file is empty: there are no data rows")
    return FirstRows(delimiter, Records(rows, starts), iter(seen))
