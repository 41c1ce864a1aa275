"""Adding the rows of more files to a model that is already fitted."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any

from ..data.cells import ANY
from ..data.checks import check_table
from ..data.dataset import Dataset
from ..errors import CentroidsimError
from ..models.base import clone
from ..models.merging import after_steps
from ..models.pipeline import steps_of
from ..models.predictors import Clusterer, Predictor, Regressor
from ..models.prototypes import PrototypeModel
from ..models.records import OneHot, Rescale
from ..reading.functions import plan_like
from ..reading.options import options_from
from ..reading.sources import Source, source_list
from ..reading.table import open_table
from .fitting import refuse_if_larger
from .textbook import without_unlabelled


def update_csv(model: Any, sources: Source | Sequence[Source], **options: Any) -> Any:
    """A new model that has also learned from these files. It must have been fitted on a file.

    A model that keeps its rows is fitted again on them and the new ones. A centroid model adds the
    new rows to its averages.
    """
    first, *more = source_list(sources)
    columns, last = model.fitted_columns(), steps_of(model)[-1]
    if not isinstance(last, Predictor) or isinstance(last, Clusterer):
        raise CentroidsimError(
            f"a {type(last).__name__} cannot be updated", "fit it again on all the files"
        )
    if getattr(last, "is_thinned_", False) or isinstance(
        getattr(last, "best_", last), PrototypeModel
    ):
        raise CentroidsimError(
            "a model that was reduced to fit its bytes cannot be updated",
            "fit it again on all the files",
        )
    kept = model.training_rows()
    known = kept or Dataset.trusted([], y=getattr(last, "classes_", None), source=columns.source)
    planner = plan_like(known, isinstance(last, Regressor))
    with open_table(first, options_from(options), planner) as table:
        table.more_files = more
        chunks: Iterable[Dataset] = (
            check_table(c, columns, ANY) for c in table.chunks(extras=False)
        )
        if kept:
            return _fitted_again(model, kept, chunks)
        model, chunks = deepcopy(model), filter(None, map(without_unlabelled, chunks))
        if hasattr(model, "add_to_centroids"):
            model.add_to_centroids(chunks)
            refuse_if_larger(model, model.max_bytes)
        elif hasattr(model, "move_centroids"):
            model.move_centroids(chunks, add=True)
        else:
            _add_to_means(steps_of(model), chunks)
    return model


def _fitted_again(model: Any, kept: Dataset, chunks: Iterable[Dataset]) -> Any:
    rows, labels = list(kept.X), list(kept.y or ())
    for chunk in chunks:
        chunk = without_unlabelled(chunk) if kept.y else chunk
        rows += chunk.X
        labels += chunk.y or ()
    names = kept.names and [*kept.names, *[None] * (len(rows) - len(kept))]
    return clone(model).fit(
        kept.replace(X=rows, y=kept.y and labels, names=names, row_numbers=None)
    )


def _add_to_means(steps: list[Any], chunks: Iterable[Dataset]) -> None:
    """Update a nearest centroid, and any scaler before it, as if all the rows had come at once."""
    *before, last = steps
    for chunk in chunks:
        rows = chunk
        for at, step in enumerate(before):
            old = step.describe()[0]
            new = step.partial_fit(rows).describe()[0]
            if isinstance(old, OneHot) and old != new:
                problem = "the new rows have a category for which the model has no column"
                raise CentroidsimError(problem, "fit it again on all the files")
            if isinstance(old, Rescale):
                last.rescale(after_steps(old, before[at + 1 :]), new)
            rows = step.transform(rows)
        last.partial_fit(rows)
