"""Folding a pipeline's scalers and encoders into its model's features.

Afterwards each feature reads one of the user's own columns, so a board needs only one pass.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import floor, inf, log10
from typing import Any

from ..averages import present
from ..learning.features import Feature
from ..models.records import OneHot, Rescale, Step

REFUSED = inf
"""The value of a category that the model refuses."""


def unchanged(column: int, gap: Any = None) -> Feature:
    """The feature that is a column as it is, with a value for its gaps."""
    return Feature("category", column, (gap,))


def listed(
    column: int, keys: Sequence[Any], values: Sequence[Any], other: Any, gap: Any
) -> Feature:
    """A table whose last entry is the one for a gap, as in all the tables that are made here."""
    return Feature("table", column, ([*keys, None], [*values, gap], other))


def gap_of(feature: Feature) -> Any:
    """A feature's value for a gap."""
    return feature.at([None])[0]


def with_gap(feature: Feature, gap: Any) -> Feature:
    """The same folded feature, with another value for a gap."""
    if feature.kind == "table":
        keys, values, other = feature.arguments
        return listed(feature.column, keys[:-1], values[:-1], other, gap)
    return feature._replace(arguments=(*feature.arguments[:-1], gap))


def columns_after(steps: Sequence[Step], width: int) -> list[Feature]:
    """Each column that comes out of the scalers and encoders, as a feature of one that went in."""
    columns = list(map(unchanged, range(width)))
    for step in steps:
        if isinstance(step, Rescale):
            for at, offset, scale in zip(*step):
                columns[at] = folded(Feature("line", at, (offset, scale, None)), columns)
        elif isinstance(step, OneHot):
            columns = [flag for at in range(len(columns)) for flag in _expanded(step, at, columns)]
    return columns


def folded(outer: Feature, columns: Sequence[Feature]) -> Feature:
    """One feature that does the work of `outer` and of the one among `columns` that it reads."""
    inner = columns[outer.column]
    column, gap = inner.column, outer.at([gap_of(inner)])[0]
    if inner.kind == "table":
        keys, values, other = inner.arguments
        other = other if other == REFUSED else outer.at([other])[0]
        return listed(column, keys[:-1], outer.at(values[:-1]), other, gap)
    if outer.kind == "category":
        return with_gap(inner, gap)
    offset, scale = inner.arguments[:2] if inner.kind == "line" else (0.0, 1.0)
    first, second, other = outer.arguments
    if outer.kind == "line":
        return Feature("line", column, (offset + first * scale, scale * second, gap))
    if outer.kind == "curve":
        return Feature("curve", column, ([offset + x * scale for x in first], second, gap))
    keys = present(first)
    values = outer.at(keys)
    if inner.kind == "line":
        keys = [_unscaled(key, offset, scale) for key in keys]
    return listed(column, keys, values, other, gap)


def _unscaled(key: float, offset: float, scale: float) -> float:
    """The value that was scaled to give a key. A short one must come back exactly."""
    value = offset + key * scale
    short = round(value, 13 - floor(log10(abs(offset) + abs(scale))))
    return short if (short - offset) / scale == key else value


def _expanded(step: OneHot, at: int, columns: Sequence[Feature]) -> list[Feature]:
    if at not in step.places:
        return [columns[at]]
    known = list(step.places[at])
    flags = [listed(at, [key], [1.0], 0.0, None) for key in known]
    if step.strict and known:
        flags[0] = listed(at, known, flags[0].at(known), REFUSED, None)
    return [folded(flag, columns) for flag in flags]
