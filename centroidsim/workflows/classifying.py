"""The classroom's table: a vector against each class of a file, under several metrics."""

from __future__ import annotations

from collections.abc import Sequence
from math import degrees
from typing import Any, NamedTuple

from ..data.cells import Row
from ..models.base import clone
from ..models.centroid import NearestCentroid
from ..reading.options import options_from
from ..reading.sources import Source
from ..reading.table import open_table
from ..reading.vector import parse_vector
from .fitting import fit_table
from .preparing import names_after, one_through, suggest_scaling, textbook_classifier

CLASSROOM_METRICS = ("angle", "euclidean", "manhattan")


class Verdict(NamedTuple):
    """One metric's distance or share of the vote for each class, and the class that wins."""

    values: dict[Any, float]
    winner: Any


class Classified(NamedTuple):
    """`queries` holds the vectors as they were measured, and `verdicts` each one's by metric."""

    classes: list[Any]
    averages: list[list[Any]] | None
    queries: list[Row]
    verdicts: list[dict[str, Verdict]]


def class_averages(
    source: Source, scale: str | None = None, **options: Any
) -> tuple[NearestCentroid, list[str]]:
    """The mean of each class of a file, in constant memory, and the titles of the columns."""
    model = NearestCentroid()
    with open_table(source, options_from(options)) as table:
        steps, sample = fit_table(table, model, scale)
    return model, names_after(steps, sample.layout)


def classify_csv(
    source: Source,
    vectors: Sequence[str],
    *,
    model: str | None = None,
    metric: str | None = None,
    scale: str | None = None,
    n_neighbors: int | None = None,
    weights: str | None = None,
    **options: Any,
) -> Classified:
    """Measure vectors, written as on the command line, against the classes of a file."""
    fitted = textbook_classifier(model, metric or "euclidean", n_neighbors, weights)
    with open_table(source, options_from(options)) as table:
        typed = [parse_vector(text, table.schema, table.plan.left_out) for text in vectors]
        steps, sample = fit_table(table, fitted, scale)
    if scale is None:
        suggest_scaling(sample, metric or "euclidean")
    known = fitted.describe()[0]
    models = {
        name: clone(fitted).set_params(metric=name).fit(known.rows, known.labels)
        for name in ([metric] if metric else CLASSROOM_METRICS)
    }
    queries = [one_through(steps, vector) for vector in typed]
    verdicts = [{name: _verdict(m, query) for name, m in models.items()} for query in queries]
    return Classified(fitted.classes_, getattr(fitted, "centroids_", None), queries, verdicts)


def _verdict(model: Any, query: Row) -> Verdict:
    if not isinstance(model, NearestCentroid):
        values = dict(zip(model.classes_, model.predict_proba([query])[0]))
    elif model.metric == "angle":
        values = {label: degrees(angle) for label, angle in model.distances(query).items()}
    else:
        values = model.distances(query)
    return Verdict(values, model.predict_one(query))
