"""Choosing which rows to hold back for testing."""

from __future__ import annotations

import warnings
from math import ceil
from typing import Any

from ..data.cells import ANY
from ..data.checks import check_table, labels_for
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..errors import CentroidsimError, DataWarning, brief, check_count, check_number, listing
from ..support.randomness import generator


def train_test_split(
    X: Any,
    y: Any = None,
    *,
    test_size: float = 0.33,
    shuffle: bool = True,
    random_state: int | None = 0,
) -> tuple[Any, Any, Any, Any]:
    """`X_train, X_test, y_train, y_test`. `test_size` is a share, rounded up, or a count of rows.

    Shuffled, each class is split in that proportion and keeps a training row. Otherwise the test
    rows are the last ones.

    >>> train_test_split([[1], [2], [3]], ["a", "b", "a"], shuffle=False)
    ([[1], [2]], [[3]], ['a', 'b'], ['a'])
    """
    data = check_table(X, cells=ANY)
    if y is not None or data.y is not None:
        data.y = labels_for(data, y)
    count = _test_count(test_size, len(data))
    labels = data.y or [None] * len(data)
    if shuffle:
        parts = _stratified(labels, count, random_state)
    else:
        parts = list(range(len(data) - count)), list(range(len(data) - count, len(data)))
        untrained = set(labels[-count:]) - set(labels[:-count])
        if untrained:
            problem = f"no training row has the label {listing(untrained)}"
            warnings.warn(DataWarning(problem, "try {shuffle=True}"), stacklevel=2)
    train, test = map(data.take, parts)
    if isinstance(X, Dataset):
        return train, test, train.y and list(train.y), test.y and list(test.y)
    return train.X, test.X, train.y, test.y


def folds(
    labels: list[Any], cv: int, shuffle: bool, random_state: int | None
) -> list[tuple[list[int], list[int]]]:
    """The training and test rows of each fold: stratified if shuffled, else contiguous."""
    size = len(labels)
    cv = check_count("cv", cv, least=2, rows=size)
    if shuffle:
        dealt = [row for rows in _shuffled_classes(labels, random_state) for row in rows]
        tests = [sorted(dealt[fold::cv]) for fold in range(cv)]
    else:
        edges = [fold * (size // cv) + min(fold, size % cv) for fold in range(cv + 1)]
        tests = [list(range(start, stop)) for start, stop in zip(edges, edges[1:])]
    return [(sorted(set(range(size)).difference(test)), test) for test in tests]


def _test_count(test_size: Any, size: int) -> int:
    share = check_number("test_size", test_size)
    if hasattr(test_size, "__index__"):
        count = int(share)
    else:
        # 0.07 * 100 is a hair over 7 in floating point, and must not round up to 8.
        count = ceil(min(share, 1.0) * size * (1 - 1e-12))
    if not 0 < count < size:
        raise CentroidsimError(
            f"test_size must leave rows on both sides; got {brief(test_size)} for {size} rows"
        )
    return count


def _shuffled_classes(labels: list[Any], random_state: int | None) -> list[list[int]]:
    rows = list(range(len(labels)))
    generator(random_state).shuffle(rows)
    return list(grouped(rows, pick(labels, rows)).values())


def _stratified(
    labels: list[Any], count: int, random_state: int | None
) -> tuple[list[int], list[int]]:
    # Rows are taken in the order of how far their class still falls short of its share.
    classes = _shuffled_classes(labels, random_state)
    share = count / len(labels)
    ranked = sorted(
        (place - share * len(rows), row) for rows in classes for place, row in enumerate(rows[1:])
    )
    if not ranked:
        raise CentroidsimError("every class has only one row, so none can be held back to test")
    test = [row for _, row in ranked[:count]]
    train = list(set(range(len(labels))).difference(test))
    for part in train, test:
        part.sort()
        generator(random_state).shuffle(part)
    return train, test
