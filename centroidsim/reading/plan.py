"""Everything that is decided on a file's first rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple, TextIO

from ..errors import CsvError
from .classes import says_totals
from .convert import Schema
from .infer.delimiters import DELIMITERS, SAMPLE_LINES, find_delimiter
from .infer.label_choice import LabelChoice
from .infer.layout import Layout, common_width, find_layout
from .infer.profiles import NUMERIC, Profile
from .infer.roles import Roles, assign_roles
from .notation import settle_decimal
from .options import HEAD_ROWS, Options
from .records import Records, blocks, filled_width, is_blank, records, refuse_too_wide

_MOST_ROWS_ABOVE_DATA = 100


class Plan(NamedTuple):
    """`inferred` is False when the roles were fixed in advance."""

    schema: Schema
    roles: Roles
    columns: list[Profile]
    notes: list[str]
    first_line: int
    may_have_header: bool = False
    inferred: bool = True


Planner = Callable[[TextIO, Options], tuple[Plan, Iterator[Records]]]


def infer_plan(
    file: TextIO, options: Options, labelled: bool = True, like: Plan | None = None
) -> tuple[Plan, Iterator[Records]]:
    """The plan for a file, and its data rows.

    `labelled` means that a label is needed. With `like`, the roles are those of that other file.
    """
    delimiter, head, rest = _open_head(file, options)
    layout = find_layout(head, delimiter, options)
    options = _with_roles_of(like, layout, options) if like else options
    data = head.part(layout.start)
    if not data.rows:
        raise CsvError("there is a header, but no data rows", line=head.lines[-1])
    whole_file = len(data.rows) <= HEAD_ROWS and len(head.rows) < HEAD_ROWS + _MOST_ROWS_ABOVE_DATA
    sample = _sample(data.part(0, HEAD_ROWS), layout, whole_file)
    cells = list(zip(*sample.rows))[: layout.width]
    # Finding the roles needs a guess at the notation, and only the features can then settle it.
    guess = options.decimal or settle_decimal(chain.from_iterable(sample.rows[:50]), delimiter)
    columns = [
        Profile(
            at, layout.names[at] if layout.names else None, column, guess or ".", options.na_values
        )
        for at, column in enumerate(cells)
    ]
    roles = assign_roles(columns, sample.lines, options, whole_file, labelled)
    text = set(roles.text)
    numeric = [cells[at] for at in roles.features if at not in text and columns[at].kind == NUMERIC]
    decimal = options.decimal or settle_decimal(chain.from_iterable(zip(*numeric)), delimiter)
    schema = Schema(
        delimiter,
        decimal,
        options.na_values,
        layout.width,
        layout.names,
        roles.features,
        roles.text,
    )
    notation = f"separated by {DELIMITERS.get(delimiter, repr(delimiter))}"
    notation += ", with decimal commas" if decimal == "," else ""
    notes = [notation, *layout.notes, *roles.notes]
    may_have_header = layout.names is None and options.header == "auto"
    return Plan(schema, roles, columns, notes, data.lines[0], may_have_header), chain([data], rest)


def fixed_plan(file: TextIO, options: Options) -> tuple[Plan, Iterator[Records]]:
    """No header, the label last, and every other column a number."""
    delimiter, head, rest = _open_head(file, options)
    width = common_width(head)
    width = max(filled_width(row) for row in head.rows if len(row) == width)
    if width < 2:
        raise CsvError("each row needs some numbers and then a label", line=head.lines[0])
    features = list(range(width - 1))
    cells = (cell for row in head.rows for cell in row[: width - 1])
    schema = Schema(delimiter, settle_decimal(cells, delimiter), [], width, None, features, [])
    roles = Roles(features, [], LabelChoice(Profile(width - 1, None, (), ".", [])))
    return Plan(schema, roles, [], [], head.lines[0], inferred=False), chain([head], rest)


def _read_delimiter(file: TextIO, options: Options) -> tuple[str, Iterator[list[str]]]:
    """The delimiter, and all of the file's blocks of lines."""
    rest, peeked, filled = blocks(file), [], 0
    for block in rest:
        peeked.append(block)
        filled += sum(not line.isspace() for line in block)
        if filled >= SAMPLE_LINES or (filled and len(peeked) >= 8):
            break
    delimiter = options.delimiter or find_delimiter(list(chain.from_iterable(peeked)))
    return delimiter, chain(peeked, rest)


def _open_head(file: TextIO, options: Options) -> tuple[str, Records, Iterator[Records]]:
    """The delimiter, the first rows that are not blank, and the rest."""
    delimiter, lines = _read_delimiter(file, options)
    rest = records(lines, delimiter)
    rows: list[list[str]] = []
    starts: list[int] = []
    for batch in rest:
        for at, (row, line) in enumerate(zip(*batch)):
            if len(rows) == HEAD_ROWS + _MOST_ROWS_ABOVE_DATA:
                return delimiter, Records(rows, starts), chain([batch.part(at)], rest)
            refuse_too_wide(row, line)
            if not is_blank(row):
                rows.append(row)
                starts.append(line)
    if not rows:
        raise CsvError("the file is empty: there are no data rows")
    return delimiter, Records(rows, starts), rest


def _with_roles_of(other: Plan, layout: Layout, options: Options) -> Options:
    """Options that pick another file's columns: by name if both have names, else by position."""
    schema, label = other.schema, other.roles.label.column
    by_name = layout.names and schema.names
    if not by_name and layout.width != schema.width:
        raise CsvError(
            f"there are {layout.width} columns, but the training file has {schema.width}"
        )
    key = schema.key if by_name else int
    return options._replace(
        label=label and key(label.at),
        features=list(map(key, schema.features)),
        categorical=list(map(key, schema.text)),
        ignore=[],
    )


def _sample(data: Records, layout: Layout, whole_file: bool) -> Records:
    """The rows to judge the columns by: not cut lines, a repeated header or a totals row."""
    width, names = layout.width, layout.names
    pairs = [
        (row, line)
        for row, line in zip(*data)
        if filled_width(row) <= width <= len(row)
        and [cell.strip() for cell in row[:2]] != (names or [])[:2]
    ]
    if whole_file and len(pairs) > 1 and any(map(says_totals, pairs[-1][0])):
        pairs.pop()
    if not pairs:
        problem = getattr(data.rows[0], "problem", "there are no data rows of the header's width")
        raise CsvError(problem, line=data.lines[0])
    return Records([row for row, _ in pairs], [line for _, line in pairs])
