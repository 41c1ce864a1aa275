"""AutoClassifier and AutoRegressor, which choose the distance, the model and k."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from operator import eq
from typing import Any, TypeVar, cast

from ..data.arrays import notes_arrays, values_in_kind
from ..data.cells import MIXED
from ..data.checks import check_table, labelled
from ..data.columns import Columns
from ..data.dataset import Dataset
from ..data.labels import accuracy
from ..data.schema import Schema
from ..errors import CentroidsimError, check_choice, check_count, check_number, require
from ..evaluation.scores import SCORERS, measure_for, refuse_one_class
from ..learning.features import curve
from ..metrics import Metric
from ..models.base import Model
from ..models.neighbors import WEIGHTS
from ..models.predictors import Answer, Answers, Classifier, Predictor, Regressor
from ..models.reasons import Explanation
from ..models.records import Record, Step
from ..reading.tasks import with_amounts
from ..support.parallel import processes
from .calibration import Calibration, checked_calibration, confidence_curve, range_curves
from .candidates import CENTROID, KNN, Candidate, Settings
from .doubt import Doubt
from .trials import Trials

A = TypeVar("A", bound="Auto")


class Auto(Predictor):
    """`best_` is the chosen model, and `description_` says what it is in words.

    `score_` comes from rows whose labels had no part in fitting or choosing, and `baseline_` is
    the score of always giving the same answer. With `max_bytes`, only models whose tables in C take
    no more are tried.
    """

    model: str
    n_neighbors: int | None
    weights: str
    max_bytes: int | None
    random_state: int | None
    n_jobs: int | None
    best_: Any
    description_: str
    score_: float
    baseline_: float
    _calibration: list[Calibration]
    _doubt: Doubt | None

    @notes_arrays
    def fit(self: A, X: Any, y: Any = None) -> A:
        """Try the candidates, and fit the best on all the rows."""
        self.fit_trials(X, y)
        return self

    def fit_trials(self, X: Any, y: Any = None, ordered: bool = False) -> Trials:
        """Fit, and give every candidate's results. `ordered` rows are tested in stretches."""
        numeric = self._role == "regressor"
        data = check_table(X, cells=MIXED)
        data, labels = with_amounts(data, y) if numeric else labelled(data, y)
        search = self._search(len(data))
        most = None if self.max_bytes is None else check_count("max_bytes", self.max_bytes)
        _refuse_too_few(labels, numeric)
        with processes(self.n_jobs):
            trials = Trials(
                data,
                labels,
                numeric,
                search,
                ordered or data.in_time_order,
                self.random_state,
                most,
            )
        if not trials.study.variables:
            raise CentroidsimError(
                "every row has the same values, so there is nothing to learn from"
            )
        best, score = trials.best(), SCORERS[measure_for(numeric, getattr(self, "scoring", None))]
        fair, model = trials.fair_predictions(), trials.fitted(best, data, labels)
        self._keep(
            model,
            trials.in_words(best, model),
            score(trials.truth, fair),
            score(trials.truth, trials.baseline),
            self._calibrate(trials, best, fair),
        )
        return trials

    def predict_one(self, x: Any) -> Any:
        self.fitted_columns()
        return self.best_.predict_one(x)

    def predict_with_distance(self, X: Any) -> list[Answer]:
        self.fitted_columns()
        return cast("list[Answer]", self.best_.predict_with_distance(X))

    @property
    def metric_(self) -> Metric:
        return cast(Metric, self.best_.metric_)

    def categories(self) -> dict[int, list[str]]:
        return cast("dict[int, list[str]]", self.best_.categories())

    def reasons(self, data: Dataset, predictions: list[Any]) -> list[Explanation]:
        return cast("list[Explanation]", self.best_.reasons(data, predictions))

    def training_rows(self) -> Dataset | None:
        return cast("Dataset | None", self.best_.training_rows())

    def add_to_centroids(self, chunks: Iterable[Dataset]) -> None:
        """Add labelled rows to a winner that is a centroid model. Its score stays as it was."""
        best = self.best_.move_centroids(chunks, add=True)
        self._keep(best, self.description_, self.score_, self.baseline_, self._calibration)

    def describe(self) -> list[Step]:
        self.fitted_columns()
        return cast("list[Step]", self.best_.describe())

    def set_source(self, source: Schema) -> None:
        self.best_.set_source(source)
        self._columns = self.best_.fitted_columns()

    def _with_doubt(self, found: Answers, data: Dataset) -> Answers:
        if not (data.has_gaps or data.text_columns()):
            return found
        self._doubt = self._doubt or Doubt(self.best_)
        return self._doubt.added_to(found, data)

    def _table(self, X: Any) -> Dataset:
        return check_table(X, self.fitted_columns(), MIXED, no_copy=True)

    def _search(self, rows: int) -> Settings:
        check_choice("weights", self.weights, WEIGHTS)
        check_choice(
            "model",
            self.model,
            ("auto", KNN) if self._role == "regressor" else ("auto", CENTROID, KNN),
        )
        if self.n_neighbors is None:
            return Settings(self.model, None, self.weights)
        if self.model == CENTROID:
            raise CentroidsimError("a nearest centroid has no k", 'say {model="knn"}')
        return Settings(KNN, check_count("n_neighbors", self.n_neighbors, rows=rows), self.weights)

    def _calibrate(self, trials: Trials, best: Candidate, fair: list[Any]) -> list[Calibration]:
        raise NotImplementedError

    def _keep(
        self,
        best: Any,
        description: str,
        score: float,
        baseline: float,
        calibration: list[Calibration],
    ) -> None:
        learned = {"_classes": list(best.classes_)} if self._role == "classifier" else {}
        self._set_fitted(
            best.fitted_columns(),
            best_=best,
            description_=description,
            score_=score,
            baseline_=baseline,
            _calibration=calibration,
            _doubt=None,
            **learned,
        )

    def _saved_params(self) -> Record:
        return Model._saved_params(self)

    def _state(self) -> Record:
        return Record(
            best=self.best_,
            description=self.description_,
            score=self.score_,
            baseline=self.baseline_,
            calibration=self._calibration,
        )

    def _restore(self, columns: Columns, state: Record) -> None:
        best, calibration = state["best"], list(map(checked_calibration, state["calibration"]))
        numeric = self._role == "regressor"
        require(
            isinstance(best, Regressor) if numeric else hasattr(best, "predict_with_share"),
            "bad model",
        )
        require(best.fitted_columns() == columns and len(calibration) == 1 + numeric, "bad model")
        score, baseline = (check_number(name, state[name], -inf) for name in ("score", "baseline"))
        self._keep(best, str(state["description"]), score, baseline, calibration)


