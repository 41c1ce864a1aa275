"""Scoring a saved model on a file, and watching a batch for signs that the data has changed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import compress
from math import sqrt
from typing import Any

from ..averages import mean_and_deviation
from ..core.card import Card
from ..core.heads import Monitor
from ..data.cells import ANY, Row
from ..data.checks import check_table
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.target import measure_for
from ..errors import CentroidsimError, brief, counted
from ..estimators.pipeline import after_windows, chained, described_rows, model_of, steps_of
from ..estimators.predictors import Classifier, Regressor
from ..reading.functions import plan_like
from ..reading.options import Options, options_from
from ..reading.sources import Source
from ..reading.table import open_table
from ..selection.scores import SCORERS
from .fitting import Fitted
from .textbook import without_unlabelled
lazy from .recordings import windows_in

OK, GAP, BAD_ROW, TOO_FAR, UNUSUAL_ROW = "ok", "gap", "bad row", "too far", "unusual"
_ROWS_TO_TALLY = 5000
# A healthy batch may have this share of odd rows, and some more by luck.
_ODD_SHARE, _ERRORS = 0.02, 3.5


class BatchCheck:
    """What `predict_csv` has met so far: the count of each status, and each column's values."""

    def __init__(self, model: Any, has_limit: bool = False) -> None:
        self.statuses: Counter[str] = Counter()
        model = after_windows(model)[1]
        self._estimator, self._card = model, model_of(model).card or Card("")
        head = model_of(model).head
        self._has_limit = has_limit or not isinstance(head, Monitor)
        self._shares = [s._replace(rows=0) for s in self._card.shares]
        self._wild: Counter[int] = Counter()
        is_bare = not steps_of(model)[:-1]
        self.titles = (
            model_of(model).space.columns if is_bare else model.fitted_columns()
        ).titles()

    def add(self, columns: Sequence[Row], statuses: list[str]) -> dict[int, str]:
        """Count some rows, given by column, and say of each odd one what is unusual about it."""
        step = 1 + sum(self.statuses.values()) // _ROWS_TO_TALLY
        self.statuses.update(statuses)
        if not (domain := self._card.domain):
            return {}

        def described(rows: list[int]) -> list[Row]:
            found = list(zip(*(pick(column, rows) for column in columns)))
            return described_rows(self._estimator, found).X if rows else []

        if good := [at for at in range(0, len(statuses), step) if statuses[at] != BAD_ROW]:
            cells = list(zip(*described(good)))
            self._shares = [s.with_cells(cells[s.column]) for s in self._shares]
        odd = list(
            compress(range(len(statuses)), map({UNUSUAL_ROW, TOO_FAR}.__contains__, statuses))
        )
        notes = {}
        for at, row in zip(odd, described(odd)):
            self._wild.update(domain.wild_columns(row))
            if statuses[at] == UNUSUAL_ROW:
                notes[at] = domain.in_words(row, self.titles)
        return notes

    def changes(self) -> list[str]:
        """A sentence on each column whose values are not spread as they were in training."""
        found = (
            (old.column, old.change_to(new)) for old, new in zip(self._card.shares, self._shares)
        )
        return [
            f"column {brief(self.titles[at])} has changed: {words}" for at, words in found if words
        ]

    def problems(self) -> list[str]:
        """What is wrong with the batch, beyond the few odd rows that chance gives."""
        counts, size = self.statuses, sum(self.statuses.values())
        refused = counts[BAD_ROW] + counts[GAP] + counts[TOO_FAR] * self._has_limit
        found = [f"{counted(refused, 'row')} got no answer"] * bool(refused)
        found += [
            f"column {brief(self.titles[at])} has {counted(n, 'wild value')}"
            for at, n in self._wild.items()
        ]
        odd, trained = (
            counts[UNUSUAL_ROW] + counts[TOO_FAR],
            max((s.rows for s in self._card.shares), default=1000),
        )
        # A limit that was set from few rows may let rather more through.
        expected = size * min(0.1, _ODD_SHARE + 3 / trained)
        if odd > min(size - 1, expected + _ERRORS * sqrt(expected)) and odd:
            found.append(f"{odd:,} of {counted(size, 'row')} are unlike the training rows")
        return self.changes() + found


def labelled_chunks(
    model: Any, sources: Source | Sequence[Source], options: Options
) -> Iterator[Dataset]:
    """The labelled rows, or windows, of files like the one that a model was fitted on."""
    columns, last = model.fitted_columns(), steps_of(model)[-1]
    planner = plan_like(
        columns.source, model.categories(), model_of(model).classes, isinstance(last, Regressor)
    )
    with open_table(sources, options, planner) as table:
        if windows := after_windows(model)[0]:
            yield without_unlabelled(windows_in(table.joined(table.chunks(extras=False)), windows))
            return
        found = (check_table(chunk, columns, ANY) for chunk in table.chunks(extras=False))
        yield from filter(None, map(without_unlabelled, found))


def scored(model: Any, chunks: Iterable[Dataset]) -> Fitted:
    """A fitted model with its score on these labelled rows, beside that of their
    commonest label."""
    fitted, truth, found = Fitted.of(model), [], []
    lenient = without_limits(after_windows(model)[1])
    for chunk in chunks:
        truth += chunk.y or []
        found += lenient.predict(chunk)
    if not truth:
        raise CentroidsimError("no row has a label, so there is nothing to score on")
    is_amounts = not model_of(model).classes
    measure = fitted.measure or measure_for(is_amounts)
    usual = mean_and_deviation(truth)[0] if is_amounts else Counter(truth).most_common(1)[0][0]
    score, baseline = (
        SCORERS[measure](truth, guesses) for guesses in (found, [usual] * len(truth))
    )
    return fitted._replace(measure=measure, score=score, baseline=baseline)


def score_csv(model: Any, sources: Source | Sequence[Source], **options: Any) -> Fitted:
    """A fitted model with its score on files that have the columns and the label that it knows."""
    if not isinstance(steps_of(model)[-1], (Classifier, Regressor)):
        raise CentroidsimError("the model predicts no label, so a file cannot score it")
    return scored(model, labelled_chunks(model, sources, options_from(options)))


def without_limits(model: Any, *names: str) -> Any:
    """A model that lets a new category through, and has None for these parameters."""
    changes = {"handle_unknown": "ignore", **dict.fromkeys(names)}
    return chained(
        [
            copy(step).set_params(
                **{name: changes[name] for name in changes.keys() & step.get_params()}
            )
            for step in steps_of(model)
        ]
    )
