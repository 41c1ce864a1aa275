"""Folding a pipeline's scalers and encoders into its model's features.

Afterwards each feature reads one of the user's own columns, so a board needs only one pass.
"""

from collections.abc import Sequence

from ..averages import present
from ..estimators.encoding import REFUSED
from ..estimators.transformer import Transformer
from ..features.basic import Category, Feature, Line, Lookup, Terms
from ..features.mapping import RowMap


def columns_after(steps: Sequence[Transformer], width: int) -> list[Feature]:
    """Each column that comes out of some transformers, as a feature of one that went in."""
    columns: list[Feature] = list(map(Category, range(width)))
    for step in steps:
        columns = [folded(feature, columns) for feature in step.features()]
    return columns


def folded(outer: Feature, columns: Sequence[Feature]) -> Feature:
    """One feature that does the work of `outer` and of the one among `columns` that it reads."""
    inner = columns[outer.column]
    gap = outer([inner.gap])[0]
    if isinstance(inner, Lookup):
        keys = present(inner.keys)
        other = inner.other if inner.other == REFUSED else outer([inner.other])[0]
        return Lookup(inner.column, keys, outer(inner(keys)), other).with_gap(gap)
    if isinstance(outer, (Category, Terms)):
        return inner.with_gap(gap)
    return (
        outer.after(inner) if isinstance(inner, Line) else outer._replace(column=inner.column)
    ).with_gap(gap)


def folded_map(mapping: RowMap, columns: Sequence[Feature]) -> RowMap:
    """A map that reads the user's own columns."""
    mixed = [folded(feature, columns) for feature in mapping.mixed if mapping.axes]
    return RowMap([folded(feature, columns) for feature in mapping.direct], mixed, mapping.axes)
