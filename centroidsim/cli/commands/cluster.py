"""Find groups of rows in FILE: by k-means with -k, or by density (DBSCAN) with --eps."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from typing import Any

from ...averages import present
from ...data.labels import in_order
from ...errors import CentroidsimError, brief
from ...models.dbscan import NOISE
from ...reading.functions import read_rows
from ...workflows.clustering import cluster
from .. import arguments
from ..arguments import given, reading_options
from ..inputs import model_options, source_of
from ..output import print_table, say
from ..rows import drawable, identity, identity_header, save_figure

_MOST_LABELS_TO_SHOW = 50


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    method = parser.add_mutually_exclusive_group(required=True)
    method.add_argument("-k", help="the number of clusters, or auto")
    method.add_argument("--eps", metavar="E", help="the radius of a neighbourhood, or auto")
    parser.add_argument(
        "--min-samples",
        type=int,
        metavar="N",
        help="with --eps, the rows that make one dense (default: 5)",
    )
    parser.add_argument(
        "--seed", type=int, default=0, help="for the starts of k-means (default: 0)"
    )
    arguments.add_metric(parser)
    arguments.add_scale(parser)
    arguments.add_svg(parser)
    arguments.add_jobs(parser)
    arguments.add_format(parser)
    parser.epilog = "With --format csv or json, the result is each row's cluster; -1 is noise."


def run(args: Namespace) -> None:
    if args.k is not None and args.min_samples is not None:
        raise CentroidsimError("--min-samples is for --eps")
    k, eps = _number("-k", args.k, int), _number("--eps", args.eps, float)
    options = {**model_options(args), **given(args, "min_samples")}
    data = read_rows(source_of(args.file), **reading_options(args))
    found = cluster(data, n_clusters=k, eps=eps, random_state=args.seed, **options)
    if args.svg:
        from ...plot.points import scatter

        shown, axes, _ = drawable(data, args.x, args.y)
        save_figure(scatter(shown, found.labels, title=found.summary, **axes), args.svg)
    say(args.format, "; ".join(filter(None, [found.summary, found.details])))
    say(args.format)
    if args.format == "table":
        _print_sizes(found.labels, data.y or [])
    else:
        rows = ([*identity(data, row), label] for row, label in enumerate(found.labels))
        print_table(args.format, [*identity_header(data), "cluster"], rows)


def _number(flag: str, text: str | None, kind: Any) -> Any:
    try:
        return text if text in (None, "auto") else kind(text)
    except ValueError:
        wanted = "a whole number" if kind is int else "a number"
        raise CentroidsimError(f"{flag} must be {wanted} or auto; got {brief(text)}") from None


def _print_sizes(clusters: list[Any], labels: list[Any]) -> None:
    """Each cluster's size and, if the file has labels, how many rows it holds of each."""
    sizes, pairs = Counter(clusters), Counter(zip(clusters, labels))
    shown = in_order(present(labels)) if len(set(labels)) <= _MOST_LABELS_TO_SHOW else []
    others = {NOISE: "noise", None: "no values"}
    order = [*sorted(sizes.keys() - others), *(cluster for cluster in others if cluster in sizes)]
    rows = [[others.get(c, c), sizes[c], *(pairs[c, label] for label in shown)] for c in order]
    print_table("table", ["cluster", "rows", *shown], rows)
