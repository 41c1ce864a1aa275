"""The four classroom functions: average each class of a file, then ask which is most similar."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .data.cells import Row, as_list
from .models.centroid import NearestCentroid
from .reading.options import Options
from .reading.plan import fixed_plan
from .reading.records import Source
from .reading.table import open_table


def find_class_averages(path: Source) -> list[list[Any]]:
    """For each class, its averages to three places and then its label.

    The file has no header, its last column is the label, and every other column is a number.
    """
    model = NearestCentroid()
    with open_table(path, Options(missing="error", case="keep"), fixed_plan) as table:
        for chunk in table.chunks():
            model.partial_fit(chunk)
    return [
        [*(round(value, 3) for value in centroid), label]
        for centroid, label in zip(model.centroids_, model.classes_)
    ]


def most_similar_cosine(averages: Iterable[Row], vector: Row) -> Any:
    """The label of the average at the smallest angle to `vector`."""
    return _most_similar(averages, vector, "cosine")


def most_similar_euclid(averages: Iterable[Row], vector: Row) -> Any:
    """The label of the average nearest to `vector` in a straight line.

    >>> most_similar_euclid([[1.0, 1.0, "small"], [8.0, 9.0, "large"]], [7, 7])
    'large'
    """
    return _most_similar(averages, vector, "euclidean")


def most_similar_manhattan(averages: Iterable[Row], vector: Row) -> Any:
    """The label of the average with the smallest sum of gaps to `vector`."""
    return _most_similar(averages, vector, "manhattan")


def _most_similar(averages: Iterable[Row], vector: Row, metric: str) -> Any:
    wanted = "rows of numbers that each end with a label"
    rows = [as_list(row, "averages", wanted) for row in as_list(averages, "averages", wanted)]
    labels = [row.pop() if row else None for row in rows]
    return NearestCentroid(metric).fit(rows, labels).predict_one(vector)
