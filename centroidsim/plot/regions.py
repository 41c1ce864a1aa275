"""Where a model gives which answer."""

from typing import Any

from ..averages import present, typical
from ..data.cells import ANY
from ..data.checks import check_query, check_table, labels_for
from ..data.columns import locate
from ..data.dataset import Dataset
from ..errors import CentroidsimError, brief
from .chart import QUERY_STYLE, Point
from .figure import Figure
from .projection import most_telling, on_columns
from .view import View


def decision_plot(
    model: Any,
    X: Any,
    labels: Any = None,
    *,
    x: str | int | None = None,
    y: str | int | None = None,
    query: Any = None,
    title: str | None = None,
) -> Figure:
    """The rows, on a ground that has the colour of what a fitted model would answer there.

    Unless `x` and `y` are given, the axes are the two columns that say most about the labels. Any
    other columns are held at their usual values or, if a `query` is drawn, at the query's.
    """
    columns = model.fitted_columns() if hasattr(model, "fitted_columns") else None
    data = check_table(X, columns, ANY)
    usual = typical(data.X)
    if query is not None:
        query = check_query(query, data.layout, ANY).X[0]
    held = query or usual
    if isinstance(model.predict([held])[0], float) and not hasattr(model, "classes_"):
        raise CentroidsimError("a model of amounts has no classes to shade", "draw it with scatter")
    # A clusterer's answers have nothing to do with a Dataset's own labels.
    has_labels = labels is not None or (data.y is not None and hasattr(model, "classes_"))
    labels = labels_for(data, labels) if has_labels else list(model.predict(data.X))
    axes = _axes(data, labels, x, y)
    view = View(data, labels, projection=on_columns(data, axes))
    asked = [] if query is None else view.project([query])
    numbers = {label: number for number, label in enumerate(view.classes)}

    def classes_at(places: list[Point]) -> list[int]:
        rows = [list(held) for _ in places]
        for row, place in zip(rows, places):
            for at, value in zip(axes, place):
                row[at] = value
        try:
            return [numbers.get(answer, -1) for answer in model.predict(rows)]
        except CentroidsimError as error:
            problem = "this model cannot answer between its rows, so it has no regions to draw"
            raise CentroidsimError(problem) from error

    chart = view.chart(asked)
    chart.shade(classes_at)
    chart.add(asked, QUERY_STYLE, "query")
    notes = [*view.notes, "The ground has the colour of the model's answer."]
    if len(held) > len(axes):
        notes.append(
            f"The other columns are held at {'their usual' if query is None else "the query's"} "
            "values, so a row may lie on another colour."
        )
    return chart.finish(title, notes)


def _axes(data: Dataset, labels: list[Any], x: str | int | None, y: str | int | None) -> list[int]:
    named = [None if axis is None else locate([axis], data.layout)[0] for axis in (x, y)]
    order = most_telling(data, labels)
    for at in set(present(named)).difference(order):
        raise CentroidsimError(
            f"column {brief(data.layout.key(at))} holds no numbers to shade along"
        )
    if not order or (x is not None and named[0] == named[1]):
        raise CentroidsimError(
            "regions are drawn along columns of numbers, a different one on each axis"
        )
    spare = iter(sorted([at for at in order if at not in named][: named.count(None)]))
    return present(next(spare, None) if at is None else at for at in named)
