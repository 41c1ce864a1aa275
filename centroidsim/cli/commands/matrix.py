"""Print the distance, or the similarity, between every pair of rows in FILE."""

from __future__ import annotations

import sys
from argparse import Namespace

from ...data.columns import pick
from ...data.dataset import Dataset
from ...search.pairwise import pairwise_distances, similarity_matrix
from .. import arguments, preparing
from ..inputs import metric_name, read_data, refuse_overwriting
from ..output import print_table
from ..rows import identity, identity_header, save_figure


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    parser.add_argument("--similarity", action="store_true", help="print 1 - distance")
    arguments.add_metric(parser, "euclidean, or cosine with --similarity")
    arguments.add_scale(parser)
    arguments.add_svg(parser, axes=False)
    arguments.add_format(parser)


def run(args: Namespace) -> None:
    refuse_overwriting(args.svg, args.file)
    metric = metric_name(args.metric, "cosine" if args.similarity else "euclidean")
    raw, table = read_data(args, labelled=False)
    data, _ = preparing.prepared(raw, table, args, metric)
    matrix = (similarity_matrix if args.similarity else pairwise_distances)(data, metric=metric)
    if args.svg:
        _draw(
            matrix,
            data,
            f"1 - {metric} distance" if args.similarity else f"{metric} distance",
            args.svg,
        )
        if args.format == "table" and sys.stdout.isatty():
            return
    header = [*identity_header(data), *range(len(data))]
    print_table(
        args.format, header, (identity(data, at) + row for at, row in enumerate(matrix)), places=6
    )


def _draw(matrix: list[list[float]], data: Dataset, value: str, path: str) -> None:
    from ...plot.heat import heatmap

    labels, axis = data.y, "row"
    if labels:
        order = sorted(range(len(data)), key=labels.__getitem__)
        matrix, labels = [pick(matrix[row], order) for row in order], pick(labels, order)
        axis = f"rows, grouped by {data.label_name or 'label'}"
    title = f"All pairs of {len(data):,} rows"
    save_figure(
        heatmap(matrix, labels, title=title, x_name=axis, y_name=axis, value_name=value), path
    )
