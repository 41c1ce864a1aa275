"""The metrics that are fitted to a table before they measure it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from math import isfinite
from typing import Any

from .. import formulas
from ..averages import commonest, is_rounding, mean, mean_and_deviation, present
from ..data.cells import ANY, MIXED, all_finite
from ..data.checks import check_table, labelled
from ..data.columns import Columns
from ..data.dataset import Dataset
from ..errors import CentroidsimError
from ..metrics import ONE_HOT, Distance, Unfitted, euclidean, manhattan
from .features import Feature, RowMap
from .linear import Spread, along, trend
from .relevance import axes_weight, relevant_features
from .study import Part, Study, study_of
from .variables import typed_columns

_MOST_AXES = 32


class FittedMetric(Distance):
    """A learned distance: `mapping` turns rows into points, and `plain` measures those."""

    def __init__(self, name: str, columns: Columns, mapping: RowMap) -> None:
        self.columns, self.mapping = columns, mapping
        self.plain = _plain_metric(name, mapping)
        super().__init__(
            name,
            self.plain.formula,
            MIXED,
            center=self.plain.center,
            class_center=self.plain.class_center,
        )

    def __call__(self, a: Any, b: Any) -> float:
        return self.plain.formula(*self.mapping.points(check_table([a, b], self.columns, MIXED)))

    def same_as(self, other: Distance) -> bool:
        return isinstance(other, FittedMetric) and self.mapping == other.mapping


class Learner(Unfitted):
    """A built-in metric that has yet to see a table."""

    def fit(self, X: Any, y: Any = None) -> FittedMetric:
        """The metric for these rows. Labels that are numbers with fractions count as amounts."""
        data, labels = check_table(X, cells=MIXED), None
        if y is not None or data.y is not None:
            data, labels = labelled(data, y)
        amounts = labels is not None and all_finite(labels) and any(label % 1 for label in labels)
        return learned(self.name, data, labels, amounts)


gower, standardized = Learner("gower"), Learner("standardized")
mahalanobis, relevance = Learner("mahalanobis"), Learner("relevance")
discriminant = Learner("discriminant")


def learned(name: str, data: Dataset, labels: Sequence[Any] | None, numeric: bool) -> FittedMetric:
    """The metric of this name for a checked table. `numeric` labels are amounts, not classes."""
    if name in ("gower", "standardized", *ONE_HOT):
        mapping = _scaled_columns(data, name)
    elif name == "mahalanobis":
        mapping = _whitened(study_of(data, None if numeric else labels))
    else:
        part = study_of(data, labels, numeric).part()
        mapping = relevance_map(part, telling_axes(part) if name == "discriminant" else RowMap())
    return FittedMetric(name, data.layout, mapping)


def telling_axes(part: Part, curved: Spread | None = None) -> RowMap:
    """The directions that best tell the classes apart, or the one along which a target rises."""
    if part.study.numeric:
        return trend(part)
    found = (curved or Spread(part, bent=True)).between_centroids(0.1)
    return found._replace(axes=found.axes[:_MOST_AXES])


def relevance_map(part: Part, axes: RowMap) -> RowMap:
    """The columns weighted by relevance, beside any axes."""
    features = relevant_features(part)
    weight = axes_weight(features, along(part.study, axes), part.rows) if axes.axes else 1.0
    direct = [found.feature.times(found.weight) for found in features]
    return axes._replace(direct=direct).stretched(weight)


def _scaled_columns(data: Dataset, name: str) -> RowMap:
    """The numbers, in the units that this metric has, and then the categories.

    Gower's distance leaves gaps and constant columns out. Otherwise a gap is the usual value.
    """
    columns, text = typed_columns(data)
    numbers, categories, constant = [], [], []
    for at, values in enumerate(map(present, columns)):
        if at in text:
            categories.append(
                Feature("category", at, (None if name == "gower" else commonest(values),))
            )
            continue
        low, high = min(values, default=0.0), max(values, default=0.0)
        if not isfinite(high - low):
            raise CentroidsimError(
                "it spans more than a float can hold", column=data.layout.key(at)
            )
        if name in ONE_HOT:
            numbers.append(Feature("line", at, (0.0, 1.0, mean([[x] for x in values or [0.0]])[0])))
        elif is_rounding(high - low, high):
            constant.append(Feature("table", at, ([None], [None], 0.0)))
        elif name == "gower":
            numbers.append(Feature("line", at, (low, high - low, None)))
        else:
            numbers.append(Feature("line", at, (*mean_and_deviation(values), 0.0)))
    return RowMap(numbers + categories + constant * (name == "gower"))


def _whitened(study: Study) -> RowMap:
    spread = Spread(study.part(), features=study.features(bent=False))
    # The fewer rows there are for each feature, the less their covariance can be trusted.
    scarcity = len(spread.features) / max(1, study.size - study.class_count)
    return spread.whitening(min(0.5, max(1e-6, scarcity**3)))


def _plain_metric(name: str, mapping: RowMap) -> Distance:
    kinds = Counter(feature.kind for feature in mapping.direct)
    numbers, is_manhattan = kinds["line"], name in ("relevance", "discriminant", ONE_HOT[1])
    if name == "gower":
        formula = partial(formulas.gower, numbers=numbers, used=numbers + kinds["category"])
        return Distance(name, formula, ANY, center="typical", class_center="typical")
    if not kinds["category"]:
        return manhattan if is_manhattan else euclidean
    # Two one-hot rows that differ do so in two columns.
    terms: dict[str, Any] = {"numbers": numbers, "mismatch": 2.0 if name in ONE_HOT else 1.0}
    formula = partial(
        formulas.mixed_manhattan if is_manhattan else formulas.mixed_euclidean, **terms
    )
    return Distance(
        name, formula, ANY, center="typical", class_center="typical", root=not is_manhattan, **terms
    )
