"""From a model and a file to an answer for every row."""

import warnings
from collections import defaultdict, deque
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import compress
from math import inf
from typing import Any, NamedTuple

from ..core.heads import Monitor
from ..data.cells import Row, all_finite
from ..data.columns import Columns, pick, placed
from ..data.schema import PROSE, WORDY_KINDS, Schema
from ..errors import CentroidsimError, CsvError, DataWarning, brief, check_number, listing
from ..estimators.pipeline import after_windows, model_of, steps_of
from ..estimators.predictors import Classifier, Clusterer, Regressor
from ..features.basic import Terms
from ..reading.feed import Feed, NewRows
from ..reading.options import options_from
from ..reading.sources import Source, open_text
from ..reading.vector import vector_as_file
from ..support.parallel import parallel_map
from ..support.progress import note, report
from .checking import BAD_ROW, GAP, OK, TOO_FAR, UNUSUAL_ROW, BatchCheck, without_limits
from .dates import DateOrders
lazy from .recordings import WindowFeed

_MOST_NOTES = 3


class Predictions(NamedTuple):
    """Some rows of a file, and their answers, each as a list with an item for every row.

    `cells` holds the file's own columns as they were written, under `names`. `answers` holds the
    columns that are added, by name. `errors` says, by row, why a row has no answer.
    """

    names: list[str]
    cells: list[Sequence[str]]
    answers: dict[str, list[Any]]
    errors: dict[int, CentroidsimError]


def predict_csv(
    model: Any,
    source: Source,
    *,
    max_distance: float | None = None,
    explain: bool = False,
    chance_of: Any = None,
    check: BatchCheck | None = None,
    n_jobs: int | None = None,
    **options: Any,
) -> Iterator[Predictions]:
    """Answer every row of a file, a batch at a time. No bad row stops the run.

    A model of windows answers each window. From a pipe, each line is answered as it arrives.
    `max_distance` replaces the model's own limit.
    `explain` adds each answer's `Explanation`, under "because". `chance_of` adds that class's
    "chance", and the explanations then speak for it. A `check` counts the rows as they pass.
    """
    last, check = steps_of(model)[-1], check or BatchCheck(model)
    trained, (windows, model) = _schema_of(model), after_windows(model)
    if explain and isinstance(last, Clusterer):
        raise CentroidsimError(f"a {type(last).__name__} gives no reasons", "leave out {explain}")
    limit = inf if max_distance is None else check_number("max_distance", max_distance)
    if max_distance is not None and last.fitted_model().space.mapping:
        note("this model's distances are learned, so the limit is not in the file's units")
    reading, known = options_from(options), model.categories()
    titles, known_sets = model.fitted_columns().titles(), {at: set(c) for at, c in known.items()}
    extras = (
        ["low", "high"]
        if isinstance(last, Regressor)
        else ["confidence"] * isinstance(last, Classifier)
    )
    if chance_of is not None:
        chance_of = last.fitted_model().class_named(chance_of)
    extras += ["chance"] * (chance_of is not None) + ["because"] * explain
    head = last.fitted_model().head
    is_monitor = isinstance(head, Monitor)
    limit = head.limit if isinstance(head, Monitor) and max_distance is None else limit
    model = without_limits(model, *["max_distance"] * (max_distance is not None))
    encodings = dict.fromkeys([reading.encoding, options.get("encoding", trained.encoding)])
    with open_text(source, *encodings, follow=True) as text:
        waiting: deque[tuple[NewRows, list[list[Any]]]] = deque()
        feed = Feed(text, reading, trained, known)
        silent = {*feed.absent, *model.fitted_columns().unused}
        if windows and feed.absent:
            raise CsvError(f"the model needs the channels {listing(trained.feature_names())}")
        if lacking := [titles[at] for at in feed.absent if at not in model.fitted_columns().unused]:
            problem = f"these columns are not in the file, and count as gaps: {listing(lacking, 5)}"
            warnings.warn(DataWarning(problem), stacklevel=2)
        jobs = _noted(
            WindowFeed(feed, windows) if windows else feed,
            waiting,
            DateOrders(last.fitted_model(), reading.date_order),
        )
        # A pipe's lines must not wait for later ones, as they would for another process.
        mapper: Any = map if text.live else partial(parallel_map, n_jobs=n_jobs)
        done = 0
        for answers, errors in mapper(partial(_answers, model, extras, chance_of), jobs):
            rows, features = waiting.popleft()
            done += len(rows.cells[0])
            report(f"predicting: {done:,} rows")
            answers["status"] = _statuses(
                answers, errors, limit, [] if is_monitor else ["prediction", *extras]
            )
            if explain:
                answers["because"] = list(map(_as_written, answers["because"], zip(*rows.written)))
            if is_monitor:
                answers["prediction"] = [
                    {OK: 1, TOO_FAR: -1}.get(status) for status in answers["status"]
                ]
            odd = check.add(features, answers["status"])
            answers["note"] = _notes(rows.features, titles, known_sets, errors, silent, odd)
            order = "prediction", "distance", "status", "note", *extras
            yield Predictions(
                rows.names, rows.cells, {name: answers[name] for name in order}, errors
            )


