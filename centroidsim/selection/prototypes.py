"""A few averages that stand in for many rows: k-means within each class, then some refining."""

from collections.abc import Sequence
from itertools import chain
from math import copysign, exp
from operator import add, neg, sub
from random import Random

from ..averages import mean_and_deviation, middle
from ..data.cells import Row
from ..data.columns import pick
from ..data.labels import grouped, sort
from ..estimators.lloyd import Clusters, lloyd
from ..features.algebra import inner
from ..features.coarse import LARGEST_BYTE
from ..formulas import squared_euclidean
from ..metrics import euclidean
from ..search.packed.batch import Batch
from ..unrolled import sums_over

_KMEANS_ROUNDS, _REFINING_ROUNDS = 3, 14
# Each class has its own search for rivals, so the time grows with the square of the classes.
_MOST_CLASSES_TO_REFINE = 50
# The first move along each axis, as a share of the rows' spread along it.
_FIRST_MOVE = 0.1
# A centre is drawn back to where it started, as if by this many rows.
_INERTIA = 0.4


def shares_of(count: int, sizes: Sequence[int]) -> list[int]:
    """How many of `count` averages each class gets: at least one, and more if it is large."""
    shares = [min(1, size) for size in sizes]
    for _ in range(count - sum(shares)):
        shares[max(range(len(sizes)), key=lambda at: sizes[at] / (shares[at] + 0.5) ** 1.5)] += 1
    return shares


def clusters_of(points: list[Row], count: int) -> list[list[int]]:
    """The numbers of the points in up to `count` clusters, from a few rounds of k-means."""
    distinct, labels = sort(set(points)), [0] * len(points)
    if min(count, len(distinct)) > 1:
        centers = Random(0).sample(distinct, min(count, len(distinct)))
        labels = lloyd(Clusters(points, euclidean, None), centers, _KMEANS_ROUNDS).labels
    return list(grouped(range(len(points)), labels).values())


def mean_of(points: Sequence[Row]) -> Row:
    """The mean of points that have no gap."""
    return tuple(sum(column) / len(points) for column in zip(*points))


def in_8_bits(center: Row) -> Row:
    """The nearest point that a board can hold in a byte for each value."""
    return tuple(float(max(-LARGEST_BYTE, min(LARGEST_BYTE, round(x)))) for x in center)


def refined(
    starts: list[Row], owners: list[int], members: dict[int, list[Row]], weights: Sequence[float]
) -> tuple[list[Row], float]:
    """The centres moved so as to tell the classes apart, and the temperature that suits them.

    This is learning vector quantisation. A row that is in doubt draws the nearest centre of its own
    class towards it, and drives the nearest rival away. `owners` gives each centre's class, and
    `weights` how much a row of each class counts.
    """
    if len(members) < 2:
        return list(map(in_8_bits, starts)), 1.0
    batches = {number: Batch(rows, euclidean) for number, rows in members.items()}
    points = list(chain.from_iterable(members.values()))
    importance = [weights[number] for number, rows in members.items() for _ in rows]
    first = [_FIRST_MOVE * mean_and_deviation(column)[1] for column in zip(*points)]
    centers, moves, temperature = list(starts), [first] * len(starts), 0.0
    for step in range(_REFINING_ROUNDS):
        own, rival = (_nearest_rows(batches, centers, owners, is_own) for is_own in (True, False))
        margins = list(map(sub, _squares(points, centers, rival), _squares(points, centers, own)))
        temperature = _temperature(margins, importance, temperature)
        if len(members) > _MOST_CLASSES_TO_REFINE:
            break
        # A row that is hopelessly wrong may be noise, so it pulls little more than one in doubt.
        forces = [w * d * (1 - 0.6 * d) for w, d in zip(importance, _doubts(margins, temperature))]
        for at, center in enumerate(centers):
            pulling, pushing = own.get(at, []), rival.get(at, [])
            pulls = [*pick(forces, pulling), *map(neg, pick(forces, pushing)), _INERTIA]
            net, columns = sum(pulls), zip(*pick(points, pulling + pushing), starts[at])
            slopes = [inner(pulls, column) - net * x for x, column in zip(center, columns)]
            moves[at] = list(
                map(_next_move, slopes, moves[at]) if step else map(copysign, first, slopes)
            )
            centers[at] = tuple(map(add, center, moves[at]))
    return list(map(in_8_bits, centers)), temperature


def _nearest_rows(
    batches: dict[int, Batch], centers: list[Row], owners: list[int], is_own: bool
) -> dict[int, list[int]]:
    """For each centre, the rows that have it as the nearest of their own class, or of any other."""
    found: list[int] = []
    for number, batch in batches.items():
        among = [at for at, owner in enumerate(owners) if (owner == number) == is_own]
        found += batch.nearest(pick(centers, among), among)
    return grouped(range(len(found)), found)


def _next_move(slope: float, last: float) -> float:
    """A longer move if the last one is still the right way, and otherwise half of it back."""
    return last * (1.25 if slope * last > 0 else -0.5)


def _squares(points: list[Row], centers: list[Row], rows_of: dict[int, list[int]]) -> list[float]:
    """Each point's squared distance from the centre that it is listed under."""
    squares = [0.0] * len(points)
    for at, rows in rows_of.items():
        for row, square in zip(rows, sums_over(squared_euclidean, centers[at], pick(points, rows))):
            squares[row] = square
    return squares


def _doubts(margins: Sequence[float], temperature: float) -> list[float]:
    """The chance of the rival, for rows that are nearer to their own class by these margins."""
    return [1 / (1 + exp(min(50.0, margin / temperature))) for margin in margins]


def _temperature(margins: list[float], weights: list[float], start: float) -> float:
    """The margin that makes a class e times as likely as its rival, by a short search."""
    usual = middle(list(map(abs, margins))) or 1.0
    tried = (
        [start * factor for factor in (0.7, 1, 1.4)]
        if start
        else [usual / 2**n for n in range(-1, 4)]
    )
    # Rows that are all on the right side would drive it to 0, and nothing would be in doubt.
    tried = [max(temperature, usual / 6) for temperature in tried]
    return min(tried, key=lambda t: inner(weights, [doubt**2 for doubt in _doubts(margins, t)]))
