"""Which column is the label, when the caller has not said."""

from collections.abc import Sequence
from typing import NamedTuple

from ...data.notation import is_number
from ...data.schema import PROSE
from ...errors import CsvError, listing
from ..options import FEW
from .names import names_label
from .profiles import CATEGORY, EMPTY, NAME, NUMERIC, PARSED_KINDS, Profile


class LabelChoice(NamedTuple):
    """A column, and what later rows must bear out for it to stand."""

    column: Profile | None
    by_position: bool = False
    must_vary: bool = False
    must_stay_constant: Sequence[Profile] = ()


def choose_label(
    free: list[Profile], alone: bool, whole_file: bool, needed: bool, may_be_amounts: bool
) -> LabelChoice:
    """The label among the columns that have no other role.

    `alone` means that the features must come from these columns too, and `whole_file` that no rows
    follow those profiled. If no label is `needed`, doubt means none.
    """
    named = [c for c in free if c.name and names_label(c.name)]
    has_parsed = any(c.kind in (*PARSED_KINDS, PROSE) for c in free)
    if len(named) == 1:
        return LabelChoice(named[0] if needed or named[0].tally else None)
    free = [c for c in free if c.kind not in (EMPTY, *PARSED_KINDS)]
    alone = alone and not has_parsed
    all_text = alone and not any(c.kind == NUMERIC for c in free)
    # The columns of a spectrum are named by numbers, and none of them is a label.
    amounts = [
        c for c in free[-1:] if may_be_amounts and c.kind == NUMERIC and not c.holds_class_numbers
    ]
    amounts = [c for c in amounts if c.name and not is_number(c.name) and needed and not named]
    if amounts and len(free) == 1 and not alone:
        return LabelChoice(amounts[0])
    if not (named or amounts) and len(free) > alone and (needed or not all_text):
        choice = _text_or_last(free, _last_column(free, alone) if needed else None, whole_file)
        if choice and needed:
            return choice
        if choice and choice.column and not (choice.column.kind == NAME and choice.column.name):
            return LabelChoice(choice.column)
    if not needed:
        return LabelChoice(None)
    candidates = named or amounts + [c for c in free if c.kind == CATEGORY or c.holds_class_numbers]
    found = f"it could be column {listing(c.key for c in candidates)}"
    raise CsvError(
        f"cannot tell which column is the label: {found if candidates else 'none looks like one'}",
        "choose one by name or index with {label}, or say {label=None}",
    )


def _last_column(free: list[Profile], alone: bool) -> Profile | None:
    """The last column, remarks aside, if it holds class numbers."""
    *rest, last = [
        c for c in free if c.kind == NUMERIC or not (c.is_mostly_empty or c.kind == PROSE)
    ] or free
    # A constant at the end is the label of a file of one class, or a remark after the real label.
    may_be_remark = last.kind == CATEGORY and last.is_constant and last.name is not None
    if may_be_remark and len(rest) > alone and 1 < len(rest[-1].tally) <= len(last.cells) / 4:
        last = rest.pop()
    return last if len(rest) >= alone and last.holds_class_numbers else None


def _text_or_last(
    free: list[Profile], last: Profile | None, whole_file: bool
) -> LabelChoice | None:
    """The one column of text that could be the label, or else the last. None if there is doubt."""
    texts = [c for c in free if c.kind in (CATEGORY, NAME)]
    filled = [c for c in texts if not c.is_mostly_empty]
    constant = [c for c in filled if c.is_constant]
    varied = [c for c in filled if c.kind == CATEGORY and not c.is_constant]
    # Few words make a likelier label than many, or than numbers with a band such as 3+.
    likely = [
        c
        for c in varied
        if c is free[-1] or len(c.tally) <= FEW and 2 * len(c.values) < len(c.cells)
    ]
    # In a file sorted by class, the label looks constant until the first class ends.
    undecided = [] if whole_file else constant
    best = likely or varied or undecided or [c for c in constant if last and c.at > last.at]
    # With no header, a last column among other columns of whole numbers is just one more of them.
    is_rival = last and (
        last.name is not None or (varied and not all(c.is_whole for c in free if c.kind == NUMERIC))
    )
    if len(best) == 1 and not is_rival:
        if varied:
            return LabelChoice(best[0], must_stay_constant=undecided)
        return LabelChoice(best[0], must_vary=last is not None)
    if varied or len(best) == 1:
        return None
    # In a file of a few rows, each may be a class of its own, or all of one class.
    short = [c for c in filled if c.kind == NAME and len(c.tally) <= FEW] or constant
    if last and not (short and last.distinct_share == 1):
        return LabelChoice(last, by_position=True, must_stay_constant=undecided)
    fallback = best or short or [c for c in texts if c.is_mostly_empty]
    return LabelChoice(fallback[0]) if len(fallback) == 1 else None
