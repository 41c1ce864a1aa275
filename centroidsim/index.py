"""NeighborIndex: the public door to search."""

from itertools import repeat
from operator import itemgetter
from typing import Any, NamedTuple

from .data.cells import Row
from .errors import CentroidsimError, check_choice, check_count, check_number, counted
from .features.space import points_of
from .metrics import Metric
from .search.methods import FEW_QUERIES, Search
from .search.scan import Hit


class Neighbor(NamedTuple):
    """A row's number, counted from 0, and its distance from the query."""

    row: int
    distance: float


class NeighborIndex:
    """Exact neighbour search. Results are sorted by distance, then by row.

    Every `method` gives the same rows and floats. Queries may run from several threads.

    >>> NeighborIndex([[0, 0], [3, 4], [9, 9]]).nearest([3, 3])
    [Neighbor(row=1, distance=1.0)]
    """

    def __init__(self, X: Any, metric: str | Metric = "euclidean", *, method: str = "auto") -> None:
        self._space, _, self._rows = points_of(X, metric)
        check_choice("method", method, ("auto", "scan", "kdtree"))
        self._finder = Search(self._rows, self._space.metric, method).expect(FEW_QUERIES)

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        metric = self._space.named.name or "your own metric"
        return f"<NeighborIndex: {counted(len(self), 'row')}, {metric}>"

    def nearest(self, query: Any, k: int = 1) -> list[Neighbor]:
        """The k rows nearest to `query`."""
        k = check_count("k", k, rows=len(self._rows))
        query = self._point(query)
        return _neighbors(self._finder.nearest(query, k))

    def within(self, query: Any, radius: float) -> list[Neighbor]:
        """The rows at most `radius` from `query`."""
        radius = check_number("radius", radius)
        query = self._point(query)
        return _neighbors(sorted(self._finder.within(query, radius)))

    def nearest_to_row(self, i: int, k: int = 1) -> list[Neighbor]:
        """The k rows nearest to row `i`, which is itself left out."""
        if check_count("the row", i, least=0) >= len(self):
            raise CentroidsimError(f"there is no row {i}; rows run from 0 to {len(self) - 1}")
        k = check_count("k", k, rows=len(self) - 1)
        return _neighbors(self._finder.nearest_others(self._rows[i], k, i))

    def _point(self, query: Any) -> Row:
        point = self._space.point(query)
        if point is None:
            raise CentroidsimError("the query has no value at all")
        return point


def _neighbors(hits: list[Hit]) -> list[Neighbor]:
    # This is `Neighbor(row, distance)` for each hit, without a call in Python for each.
    return list(map(tuple.__new__, repeat(Neighbor), map(itemgetter(1, 0), hits)))
