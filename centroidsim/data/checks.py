"""Checking what users pass as rows and labels, once, so that inner code can trust it."""

from collections.abc import Sequence
from typing import Any

from ..errors import CentroidsimError, require
from .cells import ANY, AS_WRITTEN, NUMBERS, CellRule, Row, all_finite, check_cells
from .columns import Columns
from .dataset import Dataset
from .items import box_of, boxed
from .labels import check_labels
from .rows import aligned, check_array_width, is_table, refuse_flat, rows_of
from .schema import Schema
lazy from .quantities import in_unit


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
    if data.X and not data.feature_names:
        data.X = boxed(data.X, cells, *((like.box, like.width) if like else (None, None)))
    if data.X and box_of(data.X[0]):
        require(not like or like.box is box_of(data.X[0]), "the rows are not of the fitted kind")
        cells = ANY
    elif like and data.X and not (like.unused or (data.feature_names and like.names)):
        check_array_width(X, like)
    if data.extras and data.X and (like or cells.takes_categories):
        widen = Dataset.with_text if cells.takes_text else Dataset.with_categories
        data = _with_columns_of(like, data) if like else widen(data)
    where = data.where if called is None else lambda _: called
    if called is None:
        refuse_flat(data.X)
    data.X, data.feature_names = aligned(data.X, data.feature_names, like, where)
    if like:
        data.source = like.source
        if like.source and like.source.units and cells is not AS_WRITTEN:
            data.X = _without_units(data.X, like.source)
        if like.source and like.source.na_values:
            markers = list(like.source.gap_values())
            data.X = [[None if cell in markers else cell for cell in row] for row in data.X]
    data.X, data.has_gaps = check_cells(data.X, cells, where, data.feature_names, no_copy=no_copy)
    return data


def rows_for(X: Any, cells: CellRule) -> Dataset:
    """A checked table of any cells, whose rows are in the form that a rule would give them."""
    data = as_dataset(X)
    if data.X and not data.feature_names:
        data.X = boxed(data.X, cells, None, None)
    return check_table(data, cells=ANY)


def plain_query(x: Any, like: Columns, cells: CellRule) -> Row | None:
    """One row, not copied, if it is plainly good numbers. Otherwise it needs `check_query`."""
    if type(x) is dict and like.names and all(map(x.__contains__, like.names)):
        x = [x[name] for name in like.names]
    is_plain = type(x) in (list, tuple) and len(x) == like.width and all_finite(x)
    if not is_plain or like.box or (like.source and like.source.na_values):
        return None
    row: Row = tuple(map(float, x)) if cells.accepts else x
    return row if not cells.accepts or cells.accepts(row) else None


def one_row(x: Any) -> Any:
    """A table that holds the one row that a user passed."""
    if is_table(x) and len(x) == 1:
        return x
    if is_table(x) or (type(x) is list and x and all(type(cell) is list for cell in x)):
        raise CentroidsimError(
            "expected one row but got a list of rows", "for several rows, call predict(rows)"
        )
    return [x]


def check_query(x: Any, like: Columns, cells: CellRule) -> Dataset:
    """One row, as a checked Dataset."""
    return check_table(one_row(x), like, cells, no_copy=True, called="the query")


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


def as_dataset(X: Any) -> Dataset:
    """Anything that holds rows, as a Dataset that is not checked yet."""
    if isinstance(X, Dataset):
        return X.replace()
    rows, names = rows_of(X)
    return Dataset.trusted(rows, feature_names=names)


def _with_columns_of(like: Columns, data: Dataset) -> Dataset:
    """A Dataset with as many of its extra columns in `X` as a model needs."""
    for widen in Dataset.replace, Dataset.with_categories, Dataset.with_all_columns:
        wider = widen(data)
        if like.names and wider.feature_names:
            if set(like.names) <= set(wider.feature_names):
                return wider
        elif like.width <= len(wider.X[0]):
            return wider
    wanted = like.source.features if like.source else ()
    named = [e for e in data.extras if e.title in (like.names or ()) or e.position in wanted]
    return data.replace(extras=[e._replace(kind=None) for e in named]).with_categories()


def _without_units(rows: list[Row], source: Schema) -> list[Row]:
    """The rows with numbers in place of cells such as `$5`, where the training file had those."""
    columns: list[Row] = list(zip(*rows))
    for at, unit in source.of_features(source.units).items():
        if not all_finite(columns[at]):
            columns[at] = [in_unit(cell, unit, source.decimal) for cell in columns[at]]
    return list(zip(*columns))


def rows_with_values(data: Dataset) -> Sequence[int]:
    """The numbers of the rows of a checked table that are not all gaps."""
    if not data.has_gaps:
        return range(len(data))
    return [at for at, row in enumerate(data.X) if row[0] is not None or row.count(None) < len(row)]
