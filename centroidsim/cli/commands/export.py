"""Write a saved model as a C header for an Arduino, or as a module for Python and MicroPython."""

from argparse import Namespace

from ...export.files import export_file, memory_needed, source_code
from ...storage import load
from .. import arguments
from ..terminal import remark


def configure(parser: arguments.Parser) -> None:
    add = parser.add_argument
    add("model_file", metavar="MODEL", help="a file written by fit")
    add("-o", "--output", metavar="FILE", help="NAME.h or NAME.py (default: standard output)")
    add("--language", choices=["c", "python"], help="default: c for a .h file, and else python")
    add(
        "--spare",
        type=int,
        default=0,
        metavar="N",
        help="room for N classes that the board is taught",
    )


def run(args: Namespace) -> None:
    model = load(args.model_file)
    if args.output:
        memory = export_file(model, args.output, language=args.language, spare=args.spare)
        remark(f"wrote {args.output}; {memory}")
    else:
        print(source_code(model, args.language or "python", spare=args.spare), end="")
        remark(memory_needed(model, args.language or "python", args.spare))
