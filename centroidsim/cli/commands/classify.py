"""Measure each VECTOR against FILE's class averages, by angle, Euclidean and Manhattan."""

from __future__ import annotations

from argparse import Namespace
from math import degrees
from typing import Any, NamedTuple

from ...data.cells import Row
from ...errors import CentroidsimError, listing
from ...models.centroid import NearestCentroid
from .. import arguments, preparing
from ..inputs import metric_name, open_data, parse_vector
from ..output import figure, print_table, say

_MOST_COLUMNS_TO_SHOW = 8


class _Result(NamedTuple):
    """One metric's value for each class, and its verdict."""

    values: dict[Any, float]
    verdict: Any


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    parser.add_argument("vectors", metavar="VECTOR", nargs="+", help="such as 5.1,3.4,1.5,0.2")
    parser.add_argument("--show-work", action="store_true", help="print the arithmetic")
    arguments.add_metric(parser, "angle, euclidean and manhattan")
    arguments.add_scale(parser)
    arguments.add_model(parser)
    arguments.add_format(parser)


def run(args: Namespace) -> None:
    preparing.refuse_unused_flags(args)
    if args.show_work and (args.model == "knn" or args.metric):
        raise CentroidsimError(
            "--show-work explains the usual table; leave out --model and --metric"
        )
    metrics = [metric_name(args.metric)] if args.metric else ["angle", "euclidean", "manhattan"]
    with open_data(args) as table:
        vectors = [parse_vector(text, table) for text in args.vectors]
        if args.model == "knn":
            data, steps = preparing.prepared(table.read(), table, args, metrics[0])
            models = [preparing.classifier("knn", metric, args).fit(data) for metric in metrics]
        else:
            means = NearestCentroid(args.metric or "euclidean")
            steps = preparing.fit_file(table, means, args)
            models = [NearestCentroid(m).fit(means.centroids_, means.classes_) for m in metrics]
    queries = [preparing.one_through(steps, vector) for vector in vectors]
    results = [
        {m: _measure(model, query) for m, model in zip(metrics, models)} for query in queries
    ]
    texts = [text.strip() for text in args.vectors]
    if args.format != "table":
        _print_records(args, texts, results, models[0])
    for at, (text, query, result) in enumerate(zip(texts, queries, results)):
        if args.format == "table":
            _print_verdicts(text, result, models[0], first=at == 0)
        if args.show_work:
            from ..arithmetic import show_work

            for line in show_work(query, models[0].centroids_, models[0].classes_):
                say(args.format, line)


def _measure(model: Any, query: Row) -> _Result:
    if not isinstance(model, NearestCentroid):
        values = dict(zip(model.classes_, model.predict_proba([query])[0]))
    elif model.metric == "angle":
        values = {label: degrees(angle) for label, angle in model.distances(query).items()}
    else:
        values = model.distances(query)
    return _Result(values, model.predict_one(query))


def _heading(metric: str, model: Any) -> str:
    if not isinstance(model, NearestCentroid):
        return f"{metric} (vote)"
    return "angle (degrees)" if metric == "angle" else metric


def _print_verdicts(text: str, result: dict[str, _Result], model: Any, first: bool) -> None:
    header = ["class", *(_heading(metric, model) for metric in result)]
    rows = [[label, *(r.values[label] for r in result.values())] for label in model.classes_]
    if isinstance(model, NearestCentroid) and model.n_features_in_ <= _MOST_COLUMNS_TO_SHOW:
        header.insert(1, "average")
        for row, centroid in zip(rows, model.centroids_):
            row.insert(1, ", ".join(map(figure, centroid)))
    for line in [f"vector {text}", ""] if first else ["", f"vector {text}", ""]:
        say("table", line)
    print_table("table", header, rows)
    say("table")
    for metric, (values, verdict) in result.items():
        tied = [label for label in values if label != verdict and values[label] == values[verdict]]
        tie = f" (a tie with {listing(tied)})" if tied else ""
        say("table", f"nearest by {metric}: {verdict}{tie}")


def _print_records(
    args: Namespace, texts: list[str], results: list[dict[str, _Result]], model: Any
) -> None:
    metrics = list(results[0])
    header = [
        "vector",
        "class",
        *(_heading(m, model) for m in metrics),
        *(f"nearest by {m}" for m in metrics),
    ]
    rows = [
        [
            text,
            label,
            *(r.values[label] for r in result.values()),
            *(r.verdict for r in result.values()),
        ]
        for text, result in zip(texts, results)
        for label in model.classes_
    ]
    print_table(args.format, header, rows)
