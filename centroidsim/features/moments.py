"""Joining the means and covariances of different rows, so that they equal those of all."""

from collections.abc import Mapping, Sequence
from math import sqrt
from typing import Any, NamedTuple

from ..averages import Total, is_rounding, merged
from ..data.cells import Row
from ..errors import CentroidsimError
from ..formulas import safe_norm
from .algebra import Matrix, inner
from .basic import Feature, Line, Lookup
from .variables import MOST_INDICATORS, category_features, gap_flag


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

    def of_column[F: Feature](self, column: int, kind: type[F]) -> dict[int, F]:
        """A column's features of one kind, by their places."""
        return {
            n: f for n, f in enumerate(self.features) if f.column == column and isinstance(f, kind)
        }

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
        return [*category_features(column, both)]
    means, deviations, fills = zip(*(_line_of(column, part) for part in parts))
    shares = [part.size / sum(part.size for part in parts) for part in parts]
    mean = means[0] + shares[1] * (means[1] - means[0])
    spreads = [
        sqrt(share) * safe_norm([deviation, m - mean])
        for share, deviation, m in zip(shares, deviations, means)
    ]
    deviation = safe_norm(spreads)
    features: list[Feature] = []
    if not is_rounding(deviation, mean):
        features.append(Line(column, mean, deviation, (inner(shares, fills) - mean) / deviation))
    return features + [gap_flag(column)] * any(part.of_column(column, Lookup) for part in parts)


def _line_of(column: int, part: Moments) -> tuple[float, float, float]:
    """A column's mean, its deviation, and what its gaps were filled with."""
    for line in part.of_column(column, Line).values():
        return line.offset, line.scale, line.offset + (line.gap or 0.0) * line.scale
    return part.usual[column], 0.0, part.usual[column]


def _tally(column: int, part: Moments) -> dict[Any, float]:
    """How many rows had each of a column's categories."""
    flags = part.of_column(column, Lookup)
    tally: dict[Any, float] = {part.usual[column]: part.size}
    if len(flags) >= MOST_INDICATORS:
        raise CentroidsimError(
            f"a column with {MOST_INDICATORS} or more categories cannot be merged", column=column
        )
    for place, (_, keys, values, _) in flags.items():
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
    if isinstance(feature, Line):
        for place, line in part.of_column(feature.column, Line).items():
            return feature([line.offset])[0], {place: line.scale / feature.scale}
    flags = {} if isinstance(feature, Line) else part.of_column(feature.column, Lookup)
    if not flags:
        return feature([part.usual[feature.column]])[0], {}
    if len(flags) > 1:
        return 0.0, {place: feature(flag.keys)[0] / flag.values[0] for place, flag in flags.items()}
    # One flag tells two categories apart, or a gap from any number.
    ((place, flag),) = flags.items()
    at_one, at_zero = feature([*flag.keys, 0.0][:2])
    return at_zero, {place: at_one - at_zero}
