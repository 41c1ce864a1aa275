"""Ranking models by their scores on rows that they were not fitted on."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import chain, product
from typing import TYPE_CHECKING, Any, NamedTuple

from ..averages import mean_and_deviation
from ..data.cells import ANY
from ..data.checks import check_table, labelled, labels_for
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import check_overlap, grouped
from ..errors import CentroidsimError, check_choice, counted
from ..evaluation.leaks import leaking_columns
from ..evaluation.report import Ranked, Report
from ..evaluation.scores import R_SQUARED, SCORERS, measure_for, refuse_one_class, usual_label
from ..metrics import resolve
from ..reading.tasks import AMOUNTS, CLASSES, infer_task, with_amounts
from ..selection.auto import Auto
from ..selection.folds import FOLDS, assign_folds
from ..selection.trials import Trials
from ..support.parallel import processes
from ..support.randomness import generator
from .classifying import CLASSROOM_METRICS
from .learning import auto_model
from .preparing import Textbook, columns_for
from .textbook import Setup, fit_setup, try_setups

if TYPE_CHECKING:
    from ..plot.figure import Figure

_LEARNED = "learned"


class _Tested(NamedTuple):
    """The test rows' labels, the fold that each was in, and the baseline's prediction for each."""

    method: str
    truth: list[Any]
    groups: list[int]
    baseline: list[Any]

    def ranked(self, name: Sequence[Any], predictions: list[Any], measure: str) -> Ranked:
        """A line of the ranking."""
        score, folds = SCORERS[measure], grouped(range(len(self.truth)), self.groups).values()
        each = [score(pick(self.truth, rows), pick(predictions, rows)) for rows in folds]
        model, metric, scale = name
        return Ranked(
            model, metric, scale, score(self.truth, predictions), mean_and_deviation(each)[1]
        )

    def baseline_line(self, measure: str) -> Ranked:
        """The last line of the ranking."""
        name = "mean baseline" if measure == R_SQUARED else "majority baseline"
        return self.ranked((name, None, None), self.baseline, measure)


def evaluate(
    data: Dataset,
    *,
    test: Dataset | None = None,
    ordered: bool = False,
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
    """
    check_choice("task", task, (None, CLASSES, AMOUNTS))
    learns = metric is None and scale is None
    if max_bytes is not None and not learns:
        raise CentroidsimError(
            "only learned models are ranked within a size",
            "leave out {max_bytes}, or name no metric or scale",
        )
    data = check_table(data, cells=ANY)
    whole = data.with_categories() if learns else columns_for(data, metric or "euclidean")
    amounts = (
        task or infer_task(labels_for(data, None), data.source.decimal if data.source else ".")
    ) == AMOUNTS
    measure, whole = measure_for(amounts, scoring), _with_labels(whole, amounts)
    refuse_one_class(whole.y or [])
    if test is not None:
        test = _with_labels(check_table(test, whole.layout, ANY), amounts)
        if not amounts:
            check_overlap(test.y or [], whole.y or [])
    ordered = ordered or data.in_time_order
    if learns:
        auto = auto_model(amounts, model, n_neighbors, weights, scoring, random_state, max_bytes)
        compare = partial(_of_learned, auto, whole, test, ordered, measure, _own_columns(data))
    else:
        textbook = Textbook(model, metric or "euclidean", n_neighbors, weights)
        if model:
            textbook.unfitted(amounts)
        setups = _setups(whole, "knn" if amounts else model, metric, scale)
        compare = partial(
            _of_textbook, setups, textbook, whole, test, ordered, measure, random_state
        )
    with processes(n_jobs):
        report = compare()
    report.leaks = leaking_columns(whole, whole.y or [], amounts)
    return report


def _with_labels(data: Dataset, amounts: bool) -> Dataset:
    data, labels = with_amounts(data, None) if amounts else labelled(data, None)
    return data.replace(y=labels)


def _own_columns(data: Dataset) -> list[int]:
    """Where the columns of `X` stand once the categories have joined them."""
    added = data.categories.places if data.categories else []
    return [at for at in range(len(data.X[0]) + len(added)) if at not in added]


def _of_learned(
    auto: Auto, data: Dataset, test: Dataset | None, ordered: bool, measure: str, raw: list[int]
) -> Report:
    """The winner, the best of each other family, and the classroom's centroids on `raw` columns."""
    trials, labels = auto.fit_trials(data, ordered=ordered), data.y or []
    best = trials.best()
    others = [family for family in trials.families() if best not in family]
    if test is None:
        count = len(set(trials.groups))
        some = f"{len(trials.rows):,} of the rows, in " * (len(trials.rows) < len(data))
        tested = _Tested(
            f"over {some}{_folds_in_words(count, ordered, data)}",
            trials.truth,
            trials.groups,
            trials.baseline,
        )
        found = [trials.fair_predictions(), *map(trials.fair_predictions, others)]
        studied = trials.data.replace(y=trials.labels)
        splits = [(studied.share(p.rows), studied.share(p.others)) for p in trials.parts]
    else:
        tested, splits = _on_test_rows(data, test, measure), [(data, test)]
        models = (trials.fitted(trials.best(family), data, labels) for family in others)
        found = [model.predict(test) for model in chain([auto], models)]
    names = [best, *(family[0] for family in others)]
    winner, *ranking = (tested.ranked((*c[:2], _LEARNED), p, measure) for c, p in zip(names, found))
    classroom = [
        Setup("centroid", name, "none") for name in CLASSROOM_METRICS if measure != R_SQUARED
    ]
    splits = [(train.select(raw), held_out.select(raw)) for train, held_out in splits if classroom]
    predictions, failures = try_setups(classroom, Textbook(None, "euclidean"), splits, False)
    ranking += [tested.ranked(setup, p, measure) for setup, p in predictions.items()]
    ranking = [
        winner,
        *sorted(ranking, key=lambda line: -line.score),
        tested.baseline_line(measure),
    ]
    report = Report(
        measure, tested.method, ranking, auto.description_, lambda: auto, tested.truth, found[0]
    )
    report.failures = failures
    report.score_for_each_k = partial(_scores_by_k, trials, measure)
    return report


