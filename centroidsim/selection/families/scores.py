"""For a table that is only text: the class whose centroid gives the text the highest score."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import exp, log
from typing import Any

from ...core.heads import Nearest, Outcome
from ...core.memory import Centers
from ...core.model import Model
from ...data.dataset import Dataset
from ...data.labels import in_order
from ...data.target import Target
from ...estimators.predictors import Predictor, holder_of
from ...features.basic import Line
from ...features.mapping import FittedMetric, RowMap
from ...features.space import Space
from ...features.training import Fold
from ...metrics import euclidean
from ..candidate import Candidate, Name, outcome_in
from ..settings import CENTROID, Settings

_TEMPERATURES, _ROWS_FOR_THE_TEMPERATURE = (0.27, 0.37, 0.5, 0.75, 1.2, 2.5, 10.0), 300


class ScoresCandidate(Candidate):
    """Each class's centre lies one step along its own score, so the highest score is
    the nearest."""

    name, is_exclusive = Name(CENTROID, "text"), True

    def __init__(self, is_balanced: bool) -> None:
        self._is_balanced = is_balanced

    @classmethod
    def offered(cls, fold: Fold, settings: Settings) -> Sequence[Candidate]:
        return [cls(settings.is_balanced)] if fold.training.data.scored_classes else []

    def fit(self, fold: Fold, data: Dataset) -> Predictor:
        classes, width = list(data.scored_classes), len(data.X[0])
        points = (
            [[float(at == n) for at in range(width)] for n in range(width)]
            if classes[2:]
            else [[-0.5], [0.5]]
        )
        temperature, counts = fold.training.whole.shared(_temperature), Counter(data.y)
        sizes = [counts[label] + 1 for label in classes]
        memory = Centers(
            euclidean,
            points,
            Target(classes, in_order(classes)).numbers(),
            counts=sizes,
            handicaps=[temperature * log(size / min(sizes)) for size in sizes if self._is_balanced],
            rows=points,
        )
        mapping = RowMap([Line(at, 0.0, 1.0, 0.0) for at in range(width)])
        space = Space(FittedMetric("text scores", data.layout, mapping), data.layout)
        return holder_of(Model(space, memory, Nearest(in_order(classes), temperature=temperature)))

    def in_words(self, fitted: Any) -> str:
        return "the nearest centroid, with centroids that have learned from their mistakes"

    @classmethod
    def trials(cls, candidates: Sequence[Any], fold: Fold) -> Iterable[Outcome]:
        return (
            outcome_in(fold, c.fit(fold, fold.training.data).fitted_model()) for c in candidates
        )


def _temperature(whole: Fold) -> float:
    """The one under which the true classes are likeliest. It changes no class's rank."""
    data = whole.training.data
    numbers = Target(data.y or [], list(data.scored_classes)).numbers()
    cases = list(zip(data.X, numbers))[:: 1 + len(data) // _ROWS_FOR_THE_TEMPERATURE]
    cases = [(row if row[1:] else (0.0, row[0]), n) for row, n in cases if row[0] is not None]
    return min(
        _TEMPERATURES,
        key=lambda t: sum(
            log(sum([exp(min(50.0, 2 * (x - row[n]) / t)) for x in row])) for row, n in cases
        ),
    )
