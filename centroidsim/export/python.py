"""A fitted model as the source of a module that needs only `math`, and runs on MicroPython.

The formulas in it are copied from this package's own source, so there is no second set to keep.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from ..data.labels import sort
from ..errors import CentroidsimError, brief
from ..learning.features import FUNCTIONS, RowMap
from ..models.base import Model
from ..models.pipeline import steps_of
from ..models.records import Average, Fill, Lookup, MapRow, NearestClass, OneHot, Rescale, Vote
from ..models.voting import average, tally, winner
from ..search.gaps import with_gaps
from ..transforms.encoding import one_hot
from ..transforms.scaling import scaled
from . import runtime
from .source import literal, source_of_functions

_MODULE = '''\
"""A {kind} model, exported from centroidsim. Call predict(row)."""

from math import pi, sqrt

{constants}


def predict(row):
    """The answer for a list of WIDTH values, or a dict with the keys of FEATURES. None is a gap."""
    row = [row[name] for name in FEATURES] if isinstance(row, dict) else list(row)
    if len(row) != WIDTH:
        raise ValueError("expected %d values, got %d" % (WIDTH, len(row)))
    row = [None if cell in GAP_MARKERS else cell for cell in row]
    if row.count(None) == WIDTH:
        return None
{steps}


{functions}
'''


def export_python(model: Any) -> str:
    """The source of a standalone module whose `predict(row)` answers as the model does.

    It takes every predictor but DBSCAN, with a built-in metric, alone or after our scalers and
    encoder in a pipeline.
    """
    steps = model.describe() if isinstance(model, Model) else [None]
    if not isinstance(steps[-1], (Vote, Average, NearestClass)):
        raise CentroidsimError(f"only a model that predicts can be exported; got {brief(model)}")
    width, names, source = model.fitted_columns()
    markers = sort(value for value in source.gap_values() if value == value) if source else []
    module = _Module({"WIDTH": width, "FEATURES": names, "GAP_MARKERS": markers})
    for step in steps:
        getattr(module, f"add_{type(step).__name__.lower()}")(step)
    functions = source_of_functions(
        module.functions, module.constants, {"bisect_right": runtime.bisect_right}
    )
    return _MODULE.format(
        kind=type(steps_of(model)[-1]).__name__,
        constants="\n".join(
            f"{name} = {literal(value)}" for name, value in module.constants.items()
        ),
        steps="\n".join(f"    {line}" for line in module.lines),
        functions="\n\n\n".join(functions),
    )


class _Module:
    """The parts of the module so far. Each kind of step has a method that adds its lines."""

    def __init__(self, constants: dict[str, Any]) -> None:
        self.constants = constants
        self.functions: list[Callable[..., Any]] = [runtime.number]
        self.lines: list[str] = []
        self._may_have_gaps, self._is_one_row_each = True, False

    def add_rescale(self, step: Rescale) -> None:
        positions, offsets, scales = map(self._constant, ("SCALED", "OFFSETS", "SCALES"), step)
        self.functions.append(scaled)
        self.lines += [
            f"values = scaled([number(row[at]) for at in {positions}], {offsets}, {scales})",
            f"for at, value in zip({positions}, values):",
            "    row[at] = value",
        ]

    def add_onehot(self, step: OneHot) -> None:
        self.functions.append(one_hot)
        self.lines += [
            "try:",
            f"    row = one_hot(row, {self._constant('CATEGORIES', step.places)}, {step.strict})",
            "except KeyError as unknown:",
            '    raise ValueError("unknown category: %s" % unknown)',
        ]

    def add_fill(self, step: Fill) -> None:
        fill, self._may_have_gaps = self._constant("FILL", step.values), False
        self.lines += ["cells = row", f"row = [y if x is None else x for x, y in zip(row, {fill})]"]

    def add_maprow(self, step: MapRow) -> None:
        self.lines += ["cells = row", f"row = {self._mapped(step.mapping)}"]
        self._may_have_gaps = step.keeps_gaps
        if step.keeps_gaps:
            sources = self._constant("SOURCES", [f.column for f in step.mapping.direct])
            self.functions.append(with_gaps)
            self.lines.append(f"row = with_gaps(row, cells, {sources})")

    def add_lookup(self, step: Lookup) -> None:
        metric, accepts = step.metric, step.metric.cells.accepts
        if not metric.builtin:
            raise CentroidsimError(
                "a model with your own metric cannot be exported", "use a built-in one"
            )
        formula, options = metric.formula, ""
        if isinstance(formula, partial):
            options, formula = "".join(f", {v!r}" for v in formula.keywords.values()), formula.func
        self.functions += [formula, *filter(None, [accepts])]
        self.constants["TABLE"] = step.rows
        if metric.cells.numeric:
            self.lines.append("row = [number(cell) for cell in row]")
        if accepts:
            self.lines += [
                f"if not {accepts.__name__}([1.0 if cell is None else cell for cell in row]):",
                f"    raise ValueError({metric.cells.problem!r})",
            ]
        self.lines.append("def measure(a, b):")
        if self._may_have_gaps and not metric.knows_columns:
            self.functions.append(runtime.shared_columns)
            test = f"a and {accepts.__name__}(a) and {accepts.__name__}(b)" if accepts else "a"
            self.lines += [
                "    a, b = shared_columns(a, b)",
                f"    if not ({test}):",
                "        return None",
            ]
        elif self._may_have_gaps and metric.name != "gower":
            self.lines.append("    a = [y if x is None else x for x, y in zip(a, b)]")
        self.lines.append(f"    return {formula.__name__}(a, b{options})")
        self._is_one_row_each = step.k == 1 and all(
            type(t) is int and t == n for n, t in enumerate(step.targets)
        )
        if self._is_one_row_each:
            # With a row for each class there is no vote, which spares a small board its code.
            self.lines += [
                "hits = [(measure(row, other), at) for at, other in enumerate(TABLE)]",
                "hits = [hit for hit in hits if hit[0] is not None] or [(None, None)]",
            ]
            return
        self.functions.append(runtime.nearest)
        self.constants.update(K=step.k, WEIGHTS=step.weights, TARGETS=step.targets)
        self.lines += [
            "hits = nearest(row, TABLE, measure, K)",
            "if not hits:",
            "    return None",
            "distances, targets = [hit[0] for hit in hits], [TARGETS[hit[1]] for hit in hits]",
        ]

    def add_vote(self, step: Vote) -> None:
        self.constants.update(CLASSES=step.classes, MAX_DISTANCE=step.max_distance)
        if self._is_one_row_each:
            self.lines.append("distance, at = min(hits)")
        else:
            self.constants["CLASS_WEIGHTS"] = step.class_weights
            self.functions += [tally, winner]
            self.lines += [
                "votes = tally(distances, targets, WEIGHTS, CLASS_WEIGHTS)",
                "distance, at = winner(votes, distances, targets)",
            ]
        self.lines.append("return None if at is None or distance > MAX_DISTANCE else CLASSES[at]")

    def add_average(self, step: Average) -> None:
        self.functions.append(average)
        level = f" + {self._mapped(step.trend)}[0]" if step.trend else ""
        self.lines.append(f"return average(distances, targets, WEIGHTS){level}")

    def add_nearestclass(self, step: NearestClass) -> None:
        self.constants.update(zip(("CLASSES", "TABLE", "HANDICAPS"), step))
        self.functions.append(runtime.nearest_class)
        self.lines.append(f"return CLASSES[nearest_class(row, TABLE, HANDICAPS, {step.own_axes})]")

    def _mapped(self, mapping: RowMap) -> str:
        """The expression for a map's values in the row `cells`."""
        kinds = sorted({feature.kind for feature in (*mapping.direct, *mapping.mixed)})
        self.functions += [runtime.mapped, *(FUNCTIONS[kind] for kind in kinds)]
        functions = ", ".join(f'"{kind}": {kind}' for kind in kinds)
        return f"mapped(cells, {self._constant('MAP', mapping.to_data())}, {{{functions}}})"

    def _constant(self, name: str, value: Any) -> str:
        """Add a constant under a name that is free, and give that name."""
        while name in self.constants:
            name += "_"
        self.constants[name] = value
        return name
