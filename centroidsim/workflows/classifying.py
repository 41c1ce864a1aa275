"""The classroom's table: a vector against each class of a file, under several metrics."""

from collections.abc import Sequence
from itertools import product
from math import degrees, inf
from typing import Any, NamedTuple

from ..core.heads import vote_weights
from ..core.model import Model
from ..data.cells import Row
from ..data.columns import pick
from ..data.dataset import Dataset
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
lazy from ..estimators.pipeline import make_pipeline
lazy from ..plot.figure import Figure, stacked
lazy from ..plot.regions import decision_plot

CLASSROOM_METRICS = ("angle", "euclidean", "manhattan")


class Verdict(NamedTuple):
    """One metric's distance or share of the vote for each class, and the class that wins.

    A value is None where it is undefined, as the angle to a zero vector is.
    """

    values: dict[Any, float | None]
    winner: Any


class Voter(NamedTuple):
    """A row of the file, as it was measured, with its distance from a vector and its vote."""

    row: int
    point: Row
    label: Any
    distance: float
    vote: float


class Classified(NamedTuple):
    """`queries` holds the vectors as they were measured, and `verdicts` each one's by metric.

    If one or two columns decide the distances, they are `deciding`, and `standardized` holds the
    verdicts once every column has been given the same spread. `models` has each metric's model,
    which measures what `steps` make of `rows`, a sample of the file, and of the `typed` vectors.
    """

    classes: list[Any]
    averages: list[list[Any]] | None
    queries: list[Row]
    verdicts: list[dict[str, Verdict]]
    deciding: list[str | int]
    standardized: list[dict[str, Verdict]]
    models: dict[str, Any]
    steps: list[Any]
    rows: Dataset
    typed: Sequence[Row]

    def point(self, metric: str, at: int) -> Row:
        """The vector at this place as a metric measures it, with any gaps filled."""
        model: Model = self.models[metric].fitted_model()
        return model.points(model.table([self.queries[at]]))[0]

    def voters(self, metric: str, at: int) -> list[Voter]:
        """The rows that vote on the vector at this place, nearest first."""
        if self.verdicts[at][metric].winner is None:
            return []
        model = self.models[metric].fitted_model()
        memory, point = model.memory, self.point(metric, at)
        distances, _ = memory.nearest(point, model.head.k)
        rows = [row for _, row in memory.search.nearest_with_ties(point, model.head.k)]
        return [
            Voter(memory.data.number_of(row), memory.points[row], memory.data.y[row], apart, vote)
            for row, apart, vote in zip(
                rows, distances, vote_weights(distances, model.head.weights)
            )
        ]

    def plot(self, x: str | int | None = None, y: str | int | None = None) -> Figure:
        """Each vector among the classes' regions, under each metric."""
        return stacked(
            [
                decision_plot(
                    make_pipeline(*self.steps, model),
                    self.rows,
                    x=x,
                    y=y,
                    query=vector,
                    title=f"By {metric}, the query is {verdicts[metric].winner}",
                )
                for vector, verdicts in zip(self.typed, self.verdicts)
                for metric, model in self.models.items()
                if verdicts[metric].winner is not None
            ]
        )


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
    models, deciding, standardized = {metric or "": fitted}, [], []
    if not resolve(fitted.metric).knows_columns:
        memory = fitted.fitted_model().memory
        numbers = None if averages else memory.data.row_numbers
        known = Dataset.trusted(
            memory.points, y=pick(fitted.classes_, memory.targets), row_numbers=numbers
        )
        models = _under_each_metric(fitted, metric, known)
        if deciding := [] if scale else _deciding(sample, metric or "euclidean"):
            rows, scaled = (_standardized(spreads, steps, sample, r) for r in (known.X, queries))
            others = _under_each_metric(fitted, metric, known.replace(X=rows))
            standardized = _verdicts(others, scaled, fitted.classes_)
    verdicts = _verdicts(models, queries, fitted.classes_)
    return Classified(
        fitted.classes_,
        averages,
        queries,
        verdicts,
        deciding,
        standardized,
        models,
        steps,
        sample,
        typed,
    )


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


def _under_each_metric(model: Any, metric: str | None, known: Dataset) -> dict[str, Any]:
    """The model fitted under `metric`, or else under each of the classroom's three."""
    models = {}
    for name in [metric] if metric else CLASSROOM_METRICS:
        # A zero vector has no angle, which must not cost the table its other two metrics.
        is_defined = has_direction if name == "angle" and not metric else bool
        kept = [at for at, row in enumerate(known.X) if is_defined(row)]
        models[name] = kept and clone(model).set_params(metric=name).fit(known.only(kept))
    return models


def _verdicts(
    models: dict[str, Any], queries: list[Row], classes: list[Any]
) -> list[dict[str, Verdict]]:
    """Each query's verdict under each metric."""
    undefined = Verdict(dict.fromkeys(classes), None)
    verdicts: list[dict[str, Verdict]] = [{} for _ in queries]
    for (name, model), (found, query) in product(models.items(), zip(verdicts, queries)):
        is_defined = model and (name != "angle" or len(models) == 1 or has_direction(query))
        values, winner = _verdict(model, query) if is_defined else undefined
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
