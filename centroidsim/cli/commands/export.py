"""Write a saved model as one Python module that needs nothing installed and runs on MicroPython."""

from __future__ import annotations

from argparse import Namespace

from ...export.python import export_python
from ...storage import load
from ...support.files import write_text
from .. import arguments
from ..terminal import remark


def configure(parser: arguments.Parser) -> None:
    parser.add_argument("model_file", metavar="MODEL", help="a file written by fit")
    parser.add_argument("-o", "--output", metavar="FILE.py", help="default: standard output")


def run(args: Namespace) -> None:
    source = export_python(load(args.model_file))
    if args.output:
        write_text(args.output, source)
        remark(f"wrote {args.output}; import it and call predict(row)")
    else:
        print(source, end="")
