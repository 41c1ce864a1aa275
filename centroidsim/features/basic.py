"""The kinds of feature. Each reads one column, and is called on that column's cells."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import repeat
from math import floor, log10
from operator import lt
from typing import Any, NamedTuple

from ..averages import present
from ..data.cells import Row, all_finite, check_numbers, is_hashable
from ..data.items import Sparse
from ..errors import require
lazy from .terms import terms_in, words_in

WHOLE_ROW = -1
"""The column of a feature that reads several."""


class Line(NamedTuple):
    """Each number less an offset, over a scale."""

    column: int
    offset: float
    scale: float
    gap: float | None = None

    def __call__(self, cells: Row) -> list[Any]:
        _, offset, scale, gap = self
        return [gap if x is None else (x - offset) / scale for x in cells]

    @property
    def words(self) -> list[str]:
        """The categories that it knows."""
        return []

    def times(self, weight: float) -> Line:
        """This feature multiplied by a weight."""
        return self._replace(scale=self.scale / weight, gap=self.gap and weight * self.gap)

    def with_gap(self, gap: Any) -> Line:
        """This feature with another value for a gap."""
        return self._replace(gap=gap)

    def after(self, line: Line) -> Line:
        """This feature of what a line gives, as a feature of what the line reads."""
        return Line(line.column, line.offset + self.offset * line.scale, line.scale * self.scale)

    def check(self) -> None:
        """Refuse a saved feature that is damaged."""
        require(
            all_finite(present([self.gap]))
            and all_finite([self.offset, self.scale])
            and self.scale,
            "bad line",
        )


class Curve(NamedTuple):
    """Each number's height on the straight lines between some knots. Past the ends it is level."""

    column: int
    knots: list[float]
    heights: list[float]
    gap: float | None = None

    def __call__(self, cells: Row) -> list[Any]:
        _, knots, heights, gap = self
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

    @property
    def words(self) -> list[str]:
        return []

    def times(self, weight: float) -> Curve:
        heights = [weight * height for height in self.heights]
        return self._replace(heights=heights, gap=self.gap and weight * self.gap)

    def with_gap(self, gap: Any) -> Curve:
        return self._replace(gap=gap)

    def after(self, line: Line) -> Curve:
        return Curve(line.column, [line.offset + x * line.scale for x in self.knots], self.heights)

    def check(self) -> None:
        knots, heights = check_numbers(self.knots), check_numbers(self.heights, len(self.knots))
        require(
            heights and all(map(lt, knots, knots[1:])) and all_finite(present([self.gap])),
            "bad curve",
        )


class Lookup(NamedTuple):
    """A value for each of some keys, and `other` for the rest. The key None stands for a gap."""

    column: int
    keys: list[Any]
    values: list[Any]
    other: Any

    def __call__(self, cells: Row) -> list[Any]:
        value_of, other = dict(zip(self.keys, self.values)), self.other
        return [value_of.get(cell, other) for cell in cells]

    @property
    def gap(self) -> Any:
        """The value for a gap."""
        return self([None])[0]

    @property
    def words(self) -> list[str]:
        return [key for key in self.keys if type(key) is str]

    def times(self, weight: float) -> Lookup:
        return self._replace(values=[weight * x for x in self.values], other=weight * self.other)

    def with_gap(self, gap: Any) -> Lookup:
        keys = present(self.keys)
        return self._replace(keys=[*keys, None], values=[*self(keys), gap])

    def after(self, line: Line) -> Lookup:
        keys = present(self.keys)
        return Lookup(
            line.column,
            [_unscaled(key, line) if all_finite([key]) else key for key in keys],
            self(keys),
            self.other,
        )

    def check(self) -> None:
        require(type(self.keys) is type(self.values) is list, "bad lookup")
        require(len(set(self.keys)) == len(self.keys) == len(self.values), "bad lookup")
        require(
            all_finite([*self(present(self.keys)), self.other, *present([self.gap])]), "bad lookup"
        )


class Category(NamedTuple):
    """Each cell as it is."""

    column: int
    gap: Any = None

    def __call__(self, cells: Row) -> list[Any]:
        gap = self.gap
        return [gap if cell is None else cell for cell in cells]

    @property
    def words(self) -> list[str]:
        return [self.gap] if type(self.gap) is str else []

    def with_gap(self, gap: Any) -> Category:
        return self._replace(gap=gap)

    def check(self) -> None:
        require(is_hashable(self.gap), "bad category")


class _Terms(NamedTuple):
    columns: list[int]
    terms: list[str]
    weights: list[float]
    other: float


class Terms(_Terms):
    """The text in some columns, as a sparse vector of its terms. It is called on whole rows."""

    column, gap = WHOLE_ROW, Sparse()
    words: list[str] = []

    def __call__(self, rows: Row) -> list[Any]:
        weight_of, other = self._weight_of, repeat(self.other)
        return [Sparse(zip(terms, map(weight_of, terms, other))) for terms in self.terms_of(rows)]

    def terms_of(self, rows: Row) -> Iterator[set[str]]:
        """Each row's terms: its words, and their pieces of three letters."""
        texts = (
            " ".join([str(row[at]) for at in self.columns if row[at] is not None]) for row in rows
        )
        return (terms_in(words_in(text), 3, False) for text in texts)

    def with_gap(self, gap: Any) -> Terms:
        return self

    def check(self) -> None:
        weights = check_numbers([*self.weights, self.other], len(self.terms) + 1)
        require(self.columns and set(map(type, self.terms)) <= {str}, "bad terms")
        require(0 < min(weights) <= max(weights) < 100, "bad terms")

    @cached_property
    def _weight_of(self) -> Callable[[str, float], float]:
        return dict(zip(self.terms, self.weights)).get


type NumberFeature = Line | Curve | Lookup
"""A feature that gives numbers."""
type Feature = NumberFeature | Category | Terms
FEATURE_KINDS = Line, Curve, Lookup, Category, Terms


def _unscaled(key: float, line: Line) -> float:
    """The value for which a line gives this key. A short one must come back exactly."""
    value = line.offset + key * line.scale
    short = round(value, 13 - floor(log10(abs(line.offset) + abs(line.scale))))
    return short if line([short]) == [key] else value
