"""A metric made ready for one table. It turns the table's rows into points that it can measure."""

from collections.abc import Sequence
from typing import Any, cast
lazy from copy import copy

from ..averages import filled, mode, present, typical
from ..data.cells import ANY, Row, check_cells, is_hashable
from ..data.checks import check_points, check_query, check_table, plain_query, rows_with_values
from ..data.columns import Columns
from ..data.dataset import Dataset
from ..data.items import Item, Sparse, unboxed
from ..data.target import CLASSES, Target
from ..errors import CentroidsimError, brief, require
from ..metrics import SPARSE, Distance, Metric, suited_to
from ..reading.tasks import with_target
from ..support.records import Record
from .catalog import Learner, resolve, saved_metric
lazy from .mapping import FittedMetric, RowMap


class Space:
    """`named` is the metric that was asked for, once fitted. `metric` measures the points.

    A fitted metric has a `mapping` from rows to points. Under any other a row is its own point,
    and a gap becomes the mean of its column in `rows` or, among categories, the commonest value.
    """

    def __init__(self, named: Distance, columns: Columns, rows: Sequence[Row] = ()) -> None:
        named = suited_to(named, columns.box)
        self.named, self.columns, self.cells = named, columns, named.cells
        self.metric = named.plain
        self.mapping: RowMap | None = named.mapping
        self._rows = rows
        self._fill: Row | None = None
        self._taught: Record | None = None

    @classmethod
    def of(cls, data: Dataset, metric: Distance, target: Target | None = None) -> Space:
        """The space of a checked table, to which the metric is fitted if it needs that.

        With no `target`, only a metric that needs labels is given the Dataset's own.
        """
        if isinstance(metric, Learner):
            if target is None and metric.needs_labels and present(data.y or ()):
                data, target = with_target(data, None, None, if_unsure=CLASSES)
            return cls(metric.learn(data, target), data.layout)
        has_text = not metric.builtin and bool(data.text_columns())
        space = cls(suited_to(metric, None, has_text), data.layout, data.X)
        if metric.needs_fitting:
            rows = list(map(list, space.points(data)))
            taught = Record(rows=rows, labels=target and list(target.values))
            fitted = _fitted_by_user(metric, taught)
            space = cls(suited_to(fitted, None, has_text), data.layout, data.X)
            space._taught = taught
        elif metric.mapping and data.layout.matched_to(cast(Any, metric).columns) != list(
            range(data.layout.width)
        ):
            raise CentroidsimError("the metric was fitted on other columns, or in another order")
        return space

    @property
    def fill(self) -> Row:
        """What stands in for a gap in each column. It is worked out when it is first needed."""
        if self._fill is None:
            usual = mode(self._rows) if self.metric.center == "mode" else typical(self._rows)
            self._fill = filled(usual, usual)
        return self._fill

    def points(self, data: Dataset, keep_gaps: bool = False) -> list[Row]:
        """The point for each row of a checked table.

        With `keep_gaps` a gap stays a gap, except along an axis that mixes columns.
        """
        if self.mapping:
            points = self.mapping.points(data)
            if keep_gaps and data.has_gaps:
                sources = [feature.column for feature in self.mapping.direct]
                return [_with_gaps(point, row, sources) for point, row in zip(points, data.X)]
            return points
        if keep_gaps or not data.has_gaps:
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

    def to_record(self) -> Record:
        """What a saved model needs in order to measure as this one does."""
        if self.mapping:
            return Record(cast(Any, self.named).to_record(), metric=self.named.name)
        # A user's fitted metric cannot be saved, so it is fitted again from the same rows.
        fill = None if self._rows else self._fill and list(self._fill)
        return Record(
            metric=self.named.name or None,
            fill=fill,
            taught=self._taught,
            box=self.columns.box and self.columns.box.__name__,
        )

    @classmethod
    def from_record(
        cls, record: Record, columns: Columns, own_metric: str | Metric | None
    ) -> Space:
        """The space that wrote a record, which is checked."""
        if "mapping" in record:
            require(type(record["metric"]) is str, "bad metric")
            return cls(FittedMetric.from_record(record, record["metric"], columns), columns)
        metric, taught = resolve(saved_metric(record["metric"], own_metric)), record["taught"]
        require(not isinstance(metric, Learner), "the metric has no map")
        columns = columns._replace(
            box={"Item": Item, "Sparse": Sparse, None: None}[record.get("box")]
        )
        if taught and metric.needs_fitting:
            check_points(taught["rows"], columns, ANY)
            metric = _fitted_by_user(metric, taught)
        space = cls(metric, columns)
        space._taught = taught
        if record["fill"] is not None:
            space._fill = check_points(
                [record["fill"]], columns, metric.cells._replace(accepts=None)
            )[0]
        return space

    def filling_from(self, rows: Sequence[Row]) -> Space:
        """This loaded space, which takes the values for gaps from these rows if none were saved."""
        if self._fill is None and not self.mapping:
            require(rows, "nothing says how to fill a gap")
            self._rows = rows
        return self

    def checked_points(self, points: Any, blocks: int = 1) -> list[Row]:
        """Checked copies of saved points. Each may lie along one of so many `blocks` of axes."""
        if not self.mapping:
            return check_points(points, self.columns, self.cells)
        box = Sparse if self.metric.family in SPARSE else None
        data = check_table(
            points, Columns(self.mapping.width // blocks or 1, box=box), self.metric.cells
        )
        require(not data.has_gaps or self.metric.family == "gower", "a centre cannot have a gap")
        if not (self.metric.cells.numeric or box):
            data.numbers(list(range(self.metric.settings["numbers"])))
            require(is_hashable(tuple(map(tuple, data.X))), "bad category")
        return data.X


def points_of(X: Any, metric: str | Metric) -> tuple[Space, Dataset, list[Row]]:
    """The space of whatever was passed as `X`, its checked rows, and their points."""
    distance = resolve(metric)
    data = check_table(X, cells=distance.cells)
    space = Space.of(data, distance)
    return space, data, space.points(data)


def _fitted_by_user(metric: Distance, taught: Record) -> Distance:
    labels = taught["labels"]
    fitted = metric.owner.fit(list(map(unboxed, taught["rows"])), labels and list(labels))
    if not callable(fitted):
        raise CentroidsimError(
            f"a metric's fit must return the metric to use, but gave {brief(fitted)}"
        )
    # A metric that returns itself would change under this model when another model fits it.
    distance = copy(resolve(copy(fitted) if fitted is metric.owner else fitted))
    distance.name = metric.name
    return distance


def _with_gaps(point: Row, row: Row, sources: list[int]) -> list[Any]:
    """A point with a gap wherever its row had one. `sources` gives the first values' columns."""
    if row.count(None) == len(row):
        return [None] * len(point)
    return [None if at >= 0 and row[at] is None else x for x, at in zip(point, sources)] + list(
        point[len(sources) :]
    )
