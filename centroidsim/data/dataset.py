"""Dataset: rows, with their labels, their names and the names of their columns."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, overload

from ..errors import CentroidsimError, brief, counted, listing, suggestion
from .cells import ANY, NUMBERS, Row, all_finite, check_cells, holds_text
from .columns import Columns, locate, loose_name, pick
from .items import box_of
from .labels import check_labels
from .rows import aligned, check_names, refuse_flat, rows_of
from .schema import NAMES, WORDY_KINDS, Schema

_FOR_EACH_ROW = ("y", "lines", "names", "row_numbers", "cells", "groups")


class Extra(NamedTuple):
    """A column that travels beside `X`: categories or, if `kind` says so, dates or other text.

    It stands `after` so many of the columns of `X`, and at `position` in the file.
    """

    after: int
    position: int
    title: str
    kind: str | None
    cells: list[Any]


class Dataset(Sequence[Row]):
    """A sequence of rows, with their labels and the names of their columns. None is a gap.

    >>> Dataset([[1, 2], [3, 4]], ["a", "b"], ["width", "height"]).select(["height"]).X
    [[2], [4]]
    """

    X: list[Row]
    y: list[Any] | None = None
    feature_names: list[str] | None = None
    label_name: str | None = None
    names: list[str | None] | None = None
    lines: Sequence[int] | None = None
    row_numbers: Sequence[int] | None = None
    cells: list[Sequence[str]] | None = None
    """Each row as its file has it, if the job that read it writes it back."""
    groups: list[Any] | None = None
    """Rows of one group, such as one patient's, are held out together. None is no group.

    If there is no list at all, the rows are searched for signs of groups."""
    names_are_ids = False
    scored_classes: Sequence[Any] = ()
    """If the columns are nothing but the scores that a text gives some classes, those classes."""
    sampled_share = 1.0
    """The share of a large file's rows that these are."""
    notes: list[str]
    extras: Sequence[Extra] = ()
    source: Schema | None = None
    in_time_order = False
    newest_first = False
    task: str | None = None
    """Whether the labels are classes or amounts, if reading the file has settled that."""
    has_gaps = False
    """Set by `check_table`, for inner code."""

    def __init__(self, X: Any, y: Any = None, feature_names: Iterable[str] | None = None) -> None:
        self.notes = []
        if isinstance(X, Dataset):
            vars(self).update(vars(X.copy_with(X.X, X.feature_names)))
        else:
            self.X, self.feature_names = rows_of(X)
        refuse_flat(self.X)
        rows, self.feature_names = aligned(self.X, self.feature_names, None, self.where)
        self.X, self.has_gaps = check_cells(rows, ANY, self.where, self.feature_names)
        if y is not None:
            self.y = check_labels(y, len(self), gaps=True)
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
        names = self.feature_names and self.feature_names[:]
        return Columns(len(self.X[0]), names, self.source, box=box_of(self.X[0]))

    def select(self, columns: Iterable[str | int]) -> Dataset:
        """A copy with only these columns, given by name or index."""
        positions = locate(columns, self.layout)
        if not positions or len(set(positions)) < len(positions):
            raise CentroidsimError("select at least one column, and each only once")
        kept = self.layout.only(positions)
        part = self.copy_with([pick(row, positions) for row in self.X], kept.names)
        part.source, part.extras = kept.source, ()
        return part

    def take(self, rows: Sequence[int]) -> Dataset:
        """A copy with only these rows."""
        part = self.share(rows)
        part.X, part.feature_names = list(map(list, part.X)), _copy(self.feature_names)
        return part

    def with_categories(self) -> Dataset:
        """The same rows with the columns of categories in `X`, in the file's order."""
        return self._with([extra for extra in self.extras if not extra.kind])

    def with_all_columns(self) -> Dataset:
        """The same rows with the categories, dates, durations, lists and text in `X`."""
        return self._with([extra for extra in self.extras if extra.kind != NAMES])

    def with_text(self) -> Dataset:
        """The same rows with the categories, names and text in `X`."""
        return self._with([extra for extra in self.extras if extra.kind in (None, *WORDY_KINDS)])

    def share(self, rows: Sequence[int]) -> Dataset:
        """These rows, which are not copied, with all that belongs to them."""
        part = self.replace(X=pick(self.X, rows), notes=list(self.notes))
        for name in _FOR_EACH_ROW:
            values = getattr(self, name)
            setattr(part, name, values and pick(values, rows))
        part.extras = [extra._replace(cells=pick(extra.cells, rows)) for extra in self.extras]
        return part

    def only(self, rows: Sequence[int]) -> Dataset:
        """`share` for rising row numbers, which costs nothing if they are all of them."""
        return self if len(rows) == len(self) else self.share(rows)

    def extend(self, other: Dataset) -> None:
        """Add the rows of a Dataset that has the same columns."""
        for name in ["X", *_FOR_EACH_ROW]:
            if getattr(self, name) is not None:
                getattr(self, name).extend(getattr(other, name))
        for ours, theirs in zip(self.extras, other.extras):
            ours.cells.extend(theirs.cells)

    def replace(self, **parts: Any) -> Dataset:
        """A Dataset that shares all but these parts with this one."""
        return Dataset.trusted(**{**vars(self), **parts})

    def copy_with(self, X: list[Row], feature_names: list[str] | None) -> Dataset:
        """Other, trusted rows with copies of the same labels, names, lines and notes."""
        kept = {name: _copy(getattr(self, name)) for name in (*_FOR_EACH_ROW, "notes")}
        return self.replace(X=X, feature_names=_copy(feature_names), source=None, **kept)

    def numbers(self, positions: list[int]) -> list[Row]:
        """The cells at these rising positions, which must be numbers or gaps."""
        width = len(self.X[0])
        rows: list[Row] = (
            self.X if len(positions) == width else [pick(row, positions) for row in self.X]
        )
        names = pick(self.feature_names or range(width), positions)
        return check_cells(rows, NUMBERS, self.where, names, no_copy=True)[0]

    def number_column(self, at: int) -> list[Any]:
        """One column, which must hold numbers or gaps."""
        column = [row[at] for row in self.X]
        if set(map(type, column)) <= {float, int, type(None)} and all_finite(filter(None, column)):
            return column
        return [value for (value,) in self.numbers([at])]

    def text_columns(self) -> list[int]:
        """The positions of the columns of text."""
        if self.source:
            text = set(self.source.text)
            return [n for n, at in enumerate(self.source.features) if at in text]
        return [at for at, column in enumerate(zip(*self.X)) if holds_text(column)]

    def numeric_columns(self) -> list[int]:
        """The positions of the other columns."""
        return sorted(set(range(len(self.X[0]))).difference(self.text_columns()))

    def number_of(self, row: int) -> int:
        """A row's number in its file, where rows that were left out are counted too."""
        return self.row_numbers[row] if self.row_numbers else row

    def row_numbered(self, number: int) -> int:
        """Where the row that has this number in the file stands here."""
        numbers = self.row_numbers or range(len(self))
        if number not in numbers:
            why = (
                "it was left out"
                if 0 <= number < max(numbers)
                else f"rows run from 0 to {max(numbers)}"
            )
            raise CentroidsimError(f"there is no row {number}; {why}")
        return numbers.index(number)

    def row_named(self, name: str) -> int:
        """Where the row with this name stands. Letter case counts only to tell two apart."""
        if not self.names:
            raise CentroidsimError("the rows have no names", "choose one by its number with {row}")
        rows = [
            at
            for at, known in enumerate(self.names)
            if known and loose_name(known) == loose_name(name)
        ]
        rows = [at for at in rows if self.names[at] == name] or rows
        if not rows:
            raise CentroidsimError(
                f"no row is named {brief(name)}{suggestion(name, filter(None, self.names))}"
            )
        if len(rows) > 1:
            problem = f"the rows {listing(map(self.number_of, rows))} are all named {brief(name)}"
            raise CentroidsimError(problem, "choose one with {row}")
        return rows[0]

    def where(self, row: int) -> str:
        """A row's name in a message."""
        return f"row {self.number_of(row)}" + (f" (line {self.lines[row]})" if self.lines else "")

    def _with(self, extras: Sequence[Extra]) -> Dataset:
        if not (extras and self.X):
            return self[:].replace(extras=())
        columns: list[Row] = list(zip(*self.X))
        names, source = _copy(self.feature_names), self.source
        for extra in reversed(extras):
            columns.insert(extra.after, extra.cells)
            if names:
                names.insert(extra.after, extra.title)
        whole, added = (
            self.copy_with(list(map(list, zip(*columns))), names),
            [e.position for e in extras],
        )
        whole.source = source and source.with_features(sorted(source.features + added), added)
        if whole.source:
            kinds = {e.position: e.kind for e in extras if e.kind}
            whole.source = whole.source._replace(kinds={**whole.source.kinds, **kinds})
        whole.extras = ()
        return whole


def _copy(items: Sequence[Any] | None) -> list[Any] | None:
    return None if items is None else list(items)
