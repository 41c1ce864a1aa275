"""k nearest neighbours: the nearest training rows vote on a class, or are averaged."""

from collections import Counter
from typing import Any, Self

from ..core.heads import Average, Vote, check_voters, least_amount
from ..core.memory import Neighbors
from ..core.model import Model
from ..data.arrays import notes_arrays
from ..data.checks import check_table
from ..data.dataset import Dataset
from ..data.target import AMOUNTS, CLASSES, Target
from ..errors import check_choice, check_number
from ..features.catalog import resolve
from ..features.space import Space
from ..metrics import Metric
from ..reading.tasks import with_target
from ..support.parallel import check_jobs
from .predictors import Predictor, ProbabilisticClassifier, Regressor
lazy from ..features.metrics.relevance import discriminant_axes
lazy from ..features.training import Fold, training_set


class _Knn(Predictor):
    """A change of `n_neighbors` or `weights` acts at once, as it needs no new fit."""

    n_neighbors: int
    metric: str | Metric
    weights: str

    def fitted_model(self) -> Model:
        model = super().fitted_model()
        head: Any = model.head
        if head.k != self.n_neighbors or head.weights != self.weights:
            k = check_voters(self.n_neighbors, self.weights, len(model.memory.points))
            self._model = model = model.replace(head=head._replace(k=k, weights=self.weights))
        return model

    def _keep_rows(self, data: Dataset, target: Target, head: Vote | Average) -> Self:
        check_jobs(self.n_jobs)
        space = Space.of(data, resolve(self.metric), target)
        return self.hold(Model(space, Neighbors(space, data, head.targets_of(data)), head))


class KNeighborsClassifier(_Knn, ProbabilisticClassifier):
    """Classify a row by the vote of its k nearest rows, and of any that tie with the k-th.

    A vote counts 1, or 1 / distance with `weights="distance"`. With "linear" it falls evenly to
    almost nothing at the k-th distance. Of classes with equal votes, the one with the nearest
    neighbour wins, and then the first of `classes_`. `class_weight="balanced"` gives a rare class
    as many votes in all as a common one.

    >>> KNeighborsClassifier(3).fit([[1], [2], [4], [9]], list("aabb")).predict_one([4])
    'a'
    """

    _heads = (Vote,)

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        metric: str | Metric = "euclidean",
        weights: str = "uniform",
        class_weight: str | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.weights = weights
        self.class_weight = class_weight
        self.n_jobs = n_jobs

    @notes_arrays
    def fit(self, X: Any, y: Any = None) -> KNeighborsClassifier:
        """Keep and index the rows."""
        check_choice("class_weight", self.class_weight, (None, "balanced"))
        data, target = with_target(check_table(X, cells=resolve(self.metric).cells), y, CLASSES)
        k, classes = check_voters(self.n_neighbors, self.weights, len(data)), target.classes or []
        counts = Counter(target.values if self.class_weight else ())
        class_weights = [1 / counts[label] for label in classes if counts]
        return self._keep_rows(data, target, Vote(classes, k, self.weights, class_weights))


class KNeighborsRegressor(_Knn, Regressor):
    """Predict an amount as the mean of the k nearest rows' amounts, with any that tie.

    With a `trend` of 1, each neighbour is first corrected for how it differs from the query, as a
    valuer adjusts the prices of comparable houses. 0.5 makes half of that correction.

    >>> KNeighborsRegressor(2).fit([[1], [2], [4]], [10, 20, 40]).predict_one([3.5])
    30.0
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        metric: str | Metric = "euclidean",
        weights: str = "uniform",
        trend: float = 0.0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.weights = weights
        self.trend = trend
        self.n_jobs = n_jobs

    @notes_arrays
    def fit(self, X: Any, y: Any = None, *, fold: Fold | None = None) -> KNeighborsRegressor:
        """Keep and index the rows. Any trend is learned from `fold`, if that is given."""
        share, trend = check_number("trend", self.trend), None
        data, target = with_target(check_table(X, cells=resolve(self.metric).cells), y, AMOUNTS)
        k = check_voters(self.n_neighbors, self.weights, len(data))
        if share:
            fold = fold or training_set(data, target).whole
            trend = fold.shared(discriminant_axes).stretched(share * fold.training.deviation)
        return self._keep_rows(
            data, target, Average(k, self.weights, trend, least_amount(target.values))
        )
