"""What a row may hold, and the checks that turn a user's rows into trusted ones."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from itertools import chain
from math import isfinite
from typing import Any, NamedTuple, cast

from .. import formulas
from ..errors import CentroidsimError, brief, counted, require
lazy from .dates import as_written

Row = Sequence[Any]

GAP_MARKERS = frozenset(
    {"", "na", "n/a", "#n/a", "nan", "?", "null", "<na>", "<null>", "none", "-", "."}
)
"""What stands for a missing value among numbers, in lower case."""

_PLAIN_NUMBERS = {float, int, bool, type(None)}


class CellRule(NamedTuple):
    """What a metric or a model needs of each row, and what to say if `accepts` refuses one."""

    numeric: bool
    accepts: Callable[[Row], bool] | None = None
    problem: str = ""
    remedy: str = ""
    takes_categories: bool = False
    takes_text: bool = False
    takes_counts: bool = False
    takes_items: bool = False


ANY = CellRule(numeric=False)
AS_WRITTEN = CellRule(numeric=False)
"""Any cells, and a number keeps the unit that is written beside it."""
NUMBERS = CellRule(numeric=True)
MIXED = CellRule(numeric=False, takes_categories=True)
TEXTS = CellRule(numeric=False, takes_categories=True, takes_text=True)
ITEMS = CellRule(numeric=False, takes_items=True)
"""For a user's own metric, whose rows may be strings, or series of any length."""
RECORDINGS = CellRule(numeric=False, takes_items=True)
"""Each row is a list of samples."""
DIRECTIONS = CellRule(
    True,
    formulas.has_direction,
    "a zero vector has no direction",
    "leave it out, or use the metric 'euclidean'",
    takes_counts=True,
)
BITS = CellRule(
    True,
    formulas.is_bits,
    "it holds a number other than 0 or 1",
    "Jaccard compares 0/1 vectors, or two sets",
)


def to_builtin(value: Any) -> Any:
    """An array, a table's column, or one of their scalars, in Python's own types."""
    if getattr(getattr(value, "dtype", None), "kind", "") in ("M", "m") and not hasattr(
        value, "iloc"
    ):
        # Python's own dates have no nanoseconds, so numpy would give plain numbers for those.
        value = value.astype(f"{value.dtype.kind}8[us]")
    for method in "tolist", "to_list", "to_pylist":
        if hasattr(value, method):
            return getattr(value, method)()
    return value.__array__().tolist() if hasattr(value, "__array__") else value


def gaps_as_none(values: list[Any]) -> list[Any]:
    """The values of an array, where NaN means a gap, with None in its place."""
    return values if all_finite(values) else [None if is_gap(v) else v for v in values]


def as_list(values: Any, what: str, wanted: str) -> list[Any]:
    """A new list of the items of anything ordered. Text does not count as its letters."""
    if type(values) is list:
        return values[:]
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
    except TypeError, ValueError, ArithmeticError:
        return True


def is_hashable(value: Any) -> bool:
    """Whether a value can be a label or a category, which a list cannot."""
    try:
        hash(value)
    except TypeError:
        return False
    return True


def is_gap_marker(cell: str) -> bool:
    """Whether text in a numeric column stands for a missing value."""
    return cell.strip().lower() in GAP_MARKERS


def holds_text(column: Iterable[Any]) -> bool:
    """Whether a column has values, and none is a number. One stray word does not make it text."""
    kinds = set(map(type, column)) - {type(None)}
    return bool(kinds) and not any(hasattr(kind, "__float__") for kind in kinds)


def quoted_numbers(column: Iterable[Any]) -> set[float]:
    """The numbers in a column of text that holds nothing else, such as "1.5" and "2.5"."""
    try:
        return {float(cell) for cell in set(column) - {None} if not is_gap_marker(cell)}
    except AttributeError, TypeError, ValueError:
        return set()


def all_finite(values: Any) -> bool:
    """A quick proof that values are finite, ordinary numbers. False only means: look closer."""
    try:
        total = sum(values, 0.0)
    except TypeError, ValueError, OverflowError:
        return False
    return type(total) is float and isfinite(total)


def check_cells(
    rows: list[Row],
    cells: CellRule,
    where: Callable[[int], str],
    names: Sequence[str | int] | None = None,
    *,
    no_copy: bool = False,
) -> tuple[list[Row], bool]:
    """Checked copies of `rows`, in floats if `cells` is numeric, and whether any has a gap.

    With `no_copy`, plain rows come back as they are. That suits queries: they are not kept, and a
    whole number taken from a stored float acts as its float would.
    """
    has_gaps = False
    if all_finite(chain.from_iterable(rows)):
        if cells.accepts or not no_copy:
            # Tuples are quicker to search than lists, and the garbage collector passes over them.
            rows = (
                [tuple(map(float, row)) for row in rows] if cells.numeric else list(map(list, rows))
            )
    else:
        rows, has_gaps = _check_closely(rows, cells, where, names, no_copy)
    if cells.accepts:
        # A gap is no reason to refuse a row, and every rule accepts a 1.
        whole = [[1.0 if x is None else x for x in row] for row in rows] if has_gaps else rows
        if not all(map(cells.accepts, whole)):
            first = list(map(cells.accepts, whole)).index(False)
            raise CentroidsimError(cells.problem, cells.remedy, row=where(first))
    return rows, has_gaps


