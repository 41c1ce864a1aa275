"""The two axes on which to draw a table."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..averages import present, typical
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
        key = data.layout.key(at)
        titles.append(key if isinstance(key, str) else f"column {key}")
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
    kinds = ["most telling"] * len(apart) + ["widest"] * 2
    titles = [
        f"direction {n + 1} ({kinds[n]}): {_behind(axis, within.features, data)}"
        for n, axis in enumerate(axes)
    ]
    note = "Each direction mixes the standardised columns; those named have most weight in it."
    return Projection(RowMap((), within.features, axes), titles, note)


def _behind(axis: Sequence[float], features: Sequence[Feature], data: Dataset) -> str:
    """The one or two columns with most weight in a direction."""
    weights = {at: safe_norm(w) for at, w in grouped(axis, (f.column for f in features)).items()}
    order = sorted(weights, key=lambda at: -weights[at])
    keys = [data.layout.key(at) for at in order[:2] if weights[at] > weights[order[0]] / 3]
    return ", ".join(key if isinstance(key, str) else f"column {key}" for key in keys)
