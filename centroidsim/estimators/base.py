"""What all estimators share: parameters, fitted columns, and scikit-learn's tags."""

import sys
from _thread import allocate_lock
from collections.abc import Callable, Iterable, Sequence
from types import CodeType
from typing import Any, Self

lazy from sklearn.utils import (
    ClassifierTags,
    InputTags,
    RegressorTags,
    Tags,
    TargetTags,
    TransformerTags,
)

from ..data.cells import Row
from ..data.columns import Columns
from ..data.dataset import Dataset
from ..data.rows import check_names
from ..data.schema import Schema
from ..errors import CentroidsimError, brief, check_count, listing
from ..metrics import Metric
from ..support.records import Record
lazy from ..support.randomness import is_random_state

# Adding rows reads a model's state and then replaces it, so two threads must take turns. The rows
# are read before the lock is taken, because a user's iterator may itself use a model.
UPDATING = allocate_lock()
FIT_AGAIN = "fit it again on all the files"


class Estimator:
    """A constructor only stores its arguments; `fit` checks them.

    Fitting replaces attributes and never changes one in place. It does so last, through
    `_set_fitted`, so a fit that fails changes nothing.

    An estimator is saved and loaded through `to_record` and `from_record`. A subclass adds what it
    has learned through `_state` and `_restore`.
    """

    _role: str | None = None
    _from_arrays = False
    _columns: Columns
    n_features_in_: int
    feature_names_in_: list[str] | None

    def __new__(cls, *args: Any, **params: Any) -> Self:
        if "k" in params and "k" not in (names := _parameters_of(cls)):
            for name in {"n_neighbors", "n_clusters"}.intersection(names):
                raise TypeError(f"{cls.__name__} calls k {name}; write {name}={brief(params['k'])}")
        return super().__new__(cls)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments."""
        return {name: getattr(self, name) for name in _parameters_of(type(self))}

    def set_params(self, **params: Any) -> Self:
        """Change constructor arguments. Fit again afterwards."""
        self._check_param_names(params)
        vars(self).update(params)
        return self

    def fitted_columns(self) -> Columns:
        """The columns that the model was fitted on."""
        try:
            return self._columns
        except AttributeError:
            raise self._not_fitted() from None

    @property
    def source_(self) -> Record | None:
        """How the file that the model was fitted on was written, or None if there was no file."""
        source = self.fitted_columns().source if self._is_fitted else None
        return source and source.to_record()

    def set_source(self, source: Schema) -> None:
        """Record the file that the model was fitted on."""
        self._columns = self.fitted_columns()._replace(source=source)

    def note_arrays(self, given: bool) -> None:
        """Record whether the model was fitted on arrays, so that it shows its labels as one."""
        self._from_arrays = given

    def categories(self) -> dict[int, list[str]]:
        """The values that the model has seen in each column of text, by position."""
        return {}

    def update(self, chunks: Iterable[Dataset], before: Sequence[Any] = ()) -> None:
        """Learn from more rows, which first pass through the transformers `before` this one."""
        raise CentroidsimError(f"a {type(self).__name__} cannot be updated", FIT_AGAIN)

    def to_record(self) -> Record:
        """The parameters and all that was learned, as plain data."""
        columns = self.fitted_columns()
        return Record(
            params=self._saved_params(),
            width=columns.width,
            names=columns.names,
            state=self._state(),
        )

    @classmethod
    def from_record(cls, record: Record, metric: str | Metric | None = None) -> Self:
        """The model that wrote a record, which is checked. `metric` is the user's own, if any."""
        width = check_count("width", record["width"], rows=10**7)
        names = None if record["names"] is None else check_names(record["names"], width)
        model = cls(**record["params"])
        model._restore(Columns(width, names), record["state"], metric)
        return model

    def __repr__(self) -> str:
        params = ", ".join(f"{name}={brief(value)}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({params})"

    def __sklearn_is_fitted__(self) -> bool:
        return self._is_fitted

    def __sklearn_tags__(self) -> Any:
        return Tags(
            input_tags=InputTags(allow_nan=True),
            estimator_type=None if self._role == "transformer" else self._role,
            target_tags=TargetTags(required=self._role in ("classifier", "regressor")),
            regressor_tags=RegressorTags() if self._role == "regressor" else None,
            classifier_tags=ClassifierTags() if self._role == "classifier" else None,
            transformer_tags=TransformerTags() if self._role == "transformer" else None,
        )

    @property
    def _is_fitted(self) -> bool:
        return "_columns" in vars(self)

    def _not_fitted(self) -> CentroidsimError:
        kind: Callable[..., CentroidsimError] = CentroidsimError
        call = "fit(X, y)" if self._role in ("classifier", "regressor") else "fit(X)"
        # scikit-learn knows an unfitted model only by its own error.
        if theirs := getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", None):
            kind = type("NotFittedError", (CentroidsimError, theirs), {})
        return kind(f"this {type(self).__name__} is not fitted yet", f"first call model.{call}")

    def _saved_params(self) -> Record:
        params = Record(self.get_params())
        # How many processes to use is a matter for the machine that loads the model.
        params.pop("n_jobs", None)
        if is_random_state(params.get("random_state")):
            params["random_state"] = None
        return params

    def _state(self) -> Record:
        raise NotImplementedError

    def _restore(self, columns: Columns, state: Record, metric: str | Metric | None) -> None:
        raise NotImplementedError

    def _set_fitted(self, columns: Columns, **state: Any) -> Self:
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


def _parameters_of(kind: Any) -> tuple[str, ...]:
    code: CodeType = kind.__init__.__code__
    return code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]


def clone[M: Estimator](model: M) -> M:
    """An unfitted model with the same parameters."""
    params = model.get_params(deep=False)
    if "steps" in params:
        params["steps"] = [
            (name, clone(step) if hasattr(step, "get_params") else step)
            for name, step in params["steps"]
        ]
    return type(model)(**params)


def through[Rows: (Dataset, list[Any])](steps: Sequence[Any], data: Rows) -> Rows:
    """The rows after these fitted transformers."""
    for step in steps:
        data = step.transform(data)
    return data


def undone(steps: Sequence[Any], row: Row) -> Row:
    """The row, in the user's own columns, from which these transformers would make this one."""
    for step in reversed(steps):
        row = step.undo(row)
    return row
