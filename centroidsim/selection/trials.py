"""The one held-out scorer: each candidate's guess for each row that it did not learn from."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from itertools import chain
from operator import ne
from typing import Any, NamedTuple

from ..averages import mean_and_deviation
from ..core.calibration import Calibration, Confidence, Ranges
from ..core.card import Card
from ..core.heads import Outcome, at_least, least_amount
from ..data.columns import pick
from ..data.labels import accuracy, grouped
from ..errors import CentroidsimError
from ..features.folds import FOLDS
from ..features.training import NEVER_HELD_OUT, Fold, TrainingSet
from ..support.parallel import parallel_map
from ..support.progress import with_progress
from .candidate import Candidate, Name
from .scores import SCORERS, area_under_curve
from .settings import Settings
lazy from ..features.metrics.relevance import pooled_weights

_LITTLE_BRIER = 0.05


class Guesses(NamedTuple):
    """One candidate's prediction and share for each held-out row, and its loss in each group."""

    predictions: list[Any]
    shares: list[float]
    losses: dict[int, float]


class Trials(NamedTuple):
    """`truth`, `groups` and `baseline` have an item for each held-out row.

    A row's group is its fold, or a fifth of the fold if there is only one. `failures` holds the
    error of each candidate that could not be tried.
    """

    training: TrainingSet
    truth: list[Any]
    groups: list[int]
    baseline: list[Any]
    guesses: dict[Candidate, Guesses]
    failures: dict[Candidate, CentroidsimError]

    def best(
        self, among: Iterable[Candidate] | None = None, without: int | None = None
    ) -> Candidate:
        """The candidate with the least loss, in all groups but any one. A tie goes to the first."""

        def loss(candidate: Candidate) -> float:
            losses = self.guesses[candidate].losses
            return round(sum(losses[group] for group in losses if group != without), 7)

        return min(among or self.guesses, key=loss)

    def fair_predictions(self, among: Collection[Candidate] | None = None) -> list[Any]:
        """For each held-out row, the prediction of the candidate that the other groups chose."""
        chosen = {
            g: self.guesses[self.best(among, without=g)].predictions for g in set(self.groups)
        }
        return [chosen[group][at] for at, group in enumerate(self.groups)]

    def auc(self, among: Collection[Candidate] | None = None) -> float | None:
        """For two classes, how often a row of one is given more of its share than a row of
        the other."""
        classes = self.training.target.classes or []
        chosen = {g: self.guesses[self.best(among, without=g)] for g in set(self.groups)}
        if len(classes) != 2 or not all(guesses.shares for guesses in chosen.values()):
            return None
        shares = [
            chosen[g].shares[at]
            if chosen[g].predictions[at] == classes[0]
            else 1 - chosen[g].shares[at]
            for at, g in enumerate(self.groups)
        ]
        return area_under_curve([label == classes[0] for label in self.truth], shares)

    def scores_by_group(self, predictions: list[Any], measure: str) -> list[float]:
        """The score of some predictions in each group."""
        members = grouped(range(len(self.truth)), self.groups).values()
        return [
            SCORERS[measure](pick(self.truth, rows), pick(predictions, rows)) for rows in members
        ]

    def by_name(self) -> dict[Name, list[Candidate]]:
        """The candidates that were tried, by their line in the ranking."""
        return grouped(self.guesses, (candidate.name for candidate in self.guesses))

    def calibration(self, candidate: Candidate) -> Calibration:
        """What may be claimed for a candidate, with no credit for the luck of being chosen."""
        guesses, fair = self.guesses[candidate], self.fair_predictions()
        if self.training.is_amounts:
            rows = [at for at, amount in enumerate(fair) if amount is not None]
            return Ranges.of(pick(fair, rows), pick(self.truth, rows))
        return Confidence.of(
            guesses.predictions, guesses.shares, self.truth, accuracy(self.truth, fair)
        )

    def card(self, description: str, measure: str) -> Card:
        """The card of the model that these trials chose."""
        scores = (
            SCORERS[measure](self.truth, found)
            for found in (self.fair_predictions(), self.baseline)
        )
        return Card(description, measure, next(scores), next(scores))

    def raise_any_failure(self) -> Trials:
        """These trials, unless some candidate could not be tried."""
        for error in self.failures.values():
            raise error
        return self


class _Job(NamedTuple):
    """Some families to try on one fold, which they may share their work on."""

    fold: int
    families: Sequence[Sequence[Candidate]]


