"""Write every row of FILE with the model's prediction, its distance and a status."""

from __future__ import annotations

import os
import stat
import sys
from argparse import Namespace
from collections import Counter
from math import inf
from typing import Any

from ...errors import CentroidsimError, CsvError, check_number, counted
from ...models.base import Predictor
from ...models.centroid import NearestCentroid
from ...models.pipeline import steps_of
from ...reading.convert import GAP, Schema
from ...reading.feed import Entry, Feed
from ...storage import load
from ...transforms.encoding import OneHotEncoder
from .. import arguments
from ..inputs import metric_name, open_file
from ..output import Printer
from ..terminal import remark


def configure(parser: arguments.Parser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file written by fit")
    arguments.add_file(parser, roles=False)
    parser.add_argument("--max-distance", type=float, metavar="D", help="give no answer beyond D")
    parser.add_argument(
        "--metric", metavar="MODULE:FUNCTION", help="your own metric, if fit had one"
    )
    arguments.add_format(parser)
    parser.epilog = "Piped from `tail -f`, it answers each line at once."


def run(args: Namespace) -> None:
    model = load(args.model, metric=args.metric and metric_name(args.metric))
    last = steps_of(model)[-1]
    if not hasattr(last, "predict"):
        raise CentroidsimError(f"{args.model} holds a {type(last).__name__}, which cannot predict")
    limit = inf if args.max_distance is None else check_number("--max-distance", args.max_distance)
    if isinstance(last, NearestCentroid) and args.max_distance is not None:
        last.max_distance = None
    source = getattr(model, "source_", None)
    args.encoding = args.encoding or (source and source["encoding"])
    trained = Schema(*map(source.get, Schema._fields)) if source else _plain_dialect(model)
    options, live = arguments.reading_options(args).checked(), _is_live(args.file)
    statuses: Counter[str] = Counter()
    printer = None
    with open_file(args.file, options.encoding, "replace" if live else "strict") as file:
        feed = Feed(file, trained, options, live)
        try:
            for entries in feed.batches():
                answers = _answers(model, entries, limit)
                statuses.update(status.partition(":")[0] for *_, status in answers)
                printer = printer or Printer(
                    args.format, [*feed.names, "prediction", "distance", "status"]
                )
                printer.write([[*entry.cells, *answer] for entry, answer in zip(entries, answers)])
        finally:
            if printer:
                printer.close()
        if not printer:
            raise CsvError("there is a header, but no data rows")
    counts = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    remark(f"{counted(sum(statuses.values()), 'row')}: {counts}")


def _answers(model: Any, entries: list[Entry], limit: float) -> list[tuple[Any, float | None, str]]:
    """The prediction, distance and status for each entry."""
    sound = [entry.values for entry in entries if entry.fault is None]
    try:
        found = iter(model.predict_with_distance(sound) if sound else ())
    except CentroidsimError as problem:
        if len(entries) > 1:
            return [answer for entry in entries for answer in _answers(model, [entry], limit)]
        return [
            (
                None,
                None,
                f"bad row: {str(problem).removeprefix('row 0').lstrip(', ').split(';')[0]}",
            )
        ]
    answers: list[tuple[Any, float | None, str]] = []
    for _, _, fault in entries:
        if fault:
            kind = "gap" if fault.kind == GAP else "bad row"
            reason = arguments.in_flags(str(CsvError(fault.problem, column=fault.column)))
            answers.append((None, None, f"{kind}: {reason}"))
            continue
        label, distance = next(found)
        too_far = label is None or distance > limit
        answers.append((None, distance, "too far") if too_far else (label, distance, "ok"))
    return answers


def _plain_dialect(model: Any) -> Schema:
    """For a model saved from Python: a file of its features alone."""
    width, text = model.n_features_in_, []
    for step in steps_of(model):
        if isinstance(step, OneHotEncoder):
            text = [at for at, seen in step._places.items() if all(type(c) is str for c in seen)]
            break
        for row in step._reference_rows()[:1] if isinstance(step, Predictor) else ():
            text = [at for at, cell in enumerate(row) if type(cell) is str]
    return Schema(",", None, [], width, model.feature_names_in_, list(range(width)), text)


def _is_live(name: str) -> bool:
    """Whether lines may still be on their way: a pipe, a terminal or a serial port."""
    try:
        return not stat.S_ISREG(os.stat(sys.stdin.fileno() if name == "-" else name).st_mode)
    except (OSError, ValueError):
        return False
