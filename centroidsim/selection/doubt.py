"""How far an answer rests on values that a row does not have.

Confidences and ranges are learned from held-out rows, so they know nothing of a new category, or of
a gap in a column that had few in training. Such a cell is filled in several likely ways, to see how
much the answer changes.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from math import sqrt
from typing import Any

from ..data.cells import Row
from ..data.dataset import Dataset
from ..data.labels import sort
from ..formulas import norm
from ..learning.algebra import inner
from ..models.predictors import Answers
from ..models.records import Average, MapRow

_EXAMPLES = 9
# Nine in ten values of a bell curve lie within this many standard deviations.
_RANGE_IN_DEVIATIONS = 1.645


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

    def added_to(self, found: Answers, data: Dataset) -> Answers:
        """The answers for a checked table, less sure wherever filling a row in would change one."""
        lacking = {
            row: places
            for row, places in self._lacking(data).items()
            if found.predictions[row] is not None
        }
        tried = [
            self._model.predict(
                [_filled(data.X[row], places, example) for row, places in lacking.items()]
            )
            for example in (self._examples if lacking else ())
        ]
        for row, others in zip(lacking, zip(*tried)):
            answer = found.predictions[row]
            if found.confidences:
                agreeing = inner(self._shares, [other == answer for other in others])
                found.confidences[row] = min(found.confidences[row] or 0.0, max(agreeing, 0.01))
            elif found.lows and found.highs:
                moves = [
                    sqrt(share) * (x - answer)
                    for share, x in zip(self._shares, others)
                    if x is not None
                ]
                extra = _RANGE_IN_DEVIATIONS * norm(moves)
                found.lows[row] = answer - norm([answer - found.lows[row], extra])
                found.highs[row] = answer + norm([found.highs[row] - answer, extra])
        return found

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


def _filled(row: Row, places: list[int], example: Row) -> Row:
    return [example[at] if at in places else cell for at, cell in enumerate(row)]


def _spread_out(rows: Sequence[Row], counts: Sequence[float]) -> tuple[list[Row], list[float]]:
    """A few of some rows, taken at even steps through their counts, with each one's share."""
    pairs = sort(zip(map(tuple, rows), counts))
    ends = list(accumulate(count for _, count in pairs))
    steps = Counter(bisect_left(ends, ends[-1] * (n + 0.5) / _EXAMPLES) for n in range(_EXAMPLES))
    return [pairs[at][0] for at in steps], [count / _EXAMPLES for count in steps.values()]
