"""Adding the rows of more files to a model that is already fitted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from ..data.cells import ANY
from ..data.checks import check_table
from ..data.dataset import Dataset
from ..errors import CentroidsimError
from ..estimators.base import FIT_AGAIN
from ..estimators.pipeline import steps_of
from ..estimators.predictors import Classifier, Predictor, Regressor
from ..reading.functions import plan_like
from ..reading.options import options_from
from ..reading.sources import Source
from ..reading.table import open_table
from .fitting import within_bytes
from .textbook import without_unlabelled


def update_csv(model: Any, sources: Source | Sequence[Source], **options: Any) -> Any:
    """A new model that has also learned from these files. It must have been fitted on a file.

    A model that keeps its rows is fitted again on them and the new ones. A centroid model adds the
    new rows to its averages. Either keeps its confidences, and any limit on its bytes.
    """
    columns, last = model.fitted_columns(), steps_of(model)[-1]
    if not isinstance(last, Predictor):
        raise CentroidsimError(f"a {type(last).__name__} cannot be updated", FIT_AGAIN)
    classes = last.classes_ if isinstance(last, Classifier) else []
    planner = plan_like(columns.source, model.categories(), classes, isinstance(last, Regressor))

    def chunks() -> Iterator[Dataset]:
        with open_table(sources, options_from(options), planner) as table:
            found = (check_table(chunk, columns, ANY) for chunk in table.chunks(extras=False))
            yield from filter(None, map(without_unlabelled, found))

    model = deepcopy(model)
    model.update(chunks())
    return within_bytes(model, last.fitted_model().max_bytes)
