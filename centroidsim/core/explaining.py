"""What a row is compared with in order to explain its answer. That depends on the model's parts."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, repeat
from math import sqrt
from operator import add, sub
from typing import Any

from ..averages import mean, typical
from ..data.cells import Row
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.items import Sparse, unboxed
from ..data.labels import grouped
from ..features.algebra import backward, cholesky, forward, inner
from ..features.mapping import RowMap
from ..features.space import Space
from ..features.terms import pieces_of, strongest_words, words_in
from ..metrics import SPARSE
from ..search.methods import Search
from ..search.scan import Hit
from ..support.parallel import in_batches
from ..unrolled import dots
from .heads import Average, Head, Monitor, Nearest, Vote
from .memory import Centers, Neighbors
from .reasons import Explanation, Known, Place, distance_parts, places_of

_ROWS_TO_COMPARE = 3
_BANDS = 5
_FAR_COMMONER = 1.5


class Explainer:
    """Explains the answers of one model."""

    def __init__(self, space: Space) -> None:
        self._space, self._titles = space, space.columns.titles()

    def reasons(self, data: Dataset, predictions: list[Any]) -> list[Explanation]:
        """Why each of these checked rows got its prediction."""
        raise NotImplementedError

    def _parts(
        self, query: Place, others: Sequence[Place], mapping: RowMap | None = None
    ) -> list[float]:
        space = self._space
        return distance_parts(
            query, others, space.metric, mapping or space.mapping, space.columns.width
        )


def explainer_for(
    space: Space, memory: Any, head: Head, predict: Callable[[Dataset], list[Any]]
) -> Explainer:
    """The explainer that suits a model's parts."""
    if space.metric.family in SPARSE or space.columns.box:
        return _ByTerms(space, memory, head)
    if isinstance(head, Nearest):
        return _ByCenters(space, memory, head)
    if isinstance(head, Monitor):
        return _ByDistance(space, memory, head)
    if isinstance(memory, Neighbors):
        return _ByNeighbors(space, memory, isinstance(head, Average))
    return _ByLeavingOut(space, memory, predict)


class _ByCenters(Explainer):
    """A row is compared with the nearest centres of the winner and of the runner-up."""

    def __init__(self, space: Space, memory: Centers, head: Nearest) -> None:
        super().__init__(space)
        self._memory = memory
        self._labels = pick(head.classes, memory.targets)
        counts = grouped(memory.counts if head.temperature else (), self._labels)
        self._sizes = Counter({label: sum(own) for label, own in counts.items()})
        mapping = space.mapping
        self._members = list(grouped(range(len(memory.points)), memory.targets).values())
        self._size = len(mapping.direct) if mapping else None
        self._maps = [
            mapping and mapping._replace(axes=axes)
            for axes in memory.blocks_of(mapping.axes if mapping else ())
        ]
        mixed = memory.mixed or [()] * len(memory.points)
        if mapping and mapping.axes and not memory.mixed:
            near = places_of(space.table(memory.rows), space)
            mixed = list(map(_mixed_at, memory.points, near, repeat(mapping)))
        self._places = [Place(point[: self._size], own) for point, own in zip(memory.points, mixed)]

    def reasons(self, data: Dataset, predictions: list[Any]) -> list[Explanation]:
        space = self._space
        mixed = (
            [place.mixed for place in places_of(data, space)] if space.mapping else [()] * len(data)
        )
        points = space.points(data, self._memory.skips_gaps)
        return list(map(self._reason, data.X, points, mixed, predictions))

    def _reason(self, values: Row, point: Row, mixed: Row, label: Any) -> Explanation:
        memory, labels = self._memory, self._labels
        distances, query = memory.distances(point), Place(point[: self._size], mixed)
        scores = [d * d + more for d, more in zip(distances, memory.handicaps)] or distances
        ranked = sorted(
            (min(own, key=scores.__getitem__) for own in self._members), key=scores.__getitem__
        )
        best = next(at for at in ranked if labels[at] == label)
        second = next((at for at in ranked if at != best), best)
        ours, theirs = (
            self._parts(query, [self._places[at]], self._maps[at]) for at in (best, second)
        )
        return Explanation(
            prediction=labels[best],
            runner_up=None if second == best else labels[second],
            neighbors=[Known(None, distances[at], labels[at]) for at in ranked[:5]],
            titles=self._titles,
            values=values,
            typical=memory.rows[best],
            rival=None if second == best else memory.rows[second],
            margins=list(map(sub, theirs, ours)),
            is_commoner=self._sizes[label] > _FAR_COMMONER * self._sizes[labels[second]],
        )