def cross_predict(
    families: Sequence[Sequence[Candidate]], training: TrainingSet, settings: Settings | None = None
) -> Trials:
    """Try each family, which is a list of candidates of one kind, on each fold."""
    held_out = grouped(range(training.size), training.folds)
    folds = sorted(held_out.keys() - {NEVER_HELD_OUT})
    rows = [row for fold in folds for row in held_out[fold]]
    groups, ordered = pick(training.folds, rows), training.data.in_time_order
    if len(folds) == 1:
        groups = [at * FOLDS // len(rows) if ordered else at % FOLDS for at in range(len(rows))]
    # With only one fold, it is the families that may go to other processes.
    teams = (
        [[family] for family in families] if len(folds) == 1 and len(families) > 3 else [families]
    )
    jobs = [_Job(fold, team) for fold in folds for team in teams]
    results = parallel_map(
        partial(_run, training, jobs, settings or Settings()), range(len(jobs)), len(jobs)
    )
    found: dict[Candidate, list[Any]] = defaultdict(list)
    learned: list[dict[tuple[int, int], float]] = []
    for (outcomes, weights), job in zip(
        with_progress(results, len(jobs), "trying models, fold"), jobs
    ):
        learned += filter(None, [weights])
        for candidate, outcome in zip(chain.from_iterable(job.families), outcomes):
            found[candidate].append(outcome)
    if learned:
        training.whole.weights = pooled_weights(learned)
    guesses, failures = {}, {}
    for candidate, parts in found.items():
        if errors := [part for part in parts if isinstance(part, CentroidsimError)]:
            failures[candidate] = errors[0]
            continue
        predictions, shares, losses = (list(chain.from_iterable(lists)) for lists in zip(*parts))
        by_group = {group: sum(own) for group, own in grouped(losses, groups).items()}
        guesses[candidate] = Guesses(predictions, shares, by_group)
    baseline = [
        label
        for fold in folds
        for label in [_usual_label(training, fold, len(folds))] * len(held_out[fold])
    ]
    return Trials(training, pick(training.target.values, rows), groups, baseline, guesses, failures)


class _Tried(NamedTuple):
    """What is kept of a candidate's outcome on one fold."""

    predictions: list[Any]
    shares: Sequence[float]
    losses: list[float]


def _run(
    training: TrainingSet, jobs: list[_Job], settings: Settings, at: int
) -> tuple[list[_Tried | CentroidsimError], dict[tuple[int, int], float]]:
    """Each candidate's results on a fold, and any weights that were learned there."""
    fold = Fold(training, jobs[at].fold)
    found: list[_Tried | CentroidsimError] = []
    for family in jobs[at].families:
        try:
            outcomes = family[0].trials(family, fold)
            if training.is_amounts:
                outcomes = map(partial(at_least, least_amount(training.target.values)), outcomes)
            found += [_Tried(o.predictions, o.shares, _losses(o, fold, settings)) for o in outcomes]
        except CentroidsimError as error:
            found += [error] * len(family)
    return found, fold.weights


def _losses(outcome: Outcome, fold: Fold, settings: Settings) -> list[float]:
    """What choosing makes least. For amounts it is the squared error. For classes it is half the
    error plus the Brier score, which rewards being sure only of the right class."""
    training = fold.training
    truth, numbers = (
        pick(items, fold.held_out) for items in (training.target.values, training.numbers)
    )
    if training.is_amounts:
        mean, deviation = training.mean, training.deviation
        return [
            (error := ((mean if x is None else x) - y) / deviation) * error
            for x, y in zip(outcome.predictions, truth)
        ]
    wrongs = list(map(ne, outcome.predictions, truth))
    briers = [
        1 - 2 * chances.get(label, 0.0) + sum([x * x for x in chances.values()])
        for label, chances in zip(truth, outcome.chances)
    ]
    # A model that gives no chances is taken to be sure.
    briers = briers or [2 * wrong for wrong in wrongs]
    # Every model is too sure about a new group, and a board gives no confidence at all.
    share = _LITTLE_BRIER if any(training.data.groups or ()) or settings.max_bytes else 1.0
    losses = [wrong / 2 + share * brier for wrong, brier in zip(wrongs, briers)]
    if settings.is_balanced:
        return [loss * len(fold.rows) / (fold.counts[n] or 1) for loss, n in zip(losses, numbers)]
    return losses


def _usual_label(training: TrainingSet, fold: int, folds: int) -> Any:
    """The baseline's one answer: the mean amount, or the commonest class."""
    labels = training.target.values
    others = pick(labels, Fold(training, fold).rows)
    if training.is_amounts:
        return mean_and_deviation(others)[0]
    # In a balanced table, the commonest class of the other folds is this fold's rarest.
    return Counter(labels if folds > 1 else others).most_common(1)[0][0]
