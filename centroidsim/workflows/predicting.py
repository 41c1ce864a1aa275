"""From a model and a file to an answer for every row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from math import inf
from typing import Any, NamedTuple

from ..data.cells import Row
from ..data.columns import Columns
from ..data.schema import Schema
from ..errors import CentroidsimError, check_number
from ..models.centroid import NearestCentroid
from ..models.pipeline import chained, steps_of
from ..reading.convert import Gap
from ..reading.feed import Feed, NewRows
from ..reading.options import options_from
from ..reading.sources import Source, open_text

OK, GAP, BAD_ROW, TOO_FAR = "ok", "gap", "bad row", "too far"


class Prediction(NamedTuple):
    """The answer for one row. If there is none, `status` says why and `error` gives the details."""

    prediction: Any
    distance: float | None
    status: str
    error: CentroidsimError | None = None


class Predictions(NamedTuple):
    """Some rows of a file as they were written, under `names`, and the answer for each."""

    names: list[str]
    cells: Sequence[list[str]]
    answers: list[Prediction]


def predict_csv(
    model: Any, source: Source, *, max_distance: float | None = None, **options: Any
) -> Iterator[Predictions]:
    """Answer every row of a file, a batch at a time. No bad row stops the run.

    From a pipe, each line is answered as it arrives. `max_distance` replaces the model's own limit.
    """
    last = steps_of(model)[-1]
    if not hasattr(last, "predict"):
        raise CentroidsimError(f"the model is a {type(last).__name__}, which cannot predict")
    limit = inf if max_distance is None else check_number("max_distance", max_distance)
    if isinstance(last, NearestCentroid) and max_distance is not None:
        model = chained([*steps_of(model)[:-1], copy(last).set_params(max_distance=None)])
    trained, reading = _schema_of(model), options_from(options)
    encodings = dict.fromkeys([reading.encoding, options.get("encoding", trained.encoding)])
    with open_text(source, *encodings, follow=True) as text:
        for rows in Feed(text, reading, trained):
            yield Predictions(rows.names, rows.cells, _answers(model, rows, limit))


def _answers(model: Any, rows: NewRows, limit: float) -> list[Prediction]:
    sound = [values for at, values in enumerate(rows.values) if at not in rows.faults]
    answers = _predicted(model, sound, limit) if sound else []
    for at, fault in sorted(rows.faults.items()):
        answers.insert(
            at, Prediction(None, None, GAP if isinstance(fault, Gap) else BAD_ROW, fault)
        )
    return answers


def _predicted(model: Any, rows: list[Row], limit: float) -> list[Prediction]:
    """The answers. If the model refuses a row, halving the batch finds it."""
    try:
        found = model.predict_with_distance(rows)
    except CentroidsimError as error:
        if len(rows) == 1:
            return [
                Prediction(
                    None, None, BAD_ROW, CentroidsimError(error.problem, column=error.column)
                )
            ]
        half = len(rows) // 2
        return _predicted(model, rows[:half], limit) + _predicted(model, rows[half:], limit)
    return [
        Prediction(None, distance, TOO_FAR)
        if label is None or distance > limit
        else Prediction(label, distance, OK)
        for label, distance in found
    ]


def _schema_of(model: Any) -> Schema:
    """The file that a model was fitted on or, if there was none, a file of its features alone."""
    columns: Columns = model.fitted_columns()
    width, names, source = columns
    return source or Schema(
        ",", None, [], width, names, list(range(width)), list(model.categories())
    )
