"""What is kept of each kind of model, and how a model is rebuilt from it, checked."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from ..averages import Total
from ..data.cells import NUMBERS, Row, as_list, check_vector
from ..data.checks import check_names, check_table
from ..data.columns import Columns
from ..data.dataset import Dataset
from ..data.labels import check_labels
from ..errors import CentroidsimError, brief, check_count, check_number
from ..metrics import Distance, Metric, is_builtin_name, resolve
from ..models.base import Predictor
from ..models.centroid import NearestCentroid
from ..models.dbscan import DBSCAN
from ..models.kmeans import KMeans
from ..models.knn import KNeighborsClassifier
from ..models.pipeline import Pipeline, make_pipeline, steps_of
from ..reading.convert import Schema
from ..reading.options import Options
from ..transforms.encoding import OneHotEncoder
from ..transforms.scaling import MinMaxScaler, Scaler, StandardScaler
from .values import Record


class MetricNeeded(Exception):
    """The metric passed to `load`, or the lack of one, does not suit the file."""


def describe(model: Any) -> Record:
    """A fitted model's type, parameters, columns and state."""
    if type(model) is Pipeline:
        return Record(type="Pipeline", steps=[[name, describe(step)] for name, step in model.steps])
    if type(model) not in _KINDS:
        raise CentroidsimError(f"only centroidsim's own models can be saved; got {brief(model)}")
    width, names = model._fitted_columns()
    params = Record(model.get_params())
    if isinstance(model, Predictor):
        if resolve(params["metric"]).name != model._metric.name and model._metric.name:
            raise CentroidsimError("the metric was changed after fitting; fit again, then save")
        params["metric"] = model._metric.name or None
    if not isinstance(params.get("init", ""), str):
        params["init"] = _lists(_rows(params["init"], model._columns, model._metric))
    if not isinstance(params.get("columns"), (type(None), str, int, tuple)):
        params["columns"] = as_list(params["columns"], "columns", "a list")
    state = _KINDS[type(model)][0](model)
    return Record(type=type(model).__name__, params=params, width=width, names=names, state=state)


def rebuild(record: Record, metric: str | Metric | None) -> Any:
    """The model that `describe` described."""
    if record["type"] == "Pipeline":
        steps = [(str(name), rebuild(step, metric)) for name, step in record["steps"]]
        pipeline = make_pipeline(*(step for _, step in steps)).set_params(steps=steps)
        flat = steps_of(pipeline)
        for before, after in zip(flat, flat[1:]):
            _require(before._width_out() == after.n_features_in_, "the steps do not fit together")
        return pipeline
    kind = {kind.__name__: kind for kind in _KINDS}[record["type"]]
    params = dict(record["params"])
    if issubclass(kind, Predictor):
        params["metric"] = _metric_for(params["metric"], metric)
    width = check_count("width", record["width"], rows=10**7)
    names = None if record["names"] is None else check_names(record["names"], width)
    return _KINDS[kind][1](kind(**params), Columns(width, names), record["state"])


def source_of(record: Record, feature_count: int) -> Record:
    """The checked description of the file that a model was fitted on."""
    schema = Schema(*(record[field] for field in Schema._fields))
    chosen = {key: record[key] for key in ("delimiter", "decimal", "encoding", "na_values")}
    _require(Options(**chosen).checked().na_values == schema.na_values, "bad gap markers")
    width = check_count("width", schema.width, rows=10**7)
    names = schema.names
    _require(names is None or list(map(str, names)) == names and len(names) == width, "bad names")
    _require(len(set(_positions(schema.features, width))) == feature_count, "bad features")
    _require(len(schema.features) == feature_count and bool(schema.delimiter), "bad features")
    _require(set(_positions(schema.text, width)) <= set(schema.features), "bad text columns")
    return record


def _metric_for(saved: str | None, given: str | Metric | None) -> str | Metric:
    if saved is not None and is_builtin_name(saved):
        if given is not None and resolve(given).name != saved:
            raise MetricNeeded(f"the model was fitted with {saved}, and takes no other metric=")
        return saved
    if given is not None:
        return given
    try:
        resolve(saved or "")
    except CentroidsimError:
        called = f", {brief(saved)}" if saved else ""
        raise MetricNeeded(
            f"the model uses your own metric{called}; pass it again with metric=, "
            "or register it under that name"
        ) from None
    return saved or ""


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


def _positions(values: Any, size: int, least: int = 0) -> list[int]:
    _require(type(values) is list, "expected a list")
    _require(
        all(type(at) is int and least <= at < size for at in values), "a number is out of range"
    )
    return list(values)


