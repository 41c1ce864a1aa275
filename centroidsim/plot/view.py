"""A table laid flat, which every picture of rows starts from."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..averages import present
from ..data.cells import ANY
from ..data.checks import check_table, labels_for
from ..data.columns import locate
from ..data.dataset import Dataset
from ..data.labels import grouped, in_order
from .chart import NOISE_STYLE, Chart, Point, style_for
from .projection import Projection, on_best_directions, on_columns

MAX_POINTS = 5_000


class View:
    """Two columns of the data, grouped by label. A lone column is drawn against the row number."""

    def __init__(
        self,
        X: Any,
        labels: Any,
        x: str | int | None = None,
        y: str | int | None = None,
        projection: Projection | None = None,
    ) -> None:
        data = check_table(X, cells=ANY, no_copy=True)
        self._columns, self.names = data.layout, data.names
        self.width = self._columns.width
        self._labelled = labels is not None or data.y is not None
        found = labels_for(data, labels) if self._labelled else [""] * len(data)
        self._labels = ["no label" if label is None else label for label in found]
        if not projection and x is None and y is None and self.width > 2:
            projection = on_best_directions(data, self._labels)
        self._projection = projection or on_columns(data, _chosen_columns(data, x, y))
        self.points = self._points(data)
        self.groups = grouped(self.points, self._labels)
        self._numbered = set(self.groups) - {"no label"} <= set(range(-1, len(self.groups)))
        self.classes = in_order(label for label in self.groups if not self.is_noise(label))
        self.notes = [self._projection.note]

    def project(self, rows: Any) -> list[Point]:
        """Other rows, on the same axes."""
        return self._points(check_table(rows, self._columns, ANY))

    def is_noise(self, label: Any) -> bool:
        """Whether a label is DBSCAN's -1, among clusters numbered from 0."""
        return bool(self._numbered and label == -1)

    def chart(
        self,
        extra: Sequence[Point],
        keep: Sequence[int] = (),
        legend: Mapping[Any, Sequence[str]] | None = None,
    ) -> Chart:
        """A chart of the rows, or a sample with the rows of `keep`, that has room for `extra`."""
        titles = [*self._projection.titles, "row"]
        chart = Chart([*self.points, *extra], titles[0], titles[1])
        stride, kept, drawn = -(-len(self.points) // MAX_POINTS), set(keep), 0
        members = grouped(range(len(self.points)), self._labels)
        noise = [label for label in members if self.is_noise(label)]
        styles = [(label, NOISE_STYLE, "noise") for label in noise]
        styles += [(label, style_for(at), label) for at, label in enumerate(self.classes)]
        for label, style, name in styles:
            rows = [r for at, r in enumerate(members[label]) if at % stride == 0 or r in kept]
            rows = rows if drawn < 2 * MAX_POINTS else []
            chart.add(
                [self.points[row] for row in rows],
                style,
                name if self._labelled else "row",
                (legend or {}).get(label, ()),
            )
            drawn += len(rows)
        if drawn < len(self.points):
            self.notes.append(f"A sample of {drawn:,} of the {len(self.points):,} rows is drawn.")
        return chart

    def _points(self, data: Dataset) -> list[Point]:
        points = self._projection.mapping.points(data)
        return [(*point, float(at))[:2] for at, point in enumerate(points)]


def _chosen_columns(data: Dataset, x: str | int | None, y: str | int | None) -> list[int]:
    """The columns that were named, and for any that was not, the next column of numbers."""
    named = [None if axis is None else locate([axis], data.layout)[0] for axis in (x, y)]
    start, text = named[0] or 0, data.text_columns()
    order = sorted(range(len(data.X[0])), key=lambda at: (at in text, at < start))
    spare = (at for at in order if at not in named)
    return present(next(spare, None) if at is None else at for at in named)
