"""Choosing how each column of text is read: as numbers, as the helpful parts of a date, or not."""

from collections.abc import Sequence
from contextlib import suppress
from math import floor
from typing import Any, cast

from ..averages import commonest, present
from ..data.cells import Row
from ..data.columns import locate, pick
from ..data.dataset import Dataset
from ..data.dates import is_date, orders_of, read_iso_dates
from ..data.notation import numbers_in_list, settle_decimal, to_number
from ..data.quantities import bare_numbers, units_in
from ..data.schema import DATE, DURATION, NUMBER_LIST, PROSE, TEXT, WORDY_KINDS
from ..data.target import Target
from ..errors import CentroidsimError, brief
from ..features.expansion import Expansion, parsed
from ..features.ordering import row_order
from ..features.parsers import (
    DATE_PARTS,
    ELAPSED,
    ORDER_REMEDY,
    TIME_OF_DAY,
    BadCell,
    ColumnParser,
    Date,
    Duration,
    Measure,
    NumberList,
    Unused,
)
from ..reading.convert import two_units
from ..reading.infer.profiles import MIXED_UNITS, PARSED_KINDS, Profile
from ..reading.infer.sequences import order_of_dates, unix_unit
from ..reading.kinds import is_blank_cell
from ..reading.options import HEAD_ROWS
from .screening import MOST_ROWS_TO_SCREEN, Screen
from .settings import Settings
from .texts import has_phrases, scored_text, words_help


def expanded(
    data: Dataset, target: Target, settings: Settings
) -> tuple[Expansion | None, Dataset, Target]:
    """The parsers for the columns of a checked table that hold neither numbers nor categories, and
    the rows to learn from, in the columns that those give.

    It also notes whether a table that came from no file is a log.
    """
    parsers: dict[int, ColumnParser] = {}
    kinds, dates, texts = _kinds_in(data), {}, []
    kinds.update(dict.fromkeys(locate(settings.text, data.layout), TEXT))
    for at in sorted({*kinds, *data.text_columns()}):
        kind, cells = kinds.get(at), [row[at] for row in data.X]
        if (
            kind in (DATE, DURATION)
            and not data.source
            and (order := order_of_dates(cells[:HEAD_ROWS]))
        ):
            data.in_time_order, data.newest_first, kind = True, order < 0, DATE
        if kind == DATE:
            dates[at] = cells
        if kind:
            parsers[at] = _parser_for(at, kind, cells)
        if settings.max_bytes is None and (
            kind in WORDY_KINDS or (not kind and has_phrases(cells))
        ):
            is_only = len(data.X[0]) == 1 and kind
            texts += [at] * bool(kind == TEXT or is_only or words_help(cells, data, target))
    others = [
        at
        for at in range(data.layout.width)
        if at not in parsers or parsers[at].parts or at in dates
    ]
    is_alone = (
        len(texts) == 1
        and set(others) <= set(texts)
        and not (target.is_amounts or settings.wants_knn)
    )
    scored = {at: scored_text(at, data, target, is_alone) for at in texts}
    parsers.update((at, found.parser) for at, found in scored.items())
    known = {at: found.columns for at, found in scored.items()}
    if is_alone:
        data, target = data.share(rows := scored[texts[0]].rows), target.take(rows)
    if dates and settings.max_bytes is None:
        parsers.update(_helpful_dates(data, target, dates, parsers, known))
    if len(parsers) == data.layout.width and not any(parser.parts for parser in parsers.values()):
        raise CentroidsimError(
            "no column is left that a model can use",
            "leave out {max_bytes}" * (settings.max_bytes is not None),
        )
    if not parsers:
        return None, data, target
    expansion = Expansion(data.layout, list(parsers.values()))
    data = expansion.apply(data, known)
    if texts and set(expansion.sources) == {texts[0]} and not settings.wants_knn:
        data.scored_classes = scored[texts[0]].parser.classes
    return expansion, data, target


