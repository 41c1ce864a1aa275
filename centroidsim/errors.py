"""The errors and the warning that centroidsim raises, and the checks on plain arguments."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from operator import index
from typing import Any


class CentroidsimError(ValueError):
    """Bad data or a bad argument."""


class CsvError(CentroidsimError):
    """A file that cannot be read. `line` counts from 1; `column` is a name or a 0-based index."""

    def __init__(
        self,
        problem: str,
        path: str | None = None,
        line: int | None = None,
        column: str | int | None = None,
    ) -> None:
        super().__init__(problem)
        self.problem = problem
        self.path = path
        self.line = line
        self.column = column

    def __str__(self) -> str:
        place = [] if self.path is None else [self.path]
        if self.line is not None:
            place.append(f"line {self.line}")
        if self.column is not None:
            place.append(f"column {brief(self.column)}")
        return f"{', '.join(place)}: {self.problem}" if place else self.problem


class DataWarning(UserWarning):
    """Data that was used, but perhaps not as its owner meant."""


def brief(value: object) -> str:
    """A value's repr, cut to fit in a message."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def listing(values: Iterable[object], most: int = 12) -> str:
    """The first few values, for a message."""
    items = list(values)
    rest = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(map(brief, items[:most])) + rest


def counted(count: int, noun: str) -> str:
    """'1 row', '2 rows'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def check_choice(name: str, value: object, allowed: Collection[object]) -> None:
    """Refuse a value that is not one of `allowed`."""
    if not any(isinstance(value, type(choice)) and value == choice for choice in allowed):
        raise CentroidsimError(f"{name} must be one of {listing(allowed)}; got {brief(value)}")


def check_count(name: str, value: Any, least: int = 1, rows: int | None = None) -> int:
    """A whole number that is at least `least` and, if `rows` is given, at most that."""
    if hasattr(value, "__index__") and not isinstance(value, bool):
        count = index(value)
        if count >= least and (rows is None or count <= rows):
            return count
    span = f"of at least {least}" if rows is None else f"from {least} to {rows} (the rows on offer)"
    raise CentroidsimError(f"{name} must be a whole number {span}; got {brief(value)}")


def check_number(name: str, value: Any, least: float = 0.0) -> float:
    """A number that is at least `least`. Infinity passes and NaN does not."""
    try:
        if value >= least:
            return float(value)
    except (TypeError, ValueError, ArithmeticError):
        pass
    raise CentroidsimError(f"{name} must be a number of at least {least:g}; got {brief(value)}")
