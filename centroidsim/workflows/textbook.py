"""Fitting a model with a named distance on a file, in constant memory where the model allows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from ..data.dataset import Dataset
from ..errors import CentroidsimError
from ..metrics import resolve
from ..models.centroid import NearestCentroid
from ..models.pipeline import chained
from ..reading.table import Table
from ..support.files import Spool
from ..support.parallel import parallel_map
from ..support.progress import with_progress
from .preparing import Textbook, columns_for, names_after, through, transformers, without_encoding

_CELLS_AT_A_TIME = 200_000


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
    metric = without_encoding(data, setup.metric) if setup.model == "knn" else setup.metric
    last = Textbook(setup.model, metric, *knn).unfitted(amounts)
    return chained([*transformers(data, setup.scale, metric), last]).fit(data)


def try_setups(
    setups: list[Setup],
    settings: Textbook,
    splits: Sequence[tuple[Dataset, Dataset]],
    amounts: bool,
) -> tuple[dict[Setup, list[Any]], dict[str, CentroidsimError]]:
    """Each setup's predictions for every split's test rows, and the errors of those that fail."""
    predictions, failures = {}, {}
    results = parallel_map(partial(_try_setup, settings, splits, amounts), setups, len(setups))
    for found, setup in zip(with_progress(results, len(setups), "comparing models"), setups):
        if isinstance(found, CentroidsimError):
            failures[", ".join(setup)] = found
        else:
            predictions[setup] = found
    return predictions, failures


def _try_setup(
    settings: Textbook, splits: Sequence[tuple[Dataset, Dataset]], amounts: bool, setup: Setup
) -> list[Any] | CentroidsimError:
    try:
        found = (fit_setup(setup, settings, train, amounts).predict(test) for train, test in splits)
        return list(chain.from_iterable(found))
    except CentroidsimError as error:
        return error
