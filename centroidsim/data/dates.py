"""Dates, times of day and durations, as people write them. Any other cell raises ValueError."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

from .schema import DATE_ORDERS

_MONTHS = (
    "january february march april may june july august september october november december".split()
)
_FILLERS = {*"mon tue wed thu fri sat sun st nd rd th t of at".split()}
_TIME = (
    r"(?i)(?<![\d:+])(\d\d?):(\d\d?)(?::(\d\d?(?:[.,]\d+)?))?"
    r" ?(?:([ap])\.?m\.?)? ?(?:z|[a-z]{3,4}|[-+]\d\d:?\d\d|[-+]\d\d)?$"
)
_NUMERIC = r"(\d{1,4})([-/.])(\d\d?)(?:\2(\d{1,4}))?\.?"
_SECONDS = {"w": 604800, "d": 86400, "h": 3600, "m": 60, "s": 1}
_SPAN = (
    r"(?i)(\d+(?:\.\d+)?) ?(w(?:eeks?)?|d(?:ays?)?|h(?:ou)?r?s?|m(?:in(?:ute)?s?)?"
    r"|s(?:ec(?:ond)?s?)?)(?![a-su-z])[ ,t]*"
)


class UnclearOrder(ValueError):
    """A date whose day and month could be either way round."""


def read_date(cell: str, order: str | None) -> datetime | time:
    """The moment in a cell, or only its time if it has no day. A time zone is passed over.

    With no `order`, a date such as 03/04/2024 must have only one reading.
    """
    text = cell.strip()
    found = re.search(_TIME, text) if ":" in text else None
    day, clock = (
        text[: found.start()] if found else text,
        _clock(*found.groups()) if found else time(),
    )
    if found and not day:
        return clock
    readings = _readings(day)
    days = (
        {readings[name] for name in (order, "") if name in readings}
        if order
        else set(readings.values())
    )
    if len(days) != 1:
        raise (UnclearOrder if days else ValueError)(cell)
    return datetime.combine(days.pop(), clock)


def read_iso_dates(cells: Sequence[str]) -> list[Any] | None:
    """A quick reading of a column that is all like `2024-12-31 23:59`, or else None."""
    try:
        return (
            list(map(datetime.fromisoformat, cells))
            if {cell[4:8:3] for cell in cells} == {"--"}
            else None
        )
    except TypeError, ValueError:
        return None


def is_date(cell: str) -> bool:
    """Whether a cell is a date or a time of day, in any order."""
    try:
        return (
            len(cell) < 50 and any(map(str.isdecimal, cell)) and read_date(cell, None) is not None
        )
    except ValueError as problem:
        return isinstance(problem, UnclearOrder)


def orders_of(cells: Iterable[str]) -> list[str]:
    """The orders under which most of a column's dates can be read. There is none if the order
    does not matter."""
    days = {re.sub(_TIME, "", cell.strip()) if ":" in cell else cell.strip() for cell in cells}
    readings = [found for found in map(_readings, days - {""}) if "" not in found]
    fits = {order: [found[order] for found in readings if order in found] for order in DATE_ORDERS}
    most = max(map(len, fits.values()))
    years = {
        order: max(found).year - min(found).year
        for order, found in fits.items()
        if len(found) == most > 0
    }
    # If a year of two digits could stand at either end, it is the end that varies less.
    orders = [order for order in years if years[order] == min(years.values())]
    return [] if orders[1:] and all(fits[o] == fits[orders[0]] for o in orders) else orders


def read_duration(cell: str, pair: int = 60) -> float:
    """The seconds in `2h 50m`, `1:02:03` or `7:30 pm`. In `46:09`, 46 counts in `pair`s."""
    text = cell.strip()
    if text[:1] == "-" and text[1:2].isdecimal():
        return -read_duration(text[1:], pair)
    if clock := re.search(r"(?<![\d:])(\d+):(\d\d?)(?::(\d\d?))?([.,]\d+)?$", text):
        first, second, third = (int(part or 0) for part in clock.groups()[:3])
        if max(second, third) > 59 or not (clock[3] or len(clock[2]) == 2):
            raise ValueError(cell)
        seconds = first * 3600 + second * 60 + third if clock[3] else (first + second / 60) * pair
        seconds += float("0" + (clock[4] or "").replace(",", "."))
        text = text[: clock.start()]
    elif found := re.fullmatch(_TIME, text):
        return seconds_of(_clock(*found.groups()))
    else:
        seconds, text = 0.0, re.sub(r"^PT?(?=\d)", "", text) or "?"
    if re.sub(_SPAN, "", text):
        raise ValueError(cell)
    return round(
        seconds + sum(float(n) * _SECONDS[unit[0].lower()] for n, unit in re.findall(_SPAN, text)),
        6,
    )


def is_duration(cell: str) -> bool:
    """Whether a cell is a duration or a time of day."""
    try:
        return len(cell) < 50 and read_duration(cell) is not None
    except ValueError:
        return False


def seconds_of(clock: datetime | time) -> float:
    """The seconds since midnight."""
    return clock.hour * 3600 + clock.minute * 60 + clock.second + clock.microsecond / 1e6


def as_written(value: Any) -> Any:
    """A date, a time or a duration as a CSV file would have it. Anything else is as it was."""
    if isinstance(value, timedelta):
        minutes, seconds = divmod(abs(value).total_seconds(), 60)
        text = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
        return "-" * (value.days < 0) + text.rstrip("0").rstrip(".")
    return str(value) if isinstance(value, (date, time)) else value


def _clock(hours: str, minutes: str, seconds: str | None, half: str | None) -> time:
    if len(minutes) < 2 and not seconds:
        raise ValueError(minutes)
    hour = int(hours) % 12 + 12 * (half in "pP") if half and int(hours) <= 12 else int(hours)
    whole, fraction = divmod(float((seconds or "0").replace(",", ".")), 1)
    return time(hour, int(minutes), int(whole), int(fraction * 1e6))


@lru_cache(maxsize=4096)
def _readings(text: str) -> dict[str, date]:
    """The day that some text gives under each order. The order "" means that it shows its own."""
    text = text.strip(" ,T_")
    fields: dict[str, Sequence[str]] = {}
    if found := re.fullmatch(_NUMERIC, text):
        a, mark, b, c = found.groups("")
        if len(a) == 4 and (c or (mark != "." and len(b) == 2)):
            fields[""] = a, b, c or "1"
        # Shorter forms with other marks are more often versions or codes, such as 1.2.3.
        elif c and (len(c) == 4 or mark == "/" or len(a + b + c) == 6):
            fields = {"dmy": (c, b, a), "mdy": (c, a, b), "ymd": (a, b, c)}
    elif len(text) == 8 and text.isdecimal():
        fields[""] = text[:4], text[4:6], text[6:]
    else:
        words = re.findall(r"[^\W\d]+", text.lower())
        months = [
            n
            for word in words
            for n, name in enumerate(_MONTHS, 1)
            if len(word) > 2 and name.startswith(word)
        ]
        numbers = re.findall(r"\d+", text)
        if (
            len(months)
            == 1
            == len(words) - sum(word in _FILLERS or word.endswith("day") for word in words)
        ):
            numbers = numbers if numbers and len(numbers[0]) == 4 else numbers[::-1]
            if len(numbers) == 2 or list(map(len, numbers)) == [4]:
                fields[""] = numbers[0], str(months[0]), [*numbers, "1"][1]
    days = {}
    for order, (year, month, day) in fields.items():
        with suppress(ValueError, OverflowError):
            if len(year) in (2, 4):
                century = 0 if len(year) == 4 else 1900 if int(year) > 68 else 2000
                days[order] = date(century + int(year), int(month), int(day))
    return days
