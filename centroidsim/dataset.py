"""Dataset, and `admit`: the one door through which rows enter a model or a search."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from typing import Any, overload

from .cells import ANY, NUMBERS, Cells, Row, all_finite, as_list, check_rows
from .columns import Columns, first_repeat, locate, pick
from .errors import CentroidsimError, brief, counted, listing
from .labels import check_labels


class Dataset(Sequence[Row]):
    """A sequence of rows, with their labels and the names of their columns.

    >>> Dataset([[1, 2], [3, 4]], ["a", "b"], ["width", "height"]).select(["height"]).X
    [[2], [4]]
    """

    X: list[Row]
    y: list[Any] | None = None
    feature_names: list[str] | None = None
    label_name: str | None = None
    lines: Sequence[int] | None = None
    notes: list[str]

    def __init__(self, X: Any, y: Any = None, feature_names: Iterable[str] | None = None) -> None:
        data = admit(X, cells=ANY)
        vars(self).update(vars(data.copy_with(data.X, data.feature_names)))
        if y is not None:
            self.y = check_labels(y, len(self))
        if feature_names is not None:
            self.feature_names = check_names(feature_names, len(self.X[0]))

    @classmethod
    def trusted(cls, X: list[Row], **details: Any) -> Dataset:
        """A Dataset of parts that are already checked. Nothing is copied."""
        data = cls.__new__(cls)
        vars(data).update({"notes": [], **details}, X=X)
        return data

    def __len__(self) -> int:
        return len(self.X)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.X)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Dataset: ...
    def __getitem__(self, index: int | slice) -> Row | Dataset:
        return self.take(range(len(self))[index]) if isinstance(index, slice) else self.X[index]

    def __repr__(self) -> str:
        width = len(self.X[0]) if self.X else 0
        names = f" ({listing(self.feature_names)})" if self.feature_names else ""
        label = "no label"
        if self.y is not None:
            classes = dict.fromkeys(self.y)
            name = f" {self.label_name!r}" if self.label_name else ""
            label = f"label{name} ({listing(classes, most=5)})"
        return (
            f"<Dataset: {counted(len(self), 'row')}, {counted(width, 'feature')}{names}, {label}>"
        )

    @property
    def layout(self) -> Columns:
        """The count and names of the columns."""
        return Columns(len(self.X[0]), _copy(self.feature_names))

    def select(self, columns: Iterable[str | int]) -> Dataset:
        """A copy with only these columns, given by name or index."""
        positions = locate(columns, self.layout)
        if not positions or len(set(positions)) < len(positions):
            raise CentroidsimError("select at least one column, and each only once")
        names = self.feature_names and pick(self.feature_names, positions)
        return self.copy_with([pick(row, positions) for row in self.X], names)

    def take(self, rows: Sequence[int]) -> Dataset:
        """A copy with only these rows."""
        part = self.copy_with([list(self.X[row]) for row in rows], self.feature_names)
        part.y = self.y and pick(self.y, rows)
        part.lines = self.lines and pick(self.lines, rows)
        return part

    def copy_with(self, X: list[Row], feature_names: list[str] | None) -> Dataset:
        """The same labels, lines and notes round other, trusted rows."""
        return Dataset.trusted(
            X,
            y=_copy(self.y),
            feature_names=_copy(feature_names),
            label_name=self.label_name,
            lines=_copy(self.lines),
            notes=list(self.notes),
        )

    def numbers(self, positions: list[int]) -> list[Row]:
        """The cells at these rising positions, which must be numbers."""
        width = len(self.X[0])
        rows: list[Row] = (
            self.X if len(positions) == width else [pick(row, positions) for row in self.X]
        )
        names = pick(self.feature_names or range(width), positions)
        return check_rows(rows, NUMBERS, self.where, names, borrow=True)

    def where(self, row: int) -> str:
        """A row's name in a message."""
        return f"row {row} (line {self.lines[row]})" if self.lines else f"row {row}"


def admit(
    X: Any,
    like: Columns | None = None,
    cells: Cells = NUMBERS,
    *,
    borrow: bool = False,
    called: str | None = None,
) -> Dataset:
    """Whatever was passed as `X`, as a checked Dataset with the columns of `like`.

    The result is for inner code: it shares its labels with `X`, and with `borrow` perhaps its rows.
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
    data.X = check_rows(data.X, cells, where, data.feature_names, borrow=borrow)
    return data


def admit_query(x: Any, like: Columns, cells: Cells) -> Row:
    """One row, checked and borrowed. Anything but plain numbers goes through `admit`."""
    if type(x) is dict and like.names and all(map(x.__contains__, like.names)):
        x = [x[name] for name in like.names]
    if type(x) in (list, tuple) and len(x) == like.width and all_finite(x):
        row: Row = tuple(map(float, x)) if cells.accepts else x
        if not cells.accepts or cells.accepts(row):
            return row
    return admit([x], like, cells, borrow=True, called="the query").X[0]


def admit_labels(data: Dataset, y: Any) -> list[Any]:
    """The checked labels for these rows: `y`, or else the Dataset's own."""
    if y is None and data.y is None:
        raise CentroidsimError("the rows have no labels; pass y, or read the file with label=")
    return check_labels(data.y if y is None else y, len(data))


def check_names(names: Any, width: int) -> list[str]:
    """A checked copy of the names of `width` columns."""
    names = [str(name) for name in as_list(names, "feature_names", "a list of names")]
    if len(names) != width:
        raise CentroidsimError(f"got {counted(len(names), 'name')} for {counted(width, 'column')}")
    repeat = first_repeat(names)
    if repeat is not None:
        raise CentroidsimError(f"two columns are named {brief(repeat)}; rename one")
    return list(names)


def _details(data: Dataset) -> dict[str, Any]:
    return {key: value for key, value in vars(data).items() if key != "X"}


def _gather(X: Any) -> Dataset:
    if isinstance(X, (str, PathLike)):
        raise CentroidsimError(f"expected rows but got {brief(X)}; read a file with read_csv first")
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
        except CentroidsimError as problem:
            raise CentroidsimError(f"{where(at)}: {problem}") from None
        data.X.append([row[key] for key in wanted])


def _check_widths(rows: list[Row], width: int, against: str, where: Callable[[int], str]) -> None:
    if width == 0:
        raise CentroidsimError(f"{where(0)} is empty")
    if set(map(len, rows)) != {width}:
        at = next(at for at, row in enumerate(rows) if len(row) != width)
        raise CentroidsimError(
            f"{where(at)} has {counted(len(rows[at]), 'value')}, but {against} {width}"
        )


def _copy(items: Sequence[Any] | None) -> list[Any] | None:
    return None if items is None else list(items)
