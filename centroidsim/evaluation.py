"""Measuring how good a classifier or a clustering is."""

from __future__ import annotations

from collections import Counter
from math import fsum, ulp
from typing import Any

from .cells import ANY, as_list
from .columns import pick
from .dataset import admit, admit_labels
from .errors import CentroidsimError, brief, check_count
from .labels import accuracy, check_comparable, check_labels, grouped, in_order
from .metrics import Metric, resolve
from .models.base import clone
from .progress import tracked
from .search.methods import finder_for, scan_for
from .splitting import folds

MAX_CLASSES = 5_000
_EPS_SAMPLE = 2_000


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

    Folds are stratified when shuffled, and otherwise contiguous, as a time series needs.
    """
    if isinstance(model, type) or not hasattr(model, "score"):
        raise CentroidsimError(
            f"expected a classifier, such as NearestCentroid(); got {brief(model)}"
        )
    data = admit(X, cells=ANY)
    data.y = labels = admit_labels(data, y)
    scores = []
    for train, test in folds(labels, cv, shuffle, random_state):
        fitted = clone(model).fit(data.take(train), pick(labels, train))
        scores.append(accuracy_score(pick(labels, test), fitted.predict(data.take(test))))
    return scores


def silhouette_score(X: Any, labels: Any, *, metric: str | Metric = "euclidean") -> float:
    """From -1 to 1: how much nearer rows are to their own cluster than to the next.

    Every label is a cluster, -1 included. A row that is alone in its cluster scores 0.

    >>> silhouette_score([[0], [0], [4], [4]], [0, 0, 1, 1])
    1.0
    """
    distance = resolve(metric)
    data = admit(X, cells=distance.cells)
    clusters = list(grouped(data.X, admit_labels(data, labels)).values())
    if not 2 <= len(clusters) < len(data):
        raise CentroidsimError(
            f"a silhouette needs from 2 to {len(data) - 1} clusters; got {len(clusters)}"
        )
    scans = [scan_for(rows, distance) for rows in clusters]
    members = [(own, at) for own in scans if len(own.rows) > 1 for at in range(len(own.rows))]
    scores = []
    for own, at in tracked(members, "silhouette"):
        row = own.rows[at]
        near = own.distances(row)
        del near[at]
        inside = _mean(near)
        outside = min(_mean(scan.distances(row)) for scan in scans if scan is not own)
        scores.append((outside - inside) / (max(inside, outside) or 1.0))
    return fsum(scores) / len(data)


def suggest_eps(X: Any, *, min_samples: int = 5, metric: str | Metric = "euclidean") -> float:
    """An `eps` for DBSCAN: the knee of the sorted distances at which rows become core rows."""
    distance = resolve(metric)
    rows = admit(X, cells=distance.cells).X
    k = max(check_count("min_samples", min_samples, rows=len(rows)), min(2, len(rows)))
    finder = finder_for(rows, distance)
    sample = tracked(rows[:: 1 + len(rows) // _EPS_SAMPLE], "choosing eps")
    reaches = sorted(finder.nearest(row, k)[-1][0] for row in sample)
    # The last 1% are left out, or one far outlier would flatten the rest of the curve.
    reaches = [reach for reach in reaches[: len(reaches) - len(reaches) // 100] if reach > 0]
    if not reaches:
        # Nearly every row has enough exact copies, so any radius short of another row will do.
        gaps = [gap for gap in scan_for(rows, distance).distances(rows[0]) if gap > 0]
        return max(min(gaps, default=2.0) / 2, ulp(0.0))
    slope = (reaches[-1] - reaches[0]) / max(1, len(reaches) - 1)
    knee = reaches[max(range(len(reaches)), key=lambda at: slope * at - reaches[at])]
    # On evenly spaced data many rows sit a hair above the knee, and they are not noise.
    return max(reach for reach in reaches if reach <= knee * 1.1)


def _paired(y_true: Any, y_pred: Any) -> tuple[list[Any], list[Any]]:
    truth = check_labels(y_true)
    predicted = check_labels(y_pred, len(truth), abstain=True)
    return truth, predicted


def _mean(values: list[float]) -> float:
    return fsum(values) / len(values)
