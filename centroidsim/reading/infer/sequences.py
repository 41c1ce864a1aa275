"""Columns that number the rows or time them, and so say nothing about what a row is like."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from operator import ge, le, lt, sub
from typing import Any

from ..options import NEARLY_ALL
from .names import CLOCK_WORDS, TIME_WORDS, names_identifier, names_serial, words_of
from .profiles import DATE, NUMERIC, Profile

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
    return counts and _nearly_always(_counts_on, values)


def is_timestamp(column: Profile) -> bool:
    """Whether a column holds dates in order, or numbers that rise as a clock does."""
    if column.kind == DATE:
        parts = [[int(n) for n in re.findall(r"\d{1,9}", cell)] for cell in column.cells]
        # The year may come first, or last after either the day or the month.
        readings = parts, [p[2::-1] + p[3:] for p in parts], [p[2:3] + p[:2] + p[3:] for p in parts]
        return any(_nearly_always(way, times) for times in readings for way in (le, ge))
    values, words = column.values, words_of(column.name or "")
    if column.kind != NUMERIC or not _nearly_always(le, values) or min(values) == max(values):
        return False
    if _is_unix_time(values[0]) or not CLOCK_WORDS.isdisjoint(words):
        return True
    if TIME_WORDS.isdisjoint(words):
        # With no name to vouch for it, a clock may pause only rarely, or groups would pass for one.
        steps = list(map(sub, values[1:], values))
        return len(values) >= _ROWS_TO_TELL and _is_steady(steps, share=0.97)
    # A coarse clock shows each time for several rows, and about as many rows each time.
    times, runs = zip(*((time, len(list(run))) for time, run in groupby(values)))
    ticks = len(times) >= _ROWS_WITH_A_NAME and _is_steady(list(map(sub, times[1:], times)))
    return ticks and _is_steady(runs[1:-1])


def _is_steady(steps: Sequence[float], share: float = NEARLY_ALL) -> bool:
    """Whether this share of the steps are within a third of the usual one, which is above 0."""
    usual = sorted(steps)[len(steps) // 2]
    return usual > 0 and sum(abs(step - usual) <= usual / 3 for step in steps) >= share * len(steps)


def _counts_on(before: float, after: float) -> bool:
    return after == before + 1


def _nearly_always(holds: Callable[[Any, Any], bool], values: Sequence[Any]) -> bool:
    """Whether it holds from each value to the next. A lost line or a reboot may break it."""
    return len(values) > 1 and sum(map(holds, values, values[1:])) >= NEARLY_ALL * (len(values) - 1)


def _is_unix_time(value: float) -> bool:
    """From 1990 to 2100, in seconds, milliseconds, microseconds or nanoseconds."""
    return any(6.3e8 <= value / unit <= 4.1e9 for unit in (1, 1e3, 1e6, 1e9))