class AutoClassifier(Auto, Classifier):
    """Learns a distance from every usable column, and chooses between centroids and neighbours.

    `model` ("centroid" or "knn") and `n_neighbors` narrow the choice. `scoring="balanced"` counts
    each class the same, however rare it is.

    >>> rows = [[30, "hi"], [50, "hi"], [31, "lo"], [51, "lo"], [32, "hi"], [52, "lo"]]
    >>> AutoClassifier().fit(rows, list("aabbab")).predict_one([51, "hi"])
    'a'
    """

    def __init__(
        self,
        *,
        model: str = "auto",
        n_neighbors: int | None = None,
        weights: str = "linear",
        scoring: str = "accuracy",
        max_bytes: int | None = None,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.model = model
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.scoring = scoring
        self.max_bytes = max_bytes
        self.random_state = random_state
        self.n_jobs = n_jobs

    @values_in_kind
    def predict_proba(self, X: Any) -> list[list[float]]:
        """For each row, the chosen model's share for each of `classes_`."""
        data = self._table(X)
        return cast("list[list[float]]", self.best_.predict_proba(data))

    def answers(self, X: Any) -> Answers:
        data = self._table(X)
        predictions, distances, shares = map(list, zip(*self.best_.predict_with_share(data)))
        knots, heights = self._calibration[0]
        chances = curve(shares, knots, heights, 0.0)
        confidences = [None if p is None else c for p, c in zip(predictions, chances)]
        return self._with_doubt(Answers(predictions, distances, confidences), data)

    def _search(self, rows: int) -> Settings:
        check_choice("scoring", self.scoring, ("accuracy", "balanced"))
        return super()._search(rows)._replace(balanced=self.scoring == "balanced")

    def _calibrate(self, trials: Trials, best: Candidate, fair: list[Any]) -> list[Calibration]:
        right = list(map(eq, trials.own_predictions(best), trials.truth))
        shares = [share for _, share, _ in trials.guesses[best]]
        return [confidence_curve(shares, right, accuracy(trials.truth, fair))]


class AutoRegressor(Auto, Regressor):
    """Learns a distance from every usable column, and chooses k and how far to trust the trend.

    >>> rows = [[x] for x in range(40)]
    >>> round(AutoRegressor().fit(rows, [2 * x + 0.5 for x in range(40)]).predict_one([20.2]))
    41
    """

    def __init__(
        self,
        *,
        model: str = "auto",
        n_neighbors: int | None = None,
        weights: str = "linear",
        max_bytes: int | None = None,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.model = model
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.max_bytes = max_bytes
        self.random_state = random_state
        self.n_jobs = n_jobs

    def answers(self, X: Any) -> Answers:
        data = self._table(X)
        found = super().answers(data)
        lows, highs = (
            [
                p if p is None else p + error
                for p, error in zip(
                    found.predictions, curve(found.predictions, knots, heights, 0.0)
                )
            ]
            for knots, heights in self._calibration
        )
        return self._with_doubt(found._replace(lows=lows, highs=highs), data)

    def _calibrate(self, trials: Trials, best: Candidate, fair: list[Any]) -> list[Calibration]:
        return list(range_curves(fair, trials.truth))


def _refuse_too_few(labels: list[Any], numeric: bool) -> None:
    refuse_one_class(labels)
    if len(labels) < 4 if numeric else len(set(labels)) == len(labels):
        lack = f"there are only {len(labels)} rows" if numeric else "every class has only one row"
        raise CentroidsimError(
            f"{lack}, which is too few to test a model on",
            'add rows, or name a distance, as in {metric="euclidean"}'
            + " with {n_neighbors=1}" * numeric,
        )
