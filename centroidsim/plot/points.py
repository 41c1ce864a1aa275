"""Rows as points: by class or cluster, or round a query and its neighbours."""

from collections.abc import Sequence
from typing import Any

from ..averages import mean, present
from ..data.cells import ANY, as_list
from ..data.checks import check_table, labels_for
from ..data.columns import locate
from ..data.dataset import Dataset
from ..data.labels import grouped, in_order
from ..errors import CentroidsimError, brief
from ..features.space import points_of
from ..search.scan import Scan
from .chart import CENTROID_STYLE, NEIGHBOR_STYLE, NOISE_STYLE, QUERY_STYLE, Chart, Point, style_for
from .figure import Figure
from .projection import on_best_directions, on_columns
lazy from ..search.kdtree import KDTree

MAX_POINTS = 5_000
_MOST_NAMES = 12
_MOST_BOXES = 32


def scatter(
    X: Any,
    labels: Any = None,
    *,
    title: str | None = None,
    x: str | int | None = None,
    y: str | int | None = None,
    centers: Any = None,
) -> Figure:
    """Column `y` against column `x`, with a marker for each label.

    If neither is given and there are over two columns, the two most telling directions are drawn.

    Each label's mean is marked, or else the rows of `centers`. DBSCAN's noise is grey.
    """
    view = _View(X, labels, x, y)
    if centers is None:
        marked: list[Point] = [mean(view.groups[g]) for g in view.groups if not view.is_noise(g)]
    else:
        marked = view.project(centers)
    chart = view.chart(marked)
    chart.add(marked, CENTROID_STYLE, "centroid")
    if view.names and len(view.names) <= 2 * _MOST_NAMES:
        chart.label(view.points, [name or "" for name in view.names])
    return chart.finish(title, view.notes)


def neighbors_plot(
    X: Any,
    query: Any,
    neighbors: Any,
    *,
    labels: Any = None,
    title: str | None = None,
    x: str | int | None = None,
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
    chart.add(ends, NEIGHBOR_STYLE, "neighbour")
    chart.add([start], QUERY_STYLE, "query")
    if view.names:
        chart.label(ends[:_MOST_NAMES], [view.names[row] or "" for row in found[:_MOST_NAMES]])
    if view.width > 2:
        view.notes.append(f"{view.width} columns are drawn flat, so other rows may look nearer.")
    return chart.finish(title, view.notes)


def kdtree_plot(X: Any, query: Any = None, *, title: str | None = None) -> Figure:
    """Rows of two columns, with the lines along which a KD-tree splits them into small boxes.

    A `query` is joined to its nearest row.
    """
    space, data, rows = points_of(X, "euclidean")
    if space.columns.width != 2:
        raise CentroidsimError(
            f"a KD-tree is drawn for 2 columns; got {space.columns.width}", "select two"
        )
    view = _View(data, None, 0, 1)
    tree = KDTree(Scan(rows, space.metric), 2 + len(rows) // _MOST_BOXES)
    asked = [] if query is None else view.project([query])
    chart = view.chart(asked)
    for ends in tree.splits():
        chart.trace(ends, "#999")
    for start in asked:
        chart.join(start, [rows[tree.nearest(start, 1)[0][1]]])
    chart.add(asked, QUERY_STYLE, "query")
    return chart.finish(
        title, [*view.notes, "Each grey line halves the rows of the box that it crosses."]
    )


class _View:
    """Two columns of the data, grouped by label. A lone column is drawn against the row number."""

    def __init__(self, X: Any, labels: Any, x: str | int | None, y: str | int | None) -> None:
        data = check_table(X, cells=ANY, no_copy=True)
        self._columns, self.names = data.layout, data.names
        self.width = self._columns.width
        self._labelled = labels is not None or data.y is not None
        found = labels_for(data, labels) if self._labelled else [""] * len(data)
        self._labels = ["no label" if label is None else label for label in found]
        mixed = (
            on_best_directions(data, self._labels)
            if x is None and y is None and self.width > 2
            else None
        )
        self._projection = mixed or on_columns(data, _chosen_columns(data, x, y))
        self.points = self._points(data)
        self.groups = grouped(self.points, self._labels)
        self._numbered = set(self.groups) - {"no label"} <= set(range(-1, len(self.groups)))
        self.notes = [self._projection.note]

    def project(self, rows: Any) -> list[Point]:
        """Other rows, on the same axes."""
        return self._points(check_table(rows, self._columns, ANY))

    def is_noise(self, label: Any) -> bool:
        """Whether a label is DBSCAN's -1, among clusters numbered from 0."""
        return bool(self._numbered and label == -1)

    def chart(self, extra: Sequence[Point], keep: Sequence[int] = ()) -> Chart:
        """A chart of the rows, or a sample with the rows of `keep`, that has room for `extra`."""
        titles = [*self._projection.titles, "row"]
        chart = Chart([*self.points, *extra], titles[0], titles[1])
        stride, kept, drawn = -(-len(self.points) // MAX_POINTS), set(keep), 0
        members = grouped(range(len(self.points)), self._labels)
        noise = [label for label in members if self.is_noise(label)]
        classes = in_order(label for label in members if label not in noise)
        styles = [(label, NOISE_STYLE, "noise") for label in noise]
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
        points = self._projection.mapping.points(data)
        return [(*point, float(at))[:2] for at, point in enumerate(points)]


def _chosen_columns(data: Dataset, x: str | int | None, y: str | int | None) -> list[int]:
    """The columns that were named, and for any that was not, the next column of numbers."""
    named = [None if axis is None else locate([axis], data.layout)[0] for axis in (x, y)]
    start, text = named[0] or 0, data.text_columns()
    order = sorted(range(len(data.X[0])), key=lambda at: (at in text, at < start))
    spare = (at for at in order if at not in named)
    return present(next(spare, None) if at is None else at for at in named)
