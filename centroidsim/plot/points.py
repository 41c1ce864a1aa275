"""Rows as points: by class or cluster, or round a query and its neighbours."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..averages import mean
from ..data.cells import as_list
from ..errors import CentroidsimError, brief
from ..features.space import points_of
from ..search.scan import Scan
from .chart import CENTROID_STYLE, NEIGHBOR_STYLE, QUERY_STYLE, Point
from .figure import Figure
from .view import MAX_POINTS, View
lazy from ..search.kdtree import KDTree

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
    legend: Mapping[Any, Sequence[str]] | None = None,
) -> Figure:
    """Column `y` against column `x`, with a marker for each label.

    If neither is given and there are over two columns, the two most telling directions are drawn.

    Each label's mean is marked, or else the rows of `centers`. DBSCAN's noise is grey.
    `legend` gives lines to show below a label.
    """
    view = View(X, labels, x, y)
    if centers is None:
        marked: list[Point] = [mean(view.groups[g]) for g in view.groups if not view.is_noise(g)]
    else:
        marked = view.project(centers)
    chart = view.chart(marked, legend=legend)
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
    view = View(X, labels, x, y)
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
    view = View(data, None, 0, 1)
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
