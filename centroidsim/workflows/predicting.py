"""From a model and a file to an answer for every row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from math import inf
from typing import Any, NamedTuple

from ..data.cells import Row, all_finite
from ..data.columns import Columns
from ..data.schema import Schema
from ..errors import CentroidsimError, brief, check_number
from ..models.pipeline import chained, steps_of
from ..reading.feed import Feed, NewRows
from ..reading.options import options_from
from ..reading.sources import Source, open_text

OK, GAP, BAD_ROW, TOO_FAR = "ok", "gap", "bad row", "too far"


class Prediction(NamedTuple):
    """The answer for one row. If there is none, `status` says why and `error` gives the details.

    `note` names any gap or new category that the answer had to do without.
    """

    prediction: Any
    distance: float | None
    status: str
    note: str = ""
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
    trained, reading, known = _schema_of(model), options_from(options), model.categories()
    titles, known_sets = model.fitted_columns().titles(), {at: set(c) for at, c in known.items()}
    model = chained([_lenient(step, max_distance) for step in steps_of(model)])
    encodings = dict.fromkeys([reading.encoding, options.get("encoding", trained.encoding)])
    with open_text(source, *encodings, follow=True) as text:
        for rows in Feed(text, reading, trained, known):
            answers = _answers(model, rows, limit)
            for at, remark in _notes(rows.values, titles, known_sets).items():
                if answers[at].distance is not None:
                    answers[at] = Prediction(*answers[at][:3], remark)
            yield Predictions(rows.names, rows.cells, answers)


def _lenient(step: Any, max_distance: float | None) -> Any:
    """A step that lets a new category through, and has no limit of its own if one is given."""
    changes: dict[str, Any] = {"handle_unknown": "ignore"}
    if max_distance is not None:
        changes["max_distance"] = None
    return copy(step).set_params(
        **{name: changes[name] for name in changes.keys() & step.get_params()}
    )


def _notes(rows: list[Row], titles: list[str], known: dict[int, set[str]]) -> dict[int, str]:
    """The note for each row that has a gap or a new category."""
    notes: dict[int, str] = {}
    for at, column in enumerate(zip(*rows)):
        if at in known:
            unusual = [row for row, cell in enumerate(column) if cell not in known[at]]
        else:
            unusual = (
                []
                if all_finite(column)
                else [row for row, cell in enumerate(column) if cell is None]
            )
        gap = f"no value for {titles[at]}"
        for row in unusual:
            text = (
                gap if column[row] is None else f"new category {brief(column[row])} in {titles[at]}"
            )
            notes[row] = f"{notes[row]}; {text}" if row in notes else text
    return notes


def _answers(model: Any, rows: NewRows, limit: float) -> list[Prediction]:
    sound = [values for at, values in enumerate(rows.values) if at not in rows.faults]
    answers = _predicted(model, sound, limit) if sound else []
    for at, fault in sorted(rows.faults.items()):
        answers.insert(at, Prediction(None, None, BAD_ROW, error=fault))
    return answers


def _predicted(model: Any, rows: list[Row], limit: float) -> list[Prediction]:
    """The answers. If the model refuses a row, halving the batch finds it."""
    try:
        found = model.predict_with_distance(rows)
    except CentroidsimError as error:
        if len(rows) == 1:
            return [
                Prediction(
                    None, None, BAD_ROW, error=CentroidsimError(error.problem, column=error.column)
                )
            ]
        half = len(rows) // 2
        return _predicted(model, rows[:half], limit) + _predicted(model, rows[half:], limit)
    return [
        Prediction(label, distance, OK)
        if label is not None and distance <= limit
        else Prediction(None, distance, TOO_FAR)
        if distance < inf
        else Prediction(None, None, GAP, error=CentroidsimError("there is no value to go by"))
        for label, distance in found
    ]


def _schema_of(model: Any) -> Schema:
    """The file that a model was fitted on or, if there was none, a file of its features alone."""
    columns: Columns = model.fitted_columns()
    width, names, source = columns
    return source or Schema(
        ",", None, [], width, names, list(range(width)), list(model.categories())
    )
