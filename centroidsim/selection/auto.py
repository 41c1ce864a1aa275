"""AutoClassifier and AutoRegressor, which choose the distance, the model and k."""

from collections.abc import Iterable, Sequence
from typing import Any, Self, cast

from ..core.heads import WEIGHTS, Average, least_amount
from ..core.memory import Neighbors
from ..core.model import Model
from ..data.arrays import notes_arrays
from ..data.cells import MIXED
from ..data.checks import as_dataset, check_table, labels_for
from ..data.columns import Columns
from ..data.dataset import Dataset
from ..data.schema import Schema
from ..data.target import AMOUNTS, CLASSES, measure_for
from ..errors import CentroidsimError, check_choice, check_count, counted, require
from ..estimators.base import FIT_AGAIN
from ..estimators.predictors import Predictor, ProbabilisticClassifier, Regressor
from ..features.dependence import arranged, with_groups
from ..metrics import Metric
from ..reading.tasks import with_target
from ..support.parallel import processes
from ..support.records import Record
from .choosing import refuse_too_few, try_families
from .describing import describe
from .settings import CENTROID, KNN, Settings
from .trials import Trials
lazy from ..export.tables import table_bytes
lazy from .columns import expanded
lazy from .texts import with_useful_columns


class Auto(Predictor):
    """`best_` is the chosen model, and `description_` says what it is in words.

    `score_` comes from rows whose labels had no part in fitting or choosing, and `baseline_` is
    the score of always giving the same answer. With `max_bytes`, only models whose tables in C take
    no more are tried. With `ordered`, the rows are a log, and are tested without shuffling.
    `text` names columns that are text. Others are found, and used if they help.
    """

    model: str
    n_neighbors: int | None
    weights: str
    max_bytes: int | None
    ordered: bool
    random_state: int | None
    best_: Any
    description_: str
    score_: float
    baseline_: float

    @notes_arrays
    def fit(self, X: Any, y: Any = None, *, groups: Any = None) -> Self:
        """Try the candidates, and fit the best on all the rows.

        Rows with the same item in `groups`, such as one patient's, are held out together.
        """
        self.fit_trials(X, y, groups)
        return self

    def fit_trials(self, X: Any, y: Any = None, groups: Any = None) -> Trials:
        """Fit, and give every candidate's results."""
        is_amounts = self._role == "regressor"
        task, data = AMOUNTS if is_amounts else CLASSES, as_dataset(X)
        if data.extras:
            y = y if y is None else labels_for(data, y)
            data = with_useful_columns(data, Settings(max_bytes=self.max_bytes), task, y)
        are_strings = any(isinstance(row, str) for row in data.X[:10])
        data, target = with_target(with_groups(check_table(data, cells=MIXED), groups), y, task)
        settings, expansion = self._settings(len(data), is_amounts), None
        settings = settings._replace(text=[0]) if are_strings else settings
        refuse_too_few(target)
        data.in_time_order |= settings.ordered
        has_groups, (data, target) = bool(data.groups), arranged(data, target)
        with processes(self.n_jobs):
            if data.text_columns() or settings.text:
                expansion, data, target = expanded(data, target, settings)
            trials = try_families(data, target, settings)
        winner, measure = trials.best(), measure_for(is_amounts, settings.scoring)
        best = winner.fit(trials.training.whole, data if has_groups else data.replace(groups=None))
        if isinstance(head := best.fitted_model().head, Average):
            best.amend(head=head._replace(least=least_amount(target.values)))
        imputes = bool(best.fitted_model().space.mapping)
        best.amend(
            calibration=trials.calibration(winner)._replace(imputes=imputes),
            max_bytes=settings.max_bytes,
        )
        best.amend(expansion=expansion)
        description = winner.in_words(best) + (expansion.in_words() if expansion else "")
        if settings.max_bytes is not None:
            description += f", in {counted(table_bytes(best), 'byte')}"
        describe(best, trials.training.data, trials.card(description, measure))
        self._hold_best(best)
        return trials

    def fitted_model(self) -> Model:
        if not self._is_fitted:
            raise self._not_fitted()
        return cast(Model, self.best_.fitted_model())

    def amend(self, **parts: Any) -> None:
        self.best_.amend(**parts)
        self._hold_best(self.best_)

    def update(self, chunks: Iterable[Dataset], before: Sequence[Any] = ()) -> None:
        """A winner that keeps its rows is chosen again. Any other keeps its score."""
        if self._model.expansion and self._model.expansion.texts:
            raise CentroidsimError(
                "a model that has learned from text cannot be updated", FIT_AGAIN
            )
        if isinstance(self._model.memory, Neighbors):
            return super().update(chunks, before)
        self.best_.update(chunks, before)

    def set_source(self, source: Schema) -> None:
        self.best_.set_source(source)
        self._columns = self.best_.fitted_columns()

    @property
    def _model(self) -> Model:  # type: ignore[override]
        return cast(Model, self.best_.fitted_model())

    def _settings(self, rows: int, is_amounts: bool) -> Settings:
        settings = Settings.among(self.get_params())
        check_choice("weights", self.weights, WEIGHTS)
        check_choice("model", self.model, ("auto", KNN) if is_amounts else ("auto", CENTROID, KNN))
        if not is_amounts:
            check_choice("scoring", settings.scoring, ("accuracy", "balanced"))
        settings = settings._replace(
            model=None if self.model == "auto" else self.model,
            n_neighbors=None
            if self.n_neighbors is None
            else check_count("n_neighbors", self.n_neighbors, rows=rows),
            max_bytes=None if self.max_bytes is None else check_count("max_bytes", self.max_bytes),
        )
        settings._replace(weights=None).check(is_amounts)
        return settings

    def _hold_best(self, best: Any) -> None:
        description, _, score, baseline = best.fitted_model().card[:4]
        self._set_fitted(
            best.fitted_columns(),
            best_=best,
            description_=description,
            score_=score,
            baseline_=baseline,
        )

    def _state(self) -> Record:
        return Record(best=self.best_)

    def _restore(self, columns: Columns, state: Record, metric: str | Metric | None) -> None:
        best = state["best"]
        require(isinstance(best, Predictor) and best._role == self._role, "bad model")
        require(
            columns.are_those_of(best.fitted_columns()) and best.fitted_model().calibration,
            "bad model",
        )
        card = best.fitted_model().card
        require(card and not card.has_steps and None not in card[:4], "bad model")
        self._hold_best(best)


class AutoClassifier(Auto, ProbabilisticClassifier):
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
        ordered: bool = False,
        text: Any = (),
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.model = model
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.scoring = scoring
        self.max_bytes = max_bytes
        self.ordered = ordered
        self.text = text
        self.random_state = random_state
        self.n_jobs = n_jobs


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
        ordered: bool = False,
        text: Any = (),
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.model = model
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.max_bytes = max_bytes
        self.ordered = ordered
        self.text = text
        self.random_state = random_state
        self.n_jobs = n_jobs


def auto_for(settings: Settings, is_amounts: bool) -> Auto:
    """The unfitted model that chooses among all that some settings leave open."""
    settings.check(is_amounts)
    auto = AutoRegressor() if is_amounts else AutoClassifier()
    given = settings._replace(model=settings.model or (KNN if settings.weights else None))._asdict()
    params = {name: given[name] for name in auto.get_params() if given.get(name) is not None}
    return auto.set_params(**{**params, "random_state": settings.random_state})
