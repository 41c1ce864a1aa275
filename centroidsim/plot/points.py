"""Rows as points: by class or cluster, or round a query and its neighbours."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..averages import mean, typical
from ..data.cells import ANY, as_list
from ..data.checks import check_table, labels_for
from ..data.columns import locate
from ..data.dataset import Dataset
from ..data.labels import grouped, in_order
from ..errors import CentroidsimError, brief, counted
from .chart import CENTROID, NEIGHBOR, NOISE, QUERY, Chart, Point, style_for
from .figure import Figure

MAX_POINTS = 5_000


def scatter(
    X: Any,
    labels: Any = None,
    *,
    title: str | None = None,
    x: str | int = 0,
    y: str | int | None = None,
    centers: Any = None,
) -> Figure:
    """Column `y` (by default the next) against column `x`, with a marker for each label.

    Each label's mean is marked, or else the rows of `centers`. DBSCAN's noise is grey.
    """
    view = _View(X, labels, x, y)
    if centers is None:
        marked: list[Point] = [mean(view.groups[g]) for g in view.groups if not view.is_noise(g)]
    else:
        marked = view.project(centers)
    chart = view.chart(marked)
    chart.add(marked, CENTROID, "centroid")
    return chart.finish(title, view.notes)


def neighbors_plot(
    X: Any,
    query: Any,
    neighbors: Any,
    *,
    labels: Any = None,
    title: str | None = None,
    x: str | int = 0,
    y: str | int | None = None,
) -> Figure:
    """The rows, with a line from `query` to each of `neighbors`: search results or row numbers."""
    view = _View(X, labels, x, y)
    if hasattr(neighbors, "row"):
        neighbors = [neighbors]
    found = []
    for neighbor in as_list(neighbors, "neighbors", "a list of search results"):
        row = neighbor[0] if isinstance(neighbor, (tuple, list)) and neighbor else neighbor
        if not hasattr(row, "__index__") or not 0 <= row < len(view.points):
            raise CentroidsimError(f"the neighbour {brief(neighbor)} is not a row of the data")
        found.append(int(row))
    if len(found) > MAX_POINTS:
        view.notes.append(f"The first {MAX_POINTS:,} of {len(found):,} neighbours are joined.")
        del found[MAX_POINTS:]
    start, ends = view.project([query])[0], [view.points[row] for row in found]
    chart = view.chart([start], keep=found)
    chart.join(start, ends)
    chart.add(ends, NEIGHBOR, "neighbour")
    chart.add([start], QUERY, "query")
    if view.width > 2:
        view.notes.append(
            f"Only 2 of {view.width} columns are drawn, so other rows may look nearer."
        )
    return chart.finish(title, view.notes)


class _View:
    """Two columns of the data, grouped by label. A lone column is drawn against the row number."""

    def __init__(self, X: Any, labels: Any, x: str | int, y: str | int | None) -> None:
        data = check_table(X, cells=ANY, no_copy=True)
        self._columns = data.layout
        self.width = self._columns.width
        self._axes = locate([x], self._columns)
        if y is not None or self.width > 1:
            self._axes += locate(
                [(self._axes[0] + 1) % self.width if y is None else y], self._columns
            )
        self._usual = [typical(data.numbers([at]))[0] or 0.0 for at in self._axes]
        self.points = self._points(data)
        self._labelled = labels is not None or data.y is not None
        found = labels_for(data, labels) if self._labelled else [""] * len(data)
        self._labels = ["no label" if label is None else label for label in found]
        self.groups = grouped(self.points, self._labels)
        self._numbered = set(self.groups) == set(range(-1, len(self.groups) - 1))
        gaps = sum(any(row[at] is None for at in self._axes) for row in data.X)
        self.notes = [f"A gap is drawn at its column's mean, in {counted(gaps, 'row')}."] * bool(
            gaps
        )

    def project(self, rows: Any) -> list[Point]:
        """Other rows, on the same axes."""
        return self._points(check_table(rows, self._columns, ANY))

    def is_noise(self, label: Any) -> bool:
        """Whether a label is DBSCAN's -1, among clusters numbered from 0."""
        return bool(self._numbered and label == -1)

    def chart(self, extra: Sequence[Point], keep: Sequence[int] = ()) -> Chart:
        """A chart of the rows, or a sample with the rows of `keep`, that has room for `extra`."""
        names = self._columns.names
        titles = [names[at] if names else f"column {at}" for at in self._axes] + ["row"]
        chart = Chart([*self.points, *extra], titles[0], titles[1])
        stride, kept, drawn = -(-len(self.points) // MAX_POINTS), set(keep), 0
        members = grouped(range(len(self.points)), self._labels)
        noise = [label for label in members if self.is_noise(label)]
        classes = in_order(label for label in members if label not in noise)
        styles = [(label, NOISE, "noise") for label in noise]
        styles += [(label, style_for(at), label) for at, label in enumerate(classes)]
        for label, style, name in styles:
            rows = [r for at, r in enumerate(members[label]) if at % stride == 0 or r in kept]
            rows = rows if drawn < 2 * MAX_POINTS else []
            chart.add([self.points[row] for row in rows], style, name if self._labelled else "row")
            drawn += len(rows)
        if drawn < len(self.points):
            self.notes.append(f"A sample of {drawn:,} of the {len(self.points):,} rows is drawn.")
        return chart

    def _points(self, data: Dataset) -> list[Point]:
        columns = [
            [usual if value is None else float(value) for (value,) in data.numbers([at])]
            for at, usual in zip(self._axes, self._usual)
        ]
        return list(zip(*[*columns, list(map(float, range(len(data))))][:2]))
