"""The columns' roles: the label, the features, and those left out."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from ...data.columns import Columns, locate
from ...data.labels import grouped
from ...data.quantities import units_in
from ...data.schema import DATE, DURATION, NUMBER_LIST, PROSE, TEXT, WORDY_KINDS
from ...errors import CentroidsimError, CsvError, brief, listing
from ..convert import two_units
from ..options import FEW, NEARLY_ALL, Options, name_or_index
from .label_choice import LabelChoice, choose_label
from .names import (
    CLOCK_WORDS,
    TIME_WORDS,
    names_code,
    names_group,
    names_identifier,
    names_label,
    words_of,
)
from .profiles import CATEGORY, EMPTY, MIXED_UNITS, NAME, NUMERIC, PARSED_KINDS, TEXT_KINDS, Profile
from .sequences import is_identifier, rises_steadily, time_order_of, unix_unit

TIMESTAMP, IDENTIFIER = "timestamp", "identifier"
_ROWS_TO_SUSPECT_AN_ID = 50
_PLURALS = {
    None: "categories",
    DATE: "dates",
    DURATION: "durations",
    NUMBER_LIST: "lists",
    PROSE: "text",
    TEXT: "text",
    NAME: "names",
}


class Roles(NamedTuple):
    """Column positions. `text` is part of `features`, and `extras` travel beside them.

    `name` is the column that names the rows, and `empty` were left out as empty. `kinds` says
    which text is not categories. `time_order` is 1 for a log, or -1 if its newest row is first.
    `group` is the column that says which rows belong together.
    """

    features: list[int]
    text: list[int]
    label: LabelChoice
    extras: Sequence[int] = ()
    name: int | None = None
    empty: Sequence[int] = ()
    kinds: Mapping[int, str] = {}
    time_order: int = 0
    notes: Sequence[str] = ()
    group: int | None = None
    names_are_ids: bool = False


def assign_roles(
    columns: list[Profile], options: Options, whole_file: bool, labelled: bool
) -> Roles:
    """Apply the caller's choices, and infer the rest. `labelled` means that a label is needed."""
    ignored, categorical = (_find(c, columns) for c in (options.ignore, options.categorical))
    chosen, texts = _find(options.features or (), columns), _find(options.text, columns)
    for column in texts:
        column.kind = TEXT
    chosen += [c for c in texts if chosen and c not in chosen]
    is_given = not (isinstance(options.label, str) and options.label == "auto")
    auto_label = not (is_given or options.label_by_file)
    label = _find([options.label], columns) if is_given and options.label is not None else []
    named = [] if options.names is None else _find([options.names], columns)
    _refuse_overlap(ignored, label, list(dict.fromkeys(chosen + categorical + texts)))
    group = _group(options.group, columns, {*label, *chosen, *categorical, *texts}, labelled)
    _refuse_overlap(label, group)
    taken = {*ignored, *categorical, *chosen, *label, *named, *group, *texts}
    others = {c for c in columns if c not in taken and not (auto_label and _named_as_label(c))}
    left_out = {c: why for c in columns if c in others and (why := _never_a_feature(c))}
    free = [c for c in columns if c not in taken and c not in left_out]
    if options.features is None:
        _refuse_possible_id(free)
    # Numbers that only look like a counter or a clock are features if there would be no other.
    needs_label = auto_label and labelled and not any(map(_named_as_label, free))
    times = [c for c in columns if left_out.get(c) in (TIMESTAMP, DATE)]
    is_alone = not (chosen or categorical or any(map(_is_certain, times)))
    if is_alone and sum(c in others and c.kind != EMPTY for c in free) <= needs_label:
        left_out = {c: why for c, why in left_out.items() if _is_certain(c)}
        free = [c for c in columns if c not in taken and c not in left_out]
    choice = LabelChoice(label[0] if label else None)
    if auto_label and options.task == "numbers" and not any(map(_named_as_label, free)):
        if not free or free[-1].kind != NUMERIC:
            raise CsvError("the last column holds no amounts", "name the column with {label}")
        choice = LabelChoice(free[-1])
    elif auto_label:
        alone = not (chosen or categorical or texts or any(c in left_out for c in times))
        choice = choose_label(
            free, alone, whole_file, labelled, may_be_amounts=options.task == "auto"
        )
    free = [c for c in free if c is not choice.column]
    beside: list[Profile] = []
    times = [c for c in times if c in left_out]
    if options.features is None:
        _refuse_telling_rise(free, choice.column)
        parsed = times + texts + [c for c in free if c.kind in (*PARSED_KINDS, PROSE)]
        chosen = sorted(
            (_usable(free) + categorical) or parsed or _usable(free, NAME), key=attrgetter("at")
        )
        beside = [c for c in free if c.kind == CATEGORY] + parsed
        beside = sorted(set(beside).difference(chosen), key=attrgetter("at"))
    for column in [*free, *chosen] if options.features is None else chosen:
        if column.kind == MIXED_UNITS and column not in categorical:
            raise two_units([unit for unit, _ in units_in(column.tally)], column.key)
    features = list(dict.fromkeys(chosen + categorical))
    if not features:
        raise CsvError("no column is left to be a feature", "name some with {features}")
    used = {*features, *beside}
    unused = [c for c in free if c not in used]
    name = named[0] if named else _row_names(unused, left_out)
    names = [
        c for c in unused if c.kind == NAME and options.features is None and not c.values[FEW:]
    ]
    clocks = (
        c for c in columns if left_out.get(c) == TIMESTAMP or (c in taken and c in ignored + chosen)
    )
    time_order = next(filter(None, map(time_order_of, clocks)), 0)
    kinds = {c.at: DATE if c in times else c.kind for c in [*used, *names] if c not in categorical}
    # In a table of a few rows, what looks like names may be categories that have yet to recur.
    few = {c.at for c in used if c.kind == NAME and len(c.tally) <= FEW and not _has_phrases(c)}
    kinds = {
        at: kind
        for at, kind in sorted(kinds.items())
        if kind in (*PARSED_KINDS, *WORDY_KINDS) and at not in few
    }
    left_out = {c: why for c, why in left_out.items() if c not in used}
    left_out.update({c: c.kind if options.features is None else "not chosen" for c in unused})
    left_out.update(dict.fromkeys(ignored, "ignored"))
    left_out.update((c, "group") for c in group if c not in used)
    return Roles(
        [c.at for c in features],
        [c.at for c in features if c.kind in TEXT_KINDS or c in categorical or c.at in kinds],
        choice,
        sorted(c.at for c in beside + names),
        name.at if name else None,
        [c.at for c, why in left_out.items() if why == EMPTY],
        kinds,
        time_order,
        _notes(
            choice.column, features, grouped(beside, (kinds.get(c.at) for c in beside)), left_out
        ),
        group[0].at if group else None,
        bool(name and not named and (name.values or left_out[name] == IDENTIFIER)),
    )


