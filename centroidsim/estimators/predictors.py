"""What the estimators that predict share. Each hands its questions to the model that it holds."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Self, cast

from ..averages import present
from ..core.heads import Answers, Average, Nearest, Vote
from ..core.memory import Neighbors, group_code
from ..core.model import Model
from ..data.arrays import Labels, is_array, labels_array, values_array, values_in_kind
from ..data.cells import ANY, AS_WRITTEN
from ..data.checks import check_query, check_table, rows_with_values
from ..data.columns import Columns
from ..data.dataset import Dataset
from ..data.labels import accuracy, check_overlap, r_squared
from ..data.schema import Schema
from ..data.target import AMOUNTS, CLASSES
from ..errors import CentroidsimError, check_positions, require
from ..features.catalog import is_builtin_name, resolve, saved_metric
from ..features.space import Space
from ..metrics import Distance, Metric
from ..reading.tasks import with_target
from ..support.records import Record
from .base import FIT_AGAIN, Estimator, through, undone
lazy from ..core.reasons import Explanation, with_units
lazy from ..support.randomness import generator


class Predictor(Estimator):
    """An estimator that answers a row by what is nearest to it. `_heads` are those it may have."""

    n_jobs: int | None = None
    _model: Model
    _heads: tuple[type, ...] = ()

    def fitted_model(self) -> Model:
        """The model, with any parameters that act at once as they now stand."""
        try:
            return self._model
        except AttributeError:
            raise self._not_fitted() from None

    def hold(self, model: Model, **state: Any) -> Self:
        """Take this model as the one that was learned."""
        return self._set_fitted(model.columns, _model=model, **state)

    def amend(self, **parts: Any) -> None:
        """Replace some parts of the model, such as its calibration."""
        self.hold(self.fitted_model().replace(**parts))

    def predict(self, X: Any) -> list[Any]:
        """The prediction for each row. It is None for a row that has no value at all."""
        found = self.fitted_model().predict(self._table(X), self.n_jobs)
        as_array = values_array if self._role == "regressor" else labels_array
        return cast("list[Any]", as_array(found)) if is_array(X) else found

    def predict_one(self, x: Any) -> Any:
        """The prediction for one row."""
        return self.fitted_model().predict_one(x)

    def predict_with_distance(self, X: Any) -> list[tuple[Any, float]]:
        """Each row's prediction, with the distance to the centre or row that it rests on."""
        found = self.fitted_model().outcome(self._table(X), n_jobs=self.n_jobs)
        return list(zip(found.predictions, found.distances))

    def answers(self, X: Any, *, chance_of: Any = None) -> Answers:
        """The predictions for some rows, with their distances and what is known of their worth.

        `chance_of` names a class, whose chance in each row is then given too.
        """
        return self.fitted_model().answers(self._table(X), self.n_jobs, chance_of)

    def explain(self, x: Any) -> Explanation:
        """The prediction for one row, with the columns that decided it."""
        return explanation_of(self, x)

    def explain_all(self, X: Any, *, chance_of: Any = None) -> list[Explanation | None]:
        """The explanation of each row, or None for one that gets no prediction.

        `chance_of` names a class, and the explanations then say what speaks for that one.
        """
        written = check_table(X, self.fitted_columns(), AS_WRITTEN)
        return with_units(self.fitted_model().explain(written, self.n_jobs, chance_of), written)

    @property
    def metric_(self) -> Metric:
        """The metric that the model measures with, after any fitting."""
        named = self._model.space.named
        return cast(Metric, named.owner or named)

    def training_rows(self, before: Sequence[Any] = ()) -> Dataset | None:
        """The rows that the model keeps, if it does, as they were `before` any transformers."""
        model = self.fitted_model()
        memory, columns = (
            model.memory,
            before[0].fitted_columns() if before else model.space.columns,
        )
        if not isinstance(memory, Neighbors):
            return None
        rows = [undone(before, row) for row in memory.rows] if before else memory.data.X
        return memory.data.replace(X=rows, feature_names=columns.names, source=columns.source)

    def update(self, chunks: Iterable[Dataset], before: Sequence[Any] = ()) -> None:
        """A model that keeps its rows is fitted again on them and the new ones."""
        old = self.fitted_model()
        if old.expansion:
            # The rows are kept as they were parsed, so the new ones must be parsed in the same way.
            chunks, before = map(old.table, map(partial(through, before), chunks)), ()
        kept = self.training_rows(before)
        if kept is None:
            return super().update(chunks)
        data = _with_new_rows(kept, chunks)
        for step in before:
            data = step.fit_transform(data)
        new = cast(Any, self).fit(data).fitted_model()
        self.amend(
            calibration=new.calibration or old.calibration,
            max_bytes=old.max_bytes,
            expansion=old.expansion,
            card=new.card or old.card,
        )

    def categories(self) -> dict[int, list[str]]:
        model = self.fitted_model()
        if not (expansion := model.expansion):
            return model.categories
        found = {expansion.sources[at]: words for at, words in model.categories.items()}
        return {at: words for at, words in found.items() if at not in expansion.parsers}

    def set_source(self, source: Schema) -> None:
        super().set_source(source)
        if expansion := self._model.expansion:
            self.amend(expansion=(expansion := expansion.for_columns(self._columns)))
        self._model.space.columns = expansion.inner if expansion else self._columns

    def _table(self, X: Any) -> Dataset:
        return self.fitted_model().table(X)

    def _saved_params(self) -> Record:
        params, named = super()._saved_params(), self.fitted_model().space.named
        if "metric" in params:
            if named.name and resolve(params["metric"]).name != named.name:
                raise CentroidsimError(
                    "the metric was changed after fitting", "fit again, then save"
                )
            params["metric"] = named.name or None
        return params

    def _state(self) -> Record:
        return Record(model=self.fitted_model().to_record())

    def _restore(self, columns: Columns, state: Record, metric: str | Metric | None) -> None:
        model = Model.from_record(state["model"], columns, metric)
        require(isinstance(model.head, self._heads), "the model is of another kind")
        if "metric" in (params := self.get_params()):
            named = model.space.named
            require(params["metric"] == (named.name or None), "the model has another metric")
            # The metric of a reduced model has no name by which it could be learned again.
            is_nameless = named.mapping and not is_builtin_name(named.name)
            self.set_params(metric=named if is_nameless else saved_metric(params["metric"], metric))
        self.hold(model).fitted_model()


