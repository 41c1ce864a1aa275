"""From a file to a fitted model, in constant memory where the model allows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from ..data.dataset import Dataset
from ..errors import CentroidsimError
from ..metrics import Metric, resolve
from ..models.centroid import NearestCentroid
from ..models.pipeline import chained
from ..reading.options import options_from
from ..reading.sources import Source
from ..reading.table import Table, open_table
from .preparing import suggest_scaling, textbook_classifier, through, transformers


def fit_csv(
    source: Source,
    *,
    model: str | None = None,
    metric: str | Metric = "euclidean",
    scale: str | None = None,
    n_neighbors: int | None = None,
    weights: str | None = None,
    max_distance: float | None = None,
    **options: Any,
) -> Any:
    """A classifier fitted on a file, after any scaling and encoding. `options` are `read_csv`'s."""
    classifier = textbook_classifier(model, metric, n_neighbors, weights, max_distance)
    with open_table(source, options_from(options)) as table:
        steps, sample = fit_table(table, classifier, scale)
    if scale is None:
        suggest_scaling(sample, metric)
    # Working out the centroids now refuses a model that could never answer.
    classifier.categories()
    fitted = chained([*steps, classifier])
    fitted.set_source(table.schema)
    return fitted


def fit_table(
    table: Table, model: Any, scale: str | None, also: Callable[[Dataset], object] | None = None
) -> tuple[list[Any], Dataset]:
    """Fit a textbook model. Gives the fitted steps before it, and a few evenly spread rows.

    `also` is shown the same rows as the model.
    """
    if table.schema.label is None:
        raise CentroidsimError("this needs a label", "name its column with {label}")
    streams = isinstance(model, NearestCentroid) and resolve(model.metric).class_center == "mean"
    chunks = table.chunks(extras=False)
    first = next(chunks) if streams else table.joined(chunks)
    steps = transformers(first, scale, model.metric)
    chunks = map(_without_unlabelled, chain([first], chunks))
    for chunk in _after_fitting(steps, filter(None, chunks)) if steps else filter(None, chunks):
        (model.partial_fit if streams else model.fit)(chunk)
        if also:
            also(chunk)
    return steps, Dataset.trusted(
        table.sample, feature_names=first.feature_names, source=table.schema
    )


def _without_unlabelled(chunk: Dataset) -> Dataset:
    labels = chunk.y or []
    return chunk if all(labels) else chunk.share([at for at, label in enumerate(labels) if label])


def _after_fitting(steps: list[Any], chunks: Iterable[Dataset]) -> Iterator[Dataset]:
    """The chunks, transformed. The steps must see them all first, so they wait on disk."""
    import pickle
    from tempfile import SpooledTemporaryFile

    with SpooledTemporaryFile(max_size=1 << 21) as spool:
        count = 0
        for chunk in chunks:
            for step in steps:
                step.partial_fit(chunk)
            pickle.dump(chunk, spool)
            count += 1
        spool.seek(0)
        for _ in range(count):
            yield through(steps, pickle.load(spool))
