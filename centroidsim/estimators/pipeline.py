"""Transformers and a model, used as one."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast
lazy from inspect import signature

from ..core.model import Model
from ..data.arrays import is_array, labels_array, refuse_swapped, values_array
from ..data.cells import ANY, AS_WRITTEN, RECORDINGS, CellRule
from ..data.checks import as_dataset, check_table, rows_for
from ..data.columns import Columns, pick
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..data.schema import Schema
from ..errors import CentroidsimError, brief, listing, require
from ..features.catalog import resolve
from ..metrics import Metric
from ..support.records import Record
from .base import Estimator, undone
from .predictors import Predictor, Regressor, explanation_of
from .windowing import WindowFeatures
lazy from ..core.reasons import with_units
lazy from .merging import merged_steps

_FOR_VALUES = "decision_function", "predict_proba", "score_samples", "transform"
_FOR_ROWS = "answers", "predict", "predict_with_distance", "score", *_FOR_VALUES
_FOR_ONE_ROW = "predict_one", "distances", "transform_one"
_FOR_FITTING = "fit_predict", "fit_transform"


class Pipeline(Estimator):
    """`steps` is a list of (name, step). It has the last step's predicting and scoring methods.

    A step's parameters are set as `name__parameter`. A step that is "passthrough" does nothing.
    """

    def __init__(self, steps: list[tuple[str, Any]]) -> None:
        self.steps = steps

    def __repr__(self) -> str:
        return f"make_pipeline({', '.join(repr(step) for _, step in self.steps)})"

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, index: int | str | slice) -> Any:
        """A step by its position or name, or a pipeline that shares a slice of the steps."""
        if isinstance(index, slice):
            return Pipeline(self.steps[index])
        return self.named_steps[index] if isinstance(index, str) else self.steps[index][1]

    def __getattr__(self, name: str) -> Any:
        # Forwarding here, and not by methods, lets `hasattr` tell what the last step can do.
        if name in ("feature_names_in_", "n_features_in_"):
            return getattr(self._working[0], name)
        if name.endswith("_") and not name.startswith("_"):
            return getattr(self._working[-1], name)
        for names, forward in (
            (_FOR_ROWS, self._on_rows),
            (_FOR_ONE_ROW, self._on_one_row),
            (_FOR_FITTING, self._fit_with),
        ):
            if name in names and hasattr(self._working[-1], name):
                return _as_method(name, forward)
        raise AttributeError(f"this pipeline has no {name!r}")

    def __sklearn_tags__(self) -> Any:
        return self._working[-1].__sklearn_tags__()

    @property
    def named_steps(self) -> dict[str, Any]:
        """The steps by name."""
        return dict(self.steps)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """`steps` and, with `deep`, each step and each of its parameters."""
        params: dict[str, Any] = {"steps": self.steps}
        for name, step in self.steps if deep else ():
            inner = step.get_params() if hasattr(step, "get_params") else {}
            params.update({name: step, **{f"{name}__{key}": inner[key] for key in inner}})
        return params

    def set_params(self, **params: Any) -> Pipeline:
        """Replace steps, or change their parameters."""
        changed = Pipeline(params.pop("steps", self.steps))
        if params:
            changed.steps = [(name, params.pop(name, step)) for name, step in changed.steps]
        changed._check_param_names(params)
        self.steps = changed.steps
        for key, value in params.items():
            name, _, parameter = key.partition("__")
            self.named_steps[name].set_params(**{parameter: value})
        return self

    def fit(self, X: Any, y: Any = None, **weights: Any) -> Pipeline:
        """Fit each step on what the one before it gives.

        `sample_weight` goes to every step that takes it, and `name__sample_weight` to one.
        """
        refuse_swapped(X, y)
        self._fit_with("fit", X, y, **weights)
        return self

    def merge(self, other: Pipeline) -> Pipeline:
        """A new scaler and nearest centroid, as if they had been fitted on the rows of both."""
        if not isinstance(other, Pipeline):
            raise CentroidsimError(f"merge needs another pipeline; got {brief(other)}")
        return make_pipeline(*merged_steps(self._own_steps(), other._own_steps()))

    def update(self, chunks: Iterable[Dataset], before: Sequence[Any] = ()) -> None:
        *steps, last = self._own_steps()
        last.update(chunks, steps)

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """The names of the columns that `transform` gives."""
        for step in self._working:
            input_features = step.get_feature_names_out(input_features)
        return input_features

    def fitted_columns(self) -> Columns:
        columns: Columns = self._own_steps()[0].fitted_columns()
        return columns

    @property
    def source_(self) -> Record | None:
        return getattr(self._working[0], "source_", None)

    def set_source(self, source: Schema) -> None:
        self._working[0].set_source(source)

    def note_arrays(self, given: bool) -> None:
        for step in self._working:
            if isinstance(step, Estimator):
                step.note_arrays(given)

    def categories(self) -> dict[int, list[str]]:
        return next(filter(None, (step.categories() for step in self._own_steps())), {})

    def explain(self, x: Any) -> Any:
        """The prediction for one row, with the user's own columns that decided it."""
        windows, rest = after_windows(self)
        return explanation_of(rest, windows.transform_one(x) if windows else x)

    def explain_all(self, X: Any, *, chance_of: Any = None) -> list[Any]:
        """The explanation of each row, or None for one that gets no prediction."""
        windows, rest = after_windows(self)
        if windows:
            return cast("list[Any]", rest.explain_all(windows.table(X), chance_of=chance_of))
        *steps, last = self._own_steps()

        rows = data = check_table(X, self.fitted_columns(), AS_WRITTEN)
        sources: Sequence[int] = range(len(data.X[0]))
        for step in steps:
            rows, sources = step.transform(rows), pick(sources, step.sources())
        found, titles = last.explain_all(rows, chance_of=chance_of), self.fitted_columns().titles()
        for at, reason in enumerate(found):
            if reason:
                parts = grouped(reason.margins, sources)
                found[at] = reason._replace(
                    titles=titles,
                    values=data.X[at],
                    details={sources[n]: words for n, words in reason.details.items()},
                    typical=undone(steps, reason.typical),
                    rival=reason.rival and undone(steps, reason.rival),
                    margins=[sum(parts.get(column, ())) for column in range(len(titles))],
                )
        if (card := last.fitted_model().card) and card.has_steps:
            found = list(map(card.compared, found))
        return with_units(found, data)

    def training_rows(self) -> Dataset | None:
        """The rows that the last step keeps, back in the user's own columns."""
        *steps, last = self._own_steps()
        return cast("Dataset | None", last.training_rows(steps))

    def to_record(self) -> Record:
        return Record(steps=list(map(list, self.steps)))

    @classmethod
    def from_record(cls, record: Record, metric: str | Metric | None = None) -> Pipeline:
        pipeline = cls([(str(name), step) for name, step in record["steps"]])
        _check_steps([step for _, step in pipeline.steps])
        flat = pipeline._own_steps()
        for before, after in itertools.pairwise(flat):
            width = len(before.get_feature_names_out())
            require(width == after.n_features_in_, "the steps do not fit together")
        if isinstance(flat[-1], Predictor) and (card := model_of(pipeline).card) and card.has_steps:
            width = after_windows(pipeline)[1].fitted_columns().width
            card.check(width, width)
        return pipeline

    @property
    def _working(self) -> list[Any]:
        """The steps that do something."""
        steps = [step for _, step in self.steps if not _is_passthrough(step)]
        return steps or [_Unchanged()]

    def _own_steps(self) -> list[Any]:
        steps = steps_of(self)
        for step in steps:
            require(
                isinstance(step, Estimator), f"the step {brief(step)} is not one of centroidsim's"
            )
        return steps

    @property
    def _is_fitted(self) -> bool:
        return hasattr(self._working[-1], "n_features_in_")

    def _fit_with(self, method: str, X: Any, y: Any = None, **weights: Any) -> Any:
        _check_steps([step for _, step in self.steps])
        steps, shares = self._working, self._shared_out(weights)
        before = [dict(vars(step)) for step in steps]
        try:
            is_ours = isinstance(steps[0], Estimator) and not after_windows(self)[0]
            data = rows_for(X, cells_of(self)) if is_ours else X
            labels = y if y is None or hasattr(y, "__len__") or is_array(y) else list(y)
            for step, share in zip(steps[:-1], shares):
                data = step.fit_transform(_input_for(step, data), labels, **share)
                if isinstance(step, WindowFeatures):
                    data = Dataset(data, None, step.get_feature_names_out())
            result = getattr(steps[-1], method)(_input_for(steps[-1], data), labels, **shares[-1])
        except BaseException:
            for step, state in zip(steps, before):
                step.__dict__ = state
            raise
        self.note_arrays(is_array(X) or is_array(y))
        return self._in_kind(method, X, result)

    def _shared_out(self, weights: dict[str, Any]) -> list[dict[str, Any]]:
        """The keyword arguments for the `fit` of each working step."""
        named = [pair for pair in self.steps if not _is_passthrough(pair[1])]
        keys = ["sample_weight", *(f"{name}__sample_weight" for name, _ in named)]
        for key in weights.keys() - set(keys):
            raise CentroidsimError(f"fit has no argument {brief(key)}; it has {listing(keys)}")
        shares = []
        for (name, step), key in zip(named, keys[1:]):
            found = weights.get(key, weights.get("sample_weight"))
            if found is None or _takes_weights(step):
                shares.append({} if found is None else {"sample_weight": found})
            elif key in weights or not hasattr(step, "transform"):
                raise CentroidsimError(f"the step {brief(name)} takes no sample_weight")
            else:
                shares.append({})
        return shares or [{}]

    def _on_rows(self, method: str, X: Any, *args: Any, **kwargs: Any) -> Any:
        if method == "score" and not args and isinstance(X, Dataset):
            kwargs.setdefault("y", X.y)
        windows, rest = after_windows(self)
        if windows and rest is not windows:
            return self._in_kind(
                method,
                X,
                getattr(rest, method)(_input_for(rest, windows.table(X)), *args, **kwargs),
            )
        *steps, last = self._working
        data = X
        for step in steps:
            data = step.transform(_input_for(step, data))
        result = getattr(last, method)(_input_for(last, data), *args, **kwargs)
        if method == "answers" and steps and (card := model_of(last).card) and card.has_steps:
            return card.flagged(result, described_rows(self, X))
        return self._in_kind(method, X, result)

    def _on_one_row(self, method: str, x: Any) -> Any:
        *steps, last = self._working
        for step in steps:
            x = step.transform_one(x) if hasattr(step, "transform_one") else step.transform([x])[0]
        return getattr(last, method)(x)

    def _in_kind(self, method: str, X: Any, result: Any) -> Any:
        """What the last step gave, as an array or a list if that is what `X` is."""
        if isinstance(result, Dataset) and not isinstance(X, Dataset):
            result = result.X
        if not is_array(X) or type(result) is not list or method == "predict_with_distance":
            return result
        is_labels = method in ("predict", "fit_predict") and not isinstance(
            steps_of(self)[-1], Regressor
        )
        return labels_array(result) if is_labels else values_array(result)


