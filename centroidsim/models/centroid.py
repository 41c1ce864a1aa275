"""Nearest centroid: average each class, and answer with the nearest average."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import starmap
from math import inf
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from ..averages import Total, class_centers, class_means, class_totals, merged
from ..data.arrays import notes_arrays, values_in_kind
from ..data.cells import Row, check_cells
from ..data.checks import check_points, check_query, check_table, plain_query
from ..data.columns import Columns, pick
from ..data.dataset import Dataset
from ..data.labels import check_labels, in_order
from ..data.weights import weighted
from ..errors import CentroidsimError, brief, check_choice, check_number, require
from ..metrics import Center, Distance, Metric, resolve
from ..search.gaps import distances_without_gaps, nearest_without_gaps, with_gaps
from ..search.methods import finder_for, nearest_centers
from ..search.scan import Finder, distances_to_own
from ..space import Space
from .base import UPDATING, clone
from .predictors import Answer, Classifier
from .records import Centers, MapRow, Record, Rescale, Step, Vote

if TYPE_CHECKING:
    from .reasons import Explanation


class NearestCentroid(Classifier):
    """Classify a row by the nearest class centre. A tie goes to the first of `classes_`.

    `center` is "mean", "median", "mode" or "auto": the mean, but the mode for Hamming and Jaccard.
    Beyond `max_distance` the prediction is None.

    >>> NearestCentroid().fit([[1], [3], [10]], ["low", "low", "high"]).distances([4])
    {'low': 2.0, 'high': 6.0}
    """

    _totals: dict[Any, Total] | None
    _centroids: list[Row]
    _in_units: dict[Any, Row]
    _mixed: dict[Any, Row]
    _finder: Finder | None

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
        data = check_table(X, None, metric.cells_for(center), no_copy=center == "mean")
        data, labels, weights = weighted(data, y, sample_weight)
        if metric.needs_fitting or metric.cells.takes_categories:
            return self._fit_learned(Space.of(data, metric, labels), data, labels, weights)
        space = Space(metric, data.layout)
        if center == "mean":
            totals = class_totals(data.X, labels, data.has_gaps, weights)
            return self._keep(space, class_means(totals), totals, _precisions=None)
        centers = class_centers(data.X, labels, center, data.has_gaps, weights)
        return self._keep(space, centers, _precisions=None)

    def predict_one(self, x: Any) -> Any:
        """The class whose centroid is nearest to one row."""
        space = self._fitted_space()
        row = None if space.mapping else plain_query(x, space.columns, space.cells)
        if row is None:
            return self._answers(check_query(x, space.columns, space.cells))[0][0]
        distance, nearest = (self._finder or self._search()).nearest(row, 1)[0]
        return self._within_limit(self._classes[nearest], distance)[0]

    def distances(self, x: Any) -> dict[Any, float]:
        """The distance from one row to each class, nearest first, over the columns that it has."""
        space, _ = self._fitted_space(), self._search()
        point = self._points(check_query(x, space.columns, space.cells))[0]
        found = distances_without_gaps(point, self._centroids, space.metric)
        return {
            self._classes[at]: found[at] for at in sorted(range(len(found)), key=found.__getitem__)
        }

    @values_in_kind
    def decision_function(self, X: Any) -> list[Any]:
        """For each row, minus its distance to each of `classes_`.

        With two classes it is one number: how much nearer the row is to the second.
        """
        space, _ = self._fitted_space(), self._search()
        points = self._points(space.table(X))
        found = [distances_without_gaps(point, self._centroids, space.metric) for point in points]
        if len(self._classes) == 2:
            return [first - second if first != second else 0.0 for first, second in found]
        return [[-distance for distance in distances] for distances in found]

    @property
    def centroids_(self) -> list[list[Any]]:
        """One row for each of `classes_`, in the units of the training rows."""
        return list(map(list, self._reference_rows()))

    @property
    def class_count_(self) -> list[float]:
        """How many rows each of `classes_` has. It is kept only when the centre is the mean."""
        if self._totals is None:
            raise AttributeError("class_count_ is kept only when the centre is the mean")
        return [self._totals[label].size for label in self._classes]

    def _predict(self, X: Any) -> list[Any]:
        data, finder = self._fitted_space().table(X), self._search()
        if data.has_gaps or self._space.mapping or self.max_distance is not None:
            return [label for label, _ in self._answers(data)]
        return nearest_centers(data.X, self._centroids, self._space.metric, finder, self._classes)

    def predict_with_distance(self, X: Any) -> list[Answer]:
        """Each row's prediction, with the distance to its nearest centroid."""
        return self._answers(self._fitted_space().table(X))

    @notes_arrays
    def partial_fit(
        self, X: Any, y: Any = None, classes: Any = None, sample_weight: Any = None
    ) -> NearestCentroid:
        """Add rows to the means. New classes may turn up at any time, so `classes` is ignored."""
        with UPDATING:
            metric, totals = self._running_totals("partial_fit")
            columns = self._columns if totals else None
            data = check_table(X, columns, metric.cells_for("mean"), no_copy=True)
            if y is None and data.y and data.y.count(None) == len(data):
                return self
            data, labels, weights = weighted(data, y, sample_weight)
            more = class_totals(data.X, labels, data.has_gaps, weights)
            return self._keep_totals(Space(metric, data.layout), merged(totals, more))

    def merge(self, other: NearestCentroid) -> NearestCentroid:
        """A new model, as if fitted on the rows of both."""
        if not isinstance(other, NearestCentroid):
            raise CentroidsimError(f"merge needs another NearestCentroid; got {brief(other)}")
        columns, their_columns = self.fitted_columns(), other.fitted_columns()
        metric, totals = self._running_totals("merge")
        their_metric, theirs = other._running_totals("merge")
        if not metric.same_as(their_metric):
            raise CentroidsimError(
                f"the models have different metrics: {metric} and {their_metric}"
            )
        order = their_columns.matched_to(columns)
        theirs = {
            c: Total(t.size, pick(t.counts, order), pick(t.sums, order)) for c, t in theirs.items()
        }
        space = Space(metric, columns if columns.names or columns.source else their_columns)
        return clone(self)._keep_totals(space, merged(totals, theirs))

    def rescale(self, old: Rescale, new: Rescale) -> None:
        """Move the means from the units of one scaling to those of another."""
        totals, changes = {}, list(zip(*old, *new[1:]))
        for label, (size, counts, sums) in self._running_totals("rescaling")[1].items():
            moved = list(sums)
            for at, offset, scale, new_offset, new_scale in changes:
                moved[at] = (
                    (sum(sums[at]) * scale + counts[at] * (offset - new_offset)) / new_scale,
                    0.0,
                )
            totals[label] = Total(size, counts, moved)
        self._keep_totals(self._space, totals)

    def reasons(self, data: Dataset, predictions: list[Any]) -> list[Explanation]:
        from .explaining import Centroid, centroid_reason
        from .reasons import Place, places_of

        space, usual = self._space, self._reference_rows()
        data, mapping = space.table(data), space.mapping
        size = len(mapping.direct) if mapping else None
        centroids = [
            Centroid(
                label, Place(point[:size], self._mixed[label] if mapping else ()), row, mapping
            )
            for label, point, row in zip(self._classes, self._centroids, usual)
        ]
        mixed = [place.mixed for place in places_of(data, space)] if mapping else [()] * len(data)
        found = []
        for values, point, features in zip(data.X, self._points(data), mixed):
            distances = distances_without_gaps(point, self._centroids, space.metric)
            ranked = sorted(zip(centroids, distances), key=itemgetter(1))
            found.append(centroid_reason(space, values, Place(point[:size], features), ranked))
        return found

    def describe(self) -> list[Step]:
        space, _ = self._fitted_space(), self._search()
        limit = (
            inf if self.max_distance is None else check_number("max_distance", self.max_distance)
        )
        counts = self.class_count_ if self._totals else ()
        centers = Centers(space.metric, self._centroids, range(len(self._classes)), counts)
        mapping = [MapRow(space.mapping, keeps_gaps=True)] if space.mapping else []
        return [*mapping, centers, Vote(self._classes, max_distance=limit)]

    def _fit_learned(
        self, space: Space, data: Dataset, labels: list[Any], weights: list[float] | None
    ) -> NearestCentroid:
        """The centres are found among the points of a metric that was fitted to the rows."""
        center = space.metric.class_center if self.center == "auto" else self.center
        if space.metric.center == "typical" and center in ("mean", "median"):
            center = "typical"
        may_lack_values = data.has_gaps or not space.metric.cells.numeric
        centers = class_centers(self._points(data, space), labels, center, may_lack_values, weights)
        in_units = mixed = None
        if space.mapping:
            from ..learning.features import RowMap

            in_units = class_centers(data.X, labels, "typical", data.has_gaps, weights)
            mixed = class_centers(
                RowMap(space.mapping.mixed).points(data), labels, "mean", False, weights
            )
        return self._keep(
            space.forget_rows(), centers, _in_units=in_units, _mixed=mixed, _precisions=None
        )

    def _points(self, data: Dataset, space: Space | None = None) -> list[Row]:
        """The rows as points. A gap stays a gap, except along an axis that mixes columns."""
        mapping = (space or self._space).mapping
        if not mapping:
            return data.X
        points, sources = mapping.points(data), [feature.column for feature in mapping.direct]
        return (
            [with_gaps(point, row, sources) for point, row in zip(points, data.X)]
            if data.has_gaps
            else points
        )

    def _answers(self, data: Dataset) -> list[Answer]:
        finder, metric, classes = self._search(), self._space.metric, self._classes
        points = self._points(data)
        if data.has_gaps:
            hits = nearest_without_gaps(points, self._centroids, metric)
            answers = [(None if at is None else classes[at], distance) for distance, at in hits]
        else:
            places = nearest_centers(points, self._centroids, metric, finder)
            distances = distances_to_own(points, self._centroids, places, metric)
            answers = list(zip(pick(classes, places), distances))
        return answers if self.max_distance is None else list(starmap(self._within_limit, answers))

    def _within_limit(self, label: Any, distance: float) -> Answer:
        limit = self.max_distance
        if limit is not None and distance > check_number("max_distance", limit):
            return None, distance
        return label, distance

    def _settings(self) -> tuple[Distance, Center]:
        check_choice("center", self.center, ("auto", "mean", "median", "mode"))
        if self.max_distance is not None:
            check_number("max_distance", self.max_distance)
        metric = resolve(self.metric)
        return metric, metric.class_center if self.center == "auto" else self.center

    def _running_totals(self, action: str) -> tuple[Distance, dict[Any, Total]]:
        metric, center = self._settings()
        totals = self._totals if self._is_fitted else {}
        if metric.needs_fitting or metric.cells.takes_categories:
            raise CentroidsimError(
                f"{action} cannot be used with a fitted metric", "fit it again on all the rows"
            )
        if center != "mean" or totals is None:
            raise CentroidsimError(
                f"{action} works only when the centre is the mean", "fit it again on all the rows"
            )
        return metric, totals

    def _keep(
        self,
        space: Space,
        centroids: Mapping[Any, Row],
        totals: dict[Any, Total] | None = None,
        **state: Any,
    ) -> NearestCentroid:
        classes, width = in_order(centroids), space.columns.width
        rows = [centroids[label] for label in classes]
        if not space.mapping and set(map(len, rows)) != {width}:
            raise CentroidsimError(f"each centroid must have {width} values, as the rows do")
        rows, _ = check_cells(
            rows, space.metric.cells, lambda at: f"the centroid of class {brief(classes[at])}"
        )
        state.update(_classes=classes, _space=space, _totals=totals, _centroids=rows)
        return self._set_fitted(space.columns, **state, _finder=finder_for(rows, space.metric))

    def _keep_totals(self, space: Space, totals: dict[Any, Total]) -> NearestCentroid:
        # The means wait until they are used: a class that has only half arrived may average zero.
        return self._set_fitted(
            space.columns, _classes=in_order(totals), _space=space, _totals=totals, _finder=None
        )

    def _search(self) -> Finder:
        """The search over the centroids, which are worked out now if rows were added."""
        finder = self._finder
        if finder:
            return finder
        with UPDATING:
            self._keep(self._space, class_means(self._totals or {}), self._totals)
            assert self._finder
            return self._finder

    def _reference_rows(self) -> list[Row]:
        self._search()
        return (
            [self._in_units[label] for label in self._classes]
            if self._space.mapping
            else self._centroids
        )

    def _state(self) -> Record:
        if self._totals is None:
            points = {}
            if self._space.mapping:
                points["points"] = list(map(list, self._centroids))
                points["mixed"] = [list(self._mixed[label]) for label in self._classes]
            return Record(
                self._space.to_data(), classes=self._classes, centroids=self.centroids_, **points
            )
        totals = [self._totals[label] for label in self._classes]
        return Record(
            classes=self._classes,
            counts=self.class_count_,
            column_counts=[list(total.counts) for total in totals],
            sums=[list(map(list, total.sums)) for total in totals],
        )

    def _restore(self, columns: Columns, state: Record) -> None:
        space = Space.from_data(state, self._settings()[0], columns)
        classes = check_labels(state["classes"])
        if "centroids" in state:
            rows = check_points(state["centroids"], columns, space.cells)
            points = space.checked_points(state["points"]) if space.mapping else rows
            require(
                len(rows) == len(points) == len(classes), "the centroids do not match the classes"
            )
            self._keep(
                space,
                dict(zip(classes, points)),
                _in_units=dict(zip(classes, rows)),
                _mixed=dict(zip(classes, state.get("mixed", ()))),
            )
            return
        totals = [
            Total.checked(size, counts, sums)
            for size, counts, sums in zip(state["counts"], state["column_counts"], state["sums"])
        ]
        require([len(t.mean()) for t in totals] == [columns.width] * len(classes), "bad sums")
        self._keep_totals(space, dict(zip(classes, totals)))
