"""Matching a category that is spelled a little differently from the one that a model knows."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from .dataset import Dataset
from .notation import value_of


def spelling_key(cell: Any) -> Any:
    """What all spellings of a category share: `Smooth` and `smooth`, or 1, `1` and `1.0`."""
    if type(cell) is not str:
        return cell
    # In a short code, such as the genotypes Aa and aa, the case is the meaning.
    return value_of(cell.casefold() if len(cell) > 2 else cell)


def respelled(data: Dataset, categories: Mapping[int, Collection[Any]]) -> Dataset:
    """A checked table in which each category that can be is spelled as one that is known."""
    changes = {}
    for at, known in categories.items():
        with suppress(TypeError):
            if new := {row[at] for row in data.X}.difference(known, [None]):
                spellings = {spelling_key(cell): cell for cell in known}
                changes[at] = {
                    c: spellings[spelling_key(c)] for c in new if spelling_key(c) in spellings
                }
    if not any(changes.values()):
        return data
    return data.replace(
        X=[
            [changes[at].get(x, x) if at in changes else x for at, x in enumerate(row)]
            for row in data.X
        ]
    )
