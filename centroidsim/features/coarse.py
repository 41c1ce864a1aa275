"""Making a map coarse enough for a small board: few knots, and numbers that fit in 8 bits."""

from collections import Counter
from collections.abc import Sequence
from math import ceil, log2
from operator import mul, sub
from typing import Any

from ..averages import present
from ..data.cells import Row
from ..data.columns import pick
from ..data.labels import grouped
from .algebra import inner
from .basic import Curve, Feature, Lookup
from .mapping import RowMap
from .training import TrainingSet

LARGEST_BYTE = 127
"""The largest number that 8 bits hold, with either sign."""

# Rows span less than the whole range, so that a prototype has room to move past them.
_REACH = 100
_QUANTILES, _MOST_CATEGORIES, _ROWS_TO_MEASURE = 32, 32, 400
# A curve gets no more knots once it is nowhere further off than this share of its height.
_CLOSE_ENOUGH = 0.02
_UNSEEN = object()


class Coarsener:
    """Makes coarse copies of a training set's maps. It looks at no label."""

    def __init__(self, training: TrainingSet) -> None:
        self._training = training
        rows = range(0, training.size, 1 + training.size // _ROWS_TO_MEASURE)
        self._sample = [pick(column, rows) for column in training.columns]
        self._landmarks: dict[int, list[float]] = {}

    def space(self, mapping: RowMap, knots: int) -> RowMap:
        """A map like this one, enlarged so that its points fill 8 bits."""
        direct = [self._joined([feature], [1.0], knots) for feature in mapping.direct]
        mixed, axes = self._mixed(mapping, knots)
        on_axes = RowMap((), mixed, axes).coordinates(lambda f: f(self._sample[f.column]))
        reach = max([*map(_reach, direct), *(max(map(abs, values)) for values in on_axes), 1e-12])
        weights = [[weight * _REACH / reach for weight in axis] for axis in axes]
        # A power of two, so that the board's weights are exactly these.
        step = 2.0 ** ceil(
            log2(max((abs(w) for axis in weights for w in axis), default=0) / LARGEST_BYTE or 1)
        )
        return RowMap(
            [_rounded(feature, _REACH / reach) for feature in direct],
            mixed,
            [[round(weight / step) * step for weight in axis] for axis in weights],
        )

    def trend(self, mapping: RowMap, knots: int) -> RowMap:
        """A trend like this one, less a constant. Its few weights keep all their digits."""
        return RowMap((), *self._mixed(mapping, knots))

    def _mixed(self, mapping: RowMap, knots: int) -> tuple[list[Curve | Lookup], list[list[float]]]:
        """8-bit features, and the axes over them. Under one axis, a column needs only one."""
        features, axes = mapping.mixed if mapping.axes else [], mapping.axes
        if len(axes) == 1:
            columns = grouped(range(len(features)), [f.column for f in features]).values()
            joined = [self._joined(pick(features, at), pick(axes[0], at), knots) for at in columns]
            axes = [[1.0] * len(joined)]
        else:
            joined = [self._joined([feature], [1.0], knots) for feature in features]
        units = [_reach(feature) / LARGEST_BYTE or 1.0 for feature in joined]
        rounded = [_rounded(feature, 1 / unit) for feature, unit in zip(joined, units)]
        return rounded, [list(map(mul, axis, units)) for axis in axes]

    def _joined(
        self, features: Sequence[Feature], weights: Sequence[float], knots: int
    ) -> Curve | Lookup:
        """One feature with mean 0 that follows a weighted sum of features of the same column."""
        at = features[0].column

        def sums(cells: Row) -> list[float]:
            return [inner(weights, values) for values in zip(*(f(cells) for f in features))]

        mean = sum(sums(self._sample[at])) / len(self._sample[at])
        lookups = [feature for feature in features if isinstance(feature, Lookup)]
        if len(lookups) == len(features):
            counts = Counter(self._training.columns[at])
            known = {key for lookup in lookups for key in lookup.keys}
            keys = [key for key, _ in counts.most_common() if key in known][:_MOST_CATEGORIES]
            *values, other = (value - mean for value in sums([*keys, _UNSEEN]))
            return Lookup(at, keys, values, other)
        places = self._landmarks_of(at)
        *heights, gap = (value - mean for value in sums([*places, None]))
        return _with_fewer_knots(Curve(at, places, heights, gap), knots)

    def _landmarks_of(self, at: int) -> list[float]:
        """The values of a column at which a curve may bend."""
        if at not in self._landmarks:
            values = sorted(present(self._training.columns[at]))
            # A trend goes on past the known values. Otherwise wild ones must not set the ends.
            skip = 0 if self._training.is_amounts else len(values) // 200
            values = values[skip : len(values) - skip] if values[skip] < values[~skip] else values
            places = {values[n * (len(values) - 1) // _QUANTILES] for n in range(_QUANTILES + 1)}
            if self._training.is_amounts:
                beyond = values[len(values) * 9 // 10] - values[len(values) // 10]
                places |= {values[0] - beyond, values[-1] + beyond}
            self._landmarks[at] = sorted(places)
        return self._landmarks[at]


def _with_fewer_knots(curve: Curve, most: int) -> Curve:
    """Start from the two ends, and keep adding the knot at which the curve is furthest off."""
    knots, heights, kept = curve.knots, curve.heights, [0, len(curve.knots) - 1]
    while True:
        coarse = curve._replace(knots=pick(knots, kept), heights=pick(heights, kept))
        errors = list(map(abs, map(sub, coarse(knots), heights)))
        if len(kept) >= most or max(errors) <= _CLOSE_ENOUGH * (max(heights) - min(heights)):
            return coarse
        kept = sorted([*kept, errors.index(max(errors))])


def _reach(feature: Curve | Lookup) -> float:
    values = (
        [*feature.heights, feature.gap or 0.0]
        if isinstance(feature, Curve)
        else [*feature.values, feature.other]
    )
    return float(max(map(abs, values)))


def _rounded(feature: Curve | Lookup, factor: float) -> Curve | Lookup:
    def whole(x: Any) -> float:
        return float(round(factor * x))

    if isinstance(feature, Curve):
        return feature._replace(heights=list(map(whole, feature.heights)), gap=whole(feature.gap))
    return feature._replace(values=list(map(whole, feature.values)), other=whole(feature.other))
