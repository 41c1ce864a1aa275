"""Writing a fitted model's card: its score, where its rows lay, and the columns that matter."""

from collections.abc import Sequence
from random import Random
from typing import Any

from ..core.card import Card
from ..core.domain import Domain
from ..core.drift import Shares
from ..core.memory import Neighbors
from ..core.model import Model
from ..data.cells import is_hashable
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..data.target import Target, one_class
from ..estimators.base import through, undone
from ..estimators.pipeline import after_windows, model_of, steps_of
from ..features.folds import FOLDS, assign_folds
from ..features.parsers import Date
from ..features.words import Words

_MOST_BOUNDS = 4096
_ROWS_TO_EXPLAIN, _CELLS_TO_EXPLAIN, _ROWS_TO_COMPARE, _SEARCHES = 100, 5000, 1500, 500


def describe(estimator: Any, data: Dataset, card: Card, watched: list[int] | None = None) -> None:
    """Give a fitted predictor this card, with what its training rows show.

    `data` is in the columns that go into any steps, or else in those that the model measures.
    Only any `watched` columns can make a row unusual.
    """
    model, has_steps = model_of(estimator), bool(steps_of(estimator)[:-1])
    target = Target(data.y or [], list(model.classes)) if model.classes else one_class(len(data))
    folds = assign_folds(data, target, FOLDS, data.in_time_order, 0)
    columns, cells = watched or described_columns(model, data), list(zip(*data.X))
    is_dependent = data.in_time_order or any(data.groups or ())
    parts = list(grouped(range(len(data)), folds).values()) if is_dependent else []
    card = card._replace(
        domain=Domain.of(data, columns, target.values, folds, _most_boxes(model, len(columns))),
        shares=[Shares.of(at, cells[at], parts) for at in columns],
        has_steps=has_steps,
    )
    if model.classes:
        sources = model.expansion.sources if model.expansion else range(len(cells))
        parsed = model.expansion.parsers if model.expansion else {}
        text = [
            at
            for at in data.text_columns()
            if at in columns and sources[at] not in parsed and is_hashable(cells[at])
        ]
        card = card.with_class_shares(data, text)
        card = card._replace(
            class_shares=[f._replace(column=sources[f.column]) for f in card.class_shares]
        )
    if not (card.importances or isinstance(model.memory, Neighbors)):
        card = card._replace(importances=_importances(estimator, data))
    steps_of(estimator)[-1].amend(card=card)


def _most_boxes(model: Model, width: int) -> int:
    """For a board, one for each class, or as many as would take half as much room as the model."""
    if model.max_bytes is None:
        return _MOST_BOUNDS // (width or 1)
    fitting = model.max_bytes // (16 * width or 1)
    return len(model.classes) if fitting < len(model.classes) <= 2 * fitting else fitting


def described_columns(model: Model, data: Dataset) -> list[int]:
    """The columns that should stay as they were. Time moves on, so a date's parts need not, and
    the scores of a text are the model's own."""
    if model.space.cells.takes_text or model.columns.box:
        return []
    if not (expansion := model.expansion):
        return list(range(len(data.X[0])))
    return [
        at
        for at, source in enumerate(expansion.sources)
        if not isinstance(expansion.parsers.get(source), (Date, Words))
    ]


def columns_that_matter(estimator: Any) -> list[tuple[str, float]]:
    """Each column's share of all that speaks for a fitted model's answers, largest first."""
    estimator = after_windows(estimator)[1]
    model, columns = model_of(estimator), estimator.fitted_columns()
    totals = model.card.importances if model.card else ()
    if not totals:
        rows = [undone(steps_of(estimator)[:-1], row) for row in model.memory.rows]
        totals = _importances(estimator, Dataset.trusted(rows, has_gaps=True))
    whole = sum(max(0.0, total) for total in totals)
    shares = [(title, total / whole) for title, total in zip(columns.titles(), totals) if total > 0]
    return sorted(shares, key=lambda pair: -pair[1])


def _importances(estimator: Any, data: Dataset) -> list[float]:
    steps, model = steps_of(estimator)[:-1], model_of(estimator)
    most = max(5, min(_ROWS_TO_EXPLAIN, _CELLS_TO_EXPLAIN // model.space.columns.width))
    if isinstance(memory := model.memory, Neighbors) and len(memory.rows) > _ROWS_TO_COMPARE:
        # Searching every class among all the rows would take longer than the rest of a report.
        most = min(most, max(30, _SEARCHES // (len(model.classes) or 1)))
        count = min(len(memory.rows), max(_ROWS_TO_COMPARE, getattr(model.head, "k", 0)))
        kept = sorted(Random(1).sample(range(len(memory.rows)), count))
        model = model.replace(
            memory=Neighbors(model.space, memory.data.share(kept), pick(memory.targets, kept))
        )
    if data.scored_classes and model.expansion:
        return [float(at in model.expansion.texts) for at in range(model.columns.width)]
    rows = Random(0).sample(data.X, min(most, len(data)))
    sources: Sequence[int] = range(estimator.fitted_columns().width)
    for step in steps:
        sources = pick(sources, step.sources())
    parts = grouped(model.importances(model.space.table(through(steps, rows))), sources)
    return [round(sum(parts.get(at, ())), 6) for at in range(estimator.fitted_columns().width)]
