"""The flags that commands share."""

from argparse import ArgumentParser, HelpFormatter, Namespace
from functools import partial
from typing import Any, NoReturn

from ..data.schema import DATE_ORDERS
from ..errors import CentroidsimError, Message
from ..features.catalog import metric_names
from ..reading.options import Options
from ..reading.vector import split_cells

_HEADER: dict[str, Any] = {"auto": "auto", "yes": True, "true": True, "no": False, "false": False}
_DELIMITER_WORDS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_VALUES = {"True": "yes", "False": "no", "None": "none", '"."': "'.'", '","': "','"}
_PYTHON_MARKS = '"[]'
_PARAMETERS = {
    "n_neighbors": "-k",
    "n_clusters": "-k",
    "min_samples": "--min-samples",
    "max_distance": "--max-distance",
    "max_bytes": "--max-bytes",
    "random_state": "--seed",
    "scoring": "--score",
    "chance_of": "--class",
    "n_jobs": "--jobs",
    "window": "--window",
}


class Parser(ArgumentParser):
    """Reports a mistake in one line, and lets a value start with a minus sign."""

    def __init__(self, command: str, usage: str, description: str | None) -> None:
        # A fixed width spares the imports that would measure the terminal.
        super().__init__(
            f"centroidsim {command}",
            f"%(prog)s {usage} [options]",
            description,
            formatter_class=partial(HelpFormatter, width=80),
            allow_abbrev=False,
        )

    def error(self, message: str) -> NoReturn:
        raise CentroidsimError(f"{message}", f"see {self.prog} --help")

    def read(self, words: list[str]) -> Namespace:
        """Parse the words after the command's name."""
        prepared = []
        for word, following in zip(words, [*words[1:], ""]):
            if word == "--header" and following.lower() not in _HEADER:
                word = "--header=yes"
            # argparse takes -1,2 for a flag, but not once it starts with a space.
            prepared.append(
                " " + word if word[:1] == "-" and word[1:2] in set("0123456789.") else word
            )
        return self.parse_intermixed_args(prepared)


def add_file(parser: Parser, roles: bool = True) -> None:
    """FILE, and the options of `read_csv`; without `roles`, only those on how it is written."""
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a CSV file, - for standard input, sample:iris or sample:penguins",
    )
    group = parser.add_argument_group(
        "reading the file",
        "COLS is names or indexes from 0, with commas between" if roles else None,
    )
    several: dict[str, Any] = {"action": "extend", "type": split_cells}
    add = group.add_argument
    if roles:
        add("--label", metavar="COL", type=str.strip, help="the column of classes, or none")
        add("--features", metavar="COLS", **several, help="use only these columns")
        add("--ignore", metavar="COLS", **several, help="leave these columns out")
        add("--categorical", metavar="COLS", **several, help="use these columns as categories")
        add("--text", metavar="COLS", **several, help="use the words of these columns")
        add("--names", metavar="COL", type=str.strip, help="the column that names the rows")
        add(
            "--group",
            metavar="COL",
            type=str.strip,
            help="whose rows are held out together, or none",
        )
        add("--label-by-file", action="store_const", const=True, help="each file is one class")
        add("--missing", choices=["drop", "error", "keep"], help="a row with a gap (default: keep)")
        add("--bad-rows", choices=["error", "skip"], help="an unreadable row (default: error)")
        add(
            "--case",
            choices=["fold", "keep"],
            help="labels or categories that differ only in letter case",
        )
    add("--header", type=str.lower, choices=_HEADER, metavar="{auto,yes,no}", help="is there one?")
    add(
        "--no-header",
        dest="header",
        action="store_const",
        const="no",
        help="the same as --header no",
    )
    add("--delimiter", metavar="CHAR", help="what separates cells; also tab or space")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--date-order", choices=DATE_ORDERS, help="the order of day, month and year in a date")
    add("--encoding", help="such as cp1252 or utf-16 (default: UTF-8)")
    add("--na-values", metavar="MARKS", **several, help="more markers of a gap, such as -200")


