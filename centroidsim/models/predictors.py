"""What the models that predict share: classifiers, regressors and clusterers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple, Tuple, TypeVar, cast

from ..data.arrays import Labels, is_array, labels_array, values_array
from ..data.cells import ANY, Row, all_finite
from ..data.checks import check_query, check_table
from ..data.columns import Columns, pick
from ..data.dataset import Dataset
from ..data.labels import accuracy, check_overlap, r_squared
from ..data.schema import Schema
from ..data.weights import weighted
from ..errors import CentroidsimError, check_positions, require
from ..metrics import Distance, Metric, resolve
from ..reading.tasks import amounts_for
from ..space import Space, rows_with_values, space_without_y, spread
from ..support.parallel import in_batches
from .base import Model
from .records import Record

if TYPE_CHECKING:
    from .reasons import Explanation

T = TypeVar("T")

Answer = Tuple[Any, float]
"""A prediction, and the distance to the centre or row that it rests on."""

NO_ANSWER: Answer = None, inf


class Answers(NamedTuple):
    """A list for each thing that is known about some rows' predictions.

    A confidence is the chance that a class is right. `lows` and `highs` give a range that holds the
    true number nine times in ten. They are None unless the model was tested on held-out rows.
    """

    predictions: list[Any]
    distances: list[float]
    confidences: list[float | None] | None = None
    lows: list[float | None] | None = None
    highs: list[float | None] | None = None


class Predictor(Model):
    """A model that answers a row by what is nearest to it."""

    _space: Space

    def predict(self, X: Any) -> list[Any]:
        """The prediction for each row. It is None for a row that has no value at all."""
        found = self._predict(X)
        if not is_array(X):
            return found
        return cast(
            "list[Any]", (values_array if self._role == "regressor" else labels_array)(found)
        )

    def _predict(self, X: Any) -> list[Any]:
        return [prediction for prediction, _ in self.predict_with_distance(X)]

    def predict_one(self, x: Any) -> Any:
        """The prediction for one row."""
        point = self._fitted_space().point(x)
        return None if point is None else self._answer(point)[0]

    def predict_with_distance(self, X: Any) -> list[Answer]:
        """Each row's prediction, with the distance to the centre or row that it rests on."""
        return self._for_each_row(X, self._answer, NO_ANSWER)

    @property
    def metric_(self) -> Metric:
        """The metric that the model measures with, after any fitting."""
        named = self._space.named
        return cast(Metric, named.owner or named)

    def answers(self, X: Any) -> Answers:
        """The predictions for some rows, with their distances and what is known of their worth."""
        predictions, distances = map(list, zip(*self.predict_with_distance(X)))
        return Answers(predictions, distances, self._confidences(predictions))

    def explain(self, x: Any) -> Explanation:
        """The prediction for one row, with the columns that decided it."""
        found = self.explain_all(check_query(x, self.fitted_columns(), ANY))[0]
        if found is None:
            raise CentroidsimError("the row gets no prediction, so there is nothing to explain")
        return found

    def explain_all(self, X: Any) -> list[Explanation | None]:
        """The explanation of each row, or None for one that gets no prediction."""
        data = check_table(X, self.fitted_columns(), ANY, no_copy=True)
        answers = self.answers(data)
        rows = [at for at, prediction in enumerate(answers.predictions) if prediction is not None]
        found = self.reasons(data.share(rows), pick(answers.predictions, rows)) if rows else []
        if answers.confidences:
            found = [e._replace(confidence=answers.confidences[at]) for e, at in zip(found, rows)]
        return spread(found, rows, len(data), None)

    def reasons(self, data: Dataset, predictions: list[Any]) -> list[Explanation]:
        """Why each of these checked rows got its prediction."""
        raise CentroidsimError(f"a {type(self).__name__} gives no reasons")

    def training_rows(self) -> Dataset | None:
        """The rows and labels that the model was fitted on, if it keeps them."""
        return None

    def categories(self) -> dict[int, list[str]]:
        if self._fitted_space().cells.numeric:
            return {}
        mapping = self._space.mapping
        found = categories_in(self._reference_rows())
        for feature in (*mapping.direct, *mapping.mixed) if mapping else ():
            listed = feature.arguments[0] if feature.kind == "table" else feature.arguments[:1]
            words = (
                [value for value in listed if type(value) is str]
                if feature.kind in ("table", "category")
                else []
            )
            if words:
                found[feature.column] = sorted({*found.get(feature.column, ()), *words})
        return found

    def _confidences(self, predictions: list[Any]) -> list[float | None] | None:
        return None

    def set_source(self, source: Schema) -> None:
        super().set_source(source)
        self._space.columns = self._columns

    def _for_each_row(self, X: Any, answer: Callable[[Row], T], otherwise: T) -> list[T]:
        space = self._fitted_space()
        data = space.table(X)
        rows = rows_with_values(data)
        points = space.points(data if len(rows) == len(data) else data.share(rows))
        return spread(self._for_points(points, answer), rows, len(data), otherwise)

    def _for_points(self, points: list[Row], answer: Callable[[Row], T]) -> list[T]:
        self._expect(len(points))
        return in_batches(answer, points, "predicting", getattr(self, "n_jobs", None))

    def _expect(self, queries: int) -> None:
        """Get ready for so many queries."""

    def _fitted_space(self) -> Space:
        try:
            return self._space
        except AttributeError:
            raise self._not_fitted() from None

    def _saved_params(self) -> Record:
        params, name = super()._saved_params(), self._space.named.name
        if name and resolve(params["metric"]).name != name:
            raise CentroidsimError("the metric was changed after fitting", "fit again, then save")
        return Record(params, metric=name or None)

    def _answer(self, point: Row) -> Answer:
        raise NotImplementedError

    def _reference_rows(self) -> list[Row]:
        """The centres or rows that queries are measured against."""
        raise NotImplementedError


