"""The nearest centroid by Mahalanobis distance, with a head start for common classes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, cycle
from math import exp, inf, log, sqrt
from operator import truediv
from typing import TYPE_CHECKING, Any, NamedTuple

from ..averages import Total, class_centers, class_totals, merged, typical, weighted_center
from ..data.arrays import notes_arrays, values_in_kind
from ..data.cells import ANY, MIXED, Row, all_finite
from ..data.checks import check_query, check_table, labelled
from ..data.columns import Columns, pick
from ..data.dataset import Dataset
from ..data.labels import check_labels, grouped, in_order
from ..data.weights import weighted
from ..errors import CentroidsimError, brief, check_choice, check_count, check_number, require
from ..formulas import squared_euclidean
from ..learning.algebra import Matrix, cholesky, inverse, log_volume, shrunk
from ..learning.features import RowMap
from ..learning.linear import Spread, centroid_axes
from ..learning.metrics import FittedMetric
from ..learning.study import (
    MOST_CLASSES_WITH_OWN_SPREAD,
    MOST_FEATURES,
    Part,
    WeightedPart,
    study_of,
)
from ..space import Space, rows_with_values, spread
from ..unrolled import dots, sums_over
from .base import clone
from .explaining import Centroid, centroid_reason
from .predictors import NO_ANSWER, Answer, Classifier, categories_in, saved_categories
from .reasons import Explanation, Place, places_of
from .records import Centers, MapRow, Record, Step, Vote

if TYPE_CHECKING:
    from .merging import Moments


class _Class(NamedTuple):
    """The sums of a class's features, the log of the volume that it fills, and its usual row."""

    total: Total
    volume: float
    typical: Row


