"""Many rows against a few centres. A row with gaps is judged on the columns that it has."""

from collections.abc import Sequence
from itertools import compress, repeat
from math import inf
from operator import is_not
from typing import Any

from ..averages import filled
from ..data.cells import Row
from ..data.columns import pick
from ..data.labels import grouped
from ..formulas import squared_euclidean
from ..metrics import Distance
from ..unrolled import sums_over
from .methods import can_pack, finder_for, nearest_unpacked
from .scan import Finder, distances_to_own
lazy from .packed.batch import Batch


def nearest_centers(
    rows: list[Row],
    centers: list[Row],
    metric: Distance,
    finder: Finder,
    names: Sequence[Any] | None = None,
) -> list[Any]:
    """For each row, the name or number of its nearest centre. `finder` searches the centres."""
    if can_pack(rows, metric):
        return Batch(rows, metric).nearest(centers, names, finder)
    return nearest_unpacked(rows, centers, metric, finder, names or range(len(centers)))


def nearest_members(
    rows: Sequence[Row], points: list[Row], labels: list[int], centers: list[Row], metric: Distance
) -> list[Row]:
    """For each centre, which has its number among the labels, its own row that is nearest to it."""
    distances = distances_to_own(points, centers, labels, metric)
    members = grouped(range(len(rows)), labels)
    return [rows[min(members[n], key=distances.__getitem__)] for n in range(len(centers))]


def squares_to_centers(rows: Sequence[Row], centers: Sequence[Row]) -> list[Sequence[float]]:
    """For each centre, its squared Euclidean distance from each row."""
    if len(rows) < len(centers):
        return list(zip(*(sums_over(squared_euclidean, row, centers) for row in rows)))
    return [sums_over(squared_euclidean, center, rows) for center in centers]


def distances_without_gaps(row: Row, centers: list[Row], metric: Distance) -> list[float]:
    """The distance to each centre. It is infinite where there is nothing to compare."""
    kept = [at for at, cell in enumerate(row) if cell is not None]
    if len(kept) == len(row) or (kept and metric.family == "gower"):
        return [metric.formula(row, center) for center in centers]
    if kept and metric.knows_columns:
        return [metric.formula(filled(row, center), center) for center in centers]
    accepts, row = metric.cells.accepts or bool, pick(row, kept)
    parts = (pick(center, kept) for center in centers)
    return [
        metric.formula(row, part) if kept and accepts(row) and accepts(part) else inf
        for part in parts
    ]


def nearest_without_gaps(
    rows: list[Row], centers: list[Row], metric: Distance
) -> tuple[list[float], list[Any]]:
    """Each row's distance to its nearest centre, and that centre, or None if nothing compares."""
    distances = [inf] * len(rows)
    nearest: list[int | None] = [None] * len(rows)
    columns = [map(is_not, column, repeat(None)) for column in zip(*rows)]
    # Rows with gaps in the same places are searched together.
    for has_value, numbers in grouped(range(len(rows)), zip(*columns)).items():
        if all(has_value) or (
            any(has_value) and not (metric.knows_columns or metric.cells.accepts)
        ):
            parts, known = _kept(pick(rows, numbers), has_value), _kept(centers, has_value)
            places = nearest_centers(parts, known, metric, finder_for(known, metric))
            for at, distance, place in zip(
                numbers, distances_to_own(parts, known, places, metric), places
            ):
                distances[at], nearest[at] = distance, place
        else:
            for at in numbers:
                found = distances_without_gaps(rows[at], centers, metric)
                distances[at] = least = min(found)
                nearest[at] = found.index(least) if least < inf else None
    return distances, nearest


def _kept(rows: list[Row], columns: Sequence[bool]) -> list[Row]:
    return list(map(tuple, map(compress, rows, repeat(columns))))
