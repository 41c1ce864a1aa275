"""What marks each cluster out, and whether the clusters are real."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from math import log, sqrt
from typing import Any, NamedTuple

from ..averages import center_of, commonest, is_rounding, mean_and_deviation, present
from ..data.cells import Row
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.items import box_of
from ..data.labels import grouped
from ..features.terms import strongest_words, words_in
from ..metrics import SPARSE, Distance
from ..search.scan import Scan
from ..support.text import short

_MOST_MARKS = 3
# A column marks a cluster if its mean is so many standard deviations from the table's.
_LEAST_SHIFT = 0.4
_ROWS_TO_JUDGE = 3000


class Segment(NamedTuple):
    """A cluster, its size, what marks it in words, and the place of its most typical row."""

    cluster: int
    size: int
    marks: str
    typical_row: int


def segments_of(
    data: Dataset, labels: Sequence[Any], points: list[Row], metric: Distance
) -> list[Segment]:
    """Each cluster, described in the table's units. `points` are the rows as clustered."""
    text, titles, columns = set(data.text_columns()), data.layout.titles(), list(zip(*data.X))
    overall = [
        Counter(values) if at in text else mean_and_deviation(values or [0.0])
        for at, values in enumerate(map(present, columns))
    ]
    found = []
    words_of = [_words_of(row) for row in data.X] if metric.family in SPARSE else []
    everywhere = Counter(chain.from_iterable(words_of))
    for cluster, rows in sorted(_members(labels).items()):
        marks = [
            _mark(title, present(pick(c, rows)), usual)
            for title, c, usual in zip(titles, columns, overall)
        ]
        strongest = [
            words for size, words in sorted(marks, key=lambda m: -m[0]) if size >= _LEAST_SHIFT
        ]
        own = pick(points, rows)
        nearest = Scan(own, metric).distances_to(_middle_of(own, metric))
        words = "; ".join(strongest[:_MOST_MARKS]) or "near the average in every column"
        if words_of:
            tally = Counter(chain.from_iterable(pick(words_of, rows)))
            gains = {
                w: n / len(rows) * log(n * len(data) / (len(rows) * everywhere[w]))
                for w, n in tally.items()
            }
            words = ", ".join(map(str, strongest_words(gains, 6))) or "the usual words"
        found.append(Segment(cluster, len(rows), words, rows[nearest.index(min(nearest))]))
    return found


def has_structure(points: list[Row], labels: Sequence[Any], metric: Distance) -> bool:
    """Whether the rows thin out anywhere between two neighbouring clusters.

    k-means cuts even one round cloud into pieces, but there the rows are densest at the cuts.
    """
    if metric.family in SPARSE:
        return True
    groups = [pick(points, rows) for rows in _members(labels).values()][:50]
    centers = [_middle_of(rows, metric) for rows in groups]
    scan = Scan(points[:: 1 + len(points) // _ROWS_TO_JUDGE], metric)
    distances, joined = list(map(scan.distances_to, centers)), [0]
    while len(joined) < len(centers):
        others = set(range(len(centers))).difference(joined)
        apart, a, b = min(
            (metric.formula(centers[a], centers[b]), a, b) for a in joined for b in others
        )
        joined.append(b)
        if apart > 0 and _thins_out(distances[a], distances[b], apart):
            return True
    return False


def _thins_out(to_first: list[float], to_second: list[float], apart: float) -> bool:
    # A row's place along the line between the centres is -1 at the first and 1 at the second.
    places = [
        (a / apart) * (a / apart) - (b / apart) * (b / apart) for a, b in zip(to_first, to_second)
    ]
    first, between, second = (
        sum(abs(place - spot) < 1 / 3 for place in places) for spot in (-1, 0, 1)
    )
    peak = min(first, second)
    if not between and first + second >= 0.9 * sum(abs(place) < 2 for place in places):
        return peak > 1
    return between < 0.75 * peak and peak - between > 2.5 * sqrt(peak + between)


def _words_of(row: Row) -> set[Any]:
    if box_of(row):
        return set(row[0])
    return {word for cell in row if type(cell) is str for word in words_in(cell) if word.isalnum()}


def _members(labels: Sequence[Any]) -> dict[int, list[int]]:
    return {
        c: rows for c, rows in grouped(range(len(labels)), labels).items() if c not in (None, -1)
    }


def _middle_of(points: list[Row], metric: Distance) -> Row:
    center = center_of(points, metric.center)
    return center if not metric.cells.accepts or metric.cells.accepts(center) else points[0]


def _mark(title: str, values: list[Any], usual: Any) -> tuple[float, str]:
    """How strongly a column marks a cluster, and the words for it."""
    if not values:
        return 0.0, ""
    if isinstance(usual, Counter):
        value = commonest(values)
        share, everywhere = values.count(value) / len(values), usual[value] / sum(usual.values())
        size = (
            (share - everywhere) / (sqrt(everywhere * (1 - everywhere)) or 1.0)
            if share > 0.5
            else 0.0
        )
        return size, f"{title} {'all' if share == 1 else 'mostly'} {value}"
    mean, (overall, deviation) = mean_and_deviation(values)[0], usual
    way = "higher" if mean > overall else "lower"
    size = 0.0 if is_rounding(deviation, overall) else abs(mean - overall) / deviation
    return size, f"{way} {title}: {short(mean)} against {short(overall)}"
