"""The plan for a file that must have the columns of an earlier one, such as a model's.

The layout is found as for any other file. The columns are then matched by name, or else by the
width of the rows.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
lazy from difflib import get_close_matches

from ..data.cells import is_gap_marker
from ..data.columns import Columns, loose_name, pick
from ..data.notation import is_number, plain_text
from ..data.schema import Schema
from ..errors import CentroidsimError, CsvError, brief
from .head import delimiter_of, peek, read_head
from .infer.layout import Layout, NoData, UnclearHeader, find_layout
from .options import Options
from .plan import Plan, layout_notes
from .records import filled_width
from .sources import Text

_MOST_LINES_TO_WAIT = 100


def match_plan(text: Text, options: Options, trained: Schema, may_lack: bool = False) -> Plan:
    """The plan for a file like `trained`. A live one is judged as soon as a row suits.

    If it `may_lack` some features, those that its header does not name are placed past its end.
    """
    peeked = [] if text.live else peek(text.blocks)
    options = text.settled(options)
    while True:
        block = next(text.blocks, "") if text.live else ""
        peeked.append(block)
        try:
            schema, layout = _first_that_suits(peeked, options, trained, text, may_lack)
        except NoData:
            if not block or len("".join(peeked).split("\n")) > _MOST_LINES_TO_WAIT:
                raise
        else:
            rows = text.rows(peeked, schema.delimiter)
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


def by_name(names: list[str], trained: Schema, may_lack: bool = False) -> Schema:
    """Where the trained columns stand under a header."""
    titles = [name or str(at) for at, name in enumerate(names)]
    wanted = trained.feature_names()
    titles += _absent(titles, trained) if may_lack else []
    try:
        found = Columns(len(titles), titles).matched_to(Columns(len(wanted), wanted))
    except CentroidsimError as error:
        problem = f"the model's columns are needed, but {error.problem}"
        raise CsvError(problem, "if the file has no header, say {header=False}") from None
    counts = Counter(titles)
    for name in (titles[at] for at in found if counts[titles[at]] > 1):
        raise CsvError("the column name is repeated", "rename one", column=name)
    places = {loose_name(title): at for at, title in enumerate(titles[: len(names)])}
    label, group = (
        None if at is None else places.get(loose_name(str(trained.key(at))))
        for at in (trained.label, trained.group)
    )
    return _moved(trained, len(names), found, label)._replace(names=names, group=group)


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


def _absent(titles: list[str], trained: Schema) -> list[str]:
    """The features that a header lacks. Those that may be misspelt do not count, nor do all."""

    def letters(name: str) -> str:
        return "".join(filter(str.isalnum, loose_name(name)))

    given, wanted = set(map(loose_name, titles)), trained.feature_names()
    absent = [name for name in wanted if loose_name(name) not in given]
    if not absent:
        return []
    strangers = list(map(letters, given.difference(map(loose_name, trained.names or ()))))
    near = {name for name in absent if get_close_matches(letters(name), strangers, 1, 0.8)}
    return [] if len(absent) == len(wanted) else [name for name in absent if name not in near]


def _first_that_suits(
    peeked: list[str], options: Options, trained: Schema, text: Text, may_lack: bool
) -> tuple[Schema, Layout]:
    """The reading under the trained delimiter if the rows allow it, or else under their own."""
    own = delimiter_of(peeked, options)
    if not options.delimiter and own != trained.delimiter:
        with suppress(CsvError):
            return _reading(peeked, trained.delimiter, options, trained, text, may_lack)
    return _reading(peeked, own, options, trained, text, may_lack)


def _reading(
    peeked: list[str], delimiter: str, options: Options, trained: Schema, text: Text, may_lack: bool
) -> tuple[Schema, Layout]:
    def is_header(row: list[str]) -> bool | None:
        is_data = trained.numeric() and suits(row, trained)
        is_part = (
            may_lack
            and not any(map(is_number, row))
            and not wanted.isdisjoint(map(loose_name, row))
        )
        return names_features(row, trained) or (False if is_data else is_part or None)

    wanted = set(map(loose_name, trained.feature_names() if trained.names else ()))

    first = read_head(text._replace(blocks=iter(())).rows(peeked, delimiter), delimiter).records
    options = options._replace(na_values=[*trained.na_values, *options.na_values])
    try:
        layout = find_layout(first, delimiter, options, is_header)
    except UnclearHeader:
        layout = find_layout(first, delimiter, options._replace(header=False))
    if layout.names and trained.names:
        schema = by_name(layout.names, trained, may_lack)
    else:
        schema = _commonest(layout.data.rows, trained._replace(na_values=options.na_values))
        schema = (
            schema._replace(names=layout.names)
            if layout.names and layout.width == schema.width
            else schema
        )
    order = options.date_order or trained.date_order
    return schema._replace(
        delimiter=delimiter, decimal=options.decimal, na_values=options.na_values, date_order=order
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
    if label is not None and trained.label is not None:
        places[trained.label] = label
    units, kinds = (
        {places[at]: x for at, x in found.items() if at in places}
        for found in (trained.units, trained.kinds)
    )
    return trained._replace(
        width=width,
        names=names,
        features=features,
        text=text,
        label=label,
        units=units,
        kinds=kinds,
        group=None,
    )


def with_label(plan: Plan, options: Options) -> Plan:
    """A matched plan, if its file has the label that the earlier file had."""
    trained = plan.trained
    if options.label_by_file:
        return plan._replace(schema=plan.schema._replace(label=None))
    if trained and trained.label is not None and plan.schema.label is None:
        raise CsvError(f"the label's column, {brief(trained.key(trained.label))}, is missing")
    return plan
