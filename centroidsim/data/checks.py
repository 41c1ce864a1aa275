"""Checking what users pass as rows and labels, once, so that inner code can trust it."""

from __future__ import annotations

from collections.abc import Callable
from os import PathLike
from typing import Any

from ..errors import CentroidsimError, brief, counted
from .cells import NUMBERS, CellRule, Row, all_finite, as_list, check_cells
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
    data = Dataset.trusted(X.X, **_details(X)) if isinstance(X, Dataset) else _gather(X)
    where = data.where if called is None else lambda _: called
    if not data.X:
        raise CentroidsimError("there are no rows")
    if not set(map(type, data.X)) <= {list, tuple}:
        _list_rows(data, like, where)
    names = data.feature_names
    if like and not (like.names and names):
        _check_widths(data.X, like.width, "the fitted rows have", where)
        data.feature_names = like.names
    else:
        _check_widths(data.X, len(names or data.X[0]), "the first has", where)
        if like and like.names != names:
            positions = data.layout.matched_to(like)
            data.X, data.feature_names = [pick(row, positions) for row in data.X], like.names
    if like:
        data.source = like.source
    data.X = check_cells(data.X, cells, where, data.feature_names, no_copy=no_copy)
    return data


def check_query(x: Any, like: Columns, cells: CellRule) -> Row:
    """One row, checked and borrowed. Anything but plain numbers goes through `check_table`."""
    if type(x) is dict and like.names and all(map(x.__contains__, like.names)):
        x = [x[name] for name in like.names]
    if type(x) in (list, tuple) and len(x) == like.width and all_finite(x):
        row: Row = tuple(map(float, x)) if cells.accepts else x
        if not cells.accepts or cells.accepts(row):
            return row
    return check_table([x], like, cells, no_copy=True, called="the query").X[0]


def labels_for(data: Dataset, y: Any) -> list[Any]:
    """The checked labels for these rows: `y`, or else the Dataset's own."""
    if y is None and data.y is None:
        raise CentroidsimError("the rows have no labels", "pass y, or read the file with {label}")
    return check_labels(data.y if y is None else y, len(data))


def check_names(names: Any, width: int) -> list[str]:
    """A checked copy of the names of `width` columns."""
    names = [str(name) for name in as_list(names, "feature_names", "a list of names")]
    if len(names) != width:
        raise CentroidsimError(f"got {counted(len(names), 'name')} for {counted(width, 'column')}")
    repeat = first_repeat(names)
    if repeat is not None:
        raise CentroidsimError(f"two columns are named {brief(repeat)}", "rename one")
    return list(names)


def _details(data: Dataset) -> dict[str, Any]:
    return {key: value for key, value in vars(data).items() if key != "X"}


def _gather(X: Any) -> Dataset:
    if isinstance(X, (str, PathLike)):
        raise CentroidsimError(
            f"expected rows but got {brief(X)}", "read a file with read_csv first"
        )
    if hasattr(X, "columns") and hasattr(X, "values"):
        named = all(isinstance(name, str) for name in X.columns)
        names = check_names(X.columns, len(X.columns)) if named else None
        return Dataset.trusted(X.values.tolist(), feature_names=names)
    return Dataset.trusted(X if type(X) is list else as_list(X, "X", "a list of rows"))


def _is_named(row: Any) -> bool:
    # A pandas Series has keys too, but numbered ones are only positions.
    return hasattr(row, "keys") and all(isinstance(key, str) for key in row.keys())  # noqa: SIM118


def _list_rows(data: Dataset, like: Columns | None, where: Callable[[int], str]) -> None:
    """Turn dicts, arrays and other rows into lists, in the order of the fitted or first names."""
    rows: list[Any] = data.X
    if not _is_named(rows[0]):
        data.X = [as_list(row, where(at), "a list of values") for at, row in enumerate(rows)]
        return
    fitted = like and like.names
    names = fitted or list(rows[0].keys())
    data.X, data.feature_names = [], names
    keys, wanted = None, names
    for at, row in enumerate(rows):
        try:
            if not hasattr(row, "keys") or list(row.keys()) != keys:
                if not _is_named(row):
                    raise CentroidsimError("it has no column names, but the first row has")
                keys = list(row.keys())
                wanted = pick(keys, Columns(len(keys), keys).matched_to(Columns(len(names), names)))
                if not fitted and len(keys) != len(names):
                    raise CentroidsimError(f"it has {len(keys)} values, the first has {len(names)}")
        except CentroidsimError as error:
            error.row = where(at)
            raise
        data.X.append([row[key] for key in wanted])


def _check_widths(rows: list[Row], width: int, against: str, where: Callable[[int], str]) -> None:
    if width == 0:
        raise CentroidsimError(f"{where(0)} is empty")
    if set(map(len, rows)) != {width}:
        at = next(at for at, row in enumerate(rows) if len(row) != width)
        raise CentroidsimError(
            f"{where(at)} has {counted(len(rows[at]), 'value')}, but {against} {width}"
        )
