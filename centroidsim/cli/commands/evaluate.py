"""Rank models, metrics and scalings by their accuracy on rows that they were not fitted on."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Any

from ...data.dataset import Dataset
from ...errors import CentroidsimError, counted
from ...evaluation.scores import accuracy_score, confusion_matrix, labels_of
from ...evaluation.splitting import folds
from ...metrics import resolve
from ...reading.convert import Schema
from ...reading.table import Table
from ...support.progress import report
from .. import arguments, preparing
from ..inputs import metric_name, open_data, read_data
from ..output import print_table, say
from ..terminal import progress_line

_FOLDS = 5
_MOST_CLASSES_TO_SHOW = 50

Setup = tuple[str, str, str]
"""A model, a metric and a scaling."""


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    split = parser.add_mutually_exclusive_group()
    split.add_argument(
        "--test", metavar="FILE", help="test on this file (default: 5 folds of FILE)"
    )
    split.add_argument(
        "--ordered", action="store_true", help="do not shuffle, as for a time series"
    )
    arguments.add_model(parser, "both")
    arguments.add_metric(parser, "euclidean, manhattan and cosine")
    arguments.add_scale(parser, "all three")
    arguments.add_format(parser)


def run(args: Namespace) -> None:
    if args.model:
        preparing.refuse_unused_flags(args)
    data, table = read_data(args)
    schema = table.plan.schema
    method, splits = _splits(data, table, args)
    setups = _setups(schema, args)
    truth: list[Any] = []
    baseline: list[Any] = []
    predictions: dict[Setup, list[Any]] = {setup: [] for setup in setups}
    failures: dict[Setup, str] = {}
    for fold, (train, test) in enumerate(splits, 1):
        truth += test.y or []
        baseline += [Counter(train.y or []).most_common(1)[0][0]] * len(test)
        for setup, outcome in _try_each(list(predictions), train, test, schema, args, fold):
            if isinstance(outcome, str):
                failures[setup] = outcome
                del predictions[setup]
            else:
                predictions[setup] += outcome
    progress_line.task = ""
    if not predictions:
        raise CentroidsimError(next(iter(failures.values())))
    scores = {setup: accuracy_score(truth, found) for setup, found in predictions.items()}
    ranked = sorted(scores, key=lambda setup: -scores[setup])
    rows: list[list[Any]] = [[*setup, scores[setup]] for setup in ranked]
    rows.append(["majority baseline", None, None, accuracy_score(truth, baseline)])
    say(args.format, f"accuracy {method}")
    say(args.format)
    if args.format == "table":
        rows = [[*row[:3], f"{row[3]:8.2%}"] for row in rows]
    print_table(args.format, ["model", "metric", "scale", "accuracy"], rows)
    for at, (setup, problem) in enumerate(failures.items()):
        if at == 0:
            say(args.format)
        say(args.format, f"cannot run {', '.join(setup)}: {arguments.in_flags(problem)}")
    if args.format == "table":
        _print_confusion(ranked[0], truth, predictions[ranked[0]])


def _splits(
    data: Dataset, table: Table, args: Namespace
) -> tuple[str, Iterator[tuple[Dataset, Dataset]]]:
    if args.test:
        with open_data(args, name=args.test, like=table) as other:
            test = other.read()
        return f"on the {counted(len(test), 'row')} of {args.test}", iter([(data, test)])
    if len(data) < 2:
        raise CentroidsimError("one row cannot be split into training and test rows")
    ordered, count = args.ordered or table.plan.roles.has_timestamp, min(_FOLDS, len(data))
    how = "shuffled and stratified"
    if ordered:
        how = "split in order" + ("" if args.ordered else " because the file has a timestamp")
    parts = folds(data.y or [], count, not ordered, random_state=0)
    return f"over {count} folds, {how}", ((data.take(a), data.take(b)) for a, b in parts)


def _setups(schema: Schema, args: Namespace) -> list[Setup]:
    all_text = len(schema.text) == len(schema.features)
    metrics = ["euclidean", *(["hamming", "jaccard"] if all_text else ["manhattan"]), "cosine"]
    if args.metric:
        metrics = [metric_name(args.metric)]
        resolve(metrics[0])
    scales = (
        ["none"] if all_text else [args.scale] if args.scale else ["none", "minmax", "standard"]
    )
    models = [args.model] if args.model else ["centroid", "knn"]
    return [(model, metric, scale) for scale, model, metric in product(scales, models, metrics)]


def _try_each(
    setups: list[Setup], train: Dataset, test: Dataset, schema: Schema, args: Namespace, fold: int
) -> Iterator[tuple[Setup, list[Any] | str]]:
    """Each setup's predictions, or why it cannot run. Scalers see only the training rows."""
    ready: dict[str, list[Dataset]] = {}
    for setup in setups:
        model, metric, scale = setup
        progress_line.task = f"fold {fold}, {model}, {metric}, {scale}: "
        report("fitting")
        try:
            if scale not in ready:
                steps = [
                    step.fit(train) for step in preparing.transformers(schema, scale, "ignore")
                ]
                ready = {scale: [preparing.through(steps, part) for part in (train, test)]}
            fitted = preparing.classifier(model, metric, args).fit(ready[scale][0])
            yield setup, fitted.predict(ready[scale][1])
        except CentroidsimError as problem:
            yield setup, str(problem)


def _print_confusion(setup: Setup, truth: list[Any], predicted: list[Any]) -> None:
    labels = labels_of(truth, predicted)
    say("table")
    say("table", "best: --model {} --metric {} --scale {}".format(*setup))
    if len(labels) > _MOST_CLASSES_TO_SHOW:
        say("table", f"there are too many classes ({len(labels):,}) to print a confusion matrix")
        return
    say("table", "confusion matrix, with the true class in rows and the prediction in columns:")
    say("table")
    counts = confusion_matrix(truth, predicted)
    print_table("table", ["", *labels], [[label, *row] for label, row in zip(labels, counts)])