class Classifier(Predictor):
    """A predictor that learns from labels."""

    _role = "classifier"
    _classes: list[Any]
    _precisions: dict[Any, float] | None = None

    @property
    def classes_(self) -> list[Any]:
        """The classes, in sorted order."""
        return cast("list[Any]", (labels_array if self._from_arrays else Labels)(self._classes))

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The share of the labelled rows that are predicted right."""
        data, labels, weights = weighted(
            check_table(X, self.fitted_columns(), ANY), y, sample_weight
        )
        check_overlap(labels, self._classes)
        return accuracy(labels, self.predict(data), weights)

    def set_precisions(self, precisions: Sequence[float]) -> None:
        """Record how often each of `classes_` was right on held-out rows, as its confidence."""
        require(len(precisions) == len(self._classes) and all_finite(precisions), "bad precisions")
        self._precisions = dict(zip(self._classes, precisions))

    def to_record(self) -> Record:
        record, known = super().to_record(), self._precisions
        if known and known.keys() == set(self._classes):
            record["precisions"] = [known[label] for label in self._classes]
        return record

    @classmethod
    def from_record(cls, record: Record, metric: str | Metric | None = None) -> Any:
        model = super().from_record(record, metric)
        if "precisions" in record:
            model.set_precisions(record["precisions"])
        return model

    def _confidences(self, predictions: list[Any]) -> list[float | None] | None:
        return list(map(self._precisions.get, predictions)) if self._precisions else None


class Regressor(Predictor):
    """A predictor whose labels are amounts."""

    _role = "regressor"

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """R squared: 1 for perfect predictions, and 0 for those no better than the labels' mean."""
        data = check_table(X, self.fitted_columns(), ANY)
        data, amounts, weights = weighted(data, amounts_for(data, y), sample_weight)
        return r_squared(amounts, self.predict(data), weights)


class Clusterer(Predictor):
    """A predictor that finds its own groups. A row with no value at all is in none of them."""

    _role = "clusterer"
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

    @staticmethod
    def _to_cluster(data: Dataset, metric: Distance) -> tuple[Space, Sequence[int], list[Row]]:
        """The space of a checked table, and the numbers and points of its rows that have values."""
        rows, space = rows_with_values(data), space_without_y(data, metric).forget_rows()
        if not rows:
            raise CentroidsimError("no row has any value")
        return space, rows, space.points(data if len(rows) == len(data) else data.share(rows))

    def _saved_space(self, columns: Columns, state: Record) -> Space:
        require("fill" in state or "mapping" in state, "nothing says how to fill a gap")
        return Space.from_data(state, resolve(self.get_params()["metric"]), columns)


def categories_in(rows: Sequence[Row]) -> dict[int, list[str]]:
    """The values in each column of text, by position."""
    columns = enumerate(set(column) - {None} for column in zip(*rows))
    return {at: sorted(column) for at, column in columns if set(map(type, column)) == {str}}


def saved_categories(pairs: Any, width: int) -> dict[int, list[str]]:
    """A checked copy of what `categories_in` gave, from the pairs in which it was saved."""
    categories = {at: list(map(str, values)) for at, values in pairs}
    check_positions(list(categories), width)
    return categories
