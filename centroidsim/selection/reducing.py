"""Building the best few averages that fit in a number of bytes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..averages import typical
from ..data.cells import Row
from ..data.columns import Columns, pick
from ..data.labels import grouped
from ..export.plan import Plan
from ..export.tables import Tables
from ..learning.algebra import inner
from ..learning.coarse import Coarsener
from ..learning.features import RowMap
from ..learning.linear import Spread, along, trend
from ..learning.prototypes import clusters_of, in_8_bits, mean_of, refined, shares_of
from ..learning.relevance import axes_weight, relevant_features
from ..learning.study import Part
from ..metrics import euclidean
from ..models.prototypes import NEIGHBORS, Prototypes
from ..models.voting import vote_weights
from ..search.methods import Search

COLUMNS, AXES, BOTH = "relevance", "mahalanobis", "discriminant"
MOST_AVERAGES = 400
# The share of the bytes that each kind of map may take. The averages get the rest.
_MAP_SHARES = {COLUMNS: 0.45, AXES: 0.75, BOTH: 0.7}
_MOST_AXES, _COLUMNS_BESIDE_AXES = 12, 8
_MOST_ROWS, _ROWS_FOR_AN_AVERAGE = 6000, 5
_BACKFITTING_ROUNDS, _SHRINKAGE = 4, 1.5


class Budget(NamedTuple):
    """So many bytes, for a model of these columns. With no classes it predicts amounts."""

    max_bytes: int
    columns: Columns
    classes: Sequence[Any]


class Reducer:
    """Learns reduced models from the rows of a part."""

    def __init__(self, part: Part, budget: Budget, balanced: bool) -> None:
        self.part, self._budget, study = part, budget, part.study
        self._coarsener = Coarsener(study)
        self._spaces: dict[str, Prototypes] = {}
        self._ranked = sorted(relevant_features(part), key=lambda found: -found.weight)
        columns = [found.feature.column for found in self._ranked]
        self._columns = list(dict.fromkeys(columns + [v.column for v in study.variables]))
        self._least, even = study.class_count, len(part.rows) / study.class_count
        self._weights = [even / (count or 1) if balanced else 1.0 for count in part.counts]
        by_class = sorted(grouped(part.rows, pick(study.classes, part.rows)).items())
        self._rows = {n: rows[:: 1 + len(part.rows) // _MOST_ROWS] for n, rows in by_class}

    def smallest(self, kind: str) -> int:
        """The bytes of a model with the fewest averages. If they are too many, none has fewer."""
        return self._bytes(self._space(kind), self._least)

    def count_for(self, kind: str, for_each: int) -> int:
        """How many averages to make: so many for each class, if the rows and the bytes allow."""
        space, rows = self._space(kind), sum(map(len, self._rows.values()))
        count = min(for_each * self._least, rows // _ROWS_FOR_AN_AVERAGE, MOST_AVERAGES)
        while (
            count > self._least and (over := self._bytes(space, count) - self._budget.max_bytes) > 0
        ):
            count -= max(1, over // (space.mapping.width + 4))
        return max(count, self._least)

    def learn(self, kind: str, count: int) -> Prototypes:
        """A model of up to so many averages, in this kind of space."""
        space, study, sizes = (
            self._space(kind),
            self.part.study,
            list(map(len, self._rows.values())),
        )
        members = {n: self.points(space.mapping, rows) for n, rows in self._rows.items()}
        centers, owners, clusters = [], [], []
        for (number, points), share in zip(members.items(), shares_of(count, sizes)):
            for cluster in clusters_of(points, share):
                centers.append(mean_of(pick(points, cluster)))
                owners.append(number)
                clusters.append(pick(self._rows[number], cluster))
        # Only the final model gives reasons, which are what the usual rows are for.
        usual = [] if self.part.others else list(map(self._usual_row, clusters))
        space = space._replace(counts=list(map(len, clusters)), typical=usual)
        if not study.numeric:
            centers, temperature = refined(centers, owners, members, self._weights)
            return space._replace(points=centers, targets=owners, temperature=temperature)
        centers, rows = list(map(in_8_bits, centers)), self._rows[0]
        pairs = zip(pick(study.targets, rows), self.points(space.trend or RowMap(), rows))
        rests = [study.mean + study.deviation * target - level for target, (level,) in pairs]
        return space._replace(points=centers, targets=_amounts(centers, members[0], rests))

    def points(self, mapping: RowMap, rows: Sequence[int]) -> list[Row]:
        """The points of these rows of the study."""
        study = self.part.study
        values = [pick(study.values(f), rows) for f in mapping.direct] + along(study, mapping, rows)
        return list(zip(*values)) or [(0.0,)] * len(rows)

    def _usual_row(self, rows: list[int]) -> Row:
        return typical(list(zip(*(pick(column, rows) for column in self.part.study.columns))))

    def _space(self, kind: str) -> Prototypes:
        """A model with no averages yet, and as many columns and knots as leave room for them."""
        if kind not in self._spaces:
            most, fixed = self._budget.max_bytes, self._bytes(Prototypes(RowMap()), self._least)
            columns = len(self._ranked if kind == COLUMNS else self._columns)
            for count, knots in _smaller_and_smaller(columns):
                self._spaces[kind] = space = self._coarse_space(kind, count, knots)
                if self._bytes(space, self._least) - fixed <= _MAP_SHARES[kind] * (most - fixed):
                    break
        return self._spaces[kind]

    def _coarse_space(self, kind: str, count: int, knots: int) -> Prototypes:
        part, study, coarsener = self.part, self.part.study, self._coarsener
        direct = self._ranked[
            : {COLUMNS: count, AXES: 0, BOTH: min(count, _COLUMNS_BESIDE_AXES)}[kind]
        ]
        weighted = RowMap([found.feature.times(found.weight) for found in direct])
        if kind == COLUMNS:
            return Prototypes(coarsener.space(weighted, knots))
        # With more than one axis, a column's bent features could not be joined into one.
        straight = [f for v in study.variables for f in v.bent[: len(v.plain)]]
        features = study.features(bent=True) if study.class_count <= 2 else straight
        kept = set(self._columns[:count])
        spread = Spread(part, features=part.telling([f for f in features if f.column in kept]))
        if study.numeric:
            rising = coarsener.trend(trend(part, spread).stretched(study.deviation), knots)
            return Prototypes(coarsener.space(weighted, min(knots, 4)), trend=rising)
        mixed = spread.between_centroids(0.1)
        mixed = mixed._replace(direct=weighted.direct, axes=mixed.axes[:_MOST_AXES])
        weight = axes_weight(direct, along(study, mixed), part.rows)
        return Prototypes(coarsener.space(mixed.stretched(weight), knots))

    def _bytes(self, space: Prototypes, count: int) -> int:
        """The most that so many averages can take, found by exporting stand-ins for them."""
        classes, width = self._budget.classes, space.mapping.width or 1
        points = [[float((n + at) % 2) for at in range(width)] for n in range(count)]
        targets = [n % len(classes) if classes else n + 0.1 for n in range(count)]
        steps = space._replace(points=points, targets=targets).steps(classes)
        return Tables(Plan(self._budget.columns, steps)).size


def _smaller_and_smaller(columns: int) -> Iterator[tuple[int, int]]:
    """Numbers of columns and of knots, from the fullest map down to the barest."""
    yield from ((columns, knots) for knots in (7, 5, 4))
    while columns:
        yield columns, 3
        columns = columns * 5 // 6
    yield 1, 2


def _amounts(centers: list[Row], points: list[Row], rests: list[float]) -> list[float]:
    """An amount for each centre, such that each row's nearest centres average to its own."""
    mean, voters = sum(rests) / len(rests), nearest_shares(centers, points)
    offsets = [0.0] * len(centers)
    for _ in range(_BACKFITTING_ROUNDS):
        pulls, masses = [-_SHRINKAGE * x for x in offsets], [_SHRINKAGE] * len(centers)
        for (numbers, shares), rest in zip(voters, rests):
            error = rest - mean - inner(shares, pick(offsets, numbers))
            for number, share in zip(numbers, shares):
                pulls[number] += share * error
                masses[number] += share
        offsets = [x + pull / mass for x, pull, mass in zip(offsets, pulls, masses)]
    return [mean + x for x in offsets]


def nearest_shares(
    centers: Sequence[Row], points: list[Row]
) -> list[tuple[Sequence[int], list[float]]]:
    """For each point, the centres that give its amount, and the share that each has in it."""
    search, found = Search(list(centers), euclidean), []
    search.expect(len(points), NEIGHBORS)
    for point in points:
        distances, numbers = zip(*search.nearest_with_ties(point, min(NEIGHBORS, len(centers))))
        votes = vote_weights(distances, "linear")
        found.append((list(numbers), [vote / sum(votes) for vote in votes]))
    return list(found)
