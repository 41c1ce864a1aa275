"""The one maker of folds: which rows are held out together."""

from collections.abc import Sequence
from heapq import heapreplace
from random import Random
from typing import Any

from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..data.target import Target
from ..errors import CentroidsimError
from ..reading.options import FEW
from ..reading.tasks import with_target
from ..support.randomness import generator
from .ordering import pattern_of
from .training import NEVER_HELD_OUT, TrainingSet

FOLDS = 5
_ROWS_FOR_EVERY_FOLD = 8000


def assign_folds(
    data: Dataset, target: Target, count: int, ordered: bool, random_state: int | None
) -> list[int]:
    """Each row's fold, of up to `count`. Each has its share of a class.

    A group stays together, and so do copies. If `ordered`, a fold is a stretch of each class.
    """
    groups = _groups(data, target) or (
        [[row] for row in range(len(data))] if ordered else _copies(data)
    )
    strata = [0 if target.is_amounts else target.values[rows[0]] for rows in groups]
    classes = (
        grouped(range(len(groups)), strata).values()
        if ordered
        else shuffled_classes(strata, random_state)
    )
    assigned, sizes = [0] * len(data), [0] * min(count, len(groups))
    for numbers in classes:
        # Each group, largest first, goes to the fold with least of this class, then least of all.
        members, turns = (
            sorted(pick(groups, numbers), key=lambda rows: -len(rows) * (not ordered)),
            [],
        )
        queue = sorted((0, size, fold) for fold, size in enumerate(sizes))
        for rows in members:
            own, size, fold = queue[0]
            sizes[fold] += len(rows)
            heapreplace(queue, (own + len(rows), sizes[fold], fold))
            turns.append(fold)
        for rows, fold in zip(members, sorted(turns) if ordered else turns):
            for row in rows:
                assigned[row] = fold
    return assigned


def with_folds(
    data: Dataset,
    target: Target,
    random_state: int | None,
    *,
    most: int | None = None,
    count: int = FOLDS,
) -> TrainingSet:
    """The table in `count` folds. A large one gets more, of which enough for about `most` rows are
    held out, because testing on more would cost time and change little."""
    size, most, ordered = len(data), most or len(data), data.in_time_order
    if ordered and target.is_amounts and not _groups(data, target):
        return _forward(data, target, min(size // 2, 2 * most), count)
    count = max(count, size // (2 * most if ordered else most))
    assigned = assign_folds(data, target, count, ordered, random_state)
    first = min(count - max(1, round(most * count / size)), max(assigned))
    if not any(assigned):
        raise CentroidsimError("every row has the same values, so there is nothing to learn from")
    return TrainingSet(
        data, target, [fold if fold >= first else NEVER_HELD_OUT for fold in assigned]
    )


def shuffled_classes(labels: Sequence[Any], random_state: int | None) -> list[list[int]]:
    """The numbers of each class's rows, in a random order."""
    rows = list(range(len(labels)))
    generator(random_state).shuffle(rows)
    return list(grouped(rows, pick(labels, rows)).values())


def _forward(data: Dataset, target: Target, later: int, count: int) -> TrainingSet:
    """The `later` rows of a log, in stretches that are each tested on what came before them."""
    count = min(later, count if len(data) <= _ROWS_FOR_EVERY_FOLD else 2)
    folds = [NEVER_HELD_OUT] * (len(data) - later) + [row * count // later for row in range(later)]
    return TrainingSet(data, target, folds[:: -1 if data.newest_first else 1], is_forward=True)


def with_test_rows(data: Dataset, test: Dataset, task: str) -> TrainingSet:
    """Two labelled tables as one, of which the second is the only fold."""
    both = Dataset.trusted(
        data.X + test.X,
        y=[*(data.y or ()), *(test.y or ())],
        feature_names=data.feature_names,
        source=data.source,
        has_gaps=data.has_gaps or test.has_gaps,
        row_numbers=[part.number_of(row) for part in (data, test) for row in range(len(part))],
        lines=data.lines and test.lines and [*data.lines, *test.lines],
    )
    return TrainingSet(
        *with_target(both, None, task), [NEVER_HELD_OUT] * len(data) + [0] * len(test)
    )


def _groups(data: Dataset, target: Target) -> list[list[int]]:
    """The rows in their groups, if they have some. A class with only one group could not be tested
    in that way, so its rows go alone, as do those with no group."""
    if not data.groups:
        return []
    labels = [0] * len(data) if target.is_amounts else target.values
    lone = {label for label, own in grouped(data.groups, labels).items() if len(set(own)) == 1}
    keys = [
        (row,) if group is None or label in lone else group
        for row, (group, label) in enumerate(zip(data.groups, labels))
    ]
    groups = list(grouped(range(len(data)), keys).values())
    return groups if len(groups) < len(data) else []


def _copies(data: Dataset) -> list[list[int]]:
    """The rows, in groups of those that are the same.

    Where columns have so few values that rows repeat by chance, new rows will repeat them too, so
    each row is then a group of its own.
    """
    alone, random = [[row] for row in range(len(data))], Random(0)
    try:
        groups = list(grouped(range(len(data)), map(tuple, data.X)).values())
    except TypeError:
        # A user's own metric may take cells, such as lists, that cannot be looked up.
        return alone
    phrases = [cell for row in data.X[:100] for cell in row if type(cell) is str]
    # A whole sentence does not come again by chance.
    is_prose = (
        len(data.X[0]) == 1 and sum(cell.count(" ") for cell in phrases) >= 4 * len(phrases) > 0
    )
    if len(data) - len(groups) > len(data) // 10 and not (is_prose and len(groups) > FEW):
        mixed = set(
            zip(
                *(
                    random.sample(column, len(column))
                    for column in sorted(map(pattern_of, zip(*data.X)))
                )
            )
        )
        if 2 * (len(data) - len(mixed)) >= len(data) - len(groups):
            return alone
    return groups
