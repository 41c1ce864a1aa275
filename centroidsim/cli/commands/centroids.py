"""Print the average of each class in FILE."""

from __future__ import annotations

from argparse import Namespace

from ...models.centroid import NearestCentroid
from .. import arguments, preparing
from ..inputs import open_data
from ..output import print_table


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    arguments.add_scale(parser)
    arguments.add_format(parser)


def run(args: Namespace) -> None:
    model = NearestCentroid()
    with open_data(args) as table:
        steps = preparing.fit_file(table, model, args, hint=False)
    names = preparing.feature_names(table.plan.schema, steps)
    rows = zip(model.classes_, model.class_count_, model.centroids_)
    print_table(args.format, ["class", "rows", *names], [[label, n, *c] for label, n, c in rows])
