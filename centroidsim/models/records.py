"""The plain data in which a model describes itself, for saving and for export."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple, Union

from ..data.cells import Row
from ..metrics import Distance
from ..space import Space

if TYPE_CHECKING:
    from ..learning.features import RowMap


class Record(dict[str, Any]):
    """Named parts of a model, as opposed to a dict among a user's values."""


class Rescale(NamedTuple):
    """A step that takes an offset from each of these columns, and divides it by a scale."""

    positions: list[int]
    offsets: list[float]
    scales: list[float]


class OneHot(NamedTuple):
    """A step that expands columns. `places` numbers the categories of each."""

    places: dict[int, dict[Any, int]]
    strict: bool


class Fill(NamedTuple):
    """A step that puts these values in a row's gaps."""

    values: Row


class MapRow(NamedTuple):
    """A step that turns a row into a point. With `keeps_gaps`, a gap's direct features are gaps."""

    mapping: RowMap
    keeps_gaps: bool = False


class Lookup(NamedTuple):
    """A step that finds the `k` nearest of `rows`, and any that tie, with their `targets`.

    Columns in which the query still has a gap are left out.
    """

    metric: Distance
    rows: Sequence[Row]
    targets: Sequence[Any]
    k: int = 1
    weights: str = "uniform"


class Vote(NamedTuple):
    """The last step: the neighbours' targets are the numbers of `classes`, and they vote."""

    classes: Sequence[Any]
    class_weights: Sequence[float] = ()
    max_distance: float = inf


class Average(NamedTuple):
    """The last step: the neighbours' mean, plus the row's value on the one axis of any `trend`."""

    trend: RowMap | None


class NearestClass(NamedTuple):
    """The last step: the class whose squared distance, plus its handicap, is least.

    With `own_axes`, the point holds a block of values for each class in turn.
    """

    classes: Sequence[Any]
    centers: Sequence[Row]
    handicaps: Sequence[float]
    own_axes: bool


Step = Union[Rescale, OneHot, Fill, MapRow, Lookup, Vote, Average, NearestClass]


def to_points(space: Space) -> Step:
    """The step that turns a row into a point of this space."""
    return MapRow(space.mapping) if space.mapping else Fill(space.fill)
