"""For many columns that move together, as in a spectrum: a model on their principal directions."""

from collections.abc import Iterable, Sequence
from operator import add
from typing import Any, NamedTuple, cast

from ...averages import class_centers
from ...core.heads import Average, Nearest, Outcome
from ...core.memory import Centers, Neighbors, categories_in
from ...core.model import Model
from ...data.columns import pick
from ...data.dataset import Dataset
from ...estimators.mahalanobis import MahalanobisCentroid
from ...estimators.predictors import Predictor, holder_of
from ...features.algebra import widest_axes
from ...features.basic import Line
from ...features.linear import trend_of, within_straight
from ...features.mapping import FittedMetric, RowMap
from ...features.space import Space
from ...features.training import MOST_FEATURES, Fold, TrainingSet
from ...formulas import norm, unit
from ...metrics import euclidean
from ...unrolled import dots
from ..candidate import Candidate, Name, outcome_in
from ..settings import CENTROID, KNN, Settings

_COUNTS = 5, 10, 20
_LEAST_COLUMNS = 30
# The directions are found from a sample of so many rows.
_MOST_ROWS, _ROUNDS = 150, 20
_NEIGHBORS = 30


class _Directions(NamedTuple):
    """The map to the directions and, for each count of them, the table in those columns."""

    mapping: RowMap
    tables: dict[int, TrainingSet]


class PrincipalCandidate(Candidate):
    """The nearest centroid, or a trend for amounts, on the first `count` directions."""

    def __init__(self, count: int, is_amounts: bool, settings: Settings) -> None:
        self.name = Name(KNN if is_amounts else CENTROID, "principal directions")
        self._count, self._settings = count, settings

    @classmethod
    def offered(cls, fold: Fold, settings: Settings) -> Sequence[Candidate]:
        training = fold.training
        numbers = sum(isinstance(feature, Line) for feature in training.features(curved=False))
        is_wide = numbers > min(MOST_FEATURES, max(_LEAST_COLUMNS, training.size / 2))
        if (
            not is_wide
            or settings.n_neighbors
            or (settings.model == KNN and not training.is_amounts)
        ):
            return []
        return [
            cls(count, training.is_amounts, settings) for count in fold.shared(_directions).tables
        ]

    def fit(self, fold: Fold, data: Dataset) -> Predictor:
        small = self._on_directions(self._fold_of(fold))
        inner, outer = cast(RowMap, small.space.mapping), fold.shared(_directions).mapping
        lines = cast("list[Line]", inner.mixed)
        # Both maps are straight, so each axis of the one is a weighted sum of the other's.
        weights = [[w / line.scale for w, line in zip(axis, lines)] for axis in inner.axes]
        by_column = list(zip(*(outer.axes[line.column] for line in lines)))
        mapping = outer._replace(axes=[dots(axis, by_column) for axis in weights])
        if fold.training.is_amounts:
            return holder_of(_regressor(data, mapping))
        old, shifts = cast(Centers, small.memory), dots([line.offset for line in lines], weights)
        usual = class_centers(data.X, data.y or [], "typical", data.has_gaps)
        memory = Centers(
            euclidean,
            [list(map(add, point, shifts or [0.0])) for point in old.points],
            old.targets,
            rows=[usual[label] for label in pick(cast(Nearest, small.head).classes, old.targets)],
            counts=old.counts,
            categories=categories_in(data.X),
            handicaps=old.handicaps,
        )
        return holder_of(Model(_space(data, mapping), memory, small.head))

    def in_words(self, fitted: Any) -> str:
        what = "a trend" if self.name.model == KNN else "the nearest centroid"
        return f"{what} on the {self._count} main ways in which the columns vary together"

    @classmethod
    def trials(cls, candidates: Sequence[Any], fold: Fold) -> Iterable[Outcome]:
        for candidate in candidates:
            small = candidate._fold_of(fold)
            yield outcome_in(small, candidate._on_directions(small))

    def _fold_of(self, fold: Fold) -> Fold:
        return Fold(fold.training.whole.shared(_directions).tables[self._count], fold.number)

    def _on_directions(self, fold: Fold) -> Model:
        training = fold.training
        if training.is_amounts:
            trend = trend_of(within_straight(fold)).stretched(training.deviation)
            return _regressor(training.data.share(fold.rows), trend)
        class_weight = "balanced" if self._settings.is_balanced else None
        return (
            MahalanobisCentroid(shrinkage=0.01, class_weight=class_weight)
            .fit_fold(fold)
            .fitted_model()
        )


def _directions(whole: Fold) -> _Directions:
    """No label has a part in them. With few rows, they are quicker to find among the rows."""
    training = whole.training
    features, sample = (
        training.features(curved=False),
        range(0, training.size, 1 + training.size // _MOST_ROWS),
    )
    columns = [pick(training.values(feature), sample) for feature in features]
    columns = [
        [x - mean for x in column] for column in columns for mean in [sum(column) / len(column)]
    ]
    rows = list(zip(*columns))
    products = [dots(row, rows[: at + 1]) for at, row in enumerate(rows)]
    mixes = widest_axes(products, min(_COUNTS[-1], len(rows) - 1), [], _ROUNDS)
    axes = [dots(mix, columns) for mix in mixes]
    # A direction in which the rows hardly vary is only rounding.
    mapping = RowMap(
        (), features, [unit(axis) for axis in axes if norm(axis) > 1e-7 * norm(axes[0])]
    )
    points, labels, tables = (
        training.points(mapping, range(training.size)),
        training.target.values,
        {},
    )
    for count in {min(count, mapping.width): None for count in _COUNTS if mapping.width}:
        data = Dataset.trusted([point[:count] for point in points], y=labels)
        tables[count] = TrainingSet(data, training.target, training.folds, training.is_forward)
    return _Directions(mapping, tables)


def _regressor(data: Dataset, trend: RowMap) -> Model:
    """The trend, corrected by the rows that stand near the same level on it."""
    space, head = _space(data, trend), Average(min(_NEIGHBORS, len(data)), "linear", trend)
    return Model(space, Neighbors(space, data, head.targets_of(data)), head)


def _space(data: Dataset, mapping: RowMap) -> Space:
    return Space(FittedMetric("principal directions", data.layout, mapping), data.layout)