class _ByNeighbors(Explainer):
    """The training rows are grouped by class or, for amounts, in five bands.

    A row is compared with the nearest rows of its own group and of the nearest rival class, or of
    every band that does not touch its own. Where groups overlap, those rows all resemble the query
    in just the columns that count most. So under a distance that was learned from the labels, the
    row is compared with each group's centre too.
    """

    def __init__(self, space: Space, memory: Neighbors, is_amounts: bool) -> None:
        super().__init__(space)
        self._data, self._is_amounts, labels = memory.data, is_amounts, memory.data.y or []
        step = len(labels) // _BANDS
        self._edges = sorted(labels)[step :: max(1, step)][: _BANDS - 1] if is_amounts else []
        self._members = grouped(range(len(labels)), map(self._group_of, labels))
        self._places = places_of(memory.data, space)
        self._searches = {
            g: Search(pick(memory.points, rows), space.metric) for g, rows in self._members.items()
        }
        groups = {None: range(len(labels))} if is_amounts else self._members
        self._typical = {group: typical(pick(memory.rows, rows)) for group, rows in groups.items()}
        self._centers = {
            group: Place(
                *(mean(side) if side[0] else () for side in zip(*pick(self._places, rows)))
            )
            for group, rows in self._members.items()
            if space.named.name in ("relevance", "discriminant")
        }

    def reasons(self, data: Dataset, predictions: list[Any]) -> list[Explanation]:
        points, places = self._space.points(data), places_of(data, self._space)
        for search in self._searches.values():
            search.expect(len(data), _ROWS_TO_COMPARE)
        return in_batches(
            partial(self._reason, data.X, points, places, predictions),
            range(len(data)),
            "explaining",
        )

    def _reason(
        self,
        rows: list[Row],
        points: list[Row],
        places: list[Place],
        predictions: list[Any],
        at: int,
    ) -> Explanation:
        near = {group: self._nearest(group, points[at]) for group in self._members}
        own, data, is_amounts = self._group_of(predictions[at]), self._data, self._is_amounts
        if is_amounts:
            own = min(near, key=lambda band: abs(band - own))
        # The next band differs too little to show what moves an amount.
        rivals = [g for g in near if g != own and not (is_amounts and abs(g - own) < 2)]
        rivals = rivals or [g for g in near if g != own] or [own]
        rival = min(rivals, key=lambda g: near[g][0])
        ours, theirs = (
            self._parts_to(groups, places[at], near)
            for groups in ([own], rivals if is_amounts else [rival])
        )
        nearest = sorted(chain.from_iterable(near.values()))[:_ROWS_TO_COMPARE]
        has_rival = rival != own and not is_amounts
        return Explanation(
            prediction=predictions[at],
            runner_up=rival if has_rival else None,
            neighbors=[
                Known.of(data, row, distance, (data.y or [])[row]) for distance, row in nearest
            ],
            titles=self._titles,
            values=rows[at],
            typical=self._typical[None if is_amounts else own],
            rival=self._typical[rival] if has_rival else None,
            margins=list(map(sub, theirs, ours)),
            is_commoner=has_rival
            and len(self._members[own]) > _FAR_COMMONER * len(self._members[rival]),
        )

    def _parts_to(self, groups: list[Any], query: Place, near: dict[Any, list[Hit]]) -> list[float]:
        parts = self._parts(query, [self._places[row] for g in groups for _, row in near[g]])
        if not self._centers:
            return parts
        return list(map(add, parts, self._parts(query, [self._centers[g] for g in groups])))

    def _nearest(self, group: Any, point: Row) -> list[Hit]:
        rows = self._members[group]
        hits = self._searches[group].nearest(point, min(_ROWS_TO_COMPARE, len(rows)))
        return [(distance, rows[at]) for distance, at in hits]

    def _group_of(self, label: Any) -> Any:
        return bisect_right(self._edges, label) if self._is_amounts else label


class _ByDistance(Explainer):
    """For a monitor, a column's margin is its part of the distance to the nearest rows."""

    def __init__(self, space: Space, memory: Neighbors, head: Monitor) -> None:
        super().__init__(space)
        self._memory, self._head = memory, head

    def reasons(self, data: Dataset, predictions: list[Any]) -> list[Explanation]:
        return list(
            map(
                self._reason,
                data.X,
                self._space.points(data, self._head.skips_gaps),
                places_of(data, self._space, self._head.skips_gaps),
                predictions,
            )
        )

    def _reason(self, row: Row, point: Row, query: Place, prediction: Any) -> Explanation:
        hits, known = self._head.others(self._memory, point), self._memory.data
        near = known.share([at for _, at in hits])
        parts = self._parts(query, places_of(near, self._space))
        for at in self._head.moved(row):
            parts[at] += 2 * max(parts) + 1
        neighbors = [Known.of(known, at, distance, "ordinary") for distance, at in hits]
        return Explanation(
            prediction, None, neighbors, self._titles, row, typical(near.X), None, parts
        )


