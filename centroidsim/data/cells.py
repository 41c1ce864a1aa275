"""What a row may hold, and the checks that turn a user's rows into trusted ones."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from itertools import chain
from math import isfinite
from typing import Any, NamedTuple

from .. import formulas
from ..errors import CentroidsimError, brief, counted

Row = Sequence[Any]


class CellRule(NamedTuple):
    """What a metric or a model needs of each row, and what to say if `accepts` refuses one."""

    numeric: bool
    accepts: Callable[[Row], bool] | None = None
    problem: str = ""
    remedy: str = ""


ANY = CellRule(numeric=False)
NUMBERS = CellRule(numeric=True)
DIRECTIONS = CellRule(
    True,
    formulas.has_direction,
    "a zero vector has no direction",
    "leave it out, or use the metric 'euclidean'",
)
BITS = CellRule(
    True,
    formulas.is_bits,
    "it holds a number other than 0 or 1",
    "Jaccard compares 0/1 vectors, or two sets",
)


def to_builtin(value: Any) -> Any:
    """An array, or one of its scalars, as Python's own types. Anything else as it is."""
    return value.tolist() if hasattr(value, "tolist") else value


def as_list(values: Any, what: str, wanted: str) -> list[Any]:
    """A new list of the items of anything ordered. Text does not count as its letters."""
    values = to_builtin(values)
    if not isinstance(values, (str, bytes, Set, Mapping)):
        try:
            items = iter(values)
        except TypeError:
            pass
        else:
            return list(items)
    raise CentroidsimError(f"{what} must be {wanted}; got {brief(values)}")


def is_gap(value: Any) -> bool:
    """Whether a value is None, NaN, or one of pandas' markers for a missing value."""
    try:
        return value is None or bool(value != value)
    except (TypeError, ValueError, ArithmeticError):
        return True


def holds_numbers(column: Iterable[Any]) -> bool:
    """Whether any cell is a number. One stray word must not turn a column into text."""
    return any(hasattr(kind, "__float__") for kind in set(map(type, column)))


def all_finite(values: Any) -> bool:
    """A quick proof that values are finite, ordinary numbers. False only means: look closer."""
    try:
        total = sum(values, 0.0)
    except (TypeError, ValueError, OverflowError):
        return False
    return type(total) is float and isfinite(total)


def check_cells(
    rows: list[Row],
    cells: CellRule,
    where: Callable[[int], str],
    names: Sequence[str] | None = None,
    *,
    no_copy: bool = False,
) -> list[Row]:
    """Checked copies of `rows`, in floats if `cells` is numeric.

    With `no_copy`, rows of plain numbers come back as they are. That suits queries: they are not
    kept, and a whole number taken from a stored float acts as its float would.
    """
    if not all_finite(chain.from_iterable(rows)):
        rows = [_check_row(row, cells, where, at, names) for at, row in enumerate(rows)]
    elif cells.accepts or not no_copy:
        # Tuples are quicker to search than lists, and the garbage collector passes over them.
        rows = [tuple(map(float, row)) for row in rows] if cells.numeric else list(map(list, rows))
    if cells.accepts and not all(map(cells.accepts, rows)):
        first = list(map(cells.accepts, rows)).index(False)
        raise CentroidsimError(cells.problem, cells.remedy, row=where(first))
    return rows


def check_vector(vector: Any, cells: CellRule, what: str) -> Row:
    """A checked copy of one row that stands alone."""
    row = as_list(vector, what, "a list of values")
    if not row:
        raise CentroidsimError(f"{what} is empty")
    return check_cells([row], cells, lambda _: what)[0]


def check_pair(a: Any, b: Any, cells: CellRule) -> tuple[Row, Row]:
    """Checked copies of two rows of one length."""
    a, b = check_vector(a, cells, "the first vector"), check_vector(b, cells, "the second vector")
    if len(a) != len(b):
        raise CentroidsimError(
            f"the first vector has {counted(len(a), 'value')} and the second has {len(b)}; "
            "they must be the same length"
        )
    return a, b


def _check_row(
    row: Row, cells: CellRule, where: Callable[[int], str], at: int, names: Sequence[str] | None
) -> Row:
    checked = []
    for column, cell in enumerate(row):
        try:
            checked.append(_check_cell(cell, cells.numeric))
        except CentroidsimError as error:
            error.row, error.column = where(at), names[column] if names else column
            raise
    return tuple(checked) if cells.numeric else checked


def _check_cell(cell: Any, numeric: bool) -> Any:
    if (type(cell) is float and isfinite(cell)) or (type(cell) is str and not numeric):
        return cell
    cell = to_builtin(cell)
    if is_gap(cell):
        raise CentroidsimError(f"the value is missing ({cell!r})", "drop the row or fill the gap")
    if numeric:
        cell = _as_float(cell)
    if isinstance(cell, float) and not isfinite(cell):
        raise CentroidsimError(f"{cell!r} is not a finite number")
    return cell


def _as_float(cell: Any) -> float:
    if isinstance(cell, (str, bytes)):
        raise CentroidsimError(
            f"found the text {brief(cell)} where a number is needed",
            "convert it, leave the column out, or use OneHotEncoder",
        )
    try:
        return float(cell)
    except OverflowError:
        raise CentroidsimError("the number is too large for a float") from None
    except (TypeError, ValueError):
        raise CentroidsimError(f"found {brief(cell)} where a number is needed") from None
