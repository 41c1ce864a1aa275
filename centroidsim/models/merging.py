"""Joining models that were fitted on different rows, so that the result equals one fit on all."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from math import sqrt
from typing import Any, NamedTuple

from ..averages import Total, is_rounding, merged
from ..data.cells import Row
from ..errors import CentroidsimError
from ..formulas import norm
from ..learning.algebra import Matrix, inner
from ..learning.features import Feature
from ..learning.variables import MOST_INDICATORS, category_features, gap_flag
from .centroid import NearestCentroid
from .records import OneHot, Rescale


def merged_steps(ours: list[Any], theirs: list[Any]) -> list[Any]:
    """The steps of two pipelines that each have a scaler, any encoder, and a nearest centroid."""
    described = [[step.describe()[0] for step in steps[:-1]] for steps in (ours, theirs)]
    kinds = [list(map(type, steps)) for steps in described]
    if (
        kinds[0] != kinds[1]
        or kinds[0].count(Rescale) > 1
        or not isinstance(ours[-1], NearestCentroid)
    ):
        raise CentroidsimError(
            "pipelines merge only if both have one scaler, any encoder, and a NearestCentroid"
        )
    steps, lasts = [], [copy(ours[-1]), copy(theirs[-1])]
    for at, olds in enumerate(zip(*described)):
        if isinstance(olds[0], OneHot) and olds[0] != olds[1]:
            raise CentroidsimError(
                "the parts have met different categories",
                "use MahalanobisCentroid, which merges those too",
            )
        steps.append(copy(ours[at]) if isinstance(olds[0], OneHot) else ours[at].merge(theirs[at]))
        for last, old in zip(lasts, olds) if isinstance(olds[0], Rescale) else ():
            last.rescale(after_steps(old, ours[at + 1 : -1]), steps[-1].describe()[0])
    return [*steps, lasts[0].merge(lasts[1])]


def after_steps(step: Rescale, later: list[Any]) -> Rescale:
    """A scaling, with its columns where they stand after the later steps."""
    for other in later:
        step = step._replace(positions=list(map(list(other.sources()).index, step.positions)))
    return step


class Moments(NamedTuple):
    """Each class's total of some features, and their covariance within the classes.

    `usual` is a row that holds the value of any column that never changed.
    """

    features: Sequence[Feature]
    totals: dict[Any, Total]
    covariance: Matrix
    usual: Row

    @property
    def size(self) -> float:
        """How many rows there were."""
        return sum(total.size for total in self.totals.values())

    @property
    def freedom(self) -> float:
        """What the sums of products were divided by."""
        return max(1, self.size - len(self.totals))

    def places(self, column: int, kind: str) -> list[int]:
        """Where a column's features of one kind stand."""
        return [n for n, f in enumerate(self.features) if f.column == column and f.kind == kind]

    def mean(self, place: int) -> float:
        """One feature's mean over all the rows."""
        return sum(sum(total.sums[place]) for total in self.totals.values()) / self.size


def merged_moments(ours: Moments, theirs: Moments) -> Moments:
    """The moments of both, in the features that one fit on all their rows would have."""
    features = [f for at in range(len(ours.usual)) for f in _features_for(at, [ours, theirs])]
    ours, theirs = (_in_features(features, part) for part in (ours, theirs))
    both = Moments(features, merged(ours.totals, theirs.totals), [], ours.usual)
    # A class that both have is also spread by how far apart its two means are.
    apart = []
    for label in ours.totals.keys() & theirs.totals.keys():
        a, b = ours.totals[label], theirs.totals[label]
        weight = sqrt(a.size * b.size / (a.size + b.size))
        apart.append([weight * (x - y) for x, y in zip(a.mean(), b.mean())])
    covariance = [
        [
            (ours.freedom * x + theirs.freedom * y + sum(d[i] * d[j] for d in apart)) / both.freedom
            for j, (x, y) in enumerate(zip(*rows))
        ]
        for i, rows in enumerate(zip(ours.covariance, theirs.covariance))
    ]
    return both._replace(covariance=covariance)


def _features_for(column: int, parts: list[Moments]) -> list[Feature]:
    if any(isinstance(part.usual[column], str) for part in parts):
        ours, theirs = (_tally(column, part) for part in parts)
        both = {key: ours.get(key, 0) + theirs.get(key, 0) for key in {**ours, **theirs}}
        return category_features(column, both)
    means, deviations, fills = zip(*(_line_of(column, part) for part in parts))
    shares = [part.size / sum(part.size for part in parts) for part in parts]
    mean = means[0] + shares[1] * (means[1] - means[0])
    spreads = [
        sqrt(share) * norm([deviation, m - mean])
        for share, deviation, m in zip(shares, deviations, means)
    ]
    deviation, features = norm(spreads), []
    if not is_rounding(deviation, mean):
        features.append(
            Feature("line", column, (mean, deviation, (inner(shares, fills) - mean) / deviation))
        )
    return features + [gap_flag(column)] * any(part.places(column, "table") for part in parts)


def _line_of(column: int, part: Moments) -> tuple[float, float, float]:
    """A column's mean, its deviation, and what its gaps were filled with."""
    for place in part.places(column, "line"):
        mean, deviation, gap = part.features[place].arguments
        return mean, deviation, mean + gap * deviation
    return part.usual[column], 0.0, part.usual[column]


def _tally(column: int, part: Moments) -> dict[Any, float]:
    """How many rows had each of a column's categories."""
    places = part.places(column, "table")
    tally: dict[Any, float] = {part.usual[column]: part.size}
    if len(places) >= MOST_INDICATORS:
        raise CentroidsimError(
            f"a column with {MOST_INDICATORS} or more categories cannot be merged", column=column
        )
    for place in places:
        keys, values, _ = part.features[place].arguments
        tally[keys[0]] = round(part.size * part.mean(place) / values[0], 6)
        if keys[1:]:
            tally[keys[1]] = part.size - tally[keys[0]]
    return tally


def _in_features(features: list[Feature], part: Moments) -> Moments:
    """The same moments in other features, each a constant plus a weighted sum of the old ones."""
    constants, weights = (
        zip(*(_from_old(feature, part) for feature in features)) if features else ((), ())
    )
    totals = {}
    for label, old in part.totals.items():
        sums = [
            constant * old.size + sum(w * sum(old.sums[n]) for n, w in own.items())
            for constant, own in zip(constants, weights)
        ]
        totals[label] = Total(old.size, [old.size] * len(sums), [(x, 0.0) for x in sums])
    covariance = [
        [
            sum(
                v * w * part.covariance[max(m, n)][min(m, n)]
                for m, v in a.items()
                for n, w in b.items()
            )
            for b in weights[: at + 1]
        ]
        for at, a in enumerate(weights)
    ]
    return Moments(features, totals, covariance, part.usual)


def _from_old(feature: Feature, part: Moments) -> tuple[float, Mapping[int, float]]:
    """A constant, and a weight for each old feature, that give a feature on the part's rows."""
    places = part.places(feature.column, feature.kind)
    if not places:
        return feature.at([part.usual[feature.column]])[0], {}
    first, second, _ = part.features[places[0]].arguments
    if feature.kind == "line":
        return feature.at([first])[0], {places[0]: second / feature.arguments[1]}
    if len(places) == 1:
        # One flag tells two categories apart, or a gap from any number.
        at_one, at_zero = feature.at([*first, 0.0][:2])
        return at_zero, {places[0]: at_one - at_zero}
    olds = {place: part.features[place].arguments for place in places}
    return 0.0, {
        place: feature.at(keys)[0] / values[0] for place, (keys, values, _) in olds.items()
    }
