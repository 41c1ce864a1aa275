"""Nearest centroid: average each class, and answer with the nearest average."""

from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any, cast

from ..averages import Total, class_centers, class_totals, merged
from ..core.heads import Nearest
from ..core.memory import Centers, Means, categories_in, checked_centroids
from ..core.model import Model
from ..data.arrays import notes_arrays, values_in_kind
from ..data.cells import Row
from ..data.checks import check_query, check_table
from ..data.columns import Columns, pick
from ..data.dataset import Dataset
from ..data.items import unboxed
from ..data.labels import in_order
from ..data.target import CLASSES, Target
from ..errors import CentroidsimError, brief, check_choice, check_number
from ..features.catalog import resolve
from ..features.space import Space
from ..metrics import SPARSE, Center, Distance, Metric, suited_to
from ..reading.tasks import with_target
from ..search.centers import nearest_members
from .base import FIT_AGAIN, UPDATING, clone
from .predictors import Classifier
lazy from ..features.basic import Line


class NearestCentroid(Classifier):
    """Classify a row by the nearest class centre. A tie goes to the first of `classes_`.

    `center` is "mean", "median", "mode", "medoid" or "auto": the mean, but the mode for Hamming and
    Jaccard, and the medoid where rows cannot be averaged. That is the row nearest to the others.
    Beyond `max_distance` the prediction is None.

    >>> NearestCentroid().fit([[1], [3], [10]], ["low", "low", "high"]).distances([4])
    {'low': 2.0, 'high': 6.0}
    """

    _heads = (Nearest,)

    def __init__(
        self,
        metric: str | Metric = "euclidean",
        *,
        center: str = "auto",
        max_distance: float | None = None,
    ) -> None:
        self.metric = metric
        self.center = center
        self.max_distance = max_distance

    @notes_arrays
    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> NearestCentroid:
        """Find each class's centre."""
        metric, center = self._settings()
        if not metric.builtin or metric.cells.accepts:
            X = check_table(X, cells=metric.cells, no_copy=True)
            metric = suited_to(metric, X.layout.box, not metric.builtin and bool(X.text_columns()))
            center = self._center(metric)
        data = check_table(X, None, metric.cells_for(center), no_copy=center == "mean")
        data, target = with_target(data, y, CLASSES, sample_weight)
        if center == "mean" and not (metric.needs_fitting or metric.mapping):
            model = self._of_totals(
                Space(metric, data.layout), class_totals(data.X, target, data.has_gaps)
            )
            cast(Means, model.memory).work_out()
            return self.hold(model)
        space = Space.of(data, metric, target)
        memory = self._centers(space, data, target)
        return self.hold(
            Model(space.forget_rows(), memory, Nearest(target.classes or [], self._limit()))
        )

    def fitted_model(self) -> Model:
        model = super().fitted_model()
        head: Any = model.head
        if head.max_distance != self.max_distance:
            self._model = model = model.replace(head=head._replace(max_distance=self._limit()))
        return model

    def distances(self, x: Any) -> dict[Any, float]:
        """The distance from one row to each class, nearest first, over the columns that it has."""
        space = self.fitted_model().space
        (found,) = self._distances(check_query(x, space.columns, space.cells))
        return dict(sorted(zip(self._classes, found), key=itemgetter(1)))

    @values_in_kind
    def decision_function(self, X: Any) -> list[Any]:
        """For each row, minus its distance to each of `classes_`.

        With two classes it is one number: how much nearer the row is to the second.
        """
        found = self._distances(self._table(X))
        if len(self._classes) == 2:
            return [first - second if first != second else 0.0 for first, second in found]
        return [[-distance for distance in distances] for distances in found]

    @property
    def centroids_(self) -> list[list[Any]]:
        """One row for each of `classes_`, in the units of the training rows."""
        return list(map(unboxed, self._model.memory.rows))

    @property
    def class_count_(self) -> list[float]:
        """How many rows each of `classes_` has. It is kept only when the centre is the mean."""
        if not isinstance(self._model.memory, Means):
            raise AttributeError("class_count_ is kept only when the centre is the mean")
        return list(self._model.memory.counts)

    @notes_arrays
    def partial_fit(
        self, X: Any, y: Any = None, classes: Any = None, sample_weight: Any = None
    ) -> NearestCentroid:
        """Add rows to the means. New classes may turn up at any time, so `classes` is ignored."""
        metric = self._for_means("partial_fit")
        data = check_table(
            X, self._columns if self._is_fitted else None, metric.cells_for("mean"), no_copy=True
        )
        if y is None and data.y and data.y.count(None) == len(data):
            return self
        data, target = with_target(data, y, CLASSES, sample_weight)
        more = class_totals(data.X, target, data.has_gaps)
        with UPDATING:
            if not self._is_fitted:
                return self.hold(self._of_totals(Space(metric, data.layout), more))
            return self._with_totals(
                metric, merged(self._totals(), _in_columns(more, data.layout, self._columns))
            )

    def merge(self, other: NearestCentroid) -> NearestCentroid:
        """A new model, as if fitted on the rows of both."""
        if not isinstance(other, NearestCentroid):
            raise CentroidsimError(f"merge needs another NearestCentroid; got {brief(other)}")
        columns, their_columns = self.fitted_columns(), other.fitted_columns()
        metric, their_metric = self._for_means("merge"), other._for_means("merge")
        if not metric.same_as(their_metric):
            raise CentroidsimError(
                f"the models have different metrics: {metric} and {their_metric}"
            )
        totals = merged(self._totals(), _in_columns(other._totals(), their_columns, columns))
        space = Space(metric, columns if columns.names or columns.source else their_columns)
        return clone(self).hold(self._of_totals(space, totals))

    def update(self, chunks: Iterable[Dataset], before: Sequence[Any] = ()) -> None:
        """The means, and any scaler before them, become what one fit on all the rows would give."""
        for rows in chunks:
            for at, step in enumerate(before):
                self.follow(step.features(), step.partial_fit(rows).features(), before[at + 1 :])
                rows = step.transform(rows)
            self.partial_fit(rows)

    def follow(self, old: Sequence[Any], new: Sequence[Any], later: Sequence[Any]) -> None:
        """Move the means to suit a transformer whose features have changed. `later` ones follow."""
        metric, totals = self._for_means("updating"), self._totals()
        for ours, theirs in zip(old, new):
            if len(old) != len(new) or not (ours == theirs or isinstance(ours, Line)):
                raise CentroidsimError(
                    "the new rows have a category for which the model has no column", FIT_AGAIN
                )
        changes = {at: pair for at, pair in enumerate(zip(old, new)) if pair[0] != pair[1]}
        for step in later:
            changes = {
                at: changes[source] for at, source in enumerate(step.sources()) if source in changes
            }
        self._with_totals(
            metric, {label: _rescaled(total, changes) for label, total in totals.items()}
        )

    def _centers(self, space: Space, data: Dataset, target: Target) -> Centers:
        """The classes' centres among the points of a space."""
        metric, (labels, _, weights), classes = space.metric, target, target.classes or []
        center = self._center(metric)
        if metric.center == "typical" and center in ("mean", "median"):
            center = "typical"

        def of(rows: Sequence[Row], kind: Center, has_gaps: bool) -> list[Row]:
            found = class_centers(rows, labels, kind, has_gaps, weights)
            return [found[label] for label in classes]

        may_lack_values = data.has_gaps or bool(space.mapping and not metric.cells.numeric)
        own, details = space.points(data, keep_gaps=not callable(center)), {}
        points = of(own, center, may_lack_values and not callable(center))
        if space.mapping and callable(center):
            details["rows"] = nearest_members(data.X, own, target.numbers(), points, metric)
        elif space.mapping:
            mixed = space.mapping._replace(direct=space.mapping.mixed, mixed=(), axes=())
            details["rows"] = of(data.X, "typical", data.has_gaps)
            details["mixed"] = of(mixed.points(data), "mean", False) if mixed.direct else []
        elif set(map(len, points)) != {space.columns.width}:
            raise CentroidsimError(
                f"each centroid must have {space.columns.width} values, as the rows do"
            )
        return Centers(
            metric,
            checked_centroids(points, classes, metric),
            range(len(classes)),
            rows=details.get("rows"),
            mixed=details.get("mixed", ()),
            categories={} if space.cells.numeric else categories_in(data.X),
            skips_gaps=True,
        )

    def _distances(self, data: Dataset) -> list[list[float]]:
        return list(map(cast(Centers, self._model.memory).distances, self._model.points(data)))

    def _settings(self) -> tuple[Distance, Center]:
        check_choice("center", self.center, ("auto", "mean", "median", "mode", "medoid"))
        metric = resolve(self.metric)
        return metric, self._center(metric)

    def _center(self, metric: Distance) -> Center:
        if self.center == "medoid":
            return metric.medoid
        is_own = self.center == "auto" or (metric.family in SPARSE and self.center == "mean")
        return metric.class_center if is_own else self.center

    def _limit(self) -> float | None:
        return (
            None if self.max_distance is None else check_number("max_distance", self.max_distance)
        )

    def _for_means(self, action: str) -> Distance:
        """The metric, if this model is one whose rows can be added up."""
        metric, center = self._settings()
        if metric.needs_fitting or metric.mapping:
            raise CentroidsimError(
                f"{action} cannot be used with a fitted metric", "fit it again on all the rows"
            )
        if center != "mean" or (self._is_fitted and not isinstance(self._model.memory, Means)):
            raise CentroidsimError(
                f"{action} works only when the centre is the mean", "fit it again on all the rows"
            )
        return metric

    def _totals(self) -> dict[Any, Total]:
        return dict(zip(self._classes, cast(Means, self._model.memory).totals))

    def _of_totals(self, space: Space, totals: dict[Any, Total]) -> Model:
        classes = in_order(totals)
        return Model(
            space,
            Means(space.metric, [totals[c] for c in classes], classes),
            Nearest(classes, self._limit()),
        )

    def _with_totals(self, metric: Distance, totals: dict[Any, Total]) -> NearestCentroid:
        new = self._of_totals(Space(metric, self._columns), totals)
        return self.hold(self._model.replace(space=new.space, memory=new.memory, head=new.head))


def _in_columns(totals: dict[Any, Total], theirs: Columns, ours: Columns) -> dict[Any, Total]:
    order = theirs.matched_to(ours)
    return {c: Total(t.size, pick(t.counts, order), pick(t.sums, order)) for c, t in totals.items()}


def _rescaled(total: Total, changes: Mapping[int, tuple[Line, Line]]) -> Total:
    """A total with some columns moved from the units of one line to those of another."""
    sums = list(total.sums)
    for at, (old, new) in changes.items():
        sums[at] = (
            (sum(sums[at]) * old.scale + total.counts[at] * (old.offset - new.offset)) / new.scale,
            0.0,
        )
    return total._replace(sums=sums)
