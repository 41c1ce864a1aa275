"""The models that are tried, and what each predicts for the rows that one fold holds out."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from operator import mul
from typing import Any, NamedTuple, Tuple

from ..data.columns import pick
from ..errors import counted
from ..learning.algebra import inner
from ..learning.features import RowMap
from ..learning.linear import Spread, along
from ..learning.metrics import telling_axes
from ..learning.relevance import axes_weight, relevant_features
from ..learning.study import MOST_CLASSES_WITH_OWN_SPREAD, Part, Study
from ..models.mahalanobis import MahalanobisCentroid, chances
from ..models.voting import tally, vote_weights
from ..search.packed.rough import Neighbors, rough_neighbors

_NEIGHBOR_COUNTS = (2, 3, 4, 6, 9, 13, 19, 28, 41, 61)
_TRENDS = (0.0, 0.5, 1.0)
# Rows times classes times features squared, past which a spread for each class takes too long.
_MOST_WORK_FOR_OWN_SPREAD = 30_000_000

CENTROID, KNN, AVERAGES = "centroid", "knn", "averages"
SHARED, CURVED, OWN = "mahalanobis", "mahalanobis, curved", "mahalanobis, own spread"
_KNN_METRICS = "relevance", "discriminant"
_CENTROID_SETTINGS = {
    SHARED: [(0.1, 0.0), (0.001, 0.0), (0.5, 0.0)],
    CURVED: [(0.1, 0.0), (0.01, 0.0), (0.5, 0.0)],
    OWN: [(0.05, 0.5), (0.01, 0.9)],
}


class Candidate(NamedTuple):
    """One model with all its settings. Those that differ only after `metric` are one family."""

    model: str
    metric: str
    k: int = 0
    trend: float = 0.0
    shrinkage: float = 0.0
    own_spread: float = 0.0
    averages: int = 0

    def centroid(self, balanced: bool) -> MahalanobisCentroid:
        """The unfitted model, for a centroid candidate."""
        return MahalanobisCentroid(
            shrinkage=self.shrinkage,
            own_spread=self.own_spread,
            curves=self.metric == CURVED,
            class_weight="balanced" if balanced else None,
        )

    def in_words(self) -> str:
        """What the model is, for someone who has not read the manual."""
        if self.model == CENTROID:
            how = {
                SHARED: "",
                CURVED: ", with each column free to curve",
                OWN: ", with each class's own spread",
            }
            return f"the nearest centroid by Mahalanobis distance{how[self.metric]}"
        columns = "columns weighted by relevance" + " and their most telling mix" * (
            self.metric != "relevance"
        )
        corrected = {
            0.0: "",
            0.5: ", half corrected for the trend",
            1.0: ", corrected for the trend",
        }
        return (
            f"the {counted(self.k, 'nearest neighbour')} (kNN) on {columns}{corrected[self.trend]}"
        )


class Settings(NamedTuple):
    """What the user has settled in advance."""

    model: str = "auto"
    k: int | None = None
    weights: str = "linear"
    balanced: bool = False
    too_large: Collection[tuple[str, str]] = ()
    """The families, as pairs of model and metric, that would not fit in the bytes allowed."""

    def families(self, numeric: bool) -> list[tuple[str, str]]:
        """The families of centroids and of kNN that are left to try."""
        centroids = not numeric and self.model != KNN and self.k is None
        found = [(CENTROID, metric) for metric in _CENTROID_SETTINGS if centroids]
        found += [(KNN, metric) for metric in _KNN_METRICS if self.model != CENTROID]
        return [family for family in found if family not in self.too_large]


Guess = Tuple[Any, float, float]
"""A prediction, its share of the vote, and its loss, which is what choosing makes least."""


def try_candidates(part: Part, search: Settings) -> dict[Candidate, list[Guess]]:
    """Each candidate's guess for each held-out row, learned from the part alone."""
    study = part.study
    guesses: dict[Candidate, list[Guess]] = {}
    curved = None if study.numeric else Spread(part, bent=True)
    families = search.families(study.numeric)
    if curved and any(model == CENTROID for model, _ in families):
        guesses.update(_try_centroids(part, curved, search))
    if any(model == KNN for model, _ in families):
        guesses.update(_try_neighbors(part, telling_axes(part, curved), search))
    return {candidate: found for candidate, found in guesses.items() if candidate[:2] in families}


def can_have_own_spread(study: Study, plain: Spread) -> bool:
    """Whether a spread for each class can be worked out in good time."""
    work = min(study.size, 2000) * study.class_count * len(plain.features) ** 2
    return work <= _MOST_WORK_FOR_OWN_SPREAD and study.class_count <= MOST_CLASSES_WITH_OWN_SPREAD


