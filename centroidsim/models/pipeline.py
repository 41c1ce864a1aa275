"""Transformers and a model, used as one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, cast

from ..data.cells import ANY, Row
from ..data.checks import check_table
from ..data.columns import Columns, pick
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..data.schema import Schema
from ..errors import CentroidsimError, brief, require
from ..metrics import Metric
from .base import Model, Predictor
from .records import Record, Step

_FOR_ROWS = (
    "answers",
    "predict",
    "predict_proba",
    "predict_with_distance",
    "score",
    "score_samples",
    "transform",
)
_FOR_ONE_ROW = ("predict_one", "distances", "transform_one")
_FOR_FITTING = ("fit_predict", "fit_transform")


class Pipeline(Model):
    """`steps` is a list of (name, step). It has the last step's predicting and scoring methods.

    A step's parameters are set as `name__parameter`.
    """

    def __init__(self, steps: list[tuple[str, Any]]) -> None:
        self.steps = steps

    def __repr__(self) -> str:
        return f"make_pipeline({', '.join(repr(step) for _, step in self.steps)})"

    def __getitem__(self, index: int) -> Any:
        return self.steps[index][1]

    def __getattr__(self, name: str) -> Any:
        # Forwarding here, and not by methods, lets `hasattr` tell what the last step can do.
        if name in ("feature_names_in_", "n_features_in_"):
            return getattr(self[0], name)
        if name.endswith("_") and not name.startswith("_"):
            return getattr(self[-1], name)
        for names, forward in (
            (_FOR_ROWS, self._on_rows),
            (_FOR_ONE_ROW, self._on_one_row),
            (_FOR_FITTING, self._fit_with),
        ):
            if name in names:
                return _as_method(name, forward, getattr(self[-1], name))
        raise AttributeError(f"a pipeline has no {name!r}")

    def __sklearn_tags__(self) -> Any:
        return self[-1].__sklearn_tags__()

    @property
    def named_steps(self) -> dict[str, Any]:
        """The steps by name."""
        return dict(self.steps)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """`steps` and, with `deep`, each step and each of its parameters."""
        params: dict[str, Any] = {"steps": self.steps}
        for name, step in self.steps if deep else ():
            params[name] = step
            params.update({f"{name}__{key}": value for key, value in step.get_params().items()})
        return params

    def set_params(self, **params: Any) -> Pipeline:
        """Replace steps, or change their parameters."""
        steps = params.pop("steps", self.steps)
        changed = Pipeline([(name, params.pop(name, step)) for name, step in steps])
        changed._check_param_names(params)
        self.steps = changed.steps
        for key, value in params.items():
            name, _, parameter = key.partition("__")
            self.named_steps[name].set_params(**{parameter: value})
        return self

    def fit(self, X: Any, y: Any = None) -> Pipeline:
        """Fit each step on what the one before it gives."""
        self._fit_with(self[-1].fit, X, y)
        return self

    def fitted_columns(self) -> Columns:
        columns: Columns = self._own_steps()[0].fitted_columns()
        return columns

    @property
    def source_(self) -> Record | None:
        return getattr(self[0], "source_", None)

    def set_source(self, source: Schema) -> None:
        self[0].set_source(source)

    def categories(self) -> dict[int, list[str]]:
        return next(filter(None, (step.categories() for step in self._own_steps())), {})

    def explain(self, x: Any) -> Any:
        """The prediction for one row, with the user's own columns that decided it."""
        return Predictor.explain(cast(Predictor, self), x)

    def explain_all(self, X: Any) -> list[Any]:
        """The explanation of each row, or None for one that gets no prediction."""
        *steps, last = self._own_steps()
        rows = data = check_table(X, self.fitted_columns(), ANY)
        sources: Sequence[int] = range(len(data.X[0]))
        for step in steps:
            rows, sources = step.transform(rows), pick(sources, step.sources())
        found, titles = last.explain_all(rows), self.fitted_columns().titles()
        for at, reason in enumerate(found):
            if reason:
                parts = grouped(reason.margins, sources)
                found[at] = reason._replace(
                    titles=titles,
                    values=data.X[at],
                    typical=self._undo(reason.typical),
                    rival=reason.rival and self._undo(reason.rival),
                    margins=[sum(parts.get(column, ())) for column in range(len(titles))],
                )
        return list(found)

    def training_rows(self) -> Dataset | None:
        """The rows that the last step keeps, back in the user's own columns."""
        kept: Dataset | None = self._own_steps()[-1].training_rows()
        _, names, source = self.fitted_columns()
        return kept and kept.replace(
            X=list(map(self._undo, kept.X)), feature_names=names, source=source
        )

    def _undo(self, row: Row) -> Row:
        for step in reversed(self._own_steps()[:-1]):
            row = step.undo(row)
        return row

    def describe(self) -> list[Step]:
        return [part for step in self._own_steps() for part in step.describe()]

    def to_record(self) -> Record:
        return Record(steps=list(map(list, self.steps)))

    @classmethod
    def from_record(cls, record: Record, metric: str | Metric | None = None) -> Pipeline:
        pipeline = cls([(str(name), step) for name, step in record["steps"]])
        _check_steps([step for _, step in pipeline.steps])
        flat = pipeline._own_steps()
        for before, after in zip(flat, flat[1:]):
            width = len(before.get_feature_names_out())
            require(width == after.n_features_in_, "the steps do not fit together")
        return pipeline

    def _own_steps(self) -> list[Any]:
        steps = steps_of(self)
        for step in steps:
            require(isinstance(step, Model), f"the step {brief(step)} is not one of centroidsim's")
        return steps

    @property
    def _is_fitted(self) -> bool:
        return hasattr(self[-1], "n_features_in_")

    def _fit_with(self, finish: Any, X: Any, y: Any = None) -> Any:
        _check_steps([step for _, step in self.steps])
        before = [dict(vars(step)) for _, step in self.steps]
        try:
            data = check_table(X, cells=ANY) if isinstance(self[0], Model) else X
            y = y if y is None or hasattr(y, "__len__") else list(y)
            for _, step in self.steps[:-1]:
                data = step.fit_transform(_input_for(step, data), y)
            result = finish(_input_for(self[-1], data), y)
        except BaseException:
            for (_, step), state in zip(self.steps, before):
                step.__dict__ = state
            raise
        return result.X if isinstance(result, Dataset) and not isinstance(X, Dataset) else result

    def _on_rows(self, finish: Any, X: Any, *args: Any, **kwargs: Any) -> Any:
        if finish.__name__ == "score" and not args and isinstance(X, Dataset):
            kwargs.setdefault("y", X.y)
        for _, step in self.steps[:-1]:
            X = step.transform(_input_for(step, X))
        return finish(_input_for(self[-1], X), *args, **kwargs)

    def _on_one_row(self, finish: Any, x: Any) -> Any:
        for _, step in self.steps[:-1]:
            x = step.transform_one(x) if hasattr(step, "transform_one") else step.transform([x])[0]
        return finish(x)


