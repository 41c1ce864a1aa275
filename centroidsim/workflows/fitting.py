"""From a file to a fitted model, with a fair score for it."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from ..core.card import Card
from ..core.heads import Monitor
from ..core.memory import Means, Neighbors
from ..data.cells import ANY
from ..data.checks import check_table
from ..data.dataset import Dataset
from ..data.target import AMOUNTS, CLASSES, measure_for, one_class
from ..errors import CentroidsimError, check_count, too_few_bytes
from ..estimators.pipeline import chained, model_of, steps_of
from ..estimators.windowing import check_window
from ..evaluation.leaks import leaking_columns
from ..evaluation.remarks import remarks_on
from ..features.dependence import arranged
from ..features.folds import with_folds
from ..metrics import Metric
from ..reading.options import options_from
from ..reading.sources import Source
from ..reading.table import Table, open_table
from ..reading.tasks import with_target
from ..selection.describing import describe
from ..selection.scores import refuse_one_class, score_in_words
from ..selection.settings import Settings
from ..selection.trials import Trials, cross_predict
from ..support.files import Spool
from ..support.parallel import processes
from ..support.progress import note, tracked
from .named import NamedCandidate
from .preparing import columns_for, default_metric, suggest_scaling, transformers, without_encoding
from .textbook import fit_table, named_model, without_unlabelled
lazy from ..estimators.mahalanobis import MahalanobisCentroid
lazy from ..estimators.novelty import NoveltyDetector
lazy from ..export.tables import table_bytes
lazy from ..selection.auto import auto_for
lazy from .recordings import cut_up, settings_for, suggest_windows, with_windows
lazy from .sampling import read_bounded

# A model with a named distance is scored on about this many rows, so that fitting stays quick.
_ROWS_TO_SCORE = 400


class Fitted(NamedTuple):
    """A model, what it is in words, and its score on held-out rows beside the baseline's.

    `measure` names the score. The score is None if there were too few rows or classes to test on.
    """

    model: Any
    description: str
    measure: str = ""
    score: float | None = None
    baseline: float | None = None

    @classmethod
    def of(cls, model: Any) -> Fitted:
        """What a fitted predictor says of itself."""
        card = model_of(model).card
        return (
            cls(model, *card[:4]) if card else cls(model, f"a {type(steps_of(model)[-1]).__name__}")
        )

    @property
    def rows_held(self) -> int:
        """How many training rows the model holds, which anyone who has its file can read."""
        memory = model_of(self.model).memory
        return len(memory.rows) if isinstance(memory, Neighbors) else 0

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
    ordered: bool = False,
    window: int | str | None = None,
    random_state: int | None = 0,
    n_jobs: int | None = None,
    **options: Any,
) -> Fitted:
    """Fit a model on a file, or a list of them. `options` are `read_csv`'s, but `task` is inferred.

    With `metric`, `scale` or `max_distance` it is the textbook's model. Otherwise the distance, the
    model and k are chosen. With `label=None` it is a monitor, which tells unusual rows.
    With `max_bytes`, its tables in C take no more than that. With `ordered`, the rows are a log.
    With `window`, they are raw samples, and it learns from so many at a time, or from "all".
    """
    settings = Settings.among(locals())
    check_window(window)
    with open_table(source, options_from({"task": "auto", **options})) as table, processes(n_jobs):
        if window:
            return _of_windows(table, settings, window)
        if not table.has_label:
            return _monitor(read_bounded(table, None), settings)
        return (_learned if settings.learns else _named)(table, settings)


def _of_windows(table: Table, settings: Settings, window: int | str) -> Fitted:
    samples = table.joined(table.chunks(extras=False))
    table.announce()
    windows, data = cut_up(samples, window)
    if not table.has_label:
        fitted = _monitor(data, settings)
    elif settings.learns:
        auto = auto_for(settings_for(windows, settings, table.plan.amounts), table.plan.amounts)
        fitted = _with_warnings(auto, auto.fit_trials(data), None)
    else:
        last = named_model(settings, table.plan.amounts)
        model = chained([*transformers(data, settings.scale, last.metric), last]).fit(data)
        fitted = _scored_named(model, data, settings, table.plan.amounts)
    return Fitted.of(with_windows(windows, fitted.model, data))


def _learned(table: Table, settings: Settings) -> Fitted:
    auto, table.uses_extras = auto_for(settings, table.plan.amounts), settings.max_bytes is None
    with Spool() as spool:
        suggest_windows(data := read_bounded(table, spool))
        trials = auto.fit_trials(data)
        if spool:
            kept = "it keeps those rows"
            expansion = auto.fitted_model().expansion
            if expansion and expansion.texts:
                kept = "it has learned from those alone"
            elif isinstance(auto.best_, MahalanobisCentroid):
                auto.best_.move_centroids(tracked(spool, "averaging every row, block"))
                kept = "its centroids are the averages of all rows"
            note(
                f"the model was chosen on a sample of {len(data):,} of the {table.rows_read:,} "
                f"rows, and {kept}"
            )
    return _with_warnings(auto, trials, data)


def _named(table: Table, settings: Settings) -> Fitted:
    last = named_model(settings, table.plan.amounts)
    steps, rows = fit_table(table, last, settings.scale)
    table.announce()
    model, rows = chained([*steps, last]), without_unlabelled(rows)
    if settings.scale is None:
        suggest_scaling(rows, last.metric)
    if isinstance(memory := last.fitted_model().memory, Means):
        memory.work_out()
    model.set_source(rows.source)
    return _scored_named(model, rows, settings, table.plan.amounts)


def _scored_named(model: Any, rows: Dataset, settings: Settings, is_amounts: bool) -> Fitted:
    model, candidate = within_bytes(model, settings.max_bytes), NamedCandidate(settings)
    last, measure = steps_of(model)[-1], measure_for(is_amounts, settings.scoring)
    data, target = with_target(
        check_table(rows, cells=ANY, no_copy=True), None, AMOUNTS if is_amounts else CLASSES
    )
    if settings.max_distance is not None and set(model.predict(data)) == {None}:
        least = min(distance for _, distance in model.predict_with_distance(data))
        raise CentroidsimError(
            f"every training row is too far: the nearest is {least:.4g} from its centroid",
            "raise {max_distance}, or leave it out",
        )
    data.in_time_order |= settings.ordered
    data, target = arranged(data, target)
    try:
        refuse_one_class(target.values)
        trials = cross_predict(
            [[candidate]], with_folds(data, target, settings.random_state, most=_ROWS_TO_SCORE)
        ).raise_any_failure()
    except CentroidsimError:
        describe(model, data, Card(candidate.in_words(model), measure))
        return Fitted.of(model)
    last.amend(calibration=trials.calibration(candidate))
    describe(model, data, trials.card(candidate.in_words(model), measure))
    return _with_warnings(model, trials, data.replace(extras=()) if data.source else None)


def _with_warnings(model: Any, trials: Trials, table: Dataset | None) -> Fitted:
    """The fitted model, once its remarks are made. Any `table` is searched for leaks."""
    card, leaks = cast(Card, model_of(model).card), []
    if table:
        rows = table.share(range(0, len(table), 1 + len(table) // 3000)).with_all_columns()
        leaks = leaking_columns(
            *with_target(rows, None, AMOUNTS if trials.training.is_amounts else CLASSES)
        )
    for warning in remarks_on(card, trials.truth, trials.fair_predictions(), leaks, trials.auc()):
        warnings.warn(warning, stacklevel=4)
    return Fitted.of(model)


def _monitor(data: Dataset, settings: Settings) -> Fitted:
    if settings.model or settings.weights or settings.scoring or settings.max_distance is not None:
        raise CentroidsimError(
            "with no label the model is a monitor, which takes only k, a metric and a scale"
        )
    data = columns_for(data, metric := default_metric(settings.metric, settings.scale, data))
    metric, data.in_time_order = (
        without_encoding(data, metric),
        data.in_time_order or settings.ordered,
    )
    k = 5 if settings.n_neighbors is None else settings.n_neighbors
    steps = [*transformers(data, settings.scale, metric), NoveltyDetector(k, metric=metric)]
    monitor = within_bytes(chained(steps).fit(data), settings.max_bytes)
    head, kept = cast(Monitor, model_of(monitor).head), len(model_of(monitor).memory.points)
    description = (
        f"a monitor: a row is too far if its mean distance to the {head.k} nearest of {kept:,} rows"
        f" is over {head.limit:.3g}, as about 1 ordinary row in {min(100, len(data) + 1)} is"
    )
    describe(monitor, arranged(data, one_class(len(data)))[0], Card(description))
    return Fitted.of(monitor)


def within_bytes(estimator: Any, max_bytes: int | None) -> Any:
    """The estimator, if its tables in C fit. A monitor keeps as many of its rows as do."""
    if max_bytes is None:
        return estimator
    *steps, whole = steps_of(estimator)
    model, most = whole.fitted_model(), check_count("max_bytes", max_bytes)
    kept, is_monitor = len(model.memory.points), isinstance(model.head, Monitor)
    while (size := table_bytes(estimator)) > most:
        if kept == 2 or not is_monitor:
            raise too_few_bytes(
                most, size, ", or name no metric, scale or limit" * (not is_monitor)
            )
        kept = max(2, min(kept - 1, kept * most // size))
        estimator = chained([*steps, whole.thinned(kept)])
    steps_of(estimator)[-1].amend(max_bytes=most)
    return estimator
