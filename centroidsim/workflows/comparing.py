"""Ranking models by their scores on rows that they were not fitted on."""

from collections.abc import Mapping
from functools import partial
from itertools import product, starmap
from typing import Any, cast

from ..averages import mean_and_deviation
from ..data.cells import ANY
from ..data.checks import check_table
from ..data.dataset import Dataset
from ..data.labels import check_overlap
from ..data.target import AMOUNTS, CLASSES, R_SQUARED, Target, measure_for
from ..errors import CentroidsimError, check_choice, counted
from ..estimators.pipeline import steps_of
from ..estimators.predictors import holder_of
from ..evaluation.leaks import leaking_columns
from ..evaluation.report import Ranked, Report
from ..features.catalog import resolve
from ..features.dependence import arranged
from ..features.folds import with_folds, with_test_rows
from ..features.training import Fold, TrainingSet
from ..reading.tasks import with_target
from ..selection.auto import auto_for
from ..selection.candidate import Candidate, Name
from ..selection.describing import describe
from ..selection.families.neighbors import KnnCandidate
from ..selection.scores import SCORERS, refuse_one_class
from ..selection.settings import CENTROID, KNN, Settings
from ..selection.texts import with_useful_columns
from ..selection.trials import Trials, cross_predict
from ..support.parallel import processes
from .classifying import CLASSROOM_METRICS
from .named import NamedCandidate
from .preparing import columns_for
lazy from ..plot.figure import Figure, stacked
lazy from ..plot.points import scatter
lazy from ..plot.results import confusion_plot, score_plot
lazy from .recordings import cut_up, settings_for, windows_in, with_windows

_NAMED_COUNTS = 1, 3, 5, 9, 15, 25


