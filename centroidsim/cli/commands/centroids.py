"""Print the average of each class in FILE."""

from argparse import Namespace

from ...workflows.classifying import class_averages
from .. import arguments
from ..arguments import reading_options
from ..inputs import source_of
from ..output import print_table


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    arguments.add_scale(parser)
    arguments.add_format(parser)


def run(args: Namespace) -> None:
    model, names = class_averages(source_of(args.file), args.scale, **reading_options(args))
    rows = zip(model.classes_, model.class_count_, model.centroids_)
    print_table(args.format, ["class", "rows", *names], [[label, n, *c] for label, n, c in rows])
