"""Writing an export to a file, whose name decides the language."""

from __future__ import annotations

import os
import sys
from keyword import iskeyword
from typing import Any

from ..errors import CentroidsimError, brief, check_choice, counted
from ..support.files import write_text
from .c import export_c
from .python import export_python, heap_bytes
from .tables import table_bytes

_HEADERS, _C_PROGRAMS = (".h", ".hpp"), (".c", ".cc", ".cpp", ".ino")
# A file with one of these names would hide, or be hidden by, one that the export or Python needs.
_TAKEN = {"c": {"math", "stdint", "string"}, "python": {"array", "math", *sys.builtin_module_names}}


def export_file(model: Any, path: str | os.PathLike[str], *, language: str | None = None) -> str:
    """Write a model as a C header, to a file that ends in `.h`, or else as a Python module.

    It returns a sentence that says how much memory the model needs.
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
    write_text(path, source_code(model, language, stem if is_named else "model"))
    return memory_needed(model, language)


def source_code(model: Any, language: str, name: str = "model") -> str:
    """A model in "c", where its names begin with `name`, or in "python"."""
    return export_c(model, name) if language == "c" else export_python(model)


def memory_needed(model: Any, language: str) -> str:
    """A sentence on the memory that a model takes on a board."""
    if language == "c":
        return (
            f"its tables take {counted(table_bytes(model), 'byte')} of flash, and it needs no heap"
        )
    return f"on MicroPython it needs about {counted(heap_bytes(model), 'byte')} of heap"


def _can_import(name: str) -> bool:
    return name.isidentifier() and not iskeyword(name)
