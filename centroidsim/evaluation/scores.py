"""Measuring how good a classifier is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import compress
from operator import eq
from typing import Any

from ..averages import commonest, mean_and_deviation, present
from ..data.cells import ANY, as_list
from ..data.checks import check_table, labelled
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import accuracy, check_comparable, check_labels, grouped, in_order, r_squared
from ..data.weights import check_weights
from ..errors import CentroidsimError, brief, check_choice
from ..models.base import clone
from ..models.pipeline import steps_of
from ..models.predictors import Regressor
from ..reading.tasks import with_amounts
from .splitting import folds

MAX_CLASSES = 5_000


def accuracy_score(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """The share of predictions that are right. None, for no answer, counts as wrong.

    >>> accuracy_score(["a", "a", "b", "b"], ["a", "a", "a", None])
    0.5
    """
    return accuracy(*_paired(y_true, y_pred, sample_weight))


def recalls(truth: Sequence[Any], predicted: Sequence[Any]) -> dict[Any, float]:
    """For each class in `truth`, the share of its rows that were predicted right.

    With the arguments swapped, this gives each class's precision.
    """
    rows, right = Counter(truth), Counter(compress(truth, map(eq, truth, predicted)))
    return {label: right[label] / rows[label] for label in in_order(present(rows))}


def balanced_accuracy(truth: Sequence[Any], predicted: Sequence[Any]) -> float:
    """The mean of the classes' recalls."""
    found = recalls(truth, predicted)
    return sum(found.values()) / len(found)


ACCURACY, BALANCED, R_SQUARED = "accuracy", "balanced accuracy", "R\u00b2"
SCORERS: dict[str, Callable[[Sequence[Any], Sequence[Any]], float]] = {
    ACCURACY: accuracy,
    BALANCED: balanced_accuracy,
    R_SQUARED: r_squared,
}


def measure_for(amounts: bool, scoring: str | None = None) -> str:
    """Which of `SCORERS` suits the labels and the user's choice."""
    check_choice("scoring", scoring, (None, "accuracy", "balanced"))
    if amounts and scoring:
        raise CentroidsimError("amounts are scored by R squared", "leave out {scoring}")
    return R_SQUARED if amounts else BALANCED if scoring == "balanced" else ACCURACY


def shown_score(measure: str, score: float) -> str:
    """A share as a percentage, and R squared as it is."""
    return f"{score:.3f}" if measure == R_SQUARED else f"{score:.1%}"


def score_in_words(measure: str, score: float, baseline: float) -> str:
    """A score beside its baseline, as the end of a sentence."""
    guess = "the mean" if measure == R_SQUARED else "the commonest class"
    return (
        f"on held-out rows its {measure} is {shown_score(measure, score)}, against a baseline of "
        f"{shown_score(measure, baseline)} for always guessing {guess}"
    )


def usual_label(labels: Sequence[Any], amounts: bool) -> Any:
    """The baseline's one answer: the mean amount, or the commonest class."""
    return mean_and_deviation(labels)[0] if amounts else commonest(labels)


def held_out_predictions(
    model: Any, data: Dataset, amounts: bool, most: int, random_state: int | None
) -> tuple[list[Any], ...]:
    """For about `most` held-out rows: their labels, a refitted model's, and the baseline's."""
    labels = data.y or []
    refuse_one_class(labels)
    count = min(len(data), max(5, len(data) // most))
    truth: list[Any] = []
    predicted: list[Any] = []
    usual: list[Any] = []
    for train, test in folds(
        [0] * len(data) if amounts else labels, count, not data.in_time_order, random_state
    ):
        truth += pick(labels, test)
        predicted += clone(model).fit(data.share(train)).predict(data.share(test))
        usual += [usual_label(pick(labels, train), amounts)] * len(test)
        if len(truth) >= most:
            break
    return truth, predicted, usual


def confusion_matrix(
    y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None
) -> list[list[Any]]:
    """Counts with the true class in rows and the predicted class in columns.

    Both follow `labels`, which defaults to all of them, sorted, and then None if it occurs.

    >>> confusion_matrix(["a", "a", "b"], ["a", "a", "a"])
    [[2, 0], [1, 0]]
    """
    truth, predicted, weights = _paired(y_true, y_pred, sample_weight)
    check_comparable(set(truth), set(predicted))
    order = labels_of(truth, predicted) if labels is None else as_list(labels, "labels", "a list")
    if len(order) > MAX_CLASSES:
        raise CentroidsimError(f"{len(order):,} classes is past the limit of {MAX_CLASSES:,}")
    counts: dict[Any, Any] = Counter(zip(truth, predicted))
    if weights:
        counts = {
            pair: sum(found) for pair, found in grouped(weights, zip(truth, predicted)).items()
        }
    return [[counts.get((true, guess), 0) for guess in order] for true in order]


def labels_of(truth: list[Any], predicted: list[Any]) -> list[Any]:
    """The default order of a confusion matrix."""
    answers = in_order(label for label in truth + predicted if label is not None)
    return answers + [None] * (None in predicted)


def refuse_one_class(labels: Sequence[Any]) -> None:
    """Refuse to score rows that all have one label, which any model would get right."""
    if len(set(labels)) == 1:
        raise CentroidsimError(
            f"every row has the label {brief(labels[0])}, so there is nothing to tell apart",
            "add rows of another class, or choose another column with {label}",
        )


def cross_val_score(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    cv: int = 5,
    shuffle: bool = True,
    random_state: int | None = 0,
) -> list[float]:
    """The accuracy or R squared on each of `cv` folds, of a copy fitted on the other rows.

    Each fold has its share of each class. Unshuffled, it is one stretch of the class's rows.
    """
    if isinstance(model, type) or not hasattr(model, "score"):
        raise CentroidsimError(
            f"expected a classifier, such as NearestCentroid(); got {brief(model)}"
        )
    data, numeric = check_table(X, cells=ANY), isinstance(steps_of(model)[-1], Regressor)
    data, labels = with_amounts(data, y) if numeric else labelled(data, y)
    data.y = labels
    refuse_one_class(labels)
    scores = []
    for train, test in folds([0] * len(labels) if numeric else labels, cv, shuffle, random_state):
        fitted = clone(model).fit(data.take(train), pick(labels, train))
        predicted = as_list(fitted.predict(data.take(test)), "the predictions", "a list")
        scores.append(SCORERS[measure_for(numeric)](pick(labels, test), predicted))
    return scores


def _paired(
    y_true: Any, y_pred: Any, sample_weight: Any
) -> tuple[list[Any], list[Any], list[float] | None]:
    truth = check_labels(y_true, gaps=True)
    predicted = check_labels(y_pred, len(truth), gaps=True)
    weights = check_weights(sample_weight, len(truth))
    known = [row for row, label in enumerate(truth) if label is not None]
    if not known or (weights and not any(pick(weights, known))):
        raise CentroidsimError("no row has a true label")
    return pick(truth, known), pick(predicted, known), weights and pick(weights, known)
