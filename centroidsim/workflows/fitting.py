"""From a file to a fitted model, with a fair score for it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from ..data.dataset import Dataset
from ..data.labels import accuracy
from ..errors import CentroidsimError, check_count, counted, too_few_bytes
from ..evaluation.scores import SCORERS, held_out_predictions, measure_for, recalls, score_in_words
from ..metrics import Metric, resolve
from ..models.pipeline import chained, steps_of
from ..models.predictors import Regressor
from ..reading.options import options_from
from ..reading.sources import Source, source_list
from ..reading.table import open_table
from ..support.files import Spool
from ..support.parallel import processes
from .preparing import Textbook, suggest_scaling
from .textbook import fit_table, without_unlabelled

# A model with a named distance is scored on about this many rows, so that fitting stays quick.
_ROWS_TO_SCORE = 400


class Fitted(NamedTuple):
    """A model, what it is in words, and its score on held-out rows beside the baseline's.

    `measure` names the score. The score is None if there were too few rows or classes to test on.
    """

    model: Any
    description: str
    measure: str
    score: float | None
    baseline: float | None

    def __str__(self) -> str:
        if not self.measure:
            return f"The model is {self.description}."
        if self.score is None or self.baseline is None:
            return (
                f"The model is {self.description}; there are too few rows or classes to score it."
            )
        verdict = score_in_words(self.measure, self.score, self.baseline)
        return f"The model is {self.description}; {verdict}."


def fit_csv(
    source: Source | Sequence[Source],
    *,
    model: str | None = None,
    metric: str | Metric | None = None,
    scale: str | None = None,
    n_neighbors: int | None = None,
    weights: str | None = None,
    max_distance: float | None = None,
    scoring: str | None = None,
    max_bytes: int | None = None,
    random_state: int | None = 0,
    n_jobs: int | None = None,
    **options: Any,
) -> Fitted:
    """Fit a model on a file, or a list of them. `options` are `read_csv`'s, but `task` is inferred.

    With `metric`, `scale` or `max_distance` it is the textbook's model. Otherwise the distance, the
    model and k are chosen. With `label=None` it is a monitor, which tells unusual rows.
    With `max_bytes`, its tables in C take no more than that.
    """
    first, *more = source_list(source)
    with open_table(first, options_from({"task": "auto", **options})) as table, Spool() as spool:
        amounts, table.more_files = table.plan.amounts, more
        if table.schema.label is None:
            from .learning import fit_monitor, read_bounded

            if model or weights or scoring or max_distance is not None:
                raise CentroidsimError(
                    "with no label the model is a monitor, which takes only k, a metric and a scale"
                )
            finish = partial(
                fit_monitor, read_bounded(table, None), metric, scale, n_neighbors, max_bytes
            )
        elif metric is None and scale is None and max_distance is None:
            from .learning import auto_model, fit_auto, read_bounded

            auto = auto_model(
                amounts, model, n_neighbors, weights, scoring, random_state, max_bytes
            )
            finish = partial(fit_auto, auto, read_bounded(table, spool), table, spool)
        else:
            textbook = Textbook(model, metric or "euclidean", n_neighbors, weights, max_distance)
            last = textbook.unfitted(amounts)
            steps, rows = fit_table(table, last, scale)
            finish = partial(_scored, chained([*steps, last]), rows, scale, scoring, random_state)
        table.announce()
        with processes(n_jobs):
            fitted = Fitted(*finish())
    refuse_if_larger(fitted.model, max_bytes)
    return fitted


def refuse_if_larger(model: Any, max_bytes: int | None) -> None:
    """Refuse a model whose tables in C take more than any `max_bytes`."""
    if max_bytes is not None:
        from ..export.tables import table_bytes

        if (size := table_bytes(model)) > check_count("max_bytes", max_bytes):
            raise too_few_bytes(max_bytes, size, ", or name no metric, scale or limit")


def _scored(
    model: Any, rows: Dataset, scale: str | None, scoring: str | None, random_state: int | None
) -> tuple[Any, ...]:
    """A textbook model with its score. It is told how often each class was right."""
    last, rows = steps_of(model)[-1], without_unlabelled(rows)
    if scale is None:
        suggest_scaling(rows.share(range(0, len(rows), 1 + len(rows) // 200)), last.metric)
    # Working out the centroids now refuses a model that could never answer.
    last.categories()
    model.set_source(rows.source)
    amounts = isinstance(last, Regressor)
    measure, words = measure_for(amounts, scoring), _in_words(last, scale)
    try:
        truth, predicted, usual = held_out_predictions(
            model, rows, amounts, _ROWS_TO_SCORE, random_state
        )
    except CentroidsimError:
        return model, words, measure, None, None
    if not amounts:
        overall, precisions = accuracy(truth, predicted), recalls(predicted, truth)
        # A class that was predicted only a few times says little, so it leans on the whole.
        counts = Counter(predicted)
        last.set_precisions(
            [
                (precisions.get(c, 0.0) * counts[c] + 2 * overall) / (counts[c] + 2)
                for c in last.classes_
            ]
        )
    score = SCORERS[measure]
    return model, words, measure, score(truth, predicted), score(truth, usual)


def _in_words(last: Any, scale: str | None) -> str:
    name = resolve(last.metric).name or "your own"
    k = getattr(last, "n_neighbors", None)
    what = f"the {counted(k, 'nearest neighbour')} (kNN)" if k else "the nearest centroid"
    return f"{what} by {name} distance" + (
        f", after {scale} scaling" if scale not in (None, "none") else ""
    )
