"""The plain data in which a model describes itself, for saving and for export."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import TYPE_CHECKING, Any, Dict, NamedTuple, Union

from ..data.cells import Row
from ..metrics import Distance
from ..space import Space

if TYPE_CHECKING:
    from ..learning.features import RowMap


class Record(Dict[str, Any]):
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
    """A step that finds the `k` nearest of `rows`, and any that tie, with their `targets`."""

    metric: Distance
    rows: Sequence[Row]
    targets: Sequence[Any]
    k: int
    weights: str


class Centers(NamedTuple):
    """A step that finds the first of the nearest `rows`, on the columns that the query has.

    Centres that are means have the `counts` of their rows, and so can learn more. `handicaps` are
    added to the squared distances. With `own_axes`, the map has a block of axes for each centre.
    """

    metric: Distance
    rows: Sequence[Row]
    targets: Sequence[int]
    counts: Sequence[float] = ()
    handicaps: Sequence[float] = ()
    own_axes: bool = False


class Vote(NamedTuple):
    """The last step: the targets that were found are the numbers of `classes`, and they vote."""

    classes: Sequence[Any]
    class_weights: Sequence[float] = ()
    max_distance: float = inf


class Average(NamedTuple):
    """The last step: the neighbours' mean, plus the row's value on the one axis of any `trend`."""

    trend: RowMap | None


class Monitor(NamedTuple):
    """The last step: a row is unusual if its mean distance is past the `limit`, or if one of some
    columns has none of its `usual_values`."""

    limit: float
    usual_values: dict[int, list[Any]]


Step = Union[Rescale, OneHot, Fill, MapRow, Lookup, Centers, Vote, Average, Monitor]


def to_points(space: Space) -> Step:
    """The step that turns a row into a point of this space."""
    return MapRow(space.mapping) if space.mapping else Fill(space.fill)
