"""For skewed amounts, such as prices: kNN on their logs, where effects multiply."""

from collections.abc import Iterable, Sequence
from math import log
from typing import Any, cast

from ...averages import mean_and_deviation
from ...core.heads import Average, Outcome, from_logs
from ...core.memory import Neighbors
from ...data.columns import pick
from ...data.dataset import Dataset
from ...estimators.predictors import Predictor, holder_of
from ...features.basic import Line
from ...features.training import Fold, TrainingSet
from ..candidate import Candidate, Name
from ..settings import KNN, Settings
from .neighbors import KnnCandidate

# With fewer rows, a few large amounts would decide between the two scales by luck.
_LEAST_SKEW, _LEAST_ROWS = 0.8, 300
# An answer may be so many times the largest amount. The first suits a table with wild values.
_HEADROOMS = 1.1, 3.0


class LogCandidate(Candidate):
    """A kNN candidate that is given the logs of the amounts."""

    def __init__(self, inner: KnnCandidate, headroom: float) -> None:
        self.name, self.inner = Name(KNN, f"{inner.metric}, log scale"), inner
        self.headroom = headroom

    @classmethod
    def offered(cls, fold: Fold, settings: Settings) -> Sequence[Candidate]:
        amounts = fold.training.target.values
        if (
            not fold.training.is_amounts
            or len(amounts) < _LEAST_ROWS
            or not 0 < min(amounts) < max(amounts) < 1e30
        ):
            return []
        scores = Line(0, *mean_and_deviation(amounts))(amounts)
        if sum(x**3 for x in scores) < _LEAST_SKEW * len(scores) or settings.max_bytes is not None:
            return []
        inners = cast("list[KnnCandidate]", KnnCandidate.offered(fold, settings))
        return [cls(inner, headroom) for inner in inners for headroom in _HEADROOMS]

    def fit(self, fold: Fold, data: Dataset) -> Predictor:
        logs = data.replace(y=list(map(log, data.y or ())))
        model = self.inner.fit(_on_logs(fold), logs).fitted_model()
        cast(Neighbors, model.memory).data.y = data.y
        return holder_of(
            model.replace(
                head=cast(Average, model.head)._replace(
                    is_log=True, most=self.headroom * max(data.y or ())
                )
            )
        )

    def in_words(self, fitted: Any) -> str:
        return self.inner.in_words(fitted) + ", working in percentages"

    @classmethod
    def trials(cls, candidates: Sequence[Any], fold: Fold) -> Iterable[Outcome]:
        largest = max(pick(fold.training.target.values, fold.rows))
        inners = list(dict.fromkeys(candidate.inner for candidate in candidates))
        outcomes = dict(zip(inners, KnnCandidate.trials(inners, _on_logs(fold))))
        for candidate in candidates:
            found = outcomes[candidate.inner]
            yield found._replace(
                predictions=from_logs(found.predictions, candidate.headroom * largest)
            )


def _on_logs(fold: Fold) -> Fold:
    """The same fold of the logged table. The columns keep the weights that the amounts
    gave them."""
    logged = Fold(fold.training.whole.shared(_logged), fold.number)
    logged.weights = fold.weights
    return logged


def _logged(whole: Fold) -> TrainingSet:
    training = whole.training
    target = training.target._replace(values=list(map(log, training.target.values)))
    logged = TrainingSet(training.data, target, training.folds, training.is_forward)
    logged.variables = training.variables
    return logged
