"""One-hot encoding: a column of categories becomes one 0/1 column for each category."""

from collections.abc import Sequence
from math import inf
from typing import Any

from ..averages import present
from ..data.cells import Row
from ..data.columns import Columns, distinct_names, locate
from ..data.dataset import Dataset
from ..data.labels import grouped, in_order
from ..data.spelling import respelled
from ..errors import CentroidsimError, brief, check_choice, check_positions, listing, require
from ..features.basic import Category, Feature, Lookup
from ..support.records import Record
from .transformer import Transformer

MAX_CATEGORIES = 5_000
REFUSED = inf
"""What a feature gives for a category that the encoder refuses."""


def one_hot(row: Row, places: dict[int, dict[Any, int]], strict: bool) -> list[Any]:
    """A row with each column of `places` expanded where it stood. A gap gives gaps."""
    cells: list[Any] = []
    for at, cell in enumerate(row):
        if at not in places:
            cells.append(cell)
        elif cell is None:
            cells += [None] * len(places[at])
        else:
            flags = [0.0] * len(places[at])
            if strict or cell in places[at]:
                flags[places[at][cell]] = 1.0
            cells += flags
    return cells


class OneHotEncoder(Transformer):
    """Expands the text columns, or those in `columns`, in place, with categories in sorted order.

    A category not seen in `fit` is an error, or all zeros with `handle_unknown="ignore"`.

    >>> OneHotEncoder().fit_transform([["red", 5], ["blue", 7]])
    [[0.0, 1.0, 5], [1.0, 0.0, 7]]
    """

    _places: dict[int, dict[Any, int]]

    def __init__(self, *, columns: Any = None, handle_unknown: str = "error") -> None:
        self.columns = columns
        self.handle_unknown = handle_unknown

    @property
    def categories_(self) -> list[list[Any]]:
        """The categories of each expanded column."""
        return list(map(list, self._places.values()))

    def _add(self, data: Dataset) -> None:
        self._is_strict()
        columns = list(zip(*data.X))
        known = self._places if self._is_fitted else {at: {} for at in self._choose(data)}
        if self.columns is None:
            # Text among numbers is far more often a typo than a category, so it is refused.
            data.numbers([at for at in range(len(columns)) if at not in known])
        try:
            categories = {at: in_order([*known[at], *present(columns[at])]) for at in known}
        except TypeError as problem:
            raise CentroidsimError(f"a category must be hashable: {problem}") from None
        self._fit_categories(data.layout, categories)

    def categories(self) -> dict[int, list[str]]:
        places = self._places.items()
        return {at: list(seen) for at, seen in places if all(type(c) is str for c in seen)}

    def sources(self) -> Sequence[int]:
        places, width = self._places, self.fitted_columns().width
        return [at for at in range(width) for _ in places.get(at, [at])]

    def features(self) -> list[Feature]:
        found: list[Feature] = []
        for at in range(self.fitted_columns().width):
            known = list(self._places.get(at, ()))
            flags = [Lookup(at, [key, None], [1.0, None], 0.0) for key in known]
            if known and self._is_strict():
                flags[0] = Lookup(at, [*known, None], [*flags[0](known), None], REFUSED)
            found += flags if at in self._places else [Category(at)]
        return found

    def undo(self, row: Row) -> Row:
        parts, cells = grouped(row, self.sources()), []
        for at in range(self._columns.width):
            flags = parts.get(at, [None])
            is_plain = at not in self._places or None in flags
            cells.append(flags[0] if is_plain else list(self._places[at])[flags.index(max(flags))])
        return cells

    def _state(self) -> Record:
        return Record(columns=list(self._places), categories=self.categories_)

    def _restore(self, columns: Columns, state: Record, metric: object) -> None:
        self._is_strict()
        positions = check_positions(state["columns"], columns.width)
        categories = state["categories"]
        require(len(categories) == len(positions), "the categories do not match the columns")
        require(
            all(type(c) is list and len(set(c) - {None}) == len(c) for c in categories),
            "repeated categories",
        )
        self._fit_categories(columns, dict(zip(positions, categories)))

    def _is_strict(self) -> bool:
        check_choice("handle_unknown", self.handle_unknown, ("error", "ignore"))
        return self.handle_unknown == "error"

    def _choose(self, data: Dataset) -> list[int]:
        if self.columns is not None:
            return sorted(set(locate(self.columns, data.layout)))
        return data.text_columns()

    def _fit_categories(self, columns: Columns, categories: dict[int, list[Any]]) -> OneHotEncoder:
        for at, values in categories.items():
            if len(values) > MAX_CATEGORIES:
                raise CentroidsimError(
                    f"it has more than {MAX_CATEGORIES:,} categories, which is the limit",
                    "if it is an identifier, leave it out",
                    column=columns.key(at),
                )
        places = {at: {v: i for i, v in enumerate(values)} for at, values in categories.items()}
        return self._set_fitted(columns, _places=places)

    def _rewrite(self, data: Dataset) -> list[Row]:
        places, strict = self._places, self._is_strict()
        data = respelled(data, places)
        try:
            return [one_hot(row, places, strict) for row in data.X]
        except KeyError, TypeError:
            row, at = next(
                (row, at)
                for row, cells in enumerate(data.X)
                for at in places
                if cells[at] not in [None, *places[at]]
            )
        raise CentroidsimError(
            f"unknown category {brief(data.X[row][at])}; the known ones are {listing(places[at])}",
            row=data.where(row),
            column=self._columns.key(at),
        )

    def _names_out(self, names: list[str] | None) -> list[str] | None:
        if names is None:
            return None
        expanded = []
        for at, name in enumerate(names):
            expanded += [f"{name}_{v}" for v in self._places[at]] if at in self._places else [name]
        return distinct_names(expanded)
