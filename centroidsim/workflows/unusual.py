"""The rows of a table that look wrong: far from all others, copied, or oddly labelled."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import fsum
from typing import Any, NamedTuple

from ..averages import commonest, middle
from ..core.reasons import Place, distance_parts, places_of
from ..data.cells import ANY, Row
from ..data.checks import check_table
from ..data.columns import pick
from ..errors import CentroidsimError, check_count
from ..features.space import Space, points_of
from ..metrics import Metric
from ..search.methods import Search
from ..support.parallel import in_batches
from .preparing import columns_for, default_metric, prepared


class Outlier(NamedTuple):
    """One row. `at` is its place in the Dataset, and `score` its mean distance to its neighbours.

    `column` is most to blame for that distance. `copy_of` is the number of an earlier row with the
    same values. `neighbors_label` is set if the neighbours all have another label.
    """

    at: int
    score: float
    column: str
    unusual: bool
    copy_of: int | None
    neighbors_label: Any


def outliers(
    X: Any,
    n_neighbors: int = 5,
    *,
    metric: str | Metric | None = None,
    scale: str | None = None,
    n_jobs: int | None = None,
) -> list[Outlier]:
    """Every row, from the most unusual down. A row is never its own neighbour.

    >>> [row.at for row in outliers([[1], [1], [1], [1.1], [50]]) if row.unusual]
    [4]
    """
    metric = default_metric(metric, scale)
    raw = columns_for(check_table(X, cells=ANY), metric)
    if len(raw) < 2:
        raise CentroidsimError("one row cannot be unusual", "give at least two")
    rows, steps, metric = prepared(raw, scale, metric)
    space, data, points = points_of(rows, metric)
    k = min(check_count("n_neighbors", n_neighbors), len(data) - 1)
    search = Search(points, space.metric).expect(len(points), k)
    judge = partial(_judge, search, space, places_of(data, space), k)
    scores, blamed, neighbors = zip(*in_batches(judge, range(len(points)), "searching", n_jobs))
    titles = raw.layout.titles()
    for step in steps:
        titles = pick(titles, step.sources())
    firsts: dict[Row, int] = {}
    limit, found = _limit(scores), []
    for at, row in enumerate(raw.X):
        first = firsts.setdefault(tuple(row), at)
        copy_of = None if first == at else raw.number_of(first)
        other = _other_label(raw.y, at, neighbors[at]) if raw.y else None
        found.append(
            Outlier(at, scores[at], titles[blamed[at]], scores[at] > limit, copy_of, other)
        )
    return sorted(found, key=lambda row: -row.score)


def _judge(
    search: Search, space: Space, places: list[Place], k: int, at: int
) -> tuple[float, int, list[int]]:
    """A row's mean distance to its neighbours, the column that adds most to it, and those rows."""
    hits = search.nearest_others(search.rows[at], k, at)
    rows = [row for _, row in hits]
    parts = distance_parts(
        places[at], pick(places, rows), space.metric, space.mapping, space.columns.width
    )
    return fsum(distance / k for distance, _ in hits), parts.index(max(parts)), rows


def _limit(scores: Sequence[float]) -> float:
    """Twice the median, and three spans of the middle half above its top. Rows that are hidden
    among copies have no say."""
    ordered = sorted(filter(None, scores)) or [0.0]
    if 2 * len(ordered) < len(scores) and len(ordered) < 5:
        return ordered[-1] / 2
    low, high = ordered[len(ordered) // 4], ordered[(len(ordered) - 1) * 3 // 4]
    return float(max(2 * middle(ordered), high + 3 * (high - low)))


def _other_label(labels: list[Any], at: int, neighbors: list[int]) -> Any:
    """The label of most of the neighbours, if none of them has the row's own."""
    theirs = pick(labels, neighbors)
    if labels[at] in (None, *theirs) or len(theirs) < 2:
        return None
    usual = commonest(theirs)
    return usual if 2 * theirs.count(usual) > len(theirs) else None
