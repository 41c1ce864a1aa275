"""From a path or a stream to blocks of text, each of them whole lines."""

from __future__ import annotations

import os
import stat
from codecs import getincrementaldecoder
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from io import StringIO
from itertools import chain
from typing import Any, NamedTuple, TextIO, Union, cast

from ..errors import CentroidsimError, CsvError, brief
from .formats import refuse_other_bytes, refuse_other_name

MAX_LINE = 4_000_000
_BLOCK = 1 << 16


class Stream(NamedTuple):
    """An open file of bytes or of text, such as standard input, and what messages call it."""

    file: Any
    name: str | None


Source = Union[str, "os.PathLike[str]", TextIO, Stream]


class Text(NamedTuple):
    """A file's blocks. If it is `live`, such as a pipe, more lines may still be on their way."""

    blocks: Iterator[str]
    name: str | None
    live: bool


@contextmanager
def open_text(source: Source, *encodings: str, follow: bool = False) -> Iterator[Text]:
    """The text of a source, in the first of `encodings` that suits it. Errors get its name.

    With `follow`, a pipe is read as its lines arrive, and a bad byte spoils only its own line.
    """
    with _opened(source) as (file, name):
        live = follow and _is_pipe(file)
        if hasattr(file, "read1"):
            parts = _decoded(_bytes_of(file, name or ""), encodings, live)
        else:
            parts = iter(partial(file.readline if live else file.read, _BLOCK), "")
        try:
            refuse_other_name(name or "")
            yield Text(_whole_lines(parts), name, live)
        except CsvError as error:
            error.path = error.path or name
            raise


def lines_of(text: str) -> list[str]:
    """The lines of a block, with their ends."""
    return StringIO(text, newline="").readlines()


@contextmanager
def _opened(source: Source) -> Iterator[Stream]:
    if isinstance(source, Stream):
        yield source
    elif isinstance(source, (str, os.PathLike)):
        with open(source, "rb") as file:
            yield Stream(file, os.fspath(source))
    elif hasattr(source, "readline") and isinstance(source.read(0), str):
        name = getattr(source, "name", None)
        yield Stream(source, name if isinstance(name, str) else None)
    else:
        raise CentroidsimError(f"expected a path or a file open as text; got {brief(source)}")


def _is_pipe(file: Any) -> bool:
    try:
        return not stat.S_ISREG(os.fstat(file.fileno()).st_mode)
    except (AttributeError, OSError, ValueError):
        return False


def _bytes_of(file: Any, name: str) -> Iterator[bytes]:
    parts = (
        _unzipped(file) if name.lower().endswith(".gz") else iter(partial(file.read1, _BLOCK), b"")
    )
    for first in parts:
        refuse_other_bytes(first)
        yield first
        yield from parts


def _unzipped(file: Any) -> Iterator[bytes]:
    import gzip
    import zlib

    try:
        with gzip.open(file) as unzipped:
            yield from iter(partial(unzipped.read, _BLOCK), b"")
    except (gzip.BadGzipFile, EOFError, zlib.error) as problem:
        raise CsvError(f"the file cannot be unzipped ({problem})") from None


def _decoded(parts: Iterable[bytes], encodings: Sequence[str], live: bool) -> Iterator[str]:
    first, *others = encodings
    decoder = getincrementaldecoder(first)("replace" if live and not others else "strict")
    for part in chain(parts, [b""]):
        pending = decoder.getstate()[0]
        try:
            text = decoder.decode(part, final=not part)
        except UnicodeError:
            if not others:
                raise
            yield from _decoded(chain([pending + part], parts), others, live)
            return
        yield text


def _whole_lines(parts: Iterable[str]) -> Iterator[str]:
    held, line = "", 1
    try:
        for part in parts:
            text = held + part if line > 1 else (held + part).lstrip("\ufeff")
            # A last \r waits, because it may be the first half of \r\n.
            end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
            block, held = text[:end], text[end:]
            if len(text) > MAX_LINE and len(lines_of(text)[0]) > MAX_LINE:
                raise CsvError(f"the line is past the limit of {MAX_LINE:,} characters", line=line)
            if block:
                line += block.count("\n") or block.count("\r")
                yield block
    except UnicodeError:
        raise CsvError(
            "the file is not text in the expected encoding",
            'save it as CSV in UTF-8, or name its encoding, such as {encoding="cp1252"} or '
            '{encoding="utf-16"}',
        ) from None
    if held:
        yield held


def source_list(sources: Source | Sequence[Source]) -> list[Source]:
    """One source, or several, as a list."""
    return list(cast("Sequence[Source]", sources if type(sources) in (list, tuple) else [sources]))
