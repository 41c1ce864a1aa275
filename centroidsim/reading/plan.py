"""The plan for reading a file: its schema, and where its data starts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from ..data.columns import pick
from ..data.notation import settle_decimal
from ..data.quantities import without_unit
from ..data.schema import Schema
from ..data.target import AMOUNTS
from ..errors import CsvError
from .classes import says_totals
from .head import ROWS_TO_READ, open_head
from .infer.delimiters import DELIMITERS
from .infer.layout import Layout, common_width, find_layout
from .infer.profiles import CATEGORY, NUMERIC, Profile
from .infer.roles import Roles, assign_roles
from .options import HEAD_ROWS, Options
from .records import Records, filled_width, row_error
from .sources import Text
from .tasks import infer_task


class Plan(NamedTuple):
    """How to read a file, and its rows of data.

    `roles` and `columns` hold the guesses that later rows must bear out, if any were made. For
    a file like an earlier one, the last three fields describe that file. `amounts` means that
    the label is read as a number.
    """

    schema: Schema
    records: Iterator[Records]
    notes: list[str]
    roles: Roles | None = None
    columns: Sequence[Profile] = ()
    possible_header: int | None = None
    amounts: bool = False
    extras: Sequence[int] = ()
    trained: Schema | None = None
    known_categories: Mapping[int, Iterable[str]] | None = None
    known_labels: Iterable[str] = ()

    @property
    def left_out(self) -> Sequence[str]:
        """The notes on the columns that are not used."""
        return self.roles.notes[2:] if self.roles else ()


def infer_plan(text: Text, options: Options, labelled: bool = True) -> Plan:
    """The plan for a file that nothing is known about. `labelled` means that a label is needed."""
    head = open_head(text, options)
    delimiter, first = head.delimiter, head.records
    layout = find_layout(first, delimiter, options)
    data = layout.data
    whole_file = len(data.rows) <= HEAD_ROWS and len(first.rows) < ROWS_TO_READ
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
    roles = assign_roles(columns, options, whole_file, labelled)
    numeric = pick(columns, set(roles.features).difference(roles.text))
    label = roles.label.column.at if roles.label.column else None
    amounts = (
        label is not None
        and _task(columns[label], pick(columns, roles.features + [*roles.extras]), guess, options)
        == AMOUNTS
    )
    numeric += [columns[label or 0]] * amounts
    bare = (without_unit(c.cells, c.unit) if c.unit else c.cells for c in numeric)
    decimal = options.decimal or settle_decimal(chain.from_iterable(zip(*bare)), delimiter)
    schema = Schema(
        delimiter,
        decimal,
        options.na_values,
        layout.width,
        layout.names,
        roles.features,
        roles.text,
        label,
        options.encoding,
        {c.at: c.unit for c in numeric if c.unit},
        roles.kinds,
        options.date_order,
        roles.group,
    )
    notes = [*(["JSON Lines"] if text.is_json else layout_notes(schema, layout)), *roles.notes]
    possible_header = data.lines[0] if layout.names is None and options.header == "auto" else None
    records = layout.rows_in(head.everything)
    return Plan(schema, records, notes, roles, columns, possible_header, amounts, roles.extras)


def fixed_plan(text: Text, options: Options) -> Plan:
    """No header, the label last, and every other column a number."""
    head = open_head(text, options)
    rows, width = head.records.rows, common_width(head.records)
    label = max(filled_width(row) for row in rows if len(row) == width) - 1
    if label < 1:
        raise CsvError("each row needs some numbers and then a label", line=head.records.lines[0])
    decimal = settle_decimal((cell for row in rows for cell in row[:label]), head.delimiter)
    schema = Schema(head.delimiter, decimal, [], label + 1, None, list(range(label)), [], label)
    return Plan(schema, head.everything, [])


def layout_notes(schema: Schema, layout: Layout) -> list[str]:
    """What was found out about how a file is written."""
    notation = f"separated by {DELIMITERS.get(schema.delimiter, repr(schema.delimiter))}"
    return [notation + (", with decimal commas" if schema.decimal == "," else ""), *layout.notes]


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
        raise row_error(data.rows[0], "there are no data rows of the header's width", data.lines[0])
    return Records([row for row, _ in pairs], [line for _, line in pairs])


def _task(label: Profile, features: list[Profile], decimal: str | None, options: Options) -> str:
    if options.task != "auto":
        return options.task
    try:
        labels = [cell.strip() if cell.strip() in label.tally else None for cell in label.cells]
        return infer_task(
            labels,
            decimal or ".",
            (c.as_column() for c in features if c.kind in (NUMERIC, CATEGORY)),
        )
    except CsvError as error:
        error.column = label.key
        raise
