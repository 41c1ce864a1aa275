"""Ranking models, metrics and scalings by their accuracy on rows that they were not fitted on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from ..data.cells import ANY
from ..data.checks import check_table, labelled
from ..data.dataset import Dataset
from ..data.labels import check_overlap
from ..errors import CentroidsimError, counted
from ..evaluation.scores import accuracy_score, refuse_one_class
from ..evaluation.splitting import folds
from ..metrics import resolve
from ..support.progress import tracked
from .preparing import textbook_classifier, through, transformers

_FOLDS = 5


class Setup(NamedTuple):
    """One way to classify."""

    model: str
    metric: str
    scale: str


class Comparison(NamedTuple):
    """`scores` is in order, best first, and `predictions` are the best setup's."""

    method: str
    scores: dict[Setup, float]
    baseline: float
    failures: dict[Setup, CentroidsimError]
    truth: list[Any]
    predictions: list[Any]


def evaluate(
    data: Dataset,
    *,
    test: Dataset | None = None,
    ordered: bool = False,
    model: str | None = None,
    metric: str | None = None,
    scale: str | None = None,
    n_neighbors: int | None = None,
    weights: str | None = None,
) -> Comparison:
    """Score each setup on `test`, or else over five folds. Other arguments narrow the search."""
    data, labels = labelled(check_table(data, cells=ANY), None)
    refuse_one_class(labels)
    if test is not None:
        test, tested = labelled(check_table(test, data.layout, ANY), None)
        check_overlap(tested, labels)
    if model:
        textbook_classifier(model, "euclidean", n_neighbors, weights)
    method, splits = _splits(data, test, ordered)
    truth: list[Any] = []
    baseline: list[Any] = []
    predictions: dict[Setup, list[Any]] = {
        setup: [] for setup in _setups(data, model, metric, scale)
    }
    failures = {}
    for train, held_out in splits:
        truth += held_out.y or []
        baseline += [Counter(train.y or []).most_common(1)[0][0]] * len(held_out)
        ready: dict[str, list[Dataset]] = {}
        for setup in tracked(list(predictions), "comparing"):
            try:
                way = setup.scale + " text" * resolve(setup.metric).compares_text
                if way not in ready:
                    steps = [
                        step.fit(train) for step in transformers(train, setup.scale, setup.metric)
                    ]
                    ready = {way: [through(steps, part) for part in (train, held_out)]}
                knn = (n_neighbors, weights) if setup.model == "knn" else (None, None)
                fitted = textbook_classifier(setup.model, setup.metric, *knn).fit(ready[way][0])
                predictions[setup] += fitted.predict(ready[way][1])
            except CentroidsimError as error:
                failures[setup] = error
                del predictions[setup]
    if not predictions:
        raise next(iter(failures.values()))
    scores = {setup: accuracy_score(truth, found) for setup, found in predictions.items()}
    ranked = dict(sorted(scores.items(), key=lambda pair: -pair[1]))
    best = predictions[next(iter(ranked))]
    return Comparison(method, ranked, accuracy_score(truth, baseline), failures, truth, best)


def _splits(
    data: Dataset, test: Dataset | None, ordered: bool
) -> tuple[str, Iterator[tuple[Dataset, Dataset]]]:
    if test is not None:
        return f"on {counted(len(test), 'row')} kept for testing", iter([(data, test)])
    if len(data) < 2:
        raise CentroidsimError("one row cannot be split into training and test rows")
    count, how = min(_FOLDS, len(data)), "shuffled and stratified"
    if ordered or data.in_time_order:
        how = "split in order" + ("" if ordered else " because the file has a timestamp")
    parts = folds(data.y or [], count, not (ordered or data.in_time_order), random_state=0)
    return f"over {count} folds, {how}", ((data.take(a), data.take(b)) for a, b in parts)


def _setups(data: Dataset, model: str | None, metric: str | None, scale: str | None) -> list[Setup]:
    all_text = not data.numeric_columns()
    metrics = ["euclidean", *(["hamming", "jaccard"] if all_text else ["manhattan"]), "cosine"]
    if metric:
        resolve(metric)
    scales = ["none"] if all_text else [scale] if scale else ["none", "minmax", "standard"]
    choices = product(
        scales, [model] if model else ["centroid", "knn"], [metric] if metric else metrics
    )
    return [Setup(model, metric, scale) for scale, model, metric in choices]
