"""Measuring how good some predictions are."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import compress
from operator import eq
from typing import Any

from ..averages import present
from ..data.cells import as_list
from ..data.columns import pick
from ..data.labels import accuracy, check_comparable, check_labels, grouped, in_order, r_squared
from ..data.target import ACCURACY, BALANCED, R_SQUARED, check_weights
from ..errors import CentroidsimError, brief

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


def area_under_curve(truth: Sequence[bool], scores: Sequence[float]) -> float | None:
    """The AUC: how often a true row has a higher score than a false one. A tie counts as half."""
    others = sorted(score for score, is_true in zip(scores, truth) if not is_true)
    wins = [bisect_left(others, x) + bisect_right(others, x) for x in compress(scores, truth)]
    return sum(wins) / (2 * len(wins) * len(others)) if wins and others else None


SCORERS: dict[str, Callable[[Sequence[Any], Sequence[Any]], float]] = {
    ACCURACY: accuracy,
    BALANCED: balanced_accuracy,
    R_SQUARED: r_squared,
}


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