def _group(
    wanted: Any, columns: list[Profile], used: set[Profile], labelled: bool
) -> list[Profile]:
    """The column that was named, if any; or one such as `patient`; or an identifier that repeats.

    The first is the group. Any others are no features either."""
    if wanted is None:
        return []
    given = [] if isinstance(wanted, str) and wanted == "auto" else _find([wanted], columns)
    found = [c for c in columns if labelled and c.name and c not in used and c.distinct_share < 1]
    named = [
        c
        for c in found
        if names_group(c.name or "", all(any(map(str.isdecimal, cell)) for cell in c.tally))
        and (c.is_whole or c.kind in (CATEGORY, NAME))
        and c is not columns[-1]
    ]
    return (
        list(dict.fromkeys(given + named))
        or [c for c in found if c.tally and names_identifier(c.name or "")][:1]
    )


def _find(wanted: Sequence[Any], columns: list[Profile]) -> list[Profile]:
    names = None if columns[0].name is None else [c.name or "" for c in columns]
    wanted = [name_or_index(column, names or ()) for column in wanted]
    try:
        return [columns[at] for at in dict.fromkeys(locate(wanted, Columns(len(columns), names)))]
    except CentroidsimError as problem:
        raise CsvError(str(problem)) from None


def _refuse_overlap(*groups: list[Profile]) -> None:
    seen: set[Profile] = set()
    for group in groups:
        for column in seen.intersection(group):
            raise CsvError(
                "it can have only one role: the label, a feature, or ignored", column=column.key
            )
        seen.update(group)


def _named_as_label(column: Profile) -> bool:
    return bool(column.name and names_label(column.name))


