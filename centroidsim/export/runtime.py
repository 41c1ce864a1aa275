"""Functions that only exported modules need. They use only what MicroPython has."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..data.cells import Row
from ..formulas import dot, squared_euclidean


def number(cell: Any) -> float | None:
    """A cell as a finite float, or None for a gap."""
    if cell is None:
        return None
    if float(cell) - float(cell) != 0:
        raise ValueError("expected a finite number, got " + repr(cell))
    return float(cell)


def bisect_right(values: Sequence[float], x: float) -> int:
    """How many of the sorted values are at most x."""
    count = 0
    while count < len(values) and values[count] <= x:
        count += 1
    return count


def mapped(row: Row, mapping: Any, functions: dict[str, Any]) -> list[Any]:
    """A row's direct features, and then its value along each axis."""
    parts = []
    for features in mapping[:2]:
        values = []
        for kind, at, arguments in features:
            cell = number(row[at]) if kind in ("line", "curve") else row[at]
            values.append(functions[kind]([cell], *arguments)[0])
        parts.append(values)
    return parts[0] + [dot(axis, parts[1]) for axis in mapping[2]] or [0.0]


def nearest(row: Row, rows: Sequence[Row], measure: Any, k: int) -> list[tuple[float, int]]:
    """The k nearest rows and any that tie with the k-th. `measure` gives None to skip a row."""
    hits: list[tuple[float, int]] = []
    for at, other in enumerate(rows):
        distance = measure(row, other)
        if distance is not None and (len(hits) < k or distance < hits[-1][0]):
            hits.append((distance, at))
            hits.sort()
            while len(hits) > k and hits[-1][0] > hits[k - 1][0]:
                hits.pop()
        elif hits and distance == hits[-1][0]:
            hits.append((distance, at))
    return hits


def shared_columns(row: Row, other: Row) -> tuple[Row, Row]:
    """Both rows, without the columns in which the first has a gap."""
    if None not in row:
        return row, other
    return [x for x in row if x is not None], [y for x, y in zip(row, other) if x is not None]


def nearest_class(
    point: Row, centers: Sequence[Row], handicaps: Sequence[float], own_axes: bool
) -> int:
    """The number of the class whose squared distance plus handicap is least."""
    scores = []
    for at, center in enumerate(centers):
        start = at * len(center) if own_axes else 0
        scores.append(squared_euclidean(center, point[start : start + len(center)]) + handicaps[at])
    return scores.index(min(scores))
