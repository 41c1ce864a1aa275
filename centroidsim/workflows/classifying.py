"""The classroom's table: a vector against each class of a file, under several metrics."""

from collections.abc import Sequence
from math import degrees, inf
from typing import Any, NamedTuple

from ..data.cells import Row
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import in_order
from ..errors import CentroidsimError
from ..estimators.base import clone, through
from ..estimators.centroid import NearestCentroid
from ..estimators.scaling import StandardScaler
from ..features.catalog import resolve
from ..formulas import has_direction
from ..reading.options import options_from
from ..reading.sources import Source
from ..reading.table import open_table
from ..reading.vector import parse_vector
from ..selection.settings import Settings
from .preparing import DOMINANT_SHARE, names_after, variance_shares
from .textbook import fit_table, named_model

CLASSROOM_METRICS = ("angle", "euclidean", "manhattan")


class Verdict(NamedTuple):
    """One metric's distance or share of the vote for each class, and the class that wins.

    A value is None where it is undefined, as the angle to a zero vector is.
    """

    values: dict[Any, float | None]
    winner: Any


class Classified(NamedTuple):
    """`queries` holds the vectors as they were measured, and `verdicts` each one's by metric.

    If one or two columns decide the distances, they are `deciding`, and `standardized` holds the
    verdicts once every column has been given the same spread.
    """

    classes: list[Any]
    averages: list[list[Any]] | None
    queries: list[Row]
    verdicts: list[dict[str, Verdict]]
    deciding: list[str | int]
    standardized: list[dict[str, Verdict]]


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
    fitted = named_model(Settings.among(locals()))
    spreads = StandardScaler()
    with open_table(source, options_from(options)) as table:
        is_raw = scale is None and not resolve(fitted.metric).knows_columns
        steps, sample = fit_table(table, fitted, scale, spreads.partial_fit if is_raw else None)
        typed = [
            parse_vector(text, sample.source or table.schema, table.plan.left_out)
            for text in vectors
        ]
    queries = [through(steps, [vector])[0] for vector in typed]
    if any(vector.count(None) == len(vector) for vector in typed):
        raise CentroidsimError("a vector has no value at all")
    averages = fitted.centroids_ if isinstance(fitted, NearestCentroid) else None
    if resolve(fitted.metric).knows_columns:
        verdicts = [{metric or "": _verdict(fitted, query)} for query in queries]
        return Classified(fitted.classes_, averages, queries, verdicts, [], [])
    known = fitted.fitted_model().memory
    labels = pick(fitted.classes_, known.targets)
    verdicts = _verdicts(fitted, metric, known.points, labels, queries)
    deciding, standardized = [] if scale else _deciding(sample, metric or "euclidean"), []
    if deciding:
        rows, scaled_queries = (
            _standardized(spreads, steps, sample, r) for r in (known.points, queries)
        )
        standardized = _verdicts(fitted, metric, rows, labels, scaled_queries)
    return Classified(fitted.classes_, averages, queries, verdicts, deciding, standardized)


def _standardized(
    spreads: StandardScaler, steps: list[Any], sample: Dataset, rows: Sequence[Row]
) -> list[Row]:
    """Encoded rows with their numbers in standard deviations. One-hot columns stay 0 or 1."""
    numeric = set(pick(sample.layout.titles(), sample.numeric_columns()))
    is_number = [name in numeric for name in names_after(steps, sample.layout)]
    pairs = zip(spreads.transform(list(rows)), rows)
    return [[a if scaled else b for a, b, scaled in zip(*pair, is_number)] for pair in pairs]


def _deciding(sample: Dataset, metric: str) -> list[str | int]:
    """The one or two columns that hold nearly all of the variance, and leave others out."""
    shares = variance_shares(sample, metric)
    for count in range(1, min(3, sample.layout.width)):
        if sum(share for share, _ in shares[:count]) > DOMINANT_SHARE:
            return [key for _, key in shares[:count]]
    return []


def _verdicts(
    model: Any, metric: str | None, rows: Sequence[Row], labels: list[Any], queries: list[Row]
) -> list[dict[str, Verdict]]:
    """Each query's verdict under `metric`, or else under each of the classroom's three."""
    verdicts: list[dict[str, Verdict]] = [{} for _ in queries]
    undefined = Verdict(dict.fromkeys(in_order(labels)), None)
    for name in [metric] if metric else CLASSROOM_METRICS:
        # A zero vector has no angle, which must not cost the table its other two metrics.
        is_defined = has_direction if name == "angle" and not metric else bool
        kept = [at for at, row in enumerate(rows) if is_defined(row)]
        fitted = kept and clone(model).set_params(metric=name).fit(
            pick(rows, kept), pick(labels, kept)
        )
        for found, query in zip(verdicts, queries):
            values, winner = _verdict(fitted, query) if kept and is_defined(query) else undefined
            found[name] = Verdict({**undefined.values, **values}, winner)
    return verdicts


def _verdict(model: Any, query: Row) -> Verdict:
    if not isinstance(model, NearestCentroid):
        return Verdict(
            dict(zip(model.classes_, model.predict_proba([query])[0])), model.predict_one(query)
        )
    in_units = degrees if model.metric == "angle" else float
    values = {
        label: in_units(d) if d < inf else None for label, d in model.distances(query).items()
    }
    return Verdict(values, model.predict_one(query))
