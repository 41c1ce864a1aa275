"""Checking, ordering and comparing class labels."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import compress
from math import fsum
from operator import eq, mul
from typing import Any

from ..errors import CentroidsimError, brief, counted
from .cells import as_list, gaps_as_none, is_gap, is_hashable, to_builtin


def check_labels(y: Any, count: int | None = None, *, gaps: bool = False) -> list[Any]:
    """A checked copy of `count` labels. With `gaps`, None may stand for no label or no answer."""
    if hasattr(y, "columns") and getattr(y, "shape", ())[1:] == (1,):
        y = y.iloc[:, 0] if hasattr(y, "iloc") else y[getattr(y, "column_names", y.columns)[0]]
    labels = as_list(y, "the labels", "a list with one label for each row")
    if count is not None and len(labels) != count:
        raise CentroidsimError(f"got {counted(len(labels), 'label')} for {counted(count, 'row')}")
    if not labels:
        raise CentroidsimError("there are no labels")
    with suppress(TypeError):
        if all(type(label) in (str, int) or (gaps and label is None) for label in set(labels)):
            return labels
    labels = list(map(to_builtin, gaps_as_none(labels) if hasattr(y, "dtype") else labels))
    # A table of one column, such as frame[["kind"]], has a list for each row.
    if hasattr(y, "dtype") and all(type(label) is list and len(label) == 1 for label in labels):
        return check_labels(gaps_as_none([label for (label,) in labels]), gaps=gaps)
    for row, label in enumerate(labels):
        if not is_hashable(label):
            raise CentroidsimError(
                f"row {row} has the label {brief(label)}", "use one hashable value, such as text"
            )
        if is_gap(label) and not (gaps and label is None):
            raise CentroidsimError(
                f"row {row} has no label ({label!r})", "drop the row or label it"
            )
    return labels


def in_order[T](values: Iterable[T]) -> list[T]:
    """The distinct values, in `sort`'s order."""
    return sort(dict.fromkeys(values))


def sort[T](values: Iterable[T]) -> list[T]:
    """The values in an order that does not depend on the order in which they came."""
    items: list[Any] = list(values)
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=repr)


def grouped[T](items: Iterable[T], labels: Iterable[Any]) -> dict[Any, list[T]]:
    """The items that carry each label."""
    groups = defaultdict(list)
    for item, label in zip(items, labels):
        groups[label].append(item)
    return dict(groups)


def check_comparable(truth: Iterable[Any], predicted: Iterable[Any]) -> None:
    """Refuse text on one side and numbers on the other, which could only ever score 0."""
    ours, theirs = ({isinstance(v, str): v for v in s if v is not None} for s in (truth, predicted))
    if ours and theirs and ours.keys().isdisjoint(theirs):
        raise CentroidsimError(
            f"the true labels look like {brief(*ours.values())} but the predictions like "
            f"{brief(*theirs.values())}",
            "make both text, or both numbers",
        )


def check_overlap(truth: Iterable[Any], known: Iterable[Any]) -> None:
    """Refuse test labels of which none was met in training, since that could only score 0."""
    tested, trained = in_order(truth), in_order(known)
    check_comparable(tested, trained)
    if set(tested).isdisjoint(trained):
        raise CentroidsimError(
            f"no test label is among the training labels: one is {brief(tested[0])}, where "
            f"training has {brief(trained[0])}",
            "spell the labels in the same way in both",
        )


def accuracy(
    truth: Sequence[Any], predicted: Sequence[Any], weights: Sequence[float] | None = None
) -> float:
    """The share of checked predictions that are right, or of their weight."""
    check_comparable(set(truth), set(predicted))
    if weights:
        return fsum(compress(weights, map(eq, truth, predicted))) / fsum(weights)
    right: int = sum(map(eq, truth, predicted))
    return right / len(truth)


def r_squared(
    truth: Sequence[float],
    predicted: Sequence[float | None],
    weights: Sequence[float] | None = None,
) -> float:
    """One less the squared error as a share of the variance. No answer counts as the mean."""
    size, weights = max(map(abs, truth)) or 1.0, weights or [1.0] * len(truth)
    values = [value / size for value in truth]
    mean = fsum(map(mul, weights, values)) / fsum(weights)
    guesses = (mean if guess is None else guess / size for guess in predicted)
    error = fsum(w * (value - guess) ** 2 for w, value, guess in zip(weights, values, guesses))
    variance = fsum(w * (value - mean) ** 2 for w, value in zip(weights, values))
    return 1 - error / variance if variance else float(error < 1e-24)
