"""From a path or a stream to blocks of text, each of them whole lines."""

import os
import re
import stat
from codecs import getincrementaldecoder
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TextIO, cast

from ..data.quantities import RARE
from ..errors import CentroidsimError, CsvError, brief
from .archives import is_compressed, unzipped
from .formats import refuse_other_bytes, refuse_other_name
from .options import Options
from .records import Records, lines_of, records, unreadable
lazy from .json_lines import as_csv, is_json_lines

MAX_LINE = 4_000_000
_BLOCK = 1 << 16
# Decoding leaves one of these in place of each byte that is not text.
_GARBLED = "[\udc80-\udcff]"
_NOT_TEXT = "the file is not text in the expected encoding"
_ENCODINGS = (
    'save it as CSV in UTF-8, or name its encoding, such as {encoding="cp1252"} or '
    '{encoding="utf-16"}'
)


class Stream(NamedTuple):
    """An open file of bytes or of text, such as standard input, and what messages call it."""

    file: Any
    name: str | None


type Source = str | os.PathLike[str] | TextIO | Stream


class Text(NamedTuple):
    """A file's blocks. If it is `live`, such as a pipe, more lines may still be on their way.

    If it `is_json`, the blocks are CSV with a header that the file itself does not have.
    """

    blocks: Iterator[str]
    name: str | None
    live: bool
    is_json: bool = False

    def rows(self, peeked: list[str], delimiter: str) -> Iterator[Records]:
        """All of the file's rows, given the blocks that have been taken from it already."""
        return records(
            filter(None, chain(peeked, self.blocks)), delimiter, self.live, 1 - self.is_json
        )

    def settled(self, options: Options) -> Options:
        """The options, with those that the kind of file decides."""
        return options._replace(header=True, delimiter=",") if self.is_json else options


@contextmanager
def open_text(source: Source, *encodings: str, follow: bool = False) -> Iterator[Text]:
    """The text of a source, in the first of `encodings` that suits it. Errors get its name.

    With `follow`, a pipe is read as its lines arrive, and a bad byte spoils only its own line.
    """
    with _opened(source) as (file, name):
        live = follow and _is_pipe(file)
        if hasattr(file, "read1"):
            parts = _decoded(_bytes_of(file, name or ""), encodings)
        else:
            parts = iter(partial(file.readline if live else file.read, _BLOCK), "")
        try:
            refuse_other_name(name or "")
            blocks = _whole_lines(parts, live)
            first = next(blocks, "")
            blocks, is_json = chain([first], blocks), False
            if first.lstrip()[:1] == "{":
                blocks = as_csv(blocks, live) if (is_json := is_json_lines(first)) else blocks
            yield Text(blocks, name, live, is_json)
        except CsvError as error:
            error.path = error.path or name
            raise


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
    except AttributeError, OSError, ValueError:
        return False


def _bytes_of(file: Any, name: str) -> Iterator[bytes]:
    parts = (
        unzipped(file, name, _BLOCK)
        if is_compressed(name)
        else iter(partial(file.read1, _BLOCK), b"")
    )
    for first in parts:
        refuse_other_bytes(first)
        yield first
        yield from parts


def _decoded(parts: Iterable[bytes], encodings: Sequence[str]) -> Iterator[str]:
    first, *others = encodings
    decoder = getincrementaldecoder(first)("strict" if others else "surrogateescape")
    for part in chain(parts, [b""]):
        pending = decoder.getstate()[0]
        try:
            text = decoder.decode(part, final=not part)
        except UnicodeError:
            if not others:
                raise
            yield from _decoded(chain([pending + part], parts), others)
            return
        yield text


def _whole_lines(parts: Iterable[str], live: bool) -> Iterator[str]:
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
                yield _without_garbled_lines(block, line, live)
                line += block.count("\n") or block.count("\r")
    except UnicodeError:
        raise CsvError(_NOT_TEXT, _ENCODINGS) from None
    if held:
        yield _without_garbled_lines(held, line, live)


def _without_garbled_lines(block: str, first: int, live: bool) -> str:
    """A rare line with bytes that are not text is one bad row. Many mean another encoding."""
    if block.isascii() or not re.search(_GARBLED, block):
        return block
    lines = lines_of(block)
    garbled = [at for at, line in enumerate(lines) if re.search(_GARBLED, line)]
    if not live and (first + garbled[0] == 1 or len(garbled) > max(1, RARE * len(lines))):
        raise CsvError(_NOT_TEXT, _ENCODINGS, line=first + garbled[0])
    for at in garbled:
        lines[at] = unreadable(
            re.sub(_GARBLED, "\ufffd", lines[at]),
            "the line holds bytes that are not text",
            _ENCODINGS,
        )
    return "".join(lines)


def source_list(sources: Source | Sequence[Source]) -> list[Source]:
    """One source, or several, as a list."""
    return list(cast("Sequence[Source]", sources if type(sources) in (list, tuple) else [sources]))