class MahalanobisCentroid(Classifier):
    """Classify a row by the class whose centroid is nearest, measured in the classes' own spread.

    With `own_spread=0` all classes share one spread, which is linear discriminant analysis. Above
    0, that share of each class's spread is its own. `shrinkage` moves the spread towards a sphere.
    `curves` lets each numeric column bend. `class_weight="balanced"` takes away the head start.

    >>> rows = [[0, 0], [1, 2], [4, 8], [5, 10]]
    >>> MahalanobisCentroid().fit(rows, ["a", "a", "b", "b"]).predict_one([1, 2])
    'a'
    """

    _mapping: RowMap
    _centers: list[Row]
    _handicaps: list[float]
    _by_class: dict[Any, _Class]
    _covariance: Matrix
    _categories: dict[int, list[str]]

    def __init__(
        self,
        *,
        shrinkage: float = 0.1,
        own_spread: float = 0.0,
        curves: bool = False,
        class_weight: str | None = None,
    ) -> None:
        self.shrinkage = shrinkage
        self.own_spread = own_spread
        self.curves = curves
        self.class_weight = class_weight

    @notes_arrays
    def fit(
        self, X: Any, y: Any = None, sample_weight: Any = None, *, part: Part | None = None
    ) -> MahalanobisCentroid:
        """Find each class's centroid and spread. `part` spares studying the rows again."""
        check_choice("curves", self.curves, (False, True))
        data, labels, weights = weighted(check_table(X, cells=MIXED), y, sample_weight)
        part = part or (
            WeightedPart(data, labels, weights) if weights else study_of(data, labels).part()
        )
        found = Spread(part, self.curves)
        mapping, volumes = self.whiten(found)
        totals = [
            Total(count, [count] * len(centroid), [(count * x, 0.0) for x in centroid])
            for centroid, count in zip(found.centroids, found.part.counts)
        ]
        usual = class_centers(data.X, labels, "typical", data.has_gaps, weights)
        classes = {c: _Class(t, v, usual[c]) for c, t, v in zip(in_order(labels), totals, volumes)}
        return self._keep(data.layout, classes, mapping, found.covariance, categories_in(data.X))

    def whiten(self, spread: Spread) -> tuple[RowMap, list[float]]:
        """The map in which to measure, and the log of the volume that each class fills."""
        shrinkage, own = (
            _check_share(name, getattr(self, name)) for name in ("shrinkage", "own_spread")
        )
        numbers = range(len(spread.centroids))
        if not own:
            return spread.between_centroids(max(shrinkage, 1e-9)), [0.0] * len(numbers)
        check_count(
            "with own_spread, the number of classes",
            len(numbers),
            rows=MOST_CLASSES_WITH_OWN_SPREAD,
        )
        axes, volumes = zip(*(spread.own_whitening(n, own, max(shrinkage, 1e-9)) for n in numbers))
        return RowMap((), spread.features, list(chain.from_iterable(axes))), list(volumes)

    def place(
        self,
        mapping: RowMap,
        centroids: Sequence[Row],
        counts: Sequence[float],
        volumes: Sequence[float],
    ) -> tuple[list[Row], list[float]]:
        """Each class's centre in the map, and the handicap that is added to its squared distance.

        A class is handicapped for being rare, and for being spread thinly over a large volume.
        """
        check_choice("class_weight", self.class_weight, (None, "balanced"))
        blocks = _blocks(mapping.axes, len(counts), bool(self.own_spread))
        centers: list[Row] = [dots(centroid, axes) for centroid, axes in zip(centroids, blocks)]
        sizes = [float(count > 0) if self.class_weight else count for count in counts]
        handicaps = [
            2 * (volume - log(size)) if size else inf for volume, size in zip(volumes, sizes)
        ]
        return centers, [handicap - min(handicaps) for handicap in handicaps]

    def squares(
        self, values: Sequence[Row], centers: Sequence[Row], count: int
    ) -> list[list[float]]:
        """For each class, its squared distance from each of `count` rows, given by axis."""
        if not values:
            return [[0.0] * count for _ in centers]
        blocks = _blocks(values, len(centers), bool(self.own_spread))
        points = [list(zip(*block)) for block in blocks[: None if self.own_spread else 1]]
        return [sums_over(squared_euclidean, c, rows) for c, rows in zip(centers, cycle(points))]

    @values_in_kind
    def predict_proba(self, X: Any) -> list[list[float]]:
        """For each row, the chance of each of `classes_` if the classes are bell-shaped."""
        return [shares for _, shares in self._measure(X)]

    def predict_with_share(self, X: Any) -> list[tuple[Any, float, float]]:
        """Each row's prediction, its distance, and its share in `predict_proba`."""
        found = []
        for squares, shares in self._measure(X):
            best = shares.index(max(shares))
            found.append(
                (self._classes[best], sqrt(squares[best]), shares[best])
                if squares
                else (*NO_ANSWER, 0.0)
            )
        return found

    def predict_with_distance(self, X: Any) -> list[Answer]:
        """Each row's prediction, with the distance to that class's centroid."""
        return [(label, distance) for label, distance, _ in self.predict_with_share(X)]

    def predict_one(self, x: Any) -> Any:
        return self.predict(check_query(x, self.fitted_columns(), MIXED))[0]

    def move_centroids(self, chunks: Iterable[Dataset], add: bool = False) -> MahalanobisCentroid:
        """Move the centroids to the means of these labelled rows or, with `add`, of the earlier
        rows too. The spread stays as it is, and a new class gets the shared one."""
        columns, mapping, classes = self.fitted_columns(), self._mapping, dict(self._by_class)
        totals = {label: known.total for label, known in classes.items() if add}
        shared = cholesky(shrunk(self._covariance, max(self.shrinkage, 1e-9)))
        for chunk in chunks:
            data, labels = labelled(check_table(chunk, columns, MIXED, no_copy=True), None)
            more = class_totals(RowMap(mapping.mixed).points(data), labels)
            for label, rows in grouped(data.X, labels).items():
                if label not in classes:
                    volume = log_volume(shared) * bool(self.own_spread)
                    classes[label] = _Class(more[label], volume, typical(rows))
                elif add:
                    both = [classes[label].typical, typical(rows)]
                    usual = weighted_center(both, [totals[label].size, len(rows)], "typical")
                    classes[label] = classes[label]._replace(typical=usual)
            totals = merged(totals, more)
        classes = {
            c: classes[c]._replace(total=totals.get(c, classes[c].total)) for c in in_order(classes)
        }
        if self.own_spread:
            blocks = dict(zip(self._classes, _blocks(mapping.axes, len(self._classes), True)))
            axes = [axis for label in classes for axis in blocks.get(label) or inverse(shared)]
        else:
            axes = self._shared_axes(self._covariance, classes)
        return self._keep(
            columns, classes, mapping._replace(axes=axes), self._covariance, self._categories
        )

    def merge(self, other: MahalanobisCentroid) -> MahalanobisCentroid:
        """A new model, as if fitted on the rows of both. Each must share one straight spread."""
        from .merging import merged_moments

        if not isinstance(other, MahalanobisCentroid) or other.get_params() != self.get_params():
            raise CentroidsimError(
                f"merge needs another model with the same settings; got {brief(other)}"
            )
        columns, parts = self.fitted_columns(), (self, other)
        if other.fitted_columns()[:2] != columns[:2]:
            raise CentroidsimError("the models have other columns, or have them in another order")
        features, totals, covariance, _ = merged_moments(self._moments(), other._moments())
        classes = {}
        for label in in_order(totals):
            known = [part._by_class[label] for part in parts if label in part._by_class]
            usual = weighted_center(
                [c.typical for c in known], [c.total.size for c in known], "typical"
            )
            classes[label] = _Class(totals[label], 0.0, usual)
        mapping = RowMap((), features, self._shared_axes(covariance, classes))
        words = [*self._categories.items(), *other._categories.items()]
        categories = {
            at: sorted({w for n, seen in words if n == at for w in seen}) for at, _ in words
        }
        return clone(self)._keep(columns, classes, mapping, covariance, categories)

    def _moments(self) -> Moments:
        from .merging import Moments

        if self.curves or self.own_spread or len(self._mapping.mixed) >= MOST_FEATURES:
            raise CentroidsimError(
                f"a model with curves, own_spread or {MOST_FEATURES} features cannot be merged",
                "fit it on a sample of all the rows",
            )
        totals = {label: known.total for label, known in self._by_class.items()}
        usual = typical([known.typical for known in self._by_class.values()])
        return Moments(self._mapping.mixed, totals, self._covariance, usual)

    def _shared_axes(self, covariance: Matrix, classes: dict[Any, _Class]) -> Matrix:
        means, counts = zip(*((known.total.mean(), known.total.size) for known in classes.values()))
        return centroid_axes(covariance, max(self.shrinkage, 1e-9), means, counts)

    def reasons(self, data: Dataset, predictions: list[Any]) -> list[Explanation]:
        blocks = _blocks(self._mapping.axes, len(self._classes), bool(self.own_spread))
        centroids = [
            Centroid(
                label,
                Place((), known.total.mean()),
                known.typical,
                self._mapping._replace(axes=axes),
            )
            for (label, known), axes in zip(self._by_class.items(), blocks)
        ]
        found = []
        for values, query, (squares, _) in zip(
            data.X, places_of(data, self._space), self._measure(data)
        ):
            order = sorted(range(len(squares)), key=lambda at: squares[at] + self._handicaps[at])
            ranked = [(centroids[at], sqrt(squares[at])) for at in order]
            found.append(centroid_reason(self._space, values, query, ranked))
        return found

    def examples(self) -> tuple[list[Row], list[float]]:
        """Rows like those of training, and how many each stands for."""
        classes = self._by_class.values()
        return [known.typical for known in classes], [known.total.size for known in classes]

    def categories(self) -> dict[int, list[str]]:
        return self._categories

    def describe(self) -> list[Step]:
        metric, numbers = self._fitted_space().metric, range(len(self._classes))
        counts = [known.total.size for known in self._by_class.values()]
        centers = Centers(
            metric, self._centers, numbers, counts, self._handicaps, bool(self.own_spread)
        )
        return [MapRow(self._mapping), centers, Vote(self._classes)]

    def _measure(self, X: Any) -> list[tuple[Sequence[float], list[float]]]:
        """Each row's squared distances and shares. A row with no value has only the shares."""
        data, mapping = self._fitted_space().table(X), self._mapping
        columns = mapping.columns_of(data)
        values = mapping.along_axes([feature.of(columns) for feature in mapping.mixed])
        by_class = self.squares(values, self._centers, len(data))
        if not all(map(all_finite, by_class)):
            raise CentroidsimError("a value is too large to measure")
        found: list[Any] = list(zip(zip(*by_class), chances(by_class, self._handicaps)))
        rows, nothing = (
            rows_with_values(data),
            ((), chances([[0.0]] * len(by_class), self._handicaps)[0]),
        )
        return spread(pick(found, rows), rows, len(data), nothing)

    def _keep(
        self,
        columns: Columns,
        classes: dict[Any, _Class],
        mapping: RowMap,
        covariance: Matrix,
        categories: dict[int, list[str]],
    ) -> MahalanobisCentroid:
        totals, volumes, _ = zip(*classes.values())
        centers, handicaps = self.place(
            mapping, [t.mean() for t in totals], [t.size for t in totals], volumes
        )
        return self._set_fitted(
            columns,
            _classes=list(classes),
            _by_class=classes,
            _space=Space(FittedMetric("mahalanobis", columns, mapping), columns),
            _mapping=mapping,
            _centers=centers,
            _handicaps=handicaps,
            _covariance=covariance,
            _categories=categories,
        )

    def _saved_params(self) -> Record:
        return Record(self.get_params())

    def _state(self) -> Record:
        totals, volumes, usual = zip(*self._by_class.values())
        return Record(
            classes=self._classes,
            mapping=self._mapping.to_data(),
            counts=[total.size for total in totals],
            sums=[list(map(list, total.sums)) for total in totals],
            volumes=list(volumes),
            typical=list(map(list, usual)),
            covariance=self._covariance,
            categories=list(map(list, self._categories.items())),
        )

    def _restore(self, columns: Columns, state: Record) -> None:
        labels, mapping = (
            check_labels(state["classes"]),
            RowMap.from_data(state["mapping"], columns.width),
        )
        totals = [Total.checked(n, [n] * len(s), s) for n, s in zip(state["counts"], state["sums"])]
        usual, size = check_table(state["typical"], columns, ANY).X, len(mapping.mixed)
        classes = dict(zip(labels, map(_Class, totals, state["volumes"], usual)))
        require(len(classes) == len(labels) and all_finite(state["volumes"]), "bad classes")
        require(list(map(len, state["covariance"])) == list(range(1, size + 1)), "bad covariance")
        fits = (
            len(mapping.axes) == len(labels) * size
            if self.own_spread
            else len(mapping.axes) <= size
        )
        require(fits, "the spread was changed after fitting")
        categories = saved_categories(state["categories"], columns.width)
        self._keep(columns, classes, mapping, state["covariance"], categories)


def chances(squares: Sequence[Sequence[float]], handicaps: Sequence[float]) -> list[list[float]]:
    """For each row, each class's share, given each class's squared distance from each row."""
    scores = [
        [square + handicap for square in column] for column, handicap in zip(squares, handicaps)
    ]
    least = list(map(min, zip(*scores)))
    odds = [[exp((low - score) / 2) for low, score in zip(least, column)] for column in scores]
    totals = list(map(sum, zip(*odds)))
    return list(map(list, zip(*(map(truediv, column, totals) for column in odds))))


def _blocks(items: Sequence[Any], count: int, own: bool) -> list[Sequence[Any]]:
    """Each class's part of a list that has an item for each axis."""
    size = len(items) // count
    return [items[at * size : (at + 1) * size] if own else items for at in range(count)]


def _check_share(name: str, value: Any) -> float:
    if check_number(name, value) > 1:
        raise CentroidsimError(f"must be from 0 to 1; got {brief(value)}", parameter=name)
    return float(value)
