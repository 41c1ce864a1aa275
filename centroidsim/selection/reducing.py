"""Building the best few averages that fit in a number of bytes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..averages import typical
from ..core.heads import Average, Nearest, vote_weights
from ..core.memory import Centers, categories_in
from ..core.model import Model
from ..data.cells import Row
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import grouped, in_order
from ..data.target import Target
from ..export.program import Program
from ..export.tables import Tables
from ..features.algebra import inner
from ..features.coarse import Coarsener
from ..features.linear import WithinClasses, trend_of, within_straight
from ..features.mapping import FittedMetric, RowMap
from ..features.metrics.relevance import axes_weight, relevant_features
from ..features.space import Space
from ..features.training import Fold
from ..metrics import euclidean
from .prototypes import clusters_of, in_8_bits, mean_of, refined, shares_of
from .settings import Settings

COLUMNS, AXES, BOTH = "relevance", "mahalanobis", "discriminant"
_MOST_AVERAGES = 400
# So many averages give an amount.
_NEIGHBORS = 4
# The share of the bytes that each kind of map may take. The averages get the rest.
_MAP_SHARES = {COLUMNS: 0.45, AXES: 0.75, BOTH: 0.7}
_MOST_AXES, _COLUMNS_BESIDE_AXES = 12, 8
_MOST_ROWS, _ROWS_FOR_AN_AVERAGE = 6000, 5
_BACKFITTING_ROUNDS, _SHRINKAGE = 4, 1.5


class _Maps(NamedTuple):
    """The map to the space in which averages lie and, for amounts, any trend."""

    mapping: RowMap
    trend: RowMap | None = None


class Reducer:
    """Learns reduced models from the rows of a fold, within `settings.max_bytes`."""

    def __init__(self, fold: Fold, settings: Settings) -> None:
        self._fold, self._max_bytes, training = fold, settings.max_bytes or 0, fold.training
        self._coarsener = Coarsener(training)
        self._known: dict[str, _Maps] = {}
        self._ranked = sorted(fold.shared(relevant_features), key=lambda found: -found.weight)
        columns = [found.feature.column for found in self._ranked]
        self._columns = list(dict.fromkeys(columns + [v.column for v in training.variables]))
        self._least, even = training.class_count, len(fold.rows) / training.class_count
        self._weights = [
            even / (count or 1) if settings.is_balanced else 1.0 for count in fold.counts
        ]
        by_class = sorted(grouped(fold.rows, pick(training.classes, fold.rows)).items())
        self._rows = {n: rows[:: 1 + len(fold.rows) // _MOST_ROWS] for n, rows in by_class}

    def smallest(self, kind: str) -> int:
        """The bytes of a model with the fewest averages. If they are too many, none has fewer."""
        return self._bytes(self._maps(kind), self._least)

    def count_for(self, kind: str, for_each: int) -> int:
        """How many averages to make: so many for each class, if the rows and the bytes allow."""
        maps, rows = self._maps(kind), sum(map(len, self._rows.values()))
        count = min(for_each * self._least, rows // _ROWS_FOR_AN_AVERAGE, _MOST_AVERAGES)
        while count > self._least and (over := self._bytes(maps, count) - self._max_bytes) > 0:
            count -= max(1, over // (maps.mapping.width + 4))
        return max(count, self._least)

    def learn(self, kind: str, count: int, data: Dataset | None = None) -> Model:
        """A model of up to so many averages, in this kind of space. Reasons need the `data`."""
        maps = self._maps(kind)
        training = self._fold.training
        sizes = list(map(len, self._rows.values()))
        members = {n: training.points(maps.mapping, rows) for n, rows in self._rows.items()}
        centers, clusters, temperature = [], [], 1.0
        targets: list[Any] = []
        for (number, points), share in zip(members.items(), shares_of(count, sizes)):
            for cluster in clusters_of(points, share):
                centers.append(mean_of(pick(points, cluster)))
                targets.append(number)
                clusters.append(pick(self._rows[number], cluster))
        if training.is_amounts:
            centers, rows = list(map(in_8_bits, centers)), self._rows[0]
            levels = training.points(maps.trend or RowMap(), rows)
            rests = [
                amount - level for amount, (level,) in zip(pick(training.numbers, rows), levels)
            ]
            targets = _amounts(centers, members[0], rests)
        else:
            centers, temperature = refined(centers, targets, members, self._weights)
            labels = training.target.classes or []
            targets = Target(pick(labels, targets), in_order(labels)).numbers()
        memory = Centers(
            euclidean,
            centers,
            targets,
            rows=[typical(pick(training.data.X, rows)) for rows in clusters if data],
            counts=list(map(len, clusters)),
            categories=categories_in(data.X) if data else None,
        )
        return self._model(maps, memory, temperature)

    def _model(self, maps: _Maps, memory: Centers, temperature: float = 1.0) -> Model:
        training = self._fold.training
        columns, classes = training.data.layout, training.target.classes
        k = min(_NEIGHBORS, len(memory.points))
        head = (
            Nearest(in_order(classes), temperature=temperature)
            if classes
            else Average(k, "linear", maps.trend)
        )
        return Model(Space(FittedMetric("reduced", columns, maps.mapping), columns), memory, head)

    def _maps(self, kind: str) -> _Maps:
        """The maps with as many columns and knots as leave room for the averages."""
        if kind not in self._known:
            most, fixed = self._max_bytes, self._bytes(_Maps(RowMap()), self._least)
            columns = len(self._ranked if kind == COLUMNS else self._columns)
            for count, knots in _smaller_and_smaller(columns):
                self._known[kind] = maps = self._coarse_maps(kind, count, knots)
                if self._bytes(maps, self._least) - fixed <= _MAP_SHARES[kind] * (most - fixed):
                    break
        return self._known[kind]

    def _coarse_maps(self, kind: str, count: int, knots: int) -> _Maps:
        fold, training, coarsener = self._fold, self._fold.training, self._coarsener
        direct = self._ranked[
            : {COLUMNS: count, AXES: 0, BOTH: min(count, _COLUMNS_BESIDE_AXES)}[kind]
        ]
        weighted = RowMap([found.feature.times(found.weight) for found in direct])
        if kind == COLUMNS:
            return _Maps(coarsener.space(weighted, knots))
        # With more than one axis, a column's curved features could not be joined into one.
        straight = [f for v in training.variables for f in v.curved[: len(v.plain)]]
        features = training.features(curved=True) if training.class_count <= 2 else straight
        kept = set(self._columns[:count])
        within = WithinClasses(
            fold,
            fold.selected([f for f in features if f.column in kept])
            or fold.shared(within_straight).features,
        )
        if training.is_amounts:
            rising = coarsener.trend(trend_of(within).stretched(training.deviation), knots)
            return _Maps(coarsener.space(weighted, min(knots, 4)), trend=rising)
        mixed = within.between_centroids(0.1)
        mixed = mixed._replace(direct=weighted.direct, axes=mixed.axes[:_MOST_AXES])
        weight = axes_weight(direct, training.coordinates(mixed._replace(direct=())), fold.rows)
        return _Maps(coarsener.space(mixed.stretched(weight), knots))

    def _bytes(self, maps: _Maps, count: int) -> int:
        """The most that so many averages can take, found by exporting stand-ins for them."""
        classes, width = self._fold.training.target.classes, maps.mapping.width or 1
        points = [[float((n + at) % 2) for at in range(width)] for n in range(count)]
        targets = [~n % len(classes) if classes else n + 0.1 for n in range(count)]
        return Tables(Program(self._model(maps, Centers(euclidean, points, targets)))).size


def _smaller_and_smaller(columns: int) -> Iterator[tuple[int, int]]:
    """Numbers of columns and of knots, from the fullest map down to the barest."""
    yield from ((columns, knots) for knots in (7, 5, 4))
    while columns:
        yield columns, 3
        columns = columns * 5 // 6
    yield 1, 2


def _amounts(centers: list[Row], points: list[Row], rests: list[float]) -> list[float]:
    """An amount for each centre, such that each row's nearest centres average to its own."""
    mean, voters = sum(rests) / len(rests), _nearest_shares(centers, points)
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


def _nearest_shares(centers: list[Row], points: list[Row]) -> list[tuple[list[int], list[float]]]:
    """For each point, the centres that give its amount, and the share that each has in it."""
    memory, found = Centers(euclidean, centers, range(len(centers))), []
    memory.search.expect(len(points), _NEIGHBORS)
    for point in points:
        distances, numbers = memory.nearest(point, min(_NEIGHBORS, len(centers)))
        votes = vote_weights(distances, "linear")
        found.append((numbers, [vote / sum(votes) for vote in votes]))
    return found
