"""`relevance` and `discriminant`: Manhattan distance, on columns weighted by what they say."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from math import exp, log, sqrt
from operator import eq, mul, sub
from random import Random
from typing import Any, NamedTuple

from ...averages import mean_and_deviation
from ...data.columns import pick
from ...data.dataset import Dataset
from ...data.labels import grouped
from ...data.target import Target
from ...search.packed.rough import WeightedColumn, rough_neighbors
from ...unrolled import dots
from ..algebra import inner
from ..basic import Lookup, NumberFeature
from ..linear import trend_of, within_curved
from ..mapping import FittedMetric, RowMap
from ..training import Fold, training_set

_MOST_COLUMNS = 128
_MOST_CLASS_SHARES = 6
# A category's shares start from this many rows of the whole table's.
_SMOOTHING = 5
# Even a column that says nothing alone starts with this weight, as it may matter beside another.
_LEAST_WEIGHT = 0.05
_WEIGHT_TO_KEEP = 0.01
_QUERIES, _NEIGHBORS, _BATCH, _PASSES, _RATE = 400, 24, 40, 2, 0.3
# The axes' spread, all together, as a share of that of the columns beside them.
_AXES_SHARE = 0.5
_MOST_AXES = 32


class Weighted(NamedTuple):
    """A feature, its weight, and its value in each row of the training set."""

    feature: NumberFeature
    weight: float
    values: Sequence[float]


class _Query(NamedTuple):
    """A row's target, and its neighbours' targets and their differences from it."""

    target: float
    targets: list[float]
    differences: list[tuple[float, ...]]


def learn(name: str, data: Dataset, target: Target | None) -> FittedMetric:
    """With no labels, the weights are equal."""
    return weighted_metric(name, training_set(data, target).whole)


def weighted_metric(name: str, fold: Fold) -> FittedMetric:
    """The columns weighted by relevance and, for "discriminant", the axes beside them."""
    features, training = fold.shared(relevant_features), fold.training
    axes = fold.shared(discriminant_axes) if name == "discriminant" else RowMap()
    weight = axes_weight(features, training.coordinates(axes), fold.rows) if axes.axes else 1.0
    mapping = axes._replace(direct=[found.feature.times(found.weight) for found in features])
    return FittedMetric(name, training.data.layout, mapping.stretched(weight), "manhattan")


def discriminant_axes(fold: Fold) -> RowMap:
    """The directions that best tell the classes apart, or the one along which an amount rises."""
    within = fold.shared(within_curved)
    if fold.training.is_amounts:
        return trend_of(within)
    found = within.between_centroids(0.1)
    return found._replace(axes=found.axes[:_MOST_AXES])


def relevant_features(fold: Fold) -> list[Weighted]:
    """Features weighted by the root of their information, and then refined on nearby rows."""
    training = fold.training
    groups = [pick(variable.groups, fold.rows) for variable in training.variables]
    measure = explained_variance if training.is_amounts else information
    roots = [sqrt(max(0.0, round(measure(rows, fold.targets), 12))) for rows in groups]
    kept = sorted(sorted(range(len(roots)), key=lambda at: -roots[at])[:_MOST_COLUMNS])
    queries = Random(0).sample(range(len(fold.rows)), min(_QUERIES, len(fold.rows)))
    found, asked, keys = [], [], []
    for at in kept:
        variable, weight = training.variables[at], roots[at] / (max(roots) or 1.0) + _LEAST_WEIGHT
        if variable.single:
            values = training.values(variable.single)
            features = [(variable.single, pick(values, pick(fold.rows, queries)))]
        else:
            features = _class_shares(variable.column, groups[at], fold, queries)
        keys += [(at, n) for n in range(len(features))]
        for feature, as_queries in features:
            values = (
                training.values(feature)
                if variable.single
                else feature(training.columns[feature.column])
            )
            found.append(Weighted(feature, weight, values))
            asked.append(as_queries)
    if len(found) < 2 or len(set(fold.targets)) < 2 or len(fold.rows) <= _NEIGHBORS:
        return found
    if fold.weights.keys().isdisjoint(keys):
        fold.weights = dict(zip(keys, _refined(fold, found, queries, asked)))
    weights = [fold.weights.get(key, 0.0) for key in keys]
    return [
        f._replace(weight=w) for f, w in zip(found, weights) if w >= _WEIGHT_TO_KEEP * max(weights)
    ]


def pooled_weights[K](folds: Sequence[Mapping[K, float]]) -> dict[K, float]:
    """The geometric mean of the weights that some folds learned, with the largest 1.

    Learning them afresh for the final model could give one that is unlike any that was scored.
    """
    least, keys = _WEIGHT_TO_KEEP / 2, dict.fromkeys(chain.from_iterable(folds))
    logs = {key: sum(log(max(w.get(key, 0.0), least)) for w in folds) / len(folds) for key in keys}
    return {key: exp(mean - max(logs.values())) for key, mean in logs.items()}


def axes_weight(
    features: Sequence[Weighted], axes: Sequence[Sequence[float]], rows: Sequence[int]
) -> float:
    """The weight that gives some axes their share of the distance beside these features."""
    sample = rows[:: 1 + len(rows) // 300]
    of_features = sum(f.weight * mean_and_deviation(pick(f.values, sample))[1] for f in features)
    of_axes = sum(mean_and_deviation(pick(axis, sample))[1] for axis in axes)
    return _AXES_SHARE * of_features / of_axes if of_axes and of_features else 1.0


def information(groups: Sequence[Any], classes: Sequence[int]) -> float:
    """The mutual information between rows' groups and their classes, less what chance gives."""
    pairs, size = Counter(zip(groups, classes)), len(groups)
    in_group: Counter[Any] = Counter()
    in_class: Counter[int] = Counter()
    for (group, number), count in pairs.items():
        in_group[group] += count
        in_class[number] += count
    total = sum(n * log(n * size / (in_group[g] * in_class[c])) for (g, c), n in pairs.items())
    return (total - (len(in_group) - 1) * (len(in_class) - 1) / 2) / size


