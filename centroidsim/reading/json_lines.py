"""JSON Lines of flat objects, as the lines of a CSV file whose header holds the keys."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from ..errors import brief
from .options import HEAD_ROWS
from .records import UNREADABLE, lines_of, unreadable


def is_json_lines(start: str) -> bool:
    """Whether text starts with a line that is one JSON object, of more than just tables."""
    first = _object_in(start.lstrip().partition("\n")[0])
    return bool(first) and not all(
        isinstance(value, (dict, list)) for value in (first or {}).values()
    )


def as_csv(blocks: Iterator[str], live: bool) -> Iterator[str]:
    """The header, and then a line for each line. The keys are those of the first rows."""
    head = [next(blocks)]
    while (
        not live
        and sum(block.count("\n") for block in head) < HEAD_ROWS
        and (more := next(blocks, ""))
    ):
        head.append(more)
    keys = dict.fromkeys(
        key for line in "".join(head).split("\n") for key in _object_in(line) or ()
    )
    header = _line_of(keys)
    for block in chain(head, blocks):
        yield header + "".join(_row(line, keys) for line in lines_of(block))
        header = ""


def _row(line: str, keys: dict[str, None]) -> str:
    if not line.strip() or line.startswith(UNREADABLE):
        return line.rstrip("\r\n") + "\n"
    found = _object_in(line)
    if found is None or any(isinstance(value, dict) for value in found.values()):
        return unreadable(line, "the line is not one flat JSON object")
    if new := found.keys() - keys.keys():
        return unreadable(line, f"the key {brief(min(new))} is not in the first rows")
    return _line_of(map(found.get, keys))


def _line_of(values: Iterable[Any]) -> str:
    cells = ("" if x is None else x if isinstance(x, str) else json.dumps(x) for x in values)
    return (
        ",".join('"' + " ".join(cell.replace('"', '""').splitlines()) + '"' for cell in cells)
        + "\n"
    )


def _object_in(line: str) -> dict[str, Any] | None:
    try:
        found = json.loads(line)
    except ValueError, RecursionError:
        return None
    return found if isinstance(found, dict) else None
