"""Choosing which rows to hold back for testing."""

from collections import Counter
from collections.abc import Set
from math import ceil
from typing import Any

from ..data.cells import ANY, ITEMS
from ..data.checks import as_dataset, check_table, labels_for
from ..data.dataset import Dataset
from ..data.items import unboxed
from ..data.labels import grouped
from ..errors import CentroidsimError, brief, check_number
from ..features.folds import shuffled_classes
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

    Shuffled, each class is split in that proportion. Otherwise the test rows are the last ones or,
    if that would take a whole class, the last of each class. Every class keeps a training row.

    >>> train_test_split([[1], [2], [3]], ["a", "b", "a"], shuffle=False)
    ([[1], [2]], [[3]], ['a', 'b'], ['a'])
    """
    data = as_dataset(X)
    is_flat = bool(data.X) and isinstance(data.X[0], (str, Counter, Set))
    is_nested = (
        bool(data.X)
        and type(data.X[0]) is list
        and type(next(iter(data.X[0]), 0)) is list
        and not data.feature_names
    )
    data = check_table(data, cells=ITEMS if is_flat or is_nested else ANY)
    if y is not None or data.y is not None:
        data.y = labels_for(data, y)
    count = _test_count(test_size, len(data))
    labels, rows = data.y or [None] * len(data), list(range(len(data)))
    if shuffle:
        parts = _stratified(shuffled_classes(labels, random_state), count)
        for part in parts:
            generator(random_state).shuffle(part)
    elif set(labels[-count:]) <= set(labels[:-count]):
        parts = rows[:-count], rows[-count:]
    else:
        parts = _stratified([[c[0], *c[:0:-1]] for c in grouped(rows, labels).values()], count)
    train, test = map(data.take, parts)
    labels_of_both = train.y and list(train.y), test.y and list(test.y)
    if hasattr(X, "iloc"):
        return (X.iloc[parts[0]], X.iloc[parts[1]], *labels_of_both)
    if isinstance(X, Dataset) or data.feature_names:
        return (train, test, *labels_of_both)
    return (list(map(unboxed, train.X)), list(map(unboxed, test.X)), *labels_of_both)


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


def _stratified(classes: list[list[int]], count: int) -> tuple[list[int], list[int]]:
    """Each class keeps its first row for training, and offers the others in their order."""
    size = sum(map(len, classes))
    # Rows are taken in the order of how far their class still falls short of its share.
    ranked = sorted(
        (place - count / size * len(rows), row)
        for rows in classes
        for place, row in enumerate(rows[1:])
    )
    if not ranked:
        raise CentroidsimError("every class has only one row, so none can be held back to test")
    test = sorted(row for _, row in ranked[:count])
    return sorted(set(range(size)).difference(test)), test
