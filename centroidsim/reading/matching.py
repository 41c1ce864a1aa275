"""The plan for a file that must have the columns of an earlier one, such as a model's.

The layout is found as for any other file. The columns are then matched by name, or else by the
width of the rows.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from ..data.columns import Columns, loose_name, pick
from ..data.schema import Schema
from ..errors import CentroidsimError, CsvError
from .head import NoData, below, delimiter_of, peek, read_head
from .infer.layout import Layout, UnclearHeader, find_layout
from .notation import decimal_for, is_gap_marker, is_number
from .options import Options
from .plan import Plan, data_rows, layout_notes
from .records import Records, filled_width, records
from .sources import Text

_MOST_LINES_TO_WAIT = 100


class _NoRowSuits(CsvError):
    """Nothing in the lines so far looks like the columns that are needed."""


def match_plan(text: Text, options: Options, trained: Schema) -> Plan:
    """The plan for a file like `trained`. A live one is judged as soon as a row suits."""
    peeked = [] if text.live else peek(text.blocks)
    while True:
        block = next(text.blocks, "") if text.live else ""
        peeked.append(block)
        try:
            schema, layout, start = _first_that_suits(peeked, options, trained, text.live)
        except _NoRowSuits:
            if not block or len("".join(peeked).split("\n")) > _MOST_LINES_TO_WAIT:
                raise
        else:
            rows = records(filter(None, chain(peeked, text.blocks)), schema.delimiter, text.live)
            return Plan(schema, below(rows, start), layout_notes(schema, layout))


def names_features(row: list[str], trained: Schema) -> bool:
    """Whether a row is a header: it names all of the features, or most and holds no number."""
    if not (row and trained.names):
        return False
    cells = set(map(loose_name, [row[0].removeprefix("# "), *row[1:]]))
    named = [name for name in trained.names if name]
    wanted = {loose_name(trained.names[at]) for at in trained.features} - {""} or set(
        map(loose_name, named)
    )
    found = len(wanted & cells)
    return found == len(wanted) or (2 * found > len(wanted) and not any(map(is_number, row)))


def by_name(names: list[str], trained: Schema) -> Schema:
    """Where the trained columns stand under a header."""
    titles = [name or str(at) for at, name in enumerate(names)]
    wanted = trained.feature_names()
    try:
        found = Columns(len(names), titles).matched_to(Columns(len(wanted), wanted))
    except CentroidsimError as error:
        problem = f"the model's columns are needed, but {error.problem}"
        raise CsvError(problem, "if the file has no header, say {header=False}") from None
    counts = Counter(titles)
    for name in (titles[at] for at in found if counts[titles[at]] > 1):
        raise CsvError("the column name is repeated", "rename one", column=name)
    label = None if trained.label is None else loose_name(str(trained.key(trained.label)))
    places = {loose_name(title): at for at, title in enumerate(titles)}
    return _moved(trained, len(names), found, places.get(label or ""))._replace(names=names)


def by_width(row: list[str], trained: Schema) -> Schema | None:
    """Where the trained columns stand in a row with no header: all of them, the features alone,
    or all but the label."""
    count, label = len(trained.features), trained.label
    known = [trained, _moved(trained, count, list(range(count)), None)]
    if label is not None:
        features = [at - (at > label) for at in trained.features]
        known.append(_moved(trained, trained.width - 1, features, None))
    fitting = [schema for schema in known if filled_width(row) <= schema.width <= len(row)]
    return max(fitting, key=lambda schema: schema.width, default=None)


def suits(row: list[str], trained: Schema) -> bool:
    """Whether a row has a known width, and numbers or gaps where the numbers belong."""
    schema = by_width(row, trained)
    cells = pick(row, schema.numeric()) if schema else ["no row"]
    return all(is_number(cell) or is_gap_marker(cell) for cell in cells)


def _first_that_suits(
    peeked: list[str], options: Options, trained: Schema, live: bool
) -> tuple[Schema, Layout, int]:
    """The reading under the trained delimiter if the rows allow it, or else under their own."""
    own = delimiter_of(peeked, options)
    if not options.delimiter and own != trained.delimiter:
        with suppress(CsvError):
            return _reading(peeked, trained.delimiter, options, trained, live)
    return _reading(peeked, own, options, trained, live)


def _reading(
    peeked: list[str], delimiter: str, options: Options, trained: Schema, live: bool
) -> tuple[Schema, Layout, int]:
    """The schema, the layout, and the last line above the data."""
    try:
        first = read_head(records(filter(None, peeked), delimiter, live), delimiter).records
        layout = _layout(first, delimiter, options, trained)
        data = data_rows(first, layout)
    except NoData as error:
        raise _NoRowSuits(error.problem, line=error.line) from None
    if layout.names and trained.names:
        schema = by_name(layout.names, trained)
    else:
        schema = _commonest(data.rows, trained)
        schema = schema._replace(names=layout.names) if layout.width == schema.width else schema
    numbers = (row[at] for row in data.rows if row[schema.width - 1 :] for at in schema.numeric())
    schema = schema._replace(
        delimiter=delimiter,
        decimal=options.decimal or decimal_for(numbers, delimiter, trained),
        na_values=[*trained.na_values, *options.na_values],
    )
    return schema, layout, first.lines[layout.start - 1] if layout.start else 0


def _layout(first: Records, delimiter: str, options: Options, trained: Schema) -> Layout:
    for at, row in enumerate(() if options.header is False else first.rows):
        if names_features(row, trained):
            # The rows under a later header may have another width.
            later = (
                n for n in range(at + 2, len(first.rows)) if names_features(first.rows[n], trained)
            )
            return find_layout(first.part(0, next(later, None)), delimiter, options, header=at)
        if trained.numeric() and suits(row, trained):
            break
    try:
        return find_layout(first, delimiter, options)
    except UnclearHeader:
        return find_layout(first, delimiter, options._replace(header=False))


def _commonest(rows: Sequence[list[str]], trained: Schema) -> Schema:
    """The way in which most rows suit."""
    found = [by_width(row, trained) for row in rows[:_MOST_LINES_TO_WAIT] if suits(row, trained)]
    if not found:
        widths = " or ".join(map(str, sorted({len(trained.features), trained.width})))
        named = "a header with its column names, or " if trained.names else ""
        raise _NoRowSuits(f"no row suits the model, which needs {named}rows of {widths} cells")
    best = max(found, key=found.count)
    assert best
    return best


def _moved(trained: Schema, width: int, features: list[int], label: int | None) -> Schema:
    """The trained schema, with its columns in new places."""
    places = dict(zip(trained.features, features))
    names = None
    if trained.names:
        moved = {new: trained.names[old] for old, new in places.items()}
        names = [moved.get(at, "") for at in range(width)]
    text = [places[at] for at in trained.text]
    return trained._replace(width=width, names=names, features=features, text=text, label=label)