def _kinds_in(data: Dataset) -> dict[int, str]:
    """What each column holds that is not a category: one of the kinds, or numbers with a unit."""
    if data.source:
        return data.source.of_features(data.source.kinds)
    kinds = {}
    for at in data.text_columns():
        profile = Profile(
            at,
            None,
            ["" if row[at] is None else str(row[at]) for row in data.X[:HEAD_ROWS]],
            ".",
            [],
        )
        if profile.kind == MIXED_UNITS:
            raise two_units([unit for unit, _ in units_in(profile.tally)], data.layout.key(at))
        if profile.unit or profile.kind in (*PARSED_KINDS, PROSE):
            kinds[at] = profile.unit or profile.kind
    return kinds


def _parser_for(at: int, kind: str, cells: list[Any]) -> ColumnParser:
    if kind in (DATE, *WORDY_KINDS):
        return Unused(at)
    if kind == DURATION:
        return Duration.of(at, cells)
    known = present(cells[:HEAD_ROWS])
    if kind == NUMBER_LIST:
        return NumberList(
            at, commonest(len(found) for found in map(numbers_in_list, known) if found) or 1
        )
    return Measure(at, kind, settle_decimal(bare_numbers(map(str, known), kind), "") or ".")


def _helpful_dates(
    data: Dataset,
    target: Target,
    dates: dict[int, list[Any]],
    parsers: dict[int, ColumnParser],
    texts: dict[int, list[Row]],
) -> dict[int, ColumnParser]:
    """The dates' parsers, each with the parts that explain what the other columns leave."""
    order = (
        range(len(data))[:: -1 if data.newest_first else 1]
        if data.in_time_order
        else row_order(data, target)
    )
    rows = order[:: 1 + len(order) // MOST_ROWS_TO_SCREEN]
    sample = data.share(rows)
    known = {at: [pick(column, rows) for column in columns] for at, columns in texts.items()}
    others = Expansion(data.layout, list(parsers.values())).apply(sample, cast(Any, known))
    screen = Screen(others, target.take(rows))
    readings = {at: _readings_of(at, cells, data) for at, cells in dates.items()}

    def kept(chosen: list[Date | Measure]) -> dict[int, ColumnParser]:
        columns = {}
        for parser in chosen:
            found = parsed(parser, pick(dates[parser.column], rows), sample)
            names = parser.parts if isinstance(parser, Date) else [ELAPSED]
            columns.update({(parser.column, name): values for name, values in zip(names, found)})
        parts = screen.helpful(columns, lambda key: key[1] == ELAPSED)
        if not (parts or others.X[0]):
            # With nothing else to go by, the time itself must do.
            parts = [key for key, values in columns.items() if len(set(present(values))) > 1][-1:]
        found_parsers: dict[int, ColumnParser] = {}
        for parser in chosen:
            if names := [name for name in DATE_PARTS if (parser.column, name) in parts]:
                found_parsers[parser.column] = (
                    parser._replace(parts=names) if isinstance(parser, Date) else parser
                )
        return found_parsers

    tried = [
        kept([own[min(n, len(own) - 1)] for own in readings.values()])
        for n in range(max(map(len, readings.values())))
    ]
    for at in (at for at, own in readings.items() if own[1:]):
        if any(set(found[at].parts) - {TIME_OF_DAY} for found in tried if at in found):
            first = brief(present(dates[at])[0])
            problem = f"no date shows which is the day and which the month, as in {first}"
            raise CentroidsimError(problem, ORDER_REMEDY, column=data.layout.key(at))
    return tried[0]


def _readings_of(at: int, cells: list[Any], data: Dataset) -> list[Date | Measure]:
    """Each way in which a column of dates could be read. A plain clock is only a number."""
    source, first = data.source, next((cell for cell in cells if not is_blank_cell(cell)), "")
    decimal = source and source.decimal or "."
    number = to_number(first, decimal)
    if number is not None and not (unix_unit(number) or is_date(first)):
        return [Measure(at, "", decimal)]
    given = source and source.date_order
    orders: Sequence[str | None] = (
        [given] if given else [] if number or read_iso_dates(cells) else orders_of(present(cells))
    )
    found: list[Date | Measure] = []
    for order in orders or [None]:
        date = Date(at, [ELAPSED], order, unix_unit(number or 0))
        with suppress(BadCell):
            date = date._replace(origin=floor(min(present(date(cells[:HEAD_ROWS])[0]), default=0)))
        found.append(date._replace(parts=list(DATE_PARTS)))
    return found
