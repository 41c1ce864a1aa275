"""Columns that number the rows or time them, and so say nothing about what a row is like."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby
from operator import ge, le, lt, sub
from typing import Any

from ...data.schema import DATE, DATE_ORDERS, DURATION
from ..options import NEARLY_ALL
from .names import CLOCK_WORDS, TIME_WORDS, names_identifier, names_serial, words_of
from .profiles import NUMERIC, Profile
lazy from ...data.dates import is_date, orders_of, read_date

# A column with no telling name needs this many rows to show that it counts or ticks.
_ROWS_TO_TELL = 20
_ROWS_WITH_A_NAME = 3


def is_identifier(column: Profile) -> bool:
    """Whether a column is named as an id, counts the rows, or is a rising serial number."""
    name = column.name or ""
    if column.name is not None and names_identifier(name):
        return True
    if names_serial(name) and column.is_whole and len(column.values) >= _ROWS_WITH_A_NAME:
        rises = lt if len(column.values) > _ROWS_WITH_A_NAME + 1 else _counts_on
        return _nearly_always(rises, column.values)
    values = column.values if column.kind == NUMERIC else []
    counts = len(values) >= _ROWS_TO_TELL and values[0] in (0, 1)
    return counts and _counts_in_ones(values)


def time_order_of(column: Profile) -> int:
    """1 for dates in order or a clock that ticks, -1 for dates with the newest first, or else 0."""
    if column.kind in (DATE, DURATION):
        return order_of_dates(column.cells)
    values, words = column.values, words_of(column.name or "")
    if (
        column.kind != NUMERIC
        or column.unit
        or not _nearly_always(le, values)
        or min(values) == max(values)
    ):
        return 0
    if unix_unit(values[0]) or not CLOCK_WORDS.isdisjoint(words):
        return 1
    if TIME_WORDS.isdisjoint(words):
        return int(rises_steadily(column) and (not column.name or _counts_in_ones(values)))
    # A coarse clock shows each time for several rows, and about as many rows each time.
    times, runs = zip(*((time, len(list(run))) for time, run in groupby(values)))
    steps = list(map(sub, times[1:], times))
    return int(
        len(times) >= _ROWS_WITH_A_NAME
        and min(steps) > 0
        and _is_steady(steps)
        and _is_steady(runs[1:-1])
    )


def order_of_dates(cells: Sequence[Any]) -> int:
    """1 if some dates or times of day are in order, -1 if the newest is first, or else 0."""
    dates = [cell for cell in cells if type(cell) is str and is_date(cell)]
    if len(dates) < NEARLY_ALL * len(cells):
        return 0
    for order in orders_of(dates) or DATE_ORDERS[:1]:
        with suppress(ValueError, TypeError):
            moments = [read_date(cell, order) for cell in dates]
            for sign, way in (1, le), (-1, ge):
                if _nearly_always(way, moments):
                    return sign
    return 0


def rises_steadily(column: Profile) -> bool:
    """Whether a column's numbers never fall, and rise in nearly equal steps."""
    values = column.values if column.kind == NUMERIC else []
    steps = list(map(sub, values[1:], values))
    # It may pause only rarely, or groups would pass for it.
    return len(values) >= _ROWS_TO_TELL and min(steps) >= 0 and _is_steady(steps, share=0.97)


def _counts_in_ones(values: Sequence[float]) -> bool:
    return all(map(lt, values, values[1:])) and _nearly_always(_counts_on, values)


def _is_steady(steps: Sequence[float], share: float = NEARLY_ALL) -> bool:
    """Whether this share of the steps are within a third of the usual one, which is above 0."""
    usual = sorted(steps)[len(steps) // 2]
    return usual > 0 and sum(abs(step - usual) <= usual / 3 for step in steps) >= share * len(steps)


def _counts_on(before: float, after: float) -> bool:
    return after == before + 1


def _nearly_always(holds: Callable[[Any, Any], bool], values: Sequence[Any]) -> bool:
    """Whether it holds from each value to the next. A lost line or a reboot may break it."""
    return len(values) > 1 and sum(map(holds, values, values[1:])) >= NEARLY_ALL * (len(values) - 1)


def unix_unit(value: float) -> float:
    """How many of a number's units make a second, if it is a time from 1990 to 2100, or else 0."""
    return next((unit for unit in (1.0, 1e3, 1e6, 1e9) if 6.3e8 <= value / unit <= 4.1e9), 0.0)
