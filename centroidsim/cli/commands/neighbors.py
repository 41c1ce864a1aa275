"""List the rows of FILE that are most like one of its rows, or like a VECTOR."""

from __future__ import annotations

from argparse import Namespace

from ...errors import CentroidsimError, listing
from ...search.index import NeighborIndex
from .. import arguments, preparing
from ..inputs import metric_name, parse_vector, read_data, refuse_overwriting
from ..output import print_table
from ..rows import drawable, identity, identity_header, save_figure
from ..terminal import remark

_MOST_COLUMNS_TO_SHOW = 8


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    parser.add_argument("vector", metavar="VECTOR", nargs="?", help="such as 5.1,3.4,1.5,0.2")
    parser.add_argument("--row", type=int, metavar="N", help="start from this row, counted from 0")
    parser.add_argument("-k", type=int, help="how many rows to list (default: 5)")
    arguments.add_metric(parser)
    arguments.add_scale(parser)
    arguments.add_svg(parser)
    arguments.add_format(parser)


def run(args: Namespace) -> None:
    if (args.row is None) == (args.vector is None):
        raise CentroidsimError("give either a VECTOR or --row N")
    refuse_overwriting(args.svg, args.file)
    metric = metric_name(args.metric)
    raw, table = read_data(args, labelled=False)
    data, steps = preparing.prepared(raw, table, args, metric)
    # One query does not repay building anything.
    index = NeighborIndex(data, metric, method="scan")
    k = max(1, min(5, len(data) - (args.vector is None))) if args.k is None else args.k
    if args.vector is None:
        found = index.nearest_to_row(args.row, k)
        query, called = raw[args.row], raw.where(args.row)
        remark(f"starting from {called}: {listing([*query, *identity(raw, args.row)[2:]])}")
    else:
        query, called = parse_vector(args.vector, table), args.vector.strip()
        found = index.nearest(preparing.one_through(steps, query), k)
    if args.svg:
        from ...plot.points import neighbors_plot

        shown, axes, steps = drawable(raw, table, args)
        point = preparing.one_through(steps, query)
        title = f"Nearest to {called}, by {metric} distance"
        save_figure(neighbors_plot(shown, point, found, title=title, **axes), args.svg)
    names = table.plan.schema.feature_names()
    names = names if len(names) <= _MOST_COLUMNS_TO_SHOW or args.format != "table" else []
    rows = []
    for row, distance in found:
        cells = raw[row][: len(names)]
        if args.format == "table":
            cells = [cell if isinstance(cell, str) else f"{cell:.12g}" for cell in cells]
        rows.append([*identity(raw, row), distance, *cells])
    print_table(args.format, [*identity_header(raw), "distance", *names], rows, places=6)
