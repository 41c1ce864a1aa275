"""What all models share: parameters, fitted columns, and the tags that scikit-learn asks for."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from ..cells import ANY, Row
from ..columns import Columns
from ..dataset import Dataset, admit, admit_labels, admit_query
from ..errors import CentroidsimError, brief, listing
from ..labels import accuracy
from ..metrics import Distance
from ..progress import tracked

M = TypeVar("M", bound="Model")

Answer = tuple[Any, float]
"""A prediction, and the distance to the centre or row that it rests on."""


class Model:
    """A constructor only stores its arguments; `fit` checks them.

    Fitting replaces attributes and never changes one in place. It does so last, through `_learn`,
    so a fit that fails changes nothing.
    """

    _role: str | None = None
    _columns: Columns
    n_features_in_: int
    feature_names_in_: list[str] | None
    source_: dict[str, Any]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments."""
        code = type(self).__init__.__code__
        names = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
        return {name: getattr(self, name) for name in names}

    def set_params(self: M, **params: Any) -> M:
        """Change constructor arguments. Fit again afterwards."""
        self._check_param_names(params)
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        params = ", ".join(f"{name}={brief(value)}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({params})"

    def __sklearn_is_fitted__(self) -> bool:
        return self._is_fitted

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type=None if self._role == "transformer" else self._role,
            target_tags=TargetTags(required=self._role == "classifier"),
            classifier_tags=ClassifierTags() if self._role == "classifier" else None,
            transformer_tags=TransformerTags() if self._role == "transformer" else None,
        )

    @property
    def _is_fitted(self) -> bool:
        return "_columns" in vars(self)

    def _fitted_columns(self) -> Columns:
        try:
            return self._columns
        except AttributeError:
            name = type(self).__name__
            raise CentroidsimError(f"this {name} is not fitted yet; call fit first") from None

    def _learn(self: M, columns: Columns, **state: Any) -> M:
        vars(self).pop("source_", None)
        vars(self).update(
            state,
            _columns=columns,
            n_features_in_=columns.width,
            feature_names_in_=columns.names and list(columns.names),
        )
        return self

    def _check_param_names(self, params: dict[str, Any]) -> None:
        known = self.get_params()
        for name in params.keys() - known.keys():
            raise CentroidsimError(
                f"{type(self).__name__} has no parameter {name!r}; it has {listing(known)}"
            )


class Predictor(Model):
    """A model that answers a row by what is nearest to it."""

    _metric: Distance

    def predict(self, X: Any) -> list[Any]:
        """The prediction for each row."""
        return [prediction for prediction, _ in self.predict_with_distance(X)]

    def predict_one(self, x: Any) -> Any:
        """The prediction for one row."""
        return self._answer(admit_query(x, self._fitted_columns(), self._metric.cells))[0]

    def predict_with_distance(self, X: Any) -> list[Answer]:
        """Each row's prediction, with the distance to the centre or row that it rests on."""
        return list(map(self._answer, tracked(self._queries(X).X, "predicting")))

    def _queries(self, X: Any) -> Dataset:
        return admit(X, self._fitted_columns(), self._metric.cells, borrow=True)

    def _answer(self, row: Row) -> Answer:
        raise NotImplementedError

    def _reference_rows(self) -> list[Row]:
        """The centres or rows that queries are measured against."""
        raise NotImplementedError


class Classifier(Predictor):
    """A predictor that learns from labels."""

    _role = "classifier"

    def score(self, X: Any, y: Any = None) -> float:
        """The share of rows that are predicted right."""
        data = self._queries(X)
        return accuracy(admit_labels(data, y), self.predict(data))


class Clusterer(Predictor):
    """A predictor that finds its own groups."""

    _role = "clusterer"
    labels_: list[int]
    fit: Callable[..., Clusterer]

    def fit_predict(self, X: Any, y: Any = None) -> list[int]:
        """Fit, and give each row's cluster."""
        return list(self.fit(X).labels_)


class Transformer(Model):
    """A model that rewrites rows. Given a Dataset it gives a Dataset, and otherwise lists."""

    _role = "transformer"

    def fit(self: M, X: Any, y: Any = None) -> M:
        """Learn from these rows alone. `y` is ignored."""
        fresh: Any = type(self)(**self.get_params())
        vars(self).update(vars(fresh.partial_fit(X)))
        return self._learn(self._columns)

    def transform(self, X: Any) -> Any:
        """The rewritten rows."""
        data = admit(X, self._fitted_columns(), ANY, borrow=True)
        return self._like(X, data, self._rewrite(data), self._names_out(data.feature_names))

    def transform_one(self, x: Any) -> Row:
        """One rewritten row."""
        row = admit_query(x, self._fitted_columns(), ANY)
        return self._rewrite(Dataset.trusted([row]))[0]

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit, then transform the same rows."""
        data = admit(X, cells=ANY)
        result = self.fit(data).transform(data)
        return result if isinstance(X, Dataset) else result.X

    def get_feature_names_out(self, input_features: Any = None) -> list[str]:
        """The names of the new columns. Columns with no name are called x0, x1 and so on."""
        columns = self._fitted_columns()
        names = columns.names if input_features is None else list(input_features)
        return self._names_out(names or [f"x{at}" for at in range(columns.width)]) or []

    def _rewrite(self, data: Dataset) -> list[Row]:
        raise NotImplementedError

    def _width_out(self) -> int:
        return self._columns.width

    def _names_out(self, names: list[str] | None) -> list[str] | None:
        return names and list(names)

    @staticmethod
    def _like(X: Any, data: Dataset, rows: list[Row], names: list[str] | None) -> Any:
        return data.copy_with(rows, names) if isinstance(X, Dataset) else rows


def clone(model: Any) -> Any:
    """An unfitted model with the same parameters."""
    params = model.get_params(deep=False)
    if "steps" in params:
        params["steps"] = [(name, clone(step)) for name, step in params["steps"]]
    return type(model)(**params)


def holds_numbers(column: Iterable[Any]) -> bool:
    """Whether any cell is a number. One stray word must not turn a column into text."""
    return any(hasattr(kind, "__float__") for kind in set(map(type, column)))
