"""Rank models by their scores on rows that they were not fitted on, and report on the best."""

from argparse import Namespace

from ...data.target import R_SQUARED
from ...errors import CentroidsimError, counted
from ...estimators.pipeline import steps_of
from ...estimators.predictors import Clusterer
from ...evaluation.report import columns_in_words
from ...reading.functions import read_csv, read_like
from ...selection.describing import columns_that_matter
from ...selection.settings import Settings
from ...selection.texts import with_useful_columns
from ...storage import load, save
from ...support.files import holds_model
from ...support.text import table_lines
from ...workflows.checking import score_csv
from ...workflows.comparing import evaluate, report_plot
from ...workflows.fitting import Fitted
from ...workflows.preparing import columns_for
from .. import arguments
from ..arguments import in_flags, reading_options
from ..inputs import metric_name, model_options, source_of
from ..output import print_facts, print_table, say
from ..rows import save_figure
from ..terminal import remark


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    parser.add_argument("more", metavar="FILE", nargs="*", help="more files with the same columns")
    parser.add_argument("--test", metavar="FILE", help="test on this file (default: folds of FILE)")
    parser.add_argument("-o", "--output", metavar="MODEL", help="save the winner in this file")
    arguments.add_learning(parser)
    arguments.add_svg(parser, axes=False)
    arguments.add_format(parser)
    parser.epilog = "FILE may also be a saved model, which is then described, or scored on --test."


def run(args: Namespace) -> None:
    if holds_model(args.file):
        return _of_saved(args)
    if args.test and args.ordered:
        raise CentroidsimError("--ordered is not allowed with --test, which needs no folds")
    options, settings = {"task": "auto", **reading_options(args)}, model_options(args)
    data, test = read_csv(list(map(source_of, [args.file, *args.more])), **options), None
    if args.test:
        is_named = args.metric or args.scale or args.window
        like = (
            columns_for(data, settings.get("metric", "euclidean"))
            if is_named
            else with_useful_columns(data, Settings(max_bytes=args.max_bytes), None)
        )
        test = read_like(source_of(args.test), like, **options)
    report = evaluate(data, test=test, task=args.task, **settings)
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


def _of_saved(args: Namespace) -> None:
    if model_options(args).keys() - {"metric"} or args.more or args.output or args.svg:
        raise CentroidsimError("a saved model is evaluated as it is", "give only --test FILE")
    model = load(args.file, metric=args.metric and metric_name(args.metric))
    fitted = Fitted.of(model)
    if args.test:
        fitted = score_csv(model, source_of(args.test), **reading_options(args))
    columns = [] if isinstance(steps_of(model)[-1], Clusterer) else columns_that_matter(model)
    if not print_facts(args.format, fitted, columns=dict(columns), rows=fitted.rows_held):
        sentence = (
            str(fitted).replace("; on held-out rows", f"; on {args.test}")
            if args.test
            else str(fitted)
        )
        held = counted(fitted.rows_held, "training row") if fitted.rows_held else "no training rows"
        for line in [sentence, *columns_in_words(columns), f"It holds {held}."]:
            say("table", line)
