"""Print the distance, or the similarity, between every pair of rows in FILE."""

import sys
from argparse import Namespace

from ...data.columns import pick
from ...data.dataset import Dataset
from ...reading.functions import read_rows
from ...support.progress import tracked
from ...workflows.preparing import default_metric
from ...workflows.searching import table_matrix
from .. import arguments
from ..arguments import reading_options
from ..inputs import metric_name, source_of
from ..output import print_table
from ..rows import identity, identity_header, save_figure
lazy from ...plot.heat import heatmap

_MOST_NAMES_TO_DRAW = 35


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    parser.add_argument("--similarity", action="store_true", help="print 1 - distance")
    arguments.add_metric(parser, "euclidean, or cosine with --similarity")
    arguments.add_scale(parser)
    arguments.add_svg(parser, axes=False)
    arguments.add_format(parser)


def run(args: Namespace) -> None:
    data = read_rows(source_of(args.file), **reading_options(args))
    usual = "text" if default_metric(None, args.scale, data) == "text" else None
    metric = metric_name(args.metric, usual or ("cosine" if args.similarity else "euclidean"))
    matrix = table_matrix(data, metric=metric, scale=args.scale, similarity=args.similarity)
    if args.svg:
        _draw(matrix, data, f"{'1 - ' * args.similarity}{metric} distance", args.svg)
        if args.format == "table" and sys.stdout.isatty():
            return
    rows = (identity(data, at) + row for at, row in enumerate(tracked(matrix, "writing")))
    names = data.names or []
    is_named = names and all(names) and len(set(names)) == len(names) and args.format == "table"
    print_table(
        args.format,
        [*identity_header(data), *(names if is_named else map(data.number_of, range(len(data))))],
        rows,
        places=6,
    )


def _draw(matrix: list[list[float]], data: Dataset, value: str, path: str) -> None:
    labels, axis = data.y and [label or "no label" for label in data.y], "row"
    if labels:
        order = sorted(range(len(data)), key=labels.__getitem__)
        matrix, labels = [pick(matrix[row], order) for row in order], pick(labels, order)
        axis = f"rows, grouped by {data.label_name or 'label'}"
    if data.names and (len(data) <= _MOST_NAMES_TO_DRAW or not labels):
        labels = [data.names[row] or "" for row in (order if labels else range(len(data)))]
    title = f"All pairs of {len(data):,} rows"
    save_figure(
        heatmap(matrix, labels, title=title, x_name=axis, y_name=axis, value_name=value), path
    )
