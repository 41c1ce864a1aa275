"""The nearest centre for rows with gaps, judged on the columns that each row has."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import compress, repeat
from math import inf
from operator import is_not
from typing import Any

from ..averages import filled
from ..data.cells import Row
from ..data.columns import pick
from ..data.labels import grouped
from ..metrics import Distance
from .methods import finder_for, nearest_centers
from .scan import distances_to_own


def distances_without_gaps(row: Row, centers: list[Row], metric: Distance) -> list[float]:
    """The distance to each centre. It is infinite where there is nothing to compare."""
    kept = [at for at, cell in enumerate(row) if cell is not None]
    if kept and metric.name == "gower":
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
) -> list[tuple[float, int | None]]:
    """Each row's nearest centre and its distance, or None if there is nothing to compare."""
    hits: list[tuple[float, int | None]] = [(inf, None)] * len(rows)
    columns = [map(is_not, column, repeat(None)) for column in zip(*rows)]
    # Rows with gaps in the same places are searched together.
    for has_value, numbers in grouped(range(len(rows)), zip(*columns)).items():
        found: Iterable[tuple[float, int | None]]
        if all(has_value) or (
            any(has_value) and not (metric.knows_columns or metric.cells.accepts)
        ):
            parts, known = _kept(pick(rows, numbers), has_value), _kept(centers, has_value)
            places = nearest_centers(parts, known, metric, finder_for(known, metric))
            found = zip(distances_to_own(parts, known, places, metric), places)
        else:
            found = (_least(distances_without_gaps(rows[at], centers, metric)) for at in numbers)
        for at, hit in zip(numbers, found):
            hits[at] = hit
    return hits


def _least(distances: list[float]) -> tuple[float, int | None]:
    least = min(distances)
    return least, distances.index(least) if least < inf else None


def _kept(rows: list[Row], columns: Sequence[bool]) -> list[Row]:
    return list(map(tuple, map(compress, rows, repeat(columns))))


def with_gaps(point: Row, row: Row, sources: list[int]) -> list[Any]:
    """A point with a gap wherever its row had one. `sources` gives the first values' columns."""
    if row.count(None) == len(row):
        return [None] * len(point)
    return [None if row[at] is None else x for x, at in zip(point, sources)] + list(
        point[len(sources) :]
    )