class _Unchanged:
    """Stands in for the steps of a pipeline in which all are "passthrough"."""

    def fit(self, X: Any, y: Any = None) -> _Unchanged:
        return self

    def transform(self, X: Any, y: Any = None) -> Any:
        return X

    fit_transform = transform_one = get_feature_names_out = transform


def make_pipeline(*steps: Any) -> Pipeline:
    """Join transformers and then a model. Each step is named for its class, in lower case.

    >>> from centroidsim import MinMaxScaler, NearestCentroid
    >>> model = make_pipeline(MinMaxScaler(), NearestCentroid())
    >>> model.fit([[1, 1000], [2, 3000]], ["a", "b"]).predict_one([1, 2400])
    'a'
    """
    _check_steps(list(steps))
    names = ["passthrough" if _is_passthrough(s) else type(s).__name__.lower() for s in steps]
    totals = Counter(names)
    numbered = [
        f"{name}-{names[: at + 1].count(name)}" if totals[name] > 1 else name
        for at, name in enumerate(names)
    ]
    return Pipeline(list(zip(numbered, steps)))


def steps_of(model: Any) -> list[Any]:
    """The working steps of a pipeline, or a model alone, as a flat list."""
    if isinstance(model, Pipeline):
        return [inner for step in model._working for inner in steps_of(step)]
    return [model]