class Classifier(Predictor):
    """A predictor that learns from labels."""

    _role = "classifier"

    @property
    def classes_(self) -> list[Any]:
        """The classes, in sorted order."""
        return cast("list[Any]", (labels_array if self._from_arrays else Labels)(self._classes))

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The share of the labelled rows that are predicted right."""
        data, target = with_target(
            check_table(X, self.fitted_columns(), ANY), y, CLASSES, sample_weight
        )
        check_overlap(target.values, self._classes)
        return accuracy(target.values, self.predict(data), target.weights)

    @property
    def _classes(self) -> list[Any]:
        return list(cast("Nearest | Vote", self._model.head).classes)


class ProbabilisticClassifier(Classifier):
    """A classifier whose classes each get a share."""

    @values_in_kind
    def predict_proba(self, X: Any) -> list[list[float]]:
        """For each row, each class's share, in the order of `classes_`."""
        return self.fitted_model().chances(self._table(X), self.n_jobs)


class Regressor(Predictor):
    """A predictor whose labels are amounts."""

    _role = "regressor"
    _heads = (Average,)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """R squared: 1 for perfect predictions, and 0 for those no better than the labels' mean."""
        data, target = with_target(
            check_table(X, self.fitted_columns(), ANY), y, AMOUNTS, sample_weight
        )
        return r_squared(target.values, self.predict(data), target.weights)


class Clusterer(Predictor):
    """A predictor that finds its own groups. A row with no value at all is in none of them."""

    _role = "clusterer"
    _heads = (Nearest,)
    _clusters: list[Any]
    fit: Callable[..., Clusterer]

    @property
    def labels_(self) -> list[Any]:
        """The cluster of each training row."""
        return (
            cast("list[Any]", labels_array(self._clusters)) if self._from_arrays else self._clusters
        )

    def fit_predict(self, X: Any, y: Any = None, sample_weight: Any = None) -> list[Any]:
        """Fit, and give each row's cluster."""
        return self.fit(X, sample_weight=sample_weight).labels_.copy()

    def explain_all(self, X: Any, *, chance_of: Any = None) -> list[Explanation | None]:
        raise CentroidsimError(f"a {type(self).__name__} gives no reasons")

    @staticmethod
    def _to_cluster(data: Dataset, metric: Distance) -> tuple[Space, Sequence[int]]:
        """The space of a checked table, and the numbers of its rows that have values."""
        rows, space = rows_with_values(data), Space.of(data, metric).forget_rows()
        if not rows:
            raise CentroidsimError("no row has any value")
        return space, rows

    def _state(self) -> Record:
        return Record(super()._state(), labels=self._clusters)

    def _restore(self, columns: Columns, state: Record, metric: str | Metric | None) -> None:
        super()._restore(columns, state, metric)
        self._clusters = list(state["labels"])
        check_positions(present(self._clusters), len(self._clusters), least=-1)


class _Chosen(Predictor):
    """Holds a model that has no class of its own, such as a reduced one. It has no `fit`."""

    def __init__(self) -> None:
        pass

    def update(self, chunks: Iterable[Dataset], before: Sequence[Any] = ()) -> None:
        raise CentroidsimError(
            "a model that was reduced to a few averages or directions cannot be updated", FIT_AGAIN
        )


class FittedClassifier(_Chosen, ProbabilisticClassifier):
    """The `best_` of an `AutoClassifier`, where no other class describes it."""

    _heads = Nearest, Vote


class FittedRegressor(_Chosen, Regressor):
    """The `best_` of an `AutoRegressor`, where no other class describes it."""


def _with_new_rows(kept: Dataset, chunks: Iterable[Dataset]) -> Dataset:
    """The rows that a model keeps, and as large a share of the new ones as those are of theirs."""
    parts, random = [kept], generator(0)
    for chunk in chunks:
        rows = [row for row in range(len(chunk)) if random.random() < kept.sampled_share]
        parts.append(chunk.only(rows))
    if kept.newest_first:
        parts.append(parts.pop(0))

    def joined(name: str) -> list[Any]:
        return [x for part in parts for x in getattr(part, name) or [None] * len(part)]

    return kept.replace(
        X=joined("X"),
        y=kept.y and joined("y"),
        names=kept.names and joined("names"),
        groups=kept.groups and list(map(group_code, joined("groups"))),
        row_numbers=None,
    )


def holder_of(model: Model) -> Predictor:
    """An estimator that answers with this model."""
    return (FittedRegressor() if isinstance(model.head, Average) else FittedClassifier()).hold(
        model
    )


def explanation_of(estimator: Any, x: Any) -> Explanation:
    """`explain_all` for one row, which must get a prediction."""
    found: Explanation | None = estimator.explain_all(
        check_query(x, estimator.fitted_columns(), AS_WRITTEN)
    )[0]
    if found is None:
        raise CentroidsimError("the row gets no prediction, so there is nothing to explain")
    return found
