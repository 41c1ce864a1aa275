"""The nearest centroid by Mahalanobis distance: straight, curved, or in each class's spread."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from ...core.heads import Outcome
from ...data.dataset import Dataset
from ...estimators.mahalanobis import MahalanobisCentroid
from ...features.training import MOST_CLASSES_WITH_OWN_SPREAD, MOST_FEATURES, Fold
from ..candidate import Candidate, Name, outcome_in
from ..settings import CENTROID, Settings

# Rows times classes times features squared, past which a spread for each class takes too long.
_MOST_WORK_FOR_OWN_SPREAD = 30_000_000
_WORDS = {
    "": "",
    ", curved": ", with each column free to curve",
    ", own spread": ", with each class's own spread",
}


class CentroidCandidate(Candidate):
    """`params` are those of a `MahalanobisCentroid`."""

    def __init__(self, **params: Any) -> None:
        self._params = params
        self._kind = ", curved" if "curves" in params else ", own spread" * ("own_spread" in params)
        self.name = Name(CENTROID, f"mahalanobis{self._kind}")

    @classmethod
    def offered(cls, fold: Fold, settings: Settings) -> Sequence[Candidate]:
        training = fold.training
        if training.is_amounts or settings.wants_knn:
            return []
        make = partial(cls, class_weight="balanced" if settings.is_balanced else None)
        found = [make(shrinkage=share) for share in (0.1, 0.001, 0.5)]
        found += [make(shrinkage=share, curves=True) for share in (0.1, 0.01, 0.5)]
        features = min(MOST_FEATURES, len(training.features(curved=False)))
        work = min(training.size, 2000) * training.class_count * features**2
        if (
            work <= _MOST_WORK_FOR_OWN_SPREAD
            and training.class_count <= MOST_CLASSES_WITH_OWN_SPREAD
        ):
            found += [make(shrinkage=0.05, own_spread=0.5), make(shrinkage=0.01, own_spread=0.9)]
        return found

    def fit(self, fold: Fold, data: Dataset) -> MahalanobisCentroid:
        fitted = MahalanobisCentroid(**self._params).fit_fold(fold, data)
        return fitted.move_centroids([data]) if len(data) > len(fold.rows) else fitted

    def in_words(self, fitted: Any) -> str:
        return f"the nearest centroid by Mahalanobis distance{_WORDS[self._kind]}"

    def size(self, fold: Fold, data: Dataset) -> int:
        # Averaging more rows later can give the classes head starts that they had not needed.
        return super().size(fold, data) + 4 * fold.training.class_count

    @classmethod
    def trials(cls, candidates: Sequence[Any], fold: Fold) -> Iterable[Outcome]:
        for candidate in candidates:
            yield outcome_in(
                fold, MahalanobisCentroid(**candidate._params).fit_fold(fold).fitted_model()
            )
