"""The distance, or the similarity, of every pair of rows."""

from operator import itemgetter
from typing import Any

from .data.checks import check_table
from .errors import CentroidsimError
from .features.space import points_of
from .metrics import Metric
from .search.methods import scan_for
from .support.progress import tracked

MAX_ENTRIES = 36_000_000


def pairwise_distances(
    X: Any, Y: Any = None, *, metric: str | Metric = "euclidean"
) -> list[list[float]]:
    """The matrix whose entry [i][j] is `metric(X[i], Y[j])`. `Y` defaults to `X`.

    >>> pairwise_distances([[0, 0], [3, 4]])
    [[0.0, 5.0], [5.0, 0.0]]
    """
    space, data, rows = points_of(X, metric)
    distance = space.metric
    others = rows if Y is None else space.points(check_table(Y, data.layout, space.cells))
    if len(rows) * len(others) > MAX_ENTRIES:
        raise CentroidsimError(
            f"a matrix of {len(rows):,} x {len(others):,} is past the limit of {MAX_ENTRIES:,} "
            "entries",
            "use fewer rows, or search for the nearest neighbours instead",
        )
    scan = scan_for(others, distance)
    if Y is not None or not distance.symmetric:
        return [scan.distances(row) for row in tracked(rows, "measuring")]
    matrix: list[list[float]] = []
    for at, row in enumerate(tracked(rows, "measuring")):
        mirrored = list(map(itemgetter(at), matrix))
        matrix.append(mirrored + scan.distances(row, range(at, len(rows))))
    return matrix


def similarity_matrix(
    X: Any, Y: Any = None, *, metric: str | Metric = "cosine"
) -> list[list[float]]:
    """One minus each entry of `pairwise_distances`.

    >>> similarity_matrix([[1, 0], [0, 2]])
    [[1.0, 0.0], [0.0, 1.0]]
    """
    matrix = pairwise_distances(X, Y, metric=metric)
    for row in matrix:
        row[:] = [1.0 - distance for distance in row]
    return matrix
