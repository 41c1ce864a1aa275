"""Adding the rows of more files to a model that is already fitted, unless that would spoil it."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from copy import deepcopy
from math import sqrt
from typing import Any

from ..core.memory import Centers
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.sampling import Sample
from ..data.target import BALANCED
from ..errors import CentroidsimError, DataWarning, brief, counted
from ..estimators.base import FIT_AGAIN
from ..estimators.pipeline import after_windows, chained, described_rows, model_of, steps_of
from ..estimators.predictors import Classifier, Predictor, Regressor
from ..reading.options import options_from
from ..reading.sources import Source
from ..support.files import Spool
from .checking import labelled_chunks, scored
from .fitting import Fitted, within_bytes
lazy from ..selection.auto import AutoClassifier

# An update may cost this much of the score, or of an old class's chance at its own centroid.
_LOSS_OF_SCORE, _LOSS_OF_CHANCE = 0.08, 0.3
_ROWS_TO_JUDGE, _ROWS_IN_SAMPLE = 30, 4000
# More wild rows than this are no glitch: the data has changed.
_WILD_ROWS, _WILD_SHARE = 3, 0.05


def update_csv(model: Any, sources: Source | Sequence[Source], **options: Any) -> Any:
    """A new model that has also learned from these files. It must have been fitted on a file.

    A model that keeps its rows is fitted again on them and the new ones. A centroid model adds the
    new rows to its averages. Either keeps its confidences, and any limit on its bytes.
    """
    return updated(model, sources, **options).model


def updated(model: Any, sources: Source | Sequence[Source], **options: Any) -> Fitted:
    """The model of `update_csv`, with the score that the old one had on the new rows."""
    last = steps_of(model)[-1]
    if not isinstance(last, Predictor):
        raise CentroidsimError(f"a {type(last).__name__} cannot be updated", FIT_AGAIN)
    chunks, (windows, model) = (
        labelled_chunks(model, sources, options_from(options)),
        after_windows(model),
    )
    fitted = _updated(model, chunks)
    return fitted._replace(model=chained([windows, *steps_of(fitted.model)])) if windows else fitted


def _updated(model: Any, chunks: Iterable[Dataset]) -> Fitted:
    last, old = steps_of(model)[-1], model_of(model)
    sample = Sample(_ROWS_IN_SAMPLE, by_class=bool(old.classes))
    wild: Counter[int] = Counter()
    # A learned spread stays as it was, so such a model cannot do all that a new fit would.
    is_fixed = isinstance(old.memory, Centers) and bool(old.space.mapping)
    with Spool() as spool:
        size = 0
        for chunk in chunks:
            chunk = _without_wild_values(chunk, model, wild) if is_fixed else chunk
            spool.add(chunk)
            sample.add(chunk)
            size += len(chunk)
        _report_wild_values(wild, size, model)
        new = deepcopy(model)
        new.update(spool)
    rows = sample.data
    if is_fixed and rows:
        _refuse_loss(model, new, rows)
    card = model_of(new).card
    if card and card.domain and card == old.card and rows:
        data = described_rows(new, rows)
        cells = list(zip(*data.X))
        card = card._replace(
            domain=card.domain.with_rows(
                data, rows.y if rows.y and old.classes else [0] * len(rows)
            ),
            shares=[shares.with_cells(cells[shares.column]) for shares in card.shares],
        )
        steps_of(new)[-1].amend(card=card)
    new = within_bytes(new, old.max_bytes)
    if not (rows and isinstance(last, (Classifier, Regressor))):
        return Fitted.of(new)._replace(score=None, baseline=None)
    return scored(model, [rows])._replace(model=new, description=Fitted.of(new).description)


def _without_wild_values(chunk: Dataset, estimator: Any, tally: Counter[int]) -> Dataset:
    """The rows with a gap for each wild value in a known class. They are counted by column."""
    model = model_of(estimator)
    if not (model.card and (domain := model.card.domain)):
        return chunk
    data, rows = described_rows(estimator, chunk), list(chunk.X)
    sources = model.expansion.sources if model.expansion else range(len(rows[0]))
    for at in domain.unusual(data):
        if (chunk.y or [])[at] in model.classes:
            tally.update(columns := set(pick(sources, domain.wild_columns(data.X[at]))))
            rows[at] = [None if n in columns else cell for n, cell in enumerate(rows[at])]
    return chunk.replace(X=rows)


def _report_wild_values(tally: Counter[int], rows: int, model: Any) -> None:
    for at, count in tally.most_common():
        problem, key = f"{counted(count, 'value')} of the new rows", model.fitted_columns().key(at)
        if count > max(_WILD_ROWS, _WILD_SHARE * rows) or 2 * count > rows > 1:
            raise CentroidsimError(
                f"{problem} are far outside the old ones",
                f"check their unit, or {FIT_AGAIN}",
                column=key,
            )
        warnings.warn(
            DataWarning(f"{problem} lay far outside the old ones, and counted as gaps", column=key),
            stacklevel=4,
        )


def _refuse_loss(old: Any, new: Any, rows: Dataset) -> None:
    """Refuse an update that does badly on the new rows where a new fit would not, or that forgets
    an old class."""
    before, after, problem = model_of(old), model_of(new), ""
    usual, labels = (
        before.space.table(before.memory.rows),
        pick(before.classes, before.memory.targets),
    )
    if len(after.classes) > len(before.classes) and not steps_of(old)[:-1]:
        for label, was, now in zip(
            labels, *(m.outcome(usual, True).chances for m in (before, after))
        ):
            if was[label] - now[label] > _LOSS_OF_CHANCE:
                problem = f"the model could not tell a new class from {brief(label)}"
    promised = Fitted.of(old).score
    if not problem and promised is not None and len(rows) >= _ROWS_TO_JUDGE:
        halves, trial = [rows.share(range(n, len(rows), 2)) for n in (0, 1)], deepcopy(old)
        trial.update(halves[:1])
        score = scored(trial, halves[1:]).score or 0.0
        loss = max(_LOSS_OF_SCORE, 1.5 / sqrt(len(rows)))
        if score < promised - loss and score < _fresh_score(old, rows) - loss:
            problem = f"the model would get only {score:.0%} of rows like the new ones right"
    if problem:
        raise CentroidsimError(
            f"{problem}, because an update keeps its learned distance", FIT_AGAIN
        )


def _fresh_score(model: Any, rows: Dataset) -> float:
    """What a new fit on these rows alone scores. One class shows nothing, unless it is new."""
    try:
        return (
            AutoClassifier(
                scoring="balanced" if Fitted.of(model).measure == BALANCED else "accuracy"
            )
            .fit(rows)
            .score_
        )
    except CentroidsimError:
        return float(set(model_of(model).classes).isdisjoint(rows.y or ()))
