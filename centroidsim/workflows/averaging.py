"""The four classroom functions: average each class of a file, then ask which is most similar."""

from collections.abc import Iterable
from itertools import chain, tee
from math import isfinite
from operator import itemgetter
from typing import Any

from ..classroom import centroids, nearest_centroid
from ..data.cells import Row, as_list
from ..data.labels import check_labels, in_order
from ..errors import CentroidsimError
from ..metrics import Distance, cosine, euclidean, manhattan
from ..reading.functions import read_plain
from ..reading.sources import Source


def find_class_averages(path: Source) -> list[list[Any]]:
    """For each class, its averages to three places and then its label.

    The file has no header, its last column is the label, and every other column is a number.
    """
    for_rows, for_labels = tee(
        pair for chunk in read_plain(path) for pair in zip(chunk, chunk.y or [])
    )
    found = centroids(map(itemgetter(0), for_rows), map(itemgetter(1), for_labels))
    if not all(map(isfinite, chain.from_iterable(found.values()))):
        raise CentroidsimError("a column adds up to more than a float can hold", "change its unit")
    return [[*(round(x, 3) for x in found[label]), label] for label in sorted(found)]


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
    wanted = "rows of numbers that each end with a label"
    rows = [as_list(row, "averages", wanted) for row in as_list(averages, "averages", wanted)]
    by_label = dict(zip(check_labels([row.pop() if row else None for row in rows]), rows))
    return nearest_centroid({c: by_label[c] for c in in_order(by_label)}, vector, metric)
