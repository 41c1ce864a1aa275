"""Trying every candidate on held-out rows, and picking one without flattering it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import grouped, numbered
from ..data.sampling import sampled_rows
from ..evaluation.scores import usual_label
from ..learning.features import RowMap
from ..learning.metrics import FittedMetric, relevance_map, telling_axes
from ..learning.study import Study, stable_order
from ..models.knn import KNeighborsClassifier, KNeighborsRegressor
from ..support.parallel import parallel_map
from ..support.progress import with_progress
from ..support.randomness import generator
from .candidates import AVERAGES, CENTROID, Candidate, Guess, Settings, try_candidates
from .folds import FOLDS, NEVER_HELD_OUT, folds_to_choose_by

if TYPE_CHECKING:
    from .budget import Limit

K = TypeVar("K")

MOST_ROWS = 20_000
"""Larger tables are studied through a seeded sample."""


class Trials:
    """Every candidate's guess for each held-out row of a checked table.

    `data` and `labels` are the rows that were studied. `rows` numbers the held-out ones among them,
    and `groups` gives the fold of each, or a fifth of the fold if there is only one.
    """

    def __init__(
        self,
        data: Dataset,
        labels: list[Any],
        numeric: bool,
        search: Settings,
        ordered: bool,
        random_state: int | None,
        max_bytes: int | None = None,
    ) -> None:
        random = generator(random_state)
        self.search, self.numeric, self.ordered = search, numeric, ordered
        self.classes, targets = ([], labels) if numeric else numbered(labels)
        order = list(range(len(data))) if ordered else stable_order(data, targets)
        if len(order) > MOST_ROWS:
            order = pick(
                order,
                sampled_rows(
                    len(order), MOST_ROWS, None if numeric else pick(targets, order), random
                ),
            )
        self.data, self.labels, targets = (
            data.share(order),
            pick(labels, order),
            pick(targets, order),
        )
        self.folds = folds_to_choose_by(self.data, targets, numeric, ordered, random)
        self.study = Study(self.data, targets, numeric, self.folds)
        self._limit: Limit | None = None
        if max_bytes is not None and self.study.variables:
            self._limit = self._limit_to(max_bytes, data, labels)
            self.search = self._limit.search
        self.rows: list[int] = []
        self.guesses: dict[Candidate, list[Guess]] = {}
        self.baseline: list[Any] = []
        self.parts = list(map(self.study.part, sorted(set(self.folds) - {NEVER_HELD_OUT})))
        count = len(self.parts)
        results = parallel_map(self._try_fold, range(count), count)
        for found, part in zip(with_progress(results, count, "trying models, fold"), self.parts):
            self.rows += part.others
            # In a balanced table, the commonest class of the other folds is this fold's rarest.
            usual = usual_label(part.targets if numeric else part.study.targets, numeric)
            self.baseline += [self._label(usual)] * len(part.others)
            for candidate, guesses in found.items():
                self.guesses.setdefault(candidate, []).extend(guesses)
        self.truth = pick(self.labels, self.rows)
        self.groups = pick(self.folds, self.rows)
        if len(set(self.groups)) == 1:
            self.groups = [
                at * FOLDS // len(self.rows) if ordered else at % FOLDS
                for at in range(len(self.rows))
            ]
        members = grouped(range(len(self.rows)), self.groups)
        self._losses = {
            candidate: {
                group: sum(guesses[at][2] for at in rows) for group, rows in members.items()
            }
            for candidate, guesses in self.guesses.items()
        }

    def best(self, among: Iterable[Candidate] | None = None) -> Candidate:
        """The candidate with the least loss over all held-out rows."""
        return least_loss({c: self._losses[c] for c in among or self.guesses})

    def fair_predictions(self, among: Iterable[Candidate] | None = None) -> list[Any]:
        """For each held-out row, the prediction of the candidate that the other groups chose."""
        losses = {c: self._losses[c] for c in among or self.guesses}
        chosen = {group: least_loss(losses, without=group) for group in set(self.groups)}
        return [self._label(self.guesses[chosen[g]][at][0]) for at, g in enumerate(self.groups)]

    def own_predictions(self, candidate: Candidate) -> list[Any]:
        """One candidate's prediction for each held-out row."""
        return [self._label(guess[0]) for guess in self.guesses[candidate]]

    def families(self) -> list[list[Candidate]]:
        """The candidates, grouped by their model and metric."""
        return list(grouped(self.guesses, (candidate[:2] for candidate in self.guesses)).values())

    def fitted(self, candidate: Candidate, data: Dataset, labels: list[Any]) -> Any:
        """A candidate, with its distance learned from all the studied rows, fitted on these."""
        part, search = self.study.part(), self.search
        if self._limit and candidate.model == AVERAGES:
            return self._limit.fitted(candidate, data)
        if candidate.model == CENTROID:
            model = candidate.centroid(search.balanced).fit(data, labels, part=part)
            return (
                model.move_centroids([data.replace(y=labels)])
                if len(data) > len(self.data)
                else model
            )
        axes = telling_axes(part) if candidate.metric == "discriminant" else RowMap()
        metric = FittedMetric(candidate.metric, data.layout, relevance_map(part, axes))
        settings: dict[str, Any] = {"metric": metric, "weights": search.weights}
        if self.numeric:
            return KNeighborsRegressor(candidate.k, trend=candidate.trend, **settings).fit(
                data, labels, part=part
            )
        class_weight = "balanced" if search.balanced else None
        return KNeighborsClassifier(candidate.k, class_weight=class_weight, **settings).fit(
            data, labels
        )

    def in_words(self, candidate: Candidate, model: Any) -> str:
        """What a fitted candidate is."""
        return self._limit.in_words(candidate, model) if self._limit else candidate.in_words()

    def _limit_to(self, max_bytes: int, data: Dataset, labels: list[Any]) -> Limit:
        from .budget import Limit
        from .reducing import Budget

        budget = Budget(max_bytes, data.layout, self.classes)
        return Limit(self.study.part(), budget, self.search, lambda c: self.fitted(c, data, labels))

    def _try_fold(self, at: int) -> dict[Candidate, list[Guess]]:
        found = try_candidates(self.parts[at], self.search)
        found.update(self._limit.try_averages(self.parts[at]) if self._limit else ())
        return found

    def _label(self, target: Any) -> Any:
        return (
            self.study.mean + self.study.deviation * target
            if self.numeric
            else self.classes[target]
        )


def least_loss(losses: Mapping[K, Mapping[int, float]], without: int | None = None) -> K:
    """The key whose losses, in all groups but one, add up to the least. A tie goes to the first."""
    return min(
        losses, key=lambda key: round(sum(v for g, v in losses[key].items() if g != without), 7)
    )
