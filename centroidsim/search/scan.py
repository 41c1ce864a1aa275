"""The plain scan: measure the query against every row. Each shortcut ends by asking one."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from heapq import nsmallest
from itertools import repeat
from math import inf
from typing import Any, Protocol, cast

from .. import formulas
from ..data.cells import Row
from ..data.columns import pick
from ..data.labels import grouped
from ..formulas import Formula
from ..metrics import Distance, tied
from ..unrolled import Loop, pays_off, summing_loop

Hit = tuple[float, int]
"""A distance and a row number, so that hits sort nearest first and then by row."""

# A share that allows for all rounding, the metric's included, at up to a million columns.
TOLERANCE = 1e-9


class Finder(Protocol):
    """What every search method offers, for trusted queries."""

    def nearest(self, query: Row, k: int) -> list[Hit]:
        """The k nearest rows, sorted."""

    def within(self, query: Row, radius: float) -> list[Hit]:
        """The rows no farther than `radius`, in any order."""


class CannotPack(Exception):
    """A shortcut cannot vouch for this input, so the plain scan must run."""


class Scan:
    """Trusted rows and a metric. `among`, where it is taken, is a list of row numbers.

    `expected` is how many distances are sure to be asked for.
    """

    def __init__(self, rows: list[Row], metric: Distance, expected: int = 0) -> None:
        self.rows = rows
        self.metric = metric
        self.width = len(rows[0])
        self._measured = expected
        self._loop: Loop | None = None

    def __getstate__(self) -> dict[str, Any]:
        # A loop that was compiled at run time cannot be pickled.
        return {**vars(self), "_loop": None}

    def distances(self, query: Row, among: Sequence[int] | None = None) -> list[float]:
        """The metric's own float for each row."""
        return self.measure(query, chosen(self.rows, among))

    def measure(self, query: Row, rows: Sequence[Row]) -> list[float]:
        """The same, for rows that the caller has already picked out."""
        loop = self._loop or self._unrolled(len(rows), self.metric.sum_of_terms, self.metric.root)
        if loop:
            return loop(query, rows, self.metric.formula)
        if len(rows) > 3 and not self.metric.builtin:
            return self.metric.ask_owner([query] * len(rows), rows)
        return list(map(self.metric.formula, repeat(query), rows))

    def distances_to(self, other: Row) -> list[float]:
        """The distance from each row to another, which matters if the metric is not symmetric."""
        if self.metric.builtin:
            return self.distances(other)
        return self.metric.ask_owner(self.rows, [other] * len(self.rows))

    def nearest(self, query: Row, k: int, among: Sequence[int] | None = None) -> list[Hit]:
        """The k nearest rows, sorted. `among` must be in rising order."""
        distances = self.distances(query, among)
        if k == 1:
            least = min(distances)
            at = distances.index(least)
            return [(least, at if among is None else among[at])]
        places, key = range(len(distances)), distances.__getitem__
        best = nsmallest(k, places, key) if len(places) > 32 * k else _sorted_first(distances, k)
        return list(zip(map(key, best), best if among is None else pick(among, best)))

    def within(self, query: Row, radius: float, among: Sequence[int] | None = None) -> list[Hit]:
        """The rows no farther than `radius`."""
        numbers: Iterable[int] = range(len(self.rows)) if among is None else among
        return [hit for hit in zip(self.distances(query, among), numbers) if hit[0] <= radius]

    def _unrolled(self, count: int, formula: Formula | None, root: bool = False) -> Loop | None:
        """A quicker loop for a sum, once this scan has measured enough rows to be worth one."""
        self._measured += count
        if formula and pays_off(self.width, self._measured):
            self._loop = summing_loop(self.width, formula, root)
        return self._loop


class CosineScan(Scan):
    """Works out each row's length once, not once for each query."""

    def __init__(self, rows: list[Row], metric: Distance) -> None:
        super().__init__(rows, metric)
        self._vectors, self._squares = zip(*map(formulas.with_square, rows))

    def distances(self, query: Row, among: Sequence[int] | None = None) -> list[float]:
        query, square = formulas.with_square(query)
        rows = chosen(self._vectors, among)
        loop = self._loop or self._unrolled(len(rows), formulas.dot)
        dots = loop(query, rows, None) if loop else [formulas.dot(query, row) for row in rows]
        cosine = formulas.cosine_from_sums
        return [1.0 - cosine(ab, square, bb) for ab, bb in zip(dots, chosen(self._squares, among))]


class AngleScan(Scan):
    """Scales each row to length 1 once, not once for each query."""

    def __init__(self, rows: list[Row], metric: Distance) -> None:
        super().__init__(rows, metric)
        self._units = list(map(formulas.unit, rows))

    def distances(self, query: Row, among: Sequence[int] | None = None) -> list[float]:
        units = chosen(self._units, among)
        return list(map(formulas.angle_of_units, repeat(formulas.unit(query)), units))


def distances_to_own(
    rows: list[Row], centers: list[Row], labels: list[int], metric: Distance
) -> list[float]:
    """The distance from each row to the centre that its label numbers."""
    if not metric.symmetric:
        return [metric.formula(row, centers[label]) for row, label in zip(rows, labels)]
    scan, distances = Scan(rows, metric, len(rows)), [0.0] * len(rows)
    for label, members in grouped(range(len(rows)), labels).items():
        for row, distance in zip(members, scan.distances(centers[label], members)):
            distances[row] = distance
    return distances


def chosen(items: Sequence[Any], among: Sequence[int] | None) -> Sequence[Any]:
    """The items with these numbers, or all of them."""
    if among is None:
        return items
    if isinstance(among, range):
        return items[among.start : among.stop : among.step]
    return pick(items, among)


def with_ties(hits: list[Hit], k: int) -> list[Hit]:
    """The first k of some sorted hits, and those after them that tie with the k-th."""
    return hits[: bisect_right(hits, (tied(hits[k - 1][0]), inf))]


def _sorted_first(distances: list[float], k: int) -> list[int]:
    """The places of the k smallest, in order. A sample rules most others out before the sort."""
    places: Sequence[int] = range(len(distances))
    if len(distances) > 2000:
        limit = sorted(distances[::16])[: k // 14 + 8][-1]
        few = [at for at, distance in enumerate(distances) if distance <= limit]
        places = few if len(few) >= k else places
    return sorted(places, key=distances.__getitem__)[:k]


def nearest_with_ties(finder: Finder, query: Row, k: int, size: int, slack: float) -> list[Hit]:
    """The k nearest of `size` rows, and all others that tie with the k-th, sorted.

    `slack` is the metric's own: how far from 0 rounding alone can take a distance.
    """
    in_one_pass = getattr(finder, "nearest_with_ties", None)
    if in_one_pass:
        return cast("list[Hit]", in_one_pass(query, k))
    hits = finder.nearest(query, min(k + 1, size))
    if len(hits) > k and hits[k][0] <= (limit := tied(hits[k - 1][0]) + slack):
        return sorted(finder.within(query, limit))
    return hits[:k]
