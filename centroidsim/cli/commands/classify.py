"""Measure each VECTOR against FILE's class averages, by angle, Euclidean and Manhattan."""

from argparse import Namespace

from ...errors import CentroidsimError, brief, listing
from ...support.text import figure, short
from ...workflows.classifying import Classified, Verdict, classify_csv
from .. import arguments
from ..arguments import reading_options
from ..inputs import model_options, source_of
from ..output import print_table, say
from ..rows import axes_of, save_figure
lazy from ..arithmetic import show_work

_MOST_COLUMNS_TO_SHOW = 8


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    parser.add_argument("vectors", metavar="VECTOR", nargs="+", help="such as 5.1,3.4,1.5,0.2")
    parser.add_argument("--show-work", action="store_true", help="print the arithmetic")
    arguments.add_metric(parser, "angle, euclidean and manhattan")
    arguments.add_scale(parser)
    arguments.add_model(parser)
    arguments.add_svg(parser)
    arguments.add_format(parser)


def run(args: Namespace) -> None:
    if args.show_work and args.metric and args.model != "knn":
        raise CentroidsimError("--show-work explains the usual table", "leave out --metric")
    texts = [text.strip() for text in args.vectors]
    result = classify_csv(
        source_of(args.file), texts, **model_options(args), **reading_options(args)
    )
    if args.format != "table":
        _print_records(args.format, texts, result)
    for at, text in enumerate(texts):
        if args.format == "table":
            _print_verdicts(text, result, at)
        for line in show_work(result, at) if args.show_work else ():
            say(args.format, line)
    if args.svg:
        save_figure(result.plot(**axes_of(result.rows, args)), args.svg)


def _headings(result: Classified) -> list[str]:
    if result.averages is None:
        return [f"{metric} (vote)" for metric in result.verdicts[0]]
    return ["angle (degrees)" if metric == "angle" else metric for metric in result.verdicts[0]]


def _print_verdicts(text: str, result: Classified, at: int) -> None:
    header, verdicts = ["class", *_headings(result)], result.verdicts[at]
    rows = [
        [
            label,
            *(
                "undefined" if v.values[label] is None else v.values[label]
                for v in verdicts.values()
            ),
        ]
        for label in result.classes
    ]
    if result.averages and len(result.averages[0]) <= _MOST_COLUMNS_TO_SHOW:
        header.insert(1, "average")
        for row, average in zip(rows, result.averages):
            row.insert(
                1, ", ".join(figure(x) if isinstance(x, float) else short(x) for x in average)
            )
    for line in ["", f"vector {text}", ""][at == 0 :]:
        say("table", line)
    print_table("table", header, rows)
    say("table")
    for metric, verdict in verdicts.items():
        say("table", f"nearest by {metric}: {_winner(verdict)}")
    if result.deciding:
        verb = "decides" if len(result.deciding) == 1 else "decide"
        columns = " and ".join(f"column {brief(key)}" for key in result.deciding)
        say("table")
        say(
            "table",
            f"{columns} all but {verb} those distances, so here every column has an equal say:",
        )
        for metric, verdict in result.standardized[at].items():
            say("table", f"after standardising, nearest by {metric}: {_winner(verdict)}")


def _winner(verdict: Verdict) -> str:
    values, winner = verdict
    if winner is None:
        return "undefined"
    tied = [label for label in values if label != winner and values[label] == values[winner]]
    return f"{winner}" + (f" (a tie with {listing(tied)})" if tied else "")


def _print_records(style: str, texts: list[str], result: Classified) -> None:
    winners = [f"nearest by {metric}" for metric in result.verdicts[0]]
    winners += [f"{name} after standardising" for name in winners if result.deciding]
    rows = []
    for at, text in enumerate(texts):
        raw = list(result.verdicts[at].values())
        verdicts = raw + list(result.standardized[at].values() if result.deciding else ())
        rows += [
            [text, c, *(v.values[c] for v in raw), *(v.winner for v in verdicts)]
            for c in result.classes
        ]
    print_table(style, ["vector", "class", *_headings(result), *winners], rows)