def make_pipeline(*steps: Any) -> Pipeline:
    """Join transformers and then a model. Each step is named for its class, in lower case.

    >>> from centroidsim import MinMaxScaler, NearestCentroid
    >>> model = make_pipeline(MinMaxScaler(), NearestCentroid())
    >>> model.fit([[1, 1000], [2, 3000]], ["a", "b"]).predict_one([1, 2400])
    'a'
    """
    _check_steps(list(steps))
    names = [type(step).__name__.lower() for step in steps]
    totals, seen = Counter(names), Counter[str]()
    for at, name in enumerate(names):
        seen[name] += 1
        if totals[name] > 1:
            names[at] = f"{name}-{seen[name]}"
    return Pipeline(list(zip(names, steps)))


def steps_of(model: Any) -> list[Any]:
    """The steps of a pipeline, or a model alone, as a flat list."""
    if isinstance(model, Pipeline):
        return [inner for _, step in model.steps for inner in steps_of(step)]
    return [model]


def _as_method(name: str, forward: Callable[..., Any], finish: Any) -> Callable[..., Any]:
    def method(*args: Any, **kwargs: Any) -> Any:
        return forward(finish, *args, **kwargs)

    # scikit-learn's scorers tell what a method gives by its name.
    method.__name__ = name
    return method


def _check_steps(steps: list[Any]) -> None:
    if not steps:
        raise CentroidsimError("a pipeline needs at least one step")
    for at, step in enumerate(steps):
        needed = "fit" if at == len(steps) - 1 else "transform"
        if isinstance(step, type) or not hasattr(step, needed):
            raise CentroidsimError(
                f"a pipeline is transformers and then a model, such as MinMaxScaler() and "
                f"NearestCentroid(); step {at} is {brief(step)}"
            )
    if len(set(map(id, steps))) < len(steps):
        raise CentroidsimError("a step cannot stand twice in a pipeline", "make a second one")


def _input_for(step: Any, data: Any) -> Any:
    """Plain rows for another library's step, which does not know a Dataset."""
    return data.X if isinstance(data, Dataset) and not isinstance(step, Model) else data


def chained(steps: Sequence[Any]) -> Any:
    """The steps as a pipeline, or the only one by itself."""
    return make_pipeline(*steps) if len(steps) > 1 else steps[0]
