"""Choose and fit a model on FILE, and save it with what `predict` needs to read files like it."""

from argparse import Namespace

from ...data.target import R_SQUARED
from ...errors import CentroidsimError, counted, listing
from ...reading.sources import Source
from ...selection.scores import shown_score
from ...storage import load, save
from ...support.files import only_writer
from ...workflows.fitting import Fitted, fit_csv
from .. import arguments
from ..arguments import reading_options
from ..inputs import metric_name, model_options, source_of
from ..output import print_facts
from ..terminal import remark
lazy from ...workflows.updating import updated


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
    if not print_facts(args.format, fitted):
        remark(str(fitted))
    classes = fitted.model.classes_ if fitted.measure not in ("", R_SQUARED) else None
    remark(
        f"saved {args.output}"
        + (f", with the classes {listing(classes)}" if classes else "")
        + _holding(fitted)
    )


def _update(args: Namespace, sources: list[Source]) -> None:
    if model_options(args).keys() - {"metric"}:
        raise CentroidsimError(
            "--update keeps the model's settings", "leave the others out, or fit again"
        )
    output = args.output or args.update
    with only_writer(output):
        model = load(args.update, metric=args.metric and metric_name(args.metric))
        fitted = updated(model, sources, **reading_options(args))
        save(fitted.model, output)
    if not print_facts(args.format, fitted) and fitted.score is not None:
        remark(
            f"Before it learned from the new rows, its {fitted.measure} on them was "
            f"{shown_score(fitted.measure, fitted.score)}."
        )
    remark(f"saved {output}, with the new rows added{_holding(fitted)}")


def _holding(fitted: Fitted) -> str:
    return f"; the file holds {counted(fitted.rows_held, 'training row')}" * bool(fitted.rows_held)