def _try_centroids(
    part: Part, curved: Spread, search: Settings
) -> Iterator[tuple[Candidate, list[Guess]]]:
    study, plain = part.study, Spread(part)
    for metric, settings in _CENTROID_SETTINGS.items():
        too_slow = metric == OWN and not can_have_own_spread(study, plain)
        spread = curved if metric == CURVED else plain
        for shrinkage, own in (
            () if too_slow or (CENTROID, metric) in search.too_large else settings
        ):
            candidate = Candidate(CENTROID, metric, shrinkage=shrinkage, own_spread=own)
            model = candidate.centroid(search.balanced)
            mapping, volumes = model.whiten(spread)
            centers, handicaps = model.place(mapping, spread.centroids, part.counts, volumes)
            squares = model.squares(along(study, mapping, part.others), centers, len(part.others))
            yield candidate, guesses_from(chances(squares, handicaps), part, search.balanced)


def guesses_from(chances: Iterable[list[float]], part: Part, balanced: bool) -> list[Guess]:
    """The guess for each held-out row, from the chance of each class."""
    weights, guesses = _loss_weights(part, balanced), []
    for shares, true in zip(chances, pick(part.study.targets, part.others)):
        most = max(shares)
        best = shares.index(most)
        loss = _loss(best == true, shares[true], sum(map(mul, shares, shares)))
        guesses.append((best, most, weights[true] * loss))
    return guesses


def _try_neighbors(
    part: Part, axes: RowMap, search: Settings
) -> Iterator[tuple[Candidate, list[Guess]]]:
    study, rows, others = part.study, part.rows, part.others
    features, on_axes = relevant_features(part), along(study, axes)
    weight = axes_weight(features, on_axes, rows)
    flat = [0.0] * study.size
    stages = [
        [(pick(values, rows), pick(values, others), w) for values, w in stage]
        for stage in (
            [(f.values, f.weight) for f in features] or [(flat, 1.0)],
            [(v, weight) for v in on_axes],
        )
    ]
    counts = (
        [search.k] if search.k else [k for k in _NEIGHBOR_COUNTS if k <= max(2, study.size // 2)]
    )
    for metric, nearby in zip(_KNN_METRICS, rough_neighbors(stages, counts[-1])):
        found: dict[Candidate, list[Guess]]
        if study.numeric:
            found = _averages(
                part, nearby, metric, counts, search.weights, on_axes[0] if on_axes else flat
            )
        else:
            found = _votes(part, nearby, metric, counts, search)
        yield from found.items()


def _votes(
    part: Part, nearby: list[Neighbors], metric: str, counts: list[int], search: Settings
) -> dict[Candidate, list[Guess]]:
    found: list[list[Guess]] = [[] for _ in counts]
    loss_weights = _loss_weights(part, search.balanced)
    class_weights = [1 / (count or 1) for count in part.counts] if search.balanced else []
    for (distances, rows), true in zip(nearby, pick(part.study.targets, part.others)):
        classes, weight = pick(part.targets, rows), loss_weights[true]
        for k, guesses in zip(counts, found):
            stop = bisect_right(distances, distances[min(k, len(rows)) - 1])
            votes = tally(distances[:stop], classes, search.weights, class_weights)
            sizes = list(votes.values())
            total, most = sum(sizes), max(sizes)
            # The tally lists the classes nearest first, so this settles a tie as the model does.
            best = list(votes)[sizes.index(most)]
            loss = _loss(
                best == true, votes.get(true, 0.0) / total, sum(map(mul, sizes, sizes)) / total**2
            )
            guesses.append((best, most / total, weight * loss))
    return {Candidate(KNN, metric, k): guesses for k, guesses in zip(counts, found)}


def _averages(
    part: Part,
    nearby: list[Neighbors],
    metric: str,
    counts: list[int],
    weights: str,
    levels: Sequence[float],
) -> dict[Candidate, list[Guess]]:
    """`levels` is each row's value on the trend."""
    found: list[list[list[Guess]]] = [[[] for _ in _TRENDS] for _ in counts]
    known = pick(levels, part.rows)
    for (distances, rows), row in zip(nearby, part.others):
        amounts, theirs, true = pick(part.targets, rows), pick(known, rows), part.study.targets[row]
        for k, by_trend in zip(counts, found):
            stop = bisect_right(distances, distances[min(k, len(rows)) - 1])
            shares = vote_weights(distances[:stop], weights)
            total = sum(shares)
            mean, correction = (
                inner(shares, amounts) / total,
                levels[row] - inner(shares, theirs) / total,
            )
            for share, guesses in zip(_TRENDS, by_trend):
                guess = mean + share * correction
                guesses.append((guess, 0.0, (guess - true) ** 2))
    return {
        Candidate(KNN, metric, k, t): g
        for k, by_trend in zip(counts, found)
        for t, g in zip(_TRENDS, by_trend)
    }


def _loss(is_right: bool, true_share: float, sum_of_squares: float) -> float:
    """Half the error plus the Brier score, which rewards being sure only of the right class."""
    return (not is_right) / 2 + 1 - 2 * true_share + sum_of_squares


def _loss_weights(part: Part, balanced: bool) -> list[float]:
    return [len(part.rows) / (count or 1) if balanced else 1.0 for count in part.counts]
