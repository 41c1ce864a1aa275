"""The plan for a file that must have the columns of an earlier one, such as a model's.

The layout is found as for any other file. The columns are then matched by name, or else by the
width of the rows.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from ..data.cells import is_gap_marker
from ..data.columns import Columns, loose_name, pick
from ..data.schema import Schema
from ..errors import CentroidsimError, CsvError, brief
from .head import delimiter_of, peek, read_head
from .infer.layout import Layout, NoData, UnclearHeader, find_layout
from .notation import is_number, plain_text
from .options import Options
from .plan import Plan, layout_notes
from .records import filled_width, records
from .sources import Text

_MOST_LINES_TO_WAIT = 100


def match_plan(text: Text, options: Options, trained: Schema, some_will_do: bool = False) -> Plan:
    """The plan for a file like `trained`. A live one is judged as soon as a row suits.

    If `some_will_do`, only the features that the file's header names are looked for.
    """
    peeked = [] if text.live else peek(text.blocks)
    if some_will_do and trained.names:
        trained = _named_in(peeked, options, trained)
    while True:
        block = next(text.blocks, "") if text.live else ""
        peeked.append(block)
        try:
            schema, layout = _first_that_suits(peeked, options, trained, text.live)
        except NoData:
            if not block or len("".join(peeked).split("\n")) > _MOST_LINES_TO_WAIT:
                raise
        else:
            rows = records(filter(None, chain(peeked, text.blocks)), schema.delimiter, text.live)
            return Plan(schema, layout.rows_in(rows), layout_notes(schema, layout), trained=trained)


def names_features(row: list[str], trained: Schema) -> bool:
    """Whether a row is a header: it names all of the features, or most and holds no number."""
    if not (row and trained.names):
        return False
    cells = set(map(loose_name, [plain_text(row[0]).lstrip("#"), *map(plain_text, row)]))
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
    return all(is_number(c) or is_gap_marker(c) or c.strip() in trained.na_values for c in cells)


def _named_in(peeked: list[str], options: Options, trained: Schema) -> Schema:
    """The schema with only those features that one of the first rows names, if any does."""
    delimiter = delimiter_of(peeked, options)
    for row in read_head(records(peeked, delimiter), delimiter).records.rows[:20]:
        cells = set(map(loose_name, row))
        named = [at for at in trained.features if loose_name(str(trained.key(at))) in cells]
        if named:
            return trained.with_features(named)
    return trained


def _first_that_suits(
    peeked: list[str], options: Options, trained: Schema, live: bool
) -> tuple[Schema, Layout]:
    """The reading under the trained delimiter if the rows allow it, or else under their own."""
    own = delimiter_of(peeked, options)
    if not options.delimiter and own != trained.delimiter:
        with suppress(CsvError):
            return _reading(peeked, trained.delimiter, options, trained, live)
    return _reading(peeked, own, options, trained, live)


def _reading(
    peeked: list[str], delimiter: str, options: Options, trained: Schema, live: bool
) -> tuple[Schema, Layout]:
    def is_header(row: list[str]) -> bool | None:
        is_data = trained.numeric() and suits(row, trained)
        return names_features(row, trained) or (False if is_data else None)

    first = read_head(records(filter(None, peeked), delimiter, live), delimiter).records
    options = options._replace(na_values=[*trained.na_values, *options.na_values])
    try:
        layout = find_layout(first, delimiter, options, is_header)
    except UnclearHeader:
        layout = find_layout(first, delimiter, options._replace(header=False))
    if layout.names and trained.names:
        schema = by_name(layout.names, trained)
    else:
        schema = _commonest(layout.data.rows, trained._replace(na_values=options.na_values))
        schema = (
            schema._replace(names=layout.names)
            if layout.names and layout.width == schema.width
            else schema
        )
    return schema._replace(
        delimiter=delimiter, decimal=options.decimal, na_values=options.na_values
    ), layout


def _commonest(rows: Sequence[list[str]], trained: Schema) -> Schema:
    """The way in which most rows suit."""
    found = [by_width(row, trained) for row in rows[:_MOST_LINES_TO_WAIT] if suits(row, trained)]
    if not found:
        widths = " or ".join(map(str, sorted({len(trained.features), trained.width})))
        named = "a header with its column names, or " if trained.names else ""
        raise NoData(f"no row suits the model, which needs {named}rows of {widths} cells")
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


def with_label(plan: Plan) -> Plan:
    """A matched plan, if its file has the label that the earlier file had."""
    trained = plan.trained
    if trained and trained.label is not None and plan.schema.label is None:
        raise CsvError(f"the label's column, {brief(trained.key(trained.label))}, is missing")
    return plan
