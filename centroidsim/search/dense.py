"""Groups of rows that are all within a radius of each other, which DBSCAN can take as one."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..data.cells import Row
from ..data.columns import pick
from ..data.labels import grouped
from ..metrics import Distance
from .methods import TREE_FAMILIES, Search
from .scan import TOLERANCE

# Smaller groups are quicker to search one row at a time.
_LEAST_ROWS = 8


class Cell:
    """Some rows, and the corners of the box round them."""

    def __init__(
        self, numbers: list[int], rows: list[Row], metric: Distance, has_boxes: bool
    ) -> None:
        self.numbers, self._metric, self._has_boxes = numbers, metric, has_boxes
        self.rows: list[Row] = list(set(map(tuple, pick(rows, numbers))))
        columns = list(zip(*self.rows))
        self.low, self.high = (
            tuple(map(end, columns)) if has_boxes else self.rows[0] for end in (min, max)
        )
        self._search = Search(self.rows, metric)

    def reaches(self, other: Cell, radius: float) -> bool:
        """Whether any row of this cell is within the radius of any row of the other."""
        formula, reach = self._metric.formula, radius * (1 + TOLERANCE)
        if formula(self.rows[0], other.rows[0]) <= radius:
            return True
        if not self._has_boxes or formula(*self._facing(other)) > reach:
            return False
        # Rows that are nearest to the other box are the likeliest to reach it.
        nearness = sorted((formula(row, other._nearest_point(row)), row) for row in self.rows)
        return any(
            other._search.nearest(row, 1)[0][0] <= radius for near, row in nearness if near <= reach
        )

    def _nearest_point(self, row: Row) -> Row:
        return [min(max(x, low), high) for x, low, high in zip(row, self.low, self.high)]

    def _facing(self, other: Cell) -> tuple[Row, Row]:
        """The two nearest points of the two boxes."""
        theirs = other._nearest_point(self.low)
        return self._nearest_point(theirs), theirs


def dense_cells(rows: list[Row], metric: Distance, radius: float, least: int) -> list[Cell]:
    """The cells of a grid that hold at least `least` rows, all within the radius of each other.

    Under a metric that knows no boxes, a cell holds the copies of one row.
    """
    if not metric.builtin:
        return []
    has_boxes, width = metric.family in TREE_FAMILIES, len(rows[0])
    keys: Iterable[Any] = rows
    if has_boxes:
        side = (
            min(radius, 1e300) * (1 - 2 * TOLERANCE) / metric.formula([0.0] * width, [1.0] * width)
        )
        keys = zip(
            *([(x - low) // (side or radius) for x in c] for c in zip(*rows) for low in [min(c)])
        )
    try:
        groups = grouped(range(len(rows)), map(tuple, keys)).values()
        cells = [
            Cell(numbers, rows, metric, has_boxes)
            for numbers in groups
            if len(numbers) >= max(least, _LEAST_ROWS)
        ]
    except TypeError:
        return []
    # The metric has the last word, in case rounding put a row in the wrong cell.
    return [
        cell for cell in cells if metric.formula(cell.low, cell.high) <= radius * (1 - TOLERANCE)
    ]


def nearby_cells(cells: list[Cell], metric: Distance, radius: float) -> Iterator[tuple[Cell, Cell]]:
    """Every pair of cells that may be within the radius, and some that are not."""
    if cells:
        search = Search([cell.low for cell in cells], metric).expect(len(cells))
        reach = 3 * radius if metric.family in TREE_FAMILIES else radius
        for at, cell in enumerate(cells):
            hits = sorted(search.within(cell.low, reach))
            yield from ((cell, cells[other]) for _, other in hits if other < at)