def _noted(
    batches: Iterable[NewRows], waiting: deque[tuple[NewRows, list[list[Any]]]], dates: DateOrders
) -> Iterator[tuple[Any, ...]]:
    """What the model needs of each batch. The rest of it waits here for the answers."""
    for rows in batches:
        waiting.append((rows, features := dates.settled(rows.features)))
        yield features, rows.faults


def _as_written(reason: Any, cells: Row) -> Any:
    """An explanation that quotes each value as the file has it."""
    return reason and reason._replace(values=cells)


def _answers(
    model: Any,
    extras: list[str],
    chance_of: Any,
    batch: tuple[list[list[Any]], Mapping[int, CentroidsimError]],
) -> tuple[dict[str, list[Any]], dict[int, CentroidsimError]]:
    """The answers, by name, for some features and their faults. A refused row joins the faults."""
    rows, errors = list(zip(*batch[0])), dict(batch[1])
    names = "prediction", "distance", "confidence", "low", "high", "unusual", "chance"
    answers: dict[str, list[Any]] = {name: [] for name in (*names[:2], "unusual", *extras)}
    waiting, answered = [[at for at in range(len(rows)) if at not in errors]], []
    while waiting:
        some = waiting.pop()
        try:
            found = (
                dict(zip(names, model.answers(pick(rows, some), chance_of=chance_of)))
                if some
                else {}
            )
            if some and "because" in extras:
                found["because"] = model.explain_all(pick(rows, some), chance_of=chance_of)
        except CentroidsimError as error:
            # Halving the batch finds the rows at fault.
            if len(some) > 1:
                waiting += some[len(some) // 2 :], some[: len(some) // 2]
            else:
                errors[some[0]] = CentroidsimError(error.problem, error.remedy, column=error.column)
            continue
        answered += some
        for name, column in answers.items():
            column += found.get(name) or [None] * len(some)
    return {name: placed(c, answered, len(rows), None) for name, c in answers.items()}, errors


def _statuses(
    answers: dict[str, list[Any]],
    errors: dict[int, CentroidsimError],
    limit: float,
    withheld: list[str],
) -> list[str]:
    """Each row's status. A row that is too far loses its answers in the `withheld` columns."""
    predictions, distances = answers["prediction"], answers["distance"]
    statuses = [OK] * len(predictions)
    for at in compress(range(len(statuses)), answers["unusual"]) if withheld else ():
        statuses[at] = UNUSUAL_ROW
    for at in range(len(statuses)) if limit < inf or None in set(predictions) else ():
        if at in errors:
            statuses[at] = BAD_ROW
        elif predictions[at] is None and distances[at] == inf:
            statuses[at], distances[at] = GAP, None
            errors[at] = CentroidsimError("there is no value to go by")
        elif predictions[at] is None or distances[at] > limit:
            statuses[at] = TOO_FAR
            for name in withheld:
                answers[name][at] = None
    return statuses


def _notes(
    columns: list[list[Any]],
    titles: list[str],
    known: dict[int, set[str]],
    errors: Container[int],
    silent: Container[int],
    odd: dict[int, str],
) -> list[str]:
    """For each row, what is `odd` about it, and any gap or new category that it has."""
    found: dict[int, list[str]] = defaultdict(list, {row: [text] for row, text in odd.items()})
    for at, column in enumerate(columns):
        if at in silent:
            continue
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
            found[row].append(text)
    notes = [""] * len(columns[0])
    for row, texts in found.items():
        more = [f"and {len(texts) - _MOST_NOTES:,} more"] * (len(texts) > _MOST_NOTES)
        notes[row] = "" if row in errors else "; ".join(texts[:_MOST_NOTES] + more)
    return notes


def _schema_of(model: Any) -> Schema:
    """The file that a model was fitted on or, if there was none, a file of its features alone."""
    columns: Columns = model.fitted_columns()
    expansion = model_of(model).expansion if len(steps_of(model)) == 1 else None
    kinds = dict.fromkeys(expansion.parsers if expansion else (), PROSE)
    kinds.update(
        (at, PROSE) for f in model_of(model).features if isinstance(f, Terms) for at in f.columns
    )
    features, text = list(range(columns.width)), sorted({*model.categories(), *kinds})
    return columns.source or Schema(
        ",", None, [], columns.width, columns.names, features, text, kinds=kinds
    )


def typed_row(model: Any, text: str) -> Source:
    """A source for `predict_csv` that holds one row, written as `170,7,Bus` or as `height=170`."""
    return vector_as_file(text, _schema_of(model))


def takes_one_text(model: Any) -> bool:
    """Whether a model's rows are each one text, which may then be typed as it is."""
    schema = _schema_of(model)
    return len(schema.features) == 1 and schema.kinds.get(schema.features[0]) in WORDY_KINDS
