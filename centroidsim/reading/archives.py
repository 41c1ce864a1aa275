"""The bytes of a file that has been compressed."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import Any

from ..errors import CsvError, listing

_MODULES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zip": "zipfile"}
_TABLES = ".csv", ".tsv", ".tab", ".data", ".dat", ".jsonl", ".ndjson"


def is_compressed(name: str) -> bool:
    """Whether a file's name says that it is compressed."""
    return name.lower().endswith(tuple(_MODULES))


def unzipped(file: Any, name: str, size: int) -> Iterator[bytes]:
    """A compressed file's bytes, so many at a time. A .zip file must hold one table."""
    kind = _MODULES[name[name.rindex(".") :].lower()]
    try:
        module = import_module(kind)
        with _table_in(module.ZipFile(file)) if kind == "zipfile" else module.open(file) as inner:
            yield from iter(partial(inner.read, size), b"")
    except CsvError:
        raise
    # Each module has errors of its own for a damaged file.
    except Exception as problem:
        raise CsvError(f"the file cannot be unzipped ({problem})") from None


def _table_in(archive: Any) -> Any:
    names = [
        name
        for name in archive.namelist()
        if not name.endswith("/") and not name.rpartition("/")[2].startswith(".")
    ]
    tables = [name for name in names if name.lower().endswith(_TABLES)] or names
    if len(tables) != 1:
        raise CsvError(
            f"the archive holds {listing(tables) or 'nothing'}, where one table is needed",
            "unzip it, and name one file",
        )
    return archive.open(tables[0])
