"""The command line. Each command is a module with `configure(parser)` and `run(args)`."""

import errno
import sys
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from ..errors import CentroidsimError, brief
from ..support.parallel import processes
from . import terminal
from .arguments import Parser, in_flags
from .inputs import protect_files

COMMANDS = {
    "classify": ("FILE VECTOR...", "which class is each vector most like?"),
    "centroids": ("FILE", "the average of each class"),
    "evaluate": ("(FILE | MODEL) [--test FILE]", "which model is best, and how good is it?"),
    "neighbors": ("FILE (VECTOR | --name NAME)", "the rows most like a vector or a row"),
    "matrix": ("FILE", "the distance between every pair of rows"),
    "cluster": ("FILE (-k K | --eps E)", "find groups, by k-means or DBSCAN"),
    "outliers": ("FILE", "which rows look wrong?"),
    "fit": ("FILE... -o MODEL", "choose a model, and save it"),
    "predict": ("MODEL FILE", "answer each row of a file or a pipe"),
    "export": ("MODEL -o FILE.h | FILE.py", "a model in C or Python, for a board"),
}

_HELP = """\
usage: centroidsim COMMAND ...

What is this most like? Nearest centroid, neighbours and clusters for CSV files.

commands:
{commands}

Try: centroidsim classify sample:iris 5.1,3.4,1.5,0.2
Each command has its own --help."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and give its exit status."""
    try:
        with terminal.session():
            status = _run(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        return 130
    except CentroidsimError as error:
        return _fail(in_flags(error))
    except OSError as error:
        if not error.filename:
            terminal.silence(sys.stdout)
        # The reader has all it wanted. Windows reports that as EINVAL.
        if not error.filename and (
            isinstance(error, BrokenPipeError) or error.errno == errno.EINVAL
        ):
            return 0
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        return _fail("there is not enough memory for this; try fewer rows")
    return status


def _run(argv: list[str]) -> int:
    if argv[1:] and argv[0] in ("-q", "--quiet"):
        argv[:2] = argv[1], argv[0]
    name = argv[0] if argv else "--help"
    if name in ("-h", "--help", "help"):
        commands = "\n".join(f"  {c:<10}{usage:<32}{does}" for c, (usage, does) in COMMANDS.items())
        print(_HELP.format(commands=commands))
    elif name == "--version":
        print(f"centroidsim {__version__}")
    elif name in COMMANDS:
        command = import_module(f"{__name__}.commands.{name}")
        parser = Parser(name, COMMANDS[name][0], command.__doc__)
        command.configure(parser)
        parser.add_argument(
            "-q", "--quiet", action="store_true", help="no notes or progress on standard error"
        )
        args = parser.read(argv[1:])
        if args.quiet:
            terminal.keep_quiet()
        protect_files(args)
        with processes(getattr(args, "n_jobs", None)):
            return command.run(args) or 0
    else:
        raise CentroidsimError(
            f"there is no command {brief(name)}; there are {', '.join(COMMANDS)}"
        )
    return 0


def _fail(message: str) -> int:
    terminal.alert(f"error: {message}")
    return 1
