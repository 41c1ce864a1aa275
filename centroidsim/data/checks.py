"""Checking what users pass as rows and labels, once, so that inner code can trust it."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from os import PathLike, fspath
from typing import Any

from ..errors import CentroidsimError, DataWarning, brief, counted, listing, require
from .cells import (
    NUMBERS,
    CellRule,
    Row,
    all_finite,
    as_list,
    check_cells,
    gaps_as_none,
    to_builtin,
)
from .columns import Columns, first_repeat, pick
from .dataset import Dataset
from .labels import check_labels


def check_table(
    X: Any,
    like: Columns | None = None,
    cells: CellRule = NUMBERS,
    *,
    no_copy: bool = False,
    called: str | None = None,
) -> Dataset:
    """Whatever was passed as `X`, as a checked Dataset with the columns of `like`.

    The result shares its labels with `X`. With `no_copy` it may share its rows too.
    """
    data = as_dataset(X)
    if not data.X:
        raise CentroidsimError("there are no rows")
    if (
        hasattr(X, "shape")
        and len(X.shape) == 2
        and not (data.feature_names and like and like.names)
    ):
        _check_shape(tuple(X.shape), like)
    if data.categories and (_lacks_columns(data, like) if like else cells.takes_categories):
        data = data.with_categories()
    where = data.where if called is None else lambda _: called
    if not set(map(type, data.X)) <= {list, tuple}:
        _refuse_flat(data.X, called)
        _list_rows(data, like, where)
    names = data.feature_names
    if like and not (like.names and names):
        _check_widths(data.X, like.width, "the fitted rows have", where, like)
        data.feature_names = like.names
    else:
        _check_widths(data.X, len(names or data.X[0]), "the first has", where)
        if like and like.names != names:
            positions = data.layout.matched_to(like)
            data.X, data.feature_names = [pick(row, positions) for row in data.X], like.names
    if like:
        data.source = like.source
        if like.source and like.source.na_values:
            markers = list(like.source.gap_values())
            data.X = [[None if cell in markers else cell for cell in row] for row in data.X]
    data.X, data.has_gaps = check_cells(data.X, cells, where, data.feature_names, no_copy=no_copy)
    return data


def plain_query(x: Any, like: Columns, cells: CellRule) -> Row | None:
    """One row, not copied, if it is plainly good numbers. Otherwise it needs `check_query`."""
    if type(x) is dict and like.names and all(map(x.__contains__, like.names)):
        x = [x[name] for name in like.names]
    is_plain = type(x) in (list, tuple) and len(x) == like.width and all_finite(x)
    if not is_plain or (like.source and like.source.na_values):
        return None
    row: Row = tuple(map(float, x)) if cells.accepts else x
    return row if not cells.accepts or cells.accepts(row) else None


def check_query(x: Any, like: Columns, cells: CellRule) -> Dataset:
    """One row, as a checked Dataset."""
    is_table = len(getattr(x, "shape", ())) == 2
    if is_table and len(x) == 1:
        return check_table(x, like, cells, no_copy=True, called="the query")
    if is_table or (type(x) is list and x and all(type(cell) is list for cell in x)):
        raise CentroidsimError(
            "expected one row but got a list of rows", "for several rows, call predict(rows)"
        )
    return check_table([x], like, cells, no_copy=True, called="the query")


def check_points(rows: Any, like: Columns, cells: CellRule) -> list[Row]:
    """Checked copies of rows that may have no gaps, such as saved centres."""
    data = check_table(rows, like, cells)
    require(not data.has_gaps, "a centre cannot have a gap")
    return data.X


def labels_for(data: Dataset, y: Any) -> list[Any]:
    """The checked labels for these rows: `y`, or else the Dataset's own. None is a gap."""
    if y is None and data.y is None:
        raise CentroidsimError(
            "the rows have no labels: this requires y to be passed, but the target y is None",
            "call fit(X, y), or read the file with {label}",
        )
    return check_labels(data.y if y is None else y, len(data), gaps=True)


def labelled(data: Dataset, y: Any) -> tuple[Dataset, list[Any]]:
    """The rows of a checked Dataset that have a label, and their labels."""
    labels = labels_for(data, y)
    if None not in set(labels):
        return data, labels
    kept = [row for row, label in enumerate(labels) if label is not None]
    if not kept:
        raise CentroidsimError("no row has a label")
    if not data.lines:
        # Reading a file has already said so.
        problem = f"left out {counted(len(data) - len(kept), 'row')} with no label"
        warnings.warn(
            DataWarning(f"{problem}; the first is row {labels.index(None)}"), stacklevel=3
        )
    return data.share(kept), pick(labels, kept)