def after_windows(model: Any) -> tuple[WindowFeatures | None, Any]:
    """Any first step that turns recordings into rows, and the model that takes those rows."""
    first, *rest = steps_of(model)
    return (first, chained(rest or [first])) if isinstance(first, WindowFeatures) else (None, model)


def cells_of(model: Any) -> CellRule:
    """The rule that says in what form a model takes rows that are not plain lists."""
    first = steps_of(model)[0]
    if isinstance(first, WindowFeatures):
        return RECORDINGS
    return resolve(getattr(first, "metric", "text")).cells if isinstance(first, Predictor) else ANY


def chained(steps: Sequence[Any]) -> Any:
    """The steps as a pipeline, or the only one by itself."""
    return make_pipeline(*steps) if len(steps) > 1 else steps[0]


def _is_passthrough(step: Any) -> bool:
    return step is None or (isinstance(step, str) and step == "passthrough")


def _takes_weights(step: Any) -> bool:
    return isinstance(step, Pipeline) or "sample_weight" in signature(step.fit).parameters


def _as_method(name: str, forward: Callable[..., Any]) -> Callable[..., Any]:
    def method(*args: Any, **kwargs: Any) -> Any:
        return forward(name, *args, **kwargs)

    # scikit-learn's scorers tell what a method gives by its name.
    method.__name__ = name
    return method


