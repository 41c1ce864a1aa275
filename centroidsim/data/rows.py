"""From whatever holds rows, such as dicts, arrays or a DataFrame, to lists of one width."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from os import PathLike, fspath
from typing import Any

from ..errors import CentroidsimError, brief, counted, listing
from .cells import Row, all_finite, as_list, gaps_as_none, to_builtin
from .columns import Columns, first_repeat, pick, placed


def rows_of(X: Any) -> tuple[list[Any], list[str] | None]:
    """The rows of a table, which are not checked yet, and any names that it has for its columns."""
    if type(X) is list:
        return X, None
    if isinstance(X, (str, PathLike)):
        raise CentroidsimError(
            f"expected rows but got {brief(X)}; to use a file, pass read_csv({brief(fspath(X))})"
        )
    if hasattr(X, "toarray"):
        raise CentroidsimError("sparse data is not supported", "pass X.toarray()")
    if is_table(X) and X.shape[0] and not X.shape[1]:
        # These are the words that scikit-learn's users know.
        raise CentroidsimError(
            f"X has 0 feature(s) (shape={tuple(X.shape)}) while a minimum of 1 is required."
        )
    keys = getattr(X, "column_names", None) or getattr(getattr(X, "dtype", None), "names", None)
    keys = list(keys or getattr(X, "columns", ()))
    rows: list[Any]
    if hasattr(X, "iloc") and keys:
        is_plain = all(kind.kind in "fiub" for kind in X.dtypes)
        rows = (
            X.values.tolist()
            if is_plain
            else list(zip(*(_cells_of(X.iloc[:, at]) for at in range(len(keys)))))
        )
    elif keys:
        rows = list(zip(*(to_builtin(X[key]) for key in keys)))
    else:
        rows = as_list(X, "X", "a list of rows")
    if (keys or hasattr(X, "dtype")) and set(map(type, rows)) <= {list, tuple}:
        rows = list(map(gaps_as_none, rows))
    return rows, check_names(keys, len(keys)) if _are_names(keys) else None


def aligned(
    rows: list[Any], names: list[str] | None, like: Columns | None, where: Callable[[int], str]
) -> tuple[list[Row], list[str] | None]:
    """The rows as lists or tuples of one width, in the columns of any `like`, and their names."""
    if not rows:
        raise CentroidsimError("there are no rows")
    if like and like.unused:
        used = [at for at in range(like.width) if at not in like.unused]
        try:
            return aligned(rows, names, like._replace(unused=()), where)
        except CentroidsimError as error:
            with suppress(CentroidsimError):
                found = aligned(rows, names, like.only(used), where)[0]
                return [placed(list(row), used, like.width, None) for row in found], like.names
            raise error
    if not set(map(type, rows)) <= {list, tuple}:
        if _keys_of(rows[0]):
            rows, names = _in_order_of_names(rows, like and like.names, where)
        else:
            rows = [_values_of(row, where(at)) for at, row in enumerate(rows)]
    if like and not (like.names and names):
        _check_widths(rows, like.width, "the fitted rows have", where, like)
        return rows, like.names
    _check_widths(rows, len(names or rows[0]), "the first has", where)
    if like and like.names != names:
        positions = Columns(len(rows[0]), names).matched_to(like)
        return [pick(row, positions) for row in rows], like.names
    return rows, names


def is_table(X: Any) -> bool:
    """Whether something is an array of two dimensions, or a DataFrame."""
    return len(getattr(X, "shape", ())) == 2


def check_array_width(X: Any, like: Columns) -> None:
    """Refuse an array of the wrong width, in the words that scikit-learn's users know."""
    if is_table(X) and X.shape[1] != like.width:
        raise CentroidsimError(
            f"X has {X.shape[1]} features, but centroidsim is expecting {like.width} features as "
            "input"
        )


