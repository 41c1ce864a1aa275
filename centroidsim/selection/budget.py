"""Choosing within `max_bytes`: which of the usual models fit, and the reduced ones to try too."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from typing import Any

from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..errors import counted, too_few_bytes
from ..export.tables import table_bytes
from ..learning.algebra import inner
from ..learning.features import RowMap
from ..learning.linear import Spread
from ..learning.study import Part
from ..models.predictors import categories_in
from ..models.prototypes import PrototypeClassifier, PrototypeModel, PrototypeRegressor, Prototypes
from .candidates import (
    AVERAGES,
    CENTROID,
    KNN,
    OWN,
    Candidate,
    Guess,
    Settings,
    can_have_own_spread,
    guesses_from,
)
from .reducing import AXES, BOTH, COLUMNS, MOST_AVERAGES, Budget, Reducer, nearest_shares

# For each kind of space, the numbers of averages to try for each class.
_FOR_CLASSES = {
    AXES: (1, 4, MOST_AVERAGES),
    BOTH: (1, 4, 14, MOST_AVERAGES),
    COLUMNS: (1, 4, MOST_AVERAGES),
}
_FOR_AMOUNTS = {AXES: (1,), BOTH: (12, MOST_AVERAGES)}
_MEASURES = {
    COLUMNS: "the weighted values of",
    AXES: "the most telling mix of",
    BOTH: "the weighted values and the most telling mix of",
}


class Limit:
    """What can be tried within a budget. `fit` fits one of the usual candidates on all the rows."""

    def __init__(
        self, whole: Part, budget: Budget, search: Settings, fit: Callable[[Candidate], Any]
    ) -> None:
        self._budget, self._balanced, study = budget, search.balanced, whole.study
        self._reducer, sizes = Reducer(whole, budget, search.balanced), {}
        for model, metric in search.families(study.numeric):
            candidate = Candidate(model, metric, 1, 1.0, 0.1, 0.5 * (metric == OWN))
            if metric == OWN and not can_have_own_spread(study, Spread(whole)):
                continue
            if model == KNN and study.size > budget.max_bytes and search.k is None:
                # Each row takes at least a byte, so there is no need to fit it.
                sizes[model, metric] = sys.maxsize
                continue
            # Averaging more rows later can give the classes head starts that they had not needed.
            sizes[model, metric] = table_bytes(fit(candidate)) + 4 * study.class_count * (
                model == CENTROID
            )
        too_large = [family for family, size in sizes.items() if size > budget.max_bytes]
        self.search, self._candidates = search._replace(too_large=too_large), []
        for kind, counts in (_FOR_AMOUNTS if study.numeric else _FOR_CLASSES).items():
            if search.k is None and too_large:
                sizes[AVERAGES, kind] = self._reducer.smallest(kind)
            if sizes.get((AVERAGES, kind), budget.max_bytes + 1) <= budget.max_bytes:
                counts = counts[:1] if search.model == CENTROID else counts
                self._candidates += [Candidate(AVERAGES, kind, averages=n) for n in counts]
        if min(sizes.values()) > budget.max_bytes:
            other_way = ", or leave out {n_neighbors}" if search.k else ""
            raise too_few_bytes(budget.max_bytes, min(sizes.values()), other_way)

    def try_averages(self, part: Part) -> Iterator[tuple[Candidate, list[Guess]]]:
        """Each reduced candidate's guess for each held-out row, learned from the part alone."""
        if not self._candidates:
            return
        reducer = Reducer(part, self._budget, self._balanced)
        tried: dict[tuple[str, int], list[Guess]] = {}
        for candidate in self._candidates:
            # Candidates that ask for more averages than will fit all come to the same model.
            key = candidate.metric, reducer.count_for(candidate.metric, candidate.averages)
            if key not in tried:
                tried[key] = self._guesses(reducer, reducer.learn(*key))
            yield candidate, tried[key]

    def _guesses(self, reducer: Reducer, found: Prototypes) -> list[Guess]:
        part, study = reducer.part, reducer.part.study
        points = reducer.points(found.mapping, part.others)
        if not study.numeric:
            owned = grouped(range(len(found.targets)), found.targets)
            members = [owned.get(number, []) for number in range(study.class_count)]
            chances = (found.shares(found.class_squares(point, members)) for point in points)
            return guesses_from(chances, part, self._balanced)
        guesses, levels = [], reducer.points(found.trend or RowMap(), part.others)
        for (numbers, shares), (level,), row in zip(
            nearest_shares(found.points, points), levels, part.others
        ):
            amount = level + inner(shares, pick(found.targets, numbers))
            guess = (amount - study.mean) / study.deviation
            guesses.append((guess, 0.0, (guess - study.targets[row]) ** 2))
        return guesses

    def fitted(self, candidate: Candidate, data: Dataset) -> PrototypeModel:
        """A reduced candidate, learned from all the studied rows."""
        count = self._reducer.count_for(candidate.metric, candidate.averages)
        found = self._reducer.learn(candidate.metric, count)
        if self._budget.classes:
            return PrototypeClassifier().keep(
                data.layout, found, categories_in(data.X), _classes=self._budget.classes
            )
        return PrototypeRegressor().keep(data.layout, found, categories_in(data.X))

    def in_words(self, candidate: Candidate, model: Any) -> str:
        """What a fitted candidate is, and how many bytes it takes."""
        words = (
            _reduced_in_words(candidate.metric, model)
            if candidate.model == AVERAGES
            else candidate.in_words()
        )
        return f"{words}, in {counted(table_bytes(model), 'byte')}"


def _reduced_in_words(kind: str, model: PrototypeModel) -> str:
    count, columns = model.sizes()
    averages, source = f"the nearest of {counted(count, 'average')}", counted(columns, "column")
    if isinstance(model, PrototypeClassifier):
        return f"{averages}, by {_MEASURES[kind]} {source}"
    return f"a trend on {source}" + f", corrected by {averages}" * (count > 1)
