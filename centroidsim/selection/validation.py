"""`cross_val_score`, for any model that can be fitted again."""

from typing import Any

from ..core.heads import Outcome
from ..data.cells import as_list
from ..data.checks import rows_for
from ..data.dataset import Dataset
from ..data.target import AMOUNTS, CLASSES, measure_for
from ..errors import CentroidsimError, brief, check_count
from ..estimators.base import clone
from ..estimators.pipeline import cells_of, steps_of
from ..estimators.predictors import Regressor
from ..features.dependence import arranged, with_groups
from ..features.folds import assign_folds
from ..features.training import Fold, TrainingSet
from ..reading.tasks import with_target
from .candidate import Candidate
from .scores import refuse_one_class
from .trials import cross_predict


def cross_val_score(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    groups: Any = None,
    cv: int = 5,
    shuffle: bool = True,
    random_state: int | None = 0,
) -> list[float]:
    """The accuracy or R squared on each of `cv` folds, of a copy fitted on the other rows.

    Each fold has its share of each class. Unshuffled, it is one stretch of the class's rows.
    Rows with the same item in `groups` stay in one fold.
    """
    if isinstance(model, type) or not hasattr(model, "score"):
        raise CentroidsimError(
            f"expected a classifier, such as NearestCentroid(); got {brief(model)}"
        )
    is_amounts = isinstance(steps_of(model)[-1], Regressor)
    data = with_groups(rows_for(X, cells_of(model)), groups)
    data, target = arranged(*with_target(data, y, AMOUNTS if is_amounts else CLASSES))
    refuse_one_class(target.values)
    folds = assign_folds(
        data,
        target,
        check_count("cv", cv, least=2, rows=len(data)),
        not shuffle or data.in_time_order,
        random_state,
    )
    trials = cross_predict([[_Copy(model)]], TrainingSet(data, target, folds)).raise_any_failure()
    return trials.scores_by_group(trials.fair_predictions(), measure_for(is_amounts))


class _Copy(Candidate):
    """A fresh copy of a model, which need not be one of ours."""

    def __init__(self, model: Any) -> None:
        self._model = model

    def fit(self, fold: Fold, data: Dataset) -> Any:
        return clone(self._model).fit(data[:], data.y)

    def outcome(self, fitted: Any, data: Dataset) -> Outcome:
        return Outcome(as_list(fitted.predict(data[:]), "the predictions", "a list"), [])
