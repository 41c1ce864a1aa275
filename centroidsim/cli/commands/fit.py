"""Choose and fit a model on FILE, and save it with what `predict` needs to read files like it."""

from __future__ import annotations

import json
from argparse import Namespace

from ...errors import CentroidsimError, listing
from ...reading.sources import Source
from ...selection.scores import R_SQUARED
from ...storage import load, save
from ...workflows.fitting import fit_csv
from .. import arguments
from ..arguments import reading_options
from ..inputs import metric_name, model_options, source_of
from ..output import print_table
from ..terminal import remark


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    parser.add_argument("more", metavar="FILE", nargs="*", help="more files with the same columns")
    parser.add_argument("-o", "--output", metavar="MODEL", help="the JSON file to write")
    parser.add_argument(
        "--update", metavar="MODEL", help="add the rows to this model, and save it again or to -o"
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
    sources = list(map(source_of, [args.file, *args.more]))
    if args.update:
        return _update(args, sources)
    if not args.output:
        raise CentroidsimError("say where to save the model", "add -o MODEL")
    fitted = fit_csv(sources, **model_options(args), **reading_options(args))
    save(fitted.model, args.output)
    facts = {"model": fitted.description, "score": fitted.score, "baseline": fitted.baseline}
    if args.format == "json":
        print(json.dumps({**facts, "measure": fitted.measure}))
    elif args.format == "csv":
        print_table("csv", [*facts, "measure"], [[*facts.values(), fitted.measure]])
    else:
        remark(str(fitted))
    classes = fitted.model.classes_ if fitted.measure not in ("", R_SQUARED) else None
    remark(f"saved {args.output}" + (f", with the classes {listing(classes)}" if classes else ""))


def _update(args: Namespace, sources: list[Source]) -> None:
    from ...workflows.updating import update_csv

    if model_options(args).keys() - {"metric"}:
        raise CentroidsimError(
            "--update keeps the model's settings", "leave the others out, or fit again"
        )
    model = load(args.update, metric=args.metric and metric_name(args.metric))
    save(update_csv(model, sources, **reading_options(args)), args.output or args.update)
    remark(f"saved {args.output or args.update}, with the new rows added")
