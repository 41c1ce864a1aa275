"""The rows of a table that look wrong: far from all others, copied, or oddly labelled."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, combinations, starmap
from math import fsum, log
from typing import Any, NamedTuple

from ..averages import commonest, glitch_rows, middle, present
from ..core.reasons import Place, distance_parts, places_of
from ..data.cells import Row
from ..data.checks import rows_for
from ..data.columns import pick, placed
from ..data.dataset import Dataset
from ..data.labels import sort
from ..data.target import CLASSES
from ..errors import CentroidsimError, check_count
from ..features.catalog import resolve
from ..features.space import Space, points_of
from ..metrics import SPARSE, Distance, Metric
from ..reading.tasks import with_target
from ..search.kdtree import blocks_of
from ..search.methods import Search
from ..support.parallel import in_batches
from .preparing import columns_for, default_metric, prepared

# A row is clearly unusual only if its neighbours are this share as far off as two rows usually are.
_SHARE_OF_USUAL_DISTANCE = 0.6
# The same goes for an amount that is this many times the usual error from its neighbours'.
_USUAL_ERRORS = 8
_ROWS_AT_A_TIME = 200


class Outlier(NamedTuple):
    """One row. `at` is its place in the Dataset, and `score` its mean distance to its neighbours.

    `column` is most to blame for that distance. `copy_of` is the number of an earlier row with the
    same values and name. `neighbors_label` is set if the neighbours all have another label.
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

    If the labels are amounts, a row whose amount is far from its neighbours' is unusual too.

    >>> [row.at for row in outliers([[1], [1], [1], [1.1], [50]]) if row.unusual]
    [4]
    """
    raw = rows_for(X, resolve(metric or "text").cells)
    raw = columns_for(raw, metric := default_metric(metric, scale, raw))
    if len(raw) < 2:
        raise CentroidsimError("one row cannot be unusual", "give at least two")
    rows, steps, metric = prepared(raw, scale, metric)
    space, data, points = points_of(rows, metric)
    k = min(check_count("n_neighbors", n_neighbors), len(data) - 1)
    # A few glitches that are alike must not vouch for each other.
    glitches = glitch_rows(raw.X)
    known = [
        at for at in range(len(points)) if at not in glitches or len(points) <= k + len(glitches)
    ]
    search = Search(pick(points, known), space.metric).expect(len(points), k)
    # Rows that lie together are searched together, while what they need is in the cache.
    numbers = space.metric.numbers or (len(points[0]) if space.metric.cells.numeric else 0)
    order = list(chain.from_iterable(blocks_of(points, numbers, _ROWS_AT_A_TIME)))
    judge = partial(_judged, search, space, points, places_of(data, space), known, k)
    judged = sorted(in_batches(judge, order, "searching", n_jobs))
    titles = raw.layout.titles()
    for step in steps:
        titles = pick(titles, step.sources())
    _, scores, columns, neighbors = map(list, zip(*judged))
    blamed = pick(titles, columns)
    limit, amounts = _limit(scores, search.rows, space.metric), _amounts_of(raw)
    for at, error in enumerate(_errors(amounts, neighbors) if amounts else ()):
        if error * limit > max(scores[at], limit / 2):
            scores[at], blamed[at] = error * limit, raw.label_name or "the label"
    firsts: dict[Row, int] = {}
    found, names = [], None if raw.names_are_ids else raw.names
    for at, row in enumerate(raw.X):
        first = firsts.setdefault((*row, names and names[at]), at)
        copy_of = None if first == at else raw.number_of(first)
        other = _other_label(raw.y, at, neighbors[at]) if raw.y and not amounts else None
        found.append(Outlier(at, scores[at], blamed[at], scores[at] > limit, copy_of, other))
    return sorted(found, key=lambda row: -row.score)


def _judged(
    search: Search,
    space: Space,
    points: list[Row],
    places: list[Place],
    known: list[int],
    k: int,
    at: int,
) -> tuple[int, float, int, list[int]]:
    """A row, its mean distance to its neighbours among the `known` rows, the column that adds most
    to that, and those neighbours."""
    hits = [(d, known[n]) for d, n in search.nearest(points[at], k + 1) if known[n] != at][:k]
    rows, parts = [row for _, row in hits], [0.0]
    if not (space.metric.family in SPARSE or space.columns.box):
        parts = distance_parts(
            places[at], pick(places, rows), space.metric, space.mapping, space.columns.width
        )
    return at, fsum([distance / k for distance, _ in hits]), parts.index(max(parts)), rows


def _amounts_of(data: Dataset) -> list[float | None]:
    """Each row's amount, or its log if all are positive. It is empty unless the labels
    are amounts."""
    if not present(data.y or ()):
        return []
    rows = data.replace(row_numbers=range(len(data)), lines=data.lines or range(len(data)))
    labelled, target = with_target(rows, None, None, if_unsure=CLASSES)
    if not target.is_amounts:
        return []
    amounts = list(map(log, target.values)) if min(target.values) > 0 else target.values
    return placed(amounts, labelled.row_numbers or (), len(data), None)


def _errors(amounts: list[float | None], neighbors: list[list[int]]) -> list[float]:
    """How far each amount is from the middle of its neighbours'. Past 1 it is clearly unusual."""
    usual = [middle(sorted(present(pick(amounts, rows)))) for rows in neighbors]
    errors = [0.0 if x is None or y is None else abs(x - y) for x, y in zip(amounts, usual)]
    ordered = sorted(errors)
    # Where most amounts are just like their neighbours', the larger errors set the scale.
    scale = max(_USUAL_ERRORS * middle(ordered), 3 * ordered[len(ordered) * 9 // 10])
    return [error / (scale or ordered[-1] / 2 or 1.0) for error in errors]


def _limit(scores: Sequence[float], points: list[Row], metric: Distance) -> float:
    """Twice the median, and three spans of the middle half above its top. Rows whose neighbours
    are all copies of them are not counted."""
    ordered = sorted(filter(None, scores)) or [0.0]
    if 2 * len(ordered) < len(scores) and len(ordered) < 5:
        return ordered[-1] / 2
    low, high = ordered[len(ordered) // 4], ordered[(len(ordered) - 1) * 3 // 4]
    sample = sort(points)[:: 1 + len(points) // 40]
    apart = middle(sorted(starmap(metric.formula, combinations(sample, 2)))) or 0.0
    return float(
        max(2 * middle(ordered), high + 3 * (high - low), _SHARE_OF_USUAL_DISTANCE * apart)
    )


def _other_label(labels: list[Any], at: int, neighbors: list[int]) -> Any:
    """The label of most of the neighbours, if none of them has the row's own."""
    theirs = pick(labels, neighbors)
    if labels[at] in (None, *theirs) or len(theirs) < 2:
        return None
    usual = commonest(theirs)
    return usual if 2 * theirs.count(usual) > len(theirs) else None
