"""The kinds of column that must be read before they can be measured. Each gives some new columns.

A parser is called on its column's cells. `parts` names the columns that it gives, and `shown`
writes a value of one of those for a reason.
"""

import warnings
from collections.abc import Callable, Sequence
from datetime import datetime, time, timedelta
from typing import Any, NamedTuple

from ..data.cells import Row, all_finite, check_numbers
from ..data.dates import (
    UnclearOrder,
    as_written,
    read_date,
    read_duration,
    read_iso_dates,
    seconds_of,
)
from ..data.notation import numbers_in_list, to_number
from ..data.quantities import in_unit, quantity_in, with_unit
from ..data.schema import DATE, DATE_ORDERS, DURATION
from ..errors import CentroidsimError, DataWarning, brief, check_count, require
from ..reading.kinds import is_blank_cell
from ..reading.records import MAX_COLUMNS
from ..support.text import short
from .words import Words

TIME_OF_DAY, WEEKDAY, DAY_OF_YEAR, ELAPSED = DATE_PARTS = (
    "time of day",
    "weekday",
    "day of the year",
    "number of days since the first row",
)
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_UNIX_EPOCH = datetime(1970, 1, 1)
ORDER_REMEDY = 'say {date_order="dmy"}, {date_order="mdy"} or {date_order="ymd"}'


class BadCell(CentroidsimError):
    """A cell that cannot be read. `at` is its place among the cells."""

    at = 0


class Unused(NamedTuple):
    """A column that does not help, so new rows need not have it."""

    column: int

    @property
    def parts(self) -> Sequence[str]:
        return ()

    def __call__(self, cells: Row) -> list[Row]:
        return []

    def shown(self, part: int, value: Any) -> str:
        raise NotImplementedError

    def check(self) -> None:
        """Refuse a saved parser that is damaged."""


class Measure(NamedTuple):
    """Numbers with a unit, such as `$2,769.01`. A cell in another unit is a gap."""

    column: int
    unit: str
    decimal: str

    @property
    def parts(self) -> Sequence[str]:
        return [self.unit]

    def __call__(self, cells: Row) -> list[Row]:
        return [_each(cells, self._read, "number")]

    def shown(self, part: int, value: Any) -> str:
        return with_unit(short(value), self.unit) if self.unit else short(value)

    def check(self) -> None:
        require(type(self.unit) is str and self.decimal in (".", ","), "bad unit")

    def _read(self, cell: Any) -> float | None:
        number = in_unit(cell, self.unit, self.decimal)
        if type(number) is str and self.unit and quantity_in(cell):
            warnings.warn(
                DataWarning(f"cells in another unit than {self.unit!r} became gaps"), stacklevel=2
            )
            return None
        return None if number is None else _finite(number)


class Duration(NamedTuple):
    """Durations and times of day, in seconds. In `46:09` the first number counts as `pair`."""

    column: int
    pair: int

    @classmethod
    def of(cls, column: int, cells: Row) -> Duration:
        """A pair is hours and minutes if each could be a time of day; if not, it is minutes."""
        firsts = [
            cell.partition(":")[0] for cell in cells if type(cell) is str and cell.count(":") == 1
        ]
        return cls(column, 60 if any(x.isdecimal() and int(x) > 24 for x in firsts) else 3600)

    @property
    def parts(self) -> Sequence[str]:
        return ["seconds"]

    def __call__(self, cells: Row) -> list[Row]:
        return [
            _each(
                cells,
                lambda x: read_duration(x, self.pair) if type(x) is str else _finite(x),
                DURATION,
            )
        ]

    def shown(self, part: int, value: Any) -> str:
        return str(as_written(timedelta(seconds=round(value))))

    def check(self) -> None:
        require(self.pair in (60, 3600), "bad duration")


class Date(NamedTuple):
    """Some `parts` of a date. Days elapse from the day numbered `origin`.

    If the cells are Unix times, `unit` says how many of them make a second.
    """

    column: int
    parts: Sequence[str]
    order: str | None = None
    unit: float = 0.0
    origin: float = 0.0

    def __call__(self, cells: Row) -> list[Row]:
        moments = read_iso_dates(cells) or _each(cells, self._read, DATE)
        return [self._part(name, moments) for name in self.parts]

    def shown(self, part: int, value: Any) -> str:
        if self.parts[part] == TIME_OF_DAY:
            return f"{int(value):02}:{int(value % 1 * 60 + 1e-6):02}"
        return value if type(value) is str else f"{value:,.0f}"

    def check(self) -> None:
        require(
            self.parts
            and set(self.parts) <= set(DATE_PARTS)
            and self.order in (None, *DATE_ORDERS),
            "bad date",
        )
        check_numbers([self.unit, self.origin])

    def _read(self, cell: Any) -> datetime | time:
        number = to_number(cell, ".") if type(cell) is str else cell
        if self.unit and number is not None:
            return _UNIX_EPOCH + timedelta(seconds=number / self.unit)
        return read_date(cell if type(cell) is str else f"{cell:.0f}", self.order)

    def _part(self, name: str, moments: list[Any]) -> list[Any]:
        if name == TIME_OF_DAY:
            return [x if x is None else seconds_of(x) / 3600 for x in moments]
        days = [x.toordinal() if type(x) is datetime else None for x in moments]
        if name == ELAPSED:
            return [
                day and day - self.origin + seconds_of(x) / 86400 for day, x in zip(days, moments)
            ]
        dates = {day: datetime.fromordinal(day) for day in set(days) if day}
        found = {
            day: _WEEKDAYS[x.weekday()] if name == WEEKDAY else float(x.timetuple().tm_yday)
            for day, x in dates.items()
        }
        return [found.get(day or 0) for day in days]


class NumberList(NamedTuple):
    """Cells such as `[0.12, -0.3]`, each of `size` numbers."""

    column: int
    size: int

    @property
    def parts(self) -> Sequence[str]:
        return [f"number in place {n + 1}" for n in range(self.size)]

    def __call__(self, cells: Row) -> list[Row]:
        lists = _each(cells, self._read, f"list of {self.size} numbers")
        return list(zip(*(found or [None] * self.size for found in lists)))

    def shown(self, part: int, value: Any) -> str:
        return short(value)

    def check(self) -> None:
        check_count("size", self.size, rows=MAX_COLUMNS)

    def _read(self, cell: Any) -> list[float]:
        numbers = numbers_in_list(cell) or []
        if len(numbers) != self.size:
            raise ValueError(cell)
        return numbers


type ColumnParser = Unused | Measure | Duration | Date | NumberList | Words
PARSER_KINDS = Unused, Measure, Duration, Date, NumberList, Words


def _each(cells: Row, read: Callable[[Any], Any], kind: str) -> list[Any]:
    """What each cell holds, or None for a gap. A cell that recurs is read once."""
    found = dict.fromkeys(cells)
    for cell in found:
        try:
            found[cell] = None if is_blank_cell(cell) else read(cell)
        except (ValueError, TypeError, OverflowError) as problem:
            error = BadCell(f"{brief(cell)} is not a {kind}", "correct it")
            if isinstance(problem, UnclearOrder):
                error = BadCell(
                    f"in {brief(cell)} the day and the month could be either way round",
                    ORDER_REMEDY,
                )
            error.at = cells.index(cell)
            raise error from None
    return list(map(found.__getitem__, cells))


def _finite(number: Any) -> float:
    if not all_finite([number]):
        raise ValueError(number)
    return float(number)
