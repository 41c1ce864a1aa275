"""Nearest centroid: average each class, and answer with the nearest average."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf
from typing import Any

from ..averages import Total, cells_for, center_of, merged, with_rows
from ..data.cells import Row, check_cells
from ..data.checks import check_query, check_table, labels_for
from ..data.columns import Columns, pick
from ..data.labels import check_labels, grouped, in_order
from ..errors import CentroidsimError, brief, check_choice, check_count, check_number, require
from ..metrics import Center, Distance, Metric, resolve
from ..search.methods import finder_for, nearest_centers
from ..search.scan import Finder, distances_to_own
from .base import Answer, Classifier, clone
from .records import Lookup, Record, Step


class NearestCentroid(Classifier):
    """Classify a row by the nearest class centre. A tie goes to the first of `classes_`.

    `center` is "mean", "median", "mode" or "auto": the mean, but the mode for Hamming and Jaccard.
    Beyond `max_distance` the prediction is None.

    >>> NearestCentroid().fit([[1], [3], [10]], ["low", "low", "high"]).distances([4])
    {'low': 2.0, 'high': 6.0}
    """

    classes_: list[Any]
    _totals: dict[Any, Total] | None
    _centroids: list[Row]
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

    def fit(self, X: Any, y: Any = None) -> NearestCentroid:
        """Find each class's centre."""
        metric, center = self._settings()
        data = check_table(X, None, cells_for(center, metric.cells), no_copy=center == "mean")
        classes = grouped(data.X, labels_for(data, y))
        if center == "mean":
            totals = {label: Total.of(rows) for label, rows in classes.items()}
            centroids = {label: total.mean() for label, total in totals.items()}
            return self._keep(data.layout, metric, centroids, totals)
        centers = {label: center_of(rows, center) for label, rows in classes.items()}
        return self._keep(data.layout, metric, centers, None)

    def _answer(self, row: Row) -> Answer:
        """The class whose centroid is nearest, and the distance to it."""
        distance, nearest = (self._finder or self._search()).nearest(row, 1)[0]
        return self._within_limit(self.classes_[nearest], distance)

    def distances(self, x: Any) -> dict[Any, float]:
        """The distance from one row to each class, nearest first."""
        query = check_query(x, self.fitted_columns(), self._metric.cells)
        hits = self._search().nearest(query, len(self.classes_))
        return {self.classes_[at]: distance for distance, at in hits}

    @property
    def centroids_(self) -> list[list[Any]]:
        """One row for each of `classes_`."""
        return list(map(list, self._reference_rows()))

    @property
    def class_count_(self) -> list[int]:
        """How many rows each of `classes_` has. It is kept only when the centre is the mean."""
        if self._totals is None:
            raise AttributeError("class_count_ is kept only when the centre is the mean")
        return [self._totals[label].size for label in self.classes_]

    def predict(self, X: Any) -> list[Any]:
        """The label of each row's nearest centroid."""
        if self.max_distance is not None:
            return super().predict(X)
        rows, finder = self._queries(X).X, self._search()
        return nearest_centers(rows, self._centroids, self._metric, finder, self.classes_)

    def predict_with_distance(self, X: Any) -> list[Answer]:
        """Each row's prediction, with the distance to its nearest centroid."""
        rows, finder = self._queries(X).X, self._search()
        places = nearest_centers(rows, self._centroids, self._metric, finder)
        distances = distances_to_own(rows, self._centroids, places, self._metric)
        return list(map(self._within_limit, pick(self.classes_, places), distances))

    def partial_fit(self, X: Any, y: Any = None, classes: Any = None) -> NearestCentroid:
        """Add rows to the means. New classes may turn up at any time, so `classes` is ignored."""
        metric, totals = self._running_totals("partial_fit")
        columns = self._columns if totals else None
        data = check_table(X, columns, cells_for("mean", metric.cells), no_copy=True)
        groups = grouped(data.X, labels_for(data, y))
        return self._keep_totals(data.layout, metric, with_rows(totals, groups))

    def merge(self, other: NearestCentroid) -> NearestCentroid:
        """A new model, as if fitted on the rows of both."""
        if not isinstance(other, NearestCentroid):
            raise CentroidsimError(f"merge needs another NearestCentroid; got {brief(other)}")
        columns, their_columns = self.fitted_columns(), other.fitted_columns()
        metric, totals = self._running_totals("merge")
        their_metric, theirs = other._running_totals("merge")
        if metric.name != their_metric.name:
            raise CentroidsimError(f"cannot merge a model of {metric} with one of {their_metric}")
        totals = merged(totals, theirs, their_columns.matched_to(columns))
        return clone(self)._keep_totals(columns if columns.names else their_columns, metric, totals)

    def describe(self) -> list[Step]:
        self.fitted_columns()
        limit = (
            inf if self.max_distance is None else check_number("max_distance", self.max_distance)
        )
        return [Lookup(self._metric, self.centroids_, self.classes_, max_distance=limit)]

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
        if center != "mean" or totals is None:
            raise CentroidsimError(
                f"{action} works only when the centre is the mean", "use fit, or center='mean'"
            )
        return metric, totals

    def _keep(
        self,
        columns: Columns,
        metric: Distance,
        centroids: Mapping[Any, Row],
        totals: dict[Any, Total] | None,
    ) -> NearestCentroid:
        classes = in_order(centroids)
        rows = [centroids[label] for label in classes]
        if set(map(len, rows)) != {columns.width}:
            raise CentroidsimError(
                f"each centroid must have {columns.width} values, as the rows do"
            )
        rows = check_cells(
            rows, metric.cells, lambda at: f"the centroid of class {brief(classes[at])}"
        )
        return self._set_fitted(
            columns,
            classes_=classes,
            _metric=metric,
            _totals=totals,
            _centroids=rows,
            _finder=finder_for(rows, metric),
        )

    def _keep_totals(
        self, columns: Columns, metric: Distance, totals: dict[Any, Total]
    ) -> NearestCentroid:
        # The means wait until they are used: a class that has only half arrived may average zero.
        return self._set_fitted(
            columns, classes_=in_order(totals), _metric=metric, _totals=totals, _finder=None
        )

    def _search(self) -> Finder:
        """The search over the centroids, which are worked out now if rows were added."""
        if self._finder is None and self._totals:
            means = {label: total.mean() for label, total in self._totals.items()}
            self._keep(self._columns, self._metric, means, self._totals)
        assert self._finder
        return self._finder

    def _reference_rows(self) -> list[Row]:
        self._search()
        return self._centroids

    def _state(self) -> Record:
        if self._totals is None:
            return Record(classes=self.classes_, centroids=self.centroids_)
        sums = [list(map(list, self._totals[label].sums)) for label in self.classes_]
        return Record(classes=self.classes_, counts=self.class_count_, sums=sums)

    def _restore(self, columns: Columns, state: Record) -> None:
        metric, _ = self._settings()
        if "centroids" in state:
            rows = check_table(state["centroids"], columns, metric.cells).X
            classes = check_labels(state["classes"], len(rows))
            self._keep(columns, metric, dict(zip(classes, rows)), None)
            return
        classes = check_labels(state["classes"], len(state["sums"]))
        totals = [
            Total(check_count("a count", n), s) for n, s in zip(state["counts"], state["sums"])
        ]
        require([len(t.mean()) for t in totals] == [columns.width] * len(classes), "bad sums")
        self._keep_totals(columns, metric, dict(zip(classes, totals)))
