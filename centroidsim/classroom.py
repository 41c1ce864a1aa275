"""The four classroom functions: average each class of a file, then ask which is most similar."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .averages import Total, class_totals, merged
from .data.cells import Row, as_list
from .data.labels import check_labels, in_order
from .metrics import Distance, cosine, euclidean, manhattan
from .reading.functions import read_plain
from .reading.sources import Source


def find_class_averages(path: Source) -> list[list[Any]]:
    """For each class, its averages to three places and then its label.

    The file has no header, its last column is the label, and every other column is a number.
    """
    totals: dict[Any, Total] = {}
    for chunk in read_plain(path):
        totals = merged(totals, class_totals(chunk.X, chunk.y or []))
    return [[*(round(x, 3) for x in totals[label].mean()), label] for label in sorted(totals)]


def most_similar_cosine(averages: Iterable[Row], vector: Row) -> Any:
    """The label of the average at the smallest angle to `vector`."""
    return _most_similar(averages, vector, cosine)


def most_similar_euclid(averages: Iterable[Row], vector: Row) -> Any:
    """The label of the average nearest to `vector` in a straight line.

    >>> most_similar_euclid([[1.0, 1.0, "small"], [8.0, 9.0, "large"]], [7, 7])
    'large'
    """
    return _most_similar(averages, vector, euclidean)


def most_similar_manhattan(averages: Iterable[Row], vector: Row) -> Any:
    """The label of the average with the smallest sum of differences from `vector`."""
    return _most_similar(averages, vector, manhattan)


def _most_similar(averages: Iterable[Row], vector: Row, metric: Distance) -> Any:
    """Measure the vector against each average, and give the label of the nearest."""
    distances = {label: metric(vector, average) for label, average in _by_label(averages).items()}
    return min(in_order(distances), key=distances.__getitem__)


def _by_label(averages: Iterable[Row]) -> dict[Any, Row]:
    wanted = "rows of numbers that each end with a label"
    rows = [as_list(row, "averages", wanted) for row in as_list(averages, "averages", wanted)]
    labels = check_labels([row.pop() if row else None for row in rows])
    return dict(zip(labels, rows))
