"""Writing an export to a file, whose name decides the language."""

import os
import sys
from keyword import iskeyword
from typing import Any

from ..errors import CentroidsimError, brief, check_choice, counted
from ..estimators.pipeline import after_windows
from ..support.files import write_text
from .c import export_c, ram_bytes
from .python import export_python, heap_bytes
from .tables import table_bytes

_HEADERS, _C_PROGRAMS = (".h", ".hpp"), (".c", ".cc", ".cpp", ".ino")
# The point that is measured takes about as much again as the row.
_RAM_OF_AN_UNO = 2048
# A file with one of these names would hide, or be hidden by, one that a program needs.
_ON_BOARDS = """
    analogio bluetooth board boot btree busio digitalio esp esp32 framebuf machine micropython
    neopixel network pyb rp2 storage utime
""".split()
_IN_C = "Arduino assert float limits math pgmspace stdint stdio stdlib string time".split()
_TAKEN = {"c": _IN_C, "python": [*_ON_BOARDS, *sys.stdlib_module_names]}


def export_file(
    model: Any, path: str | os.PathLike[str], *, language: str | None = None, spare: int = 0
) -> str:
    """Write a model as a C header, to a file that ends in `.h`, or else as a Python module.

    It returns a sentence that says how much memory the model needs. `spare` leaves room for so
    many more classes.
    """
    check_choice("language", language, (None, "c", "python"))
    stem, suffix = os.path.splitext(os.path.basename(path))
    suffix = suffix.lower()
    language = language or ("c" if suffix in _HEADERS else "python")
    if suffix in (_C_PROGRAMS + ((".py",) if language == "c" else _HEADERS)):
        raise CentroidsimError(
            f"an export cannot go in a {suffix} file", "use .h for C, or .py for Python"
        )
    is_named = suffix in (*_HEADERS, ".py")
    if is_named and (stem in _TAKEN[language] or (language == "python" and not _can_import(stem))):
        raise CentroidsimError(
            f"a program could not use a file named {brief(stem + suffix)}",
            f"choose a plain word, as in model{suffix}",
        )
    write_text(path, source_code(model, language, stem if is_named else "model", spare))
    return memory_needed(model, language, spare)


def source_code(model: Any, language: str, name: str = "model", spare: int = 0) -> str:
    """A model in "c", where its names begin with `name`, or in "python"."""
    return (
        export_c(model, name, spare=spare) if language == "c" else export_python(model, spare=spare)
    )


def memory_needed(model: Any, language: str, spare: int = 0) -> str:
    """A sentence on the memory that a model takes on a board."""
    if language != "c":
        return (
            "on MicroPython it needs about "
            f"{counted(heap_bytes(model, spare=spare), 'byte')} of heap"
        )
    ram, what = ram_bytes(model), "a window" if after_windows(model)[0] else "a row"
    return (
        f"its tables take {counted(table_bytes(model), 'byte')} of flash, {what} takes "
        f"{counted(ram, 'byte')} of "
        f"RAM{', which is too much for an Uno' * (ram > _RAM_OF_AN_UNO // 2)}, and it needs no heap"
    )


def _can_import(name: str) -> bool:
    return name.isidentifier() and not iskeyword(name)
