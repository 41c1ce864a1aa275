"""What a board must do to give a model's answer. Both exports are written from this."""

from __future__ import annotations

from collections.abc import Sequence
from math import frexp, ldexp
from typing import Any

from ..averages import present
from ..data.cells import Row
from ..data.columns import Columns
from ..errors import CentroidsimError, brief
from ..learning.features import Feature, RowMap
from ..metrics import Distance
from ..models.base import Model
from ..models.records import Average, Centers, Fill, Lookup, MapRow, Monitor, Step, Vote
from .folding import columns_after, folded, listed, unchanged, with_gap

# Outside 1 / this to this, squares come too near the ends of a 32-bit float's range.
_SAFE_SIZE = 1e9


class Plan:
    """A row's `features` are worked out first. The `direct` ones lead, and `axes` weigh the `mixed`
    ones that follow. The values along the axes and then the direct features make the point, which
    is measured against each row of a table whose `cells` are given column by column.

    In a point, so many `numbers` come first. The rest stand for categories, which match or do not.
    """

    def __init__(self, columns: Columns, steps: Sequence[Step]) -> None:
        *before, search, last = steps
        assert isinstance(search, (Centers, Lookup)) and isinstance(last, (Vote, Average, Monitor))
        self.columns, self.search, self.last = columns, search, last
        self.formula, self.options = _formula_of(search.metric)

        inputs = columns_after(before, columns.width)
        mapping = _folded_map(before[-1] if before else None, inputs)
        self.direct, self.mixed, self.axes = list(mapping.direct), mapping.mixed, mapping.axes
        self.own_axes = isinstance(search, Centers) and search.own_axes and bool(self.axes)
        self.cells: list[Row] = list(zip(*search.rows))
        if not mapping.width:
            self.direct, self.cells = [listed(0, [], [], 0.0, 0.0)], [[0.0] * len(search.rows)]
        self.cells = self.cells[len(self.direct) :] + self.cells[: len(self.direct)]
        self.numbers: int = self.options.get("numbers", len(self.cells))
        self._simplify_columns()
        self.unit = self._change_unit()
        self.trend, self.alarms = RowMap(), []
        if isinstance(last, Average) and last.trend and last.trend.axes:
            self.trend = _folded_map(MapRow(last.trend), inputs)
        if isinstance(last, Monitor):
            self.alarms = [
                folded(listed(at, values, [0.0] * len(values), 1.0, 0.0), inputs)
                for at, values in last.usual_values.items()
            ]

    @classmethod
    def of(cls, model: Any) -> Plan:
        """The plan for a fitted model or pipeline."""
        steps = model.describe() if isinstance(model, Model) else [None]
        if not isinstance(steps[-1], (Vote, Average, Monitor)):
            raise CentroidsimError(
                f"only a model that predicts can be exported; got {brief(model)}",
                "export a pipeline that ends in one",
            )
        return cls(model.fitted_columns(), steps)

    @property
    def features(self) -> list[Feature]:
        """Every feature. They end with those of a trend, which may be the mixed ones, or alarms."""
        trend = () if self.trend.mixed == self.mixed else self.trend.mixed
        return [*self.direct, *self.mixed, *trend, *self.alarms]

    @property
    def first_direct(self) -> int:
        """Where the direct features start in a point."""
        return len(self.cells) - len(self.direct)

    def _simplify_columns(self) -> None:
        """Number the categories, and take large offsets off the numbers."""
        for at, feature in enumerate(self.direct, self.first_direct):
            cells = self.cells[at]
            if at >= self.numbers:
                keys = list(dict.fromkeys(present(cells)))
                change = listed(0, keys, list(map(float, range(len(keys)))), -1.0, None)
            else:
                change = Feature("line", 0, (self._offset(feature, present(cells)), 1.0, None))
            if feature.kind == "category" or change.kind == "table" or change.arguments[0]:
                self.direct[at - self.first_direct] = folded(change, [feature])
                self.cells[at] = change.at(cells)

    def _offset(self, feature: Feature, cells: Row) -> float:
        """What to take from a column whose values are much further from 0 than from each other."""
        if feature.kind in ("curve", "table") or self.formula in ("chord", "jaccard") or not cells:
            return 0.0
        nearest: float = min(cells, key=abs)
        return nearest if abs(nearest) > 16 * (max(cells) - min(cells)) else 0.0

    def _change_unit(self) -> float:
        """Bring very large or very small numbers near 1, and give their new unit."""
        largest = max((abs(x) for cells in self.cells for x in present(cells)), default=0.0)
        all_lines = not self.axes and all(feature.kind == "line" for feature in self.direct)
        if not largest or 1 / _SAFE_SIZE < largest < _SAFE_SIZE or not all_lines:
            return 1.0
        unit = ldexp(0.5, frexp(largest)[1])
        change = Feature("line", 0, (0.0, unit, None))
        self.direct = [folded(change, [feature]) for feature in self.direct]
        self.cells = list(map(change.at, self.cells))
        return unit


def _folded_map(step: Step | None, inputs: list[Feature]) -> RowMap:
    """The map from the user's columns to the point that this step makes."""
    if not isinstance(step, MapRow):
        gaps = step.values if isinstance(step, Fill) else [None] * len(inputs)
        step = MapRow(RowMap([unchanged(at, gap) for at, gap in enumerate(gaps)]))
    direct, mixed = ([folded(feature, inputs) for feature in part] for part in step.mapping[:2])
    if step.keeps_gaps:
        direct = [with_gap(feature, None) for feature in direct]
    return RowMap(direct, mixed if step.mapping.axes else [], step.mapping.axes)


def _formula_of(metric: Distance) -> tuple[str, dict[str, Any]]:
    """The name of the loop that measures as a metric does, and the metric's own settings."""
    if not metric.builtin:
        raise CentroidsimError(
            "a model with your own metric cannot be exported", "use a built-in one"
        )
    options = dict(getattr(metric.formula, "keywords", {}))
    if metric.numbers is not None:
        options.update(numbers=metric.numbers, mismatch=metric.mismatch)
    if metric.family in ("cosine", "angle"):
        return "chord", options
    if metric.family in ("chebyshev", "minkowski", "jaccard", "gower"):
        return metric.family, options
    return "euclidean" if metric.root else "manhattan", options
