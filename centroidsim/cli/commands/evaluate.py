"""Rank models, metrics and scalings by their accuracy on rows that they were not fitted on."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from ...evaluation.scores import confusion_matrix, labels_of
from ...reading.functions import read_csv, read_like
from ...workflows.comparing import Comparison, evaluate
from .. import arguments
from ..arguments import in_flags, reading_options
from ..inputs import model_options, source_of
from ..output import print_table, say

_MOST_CLASSES_TO_SHOW = 50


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
    options = reading_options(args)
    data = read_csv(source_of(args.file), **options)
    test = read_like(source_of(args.test), data, **options) if args.test else None
    result = evaluate(data, test=test, ordered=args.ordered, **model_options(args))
    rows: list[list[Any]] = [[*setup, score] for setup, score in result.scores.items()]
    rows.append(["majority baseline", None, None, result.baseline])
    say(args.format, f"accuracy {result.method}")
    say(args.format)
    if args.format == "table":
        rows = [[*row[:3], f"{row[3]:8.2%}"] for row in rows]
    print_table(args.format, ["model", "metric", "scale", "accuracy"], rows)
    if result.failures:
        say(args.format)
    for setup, error in result.failures.items():
        say(args.format, f"cannot run {', '.join(setup)}: {in_flags(error)}")
    if args.format == "table":
        _print_confusion(result)


def _print_confusion(result: Comparison) -> None:
    labels = labels_of(result.truth, result.predictions)
    say("table")
    say("table", "best: --model {} --metric {} --scale {}".format(*next(iter(result.scores))))
    if len(labels) > _MOST_CLASSES_TO_SHOW:
        say("table", f"there are too many classes ({len(labels):,}) to print a confusion matrix")
        return
    say("table", "confusion matrix, with the true class in rows and the prediction in columns:")
    say("table")
    counts = confusion_matrix(result.truth, result.predictions)
    print_table("table", ["", *labels], [[label, *row] for label, row in zip(labels, counts)])
