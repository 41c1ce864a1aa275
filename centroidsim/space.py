"""A metric made ready for one table. It turns the table's rows into points that it can measure."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from .averages import filled, mode, present, typical
from .data.cells import ANY, Row, check_cells
from .data.checks import check_points, check_query, check_table, labelled, plain_query
from .data.columns import Columns
from .data.dataset import Dataset
from .errors import CentroidsimError, brief, require
from .metrics import Distance, Metric, Unfitted, resolve

if TYPE_CHECKING:
    from .learning.features import RowMap


class Space:
    """`named` is the metric that was asked for, once fitted. `metric` measures the points.

    A learned metric has a `mapping` from rows to points. Under any other a row is its own point,
    and a gap becomes the mean of its column in `rows` or, among categories, the commonest value.
    """

    def __init__(self, named: Distance, columns: Columns, rows: Sequence[Row] = ()) -> None:
        self.named, self.columns, self.cells = named, columns, named.cells
        self.metric: Distance = getattr(named, "plain", named)
        self.mapping: RowMap | None = getattr(named, "mapping", None)
        self._rows = rows
        self._fill: Row | None = None
        self._taught: list[Any] | None = None

    @classmethod
    def of(
        cls,
        data: Dataset,
        metric: Distance,
        labels: Sequence[Any] | None = None,
        numeric: bool = False,
    ) -> Space:
        """The space of a checked table, to which the metric is fitted if it needs that."""
        if not metric.needs_fitting:
            known = getattr(metric, "columns", None)
            if known and data.layout.matched_to(known) != list(range(data.layout.width)):
                raise CentroidsimError(
                    "the metric was fitted on other columns, or in another order"
                )
            return cls(metric, data.layout, data.X)
        if metric.builtin:
            from .learning.metrics import learned

            return cls(learned(metric.name, data, labels, numeric), data.layout)
        rows = list(map(list, cls(metric, data.layout, data.X).points(data)))
        space = cls(_fitted_by_user(metric, rows, labels), data.layout, data.X)
        space._taught = [rows, labels and list(labels)]
        return space

    @property
    def fill(self) -> Row:
        """What stands in for a gap in each column. It is worked out when it is first needed."""
        if self._fill is None:
            usual = mode(self._rows) if self.metric.center == "mode" else typical(self._rows)
            self._fill = filled(usual, usual)
        return self._fill

    def points(self, data: Dataset) -> list[Row]:
        """The point for each row of a checked table."""
        if self.mapping:
            return self.mapping.points(data)
        if not data.has_gaps:
            return data.X
        fill = self.fill
        rows = [filled(row, fill) if None in row else row for row in data.X]
        return check_cells(rows, self.cells, data.where, no_copy=True)[0]

    def table(self, X: Any) -> Dataset:
        """Other rows, checked against these columns. They may not be kept."""
        return check_table(X, self.columns, self.cells, no_copy=True)

    def point(self, x: Any) -> Row | None:
        """The point for one row that a user passed, or None if the row has no value at all."""
        row = None if self.mapping else plain_query(x, self.columns, self.cells)
        if row is not None:
            return row
        data = check_query(x, self.columns, self.cells)
        return self.points(data)[0] if rows_with_values(data) else None

    def forget_rows(self) -> Space:
        """Let go of the training rows, for a model that does not keep them."""
        self._fill, self._rows = None if self.mapping else self.fill, ()
        return self

    def to_data(self) -> dict[str, Any]:
        """What a saved model needs in order to measure as this one does."""
        if self.mapping:
            return {"mapping": self.mapping.to_data()}
        # A user's fitted metric cannot be saved, so it is fitted again from the same rows.
        parts = {
            "fill": None if self._rows else self._fill and list(self._fill),
            "taught": self._taught,
        }
        return {key: part for key, part in parts.items() if part}

    @classmethod
    def from_data(
        cls, state: Mapping[str, Any], metric: Distance, columns: Columns, rows: Sequence[Row] = ()
    ) -> Space:
        """The space that `to_data` described. It is checked."""
        if isinstance(metric, Unfitted):
            from .learning.features import RowMap
            from .learning.metrics import FittedMetric

            mapping = RowMap.from_data(state["mapping"], columns.width, metric.name == "gower")
            return cls(FittedMetric(metric.name, columns, mapping), columns)
        taught = state.get("taught")
        if taught and metric.needs_fitting:
            metric = _fitted_by_user(metric, check_points(taught[0], columns, ANY), taught[1])
        space = cls(metric, columns, rows)
        space._taught = taught
        if "fill" in state:
            space._fill = check_points(
                [state["fill"]], columns, metric.cells._replace(accepts=None)
            )[0]
        return space

    def checked_points(self, points: Any) -> list[Row]:
        """Checked copies of saved points, such as centres."""
        if not self.mapping:
            return check_points(points, self.columns, self.cells)
        data = check_table(points, Columns(self.mapping.width or 1), self.metric.cells)
        require(not data.has_gaps or self.metric.name == "gower", "a centre cannot have a gap")
        data.numbers(
            [at for at, feature in enumerate(self.mapping.direct) if feature.kind == "line"]
        )
        return data.X


def points_of(X: Any, metric: str | Metric) -> tuple[Space, Dataset, list[Row]]:
    """The space of whatever was passed as `X`, its checked rows, and their points."""
    distance = resolve(metric)
    data = check_table(X, cells=distance.cells)
    space = space_without_y(data, distance)
    return space, data, space.points(data)


def space_without_y(data: Dataset, metric: Distance) -> Space:
    """The space for a job that predicts no label. Only relevance makes use of the Dataset's own."""
    if (
        metric.name in ("relevance", "discriminant")
        and metric.needs_fitting
        and present(data.y or ())
    ):
        data, labels = labelled(data, None)
        return Space.of(data, metric, labels, numeric=set(map(type, labels)) == {float})
    return Space.of(data, metric)


def _fitted_by_user(metric: Distance, rows: list[Any], labels: Sequence[Any] | None) -> Distance:
    from copy import copy

    fitted = metric.owner.fit(list(map(list, rows)), labels and list(labels))
    if not callable(fitted):
        raise CentroidsimError(
            f"a metric's fit must return the metric to use, but gave {brief(fitted)}"
        )
    # A metric that returns itself would change under this model when another model fits it.
    distance = copy(resolve(copy(fitted) if fitted is metric.owner else fitted))
    distance.name = metric.name
    return distance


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
