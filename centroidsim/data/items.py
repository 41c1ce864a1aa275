"""Rows that are no lists of equal length: sparse vectors, and whatever a user's own metric takes.

Inside the package each is the one cell of its row, so that the rest need not know of them.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from functools import cached_property
from itertools import chain
from math import fsum, sqrt
from operator import mul
from typing import Any, NamedTuple

from .. import formulas
from ..errors import CentroidsimError, brief
from .cells import RECORDINGS, CellRule, Row, all_finite, is_gap, to_builtin


class Sparse(dict[Any, float]):
    """A vector that lists only its values that are not 0. It is never changed."""

    @cached_property
    def square(self) -> float:
        """Its length squared."""
        return fsum(map(mul, self.values(), self.values()))

    @classmethod
    def of(cls, item: Any) -> Sparse:
        """The vector for a set, or for a mapping from terms to numbers."""
        if isinstance(item, Set):
            return cls(dict.fromkeys(item, 1.0))
        if not (isinstance(item, Mapping) and all_finite(item.values())):
            raise CentroidsimError(f"expected a set, or a Counter of numbers; got {brief(item)}")
        vector = cls({term: float(x) for term, x in item.items() if x})
        if vector and not formulas.TINY < sum(x * x for x in vector.values()) < formulas.HUGE:
            return cls(zip(vector, formulas.unit(list(vector.values()))))
        return vector

    def __hash__(self) -> int:  # type: ignore[override]
        return hash((len(self), self.square))

    def __lt__(self, other: Sparse) -> bool:
        if self.square != other.square:
            return self.square < other.square
        return sorted(map(repr, self.items())) < sorted(map(repr, other.items()))


class Item(NamedTuple):
    """A row as it was given, such as a string or a series of any length."""

    value: Any

    def __hash__(self) -> int:
        return hash(len(self.value))


def box_of(row: Row) -> type | None:
    """The kind of cell that a checked row holds, if it is one of these."""
    kind = type(row[0]) if type(row) in (list, tuple) and len(row) == 1 else None
    return kind if kind in (Sparse, Item) else None


def boxed(rows: list[Any], cells: CellRule, box: type | None, width: int | None) -> list[Any]:
    """The rows, each in a cell of its own if a model has such a `box`, or if they need one.

    A string is also the one cell of its row, where a row may have only one.
    """
    first = rows[0]
    if box_of(first):
        return rows
    if box is None and width is None:
        is_sparse = isinstance(first, (Counter, Set) if cells.takes_counts else Set)
        if cells.takes_items and (
            cells is RECORDINGS or isinstance(first, (str, Counter, Set)) or _are_ragged(rows)
        ):
            box = Item
        elif cells.accepts and is_sparse:
            box = Sparse
    if box is Sparse:
        return [[Sparse.of(row)] for row in rows]
    if box is Item:
        return [[Item(_copied(row))] for row in rows]
    takes_strings = cells.takes_categories or (width and not cells.numeric)
    if takes_strings and width in (None, 1) and (first is None or isinstance(first, str)):
        texts = [None if is_gap(row) else row for row in rows]
        if all(text is None or isinstance(text, str) for text in texts):
            return [[text] for text in texts]
    return rows


def unboxed(row: Row) -> Any:
    """A row as a user would give it."""
    box = box_of(row)
    return row[0].value if box is Item else Counter(row[0]) if box else list(row)


def sparse_cosine_distance(a: Row, b: Row) -> float:
    """One minus the cosine between the sparse vectors of two rows. An empty one is like
    no other."""
    x, y = a[0], b[0]
    if not (x and y):
        return float(x != y)
    return 1.0 - formulas.cosine_from_sums(formulas.sparse_dot(x, y), x.square, y.square)


def sparse_jaccard(a: Row, b: Row) -> float:
    """Of the terms that either of two rows has, the share that only one has."""
    both = len(a[0].keys() & b[0].keys())
    either = len(a[0]) + len(b[0]) - both
    return (either - both) / either if either else 0.0


def sparse_direction(rows: list[Row]) -> Row:
    """The mean of some rows' sparse vectors, each first scaled to length 1."""
    parts = defaultdict(list)
    for (vector,) in rows:
        scale = 1 / (sqrt(vector.square) * len(rows) or 1.0)
        for term, x in vector.items():
            parts[term].append(x * scale)
    return [Sparse(zip(parts, map(fsum, parts.values())))]


def sparse_mode(rows: list[Row]) -> Row:
    """The terms that more than half of some rows have."""
    counts = Counter(chain.from_iterable(vector for (vector,) in rows))
    return [Sparse({term: 1.0 for term, count in counts.items() if 2 * count > len(rows)})]


def _are_ragged(rows: list[Any]) -> bool:
    are_series = all(hasattr(row, "__len__") and not hasattr(row, "keys") for row in rows)
    return are_series and len(set(map(len, rows))) > 1


def _copied(row: Any) -> Any:
    if not hasattr(row, "__len__"):
        raise CentroidsimError(f"expected a string or a series, as in training; got {brief(row)}")
    return row[:] if type(row) is list else to_builtin(row)
