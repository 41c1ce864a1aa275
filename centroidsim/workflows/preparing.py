"""The textbook's way to prepare a table: scale its numbers, and one-hot encode its text."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..averages import mean_and_deviation, present
from ..data.columns import Columns, pick
from ..data.dataset import Dataset
from ..data.schema import TEXT, WORDY_KINDS
from ..errors import brief, check_choice
from ..estimators.base import through
from ..features.catalog import ONE_HOT, resolve
from ..formulas import safe_norm
from ..metrics import Metric
from ..reading.options import FEW, HEAD_ROWS
from ..support.progress import note
lazy from ..estimators.encoding import OneHotEncoder
lazy from ..estimators.scaling import MinMaxScaler, StandardScaler

DOMINANT_SHARE = 0.9
_SAMPLE_ROWS = 200
_MOST_ONE_HOT_COLUMNS = 100


def transformers(data: Dataset, scale: str | None, metric: str | Metric = "euclidean") -> list[Any]:
    """The unfitted steps for a table. Scaling comes first, so that one-hot columns stay 0 or 1."""
    check_choice("scale", scale, (None, "none", "minmax", "standard"))
    text, numeric = data.text_columns(), data.numeric_columns()
    steps: list[Any] = []
    if numeric and scale in ("minmax", "standard"):
        steps.append((MinMaxScaler if scale == "minmax" else StandardScaler)(columns=numeric))
    if text and not resolve(metric).compares_text:
        steps.append(OneHotEncoder(columns=text, handle_unknown="ignore"))
    return steps


def names_after(steps: Sequence[Any], columns: Columns) -> list[str]:
    """The titles of the columns after these fitted steps."""
    names = columns.titles()
    for step in steps:
        names = step.get_feature_names_out(names)
    return names


def default_metric(
    metric: str | Metric | None, scale: str | None, data: Dataset | None = None
) -> str | Metric:
    """The metric that was named; or Euclidean, if a scale was; or else one that needs no units.

    That is "text" for a table that has nothing else, or a column that was said to be text.
    """
    if metric or scale:
        return metric or "euclidean"
    is_said = data and data.source and TEXT in data.source.kinds.values()
    return (
        "text"
        if is_said or (data and not data.numeric_columns() and wordy_columns(data.with_text()))
        else "robust"
    )


def wordy_columns(data: Dataset) -> list[int]:
    """The columns of a table that hold text or names, or far too many values for categories."""
    kinds = data.source.of_features(data.source.kinds) if data.source else {}
    found = []
    for at in data.text_columns():
        cells = [row[at] for row in data.X[:HEAD_ROWS] if type(row[at]) is str]
        distinct = set(cells)
        are_many = len(distinct) > FEW and 4 * len(distinct) > len(cells)
        are_phrases = len(distinct) == len(cells) > 1 and (
            len(data.X[0]) == 1 or 2 * "".join(cells).count(" ") > len(cells)
        )
        found += [at] * (kinds[at] in WORDY_KINDS if at in kinds else are_many or are_phrases)
    return found


def columns_for(data: Dataset, metric: str | Metric) -> Dataset:
    """The table as a metric takes it: a learned metric takes the categories too, or the text."""
    cells = resolve(metric).cells
    if not (data.extras and cells.takes_categories):
        return data
    return data.with_text() if cells.takes_text else data.with_categories()


def without_encoding(data: Dataset, metric: str | Metric) -> str | Metric:
    """For neighbour search, a metric that needs no one-hot columns, if there would be very many."""
    name, text = f"{resolve(metric).name} on one-hot", data.text_columns()
    count = sum(len({row[at] for row in data.X}) for at in text) if name in ONE_HOT else 0
    return name if count > _MOST_ONE_HOT_COLUMNS else metric


class Prepared(NamedTuple):
    """A table's `rows` after any `steps`, and the `metric` with which to measure them."""

    rows: Dataset
    steps: list[Any]
    metric: str | Metric


def prepared(
    data: Dataset, scale: str | None, metric: str | Metric, for_search: bool = True
) -> Prepared:
    """A table made ready for measuring. Only centres need its categories as one-hot columns."""
    data = columns_for(data, metric)
    metric = without_encoding(data, metric) if for_search else metric
    if scale is None:
        suggest_scaling(data, metric)
    steps = [step.fit(data) for step in transformers(data, scale, metric)]
    return Prepared(through(steps, data), steps, metric)


def variance_shares(sample: Dataset, metric: str | Metric) -> list[tuple[float, str | int]]:
    """Each numeric column's share of the variance, largest first, where that sways the metric."""
    numeric, text = sample.numeric_columns(), sample.text_columns()
    if (
        resolve(metric).center in ("mode", "typical")
        or sample.layout.box
        or len(numeric + text) < 2
    ):
        return []
    columns = map(present, pick(list(zip(*sample.X)), numeric))
    spreads = [mean_and_deviation(column)[1] if column else 0.0 for column in columns]
    # A one-hot column adds about a half to each row's squared distance from the mean.
    whole = safe_norm([*spreads, (len(text) / 2) ** 0.5]) or 1.0
    shares = [((s / whole) ** 2, key) for s, key in zip(spreads, map(sample.layout.key, numeric))]
    return sorted(shares, key=lambda pair: -pair[0])


def suggest_scaling(data: Dataset, metric: str | Metric) -> None:
    """Say so if one column holds nearly all of the variance."""
    sample = data.share(range(0, len(data), 1 + len(data) // _SAMPLE_ROWS))
    for share, column in variance_shares(sample, metric)[:1]:
        if share > DOMINANT_SHARE:
            note(
                f"hint: column {brief(column)} all but decides the distances ({share:.1%} of the "
                "variance)",
                '{scale="standard"} or {scale="minmax"} gives every column a say',
            )