def _check_steps(steps: list[Any]) -> None:
    if not steps:
        raise CentroidsimError("a pipeline needs at least one step")
    working = [step for step in steps if not _is_passthrough(step)]
    for step in working:
        if isinstance(step, type) or not hasattr(step, "fit" if step is steps[-1] else "transform"):
            raise CentroidsimError(
                f"a pipeline is transformers and then a model, such as MinMaxScaler() and "
                f"NearestCentroid(); step {steps.index(step)} is {brief(step)}"
            )
    if len(set(map(id, working))) < len(working):
        raise CentroidsimError("a step cannot stand twice in a pipeline", "make a second one")


def _input_for(step: Any, data: Any) -> Any:
    """Rows as a step should get them. Ours answer in lists, and others do not know a Dataset."""
    if isinstance(step, Estimator):
        return as_dataset(data) if is_array(data) and not isinstance(step, WindowFeatures) else data
    return data.X if isinstance(data, Dataset) else data


def model_of(estimator: Any) -> Model:
    """The fitted model of a predictor, or of the one that ends a pipeline."""
    last = steps_of(estimator)[-1]
    if not isinstance(last, Predictor):
        raise CentroidsimError(f"the model is a {type(last).__name__}, which cannot predict")
    return last.fitted_model()


def described_rows(estimator: Any, X: Any) -> Dataset:
    """Rows that a user passed, in the columns that the estimator's card describes."""
    if steps_of(estimator)[:-1]:
        return check_table(X, estimator.fitted_columns(), ANY, no_copy=True)
    return model_of(estimator).table(X)
