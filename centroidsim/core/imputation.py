"""How far an answer rests on values that a row does not have.

Confidences and ranges are learned from held-out rows, so they know nothing of a new category, or of
a gap in a column that had few in training. Such a cell is filled in several likely ways, to see how
much the answer changes.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, combinations, repeat, starmap
from typing import Any

from ..data.cells import Row
from ..data.dataset import Dataset
from ..data.labels import sort
from ..features.basic import Feature, Lookup
from ..features.space import Space
from ..formulas import safe_norm
from .calibration import OUTSIDE_EACH_END
from .heads import Answers, Outcome
from .memory import Memory

_EXAMPLES = 9
# A filling counts if it moves the row by this share of the usual distance between two examples.
_LEAST_MOVE = 0.08
# An answer that every filling contradicts keeps a little confidence, as the fillings are few.
_MOST_LOSS = 0.8


class Imputer:
    """What it takes to question the answers of one fitted model."""

    def __init__(
        self,
        space: Space,
        memory: Memory,
        features: list[Feature],
        categories: Mapping[int, list[str]],
    ) -> None:
        self._space, self._used = space, {feature.column for feature in features}
        self._words = {at: {None, *words} for at, words in categories.items()}
        self._often_empty = {f.column for f in features if isinstance(f, Lookup) and None in f.keys}
        self._examples, self._shares = _evenly_spaced(
            memory.rows, memory.counts or [1.0] * len(memory.rows)
        )
        points = space.points(space.table(self._examples))
        apart = list(starmap(space.metric.formula, combinations(points, 2)))
        self._apart = sum(apart) / len(apart) if any(apart) else 1.0

    def allow_for_unknown_cells(
        self, found: Answers, data: Dataset, predict: Callable[[Dataset], Outcome]
    ) -> None:
        """Make the answers for a checked table less sure where filling a row in changes one."""
        lacking = {
            row: places
            for row, places in self._lacking(data).items()
            if found.predictions[row] is not None
        }
        if not lacking:
            return
        rows = data.share(list(lacking))
        answers = [(found.predictions[n], found.distances[n]) for n in lacking]
        tried = [
            self._if_filled(
                rows, answers, predict, map(_filled, rows.X, lacking.values(), repeat(example))
            )
            for example in self._examples
        ]
        for row, pairs in zip(lacking, zip(*tried)):
            answer, others = found.predictions[row], self._likelihoods(pairs)
            if found.confidences and others:
                against = sum(share for other, share in others if other != answer)
                # A confidence that is already low has made some allowance of its own.
                sure = found.confidences[row] or 0.0
                found.confidences[row] = sure * (1 - _MOST_LOSS * against * sure)
            elif found.lows and found.highs and others:
                low, high = (min(0.0, _quantile(others, sign) - sign * answer) for sign in (1, -1))
                found.lows[row] = answer - safe_norm([answer - found.lows[row], low])
                found.highs[row] = answer + safe_norm([found.highs[row] - answer, high])

    def _if_filled(
        self,
        data: Dataset,
        answers: list[tuple[Any, float]],
        predict: Callable[[Dataset], Outcome],
        rows: Iterable[Row],
    ) -> list[tuple[Any, float]]:
        """The answers for the filled rows. One that has hardly moved is spared a second search."""
        space, others, answers = self._space, data.replace(X=list(rows)), list(answers)
        moves = map(space.metric.formula, space.points(data), space.points(others))
        moved = [at for at, move in enumerate(moves) if move > _LEAST_MOVE * self._apart]
        found = predict(others.share(moved))
        for at, prediction, distance in zip(moved, found.predictions, found.distances):
            answers[at] = prediction, distance
        return answers

    def _likelihoods(self, answers: Sequence[tuple[Any, float]]) -> list[tuple[Any, float]]:
        """Each filled row's answer, with its share. One that lies far out is less likely."""
        known = [
            (x, distance, share)
            for (x, distance), share in zip(answers, self._shares)
            if x is not None
        ]
        least = min((distance for _, distance, _ in known), default=0.0) + self._apart / 4
        odds = [share * (least / (distance + self._apart / 4)) ** 4 for _, distance, share in known]
        return [(x, odd / sum(odds)) for (x, _, _), odd in zip(known, odds)]

    def _lacking(self, data: Dataset) -> dict[int, list[int]]:
        """For each row that has any, the columns whose cells the model has not learned from."""
        lacking: dict[int, list[int]] = {}
        for at in self._used if data.has_gaps else self._used & self._words.keys():
            unknown = {row[at] for row in data.X} - self._words[at] if at in self._words else set()
            if data.has_gaps and at not in self._often_empty:
                unknown.add(None)
            for number, row in enumerate(data.X if unknown else ()):
                if row[at] in unknown:
                    lacking.setdefault(number, []).append(at)
        return lacking


def _quantile(amounts: list[tuple[float, float]], sign: int) -> float:
    """The value that only one share in twenty is below, once the amounts are given this sign."""
    values, shares = zip(*sorted((sign * amount, share) for amount, share in amounts))
    return float(values[bisect_left(list(accumulate(shares)), OUTSIDE_EACH_END)])


def _filled(row: Row, places: list[int], example: Row) -> Row:
    return [example[at] if at in places else cell for at, cell in enumerate(row)]


def _evenly_spaced(rows: Sequence[Row], counts: Sequence[float]) -> tuple[list[Row], list[float]]:
    """A few of some rows, taken at even steps through their counts, with each one's share."""
    pairs = sort(zip(map(tuple, rows), counts))
    ends = list(accumulate(count for _, count in pairs))
    steps = Counter(bisect_left(ends, ends[-1] * (n + 0.5) / _EXAMPLES) for n in range(_EXAMPLES))
    return [pairs[at][0] for at in steps], [count / _EXAMPLES for count in steps.values()]
