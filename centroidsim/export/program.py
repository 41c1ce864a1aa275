"""What a board must do to give a model's answer. Both exports are written from this."""

from collections.abc import Sequence
from itertools import starmap
from math import frexp, ldexp
from typing import Any, NamedTuple

from ..averages import middle, present
from ..core.domain import Box
from ..core.heads import Average, Monitor, Nearest
from ..core.memory import Centers
from ..core.model import Model
from ..data.cells import Row, is_hashable
from ..errors import CentroidsimError, brief, require
from ..estimators.pipeline import after_windows, steps_of
from ..estimators.predictors import Predictor
from ..estimators.transformer import Transformer
from ..estimators.windowing import WindowFeatures
from ..features.basic import Category, Curve, Feature, Line, Lookup
from ..features.mapping import RowMap
from ..metrics import SPARSE, Distance
from .folding import columns_after, folded, folded_map

# Outside 1 / this to this, squares come too near the ends of a 32-bit float's range.
_SAFE_SIZE = 1e9


class Bounds(NamedTuple):
    """A row is unusual unless one of the `boxes` holds its `columns`. A class that is taught later
    gets a box that reaches `pads` past its rows."""

    columns: list[int]
    boxes: list[Box]
    pads: list[float]


class Program:
    """A row's `features` are worked out first. The `direct` ones lead, and `axes` weigh the `mixed`
    ones that follow. The values along the axes and then the direct features make the point, which
    is measured against each row of a table whose `cells` are given column by column.

    In a point, so many `numbers` come first. The rest stand for categories, which match or do not.
    """

    windows: WindowFeatures | None = None

    def __init__(self, model: Model, steps: Sequence[Transformer] = ()) -> None:
        space, memory, head = model.space, model.memory, model.head
        self.memory, self.head = memory, head
        self.columns = steps[0].fitted_columns() if steps else space.columns
        self.source = (steps[0].fitted_columns() if steps else model.columns).source
        if model.expansion:
            model.expansion.refuse_export()
            require(not steps, "a pipeline whose model reads units or lists cannot be exported")
        self.formula, self.options = _formula_of(space.metric)
        inputs = columns_after(steps, self.columns.width)
        self.bounds = _bounds_of(model, inputs)
        gaps = [None] * len(inputs) if space.mapping or model.skips_gaps else space.fill
        mapping = folded_map(
            space.mapping or RowMap(list(starmap(Category, enumerate(gaps)))), inputs
        )
        self.direct = [f.with_gap(None) if model.skips_gaps else f for f in mapping.direct]
        self.mixed, self.axes = mapping.mixed, mapping.axes
        self.own_axes = isinstance(memory, Centers) and memory.own_axes
        self.handicaps = memory.handicaps if isinstance(memory, Centers) else ()
        self.counts = memory.counts if isinstance(head, Nearest) else ()
        self.cells: list[Row] = list(zip(*memory.points))
        if not mapping.width:
            self.direct, self.cells = [Lookup(0, [], [], 0.0)], [[0.0] * len(memory.points)]
        self.cells = self.cells[len(self.direct) :] + self.cells[: len(self.direct)]
        self.numbers: int = self.options.get("numbers", len(self.cells))
        self._simplify_columns()
        self.unit = self._change_unit()
        self.trend, self.alarms = RowMap(), []
        if isinstance(head, Average) and head.trend and head.trend.axes:
            self.trend = folded_map(head.trend, inputs)
        if isinstance(head, Monitor):
            self.alarms = [
                folded(Lookup(at, values, [0.0] * len(values), 1.0).with_gap(0.0), inputs)
                for at, values in zip(head.watched, head.usual_values)
            ]

    @classmethod
    def of(cls, estimator: Any) -> Program:
        """The program for a fitted predictor, or for a pipeline that ends in one."""
        windows, rest = after_windows(estimator)
        *steps, last = steps_of(rest)
        if not (
            isinstance(last, Predictor) and all(isinstance(step, Transformer) for step in steps)
        ):
            raise CentroidsimError(
                f"only a model that predicts can be exported; got {brief(estimator)}",
                "export a pipeline of centroidsim's own steps that ends in one",
            )
        model = last.fitted_model()
        if isinstance(model.head, Nearest) and model.head.too_far is not None:
            raise CentroidsimError(f"a {type(last).__name__} cannot be exported")
        if windows and not (windows.size or windows.length_):
            raise CentroidsimError(
                "a board needs windows of one length", "fit it with a number for {window}"
            )
        program = cls(model, steps)
        program.windows = windows
        return program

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
            change: Line | Lookup
            if at >= self.numbers:
                require(is_hashable(tuple(cells)), "cells such as lists cannot be exported")
                keys = list(dict.fromkeys(present(cells)))
                change = Lookup(0, keys, list(map(float, range(len(keys)))), -1.0).with_gap(None)
            else:
                change = Line(0, self._offset(feature, present(cells)), 1.0)
            if isinstance(feature, Category) or isinstance(change, Lookup) or change.offset:
                self.direct[at - self.first_direct] = folded(change, [feature])
                self.cells[at] = change(cells)

    def _offset(self, feature: Feature, cells: Row) -> float:
        """What to take from a column whose values are much further from 0 than from each other."""
        if (
            isinstance(feature, (Curve, Lookup))
            or self.formula in ("chord", "jaccard")
            or not cells
        ):
            return 0.0
        nearest: float = min(cells, key=abs)
        return nearest if abs(nearest) > 16 * (max(cells) - min(cells)) else 0.0

    def _change_unit(self) -> float:
        """Bring very large or very small numbers near 1, and give their new unit."""
        largest = max((abs(x) for cells in self.cells for x in present(cells)), default=0.0)
        all_lines = not self.axes and all(isinstance(feature, Line) for feature in self.direct)
        if not largest or 1 / _SAFE_SIZE < largest < _SAFE_SIZE or not all_lines:
            return 1.0
        unit = ldexp(0.5, frexp(largest)[1])
        change = Line(0, 0.0, unit)
        self.direct = [folded(change, [feature]) for feature in self.direct]
        self.cells = [change(cells) for cells in self.cells]
        return unit


