"""kNN under the two learned distances, for several k and, for amounts, shares of the trend."""

import sys
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby, product
from operator import add, attrgetter, sub
from typing import Any, cast

from ...core.heads import Average, Outcome, Vote
from ...core.memory import Memory
from ...data.cells import Row
from ...data.columns import pick
from ...data.dataset import Dataset
from ...errors import counted
from ...estimators.knn import KNeighborsClassifier, KNeighborsRegressor
from ...features.metrics.relevance import (
    axes_weight,
    discriminant_axes,
    relevant_features,
    weighted_metric,
)
from ...features.training import Fold
from ...metrics import manhattan
from ...search.packed.rough import Nearby, WeightedColumn, rough_neighbors
from ..candidate import Candidate, Name
from ..settings import CENTROID, KNN, Settings

_METRICS = "relevance", "discriminant"
_NEIGHBOR_COUNTS = (2, 3, 4, 6, 9, 13, 19, 28, 41, 61)
# This is just more than a board, with 32-bit floats, would still count as a tie.
_EDGE = 3e-5
_TRENDS = {0.0: "", 0.5: ", half corrected for the trend", 1.0: ", corrected for the trend"}


class KnnCandidate(Candidate):
    """`trend` is how much of the correction for the trend it makes."""

    def __init__(self, metric: str, k: int, trend: float, settings: Settings) -> None:
        self.name, self.metric, self.k, self.trend = Name(KNN, metric), metric, k, trend
        self._settings, self._weights = settings, settings.weights or "linear"

    @classmethod
    def offered(cls, fold: Fold, settings: Settings) -> Sequence[Candidate]:
        if settings.model == CENTROID:
            return []
        counts = [k for k in _NEIGHBOR_COUNTS if k <= max(2, len(fold.rows) // 2)]
        choices = product(
            _METRICS,
            [settings.n_neighbors] if settings.n_neighbors else counts,
            _TRENDS if fold.training.is_amounts else [0.0],
        )
        return [cls(metric, k, trend, settings) for metric, k, trend in choices]

    def fit(self, fold: Fold, data: Dataset) -> Any:
        params: dict[str, Any] = {
            "metric": weighted_metric(self.metric, fold),
            "weights": self._weights,
        }
        if fold.training.is_amounts:
            return KNeighborsRegressor(self.k, trend=self.trend, **params).fit(data, fold=fold)
        class_weight = "balanced" if self._settings.is_balanced else None
        fitted = KNeighborsClassifier(self.k, class_weight=class_weight, **params).fit(data)
        head, ranks = cast(Vote, fitted.fitted_model().head), fold.training.target.classes or []
        # An exact tie goes to the larger class, and not to the one whose name comes first.
        edges = {
            label: 1 - rank * min(_EDGE, 0.01 / len(ranks)) for rank, label in enumerate(ranks)
        }
        weights = head.class_weights or [1.0] * len(ranks)
        fitted.amend(
            head=head._replace(class_weights=[w * edges[c] for c, w in zip(head.classes, weights)])
        )
        return fitted

    def in_words(self, fitted: Any) -> str:
        mix = " and on an overall score" * (self.metric == "discriminant")
        count = counted(self.k, "nearest neighbour")
        return (
            f"the {count} (kNN), judged mostly on the columns that matter{mix}{_TRENDS[self.trend]}"
        )

    def size(self, fold: Fold, data: Dataset) -> int:
        # Each row takes at least a byte, so there may be no need to fit it.
        is_hopeless = len(data) > (self._settings.max_bytes or 0) and not self._settings.n_neighbors
        return sys.maxsize if is_hopeless else super().size(fold, data)

    @classmethod
    def trials(cls, candidates: Sequence[Any], fold: Fold) -> Iterable[Outcome]:
        """One rough search serves every candidate, and the model's own head then answers."""
        training, queries = fold.training, range(len(fold.held_out))
        axes = training.coordinates(fold.shared(discriminant_axes))
        nearby = dict(zip(_METRICS, _rough_search(fold, axes, max(c.k for c in candidates))))
        levels = (
            [training.deviation * x for x in axes[0]]
            if axes and training.is_amounts
            else [0.0] * training.size
        )
        targets, own_levels = pick(training.numbers, fold.rows), pick(levels, fold.held_out)
        for metric, same_metric in groupby(candidates, attrgetter("metric")):
            memory = _Recalled(nearby[metric], targets)
            if not training.is_amounts:
                yield from (c._vote(fold).answer(memory, queries, True) for c in same_metric)
                continue
            detrended = _Recalled(nearby[metric], list(map(sub, targets, pick(levels, fold.rows))))
            for k, same_k in groupby(same_metric, attrgetter("k")):
                head = Average(k, candidates[0]._weights)
                plain, rests = head.answer(memory, queries), head.answer(detrended, queries)
                # An answer moves in proportion to the share of the trend.
                changes = list(map(sub, map(add, rests.predictions, own_levels), plain.predictions))
                for c in same_k:
                    yield plain._replace(
                        predictions=[x + c.trend * d for x, d in zip(plain.predictions, changes)]
                    )

    def _vote(self, fold: Fold) -> Vote:
        class_weights = [1 / (count or 1) for count in fold.counts if self._settings.is_balanced]
        return Vote(fold.training.target.classes or [], self.k, self._weights, class_weights)


class _Recalled(Memory):
    """The neighbours that were found beforehand for each query, which is known by its number."""

    def __init__(self, nearby: list[Nearby], targets: Sequence[Any]) -> None:
        super().__init__(manhattan, targets)
        self._found = [(distances, pick(targets, rows)) for distances, rows in nearby]

    def nearest(self, point: Any, k: int) -> tuple[list[float], list[Any]]:
        distances: list[Any]
        distances, targets = self._found[point]
        stop = bisect_right(distances, distances[k - 1]) if k < len(distances) else k
        return distances[:stop], targets[:stop]


def _rough_search(fold: Fold, axes: list[Row], k: int) -> list[list[Nearby]]:
    """The held-out rows' neighbours by the weighted columns, and then with the axes beside them."""

    def column(values: Row, weight: float) -> WeightedColumn:
        return WeightedColumn(pick(values, fold.rows), pick(values, fold.held_out), weight)

    features = fold.shared(relevant_features)
    weight, flat = axes_weight(features, axes, fold.rows), [0.0] * fold.training.size
    columns = [column(f.values, f.weight) for f in features] or [column(flat, 1.0)]
    return rough_neighbors([columns, [column(axis, weight) for axis in axes]], k)