def explained_variance(groups: Sequence[Any], targets: Sequence[float]) -> float:
    """The variance of standardised targets that their groups explain, less what chance gives."""
    members, size = grouped(targets, groups).values(), len(groups)
    between = sum(sum(values) ** 2 / len(values) for values in members) - sum(targets) ** 2 / size
    return (between - (len(members) - 1)) / size


def _class_shares(
    column: int, groups: Sequence[Any], fold: Fold, queries: Sequence[int]
) -> list[tuple[NumberFeature, list[float]]]:
    """A category as its share of each class, or as its mean target.

    Each feature comes with its values for the queries, worked out without the query's own label.
    """
    outcomes: list[Sequence[float]] = [fold.targets]
    if not fold.training.is_amounts:
        commonest = sorted(range(len(fold.counts)), key=lambda number: -fold.counts[number])
        numbers = commonest[: 1 if len(commonest) == 2 else _MOST_CLASS_SHARES]
        outcomes = [[float(target == number) for target in fold.targets] for number in numbers]
    found, spread = [], 0.0
    for outcome in outcomes:
        overall, members = sum(outcome) / len(outcome), grouped(outcome, groups)
        excess = {group: sum(values) - overall * len(values) for group, values in members.items()}
        sizes = {group: len(values) + _SMOOTHING for group, values in members.items()}
        shares = [excess[group] / sizes[group] for group in members]
        spread += sqrt(inner(map(mul, shares, shares), map(len, members.values())) / len(groups))
        asked = [
            (excess[groups[q]] - outcome[q] + overall) / (sizes[groups[q]] - 1) for q in queries
        ]
        found.append((Lookup(column, list(members), shares, 0.0), asked))
    return [
        (f.times(1 / spread), [x / spread for x in asked]) for f, asked in found if spread > 1e-9
    ]


def _refined(
    fold: Fold, found: list[Weighted], queries: list[int], asked: list[list[float]]
) -> list[float]:
    """Weights, the largest 1, under which each query's near rows predict it better.

    This is neighbourhood components analysis, with one weight for each feature.
    """
    weights, values = [f.weight for f in found], [pick(f.values, fold.rows) for f in found]
    rows, cases = list(zip(*values)), []
    nearby = rough_neighbors([list(map(WeightedColumn, values, asked, weights))], _NEIGHBORS + 1)[0]
    for query, point, (_, near) in zip(queries, zip(*asked), nearby):
        near = [row for row in near[: _NEIGHBORS + 1] if row != query][:_NEIGHBORS]
        differences = [tuple(map(abs, map(sub, point, rows[row]))) for row in near]
        cases.append(_Query(fold.targets[query], pick(fold.targets, near), differences))
    # A softmax needs distances that differ by about 1.
    spreads = [mean_and_deviation(dots(weights, case.differences))[1] for case in cases[:100]]
    if sum(spreads) < 1e-6:
        return [weight / max(weights) for weight in weights]
    weights = [weight * 1.5 * len(spreads) / sum(spreads) for weight in weights]
    size = max(_BATCH, len(cases) // 10)
    batches = [cases[at : at + size] for at in range(0, len(cases), size)]
    by_feature = [
        list(zip(*chain.from_iterable(case.differences for case in batch))) for batch in batches
    ]
    steps = list(zip(batches, by_feature)) * max(_PASSES, 12 // len(batches))
    for step, (batch, columns) in enumerate(steps):
        pulls: list[float] = []
        for target, targets, differences in batch:
            pulls += _pulls(dots(weights, differences), target, targets, fold.training.is_amounts)
        slopes = [-weight * inner(pulls, column) for weight, column in zip(weights, columns)]
        typical = sqrt(inner(slopes, slopes) / len(slopes))
        rate = _RATE * (1 - step / len(steps) / 1.2)
        if typical > 1e-9:
            weights = [
                w * exp(rate * max(-2, min(2, s / typical))) for w, s in zip(weights, slopes)
            ]
    return [weight / max(weights) for weight in weights]


def _pulls(
    distances: list[float], target: float, targets: list[float], is_amounts: bool
) -> list[float]:
    """How much the query would gain from each neighbour's being nearer."""
    nearest = min(distances)
    shares = [exp(nearest - distance) for distance in distances]
    total = sum(shares)
    outcomes = targets if is_amounts else list(map(eq, targets, repeat(target)))
    expected = inner(shares, outcomes) / total
    gain = (target - expected if is_amounts else 1 / (expected + 0.1)) / total
    return [gain * share * (outcome - expected) for share, outcome in zip(shares, outcomes)]