def _bounds_of(model: Model, inputs: list[Feature]) -> Bounds:
    """The model's domain, in the user's own columns."""
    card, found = model.card, Bounds([], [], [])
    if not (card and card.domain) or isinstance(model.head, Monitor):
        return found
    domain, boxes = card.domain, card.domain.bounds()
    found.boxes.extend(Box([], []) for _ in boxes)
    for n, at in enumerate(domain.columns):
        source = Category(at) if card.has_steps else inputs[at]
        if isinstance(source, (Line, Category)):
            offset, scale = source[1:3] if isinstance(source, Line) else (0.0, 1.0)
            found.columns.append(source.column)
            found.pads.append(
                scale * max(0.5, domain.margin) * middle(sorted(units[n] for units in domain.units))
            )
            for new, old in zip(found.boxes, boxes):
                new.lows.append(offset + scale * old.lows[n])
                new.highs.append(offset + scale * old.highs[n])
    return found if found.columns else Bounds([], [], [])


def _formula_of(metric: Distance) -> tuple[str, dict[str, Any]]:
    """The name of the loop that measures as a metric does, and the metric's own settings."""
    if not metric.builtin:
        raise CentroidsimError(
            "a model with your own metric cannot be exported", "use a built-in one"
        )
    if metric.family in SPARSE:
        raise CentroidsimError(
            "a model that compares text or sparse vectors cannot be exported",
            "name another {metric}, or run the saved model with centroidsim",
        )
    options = dict(metric.settings)
    if metric.numbers is not None:
        options.update(numbers=metric.numbers, mismatch=metric.mismatch)
    if metric.family in ("cosine", "angle"):
        return "chord", options
    if metric.family in ("chebyshev", "minkowski", "jaccard", "gower"):
        return metric.family, options
    return "euclidean" if metric.root else "manhattan", options
