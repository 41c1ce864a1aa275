"""Write every row of FILE with the model's prediction, its distance and a status."""

import os
from argparse import Namespace

from ...averages import present
from ...core.memory import Neighbors
from ...data.notation import is_number
from ...errors import CentroidsimError, counted
from ...estimators.pipeline import model_of
from ...storage import load
from ...workflows.checking import BatchCheck
from ...workflows.predicting import predict_csv, takes_one_text, typed_row
from .. import arguments
from ..arguments import given, in_flags, reading_options
from ..inputs import metric_name, source_of
from ..output import Printer
from ..rows import save_figure
from ..terminal import alert, remark
lazy from ...plot.results import reason_plot


def configure(parser: arguments.Parser) -> None:
    parser.add_argument("model_file", metavar="MODEL", help="a file written by fit")
    arguments.add_file(parser, roles=False)
    parser.add_argument("--max-distance", type=float, metavar="D", help="give no answer beyond D")
    parser.add_argument(
        "--metric", metavar="MODULE:FUNCTION", help="your own metric, if fit had one"
    )
    parser.add_argument(
        "--explain", action="store_true", help="add the columns that decided each answer"
    )
    parser.add_argument(
        "--class",
        dest="chance_of",
        metavar="NAME",
        help="add this class's chance, to rank the rows by",
    )
    parser.add_argument(
        "--svg", metavar="OUT", help="with --explain, draw the first answer's reason as bars"
    )
    parser.add_argument(
        "--strict",
        action="store_true",
        help="exit with status 3 for a bad or wild row, or if the data has changed",
    )
    arguments.add_jobs(parser)
    arguments.add_format(parser)
    parser.epilog = (
        "FILE may be one row, such as 170,7,Bus or height=170. A pipe is answered line by line."
    )


def run(args: Namespace) -> int:
    if args.svg and not args.explain:
        raise CentroidsimError("--svg draws a reason", "add {explain}")
    model = load(args.model_file, metric=args.metric and metric_name(args.metric))
    options = {**given(args, "max_distance", "explain", "chance_of"), **reading_options(args)}
    is_typed = not os.path.exists(args.file) and (
        not {",", ";", "="}.isdisjoint(args.file)
        or is_number(args.file)
        or (" " in args.file and takes_one_text(model))
    )
    source = typed_row(model, args.file) if is_typed else source_of(args.file)
    check, printer = BatchCheck(model, args.max_distance is not None), None
    try:
        for names, cells, answers, errors in predict_csv(model, source, check=check, **options):
            for row, error in errors.items():
                answers["status"][row] += f": {in_flags(error)}"
            if args.explain:
                reasons = answers["because"]
                answers["because"] = [reason and reason.because for reason in reasons]
                if isinstance(model_of(model).memory, Neighbors):
                    answers["nearest"] = [reason and reason.nearest for reason in reasons]
                for reason in present(reasons)[: bool(args.svg)]:
                    save_figure(reason_plot(reason), args.svg)
                    args.svg = None
            printer = printer or Printer(args.format, [*names, *answers])
            printer.write_columns([*cells, *answers.values()])
    finally:
        if printer:
            printer.close()
    statuses, problems = check.statuses, check.problems() if args.strict else check.changes()
    counts = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    more = [f"and {len(problems) - 5:,} more"] * (len(problems) > 5)
    summary = "; ".join(
        [f"{counted(sum(statuses.values()), 'row')}: {counts}", *problems[:5], *more]
    )
    (alert if args.strict and problems else remark)(summary)
    return 3 if args.strict and problems else 0
