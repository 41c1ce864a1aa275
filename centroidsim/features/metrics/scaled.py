"""The metrics that only put the columns on an equal footing: `standardized`, `robust`, `gower`."""

from ...averages import (
    commonest,
    is_rounding,
    mean,
    mean_and_deviation,
    present,
    refuse_vast_span,
    tame_range,
)
from ...data.dataset import Dataset
from ...data.target import Target
from ..basic import Category, Feature, Line, Lookup
from ..catalog import ONE_HOT
from ..mapping import FittedMetric, RowMap
from ..variables import typed_columns


def learn(name: str, data: Dataset, target: Target | None) -> FittedMetric:
    """The numbers, in the units that this metric has, and then the categories.

    `robust` leaves glitches out of the mean and the deviation.
    Gower's distance leaves gaps and constant columns out. Otherwise a gap is the usual value.
    """
    columns, text = typed_columns(data), set(data.text_columns())
    numbers: list[Feature] = []
    categories: list[Feature] = []
    constant: list[Feature] = []
    for at, values in enumerate(map(present, columns)):
        if at in text:
            categories.append(Category(at, None if name == "gower" else commonest(values)))
            continue
        low, high = min(values, default=0.0), max(values, default=0.0)
        refuse_vast_span(low, high, data.layout.key(at))
        if name in ONE_HOT:
            numbers.append(Line(at, 0.0, 1.0, mean([[x] for x in values or [0.0]])[0]))
        elif is_rounding(high - low, high):
            constant.append(Lookup(at, [None], [None], 0.0))
        elif name == "gower":
            numbers.append(Line(at, low, high - low))
        else:
            if name == "robust":
                low, high = tame_range(sorted(values))
                values = [x for x in values if low <= x <= high]
            numbers.append(Line(at, *mean_and_deviation(values), 0.0))
    mapping = RowMap(numbers + categories + constant * (name == "gower"))
    if name in ONE_HOT:
        # Two one-hot rows that differ do so in two columns.
        return FittedMetric(name, data.layout, mapping, name.split()[0], mismatch=2.0)
    return FittedMetric(name, data.layout, mapping, "gower" if name == "gower" else "euclidean")
