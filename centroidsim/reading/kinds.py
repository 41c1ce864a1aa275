"""Telling the columns of text that are not categories: dates, durations and lists of numbers."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, islice
from typing import Any

from ..data.cells import is_gap_marker
from ..data.notation import is_number, numbers_in_list
from ..data.quantities import RARE, quantity_in
from ..data.schema import DATE, DURATION, NUMBER_LIST, WORDY_KINDS
lazy from ..data.dates import is_date, is_duration, read_iso_dates


def kind_of(tally: Mapping[Any, int]) -> str | None:
    """The kind that all but a rare few of some counted cells are, if there is one."""
    filled = {cell: n for cell, n in tally.items() if not is_blank_cell(cell)}
    allowed = max(RARE * sum(filled.values()), len(filled) > 7)
    first = list(islice(filled, 1 + int(allowed)))
    if not any(type(cell) is tuple or any(map(str.isdecimal, str(cell))) for cell in first):
        return None
    for kind in DURATION, DATE, NUMBER_LIST:
        misses = accumulate(n * (not is_of_kind(cell, kind)) for cell, n in filled.items())
        if all(count <= allowed for count in misses):
            # Cells such as `142 min`, with one part each, are numbers with a unit.
            if kind == DURATION and all(map(quantity_in, filled)):
                return None
            sizes = {len(numbers_in_list(cell) or ()) for cell in filled if kind == NUMBER_LIST}
            return kind if len(sizes - {0}) <= 1 + (allowed >= 1) else None
    return None


def is_of_kind(cell: Any, kind: str) -> bool:
    """Whether a cell can be read as a date, a duration or a list."""
    if kind == NUMBER_LIST:
        return numbers_in_list(cell) is not None
    return type(cell) is str and (is_date if kind == DATE else is_duration)(cell)


def unreadable_cells(cells: Sequence[str], kind: str) -> set[str]:
    """The cells of a column that are neither of its kind nor gaps. A clock may be a number."""
    if kind in WORDY_KINDS or (kind == DATE and read_iso_dates(cells)):
        return set()
    return {
        c
        for c in set(cells)
        if not (is_of_kind(c, kind) or is_blank_cell(c) or (kind == DATE and is_number(c)))
    }


def is_blank_cell(cell: Any) -> bool:
    """Whether a cell among dates, durations or lists is a gap."""
    return cell is None or (type(cell) is str and (is_gap_marker(cell) or cell in ("NaT", "[]")))
