"""The two axes on which to draw a table."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..averages import mean_and_deviation, present, typical
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import grouped, in_order
from ..data.target import Target
from ..errors import counted
from ..features.algebra import widest_axes
from ..features.basic import Feature, Line, Lookup
from ..features.linear import within_straight
from ..features.mapping import RowMap
from ..features.training import training_set
from ..formulas import safe_norm

_MOST_ROWS = 3000
_MOST_CLASSES = 50


class Projection(NamedTuple):
    """A map from rows to points, what each axis is, and anything that the reader should know."""

    mapping: RowMap
    titles: list[str]
    note: str = ""


def on_columns(data: Dataset, positions: Sequence[int]) -> Projection:
    """Columns as they are. A gap is drawn at the mean, and categories at 0, 1, 2 and so on."""
    features: list[Feature] = []
    titles, text = [], data.text_columns()
    for at in positions:
        titles.append(_title(data, at))
        if at in text:
            values = in_order(present(row[at] for row in data.X))
            features.append(Lookup(at, values, list(map(float, range(len(values)))), -1.0))
            titles[-1] += ": " + ", ".join(f"{n} is {value}" for n, value in enumerate(values[:8]))
        else:
            features.append(Line(at, 0.0, 1.0, typical(data.numbers([at]))[0] or 0.0))
    gaps = sum(any(row[at] is None for at in positions) for row in data.X) if data.has_gaps else 0
    return Projection(
        RowMap(features),
        titles,
        f"Gaps are drawn at the mean, in {counted(gaps, 'row')}." * bool(gaps),
    )


def on_best_directions(data: Dataset, labels: Sequence[Any]) -> Projection | None:
    """The two directions that best separate the labels or, failing that, the widest ones.

    None if the table does not vary in two directions.
    """
    rows = range(0, len(data), 1 + len(data) // _MOST_ROWS)
    sample, classes = data.share(rows), pick(labels, rows)
    has_classes = 1 < len(set(classes)) <= min(_MOST_CLASSES, len(rows) / 2)
    within = within_straight(
        training_set(sample, Target(classes, in_order(classes)) if has_classes else None).whole
    )
    if len(within.features) < 2:
        return None
    apart = [list(axis) for axis in within.between_centroids(0.2).axes[:2]] if has_classes else []
    axes = apart + widest_axes(within.covariance, 2 - len(apart), apart)
    axes = [axis if max(axis, key=abs) > 0 else [-weight for weight in axis] for axis in axes]
    titles = [_in_words(axis, within.features, data) for axis in axes]
    aim = "keep the groups apart" if apart else "spread the rows out"
    note = f"Each axis is a mix of all the columns, chosen to {aim}."
    return Projection(RowMap((), within.features, axes), titles, note)


def _in_words(axis: Sequence[float], features: Sequence[Feature], data: Dataset) -> str:
    """What rows have more of as they lie further along a direction."""
    parts, text = grouped(axis, (feature.column for feature in features)), data.text_columns()
    weights = {at: safe_norm(part) for at, part in parts.items()}
    order = sorted(weights, key=lambda at: -weights[at])
    said = [
        ("a change of " if at in text else "higher " if parts[at][0] > 0 else "lower ")
        + _title(data, at)
        for at in order[:2]
        if weights[at] > weights[order[0]] / 3
    ]
    return f"mostly {' and '.join(said)} \u2192"


def _title(data: Dataset, at: int) -> str:
    key = data.layout.key(at)
    return key if isinstance(key, str) else f"column {key}"


def most_telling(data: Dataset, labels: Sequence[Any]) -> list[int]:
    """The columns of numbers, with those first that say most about the label."""

    def unexplained(at: int) -> float:
        pairs = [(row[at], label) for row, label in zip(data.X, labels) if row[at] is not None]
        whole = mean_and_deviation([value for value, _ in pairs] or [0.0])[1]
        groups = grouped(*zip(*pairs)).values() if whole else ()
        return (
            sum(len(g) * (mean_and_deviation(g)[1] / whole) ** 2 for g in groups) / len(pairs)
            if whole
            else 2.0
        )

    return sorted(data.numeric_columns(), key=unexplained)
