"""Builds centroidsim as one file that Python can run: `python .build/pyz.py [centroidsim.pyz]`."""

import marshal
import sys
from importlib.util import MAGIC_NUMBER, source_hash
from pathlib import Path
from zipfile import ZipFile

from backend import add_to_zip, files_in

_MAIN = b"""import sys

from centroidsim.cli import main

if __name__ == "__main__":
    sys.exit(main())
"""
# Marks bytecode that is used without comparing it with its source (PEP 552).
_UNCHECKED = b"\1\0\0\0"


def build(target: Path) -> None:
    """Python cannot cache bytecode in a zip, so it is added here. Other versions pass over it."""
    files = files_in("centroidsim", "LICENSE")
    for name, source in list(files.items()):
        if name.endswith(".py"):
            code = marshal.dumps(compile(source, name, "exec", dont_inherit=True))
            files[f"{name}c"] = MAGIC_NUMBER + _UNCHECKED + source_hash(source) + code
    target.write_bytes(b"#!/usr/bin/env python3\n")
    with ZipFile(target, "a") as archive:
        add_to_zip(archive, {**files, "__main__.py": _MAIN})
    target.chmod(0o755)


if __name__ == "__main__":
    path = Path(sys.argv[1] if sys.argv[1:] else "centroidsim.pyz")
    if path.suffix != ".pyz":
        sys.exit("The file's name must end in .pyz.")
    build(path)
    print(f"wrote {path}")
