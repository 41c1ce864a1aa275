"""How far an answer rests on values that a row does not have.

Confidences and ranges are learned from held-out rows, so they know nothing of a new category, or of
a gap in a column that had few in training. Such a cell is filled in several likely ways, to see how
much the answer changes.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations, repeat
from typing import Any

from ..data.cells import Row
from ..data.dataset import Dataset
from ..data.labels import sort
from ..formulas import norm
from ..models.predictors import Answer, Answers
from ..models.records import Average, MapRow
from .calibration import OUTSIDE_EACH_END

_EXAMPLES = 9
# A filling counts if it moves the row by this share of the usual distance between two examples.
_LEAST_MOVE = 0.08
# An answer that every filling contradicts keeps a little confidence, as the fillings are few.
_MOST_LOSS = 0.8


class Doubt:
    """What it takes to question the answers of one fitted model."""

    def __init__(self, model: Any) -> None:
        steps = model.describe()
        maps = [
            s.mapping if isinstance(s, MapRow) else s.trend
            for s in steps
            if isinstance(s, (MapRow, Average))
        ]
        features = [f for found in maps if found for f in (*found.direct, *found.mixed)]
        self._model, self._used = model, {feature.column for feature in features}
        self._words = {at: {None, *words} for at, words in model.categories().items()}
        self._often_empty = {
            f.column for f in features if f.kind == "table" and None in f.arguments[0]
        }
        self._examples, self._shares = _spread_out(*model.examples())
        apart = [model.metric_(a, b) for a, b in combinations(self._examples, 2)]
        self._apart = sum(apart) / len(apart) if any(apart) else 1.0

    def added_to(self, found: Answers, data: Dataset) -> Answers:
        """The answers for a checked table, less sure wherever filling a row in would change one."""
        lacking = {
            row: places
            for row, places in self._lacking(data).items()
            if found.predictions[row] is not None
        }
        if not lacking:
            return found
        rows, answers = (
            data.share(list(lacking)),
            [(found.predictions[n], found.distances[n]) for n in lacking],
        )
        tried = [
            self._if_filled(rows, answers, map(_filled, rows.X, lacking.values(), repeat(example)))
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
                found.lows[row] = answer - norm([answer - found.lows[row], low])
                found.highs[row] = answer + norm([found.highs[row] - answer, high])
        return found

    def _if_filled(
        self, data: Dataset, answers: list[Answer], filled: Iterable[Row]
    ) -> list[Answer]:
        """The answers for the filled rows. One that has hardly moved is spared a second search."""
        metric, others, answers = self._model.metric_, data.replace(X=list(filled)), list(answers)
        moves = map(
            metric.plain.formula, metric.mapping.points(data), metric.mapping.points(others)
        )
        moved = [at for at, move in enumerate(moves) if move > _LEAST_MOVE * self._apart]
        for at, answer in zip(
            moved, self._model.predict_with_distance(others.share(moved)) if moved else ()
        ):
            answers[at] = answer
        return answers

    def _likelihoods(self, answers: Sequence[Answer]) -> list[tuple[Any, float]]:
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


def _spread_out(rows: Sequence[Row], counts: Sequence[float]) -> tuple[list[Row], list[float]]:
    """A few of some rows, taken at even steps through their counts, with each one's share."""
    pairs = sort(zip(map(tuple, rows), counts))
    ends = list(accumulate(count for _, count in pairs))
    steps = Counter(bisect_left(ends, ends[-1] * (n + 0.5) / _EXAMPLES) for n in range(_EXAMPLES))
    return [pairs[at][0] for at in steps], [count / _EXAMPLES for count in steps.values()]