def check_names(names: Any, width: int) -> list[str]:
    """A checked copy of the names of `width` columns."""
    names = [str(name) for name in as_list(names, "feature_names", "a list of names")]
    if len(names) != width:
        raise CentroidsimError(f"got {counted(len(names), 'name')} for {counted(width, 'column')}")
    repeat = first_repeat(names)
    if repeat is not None:
        raise CentroidsimError(f"two columns are named {brief(repeat)}", "rename one")
    return list(names)


def _cells_of(series: Any) -> list[Any]:
    """A column of a DataFrame. Categories that are numbers become text, so that they stay such."""
    cells: list[Any] = gaps_as_none(series.tolist())
    if series.dtype.name != "category":
        return cells
    return [cell if cell is None or not all_finite([cell]) else f"{cell:.15g}" for cell in cells]


def _are_names(keys: list[Any]) -> bool:
    """Keys that count from 0 are only positions."""
    return keys != list(range(len(keys)))


def _keys_of(row: Any) -> list[Any]:
    keys = list(row.keys()) if hasattr(row, "keys") else list(getattr(row, "_fields", ()))
    return keys if _are_names(keys) else []


def _values_of(row: Any, called: str) -> list[Any]:
    values = (
        list(row.values()) if isinstance(row, Mapping) else as_list(row, called, "a list of values")
    )
    return gaps_as_none(values) if hasattr(row, "dtype") else values


def refuse_flat(rows: list[Any]) -> None:
    """Refuse a list of values where a list of rows was wanted."""
    if rows and (rows[0] is None or isinstance(rows[0], (int, float, str))):
        raise CentroidsimError(
            f"expected a list of rows but got the values {brief(rows)}. Reshape your data: for one "
            "row write predict([row]) or predict_one(row), and for one column [[x] for x in values]"
        )


def _in_order_of_names(
    rows: list[Any], fitted: list[str] | None, where: Callable[[int], str]
) -> tuple[list[Row], list[str]]:
    """Rows with names, such as dicts, as lists in the order of the fitted or the first names."""
    names = fitted or list(map(str, _keys_of(rows[0])))
    found: list[Row] = []
    keys: list[Any] = []
    for at, row in enumerate(rows):
        try:
            if not keys or type(row) is not dict or list(row) != keys:
                before, keys = keys, _keys_of(row)
                if not keys:
                    raise CentroidsimError("it has no column names, but the first row has")
                if keys != before:
                    order = Columns(len(keys), list(map(str, keys))).matched_to(
                        Columns(len(names), names)
                    )
                if not fitted and len(keys) != len(names):
                    raise CentroidsimError(f"it has {len(keys)} values, the first has {len(names)}")
        except CentroidsimError as error:
            error.row = where(at)
            raise
        values = list(row.values()) if type(row) is dict else _values_of(row, where(at))
        found.append([values[place] for place in order])
    return found, names


def _columns_in_words(like: Columns, row: Row) -> str:
    """The end of a message about a row of the wrong width."""
    words = f" ({listing(like.names)})" if like.names else ""
    if like.source and 0 < len(like.source.text) < like.width:
        return f"{words}; a Dataset's X leaves out its categories, so use with_categories().X"
    if sum(not isinstance(cell, str) for cell in row) == like.width:
        return (
            f"{words}; a Dataset's X has only the numbers, so leave out the row's text, or fit "
            "AutoClassifier on the Dataset itself"
        )
    return words


def _check_widths(
    rows: list[Row],
    width: int,
    against: str,
    where: Callable[[int], str],
    like: Columns | None = None,
) -> None:
    if width == 0:
        raise CentroidsimError(f"{where(0)} is empty")
    if set(map(len, rows)) != {width}:
        at = next(at for at, row in enumerate(rows) if len(row) != width)
        raise CentroidsimError(
            f"{where(at)} has {counted(len(rows[at]), 'value')}, but {against} {width}"
            + (_columns_in_words(like, rows[at]) if like else "")
        )
