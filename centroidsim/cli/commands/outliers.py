"""List the rows of FILE from the most unusual down, and say which are copies or oddly labelled."""

from argparse import Namespace

from ...reading.functions import read_rows
from ...workflows.unusual import Outlier, outliers
from .. import arguments
from ..arguments import reading_options
from ..inputs import model_options, source_of
from ..output import print_table, say
from ..rows import called, identity, identity_header

_ROWS_IN_TABLE = 10


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    parser.add_argument(
        "-k",
        dest="n_neighbors",
        metavar="K",
        type=int,
        help="how many neighbours judge a row (default: 5)",
    )
    arguments.add_metric(parser, "robust")
    arguments.add_scale(parser)
    arguments.add_jobs(parser)
    arguments.add_format(parser)
    parser.epilog = "The table shows the ten most unusual rows. CSV and JSON give every row."


def run(args: Namespace) -> None:
    data = read_rows(source_of(args.file), **reading_options(args))
    found = outliers(data, **model_options(args))
    header = [*identity_header(data), *Outlier._fields[1:]]
    rows = [[*identity(data, row.at), *row[1:]] for row in found]
    if args.format == "table":
        marked = [[*row[:-3], "yes" if row[-3] else ""] for row in rows[:_ROWS_IN_TABLE]]
        print_table("table", header[:-2], marked)
    else:
        print_table(args.format, header, iter(rows))
    say(args.format)
    in_file = sorted(found)
    for what, items in (
        ("clearly unusual", [called(data, row.at) for row in found if row.unusual]),
        (
            "copies",
            [f"{called(data, r.at)} of row {r.copy_of}" for r in in_file if r.copy_of is not None],
        ),
        (
            "rows whose neighbours all have another label",
            [
                f"{called(data, r.at)}, among {r.neighbors_label}"
                for r in in_file
                if r.neighbors_label
            ],
        ),
    )[: 3 if data.y else 2]:
        more = f"; and {len(items) - 5:,} more" * (len(items) > 5)
        say(args.format, f"{what}: {'; '.join(items[:5]) or 'none'}{more}")
