"""An order of the rows and columns that comes from their content alone.

Learning samples rows and settles ties by their order. With this one, the result does not depend on
how the file was arranged, on the columns' units, or on what its categories and classes are called.
"""

from collections import Counter
from collections.abc import Sequence
from math import fsum, inf
from typing import Any

from ..data.cells import Row, all_finite
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..data.target import Target

_ROUNDS = 4
_ROWS_TO_TELL_COLUMNS = 200


def row_order(data: Dataset, target: Target) -> list[int]:
    """The rows' numbers. A category is known by how many rows have it, and then by which do."""
    columns: list[Row] = [*zip(*data.X), target.values]
    text = {*data.text_columns(), *[len(columns) - 1] * (not target.is_amounts)}
    codes = [
        list(map(Counter(c).__getitem__, c)) if at in text else _numbers(c)
        for at, c in enumerate(columns)
    ]
    keys: list[Any] = [(at in text, _shape(found)) for at, found in enumerate(codes)]
    keys[-1], distinct = (2, 0.0), len(set(zip(*columns)))
    for _ in range(_ROUNDS):
        alike = [own for _, own in sorted(grouped(codes, keys).items())]
        # Among columns that cannot yet be told apart, it does not matter which has which value.
        rows = list(
            zip(
                *(
                    own[0] if len(own) == 1 else map(tuple, map(sorted, zip(*map(_ranks, own))))
                    for own in alike
                )
            )
        )
        if len(set(rows)) == distinct:
            return sorted(range(len(rows)), key=rows.__getitem__)
        ranks = _ranks(rows)
        for at in text:
            members = {
                cell: tuple(sorted(own)) for cell, own in grouped(ranks, columns[at]).items()
            }
            code_of = dict(zip(members, _ranks(list(members.values()))))
            codes[at] = list(map(code_of.__getitem__, columns[at]))
        keys = _ranks(
            [(key, tuple(sorted(zip(ranks, _ranks(found))))) for key, found in zip(keys, codes)]
        )
    return [row for *_, row in sorted(zip(ranks, map(repr, zip(*columns)), range(len(ranks))))]


def column_order(data: Dataset, columns: Sequence[Row]) -> list[int]:
    """The columns' numbers, for a table whose rows are in order. Names settle only a full tie."""
    text, titles = set(data.text_columns()), data.layout.titles()

    def key(at: int) -> tuple[Any, ...]:
        codes = pattern_of(columns[at]) if at in text else _numbers(columns[at])
        return (
            at in text,
            _ranks(codes[:_ROWS_TO_TELL_COLUMNS]),
            _shape(codes),
            codes if at in text else [],
            titles[at],
        )

    return sorted(range(len(columns)), key=key)


def pattern_of(column: Row) -> list[int]:
    """Each cell's number among the column's distinct cells, in the order in which they come."""
    return list(map({cell: n for n, cell in enumerate(dict.fromkeys(column))}.__getitem__, column))


def _numbers(column: Row) -> Row:
    """A numeric column, with its gaps below all of its values. A bad cell is refused later."""
    return column if all_finite(column) else [x if all_finite([x]) else -inf for x in column]


def _shape(values: Row) -> float:
    """Where the mean lies between the least and the greatest value, which no unit changes."""
    known = values if min(values) > -inf else [x for x in values if x > -inf] or [0.0]
    low, span = min(known) / 2, max(known) / 2 - min(known) / 2
    return round(fsum([(x / 2 - low) / span for x in known]) / len(values), 9) if span else 0.0


def _ranks(values: Sequence[Any]) -> list[int]:
    return list(map({value: n for n, value in enumerate(sorted(set(values)))}.__getitem__, values))
