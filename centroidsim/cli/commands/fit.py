"""Fit a classifier on FILE, and save it with what `predict` needs to read more files like it."""

from __future__ import annotations

from argparse import Namespace

from ...errors import listing
from ...storage import save
from ...workflows.fitting import fit_csv
from .. import arguments
from ..arguments import reading_options
from ..inputs import model_options, source_of
from ..terminal import remark


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    parser.add_argument(
        "-o", "--output", metavar="MODEL", required=True, help="the JSON file to write"
    )
    arguments.add_model(parser)
    arguments.add_metric(parser)
    arguments.add_scale(parser)
    parser.add_argument(
        "--max-distance",
        type=float,
        metavar="D",
        help="give no answer beyond D from every centroid",
    )


def run(args: Namespace) -> None:
    model = fit_csv(source_of(args.file), **model_options(args), **reading_options(args))
    save(model, args.output)
    remark(f"saved {args.output}, with the classes {listing(model.classes_)}")
