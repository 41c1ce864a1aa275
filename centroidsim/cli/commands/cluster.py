"""Find groups of rows in FILE: by k-means with -k, or by density (DBSCAN) with --eps."""

from argparse import Namespace
from collections import Counter
from typing import Any

from ...averages import present
from ...data.columns import distinct_names
from ...data.dataset import Dataset
from ...data.labels import in_order
from ...errors import CentroidsimError, brief
from ...estimators.dbscan import NOISE
from ...reading.functions import read_rows
from ...workflows.clustering import Clustering, cluster
from .. import arguments
from ..arguments import given, reading_options
from ..inputs import model_options, source_of
from ..output import print_table, say
from ..rows import axes_of, called, identity, identity_header, save_figure
lazy from ...plot.figure import stacked
lazy from ...plot.points import scatter
lazy from ...plot.results import score_plot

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
    arguments.add_metric(parser, "robust, or euclidean with --scale or a number for --eps")
    arguments.add_scale(parser)
    arguments.add_svg(parser)
    arguments.add_jobs(parser)
    arguments.add_format(parser)
    parser.epilog = (
        "With --format csv or json, each row is written back with its cluster; -1 is noise."
    )


def run(args: Namespace) -> None:
    if args.k is not None and args.min_samples is not None:
        raise CentroidsimError("--min-samples is for --eps")
    k, eps = _number("-k", args.k, int), _number("--eps", args.eps, float)
    options = {**model_options(args), **given(args, "min_samples")}
    data = read_rows(
        source_of(args.file), keep_cells=args.format != "table", **reading_options(args)
    )
    found = cluster(data, n_clusters=k, eps=eps, random_state=args.seed, **options)
    if args.svg:
        _draw(found, args)
    say(args.format, found.summary)
    if not found.is_real:
        say(args.format, "There is no real structure: the rows do not fall into separate groups.")
    say(args.format)
    if args.format == "table":
        _print_segments(found, data)
    else:
        _print_rows(args.format, found, data)


def _draw(found: Clustering, args: Namespace) -> None:
    legend = {segment.cluster: segment.marks.split("; ") for segment in found.segments}
    axes = axes_of(found.data, args)
    figures = [scatter(found.data, found.labels, title=found.summary, legend=legend, **axes)]
    if found.silhouettes:
        figures.append(
            score_plot(found.silhouettes, y_name="silhouette", title="How many clusters?")
        )
    save_figure(stacked(figures), args.svg)


def _print_segments(found: Clustering, data: Dataset) -> None:
    """Each cluster's size, its count of each label, its most typical row, and what marks it."""
    labels = data.y or []
    sizes, pairs = Counter(found.labels), Counter(zip(found.labels, labels))
    most = min(_MOST_LABELS_TO_SHOW, max(3, len(labels) // 2))
    shown = in_order(present(labels)) if len(set(labels)) <= most else []
    lines: list[tuple[Any, ...]] = [
        (s.cluster, s.cluster, called(data, s.typical_row), s.marks) for s in found.segments
    ]
    lines += [
        (c, name, None, None) for c, name in ((NOISE, "noise"), (None, "no values")) if c in sizes
    ]
    rows = [
        [name, sizes[c], *(pairs[c, label] for label in shown), *rest] for c, name, *rest in lines
    ]
    print_table("table", ["cluster", "rows", *shown, "most typical", "what marks it"], rows)


def _print_rows(style: str, found: Clustering, data: Dataset) -> None:
    """Each row's cluster, and then the row as the file has it."""
    assert data.source and data.cells
    ours = [*identity_header(data), "cluster"]
    titles = [str(data.source.key(at)) for at in range(data.source.width)]
    # Where a name is taken, the file's column is the one that gets the trailing _.
    header = ours + distinct_names(titles + ours)[: len(titles)]
    rows = ([*identity(data, at), label, *data.cells[at]] for at, label in enumerate(found.labels))
    print_table(style, header, rows)


def _number(flag: str, text: str | None, kind: Any) -> Any:
    try:
        return text if text in (None, "auto") else kind(text)
    except ValueError:
        wanted = "a whole number" if kind is int else "a number"
        raise CentroidsimError(f"{flag} must be {wanted} or auto; got {brief(text)}") from None
