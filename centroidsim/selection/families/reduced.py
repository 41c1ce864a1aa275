"""The reduced models that `max_bytes` may choose: a few 8-bit averages in place of the rows."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from ...core.heads import Nearest, Outcome
from ...data.dataset import Dataset
from ...errors import counted
from ...estimators.predictors import Predictor, holder_of
from ...features.training import Fold
from ..candidate import Candidate, Name, outcome_in
from ..settings import CENTROID, Settings
lazy from ..reducing import Reducer

# For each kind of space, the numbers of averages to try for each class.
_FOR_CLASSES = {
    "mahalanobis": (1, 4, 400),
    "discriminant": (1, 4, 14, 400),
    "relevance": (1, 4, 400),
}
_FOR_AMOUNTS = {"mahalanobis": (1,), "discriminant": (12, 400)}
_MEASURES = {
    "relevance": "the values of",
    "mahalanobis": "an overall score from",
    "discriminant": "the values of, and an overall score from,",
}


class ReducedCandidate(Candidate):
    """Up to so many `averages` for each class, in a space of this `kind`."""

    is_fallback = True

    def __init__(self, kind: str, averages: int, reducer: Callable[[Fold], Reducer]) -> None:
        self.name = Name("averages", kind)
        self._kind = kind
        self._averages = averages
        self._reducer = reducer

    @classmethod
    def offered(cls, fold: Fold, settings: Settings) -> Sequence[Candidate]:
        if settings.max_bytes is None or settings.n_neighbors:
            return []
        reducer = partial(Reducer, settings=settings)
        most = 1 if settings.model == CENTROID else None
        kinds = _FOR_AMOUNTS if fold.training.is_amounts else _FOR_CLASSES
        return [
            cls(kind, count, reducer) for kind, counts in kinds.items() for count in counts[:most]
        ]

    def fit(self, fold: Fold, data: Dataset) -> Predictor:
        reducer = fold.shared(self._reducer)
        return holder_of(
            reducer.learn(self._kind, reducer.count_for(self._kind, self._averages), data)
        )

    def in_words(self, fitted: Any) -> str:
        model = fitted.fitted_model()
        count = len(model.memory.points)
        columns = len({feature.column for feature in model.features})
        averages, source = f"the nearest of {counted(count, 'average')}", counted(columns, "column")
        if isinstance(model.head, Nearest):
            return f"{averages}, by {_MEASURES[self._kind]} {source}"
        return f"a trend on {source}" + f", corrected by {averages}" * (count > 1)

    def size(self, fold: Fold, data: Dataset) -> int:
        return fold.shared(self._reducer).smallest(self._kind)

    @classmethod
    def trials(cls, candidates: Sequence[Any], fold: Fold) -> Iterable[Outcome]:
        tried: dict[tuple[str, int], Outcome] = {}
        for candidate in candidates:
            # Candidates that ask for more averages than will fit all come to the same model.
            reducer, kind = fold.shared(candidate._reducer), candidate._kind
            count = reducer.count_for(kind, candidate._averages)
            if (kind, count) not in tried:
                tried[kind, count] = outcome_in(fold, reducer.learn(kind, count))
            yield tried[kind, count]