def add_format(parser: Parser) -> None:
    """--format."""
    parser.add_argument(
        "--format", choices=["table", "csv", "json"], default="table", help="default: table"
    )


def add_jobs(parser: Parser) -> None:
    """--jobs."""
    parser.add_argument(
        "--jobs",
        dest="n_jobs",
        type=int,
        default=-1,
        metavar="N",
        help="processes for long work (default: one for each core)",
    )


def add_scale(parser: Parser, default: str = "none") -> None:
    """--scale."""
    parser.add_argument(
        "--scale",
        choices=["none", "minmax", "standard"],
        help=f"put the numeric columns on an equal footing (default: {default})",
    )


def add_metric(parser: Parser, default: str = "euclidean") -> None:
    """--metric."""
    parser.add_argument(
        "--metric", help=f"{', '.join(metric_names())}, or module:function (default: {default})"
    )


def add_model(parser: Parser, default: str = "centroid") -> None:
    """--model, and the settings of kNN."""
    parser.add_argument("--model", choices=["centroid", "knn"], help=f"default: {default}")
    parser.add_argument(
        "-k",
        dest="n_neighbors",
        metavar="K",
        type=int,
        help="how many neighbours vote in knn (default: 5)",
    )
    parser.add_argument(
        "--weights", choices=["uniform", "distance", "linear"], help="of the votes in knn"
    )


def add_learning(parser: Parser) -> None:
    """The flags of a command that chooses the model unless it is told."""
    add_model(parser, "chosen, or centroid with --metric or --scale")
    add_metric(parser, "learned from the file")
    add_scale(parser, "none, and with no --metric the units do not matter")
    add_jobs(parser)
    add = parser.add_argument
    add("--task", choices=["classes", "numbers"], help="what the label holds (default: inferred)")
    add(
        "--score",
        dest="scoring",
        choices=["accuracy", "balanced"],
        help="balanced counts each class the same",
    )
    add("--ordered", action="store_const", const=True, help="do not shuffle, as for a time series")
    add(
        "--window",
        type=lambda text: int(text) if text.isdecimal() else text,
        metavar="N",
        help="the rows are raw samples: learn from N at a time, or from all of a recording",
    )
    add("--max-bytes", type=int, metavar="N", help="for a board: tables of at most N bytes in C")
    add("--seed", dest="random_state", type=int, metavar="N", help="for the folds (default: 0)")


def add_svg(parser: Parser, axes: bool = True) -> None:
    """--svg, and the columns to draw."""
    parser.add_argument("--svg", metavar="OUT", help="draw a picture in this file")
    for axis in "xy" if axes else "":
        parser.add_argument(
            f"-{axis}", f"--{axis}", metavar="COL", help=f"the feature on its {axis} axis"
        )


def reading_options(args: Namespace) -> dict[str, Any]:
    """The options of `read_csv` that were given as flags."""
    options = given(args, *Options._fields)
    for name in "label", "group":
        if options.get(name, "").lower() == "none":
            options[name] = None
    for name, words in ("header", _HEADER), ("delimiter", _DELIMITER_WORDS):
        if name in options:
            options[name] = words.get(options[name], options[name])
    return options


def given(args: Namespace, *names: str) -> dict[str, Any]:
    """Those of these flags that were given, as keyword arguments."""
    return {name: getattr(args, name) for name in names if getattr(args, name, None) is not None}


def in_flags(message: Message) -> str:
    """A message of the library, with flags in place of its keyword arguments."""
    return message.worded(_flag, _PARAMETERS)


def _flag(name: str, value: str) -> str:
    flag = _PARAMETERS.get(name, f"--{name.replace('_', '-')}")
    value = "" if name in ("label_by_file", "ordered") else value
    return f"{flag} {_VALUES.get(value, value.strip(_PYTHON_MARKS))}".rstrip()
