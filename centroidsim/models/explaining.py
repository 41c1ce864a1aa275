"""The reasons that centroid models and neighbour models give."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain
from operator import sub
from typing import TYPE_CHECKING, Any, NamedTuple

from ..averages import typical
from ..data.cells import Row
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..search.methods import Search
from ..search.scan import Hit
from ..space import Space
from ..support.parallel import in_batches
from .reasons import Explanation, Known, Place, distance_parts, margins, places_of

if TYPE_CHECKING:
    from ..learning.features import RowMap

_ROWS_TO_COMPARE = 3
_BANDS = 5


class Centroid(NamedTuple):
    """A class, its place, its usual row in the user's units, and the map that it is measured in."""

    label: Any
    place: Place
    typical: Row
    mapping: RowMap | None


def centroid_reason(
    space: Space, values: Row, query: Place, ranked: Sequence[tuple[Centroid, float]]
) -> Explanation:
    """`ranked` holds the classes with their distances, the winner first."""
    (best, _), (second, _) = ranked[0], ranked[min(1, len(ranked) - 1)]
    ours, theirs = (
        distance_parts(query, [c.place], space.metric, c.mapping, len(values))
        for c in (best, second)
    )
    nearest = [Known(None, distance, centroid.label) for centroid, distance in ranked[:5]]
    runner_up, rival = (None, None) if second is best else (second.label, second.typical)
    titles = space.columns.titles()
    return Explanation(
        best.label,
        runner_up,
        nearest,
        titles,
        values,
        best.typical,
        rival,
        list(map(sub, theirs, ours)),
    )


class Witnesses:
    """A neighbour model's rows, grouped by class or, for amounts, in five bands.

    A query is compared with the nearest rows of its own group and of the nearest rival class, or of
    every band that does not touch its own.
    """

    def __init__(self, space: Space, data: Dataset, amounts: bool) -> None:
        self._space, self._data, self._amounts = space, data, amounts
        labels = data.y or []
        self._edges = (
            sorted(labels)[len(labels) // _BANDS :: max(1, len(labels) // _BANDS)][: _BANDS - 1]
            if amounts
            else []
        )
        self._members = grouped(range(len(data)), map(self._group_of, labels))
        points, self._places = space.points(data), places_of(data, space)
        self._searches = {
            g: Search(pick(points, rows), space.metric) for g, rows in self._members.items()
        }
        groups = (
            {None: data.X}
            if amounts
            else {g: pick(data.X, rows) for g, rows in self._members.items()}
        )
        self._typical = {group: typical(rows) for group, rows in groups.items()}

    def reasons(self, data: Dataset, predictions: list[Any]) -> list[Explanation]:
        """The explanation of each checked row."""
        cases = zip(data.X, self._space.points(data), places_of(data, self._space), predictions)
        for search in self._searches.values():
            search.expect(len(data), _ROWS_TO_COMPARE)
        return in_batches(self._reason, list(cases), "explaining")

    def _reason(self, case: tuple[Row, Row, Place, Any]) -> Explanation:
        values, point, query, prediction = case
        near = {group: self._nearest(group, point) for group in self._members}
        own, space, data = self._group_of(prediction), self._space, self._data
        if self._amounts:
            own = min(near, key=lambda band: abs(band - own))
        # The next band differs too little to show what moves an amount.
        rivals = [g for g in near if g != own and not (self._amounts and abs(g - own) < 2)]
        rivals = rivals or [g for g in near if g != own] or [own]
        rival = min(rivals, key=lambda g: near[g][0])
        ours, theirs = (
            [self._places[row] for g in groups for _, row in near[g]]
            for groups in ([own], rivals if self._amounts else [rival])
        )
        found = margins(query, ours, theirs, space.metric, space.mapping, len(values))
        neighbors = [
            Known.of(data, row, distance, (data.y or [])[row])
            for distance, row in sorted(chain.from_iterable(near.values()))[:_ROWS_TO_COMPARE]
        ]
        has_rival = rival != own and not self._amounts
        usual, other = (
            self._typical[None if self._amounts else own],
            self._typical[rival] if has_rival else None,
        )
        runner_up = rival if has_rival else None
        return Explanation(
            prediction, runner_up, neighbors, space.columns.titles(), values, usual, other, found
        )

    def _nearest(self, group: Any, point: Row) -> list[Hit]:
        rows = self._members[group]
        hits = self._searches[group].nearest(point, min(_ROWS_TO_COMPARE, len(rows)))
        return [(distance, rows[at]) for distance, at in hits]

    def _group_of(self, label: Any) -> Any:
        return bisect_right(self._edges, label) if self._amounts else label