def evaluate(
    data: Dataset,
    *,
    test: Dataset | None = None,
    ordered: bool = False,
    window: int | str | None = None,
    task: str | None = None,
    model: str | None = None,
    metric: str | None = None,
    scale: str | None = None,
    n_neighbors: int | None = None,
    weights: str | None = None,
    scoring: str | None = None,
    max_bytes: int | None = None,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> Report:
    """Score models on `test`, or else on folds of `data`, and say which is best.

    With `metric` or `scale` they are the textbook's models. Otherwise the distances are learned.
    With `window`, the rows are raw samples, as in `fit_csv`.
    """
    settings = Settings.among(locals())
    check_choice("task", task, (None, CLASSES, AMOUNTS))
    if max_bytes is not None and not settings.learns:
        raise CentroidsimError(
            "only learned models are ranked within a size",
            "leave out {max_bytes}, or name no metric or scale",
        )
    data = check_table(data, cells=ANY)
    if window is not None:
        windows, data = cut_up(data, window)
        settings = settings_for(windows, settings, AMOUNTS in (task, data.task))
        test = test and windows_in(check_table(test, windows.fitted_columns(), ANY), windows)
    whole, target = with_target(
        with_useful_columns(data, settings, task)
        if settings.learns
        else columns_for(data, metric or "euclidean"),
        None,
        task,
    )
    refuse_one_class(target.values)
    whole.in_time_order = ordered or data.in_time_order
    task = AMOUNTS if target.is_amounts else CLASSES
    tested = None
    if test is not None:
        test, theirs = with_target(check_table(test, whole.layout, ANY), None, task)
        if not target.is_amounts:
            check_overlap(theirs.values, target.values)
        tested = with_test_rows(whole, test, task)
    with processes(n_jobs):
        if settings.learns:
            report = _of_learned(whole, target, settings, tested, _own_columns(data, whole))
        else:
            report = _of_named(
                whole, settings, tested or with_folds(*arranged(whole, target), random_state)
            )
    if tested:
        report.method = f"on {counted(len(report.truth), 'row')} kept for testing"
    else:
        some = f"{len(report.truth):,} of the rows, in " * (len(report.truth) < len(whole))
        report.method = f"over {some}{report.method}" + " because the file has a timestamp" * (
            data.in_time_order and not any(data.groups or ())
        )
    if window is None:
        report.leaks = leaking_columns(whole, target)
    else:
        fit = report.fit
        report.fit = lambda: with_windows(windows, fit(), whole)
    return report


def report_plot(report: Report) -> Figure:
    """The winner's confusion matrix or, for amounts, its predictions; and kNN's score against k."""
    if report.measure == R_SQUARED:
        pairs = Dataset(
            list(zip(report.truth, report.predictions)), None, ["true amount", "prediction"]
        )
        figures = [scatter(pairs, title="The winner's predictions")]
    else:
        figures = [
            confusion_plot(report.truth, report.predictions, title="The winner's predictions")
        ]
    if scores := report.score_for_each_k():
        figures.append(
            score_plot(
                scores,
                y_name=report.measure,
                title="How many neighbours?",
                chosen=report.chosen_k or 0,
            )
        )
    return stacked(figures)


class _Fitted(Candidate):
    """A candidate that has been fitted already, and is now to meet the test rows."""

    def __init__(self, name: Name, estimator: Any) -> None:
        self.name, self._estimator = name, estimator

    def fit(self, fold: Fold, data: Dataset) -> Any:
        return self._estimator


def _of_learned(
    data: Dataset, target: Target, settings: Settings, tested: TrainingSet | None, raw: list[int]
) -> Report:
    """The winner, the best of each other name, and the classroom's centroids on `raw` columns."""
    auto = auto_for(settings, target.is_amounts)
    measure = measure_for(target.is_amounts, settings.scoring)
    trials = auto.fit_trials(data)
    winner, names = trials.best().name, trials.by_name()
    others = {name: names[name] for name in names if name != winner}
    if expansion := auto.fitted_model().expansion:
        raw = [
            at
            for at, source in enumerate(expansion.sources)
            if source in raw and source not in expansion.texts
        ]
        data = trials.training.data if expansion.texts else expansion.apply(data)
        tested = tested and TrainingSet(expansion.apply(tested.data), tested.target, tested.folds)
    classroom = [
        NamedCandidate(Settings(CENTROID, name, "none"), raw) for name in CLASSROOM_METRICS
    ]
    more: list[Candidate] = [] if target.is_amounts or not raw else [*classroom]
    found = {}
    if tested:
        fitted = {
            name: trials.best(own).fit(trials.training.whole, data) for name, own in others.items()
        }
        more[:0] = starmap(
            _Fitted,
            {
                winner: holder_of(auto.fitted_model().replace(expansion=None, card=None)),
                **fitted,
            }.items(),
        )
    else:
        found = {
            winner: trials.fair_predictions(),
            **{name: trials.fair_predictions(own) for name, own in others.items()},
        }
    last = cross_predict([[candidate] for candidate in more], tested or trials.training)
    found.update(
        (candidate.name, guesses.predictions) for candidate, guesses in last.guesses.items()
    )
    if winner not in found:
        last.raise_any_failure()
    report = _report(last, found, measure, winner)
    report.description, report.fit = auto.description_, lambda: auto
    report.auc = last.auc([c for c in more if c.name == winner]) if tested else trials.auc()
    knn = [c for c in trials.guesses if isinstance(c, KnnCandidate)]
    if knn:
        best = cast(KnnCandidate, trials.best(knn))
        report.chosen_k = best.k if best is trials.best() else None
        alike = {c.k: c for c in knn if c.name == best.name and c.trend == best.trend}
        report.score_for_each_k = partial(_scores_by_k, alike, trials, measure)
    return report


def _of_named(data: Dataset, settings: Settings, training: TrainingSet) -> Report:
    """Each of the textbook's models that the settings leave open."""
    all_text = not data.numeric_columns()
    measure = measure_for(training.is_amounts, settings.scoring)
    settings._replace(model=settings.model or KNN).check(training.is_amounts)
    metrics = ["euclidean", *(["hamming", "jaccard"] if all_text else ["manhattan"]), "cosine"]
    unitless = all_text or resolve(settings.metric or "euclidean").cells.takes_categories
    scales = (
        ["none"]
        if unitless
        else [settings.scale]
        if settings.scale
        else ["none", "minmax", "standard"]
    )
    models = (
        [KNN] if training.is_amounts else [settings.model] if settings.model else [CENTROID, KNN]
    )
    candidates = [
        NamedCandidate(
            (settings if model == KNN else Settings())._replace(
                model=model, metric=metric, scale=scale
            )
        )
        for scale, model, metric in product(
            scales, models, [settings.metric] if settings.metric else metrics
        )
    ]
    trials = cross_predict([[candidate] for candidate in candidates], training)
    if not trials.guesses:
        trials.raise_any_failure()
    report = _report(
        trials, {c.name: guesses.predictions for c, guesses in trials.guesses.items()}, measure
    )
    top = report.ranking[0]
    best = next(c for c in candidates if c.name == Name(top.model, top.metric, top.scale))
    report.description = "{} with the metric {} and the scale {}".format(*best.name)

    def fit() -> Any:
        fitted = best.fit(training.whole, data)
        own = trials._replace(guesses={best: trials.guesses[best]})
        steps_of(fitted)[-1].amend(calibration=own.calibration(best))
        describe(fitted, data, own.card(best.in_words(fitted), measure))
        return fitted

    def scores_by_k() -> dict[int, float]:
        knn = best.settings._replace(model=KNN, weights=settings.weights)
        alike = {k: NamedCandidate(knn._replace(n_neighbors=k)) for k in _NAMED_COUNTS}
        return _scores_by_k(alike, cross_predict([[c] for c in alike.values()], training), measure)

    report.fit, report.score_for_each_k, report.auc = fit, scores_by_k, trials.auc([best])
    if top.model == KNN:
        # kNN keeps its rows, so it needs no card to say which columns matter.
        report.fit_quickly = lambda: best.fit(training.whole, data)
        report.chosen_k = settings.n_neighbors or 5
    return report


def _report(
    trials: Trials, found: dict[Name, list[Any]], measure: str, winner: Name | None = None
) -> Report:
    """The report on some predictions. The winner leads it, or else the best score does."""

    def line(name: Name, predictions: list[Any]) -> Ranked:
        spread = mean_and_deviation(trials.scores_by_group(predictions, measure))[1]
        return Ranked(*name, SCORERS[measure](trials.truth, predictions), spread)

    lines = {name: line(name, predictions) for name, predictions in found.items()}
    order = sorted(lines, key=lambda name: (name != winner, -lines[name].score))
    baseline = Name("mean baseline" if measure == R_SQUARED else "majority baseline", None, None)
    ranking = [*map(lines.__getitem__, order), line(baseline, trials.baseline)]
    data = trials.training.data
    how = "split in order" if data.in_time_order else "shuffled and stratified"
    how = "with related rows kept together" if any(data.groups or ()) else how
    report = Report(
        measure, f"{len(set(trials.groups))} folds, {how}", ranking, trials.truth, found[order[0]]
    )
    report.failures = {", ".join(map(str, c.name)): error for c, error in trials.failures.items()}
    return report


def _scores_by_k(
    candidates: Mapping[int, Candidate], trials: Trials, measure: str
) -> dict[int, float]:
    found = {k: trials.guesses[c].predictions for k, c in candidates.items() if c in trials.guesses}
    return {k: SCORERS[measure](trials.truth, predictions) for k, predictions in found.items()}


def _own_columns(data: Dataset, whole: Dataset) -> list[int]:
    """Where the columns of `X` stand once the others have joined them."""
    if data.source and whole.source:
        return list(map(whole.source.features.index, data.source.features))
    return list(range(len(data.X[0])))
