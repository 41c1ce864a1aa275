"""Dataset: rows, with their labels and the names of their columns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, overload

from ..errors import CentroidsimError, counted, listing
from .cells import ANY, NUMBERS, Row, check_cells, holds_numbers
from .columns import Columns, locate, pick
from .labels import check_labels
from .schema import Schema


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
    source: Schema | None = None
    in_time_order = False

    def __init__(self, X: Any, y: Any = None, feature_names: Iterable[str] | None = None) -> None:
        from .checks import check_names, check_table

        data = check_table(X, cells=ANY)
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
        return Columns(len(self.X[0]), self.feature_names and self.feature_names[:], self.source)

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
        part.source = self.source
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
            in_time_order=self.in_time_order,
        )

    def numbers(self, positions: list[int]) -> list[Row]:
        """The cells at these rising positions, which must be numbers."""
        width = len(self.X[0])
        rows: list[Row] = (
            self.X if len(positions) == width else [pick(row, positions) for row in self.X]
        )
        names = pick(self.feature_names or range(width), positions)
        return check_cells(rows, NUMBERS, self.where, names, no_copy=True)

    def text_columns(self) -> list[int]:
        """The positions of the columns that hold no numbers."""
        if self.source:
            return [n for n, at in enumerate(self.source.features) if at in self.source.text]
        return [at for at, column in enumerate(zip(*self.X)) if not holds_numbers(column)]

    def numeric_columns(self) -> list[int]:
        """The positions of the other columns."""
        return sorted(set(range(len(self.X[0]))).difference(self.text_columns()))

    def where(self, row: int) -> str:
        """A row's name in a message."""
        return f"row {row} (line {self.lines[row]})" if self.lines else f"row {row}"


def _copy(items: Sequence[Any] | None) -> list[Any] | None:
    return None if items is None else list(items)
