"""A fitted model as the source of a module that needs only `math`, and runs on MicroPython.

The formulas in it are copied from this package's own source, so there is no second set to keep.
"""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any

from ..data.labels import sort
from ..errors import CentroidsimError, brief
from ..models.base import Model
from ..models.pipeline import steps_of
from ..models.records import Lookup, Rescale
from ..models.voting import winner
from ..transforms.encoding import one_hot
from ..transforms.scaling import scaled

_MODULE = '''\
"""A {kind} by {metric} distance, exported from centroidsim. Call predict(row)."""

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
    kept = [at for at, cell in enumerate(row) if cell is not None]
    whole = len(kept) == len(row)
    row = [row[at] for at in kept]
    hits = []
    for at, other in enumerate(TABLE):
        other = other if whole else [other[column] for column in kept]
        if whole or {comparable}:
            keep_nearest(hits, ({distance}, at), VOTERS)
    if not hits:
        return None
    label, distance = winner(hits, LABELS, WEIGHTED)
    return CLASSES[label] if distance <= MAX_DISTANCE else None


def keep_nearest(hits, hit, k):
    """Add a hit to a sorted list that holds the k nearest, and any that tie with the k-th."""
    if len(hits) < k or hit[0] < hits[-1][0]:
        hits.append(hit)
        hits.sort()
        while len(hits) > k and hits[-1][0] > hits[k - 1][0]:
            hits.pop()
    elif hit[0] == hits[-1][0]:
        hits.append(hit)


def number(cell):
    """A cell as a finite float, or None for a gap."""
    if cell is None:
        return None
    if float(cell) - float(cell) != 0:
        raise ValueError("expected a finite number, got %r" % (cell,))
    return float(cell)


{functions}
'''
_SCALE = """\
    values = scaled([number(row[at]) for at in SCALED_{n}], OFFSETS_{n}, SCALES_{n})
    for at, value in zip(SCALED_{n}, values):
        row[at] = value"""
_ENCODE = """\
    try:
        row = one_hot(row, CATEGORIES_{n}, {strict})
    except KeyError as category:
        raise ValueError("unknown category: %s" % category)"""
_NUMBERS = "    row = [number(cell) for cell in row]"
_FILL = "    row = [usual if cell is None else cell for cell, usual in zip(row, FILL)]"
_ACCEPT = """\
    if not {test}([1.0 if cell is None else cell for cell in row]):
        raise ValueError({problem!r})"""


def export_python(model: Any) -> str:
    """The source of a standalone module whose `predict(row)` answers as the model does.

    It takes nearest centroid, kNN and k-means with a built-in metric, alone or after our scalers
    and encoder in a pipeline.
    """
    *transforms, lookup = model.describe() if isinstance(model, Model) else [None]
    if not isinstance(lookup, Lookup):
        raise CentroidsimError(f"only a model that predicts can be exported; got {brief(model)}")
    metric, columns = lookup.metric, model.fitted_columns()
    if not metric.builtin:
        raise CentroidsimError(
            "a model with your own metric cannot be exported", "use a built-in one"
        )
    constants: dict[str, Any] = {"WIDTH": columns.width, "FEATURES": columns.names}
    constants["GAP_MARKERS"] = (
        sort(v for v in columns.source.gap_values() if v == v) if columns.source else ()
    )
    formula, options = metric.formula, ""
    if isinstance(formula, partial):
        options, formula = f", {formula.keywords['p']!r}", formula.func
    functions: list[Callable[..., Any]] = [formula, winner]
    steps = [_step(step, n, constants, functions) for n, step in enumerate(transforms, 1)]
    if metric.cells.numeric:
        steps.append(_NUMBERS)
    if lookup.fill:
        steps.append(_FILL)
        constants["FILL"] = lookup.fill
    comparable = "kept"
    if metric.cells.accepts:
        comparable = " and ".join(f"{metric.cells.accepts.__name__}({r})" for r in ("row", "other"))
        functions.append(metric.cells.accepts)
        steps.append(
            _ACCEPT.format(test=metric.cells.accepts.__name__, problem=metric.cells.problem)
        )
    constants.update(
        VOTERS=lookup.k,
        WEIGHTED=lookup.weighted,
        CLASSES=lookup.classes,
        LABELS=list(lookup.numbers),
        MAX_DISTANCE=lookup.max_distance,
    )
    sources = _with_helpers(functions, constants)
    lines = [f"{name} = {_literal(value)}" for name, value in constants.items()]
    lines += ["TABLE = (", *(f"    {_literal(row)}," for row in lookup.rows), ")"]
    return _MODULE.format(
        kind=f"{type(steps_of(model)[-1]).__name__} model",
        metric=metric.name,
        constants="\n".join(lines),
        steps="\n".join(steps),
        comparable=comparable,
        distance=f"{formula.__name__}(row, other{options})",
        functions="\n\n\n".join(sources),
    )


def _step(step: Any, n: int, constants: dict[str, Any], functions: list[Callable[..., Any]]) -> str:
    """The lines that apply a step. What they need is added to `constants` and `functions`."""
    if isinstance(step, Rescale):
        constants.update(
            {f"{name}_{n}": v for name, v in zip(("SCALED", "OFFSETS", "SCALES"), step)}
        )
        functions.append(scaled)
        return _SCALE.format(n=n)
    constants[f"CATEGORIES_{n}"] = step.places
    functions.append(one_hot)
    return _ENCODE.format(n=n, strict=step.strict)


def _literal(value: Any) -> str:
    """Source for a value, in ASCII. Users' text is only ever inside a quoted string."""
    if type(value) is dict:
        return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    if type(value) in (list, tuple):
        return "(" + ", ".join(map(_literal, value)) + ("," if len(value) == 1 else "") + ")"
    if isinstance(value, float) and abs(value) == inf:
        return f"float('{value}')"
    if not (value is None or type(value) in (str, int, float, bool)):
        raise CentroidsimError(f"cannot export {brief(value)}", "use text or numbers")
    return ascii(value)


def _with_helpers(functions: list[Callable[..., Any]], constants: dict[str, Any]) -> list[str]:
    """The source of these functions and all that they call. Their constants join `constants`."""
    sources, waiting = {}, list(functions)
    while waiting:
        function = waiting.pop(0)
        if function.__name__ in sources:
            continue
        tree = _Unannotate().visit(ast.parse(inspect.getsource(function)))
        sources[function.__name__] = ast.unparse(tree)
        for name in sorted({node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}):
            value = function.__globals__.get(name)
            if inspect.isfunction(value):
                waiting.append(value)
            elif name.isupper():
                constants[name] = value
    return list(sources.values())


class _Unannotate(ast.NodeTransformer):
    """Removes type annotations, which name things that a small board does not have."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        for argument in node.args.args:
            argument.annotation = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        assert node.value is not None
        return ast.copy_location(ast.Assign([node.target], node.value), node)
