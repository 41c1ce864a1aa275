"""Nearest centroid: average each class, and answer with the nearest average."""

from __future__ import annotations

from typing import Any

from ..averages import Total, cells_for, center_of
from ..data.cells import Row, check_cells
from ..data.checks import check_query, check_table, labels_for
from ..data.columns import Columns, pick
from ..data.labels import check_comparable, grouped, in_order
from ..errors import CentroidsimError, brief, check_choice, check_number
from ..metrics import Center, Distance, Metric, resolve
from ..search.methods import finder_for, scan_for
from ..search.scan import Finder
from .base import Answer, Classifier


class _Centroids:
    """Each class's centre, checked and ready to be searched."""

    def __init__(self, centers: dict[Any, Row], metric: Distance, width: int) -> None:
        self.classes = classes = in_order(centers)

        def where(at: int) -> str:
            return f"the centroid of class {brief(classes[at])}"

        if any(len(centre) != width for centre in centers.values()):
            raise CentroidsimError(f"each centroid must have {width} values, as the rows do")
        self.rows = check_cells([centers[label] for label in classes], metric.cells, where)
        self.finder: Finder = finder_for(self.rows, metric)


class NearestCentroid(Classifier):
    """Classify a row by the nearest class centre. A tie goes to the first of `classes_`.

    `center` is "mean", "median", "mode" or "auto": the mean, but the mode for Hamming and Jaccard.
    Beyond `max_distance` the prediction is None.

    >>> NearestCentroid().fit([[1], [3], [10]], ["low", "low", "high"]).distances([4])
    {'low': 2.0, 'high': 6.0}
    """

    _totals: dict[Any, Total] | None
    _centroids: _Centroids | None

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

    @property
    def classes_(self) -> list[Any]:
        """The labels, sorted if they sort."""
        return in_order(self._totals or self._ready().classes)

    @property
    def centroids_(self) -> list[list[Any]]:
        """One row for each of `classes_`."""
        return list(map(list, self._ready().rows))

    @property
    def class_count_(self) -> list[int]:
        """How many rows each of `classes_` has. It is kept only when the centre is the mean."""
        if self._totals is None:
            raise AttributeError("class_count_ is kept only when the centre is the mean")
        return [self._totals[label].size for label in self.classes_]

    def fit(self, X: Any, y: Any = None) -> NearestCentroid:
        """Find each class's centre."""
        metric, center = self._settings()
        columns, groups = _classes(X, y, None, metric, center)
        if center == "mean":
            return self._fit_totals(columns, metric, _added({}, groups))
        centers = {label: center_of(rows, center) for label, rows in groups.items()}
        return self._fit_centers(columns, metric, centers)

    def partial_fit(self, X: Any, y: Any = None, classes: Any = None) -> NearestCentroid:
        """Add rows to the means. New classes may turn up at any time, so `classes` is ignored."""
        metric, totals = self._running_totals("partial_fit")
        columns, groups = _classes(X, y, self._columns if totals else None, metric, "mean")
        check_comparable(totals, groups)
        # The means wait until they are used: a class that has only half arrived may average zero.
        return self._set_fitted(
            columns, _metric=metric, _totals=_added(totals, groups), _centroids=None
        )

    def merge(self, other: NearestCentroid) -> NearestCentroid:
        """A new model, as if fitted on the rows of both."""
        if not isinstance(other, NearestCentroid):
            raise CentroidsimError(f"merge needs another NearestCentroid; got {brief(other)}")
        columns, their_columns = self._fitted_columns(), other._fitted_columns()
        metric, totals = self._running_totals("merge")
        their_metric, theirs = other._running_totals("merge")
        if metric.name != their_metric.name:
            raise CentroidsimError(f"cannot merge a model of {metric} with one of {their_metric}")
        check_comparable(totals, theirs)
        order = their_columns.matched_to(columns)
        totals = dict(totals)
        for label, total in theirs.items():
            total = Total(total.size, [total.sums[at] for at in order])
            totals[label] = totals.get(label, Total.zero(columns.width)).merge(total)
        merged = type(self)(**self.get_params())
        columns = columns if columns.names else their_columns
        return merged._set_fitted(columns, _metric=metric, _totals=totals, _centroids=None)

    def predict(self, X: Any) -> list[Any]:
        """The label of each row's nearest centroid."""
        if self.max_distance is not None:
            return super().predict(X)
        from ..search.packed.batch import Batch

        rows, centroids = self._queries(X).X, self._ready()
        return Batch(rows, self._metric).nearest(
            centroids.rows, centroids.classes, centroids.finder
        )

    def predict_with_distance(self, X: Any) -> list[Answer]:
        """Each row's prediction, with the distance to its nearest centroid."""
        from ..search.packed.batch import Batch, distances_to_own

        rows, centroids = self._queries(X).X, self._ready()
        places = Batch(rows, self._metric).nearest(centroids.rows, finder=centroids.finder)
        distances = distances_to_own(rows, centroids.rows, places, self._metric)
        return list(map(self._within_limit, distances, pick(centroids.classes, places)))

    def distances(self, x: Any) -> dict[Any, float]:
        """The distance from one row to each class, nearest first."""
        query = check_query(x, self._fitted_columns(), self._metric.cells)
        centroids = self._ready()
        hits = scan_for(centroids.rows, self._metric).nearest(query, len(centroids.rows))
        return {centroids.classes[at]: distance for distance, at in hits}

    def _answer(self, row: Row) -> Answer:
        centroids = self._centroids or self._ready()
        distance, at = centroids.finder.nearest(row, 1)[0]
        return self._within_limit(distance, centroids.classes[at])

    def _within_limit(self, distance: float, label: Any) -> Answer:
        limit = self.max_distance
        if limit is not None and distance > check_number("max_distance", limit):
            return None, distance
        return label, distance

    def _reference_rows(self) -> list[Row]:
        return self._ready().rows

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
                f"{action} works only when the centre is the mean; use fit, or center='mean'"
            )
        return metric, totals

    def _fit_totals(
        self, columns: Columns, metric: Distance, totals: dict[Any, Total]
    ) -> NearestCentroid:
        centroids = _Centroids(_means(totals), metric, columns.width)
        return self._set_fitted(columns, _metric=metric, _totals=totals, _centroids=centroids)

    def _fit_centers(
        self, columns: Columns, metric: Distance, centers: dict[Any, Row]
    ) -> NearestCentroid:
        centroids = _Centroids(centers, metric, columns.width)
        return self._set_fitted(columns, _metric=metric, _totals=None, _centroids=centroids)

    def _ready(self) -> _Centroids:
        if self._centroids is None:
            means = _means(self._totals or {})
            self._centroids = _Centroids(means, self._metric, self._columns.width)
        return self._centroids


def _classes(
    X: Any, y: Any, like: Columns | None, metric: Distance, center: Center
) -> tuple[Columns, dict[Any, list[Row]]]:
    data = check_table(X, like, cells_for(center, metric.cells), no_copy=center == "mean")
    return data.layout, grouped(data.X, labels_for(data, y))


def _added(totals: dict[Any, Total], groups: dict[Any, list[Row]]) -> dict[Any, Total]:
    totals = dict(totals)
    for label, rows in groups.items():
        totals[label] = totals.get(label, Total.zero(len(rows[0]))).add(rows)
    return totals


def _means(totals: dict[Any, Total]) -> dict[Any, Row]:
    return {label: total.mean() for label, total in totals.items()}
