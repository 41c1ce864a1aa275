"""Loops written out for one column count, which run several times faster than `zip`.

The source is built from the column count and the fixed text in this package, never from data.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import sqrt
from typing import Any

from ..data.cells import Row
from ..formulas import HUGE, TINY

Loop = Callable[[Row, Iterable[Row], Any], list[Any]]

# Compiling costs about as much as the unrolled loop saves on this many rows.
_ROWS_TO_REPAY = 500
_MAX_WIDTH = 4096
# The compiler recurses once for each `+`, so a long sum is cut into statements.
_TERMS_PER_STATEMENT = 32

_SOURCE = """\
def loop(query, rows, function):
    {q} = query = tuple(query)
    results = []
    for row in rows:
        {x} = row
        {body}
    return results
"""


_rows_seen = [0] * (_MAX_WIDTH + 1)


def repays(width: int, rows: int) -> bool:
    """Whether enough rows of this width, these included, have come by to be worth a loop."""
    if width > _MAX_WIDTH:
        return False
    _rows_seen[width] += rows
    return _rows_seen[width] > _ROWS_TO_REPAY


@lru_cache(maxsize=64)
def summing_loop(width: int, term: str, result: str = "total") -> Loop:
    """A loop that adds `term` over the columns, left to right, and keeps `result` for each row."""
    terms = _for_each_column(term, width)
    statements = [
        "total = " + " + ".join(["total"][:start] + terms[start : start + _TERMS_PER_STATEMENT])
        for start in range(0, width, _TERMS_PER_STATEMENT)
    ]
    return _compile(width, [*statements, f"results.append({result})"])


@lru_cache(maxsize=64)
def calling_loop(width: int, term: str) -> Loop:
    """A loop that calls `function` for each row, with one `term` for each column."""
    return _compile(
        width, [f"results.append(function({', '.join(_for_each_column(term, width))}))"]
    )


def _for_each_column(text: str, width: int) -> list[str]:
    return [text.format(q=f"q{column}", x=f"x{column}") for column in range(width)]


def _compile(width: int, statements: list[str]) -> Loop:
    source = _SOURCE.format(
        q="".join(_for_each_column("{q}, ", width)),
        x="".join(_for_each_column("{x}, ", width)),
        body="; ".join(statements),
    )
    scope: dict[str, Any] = {"sqrt": sqrt, "TINY": TINY, "HUGE": HUGE}
    exec(source, scope)
    loop: Loop = scope["loop"]
    return loop
