"""Rank models by their scores on rows that they were not fitted on, and report on the best."""

from __future__ import annotations

from argparse import Namespace

from ...reading.functions import read_csv, read_like
from ...selection.scores import R_SQUARED
from ...storage import save
from ...support.text import table_lines
from ...workflows.comparing import evaluate, report_plot
from ...workflows.preparing import columns_for
from .. import arguments
from ..arguments import in_flags, reading_options
from ..inputs import model_options, source_of
from ..output import print_table, say
from ..rows import save_figure
from ..terminal import remark


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    parser.add_argument("more", metavar="FILE", nargs="*", help="more files with the same columns")
    split = parser.add_mutually_exclusive_group()
    split.add_argument("--test", metavar="FILE", help="test on this file (default: folds of FILE)")
    split.add_argument(
        "--ordered", action="store_true", help="do not shuffle, as for a time series"
    )
    parser.add_argument("-o", "--output", metavar="MODEL", help="save the winner in this file")
    arguments.add_learning(parser)
    arguments.add_svg(parser, axes=False)
    arguments.add_format(parser)


def run(args: Namespace) -> None:
    options, settings = {"task": "auto", **reading_options(args)}, model_options(args)
    data, test = read_csv(list(map(source_of, [args.file, *args.more])), **options), None
    if args.test:
        is_named = args.metric or args.scale
        like = (
            columns_for(data, settings.get("metric", "euclidean"))
            if is_named
            else data.with_all_columns()
        )
        test = read_like(source_of(args.test), like, **options)
    report = evaluate(data, test=test, ordered=args.ordered, task=args.task, **settings)
    if args.output:
        save(report.model, args.output)
        remark(f"saved {args.output}")
    if args.svg:
        save_figure(report_plot(report), args.svg)
    if args.format == "table":
        for part in report.sections(in_flags):
            for line in [part] if isinstance(part, str) else table_lines(*part):
                say("table", line)
        return
    name = "r2" if report.measure == R_SQUARED else "accuracy"
    print_table(args.format, ["model", "metric", "scale", name, "spread"], report.ranking)
    for line in [f"{report.measure} {report.method}", *report.sentences(in_flags)]:
        remark(line)
