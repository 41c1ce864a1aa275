"""Which rows to hold out while a model is chosen."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from random import Random
from typing import Any

from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..errors import CentroidsimError
from ..evaluation.splitting import folds

FOLDS = 5
NEVER_HELD_OUT = -1
# Holding out more rows than this would cost time, and change the choice little.
_ROWS_TO_TEST = 2000
# A small table misses a fifth of its rows badly, and can afford twice the folds.
_CELLS_FOR_TEN_FOLDS = 6000


def assign_folds(
    data: Dataset,
    targets: Sequence[Any],
    numeric: bool,
    ordered: bool,
    random: Random,
    count: int = FOLDS,
) -> list[int]:
    """Each row's fold. Every fold has its share of each class, and copies stay together.

    If `ordered`, a fold is a stretch of each class.
    """
    groups = [[row] for row in range(len(data))] if ordered else copies(data, random)
    if len(groups) < 2:
        raise CentroidsimError("every row has the same values, so there is nothing to learn from")
    strata = [0 if numeric else targets[rows[0]] for rows in groups]
    assigned = [0] * len(data)
    parts = folds(strata, min(count, len(groups)), not ordered, random.randrange(2**32))
    for fold, (_, test) in enumerate(parts):
        for row in chain.from_iterable(pick(groups, test)):
            assigned[row] = fold
    return assigned


def folds_to_choose_by(
    data: Dataset, targets: Sequence[Any], numeric: bool, ordered: bool, random: Random
) -> list[int]:
    """Each row's fold, or `NEVER_HELD_OUT` for the rows that a large table can spare."""
    size = len(data)
    if size * len(data.X[0]) <= _CELLS_FOR_TEN_FOLDS and size < _ROWS_TO_TEST and not ordered:
        return assign_folds(data, targets, numeric, ordered, random, 2 * FOLDS)
    count = FOLDS if ordered else max(FOLDS, size // _ROWS_TO_TEST)
    first = count - max(1, round(_ROWS_TO_TEST * count / size))
    assigned = assign_folds(data, targets, numeric, ordered, random, count)
    first = min(first, max(assigned))
    return [fold if fold >= first else NEVER_HELD_OUT for fold in assigned]


def copies(data: Dataset, random: Random) -> list[list[int]]:
    """The rows, in groups of those that are the same.

    Where columns have so few values that rows repeat by chance, new rows will repeat them too, so
    each row is then a group of its own.
    """
    groups = list(grouped(range(len(data)), map(tuple, data.X)).values())
    if len(groups) < len(data):
        mixed = set(zip(*(random.sample(column, len(column)) for column in zip(*data.X))))
        if 2 * (len(data) - len(mixed)) >= len(data) - len(groups) > len(data) // 10:
            return [[row] for row in range(len(data))]
    return groups
