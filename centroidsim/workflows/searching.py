"""The neighbours of one row of a table, and the matrix of all its rows."""

from __future__ import annotations

from ..data.cells import Row
from ..data.dataset import Dataset
from ..errors import CentroidsimError
from ..metrics import Metric
from ..search.index import Neighbor, NeighborIndex
from ..search.pairwise import pairwise_distances, similarity_matrix
from .preparing import one_through, prepared, without_encoding


def nearest_rows(
    data: Dataset,
    query: Row | int,
    k: int | None = None,
    *,
    metric: str | Metric = "euclidean",
    scale: str | None = None,
) -> list[Neighbor]:
    """The rows nearest to a vector, or to the row with this number. By default there are five."""
    metric = without_encoding(data, metric)
    rows, steps = prepared(data, scale, metric)
    # One query does not repay building anything.
    index = NeighborIndex(rows, metric, method="scan")
    k = max(1, min(5, len(data) - isinstance(query, int))) if k is None else k
    if isinstance(query, int):
        return index.nearest_to_row(query, k)
    return index.nearest(one_through(steps, query), k)


def row_numbered(data: Dataset, number: int) -> int:
    """Where the row that has this number in the file stands in the Dataset."""
    numbers = data.row_numbers or range(len(data))
    if number not in numbers:
        why = (
            "it was left out" if 0 <= number < numbers[-1] else f"rows run from 0 to {numbers[-1]}"
        )
        raise CentroidsimError(f"there is no row {number}; {why}")
    return numbers.index(number)


def table_matrix(
    data: Dataset, *, metric: str | Metric, scale: str | None = None, similarity: bool = False
) -> list[list[float]]:
    """The distance, or the similarity, between every pair of rows."""
    metric = without_encoding(data, metric)
    rows, _ = prepared(data, scale, metric)
    return (similarity_matrix if similarity else pairwise_distances)(rows, metric=metric)