def check_vector(vector: Any, cells: CellRule, what: str) -> Row:
    """A checked copy of one row that stands alone, so that nothing could fill a gap in it."""
    row = as_list(vector, what, "a list of values")
    if not row:
        raise CentroidsimError(f"{what} is empty")
    rows, has_gaps = check_cells([row], cells, lambda _: what)
    if has_gaps:
        raise CentroidsimError("the value is missing", row=what, column=row.index(None))
    return rows[0]


def check_pair(a: Any, b: Any, cells: CellRule) -> tuple[Row, Row]:
    """Checked copies of two rows of one length."""
    a, b = check_vector(a, cells, "the first vector"), check_vector(b, cells, "the second vector")
    if len(a) != len(b):
        raise CentroidsimError(
            f"the first vector has {counted(len(a), 'value')} and the second has {len(b)}; "
            "they must be the same length"
        )
    return a, b


def _check_closely(
    rows: list[Row],
    cells: CellRule,
    where: Callable[[int], str],
    names: Sequence[str | int] | None,
    no_copy: bool,
) -> tuple[list[Row], bool]:
    """Rows that hold gaps, text, or something worse."""
    values = list(chain.from_iterable(rows))
    kinds = set(map(type, values))
    if kinds <= _PLAIN_NUMBERS and all_finite(filter(None, values)):
        if cells.numeric and not no_copy:
            return [tuple([x if x is None else float(x) for x in row]) for row in rows], True
    elif cells.numeric or not (
        kinds <= {*_PLAIN_NUMBERS, str} and all_finite(filter(float.__instancecheck__, values))
    ):
        checked = []
        for at, row in enumerate(rows):
            try:
                checked.append(_check_row(row, cells, names))
            except CentroidsimError as error:
                error.row = where(at)
                raise
        return checked, type(None) in kinds
    return rows if no_copy else list(map(list, rows)), type(None) in kinds


def _check_row(row: Row, cells: CellRule, names: Sequence[str | int] | None) -> Row:
    checked = []
    for column, cell in enumerate(row):
        try:
            checked.append(_check_cell(cell, cells.numeric))
            if cells.takes_categories and type(checked[-1]) not in (float, int, str):
                checked[-1] = _as_category(checked[-1])
        except CentroidsimError as error:
            error.column = names[column] if names else column
            raise
    return tuple(checked) if cells.numeric else checked


def _as_category(cell: Any) -> Any:
    """A date as a file would have it, and a list of numbers as a tuple."""
    cell = tuple(cell) if type(cell) is list and all_finite(cell) else as_written(cell)
    if not is_hashable(cell):
        raise CentroidsimError(f"found {brief(cell)} where a number or a category is needed")
    return cell


def _check_cell(cell: Any, numeric: bool) -> Any:
    if (
        cell is None
        or (type(cell) is float and isfinite(cell))
        or (type(cell) is str and not numeric)
    ):
        return cell
    cell = to_builtin(cell)
    if is_gap(cell):
        raise CentroidsimError(f"the value is missing ({cell!r})", "write None for a gap")
    if isinstance(cell, complex):
        raise CentroidsimError(f"found {cell!r}. Complex data not supported")
    if numeric:
        cell = _as_float(cell)
    if isinstance(cell, float) and not isfinite(cell):
        raise CentroidsimError(f"{cell!r} is not a finite number")
    return cell


def _as_float(cell: Any) -> float:
    if isinstance(cell, str) and quoted_numbers([cell]):
        raise CentroidsimError(
            f"found the text {brief(cell)} where a number is needed",
            "leave out the quotes, or convert the row with [float(x) for x in row]",
        )
    if isinstance(cell, (str, bytes)):
        raise CentroidsimError(
            f"found the text {brief(cell)} where a number is needed",
            "convert it, leave the column out, or use OneHotEncoder",
        )
    try:
        return float(cell)
    except OverflowError:
        raise CentroidsimError("the number is too large for a float") from None
    except TypeError, ValueError:
        raise CentroidsimError(f"found {brief(cell)} where a number is needed") from None


def check_numbers(values: Any, count: int | None = None) -> list[float]:
    """A saved list of finite numbers, of which there must be any `count`."""
    require(type(values) is list and all_finite(values), "expected a list of numbers")
    require(count in (None, len(values)), "a list has the wrong length")
    return cast("list[float]", values)
