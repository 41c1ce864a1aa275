"""Measuring how good a classifier is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..data.cells import ANY, as_list
from ..data.checks import check_table, labelled
from ..data.columns import pick
from ..data.labels import accuracy, check_comparable, check_labels, in_order
from ..errors import CentroidsimError, brief
from ..models.base import clone
from .splitting import folds

MAX_CLASSES = 5_000


def accuracy_score(y_true: Any, y_pred: Any) -> float:
    """The share of predictions that are right. None, for no answer, counts as wrong.

    >>> accuracy_score(["a", "a", "b", "b"], ["a", "a", "a", None])
    0.5
    """
    return accuracy(*_paired(y_true, y_pred))


def confusion_matrix(y_true: Any, y_pred: Any, *, labels: Any = None) -> list[list[int]]:
    """Counts with the true class in rows and the predicted class in columns.

    Both follow `labels`, which defaults to all of them, sorted, and then None if it occurs.

    >>> confusion_matrix(["a", "a", "b"], ["a", "a", "a"])
    [[2, 0], [1, 0]]
    """
    truth, predicted = _paired(y_true, y_pred)
    check_comparable(set(truth), set(predicted))
    order = labels_of(truth, predicted) if labels is None else as_list(labels, "labels", "a list")
    if len(order) > MAX_CLASSES:
        raise CentroidsimError(f"{len(order):,} classes is past the limit of {MAX_CLASSES:,}")
    counts = Counter(zip(truth, predicted))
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
    """The accuracy on each of `cv` folds, of a copy of the model fitted on the other rows.

    Each fold has its share of each class. Unshuffled, it is one stretch of the class's rows.
    """
    if isinstance(model, type) or not hasattr(model, "score"):
        raise CentroidsimError(
            f"expected a classifier, such as NearestCentroid(); got {brief(model)}"
        )
    data, labels = labelled(check_table(X, cells=ANY), y)
    data.y = labels
    refuse_one_class(labels)
    scores = []
    for train, test in folds(labels, cv, shuffle, random_state):
        fitted = clone(model).fit(data.take(train), pick(labels, train))
        scores.append(accuracy_score(pick(labels, test), fitted.predict(data.take(test))))
    return scores


def _paired(y_true: Any, y_pred: Any) -> tuple[list[Any], list[Any]]:
    truth = check_labels(y_true, gaps=True)
    predicted = check_labels(y_pred, len(truth), gaps=True)
    known = [row for row, label in enumerate(truth) if label is not None]
    if not known:
        raise CentroidsimError("no row has a true label")
    return pick(truth, known), pick(predicted, known)