def _lists(rows: Iterable[Row]) -> list[list[Any]]:
    return list(map(list, rows))


def _rows(rows: Any, columns: Columns, metric: Distance) -> Dataset:
    return check_table(rows, columns, metric.cells)


def _centroid_state(model: NearestCentroid) -> Record:
    classes, totals = model.classes_, model._totals
    if totals is None:
        return Record(classes=classes, centroids=model.centroids_)
    sums = [_lists(totals[label].sums) for label in classes]
    return Record(classes=classes, counts=[totals[label].size for label in classes], sums=sums)


def _centroid(model: NearestCentroid, columns: Columns, state: Record) -> NearestCentroid:
    metric, _ = model._settings()
    if "centroids" in state:
        rows = _rows(state["centroids"], columns, metric).X
        centers = dict(zip(check_labels(state["classes"], len(rows)), rows))
        return model._fit_centers(columns, metric, centers)
    totals = {}
    classes = check_labels(state["classes"], len(state["sums"]))
    for at, (label, sums) in enumerate(zip(classes, state["sums"])):
        totals[label] = total = Total(check_count("a count", state["counts"][at]), sums)
        _require(len(total.mean()) == columns.width, "a class has the wrong width")
    return model._set_fitted(columns, _metric=metric, _totals=totals, _centroids=None)


def _knn_state(model: KNeighborsClassifier) -> Record:
    return Record(rows=_lists(model._rows), labels=model._labels)


def _knn(model: KNeighborsClassifier, columns: Columns, state: Record) -> KNeighborsClassifier:
    return model.fit(_rows(state["rows"], columns, resolve(model.metric)), state["labels"])


def _kmeans_state(model: KMeans) -> Record:
    return Record(
        centers=_lists(model._centers),
        labels=model.labels_,
        inertia=model.inertia_,
        rounds=model.n_iter_,
    )


def _kmeans(model: KMeans, columns: Columns, state: Record) -> KMeans:
    metric = resolve(model.metric)
    centers = _rows(state["centers"], columns, metric).X
    labels = _positions(state["labels"], len(centers))
    inertia = check_number("inertia", state["inertia"], least=float("-inf"))
    rounds = check_count("rounds", state["rounds"])
    return model._fit_centers(columns, metric, centers, labels, inertia, rounds)


def _dbscan_state(model: DBSCAN) -> Record:
    return Record(
        core_rows=_lists(model._cores), cores=model.core_sample_indices_, labels=model.labels_
    )


def _dbscan(model: DBSCAN, columns: Columns, state: Record) -> DBSCAN:
    metric, size = resolve(model.metric), len(state["labels"])
    model._radius()
    cores = _positions(state["cores"], size)
    rows = _rows(state["core_rows"], columns, metric).X if cores else []
    _require(len(rows) == len(cores), "the core rows do not match their numbers")
    return model._fit_cores(columns, metric, rows, cores, _positions(state["labels"], size, -1))


def _scaler_state(model: Scaler) -> Record:
    return Record(columns=model._positions, summaries=_lists(model._summaries))


def _scaler(model: Scaler, columns: Columns, state: Record) -> Scaler:
    positions, summaries = _positions(state["columns"], columns.width), state["summaries"]
    _require(positions == sorted(set(positions)), "the columns are out of order")
    _require(len(summaries) == len(positions), "the summaries do not match the columns")
    for summary in summaries:
        check_vector(summary, NUMBERS, "a summary")
    return model._fit_summaries(columns, positions, list(map(tuple, summaries)))


def _encoder_state(model: OneHotEncoder) -> Record:
    return Record(columns=list(model._places), categories=model.categories_)


def _encoder(model: OneHotEncoder, columns: Columns, state: Record) -> OneHotEncoder:
    model._is_strict()
    positions, categories = _positions(state["columns"], columns.width), state["categories"]
    _require(len(categories) == len(positions), "the categories do not match the columns")
    _require(all(len(set(check_labels(c))) == len(c) for c in categories), "repeated categories")
    return model._fit_categories(columns, dict(zip(positions, categories)))


_KINDS: dict[type, tuple[Callable[[Any], Record], Callable[[Any, Columns, Record], Any]]] = {
    NearestCentroid: (_centroid_state, _centroid),
    KNeighborsClassifier: (_knn_state, _knn),
    KMeans: (_kmeans_state, _kmeans),
    DBSCAN: (_dbscan_state, _dbscan),
    MinMaxScaler: (_scaler_state, _scaler),
    StandardScaler: (_scaler_state, _scaler),
    OneHotEncoder: (_encoder_state, _encoder),
}
