"""List the rows of FILE that are most like one of its rows, or like a VECTOR."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from ...data.dataset import Dataset
from ...errors import CentroidsimError, listing
from ...reading.functions import read_rows
from ...reading.vector import parse_vector
from ...search.index import Neighbor
from ...workflows.preparing import columns_for, one_through
from ...workflows.searching import nearest_rows, row_numbered
from .. import arguments
from ..arguments import reading_options
from ..inputs import metric_name, source_of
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
    metric = metric_name(args.metric)
    data = columns_for(read_rows(source_of(args.file), **reading_options(args)), metric)
    assert data.source
    row = None if args.row is None else row_numbered(data, args.row)
    query: Any = parse_vector(args.vector, data.source) if row is None else row
    found = nearest_rows(data, query, args.k, metric=metric, scale=args.scale)
    if row is not None:
        query, called = data[row], data.where(row)
        remark(f"starting from {called}: {listing([*query, *identity(data, row)[2:]])}")
    else:
        called = args.vector.strip()
    if args.svg:
        from ...plot.points import neighbors_plot

        shown, axes, steps = drawable(data, args.x, args.y)
        title = f"Nearest to {called}, by {metric} distance"
        point = one_through(steps, query)
        save_figure(neighbors_plot(shown, point, found, title=title, **axes), args.svg)
    _print_rows(args.format, data, found)


def _print_rows(style: str, data: Dataset, found: list[Neighbor]) -> None:
    names = data.layout.titles()
    names = names if len(names) <= _MOST_COLUMNS_TO_SHOW or style != "table" else []
    rows = []
    for row, distance in found:
        cells = data[row][: len(names)]
        if style == "table":
            cells = [f"{cell:.12g}" if isinstance(cell, float) else cell for cell in cells]
        rows.append([*identity(data, row), distance, *cells])
    print_table(style, [*identity_header(data), "distance", *names], rows, places=6)
