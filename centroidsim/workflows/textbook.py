"""Fitting a model with a named distance on a file, in constant memory where the model allows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, NamedTuple

from ..data.dataset import Dataset
from ..errors import CentroidsimError
from ..metrics import resolve
from ..models.centroid import NearestCentroid
from ..models.pipeline import chained
from ..reading.table import Table
from ..support.files import Spool
from ..support.progress import tracked
from .preparing import Textbook, columns_for, through, transformers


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
    )
    chunks = table.chunks(extras=metric.cells.takes_categories)
    first = next(chunks) if streams else columns_for(table.joined(chunks), metric)
    steps = transformers(first, scale, metric)
    chunks = filter(None, map(without_unlabelled, chain([first], chunks)))
    with Spool() as spool:
        if steps:
            # The steps must see every row before the model sees any, so the rows wait on disk.
            for chunk in chunks:
                spool.add(chunk)
                for step in steps:
                    step.partial_fit(chunk)
            chunks = (through(steps, chunk) for chunk in spool)
        for chunk in chunks:
            (model.partial_fit if streams else model.fit)(chunk)
            if also:
                also(chunk)
    return steps, table.sample if streams else first


def refuse_no_label(table: Table) -> None:
    """Stop a job that needs a label if the file was read with none."""
    if table.schema.label is None:
        raise CentroidsimError("this needs a label", "name its column with {label}")


def without_unlabelled(chunk: Dataset) -> Dataset:
    """The rows that have a label."""
    labels = chunk.y or []
    return (
        chunk
        if all(labels)
        else chunk.share([at for at, label in enumerate(labels) if label is not None])
    )


class Setup(NamedTuple):
    """One of the textbook's models that `evaluate` compares."""

    model: str
    metric: str
    scale: str


def fit_setup(setup: Setup, settings: Textbook, data: Dataset, amounts: bool) -> Any:
    """A setup fitted on a table. `settings` supplies kNN's k and weights."""
    knn = settings[2:4] if setup.model == "knn" else (None, None)
    last = Textbook(setup.model, setup.metric, *knn).unfitted(amounts)
    return chained([*transformers(data, setup.scale, setup.metric), last]).fit(data)


def try_setups(
    setups: list[Setup],
    settings: Textbook,
    splits: Sequence[tuple[Dataset, Dataset]],
    amounts: bool,
) -> tuple[dict[Setup, list[Any]], dict[str, CentroidsimError]]:
    """Each setup's predictions for every split's test rows, and the errors of those that fail."""
    predictions, failures = {}, {}
    for setup in tracked(setups, "comparing models"):
        try:
            found = (
                fit_setup(setup, settings, train, amounts).predict(test) for train, test in splits
            )
            predictions[setup] = list(chain.from_iterable(found))
        except CentroidsimError as error:
            failures[", ".join(setup)] = error
    return predictions, failures
