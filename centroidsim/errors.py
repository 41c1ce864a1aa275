"""The errors and the warning that centroidsim raises, and the checks on plain arguments."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from operator import index
from typing import Any
lazy from difflib import get_close_matches


class Message(Exception):
    """Something to tell the user, in parts, so that Python and the command line can each word it.

    `remedy` is a template that holds keyword arguments in braces, as in "say {header=True}", and
    never a user's text. `parameter` is the argument that `problem` is about. `line` counts from 1,
    and `column` is a name or an index from 0. A `footnote` follows the remedy.
    """

    footnote = ""

    def __init__(
        self,
        problem: str,
        remedy: str = "",
        *,
        parameter: str | None = None,
        path: str | None = None,
        line: int | None = None,
        row: str | None = None,
        column: str | int | None = None,
    ) -> None:
        super().__init__(problem)
        self.problem, self.remedy, self.parameter = problem, remedy, parameter
        self.path, self.line, self.row, self.column = path, line, row, column

    def __str__(self) -> str:
        return self.worded(lambda name, value: f"{name}={value}", {})

    @property
    def options(self) -> list[str]:
        """The names of the keyword arguments that the remedy offers."""
        return [name for _, name, _ in self._remedy_parts() if name]

    def add_remedy(self, remedy: str) -> None:
        """Offer one more remedy."""
        self.remedy = "; ".join(filter(None, [self.remedy, remedy]))

    def worded(self, spell: Callable[[str, str], str], names: Mapping[str, str]) -> str:
        """The whole message. `spell` writes an option's name and value; `names` renames one."""
        subject = self.parameter and names.get(self.parameter, self.parameter)
        text = f"{subject} {self.problem}" if subject else self.problem
        remedy = "".join(
            words + (name and spell(name, v)) for words, name, v in self._remedy_parts()
        )
        line = self.line and f"line {self.line}"
        column = self.column is not None and f"column {brief(self.column)}"
        place = ", ".join(part for part in (self.path, line, self.row, column) if part)
        text += f"; {remedy}" * bool(remedy) + f". {self.footnote}" * bool(self.footnote)
        return f"{place}: {text}" if place else text

    def _remedy_parts(self) -> Iterator[tuple[str, str, str]]:
        for part in self.remedy.split("}"):
            words, _, field = part.partition("{")
            name, _, value = field.partition("=")
            yield words, name, value


class CentroidsimError(Message, ValueError):
    """Bad data or a bad argument."""


class CsvError(CentroidsimError):
    """A file that cannot be read."""


class DataWarning(Message, UserWarning):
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


def suggestion(word: object, known: Iterable[str]) -> str:
    """The known words that are nearest to a mistaken one, as the end of a message, or ""."""
    word, spelled = str(word).casefold(), {name.casefold(): name for name in known}
    close = get_close_matches(word, spelled, n=3) + [
        name for name in spelled if word and word in name
    ]
    found = list(dict.fromkeys(spelled[name] for name in close))[:5]
    return f" (did you mean {' or '.join(map(brief, found))}?)" if found else ""


def check_choice(name: str, value: object, allowed: Collection[object]) -> None:
    """Refuse a value that is not one of `allowed`."""
    if not any(isinstance(value, type(choice)) and value == choice for choice in allowed):
        raise _must_be(name, f"one of {listing(allowed)}", value)


def check_count(name: str, value: Any, least: int = 1, rows: int | None = None) -> int:
    """A whole number that is at least `least` and, if `rows` is given, at most that."""
    if hasattr(value, "__index__") and not isinstance(value, bool):
        count = index(value)
        if count >= least and (rows is None or count <= rows):
            return count
    span = (
        f"of at least {least}" if rows is None else f"from {least} to {rows} (the number of rows)"
    )
    raise _must_be(name, f"a whole number {span}", value)


def check_number(name: str, value: Any, least: float = 0.0) -> float:
    """A number that is at least `least`. Infinity passes and NaN does not."""
    try:
        if value >= least:
            return float(value)
    except TypeError, ValueError, ArithmeticError:
        pass
    raise _must_be(name, f"a number of at least {least:g}", value)


def check_positions(values: Any, size: int, least: int = 0) -> list[int]:
    """A checked copy of a saved list of row or column numbers."""
    require(type(values) is list, "expected a list")
    require(
        all(type(at) is int and least <= at < size for at in values), "a number is out of range"
    )
    return list(values)


def require(holds: object, problem: str) -> None:
    """Refuse saved data that breaks a rule."""
    if not holds:
        raise CentroidsimError(problem)


def too_few_bytes(allowed: int, needed: int, remedy: str = "") -> CentroidsimError:
    """The error for a model that cannot be made to fit."""
    return CentroidsimError(
        f"no such model fits in {allowed} bytes: the smallest takes {needed}",
        f"say {{max_bytes={needed}}}{remedy}",
    )


def _must_be(name: str, wanted: str, value: object) -> CentroidsimError:
    return CentroidsimError(f"must be {wanted}; got {brief(value)}", parameter=name)
