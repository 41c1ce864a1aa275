"""What each column holds, judged from the first rows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from operator import ge, le
from typing import Any

from ...data.cells import all_finite
from ..notation import is_date, is_failed_number, is_gap_marker, is_number, to_number, unit_of
from ..options import FEW, NEARLY_ALL
from .names import names_counter, names_identifier, names_time

NUMERIC, QUANTITY, DATE, TEXT, EMPTY = "numeric", "quantity", "date", "text", "empty"

_ROWS_TO_COUNT = 20


class Profile:
    """One column's first cells. `name` is None if the file has no header."""

    def __init__(
        self, at: int, name: str | None, cells: Sequence[str], decimal: str, markers: list[str]
    ) -> None:
        self.at, self.name, self.cells = at, name, cells
        self._decimal, self._markers = decimal, markers

    @property
    def key(self) -> str | int:
        """What to call the column, in a message or an option."""
        return self.name or self.at

    @cached_property
    def tally(self) -> Counter[str]:
        """How often each value occurs, empty cells aside."""
        tally = Counter(map(str.strip, self.cells))
        for gap in ("", *self._markers):
            del tally[gap]
        return tally

    @cached_property
    def kind(self) -> str:
        """What most of the cells are. One bad cell never changes it."""
        try:
            if not self._markers and all_finite(list(map(float, self.cells))):
                return NUMERIC
        except ValueError:
            pass
        tally = {cell: count for cell, count in self.tally.items() if not is_gap_marker(cell)}

        def most_are(test: Callable[[str], object]) -> bool:
            return 2 * sum(count for cell, count in tally.items() if test(cell)) >= sum(
                tally.values()
            )

        if not tally:
            return EMPTY
        if most_are(lambda cell: is_number(cell) or is_failed_number(cell)):
            return NUMERIC
        if most_are(is_date):
            return DATE
        units = set(filter(None, map(unit_of, tally)))
        is_measure = len(units) == 1 or any(certain for _, certain in units)
        if is_measure and most_are(lambda cell: unit_of(cell) or is_number(cell)):
            return QUANTITY
        return TEXT

    @cached_property
    def values(self) -> list[float]:
        """The cells that are numbers."""
        numbers = (
            to_number(c, self._decimal) for c in self.cells if c.strip() not in self._markers
        )
        return [number for number in numbers if number is not None]

    @property
    def is_whole(self) -> bool:
        """Whether the column holds only whole numbers."""
        return (
            self.kind == NUMERIC and bool(self.values) and all(map(float.is_integer, self.values))
        )

    @property
    def distinct_share(self) -> float:
        """1 if no value repeats."""
        return len(self.tally) / max(1, sum(self.tally.values()))

    @property
    def is_mostly_empty(self) -> bool:
        """Whether more than half of the cells are empty."""
        return 2 * sum(self.tally.values()) < len(self.cells)

    @property
    def is_constant(self) -> bool:
        """Whether all the filled cells are the same."""
        return len(self.tally) == 1

    @property
    def is_row_names(self) -> bool:
        """Whether nearly every row has text of its own."""
        return self.kind == TEXT and len(self.tally) > 1 and self.distinct_share >= NEARLY_ALL

    @property
    def holds_class_numbers(self) -> bool:
        """Whether the column holds few distinct whole numbers."""
        return self.is_whole and len(set(self.values)) <= FEW

    @property
    def is_identifier(self) -> bool:
        """Whether the column is named as an id, or comes first and counts the rows."""
        if self.name is not None and names_identifier(self.name):
            return True
        enough = 3 if names_counter(self.name or "") else _ROWS_TO_COUNT
        if self.at > 0 or not self.is_whole or len(self.values) < enough:
            return False
        return self.values[0] in (0, 1) and _nearly_always(lambda a, b: b == a + 1, self.values)

    @cached_property
    def is_timestamp(self) -> bool:
        """Whether the column is in order, and a date, named as a time, or the size of Unix time."""
        named = bool(self.name and names_time(self.name))
        if self.kind == DATE:
            parts = [[int(n) for n in re.findall(r"\d{1,9}", cell)] for cell in self.cells]
            # The year may come first, or last after either the day or the month.
            readings = (
                parts,
                [p[2::-1] + p[3:] for p in parts],
                [p[2:3] + p[:2] + p[3:] for p in parts],
            )
            return any(_nearly_always(way, times) for times in readings for way in (le, ge))
        if self.kind != NUMERIC or not (named or _is_unix_time(self._first_number())):
            return False
        return _nearly_always(le, self.values) and len(set(self.values)) > 1

    def _first_number(self) -> float:
        numbers = (to_number(cell, self._decimal) for cell in self.cells)
        return next((number for number in numbers if number is not None), 0.0)


def _nearly_always(holds: Callable[[Any, Any], bool], values: Sequence[Any]) -> bool:
    """Whether it holds from each value to the next. A lost line or a reboot may break it."""
    return len(values) > 1 and sum(map(holds, values, values[1:])) >= NEARLY_ALL * (len(values) - 1)


def _is_unix_time(value: float) -> bool:
    """From 1990 to 2100, in seconds, milliseconds, microseconds or nanoseconds."""
    return any(6.3e8 <= value / unit <= 4.1e9 for unit in (1, 1e3, 1e6, 1e9))
