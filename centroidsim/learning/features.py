"""Features, which each turn one column into a number, and the map of rows that they make up."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from math import isfinite
from typing import Any, NamedTuple

from ..averages import present
from ..data.cells import Row, all_finite
from ..data.dataset import Dataset
from ..errors import CentroidsimError, check_positions, require
from ..unrolled import dots


def line(cells: Row, offset: float, scale: float, gap: float | None) -> list[Any]:
    """Each number less an offset, over a scale."""
    return [gap if x is None else (x - offset) / scale for x in cells]


def curve(cells: Row, knots: list[float], heights: list[float], gap: float) -> list[Any]:
    """Each number's height on the straight lines between some points. Past the ends it is level."""
    slopes = [
        (heights[n] - heights[n - 1]) / (knots[n] - knots[n - 1]) for n in range(1, len(knots))
    ]
    first, last = knots[0], knots[-1]
    return [
        gap if x is None
        else heights[0] if x <= first
        else heights[-1] if x >= last
        else heights[(n := bisect_right(knots, x) - 1)] + (x - knots[n]) * slopes[n]
        for x in cells
    ]  # fmt: skip


def table(cells: Row, categories: list[Any], values: list[Any], other: Any) -> list[Any]:
    """Each category's value, or `other` for one that is not listed."""
    value_of = dict(zip(categories, values))
    return [value_of.get(cell, other) for cell in cells]


def category(cells: Row, gap: Any) -> list[Any]:
    """Each category as it is."""
    return [gap if cell is None else cell for cell in cells]


FUNCTIONS: dict[str, Callable[..., list[Any]]] = {
    "line": line,
    "curve": curve,
    "table": table,
    "category": category,
}


class Feature(NamedTuple):
    """One of `FUNCTIONS`, with the column that it reads and its other arguments."""

    kind: str
    column: int
    arguments: tuple[Any, ...]

    def of(self, columns: Sequence[Row]) -> list[Any]:
        """The feature's value for each row."""
        return self.at(columns[self.column])

    def at(self, cells: Row) -> list[Any]:
        """The feature's value for each of these cells of its column."""
        return FUNCTIONS[self.kind](cells, *self.arguments)

    def times(self, weight: float) -> Feature:
        """The feature that is this one multiplied by a weight."""
        first, second, third = self.arguments
        second = second / weight if self.kind == "line" else [weight * value for value in second]
        return self._replace(arguments=(first, second, weight * third))


class RowMap(NamedTuple):
    """Turns a row into a point: its `direct` features, and then one value for each of `axes`.

    An axis holds a weight for each of the `mixed` features, and its value is their weighted sum.
    """

    direct: Sequence[Feature] = ()
    mixed: Sequence[Feature] = ()
    axes: Sequence[Sequence[float]] = ()

    @property
    def width(self) -> int:
        """The number of values in a point."""
        return len(self.direct) + len(self.axes)

    def stretched(self, factor: float) -> RowMap:
        """The same map with its axes multiplied by a factor."""
        return self._replace(axes=[[factor * x for x in axis] for axis in self.axes])

    def points(self, data: Dataset) -> list[Row]:
        """The point for each row of a checked table."""
        if not data.X:
            return []
        columns = self.columns_of(data)
        values = [feature.of(columns) for feature in self.direct]
        values += self.along_axes([feature.of(columns) for feature in self.mixed])
        for column in values:
            too_large = (n for n, x in enumerate(column) if type(x) is float and not isfinite(x))
            for row in () if all_finite(column) else too_large:
                raise CentroidsimError("a value is too large to measure", row=data.where(row))
        return list(zip(*values)) if values else [(0.0,)] * len(data)

    def columns_of(self, data: Dataset) -> list[Row]:
        """A table's columns, with numbers wherever the features need them."""
        columns: list[Row] = list(zip(*data.X))
        for at in {f.column for f in (*self.direct, *self.mixed) if f.kind in ("line", "curve")}:
            if not all_finite(columns[at]):
                columns[at] = data.number_column(at)
        return columns

    def along_axes(self, values: Sequence[Row]) -> list[list[float]]:
        """For each axis, its value in each row. `values` holds the mixed features, by column."""
        rows = list(zip(*values))
        return [dots(axis, rows) for axis in self.axes]

    def to_data(self) -> list[Any]:
        """The map as plain lists, for saving."""
        direct, mixed = ([[f.kind, f.column, list(f.arguments)] for f in part] for part in self[:2])
        return [direct, mixed, list(map(list, self.axes))]

    @classmethod
    def from_data(cls, data: list[Any], width: int, keeps_gaps: bool = False) -> RowMap:
        """The map that `to_data` wrote, for rows of this width. It is checked."""
        direct, mixed = (
            [Feature(kind, at, tuple(rest)) for kind, at, rest in part] for part in data[:2]
        )
        check_positions([feature.column for feature in (*direct, *mixed)], width)
        require(
            all(len(axis) == len(mixed) > 0 and all_finite(axis) for axis in data[2]), "bad axes"
        )
        for kind, _, arguments in (*direct, *mixed):
            values = FUNCTIONS[kind]([None, 0.0], *arguments)
            if kind in ("curve", "table"):
                require(type(arguments[0]) is type(arguments[1]) is list, "bad feature")
                require(len(arguments[0]) == len(arguments[1]), "bad feature")
                values += [*arguments[1], arguments[2]]
            require(kind != "curve" or arguments[0] == sorted(arguments[0]), "bad curve")
            require(
                kind == "category" or all_finite(present(values) if keeps_gaps else values),
                "bad feature",
            )
        return cls(direct, mixed, data[2])
