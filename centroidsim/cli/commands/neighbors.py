"""List the rows of FILE that are most like one of its rows, or like a VECTOR."""

from argparse import Namespace
from typing import Any

from ...data.columns import distinct_names
from ...data.dataset import Dataset
from ...errors import CentroidsimError, listing
from ...index import Neighbor
from ...reading.functions import read_queries, read_rows
from ...workflows.preparing import columns_for, default_metric
from ...workflows.searching import nearest_rows, typed_query
from .. import arguments
from ..arguments import given, reading_options
from ..inputs import metric_name, source_of
from ..output import print_table
from ..rows import axes_of, called, identity, identity_header, save_figure
from ..terminal import remark
lazy from ...plot.points import neighbors_plot

_MOST_COLUMNS_TO_SHOW = 8


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    add = parser.add_argument
    add(
        "vector",
        metavar="VECTOR",
        nargs="?",
        help="such as 5.1,3.4,1.5,0.2 or mass=4500,island=Biscoe, or some words",
    )
    add("--name", help="start from the row with this name")
    add("--row", type=int, metavar="N", help="start from this row, counted from 0")
    add(
        "--queries", metavar="FILE", help="answer each row of this file, by the columns that it has"
    )
    add("-k", type=int, help="how many rows to list (default: 5)")
    arguments.add_metric(parser, "robust, or euclidean with --scale")
    arguments.add_scale(parser)
    arguments.add_svg(parser)
    arguments.add_jobs(parser)
    arguments.add_format(parser)


def run(args: Namespace) -> None:
    if len(given(args, "vector", "name", "row", "queries")) != 1:
        raise CentroidsimError("give one of a VECTOR, --name NAME, --row N or --queries FILE")
    if args.queries and args.svg:
        raise CentroidsimError("--svg draws one query, and not a file of them")
    named, options = args.metric and metric_name(args.metric), reading_options(args)
    table = read_rows(source_of(args.file), **options)
    data = columns_for(table, metric := default_metric(named, args.scale, table))
    whole = table.with_text() if table.extras and not (named or args.scale) else data
    assert data.source and whole.source
    queries: list[Any]
    if args.queries:
        asked = read_queries(source_of(args.queries), data, whole, **options)
        queries = [dict(zip(asked.feature_names or (), row)) for row in asked]
    elif args.vector:
        queries, title = [typed_query(args.vector, data, whole)], args.vector.strip()
    else:
        row = (
            data.row_numbered(args.row) if args.name is None else data.row_named(args.name.strip())
        )
        queries, title = [row], called(data, row)
        remark(
            f"starting from {title}: {listing([*data[row], *([data.y[row]] if data.y else [])])}"
        )
    found = nearest_rows(table, queries, args.k, metric=named, scale=args.scale)
    if args.svg:
        if not isinstance(queries[0], (int, list)):
            raise CentroidsimError("--svg draws numbers and categories, and not text")
        start = data[queries[0]] if isinstance(queries[0], int) else queries[0]
        title = f"Nearest to {title}, by {metric} distance"
        save_figure(
            neighbors_plot(data, start, found[0], title=title, **axes_of(data, args)), args.svg
        )
    is_text = not all(isinstance(query, (int, list)) for query in queries[:1])
    _print_rows(
        args.format, _shown(data, whole) if is_text else data, found, numbered=bool(args.queries)
    )


def _shown(data: Dataset, whole: Dataset) -> Dataset:
    """The table with its text, but for the column that already names the rows."""
    own = data.layout.titles()
    titles = zip(whole.layout.titles(), zip(*whole.X))
    return whole.select(
        [
            at
            for at, (title, cells) in enumerate(titles)
            if title in own or list(cells) != data.names
        ]
    )


def _print_rows(style: str, data: Dataset, found: list[list[Neighbor]], numbered: bool) -> None:
    names = data.layout.titles()
    names = names if len(names) <= _MOST_COLUMNS_TO_SHOW or style != "table" else []
    rows = []
    for query, neighbors in enumerate(found):
        for row, distance in neighbors:
            cells = data[row][: len(names)]
            if style == "table":
                cells = [f"{cell:.12g}" if isinstance(cell, float) else cell for cell in cells]
            rows.append([*[query] * numbered, *identity(data, row), distance, *cells])
    ours = [*["query"] * numbered, *identity_header(data), "distance"]
    print_table(style, ours + distinct_names(names + ours)[: len(names)], rows, places=6)
