"""The lesson: each of centroidsim's methods as a textbook gives it, on plain lists.

A `distance` is any function of two rows, such as `formulas.euclidean`. The real models add checks
and speed, and the tests hold them to the answers that these functions give.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from .formulas import Formula, Vector


def centroids(rows: Iterable[Vector], labels: Iterable[Any]) -> dict[Any, list[float]]:
    """The average row of each label.

    >>> centroids([[1, 2], [3, 4], [10, 10]], ["small", "small", "large"])
    {'small': [2.0, 3.0], 'large': [10.0, 10.0]}
    """
    totals: dict[Any, list[float]] = {}
    counts: dict[Any, int] = {}
    for row, label in zip(rows, labels):
        if label not in totals:
            totals[label], counts[label] = [0.0] * len(row), 0
        totals[label] = [total + x for total, x in zip(totals[label], row)]
        counts[label] += 1
    return {label: [total / counts[label] for total in totals[label]] for label in totals}


def nearest_centroid(centroids: dict[Any, Any], query: Vector, distance: Formula) -> Any:
    """The label of the centroid that is nearest to the query. Of equals, the first wins.

    >>> from centroidsim.formulas import euclidean
    >>> nearest_centroid({"small": [2, 3], "large": [10, 10]}, [4, 4], euclidean)
    'small'
    """
    distances = {label: distance(query, centroid) for label, centroid in centroids.items()}
    return min(distances, key=lambda label: distances[label])


def nearest_neighbors(
    rows: Sequence[Vector], query: Vector, k: int, distance: Formula
) -> list[int]:
    """The numbers of the k rows that are nearest to the query, nearest first.

    >>> from centroidsim.formulas import manhattan
    >>> nearest_neighbors([[1], [9], [5]], [8], 2, manhattan)
    [1, 2]
    """
    distances = [distance(query, row) for row in rows]
    return sorted(range(len(rows)), key=lambda number: distances[number])[:k]


def vote(labels: Iterable[Any]) -> Any:
    """The commonest label. Of equals, the first wins.

    >>> vote(["cat", "dog", "dog"])
    'dog'
    """
    counts: dict[Any, int] = {}
    for label in labels:
        counts[label] = counts.get(label, 0) + 1
    return max(counts, key=lambda label: counts[label])


def k_means(rows: Sequence[Vector], centers: Sequence[Vector], distance: Formula) -> list[Vector]:
    """Give each row to its nearest centre, move each centre to its rows' average, and repeat.

    >>> from centroidsim.formulas import euclidean
    >>> k_means([[0], [2], [10], [12]], [[0], [1]], euclidean)
    [[1.0], [11.0]]
    """
    numbered: dict[int, Vector] = {number: list(center) for number, center in enumerate(centers)}
    seen: list[list[int]] = []
    while True:
        clusters = [nearest_centroid(numbered, row, distance) for row in rows]
        # Under some distances the rows go round in a circle, so any repeat ends the rounds.
        if clusters in seen:
            return list(numbered.values())
        seen.append(clusters)
        numbered.update(centroids(rows, clusters))
