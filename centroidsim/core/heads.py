"""From the nearest centres or rows to an answer: the nearest, a vote, an average or an alarm."""

# Otherwise the fields of a NamedTuple would import what they name.
from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import batched, chain, repeat
from math import exp, fsum, inf, log, sqrt
from operator import add, mul, sub, truediv
from typing import Any, NamedTuple

from ..averages import is_rounding
from ..data.cells import Row, all_finite, check_numbers
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import check_labels, grouped
from ..data.target import Target
from ..errors import (
    CentroidsimError,
    check_choice,
    check_count,
    check_number,
    check_positions,
    require,
)
from ..metrics import ROUNDING, euclidean, tied
from ..search.scan import Hit
from .memory import SEPARABLE, Centers, Memory, Neighbors
lazy from ..features.mapping import RowMap

WEIGHTS = ("uniform", "distance", "linear")
ORDINARY, UNUSUAL = 1, -1
# So many distances from rows to centres are worked out at a time, which bounds the memory.
_CELLS_AT_A_TIME = 20_000


class Outcome(NamedTuple):
    """For each of some rows, its prediction and the distance to what that rests on.

    Where classes compete, `shares` has the winner's share and `chances`, if they were asked for,
    each class's share by its label. Otherwise those lists are empty.
    """

    predictions: list[Any]
    distances: list[float]
    shares: Sequence[float] = ()
    chances: Sequence[Mapping[Any, float]] = ()

    @classmethod
    def joined(cls, parts: Iterable[Outcome]) -> Outcome:
        """The outcome for the rows of several, in turn."""
        return cls(*(list(chain.from_iterable(lists)) for lists in zip(*parts)))


class Answers(NamedTuple):
    """A list for each thing that is known about some rows' predictions.

    A confidence is the chance that a class is right. `lows` and `highs` give a range that holds the
    true number nine times in ten. `unusual` says whether each row is unlike the training rows.
    They are None unless the model was tested on held-out rows. `chances` is the chance of the class
    that was asked about, if one was.
    """

    predictions: list[Any]
    distances: list[float]
    confidences: list[float | None] | None = None
    lows: list[float | None] | None = None
    highs: list[float | None] | None = None
    unusual: list[bool] | None = None
    chances: list[float | None] | None = None