def _scores_by_k(trials: Trials, measure: str) -> dict[int, float]:
    """The held-out score of the best kNN candidate, with each of the k that were tried."""
    knn = [candidate for candidate in trials.guesses if candidate.k]
    best = trials.best(knn)
    alike = [c for c in knn if c._replace(k=best.k) == best]
    return {c.k: SCORERS[measure](trials.truth, trials.own_predictions(c)) for c in alike}


def _textbook_by_k(
    best: Setup,
    settings: Textbook,
    splits: list[tuple[Dataset, Dataset]],
    truth: list[Any],
    measure: str,
) -> dict[int, float]:
    """The score of kNN, under the winner's metric and scale, for a few k."""
    scores = {}
    for k in 1, 3, 5, 9, 15, 25:
        setups = [best._replace(model="knn")]
        for found in try_setups(
            setups, settings._replace(n_neighbors=k), splits, measure == R_SQUARED
        )[0].values():
            scores[k] = SCORERS[measure](truth, found)
    return scores


def report_plot(report: Report) -> Figure:
    """The winner's confusion matrix or, for amounts, its predictions; and kNN's score against k."""
    from ..plot.figure import stacked
    from ..plot.points import scatter
    from ..plot.results import confusion_plot, score_plot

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
        figures.append(score_plot(scores, y_name=report.measure, title="How many neighbours?"))
    return stacked(figures)


def _of_textbook(
    setups: list[Setup],
    textbook: Textbook,
    data: Dataset,
    test: Dataset | None,
    ordered: bool,
    measure: str,
    random_state: int | None,
) -> Report:
    amounts, labels = measure == R_SQUARED, data.y or []
    if test is None:
        assigned = assign_folds(data, labels, amounts, ordered, generator(random_state))
        members = grouped(range(len(data)), assigned)
        splits = [
            (data.share([r for r, f in enumerate(assigned) if f != fold]), data.share(rows))
            for fold, rows in members.items()
        ]
        tested = _Tested(
            f"over {_folds_in_words(len(members), ordered, data)}",
            [label for _, part in splits for label in part.y or []],
            [fold for fold, rows in members.items() for _ in rows],
            [
                guess
                for train, part in splits
                for guess in [usual_label(train.y or [], amounts)] * len(part)
            ],
        )
    else:
        tested, splits = _on_test_rows(data, test, measure), [(data, test)]
    predictions, failures = try_setups(setups, textbook, splits, amounts)
    if not predictions:
        raise next(iter(failures.values()))
    ranking = sorted(
        (tested.ranked(s, p, measure) for s, p in predictions.items()), key=lambda r: -r.score
    )
    best = next(setup for setup in predictions if setup == ranking[0][:3])
    words = "{} with the metric {} and the scale {}".format(*best)
    fit = partial(fit_setup, best, textbook, data, amounts)
    report = Report(
        measure,
        tested.method,
        [*ranking, tested.baseline_line(measure)],
        words,
        fit,
        tested.truth,
        predictions[best],
    )
    report.failures = failures
    report.score_for_each_k = partial(_textbook_by_k, best, textbook, splits, tested.truth, measure)
    return report


def _on_test_rows(data: Dataset, test: Dataset, measure: str) -> _Tested:
    groups = [row % FOLDS for row in range(len(test))]
    usual = usual_label(data.y or [], measure == R_SQUARED)
    return _Tested(
        f"on {counted(len(test), 'row')} kept for testing",
        test.y or [],
        groups,
        [usual] * len(test),
    )


def _folds_in_words(count: int, ordered: bool, data: Dataset) -> str:
    why = " because the file has a timestamp" * data.in_time_order
    return f"{count} folds, " + (f"split in order{why}" if ordered else "shuffled and stratified")


def _setups(data: Dataset, model: str | None, metric: str | None, scale: str | None) -> list[Setup]:
    all_text = not data.numeric_columns()
    metrics = ["euclidean", *(["hamming", "jaccard"] if all_text else ["manhattan"]), "cosine"]
    unitless = all_text or resolve(metric or "euclidean").cells.takes_categories
    scales = ["none"] if unitless else [scale] if scale else ["none", "minmax", "standard"]
    choices = product(
        scales, [model] if model else ["centroid", "knn"], [metric] if metric else metrics
    )
    return [Setup(model, metric, scale) for scale, model, metric in choices]
