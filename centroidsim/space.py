"""A metric made ready for one table. It turns the table's rows into points that it can measure."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .averages import filled, mode, typical
from .data.cells import Row, check_cells
from .data.checks import check_query, check_table, plain_query
from .data.columns import Columns
from .data.dataset import Dataset
from .metrics import Distance, Metric, resolve


class Space:
    """A gap becomes the mean of its column in `rows` or, among categories, the commonest value.

    `fill` gives those values if they are already known.
    """

    def __init__(
        self, metric: Distance, columns: Columns, rows: Sequence[Row] = (), fill: Row | None = None
    ) -> None:
        self.metric, self.columns = metric, columns
        self._rows, self._fill = rows, fill

    @classmethod
    def of(cls, data: Dataset, metric: Distance) -> Space:
        """The space of a checked table."""
        return cls(metric, data.layout, data.X)

    @property
    def fill(self) -> Row:
        """What stands in for a gap in each column. It is worked out when it is first needed."""
        if self._fill is None:
            usual = mode(self._rows) if self.metric.center == "mode" else typical(self._rows)
            self._fill = filled(usual, usual)
        return self._fill

    def points(self, data: Dataset) -> list[Row]:
        """The point for each row of a checked table."""
        if not data.has_gaps:
            return data.X
        fill = self.fill
        rows = [filled(row, fill) if None in row else row for row in data.X]
        return check_cells(rows, self.metric.cells, data.where, no_copy=True)[0]

    def table(self, X: Any) -> Dataset:
        """Other rows, checked against these columns. They may not be kept."""
        return check_table(X, self.columns, self.metric.cells, no_copy=True)

    def point(self, x: Any) -> Row | None:
        """The point for one row that a user passed, or None if the row has no value at all."""
        row = plain_query(x, self.columns, self.metric.cells)
        if row is not None:
            return row
        data = check_query(x, self.columns, self.metric.cells)
        return self.points(data)[0] if rows_with_values(data) else None

    def without_rows(self) -> Space:
        """The same space, for a model that does not keep its training rows."""
        return Space(self.metric, self.columns, fill=self.fill)


def points_of(X: Any, metric: str | Metric) -> tuple[Space, Dataset, list[Row]]:
    """The space of whatever was passed as `X`, its checked rows, and their points."""
    distance = resolve(metric)
    data = check_table(X, cells=distance.cells)
    space = Space.of(data, distance)
    return space, data, space.points(data)


def rows_with_values(data: Dataset) -> Sequence[int]:
    """The numbers of the rows of a checked table that are not all gaps."""
    if not data.has_gaps:
        return range(len(data))
    return [at for at, row in enumerate(data.X) if row[0] is not None or row.count(None) < len(row)]


def spread(answers: list[Any], rows: Sequence[int], size: int, otherwise: Any) -> list[Any]:
    """A list of `size` with the answers at these rows, and `otherwise` at the rest."""
    if len(rows) == size:
        return answers
    everything = [otherwise] * size
    for row, answer in zip(rows, answers):
        everything[row] = answer
    return everything
