"""The plain data in which a model describes itself, for saving and for export."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple, Union

from ..data.cells import Row
from ..metrics import Distance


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


class Lookup(NamedTuple):
    """The last step: the `k` rows nearest to the query vote. `numbers` gives each row's class.

    A gap in the query takes its value from `fill`. With no `fill`, its column is left out.
    """

    metric: Distance
    rows: Sequence[Row]
    classes: Sequence[Any]
    numbers: Sequence[int]
    k: int = 1
    weighted: bool = False
    max_distance: float = inf
    fill: Row | None = None


Step = Union[Rescale, OneHot, Lookup]
