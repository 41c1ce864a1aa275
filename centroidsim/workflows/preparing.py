"""The textbook's way to prepare a table: scale its numbers, and one-hot encode its text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..averages import mean_and_deviation, present
from ..data.cells import Row
from ..data.columns import Columns, pick
from ..data.dataset import Dataset
from ..errors import CentroidsimError, brief, check_choice
from ..formulas import norm
from ..metrics import ONE_HOT, Metric, resolve
from ..models.centroid import NearestCentroid
from ..support.progress import note

DOMINANT_SHARE = 0.9
_SAMPLE_ROWS = 200
_MOST_ONE_HOT_COLUMNS = 100


def transformers(data: Dataset, scale: str | None, metric: str | Metric = "euclidean") -> list[Any]:
    """The unfitted steps for a table. Scaling comes first, so that one-hot columns stay 0 or 1."""
    check_choice("scale", scale, (None, "none", "minmax", "standard"))
    text, numeric = data.text_columns(), data.numeric_columns()
    steps: list[Any] = []
    if numeric and scale in ("minmax", "standard"):
        from ..transforms.scaling import MinMaxScaler, StandardScaler

        steps.append((MinMaxScaler if scale == "minmax" else StandardScaler)(columns=numeric))
    if text and not resolve(metric).compares_text:
        from ..transforms.encoding import OneHotEncoder

        steps.append(OneHotEncoder(columns=text, handle_unknown="ignore"))
    return steps


def through(steps: Sequence[Any], data: Dataset) -> Dataset:
    """The rows after these fitted steps."""
    for step in steps:
        data = step.transform(data)
    return data


def one_through(steps: Sequence[Any], row: Row) -> Row:
    """One row after these fitted steps."""
    for step in steps:
        row = step.transform_one(row)
    return row


def names_after(steps: Sequence[Any], columns: Columns) -> list[str]:
    """The titles of the columns after these fitted steps."""
    names = columns.titles()
    for step in steps:
        names = step.get_feature_names_out(names)
    return names


class Textbook(NamedTuple):
    """A model whose distance the user has named."""

    model: str | None
    metric: str | Metric
    n_neighbors: int | None = None
    weights: str | None = None
    max_distance: float | None = None

    def unfitted(self, amounts: bool = False) -> Any:
        """Nearest centroid or, if `model` is "knn" or the labels are `amounts`, kNN."""
        check_choice("model", self.model, (None, "centroid", "knn"))
        if self.model != "knn" and not amounts:
            if self.n_neighbors is not None or self.weights:
                raise CentroidsimError(
                    "a nearest centroid has no k and no weights", 'say {model="knn"}'
                )
            return NearestCentroid(self.metric, max_distance=self.max_distance)
        from ..models.knn import KNeighborsClassifier, KNeighborsRegressor

        if self.model == "centroid":
            remedy = 'say {model="knn"}, or {task="classes"} if they are classes after all'
            raise CentroidsimError(
                "a nearest centroid cannot predict labels that are amounts", remedy
            )
        if self.max_distance is not None:
            raise CentroidsimError("kNN keeps no limit", "give {max_distance} when you predict")
        k = 5 if self.n_neighbors is None else self.n_neighbors
        kind = KNeighborsRegressor if amounts else KNeighborsClassifier
        return kind(k, metric=self.metric, weights=self.weights or "uniform")


def default_metric(metric: str | Metric | None, scale: str | None) -> str | Metric:
    """The metric that was named; or Euclidean, if a scale was; or else one that needs no units."""
    return metric or ("euclidean" if scale else "standardized")


def columns_for(data: Dataset, metric: str | Metric) -> Dataset:
    """The table as a metric takes it: a learned metric takes the categories too."""
    return (
        data.with_categories()
        if data.categories and resolve(metric).cells.takes_categories
        else data
    )


def without_encoding(data: Dataset, metric: str | Metric) -> str | Metric:
    """For neighbour search, a metric that needs no one-hot columns, if there would be very many."""
    name, text = f"{resolve(metric).name} on one-hot", data.text_columns()
    count = sum(len({row[at] for row in data.X}) for at in text) if name in ONE_HOT else 0
    return name if count > _MOST_ONE_HOT_COLUMNS else metric


def prepared(data: Dataset, scale: str | None, metric: str | Metric) -> tuple[Dataset, list[Any]]:
    """The rows ready for measuring, and the fitted steps that made them so."""
    data = columns_for(data, metric)
    if scale is None:
        suggest_scaling(data.share(range(0, len(data), 1 + len(data) // _SAMPLE_ROWS)), metric)
    steps = [step.fit(data) for step in transformers(data, scale, metric)]
    return through(steps, data), steps


def variance_shares(sample: Dataset, metric: str | Metric) -> list[tuple[float, str | int]]:
    """Each numeric column's share of the variance, largest first, where that sways the metric."""
    numeric, text = sample.numeric_columns(), sample.text_columns()
    if resolve(metric).center in ("mode", "typical") or len(numeric + text) < 2:
        return []
    columns = map(present, pick(list(zip(*sample.X)), numeric))
    spreads = [mean_and_deviation(column)[1] if column else 0.0 for column in columns]
    # A one-hot column adds about a half to each row's squared distance from the mean.
    whole = norm([*spreads, (len(text) / 2) ** 0.5]) or 1.0
    shares = [((s / whole) ** 2, key) for s, key in zip(spreads, map(sample.layout.key, numeric))]
    return sorted(shares, key=lambda pair: -pair[0])


def suggest_scaling(sample: Dataset, metric: str | Metric) -> None:
    """Say so if one column holds nearly all of the variance."""
    for share, column in variance_shares(sample, metric)[:1]:
        if share > DOMINANT_SHARE:
            note(
                f"hint: column {brief(column)} all but decides the distances ({share:.1%} of the "
                "variance)",
                '{scale="standard"} or {scale="minmax"} gives every column a say',
            )
