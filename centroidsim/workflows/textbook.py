"""Fitting a model with a named distance on a file, in constant memory where the model allows."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from ..data.dataset import Dataset
from ..errors import CentroidsimError
from ..estimators.base import through
from ..estimators.centroid import NearestCentroid
from ..features.catalog import resolve
from ..reading.table import Table
from ..selection.settings import KNN, Settings
from ..support.files import Spool
from .preparing import columns_for, names_after, transformers, without_encoding
lazy from ..estimators.knn import KNeighborsClassifier, KNeighborsRegressor

_CELLS_AT_A_TIME = 200_000


def named_model(settings: Settings, is_amounts: bool = False) -> Any:
    """The unfitted nearest centroid, or kNN, for settings that name a distance or a scale."""
    settings = settings._replace(metric=settings.metric or "euclidean")
    settings.check(is_amounts)
    if settings.model != KNN and not is_amounts:
        return NearestCentroid(settings.metric, max_distance=settings.max_distance)
    k = 5 if settings.n_neighbors is None else settings.n_neighbors
    kind = KNeighborsRegressor if is_amounts else KNeighborsClassifier
    return kind(k, metric=settings.metric, weights=settings.weights or "uniform")


def fit_table(
    table: Table, model: Any, scale: str | None, also: Callable[[Dataset], object] | None = None
) -> tuple[list[Any], Dataset]:
    """Fit a model. Gives the fitted steps before it, and the rows or, if they streamed, a sample.

    `also` is shown the same rows as the model.
    """
    refuse_no_label(table)
    metric = resolve(model.metric)
    streams = (
        isinstance(model, NearestCentroid)
        and metric.class_center == "mean"
        and not metric.needs_fitting
        and (metric.builtin or not table.schema.text)
    )
    chunks = table.chunks(extras=metric.cells.takes_categories)
    first = next(chunks) if streams else columns_for(table.joined(chunks), metric)
    if not isinstance(model, NearestCentroid):
        model.metric = without_encoding(first, model.metric)
    steps = transformers(first, scale, model.metric)
    chunks = filter(None, map(without_unlabelled, chain([first], chunks)))
    with Spool() as spool:
        if steps:
            # The steps must see every row before the model sees any, so the rows wait on disk.
            for chunk in chunks:
                spool.add(chunk)
                for step in steps:
                    step.partial_fit(chunk)
            # One-hot rows can be very wide, so only a few are made at a time.
            size = max(1, _CELLS_AT_A_TIME // len(names_after(steps, first.layout)))
            parts = (
                part for chunk in spool for part in (_parts(chunk, size) if streams else [chunk])
            )
            chunks = (through(steps, part) for part in parts)
        for chunk in chunks:
            (model.partial_fit if streams else model.fit)(chunk)
            if also:
                also(chunk)
    return steps, table.sample if streams else first


def _parts(data: Dataset, size: int) -> Iterator[Dataset]:
    rows = range(len(data))
    return (data.share(rows[at : at + size]) if size < len(data) else data for at in rows[::size])


def refuse_no_label(table: Table) -> None:
    """Stop a job that needs a label if the file was read with none."""
    if not table.has_label:
        raise CentroidsimError("this needs a label", "name its column with {label}")


def without_unlabelled(chunk: Dataset) -> Dataset:
    """The rows that have a label."""
    labels = chunk.y or []
    return (
        chunk
        if all(labels)
        else chunk.share([at for at, label in enumerate(labels) if label is not None])
    )
