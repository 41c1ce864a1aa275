"""The columns' roles: the label, the features, and those left out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...data.columns import Columns, locate
from ...errors import CentroidsimError, CsvError, brief, listing
from ..notation import unit_of
from ..options import FEW, NEARLY_ALL, Options, name_or_index
from .label_choice import LabelChoice, choose_label
from .names import names_code, names_label
from .profiles import DATE, EMPTY, NUMERIC, QUANTITY, TEXT, Profile

_ROWS_TO_SUSPECT_AN_ID = 50


class Roles(NamedTuple):
    """Column positions. `text` is part of `features`; `empty` were left out as empty."""

    features: list[int]
    text: list[int]
    label: LabelChoice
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
    others = [c for c in columns if c not in taken]
    left_out = dict.fromkeys(ignored, "ignored")
    left_out.update({c: why for c in others if (why := _never_a_feature(c))})
    free = [c for c in others if c not in left_out or _named_as_label(c)]
    if options.features is None:
        _refuse_quantities([c for c in free if not (auto_label and _named_as_label(c))], lines)
        _refuse_possible_id(columns, free)
    choice = LabelChoice(label[0] if label else None)
    if auto_label:
        choice = choose_label(free, not (chosen or categorical), whole_file, labelled)
    free = [c for c in free if c is not choice.column and c not in left_out]
    if options.features is None:
        chosen = sorted(_usable(free) + categorical, key=lambda c: c.at)
    features = list(dict.fromkeys(chosen + categorical))
    if not features:
        raise CsvError("no column is left to be a feature", "name some with {features}")
    used = {*features, choice.column}
    left_out.update({c: c.kind if options.features is None else "not chosen" for c in free})
    left_out = {c: why for c, why in left_out.items() if c not in used}
    return Roles(
        [c.at for c in features],
        [c.at for c in features if c.kind in (TEXT, DATE) or c in categorical],
        choice,
        [c.at for c, why in left_out.items() if why == EMPTY],
        any(c.is_timestamp for c in columns if c is not choice.column),
        _notes(choice.column, features, left_out),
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
    if column.is_timestamp:
        return "timestamp"
    if column.is_identifier:
        return "identifier"
    return DATE if column.kind == DATE else None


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


def _refuse_possible_id(columns: list[Profile], free: list[Profile]) -> None:
    first = columns[0]
    if first not in free[:1] or not (first.name is None or names_code(first.name)):
        return
    if len(first.cells) < _ROWS_TO_SUSPECT_AN_ID or not first.is_whole:
        return
    if first.distinct_share >= NEARLY_ALL and not any(_alike(first, other) for other in free[1:]):
        raise CsvError(
            "nearly every row has its own whole number here, so it may be an id or a measurement",
            "leave it out with {ignore=[0]}, or keep it by listing the columns in {features}",
            column=first.key,
        )


def _alike(first: Profile, other: Profile) -> bool:
    """Whether another column also holds many distinct whole numbers, of about the same size."""
    if other.distinct_share < 0.5 or not other.is_whole:
        return False
    a, b = (sorted(map(abs, c.values))[len(c.values) // 2] for c in (first, other))
    return a <= 10 * b and b <= 10 * a


def _usable(free: list[Profile]) -> list[Profile]:
    """The numeric columns, or if there is none the text ones, row names last of all."""
    texts = [c for c in free if c.kind == TEXT]
    categories = [c for c in texts if not (c.is_row_names and len(c.tally) > FEW)]
    return [c for c in free if c.kind == NUMERIC] or categories or texts


def _notes(
    label: Profile | None, features: list[Profile], left_out: dict[Profile, str]
) -> list[str]:
    notes = [
        f"label: column {brief(label.key)}" if label else "no label",
        f"features: {listing(c.key for c in features)}",
    ]
    for why in dict.fromkeys(left_out.values()):
        notes.append(f"left out ({why}): {listing(c.key for c in left_out if left_out[c] == why)}")
    return notes
