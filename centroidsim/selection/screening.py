"""Whether a further column helps: does it explain, on held-out rows, what the others leave?"""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby, pairwise
from math import sqrt
from operator import sub

from ..averages import mean_and_deviation, present
from ..data.cells import Row, holds_text
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..data.target import Target
from ..features.algebra import inner
from ..features.basic import Line
from ..features.folds import FOLDS, assign_folds
from ..features.training import Fold, TrainingSet
from .families.neighbors import KnnCandidate
from .settings import Settings

MOST_ROWS_TO_SCREEN = 4000
_NEIGHBORS, _MOST_CLASSES = 13, 6
# A gain must be this many standard errors, and this share of all that is left to explain.
_LEAST_ERRORS, _LEAST_SHARE = 2.0, 0.005
_ROWS_FOR_A_BIN, _MOST_BINS, _SMOOTHING = 20, 24, 2


class Screen:
    """What kNN on a table's columns leaves unexplained: each row's amount, or each class's chance.

    A log must have its oldest row first. It is tested only on rows later than those learned from.
    """

    def __init__(self, data: Dataset, target: Target) -> None:
        size, self._is_log, self._residuals = (
            len(data),
            data.in_time_order,
            _residuals(data, target),
        )
        if self._is_log:
            cuts = [size * n // 6 for n in range(3, 7)]
            self._splits: list[tuple[Sequence[int], Sequence[int]]] = [
                (range(a), range(a, b)) for a, b in pairwise(cuts)
            ]
        else:
            parts = grouped(range(size), assign_folds(data, target, FOLDS, False, 1)).values()
            self._splits = [(sorted(set(range(size)).difference(part)), part) for part in parts]
        # If the classes were recorded one after another, the time would only give them away.
        runs = len(list(groupby(target.values)))
        if self._is_log and runs < 3 * len(target.classes or ()):
            self._residuals = []

    def helpful[K](self, columns: Mapping[K, Row], is_trend: Callable[[K], bool]) -> list[K]:
        """The columns that help, taken one at a time. Only a trend may go on past known values."""
        residuals, left, chosen = self._residuals, dict(columns), []
        while left and residuals:
            tried = {
                key: self._tried(values, residuals, is_trend(key)) for key, values in left.items()
            }
            best = max(tried, key=lambda key: tried[key][0])
            if tried[best][0] <= 0:
                break
            chosen.append(best)
            values, rows = left.pop(best), range(len(residuals[0]))
            residuals = [
                list(map(sub, r, tried[best][1](values, r, rows, rows))) for r in residuals
            ]
        return chosen

    def _tried(
        self, values: Row, residuals: list[list[float]], is_trend: bool
    ) -> tuple[float, _Fit]:
        """The better of a straight line and of bins, with its gain, or 0 if that may be luck."""
        fits: list[_Fit] = [_by_bins] if holds_text(values) else [_by_line, _by_bins]
        if self._is_log:
            fits = [_by_line] if is_trend else [partial(_within_range, fit) for fit in fits]
        gains = [self._gain(values, residuals, fit) for fit in fits]
        return max(gains), fits[gains.index(max(gains))]

    def _gain(self, values: Row, residuals: list[list[float]], fit: _Fit) -> float:
        gains, total = [], 0.0
        for train, test in self._splits:
            own = [0.0] * len(test)
            for residual in residuals if train and test else ():
                mean = sum(pick(residual, train)) / len(train)
                for at, (row, guess) in enumerate(zip(test, fit(values, residual, train, test))):
                    error = residual[row] - mean
                    own[at] += error * error - (error - guess) ** 2
                    total += error * error
            if self._is_log and sum(own) < 0:
                return 0.0
            gains += own
        mean, deviation = mean_and_deviation(gains or [0.0])
        is_real = (
            mean * sqrt(len(gains)) > _LEAST_ERRORS * deviation
            and sum(gains) > _LEAST_SHARE * total
        )
        return sum(gains) * is_real


_Fit = Callable[[Row, list[float], Sequence[int], Sequence[int]], list[float]]
"""From a column, the residuals and the rows to learn from, how far others lie from their mean."""


def _by_line(
    values: Row, residuals: list[float], train: Sequence[int], test: Sequence[int]
) -> list[float]:
    rows = [row for row in train if values[row] is not None]
    mean, deviation = mean_and_deviation(pick(values, rows) or [0.0])
    scores = Line(0, mean, deviation or 1.0, 0.0)
    slope = inner(scores(pick(values, rows)), pick(residuals, rows)) / (len(rows) or 1)
    return [slope * score for score in scores(pick(values, test))]


def _by_bins(
    values: Row, residuals: list[float], train: Sequence[int], test: Sequence[int]
) -> list[float]:
    if not holds_text(values):
        known = sorted(present(pick(values, train)))
        count = min(_MOST_BINS, max(3, len(known) // _ROWS_FOR_A_BIN))
        edges = sorted({known[n * len(known) // count] for n in range(count) if known})
        values = [x if x is None else bisect_right(edges, x) for x in values]
    mean, groups = (
        sum(pick(residuals, train)) / len(train),
        grouped(pick(residuals, train), pick(values, train)),
    )
    shifts = {
        key: (sum(own) - mean * len(own)) / (len(own) + _SMOOTHING) for key, own in groups.items()
    }
    return [shifts.get(values[row], 0.0) for row in test]


def _within_range(
    fit: _Fit, values: Row, residuals: list[float], train: Sequence[int], test: Sequence[int]
) -> list[float]:
    """A fit that says nothing of a value beyond those that it has seen."""
    known, found = present(pick(values, train)), fit(values, residuals, train, test)
    low, high = min(known or [0]), max(known or [0])
    return [
        guess * bool(known and x is not None and low <= x <= high)
        for x, guess in zip(pick(values, test), found)
    ]


def _residuals(data: Dataset, target: Target) -> list[list[float]]:
    folds = assign_folds(data, target, FOLDS, data.in_time_order, 0)
    training = TrainingSet(data, target, folds)
    classes = (training.target.classes or [])[:_MOST_CLASSES]
    found = [[float(label == c) for label in target.values] for c in classes] or [
        list(training.targets)
    ]
    if not (data.X[0] and training.variables and any(folds)):
        return found
    candidate = KnnCandidate("discriminant", _NEIGHBORS, 0.5 * target.is_amounts, Settings())
    for fold in map(partial(Fold, training), set(folds)):
        (outcome,) = KnnCandidate.trials([candidate], fold)
        guesses = [[chances.get(c, 0.0) for chances in outcome.chances] for c in classes]
        for residuals, own in zip(
            found, guesses or [Line(0, training.mean, training.deviation)(outcome.predictions)]
        ):
            for row, guess in zip(fold.held_out, own):
                residuals[row] -= guess
    return found
