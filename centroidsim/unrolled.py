"""A formula's loop written out for one column count, which runs several times faster than `zip`.

The source comes from the formula itself. It is called once with `Symbol`s in place of numbers, and
they write down what it does to them. No data ever reaches the source.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from math import sqrt
from operator import add
from typing import Any

from .data.cells import Row
from .formulas import HUGE, TINY, dot

Loop = Callable[[Row, Iterable[Row], Any], list[Any]]

# Compiling costs about as much as the unrolled loop saves on this many rows.
_ROWS_TO_PAY_OFF = 500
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
# A total that is unsafe to take the root of is left to the metric, which is `function`.
_ROOT = "sqrt(total) if TINY < total < HUGE else 0.0 if row == query else function(query, row)"


class Symbol:
    """Stands in for a number. `terms` is the source text of the terms that add up to it."""

    def __init__(self, *terms: str) -> None:
        self.terms = terms

    def __str__(self) -> str:
        return f"({' + '.join(self.terms)})"

    def __add__(self, other: Symbol) -> Symbol:
        return Symbol(*self.terms, str(other))

    def __radd__(self, zero: float) -> Symbol:
        return self

    def __sub__(self, other: Symbol) -> Symbol:
        return Symbol(f"{self} - {other}")

    def __mul__(self, other: Symbol) -> Symbol:
        return Symbol(f"(t := {self}) * t" if other is self else f"{self} * {other}")

    def __abs__(self) -> Symbol:
        return Symbol(f"abs{self}")

    def __ne__(self, other: object) -> Any:
        return Symbol(f"(1.0 if {self} != {other} else 0.0)")


def pays_off(width: int, rows: int) -> bool:
    """Whether so many rows of this width are worth a loop of their own."""
    return rows > _ROWS_TO_PAY_OFF and width <= _MAX_WIDTH


@lru_cache(maxsize=64)
def summing_loop(width: int, formula: Callable[[Any, Any], Any], root: bool = False) -> Loop:
    """A loop that gives the sum `formula(query, row)`, or its square root, for each row."""
    terms = formula(_symbols("q", width), _symbols("x", width)).terms
    statements = [
        "total = " + " + ".join(("total",)[:start] + terms[start : start + _TERMS_PER_STATEMENT])
        for start in range(0, len(terms), _TERMS_PER_STATEMENT)
    ]
    return _compile(width, [*statements, f"results.append({_ROOT if root else 'total'})"])


def sums_over(
    formula: Callable[[Any, Any], float], vector: Row, rows: Sequence[Row]
) -> list[float]:
    """`formula(vector, row)` for each row. The formula must add up a term for each column."""
    # Callers ask again and again with one width, so a few rows are enough to repay the loop.
    if vector and pays_off(len(vector), len(rows) * 30):
        return summing_loop(len(vector), formula)(vector, rows, None)
    return [formula(vector, row) for row in rows]


def dots(vector: Row, rows: Sequence[Row]) -> list[float]:
    """The dot product of a vector with each row."""
    return sums_over(dot, vector, rows)


@lru_cache(maxsize=64)
def shifting_loop(width: int) -> Loop:
    """A loop that gives `function(*(row + query))` for each row."""
    cells = map(add, _symbols("x", width), _symbols("q", width))
    return _compile(width, [f"results.append(function({', '.join(map(str, cells))}))"])


def _symbols(letter: str, width: int) -> list[Symbol]:
    return [Symbol(f"{letter}{column}") for column in range(width)]


def _compile(width: int, statements: list[str]) -> Loop:
    q, x = ("".join(f"{cell}, " for cell in _symbols(letter, width)) for letter in "qx")
    scope: dict[str, Any] = {"sqrt": sqrt, "TINY": TINY, "HUGE": HUGE}
    exec(_SOURCE.format(q=q, x=x, body="; ".join(statements)), scope)
    loop: Loop = scope["loop"]
    return loop
