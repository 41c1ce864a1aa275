"""The columns' roles: the label, the features, and those left out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...data.columns import Columns, locate
from ...errors import CentroidsimError, CsvError, brief, listing
from ..notation import unit_of
from ..options import FEW, NEARLY_ALL, Options, name_or_index
from .label_choice import LabelChoice, choose_label
from .names import CLOCK_WORDS, TIME_WORDS, names_code, names_identifier, names_label, words_of
from .profiles import CATEGORY, DATE, EMPTY, NAME, NUMERIC, QUANTITY, TEXT_KINDS, Profile
from .sequences import is_identifier, is_timestamp

TIMESTAMP, IDENTIFIER = "timestamp", "identifier"
_ROWS_TO_SUSPECT_AN_ID = 50


class Roles(NamedTuple):
    """Column positions. `text` is part of `features`, and `categories` travel beside them.

    `name` is the column that names the rows, and `empty` were left out as empty.
    """

    features: list[int]
    text: list[int]
    label: LabelChoice
    categories: Sequence[int] = ()
    name: int | None = None
    empty: Sequence[int] = ()
    has_timestamp: bool = False
    notes: Sequence[str] = ()


def assign_roles(
    columns: list[Profile], lines: Sequence[int], options: Options, whole_file: bool, labelled: bool
) -> Roles:
    """Apply the caller's choices, and infer the rest. `labelled` means that a label is needed."""
    ignored, categorical = (_find(c, columns) for c in (options.ignore, options.categorical))
    chosen = _find(options.features or (), columns)
    auto_label = isinstance(options.label, str) and options.label == "auto"
    label = [] if auto_label or options.label is None else _find([options.label], columns)
    _refuse_overlap(ignored, label, list(dict.fromkeys(chosen + categorical)))
    taken = {*ignored, *categorical, *chosen, *label}
    others = {c for c in columns if c not in taken and not (auto_label and _named_as_label(c))}
    left_out = {c: why for c in columns if c in others and (why := _never_a_feature(c))}
    free = [c for c in columns if c not in taken and c not in left_out]
    if options.features is None:
        _refuse_quantities([c for c in free if c in others], lines)
        _refuse_possible_id(free)
    # Numbers that only look like a counter or a clock are features if there would be no other.
    needs_label = auto_label and labelled and not any(map(_named_as_label, free))
    if (
        not (chosen or categorical)
        and sum(c in others and c.kind != EMPTY for c in free) <= needs_label
    ):
        left_out = {c: why for c, why in left_out.items() if _is_certain(c)}
        free = [c for c in columns if c not in taken and c not in left_out]
    choice = LabelChoice(label[0] if label else None)
    if auto_label and options.task == "numbers" and not any(map(_named_as_label, free)):
        if not free or free[-1].kind != NUMERIC:
            raise CsvError("the last column holds no amounts", "name the column with {label}")
        choice = LabelChoice(free[-1])
    elif auto_label:
        choice = choose_label(free, not (chosen or categorical), whole_file, labelled)
    free = [c for c in free if c is not choice.column]
    beside = []
    if options.features is None:
        chosen = sorted(_usable(free) + categorical, key=lambda c: c.at)
        beside = [c for c in free if c.kind == CATEGORY] * any(c.kind == NUMERIC for c in free)
    features = list(dict.fromkeys(chosen + categorical))
    if not features:
        raise CsvError("no column is left to be a feature", "name some with {features}")
    used = {*features, *beside}
    unused = [c for c in free if c not in used]
    name = _row_names(unused, left_out)
    has_timestamp = TIMESTAMP in left_out.values() or any(
        map(is_timestamp, {*ignored, *chosen} - {*free})
    )
    left_out.update({c: c.kind if options.features is None else "not chosen" for c in unused})
    left_out.update(dict.fromkeys(ignored, "ignored"))
    return Roles(
        [c.at for c in features],
        [c.at for c in features if c.kind in (*TEXT_KINDS, DATE) or c in categorical],
        choice,
        [c.at for c in beside],
        name.at if name else None,
        [c.at for c, why in left_out.items() if why == EMPTY],
        has_timestamp,
        _notes(choice.column, features, beside, left_out),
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
    if is_timestamp(column):
        return TIMESTAMP
    return DATE if column.kind == DATE else None


def _names_time(column: Profile) -> bool:
    name = column.name or ""
    return not (names_identifier(name) or {*CLOCK_WORDS, *TIME_WORDS}.isdisjoint(words_of(name)))


def _is_certain(column: Profile) -> bool:
    """Whether more than the run of its numbers says that a column is no feature."""
    return column.kind != NUMERIC or bool(column.name is not None and names_identifier(column.name))


def _row_names(unused: list[Profile], left_out: dict[Profile, str]) -> Profile | None:
    """The column of names, best one that is called so, or else the identifier."""
    names = [c for c in unused if c.kind == NAME and not c.is_mostly_empty]
    names.sort(key=lambda c: ("name" not in words_of(c.name or ""), bool(c.values)))
    identifiers = [c for c, why in left_out.items() if why == IDENTIFIER and c.tally]
    identifiers.sort(key=lambda c: c.kind == NUMERIC)
    # Codes mixed with numbers are poorer names than an identifier, since they may repeat.
    return next(iter([c for c in names if not c.values] + identifiers + names), None)


def _refuse_quantities(free: list[Profile], lines: Sequence[int]) -> None:
    for column in free:
        if column.kind == QUANTITY:
            line, cell = next(pair for pair in zip(lines, column.cells) if unit_of(pair[1]))
            raise CsvError(
                f"{brief(cell.strip())} is a number with a unit beside it",
                "move the unit to the header, or name the column in {ignore}, {categorical} or "
                "{label}",
                line=line,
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


def _usable(free: list[Profile]) -> list[Profile]:
    """The numeric columns, or if there is none the text ones, row names last of all."""
    texts = [c for c in free if c.kind in (CATEGORY, NAME)]
    # In a table of a few rows, a category's values may have had no chance to recur.
    categories = [c for c in texts if c.kind == CATEGORY or (c.at > 0 and len(c.tally) <= FEW)]
    return [c for c in free if c.kind == NUMERIC] or categories or texts


def _notes(
    label: Profile | None,
    features: list[Profile],
    beside: list[Profile],
    left_out: dict[Profile, str],
) -> list[str]:
    categories = f"; categories: {listing(c.key for c in beside)}" if beside else ""
    notes = [
        f"label: column {brief(label.key)}" if label else "no label",
        f"features: {listing(c.key for c in features)}{categories}",
    ]
    for why in dict.fromkeys(left_out.values()):
        notes.append(f"left out ({why}): {listing(c.key for c in left_out if left_out[c] == why)}")
    return notes