class Nearest(NamedTuple):
    """The class of the nearest centre; the first, in a tie. Past `max_distance` it is `too_far`.

    With a `temperature`, a class is e times as likely for each so much by which its squared
    distance, with its handicap, is less.
    """

    classes: Sequence[Any]
    max_distance: float | None = None
    too_far: Any = None
    temperature: float | None = None

    def answer(self, memory: Any, points: list[Row], with_chances: bool = False) -> Outcome:
        """The outcome for some points."""
        if self.temperature:
            parts = map(list, batched(points, max(30, _CELLS_AT_A_TIME // len(memory.points))))
            return Outcome.joined(self._likeliest(memory, part, with_chances) for part in parts)
        distances, places = memory.nearest_of_each(points)
        labels = dict(enumerate(pick(self.classes, memory.targets)))
        found = [labels.get(at, self.too_far) for at in places]
        if (limit := self.max_distance) is not None:
            found = [self.too_far if d > limit else label for label, d in zip(found, distances)]
        return Outcome(found, distances)

    def prior(self, memory: Any) -> dict[Any, float]:
        """Each class's chance when nothing is known of a row."""
        scores = [[handicap] for handicap in memory.handicaps] or [[0.0]] * len(self.classes)
        labels = pick(self.classes, dict.fromkeys(memory.targets))
        return dict(zip(labels, _softmax(scores, self.temperature or 1.0)[0]))

    def check(self, memory: Any) -> None:
        """Refuse a saved head that is damaged, or that does not suit the memory."""
        require(isinstance(memory, Centers) and type(self.classes) is list, "bad head")
        require(
            not self.classes or len(set(check_labels(self.classes))) == len(self.classes),
            "bad classes",
        )
        require(
            set(check_positions(list(memory.targets), len(self.classes)))
            == set(range(len(self.classes))),
            "a class has no centre",
        )
        require(self.too_far in (None, -1) and (memory.rows or self.too_far), "bad head")
        check_number("max_distance", inf if self.max_distance is None else self.max_distance)
        if self.temperature is None:
            require(not (memory.handicaps or memory.own_axes), "bad head")
        else:
            require(0 < self.temperature < 1e300 and memory.metric is euclidean, "bad temperature")
            require(
                not memory.skips_gaps
                and (not memory.handicaps or len(memory.points) == len(self.classes)),
                "bad head",
            )

    def _likeliest(self, memory: Centers, points: list[Row], with_chances: bool) -> Outcome:
        # A class is as near as its nearest centre.
        own = grouped(memory.squares(points), memory.targets)
        squares = [
            list(map(min, *columns)) if columns[1:] else columns[0] for columns in own.values()
        ]
        if not all(map(all_finite, squares)):
            raise CentroidsimError("a value is too large to measure")
        scores = [
            [square + more for square in column] for column, more in zip(squares, memory.handicaps)
        ]
        chances, labels = (
            _softmax(scores or squares, self.temperature or 1.0),
            pick(self.classes, own),
        )
        shares = list(map(max, chances))
        best = list(map(tuple.index, chances, shares))
        return Outcome(
            pick(labels, best),
            [sqrt(squares[number][at]) for at, number in enumerate(best)],
            shares,
            list(map(dict, map(zip, repeat(labels), chances))) if with_chances else [],
        )


class Vote(NamedTuple):
    """The class with most votes among the `k` nearest rows, and any that tie with the k-th.

    Any `class_weights` multiply the votes. Of classes with equal votes the nearer wins, and then
    the first, so the rows' order never matters.
    """

    classes: Sequence[Any]
    k: int
    weights: str
    class_weights: Sequence[float] = ()

    def answer(self, memory: Memory, points: Iterable[Any], with_chances: bool = False) -> Outcome:
        (classes, k, weights, class_weights), nearest = self, memory.nearest
        winners, apart, shares, chances = [], [], [], []
        for point in points:
            distances, numbers = nearest(point, k)
            votes: dict[int, float] = {}
            for number, weight in zip(numbers, vote_weights(distances, weights)):
                votes[number] = votes[number] + weight if number in votes else weight
            if class_weights:
                votes = {number: votes[number] * class_weights[number] for number in votes}
            best = (
                numbers[0]
                if len(votes) == 1
                else _winner(votes, distances, numbers, memory.metric.slack)
            )
            total = fsum(votes.values())
            winners.append(best)
            apart.append(distances[numbers.index(best)])
            shares.append(votes[best] / total)
            if with_chances:
                chances.append({classes[number]: votes[number] / total for number in votes})
        return Outcome(pick(classes, winners), apart, shares, chances)

    def prior(self, memory: Memory) -> dict[Any, float]:
        return {
            self.classes[number]: count / len(memory.targets)
            for number, count in Counter(memory.targets).items()
        }

    def targets_of(self, data: Dataset) -> list[Any]:
        """What each training row stands for: its class's number."""
        return Target(data.y or [], list(self.classes)).numbers()

    def check(self, memory: Memory) -> None:
        require(isinstance(memory, Neighbors), "bad head")
        require(
            check_labels(self.classes) == self.classes
            and len(set(memory.targets)) == len(self.classes),
            "bad classes",
        )
        require(
            len(check_numbers(self.class_weights)) in (0, len(self.classes)), "bad class weights"
        )
        require(all(weight > 0 for weight in self.class_weights), "bad class weights")
        check_voters(self.k, self.weights, len(memory.targets))


class Average(NamedTuple):
    """The weighted mean of the `k` nearest amounts, plus the row's level on any `trend`.

    If it `is_log`, both work on the logs of the amounts. No answer is below `least`, nor then
    above `most`, since on that scale one far row would make a trend explode.
    """

    k: int
    weights: str
    trend: RowMap | None = None
    least: float = -inf
    is_log: bool = False
    most: float = inf

    def answer(self, memory: Memory, points: Iterable[Any], with_chances: bool = False) -> Outcome:
        k, weights, nearest = self.k, self.weights, memory.nearest
        means, apart = [], []
        for point in points:
            distances, amounts = nearest(point, k)
            shares = vote_weights(distances, weights)
            # Sorting makes the rounding the same whatever the order of rows that tie.
            means.append(sum(sorted(map(mul, shares, amounts))) / sum(shares))
            apart.append(distances[0])
        return Outcome(means, apart)

    def adjusted(self, found: Outcome, data: Dataset) -> Outcome:
        """The outcome for some rows, with what their points alone do not show."""
        amounts = list(map(add, found.predictions, self.levels(data)))
        return at_least(
            self.least,
            found._replace(predictions=from_logs(amounts, self.most) if self.is_log else amounts),
        )

    def levels(self, data: Dataset) -> list[float]:
        """Each row's level on the trend."""
        return [level for (level,) in self.trend.points(data)] if self.trend else [0.0] * len(data)

    def targets_of(self, data: Dataset) -> list[Any]:
        """What each training row stands for: its amount, less its level."""
        amounts = data.y or []
        return list(map(sub, map(log, amounts) if self.is_log else amounts, self.levels(data)))

    def check(self, memory: Memory) -> None:
        require(check_numbers(list(memory.targets)) and memory.rows, "bad amounts")
        require(self.least in (0, -inf) and type(self.is_log) is bool, "bad head")
        require(0 < self.most < 1e31 if self.is_log else self.most == inf, "bad head")
        check_voters(self.k, self.weights, len(memory.targets))


class Monitor(NamedTuple):
    """A row is unusual if its mean distance to the `k` nearest is past the `limit`, or if one of
    the `watched` columns has none of its `usual_values`.

    With `skips_gaps`, a row is compared on the columns that it has.
    """

    k: int
    limit: float
    watched: list[int]
    usual_values: list[list[Any]]
    skips_gaps: bool = False

    def answer(self, memory: Memory, points: Iterable[Any], with_chances: bool = False) -> Outcome:
        distances = [self.mean_distance(memory, point) for point in points]
        return Outcome(
            [ORDINARY if d <= tied(self.limit) else UNUSUAL for d in distances], distances
        )

    def adjusted(self, found: Outcome, data: Dataset) -> Outcome:
        for at, row in enumerate(data.X if self.watched else ()):
            if moved := len(self.moved(row)):
                found.predictions[at] = UNUSUAL
                found.distances[at] += moved * (2 * self.limit + 1)
        return found

    def others(self, memory: Memory, point: Row, skip: int = 0) -> list[Hit]:
        """The nearest rows after the first `skip`, and after one more if it is the point itself."""
        hits = memory.hits(point, min(self.k + skip + 1, len(memory.points)))[skip:]
        return hits[1:] if hits[0][0] == 0 and hits[1:] else hits[: self.k]

    def mean_distance(self, memory: Memory, point: Row, skip: int = 0) -> float:
        """The mean distance to the `others`."""
        hits = self.others(memory, point, skip)
        return fsum(distance / len(hits) for distance, _ in hits)

    def moved(self, row: Row) -> list[int]:
        """The watched columns in which a row has a new value."""
        return [
            at
            for at, values in zip(self.watched, self.usual_values)
            if row[at] is not None and not any(_is_same(row[at], value) for value in values)
        ]

    def targets_of(self, data: Dataset) -> list[Any]:
        return []

    def check(self, memory: Memory) -> None:
        require(isinstance(memory, Neighbors), "bad head")
        check_count("k", self.k, rows=len(memory.points) - 1)
        check_number("limit", self.limit, -inf)
        require(not self.skips_gaps or memory.metric.family in SEPARABLE, "bad head")
        require(len(self.watched) == len(self.usual_values), "bad usual values")
        require(
            all(len(set(values)) == len(values) for values in self.usual_values), "bad usual values"
        )


type Head = Nearest | Vote | Average | Monitor
HEADS = Nearest, Vote, Average, Monitor


def least_amount(amounts: Iterable[float]) -> float:
    """0 if no amount is below it, as with prices and counts. Otherwise there is no limit."""
    return 0.0 if min(amounts) >= 0 else -inf


def at_least(least: float, found: Outcome) -> Outcome:
    """An outcome with no amount below `least`."""
    return found._replace(
        predictions=[least if x is not None and x < least else x for x in found.predictions]
    )


def from_logs(logs: Iterable[float], most: float) -> list[float]:
    """The amounts that have these logs, up to `most`."""
    largest = log(most)
    return [exp(min(x, largest)) for x in logs]


def check_voters(n_neighbors: Any, weights: Any, rows: int) -> int:
    """A checked number of neighbours, among so many rows, whose votes have these weights."""
    check_choice("weights", weights, WEIGHTS)
    return check_count("n_neighbors", n_neighbors, rows=rows)


def vote_weights(distances: Sequence[float], weights: str) -> list[float]:
    """How much each neighbour counts, given their distances in rising order."""
    nearest, farthest = distances[0], distances[-1]
    if nearest < 0 and weights != "uniform":
        raise CentroidsimError(
            f"the metric gave {nearest!r}, and a negative distance cannot weight a vote",
            'use {weights="uniform"}',
        )
    if weights == "uniform" or nearest == farthest:
        return [1.0] * len(distances)
    if weights == "linear":
        return [1.02 - distance / farthest for distance in distances]
    # In proportion to 1 / distance, but rows at distance 0 share the whole vote.
    return [nearest / distance if distance != nearest else 1.0 for distance in distances]


def _winner(
    votes: dict[int, float], distances: list[float], numbers: list[int], slack: float
) -> int:
    least = max(votes.values()) / (1 + ROUNDING)
    leaders = [number for number in votes if votes[number] >= least]
    if len(leaders) == 1:
        return leaders[0]
    # The votes list the classes nearest first.
    limit = tied(distances[numbers.index(leaders[0])]) + slack
    return min([number for number in leaders if distances[numbers.index(number)] <= limit])


def _softmax(scores: Sequence[Sequence[float]], temperature: float) -> list[tuple[float, ...]]:
    """For each row, each class's share, given each class's score in each row. Less is likelier."""
    least = list(map(min, zip(*scores)))
    odds = [[exp((low - x) / temperature) for low, x in zip(least, column)] for column in scores]
    totals = list(map(sum, zip(*odds)))
    return list(zip(*(map(truediv, column, totals) for column in odds)))


def _is_same(a: Any, b: Any) -> bool:
    numbers = isinstance(a, (int, float)) and isinstance(b, (int, float))
    return bool(a == b or (numbers and is_rounding(abs(a - b), a)))
