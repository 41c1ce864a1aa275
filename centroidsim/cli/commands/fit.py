"""Choose and fit a model on FILE, and save it with what `predict` needs to read files like it."""

from __future__ import annotations

import json
from argparse import Namespace

from ...errors import listing
from ...storage import save
from ...workflows.fitting import fit_csv
from .. import arguments
from ..arguments import reading_options
from ..inputs import model_options, source_of
from ..output import print_table
from ..terminal import remark


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    parser.add_argument(
        "-o", "--output", metavar="MODEL", required=True, help="the JSON file to write"
    )
    arguments.add_learning(parser)
    parser.add_argument(
        "--max-distance",
        type=float,
        metavar="D",
        help="leave the prediction empty when the nearest centroid is more than D away",
    )
    arguments.add_format(parser)


def run(args: Namespace) -> None:
    fitted = fit_csv(source_of(args.file), **model_options(args), **reading_options(args))
    save(fitted.model, args.output)
    facts = {"model": fitted.description, "score": fitted.score, "baseline": fitted.baseline}
    if args.format == "json":
        print(json.dumps({**facts, "measure": fitted.measure}))
    elif args.format == "csv":
        print_table("csv", [*facts, "measure"], [[*facts.values(), fitted.measure]])
    else:
        remark(str(fitted))
    classes = getattr(fitted.model, "classes_", None)
    remark(f"saved {args.output}" + (f", with the classes {listing(classes)}" if classes else ""))