def _never_a_feature(column: Profile) -> str | None:
    if is_identifier(column) and not _names_time(column):
        return IDENTIFIER
    if time_order_of(column):
        return TIMESTAMP
    return DATE if column.kind == DATE else None


def _names_time(column: Profile) -> bool:
    name = column.name or ""
    return not (names_identifier(name) or {*CLOCK_WORDS, *TIME_WORDS}.isdisjoint(words_of(name)))


def _is_certain(column: Profile) -> bool:
    """Whether more than the run of its numbers says that a column is no plain number."""
    if column.kind != NUMERIC or unix_unit(column.values[0] if column.values else 0):
        return True
    return column.name is not None and names_identifier(column.name)


def _row_names(unused: list[Profile], left_out: dict[Profile, str]) -> Profile | None:
    """The column of names, best one that is called so, or else the identifier."""
    names = [c for c in unused if c.kind == NAME and not c.is_mostly_empty]
    names.sort(key=lambda c: ("name" not in words_of(c.name or ""), bool(c.values)))
    identifiers = [c for c, why in left_out.items() if why == IDENTIFIER and c.tally]
    identifiers.sort(key=lambda c: c.kind == NUMERIC)
    # Codes mixed with numbers are poorer names than an identifier, since they may repeat.
    return next(iter([c for c in names if not c.values] + identifiers + names), None)


def _refuse_telling_rise(free: list[Profile], label: Profile | None) -> None:
    """In a file that is sorted by class, a number that rises steadily may only be counting rows."""
    runs = len(list(groupby(map(str.strip, label.cells)))) if label else 0
    if not (
        label and len(free) > 1 and 1 < runs == len(label.tally) <= min(FEW, len(label.cells) / 4)
    ):
        return
    for column in filter(rises_steadily, free):
        raise CsvError(
            "it rises steadily and alone gives the label away, so it may be a cause or a count",
            "keep it by listing the columns in {features}, or leave it out with "
            f"{{ignore=[{column.at}]}}",
            column=column.key,
        )


def _refuse_possible_id(free: list[Profile]) -> None:
    for column in free:
        is_suspect = column.at == 0 if column.name is None else names_code(column.name)
        if not is_suspect or len(column.cells) < _ROWS_TO_SUSPECT_AN_ID or not column.is_whole:
            continue
        alike = column.name is None and any(_alike(column, other) for other in free[1:])
        if column.distinct_share >= NEARLY_ALL and not alike:
            raise CsvError(
                "nearly every row has its own whole number here, so it may be an id or a "
                "measurement",
                f"leave it out with {{ignore=[{column.at}]}}, or keep it by listing the columns "
                f"in {{features}}",
                column=column.key,
            )


def _alike(first: Profile, other: Profile) -> bool:
    """Whether another column also holds many distinct whole numbers, of about the same size."""
    if other.distinct_share < 0.5 or not other.is_whole:
        return False
    a, b = (sorted(map(abs, c.values))[len(c.values) // 2] for c in (first, other))
    return a <= 10 * b and b <= 10 * a


def _usable(free: list[Profile], last_resort: str = "") -> list[Profile]:
    """The numeric columns, or if there is none the categories, or else those of a last kind."""
    # In a table of a few rows, a category's values may have had no chance to recur.
    texts = [
        c
        for c in free
        if c.kind == CATEGORY or (c.kind == NAME and c.at > 0 and len(c.tally) <= FEW)
    ]
    return (
        [c for c in free if c.kind == NUMERIC]
        or texts
        or [c for c in free if c.kind == last_resort]
    )


def _has_phrases(column: Profile) -> bool:
    return sum(cell.count(" ") for cell in column.tally) >= 2 * len(column.tally)


def _notes(
    label: Profile | None,
    features: list[Profile],
    beside: dict[Any, list[Profile]],
    left_out: dict[Profile, str],
) -> list[str]:
    categories = "".join(
        f"; {_PLURALS[kind]}: {listing(c.key for c in found)}" for kind, found in beside.items()
    )
    notes = [
        f"label: column {brief(label.key)}" if label else "no label",
        f"features: {listing(c.key for c in features)}{categories}",
    ]
    for why in dict.fromkeys(left_out.values()):
        notes.append(f"left out ({why}): {listing(c.key for c in left_out if left_out[c] == why)}")
    return notes