class _ByLeavingOut(Explainer):
    """With only averages to go by, a column's margin is how far the amount falls back if that
    column is as usual."""

    def __init__(
        self, space: Space, memory: Centers, predict: Callable[[Dataset], list[Any]]
    ) -> None:
        super().__init__(space)
        self._memory, self._predict, self._usual = memory, predict, typical(memory.rows)
        self._base, *self._amounts = predict(space.table([self._usual, *memory.rows]))

    def reasons(self, data: Dataset, predictions: list[Any]) -> list[Explanation]:
        without = [
            self._predict(self._space.table([[*row[:at], value, *row[at + 1 :]] for row in data.X]))
            for at, value in enumerate(self._usual)
        ]
        return list(map(self._reason, data.X, self._space.points(data), predictions, zip(*without)))

    def _reason(self, row: Row, point: Row, amount: float, others: Row) -> Explanation:
        sign = 1 if amount >= self._base else -1
        margins = [0.0 if other is None else sign * (amount - other) for other in others]
        distance, at = self._memory.search.nearest(point, 1)[0]
        nearest = [Known(None, distance, self._amounts[at])]
        return Explanation(amount, None, nearest, self._titles, row, self._usual, None, margins)


class _ByTerms(Explainer):
    """A text is explained by the words that it shares with its nearest rows or centre, and not with
    those of the runner-up. Under a user's own metric there are only the nearest to show."""

    def __init__(self, space: Space, memory: Any, head: Head) -> None:
        super().__init__(space)
        self._memory, self._has_classes = memory, isinstance(head, (Nearest, Vote))
        self._is_monitor = isinstance(head, Monitor)
        if isinstance(head, Nearest):
            self._labels = pick(head.classes, memory.targets)
        else:
            self._labels = memory.data.y or ["ordinary"] * len(memory.points)

    def reasons(self, data: Dataset, predictions: list[Any]) -> list[Explanation]:
        self._memory.search.expect(len(data))
        return list(map(self._reason, data.X, self._space.points(data), predictions))

    def _reason(self, row: Row, point: Row, prediction: Any) -> Explanation:
        memory, labels = self._memory, self._labels
        is_rows = isinstance(memory, Neighbors)
        hits = memory.search.nearest(
            point, min(_BANDS * _ROWS_TO_COMPARE if is_rows else len(labels), len(labels))
        )
        others = [labels[at] for _, at in hits if self._has_classes and labels[at] != prediction]
        ours, theirs = (
            [
                memory.points[at][0]
                for _, at in hits
                if labels[at] == label or not self._has_classes
            ][:_ROWS_TO_COMPARE]
            for label in (prediction, others[0] if others else None)
        )
        margins, words = [0.0] * len(row), {}
        is_sparse = self._space.metric.family in SPARSE
        for at, cell in enumerate(row if is_sparse else ()):
            gains = _word_gains(cell, point[0], ours, theirs * self._has_classes)
            gains = {
                word: max(gains.values()) - g + 1e-9 if self._is_monitor else g
                for word, g in gains.items()
            }
            margins[at], words[at] = sum(gains.values()), strongest_words(gains)
        known = [
            Known.of(memory.data, at, d, labels[at]) if is_rows else Known(None, d, labels[at])
            for d, at in hits[: _ROWS_TO_COMPARE if is_rows else 5]
        ]
        blank = [None] * len(row)
        rival = others[0] if others else None
        values = [unboxed(row)] if self._space.columns.box else row
        return Explanation(
            prediction, rival, known, self._titles, values, blank, None, margins, words=words
        )


def _word_gains(
    cell: Any, query: Sparse, ours: list[Sparse], theirs: list[Sparse]
) -> dict[Any, float]:
    """How much nearer each word of a cell brings a query to some vectors than to others."""
    words = {term: [term] for term in cell} if isinstance(cell, Sparse) else {}
    if isinstance(cell, str):
        words = {word: pieces_of(word, 3) for word in words_in(cell)}
    return {
        word: sum(
            sign
            * query.get(term, 0.0)
            * other.get(term, 0.0)
            / (sqrt(other.square * query.square) * len(side) or 1.0)
            for sign, side in ((1, ours), (-1, theirs))
            for other in side
            for term in terms
        )
        for word, terms in words.items()
    }


def _mixed_at(point: Row, near: Place, mapping: RowMap) -> Row:
    """The mixed features that give a point, and are as near as can be to those of a place."""
    axes = mapping.axes
    lower = cholesky([[inner(a, b) for b in axes[: at + 1]] for at, a in enumerate(axes)])
    missing = list(map(sub, point[len(mapping.direct) :], dots(near.mixed, axes)))
    return list(
        map(add, near.mixed, dots(backward(lower, forward(lower, missing)), list(zip(*axes))))
    )