def check_names(names: Any, width: int) -> list[str]:
    """A checked copy of the names of `width` columns."""
    names = [str(name) for name in as_list(names, "feature_names", "a list of names")]
    if len(names) != width:
        raise CentroidsimError(f"got {counted(len(names), 'name')} for {counted(width, 'column')}")
    repeat = first_repeat(names)
    if repeat is not None:
        raise CentroidsimError(f"two columns are named {brief(repeat)}", "rename one")
    return list(names)


def as_dataset(X: Any) -> Dataset:
    """Anything that holds rows, as a Dataset that is not checked yet."""
    if type(X) is list:
        return Dataset.trusted(X)
    if isinstance(X, Dataset):
        return X.replace()
    if isinstance(X, (str, PathLike)):
        raise CentroidsimError(
            f"expected rows but got {brief(X)}; to use a file, pass read_csv({brief(fspath(X))})"
        )
    if hasattr(X, "toarray"):
        raise CentroidsimError("sparse data is not supported", "pass X.toarray()")

    keys = getattr(X, "column_names", None) or getattr(getattr(X, "dtype", None), "names", None)
    keys = list(keys or getattr(X, "columns", ()))
    if hasattr(X, "iloc") and keys:
        rows = X.values.tolist()
    elif keys:
        rows = list(zip(*(to_builtin(X[key]) for key in keys)))
    else:
        rows = as_list(X, "X", "a list of rows")
    if (keys or hasattr(X, "dtype")) and set(map(type, rows)) <= {list, tuple}:
        rows = list(map(gaps_as_none, rows))
    return Dataset.trusted(
        rows, feature_names=check_names(keys, len(keys)) if _are_names(keys) else None
    )


def _are_names(keys: list[Any]) -> bool:
    """Keys that count from 0 are only positions."""
    return keys != list(range(len(keys)))


def _lacks_columns(data: Dataset, like: Columns) -> bool:
    """Whether a model needs more of a Dataset than its `X`."""
    if like.names and data.feature_names:
        return not set(like.names) <= set(data.feature_names)
    return like.width > len(data.X[0])


def _keys_of(row: Any) -> list[Any]:
    keys = list(row.keys()) if hasattr(row, "keys") else list(getattr(row, "_fields", ()))
    return keys if _are_names(keys) else []


def _values_of(row: Any, called: str) -> list[Any]:
    values = (
        list(row.values()) if isinstance(row, Mapping) else as_list(row, called, "a list of values")
    )
    return gaps_as_none(values) if hasattr(row, "dtype") else values


def _check_shape(shape: tuple[int, ...], like: Columns | None) -> None:
    """Refuse an array of the wrong width, in the words that scikit-learn's users know."""
    if not shape[1]:
        raise CentroidsimError(
            f"X has 0 feature(s) (shape={shape}) while a minimum of 1 is required."
        )
    if like and shape[1] != like.width:
        raise CentroidsimError(
            f"X has {shape[1]} features, but centroidsim is expecting {like.width} features as "
            "input"
        )


def _refuse_flat(rows: list[Any], called: str | None) -> None:
    """Refuse a list of values where a list of rows was wanted."""
    if called is None and (rows[0] is None or isinstance(rows[0], (int, float, str))):
        raise CentroidsimError(
            f"expected a list of rows but got the values {brief(rows)}. Reshape your data: for one "
            "row write predict([row]) or predict_one(row), and for one column [[x] for x in values]"
        )


def _list_rows(data: Dataset, like: Columns | None, where: Callable[[int], str]) -> None:
    """Turn dicts, arrays and other rows into lists, in the order of the fitted or first names."""
    rows: list[Any] = data.X
    if not _keys_of(rows[0]):
        data.X = [_values_of(row, where(at)) for at, row in enumerate(rows)]
        return
    fitted = like and like.names
    names = fitted or list(map(str, _keys_of(rows[0])))
    data.X, data.feature_names = [], names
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
        data.X.append([values[place] for place in order])


def _columns_in_words(like: Columns) -> str:
    """The end of a message about a row of the wrong width."""
    has_categories = like.source and 0 < len(like.source.text) < like.width
    hint = "; a Dataset's X leaves out its categories, so use with_categories().X"
    return (f" ({listing(like.names)})" if like.names else "") + (hint if has_categories else "")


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
            + (_columns_in_words(like) if like else "")
        )
