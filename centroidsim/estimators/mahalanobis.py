"""The nearest centroid by Mahalanobis distance, with a head start for common classes."""

from collections.abc import Iterable, Sequence
from itertools import chain
from math import inf, log
from typing import Any, NamedTuple, cast

from ..averages import Total, class_centers, class_totals, merged, typical, weighted_center
from ..core.heads import Nearest
from ..core.memory import Centers, axes_of_each, categories_in
from ..core.model import Model
from ..data.arrays import notes_arrays
from ..data.cells import MIXED, Row, check_numbers
from ..data.checks import check_table
from ..data.columns import Columns, pick
from ..data.dataset import Dataset
from ..data.labels import grouped, in_order
from ..data.target import CLASSES, Target
from ..errors import CentroidsimError, brief, check_choice, check_count, check_number, require
from ..features.algebra import Matrix, cholesky, inverse, log_volume, shrunk
from ..features.linear import centroid_axes, within_curved, within_straight
from ..features.mapping import FittedMetric, RowMap
from ..features.space import Space
from ..features.training import MOST_CLASSES_WITH_OWN_SPREAD, MOST_FEATURES, Fold, training_set
from ..metrics import Metric, euclidean
from ..reading.tasks import with_target
from ..support.records import Record
from ..unrolled import dots
from .base import clone, through
from .predictors import ProbabilisticClassifier
lazy from ..features.moments import Moments, merged_moments


class _Class(NamedTuple):
    """The mean of a class's features, its rows, the log of its volume, and its usual row."""

    mean: Row
    size: float
    volume: float
    typical: Row = ()


class MahalanobisCentroid(ProbabilisticClassifier):
    """Classify a row by the class whose centroid is nearest, measured in the classes' own spread.

    With `own_spread=0` all classes share one spread, which is linear discriminant analysis. Above
    0, that share of each class's spread is its own. `shrinkage` moves the spread towards a sphere.
    `curves` lets each numeric column bend. `class_weight="balanced"` takes away the head start.

    >>> rows = [[0, 0], [1, 2], [4, 8], [5, 10]]
    >>> MahalanobisCentroid().fit(rows, ["a", "a", "b", "b"]).predict_one([1, 2])
    'a'
    """

    _heads = (Nearest,)
    _volumes: list[float]
    _covariance: Matrix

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
    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> MahalanobisCentroid:
        """Find each class's centroid and spread."""
        data, target = with_target(check_table(X, cells=MIXED), y, CLASSES, sample_weight)
        return self.fit_fold(training_set(data, target).whole, data, target.weights)

    def fit_fold(
        self, fold: Fold, data: Dataset | None = None, weights: list[float] | None = None
    ) -> MahalanobisCentroid:
        """Fit on a fold's rows. Reasons need the labelled rows as `data` too."""
        check_choice("curves", self.curves, (False, True))
        check_choice("class_weight", self.class_weight, (None, "balanced"))
        within = fold.shared(within_curved if self.curves else within_straight)
        labels = fold.training.target.classes or []
        own, shrinkage = _check_share("own_spread", self.own_spread), self._shrinkage()
        if own:
            check_count(
                "with own_spread, the number of classes",
                len(labels),
                rows=MOST_CLASSES_WITH_OWN_SPREAD,
            )
            blocks, volumes = zip(
                *(within.own_whitening(n, own, shrinkage) for n in range(len(labels)))
            )
            mapping = RowMap((), within.features, list(chain.from_iterable(blocks)))
        else:
            mapping, volumes = within.between_centroids(shrinkage), (0.0,) * len(labels)
        classes = dict(zip(labels, map(_Class, within.centroids, fold.counts, volumes)))
        if data:
            usual = class_centers(data.X, data.y or [], "typical", data.has_gaps, weights)
            classes = {
                label: known._replace(typical=usual[label]) for label, known in classes.items()
            }
        model = self._model_of(
            fold.training.data.layout, classes, mapping, categories_in(data.X) if data else {}
        )
        return self.hold(model, _volumes=list(volumes), _covariance=within.covariance)

    def update(self, chunks: Iterable[Dataset], before: Sequence[Any] = ()) -> None:
        """The rows join the averages. The spread stays as it is, so any scaler does too."""
        self.move_centroids((through(before, chunk) for chunk in chunks), add=True)

    def move_centroids(self, chunks: Iterable[Dataset], add: bool = False) -> MahalanobisCentroid:
        """Move the centroids to the means of these labelled rows or, with `add`, of the earlier
        rows too. The spread stays as it is, and a new class gets the shared one."""
        old, classes, mapping = self.fitted_model(), self._by_class(), self._mapping
        totals = {label: Total.of_mean(c.mean, c.size) for label, c in classes.items() if add}
        shared = cholesky(shrunk(self._covariance, self._shrinkage()))
        for chunk in chunks:
            data, target = with_target(self._table(chunk), None, CLASSES)
            for label, rows in grouped(data.X, target.values).items():
                if label not in classes:
                    classes[label] = _Class(
                        (), 0, log_volume(shared) * bool(self.own_spread), typical(rows)
                    )
                elif add:
                    both = [classes[label].typical, typical(rows)]
                    usual = weighted_center(both, [totals[label].size, len(rows)], "typical")
                    classes[label] = classes[label]._replace(typical=usual)
            points = RowMap(mapping.mixed).points(data) if mapping.mixed else [()] * len(data)
            totals = merged(totals, class_totals(points, target))
        classes.update(
            {
                c: classes[c]._replace(mean=total.mean(), size=total.size)
                for c, total in totals.items()
            }
        )
        if self.own_spread:
            blocks = dict(zip(self._by_class(), cast(Centers, old.memory).blocks_of(mapping.axes)))
            axes = [axis for label in classes for axis in blocks.get(label) or inverse(shared)]
        else:
            axes = self._shared_axes(self._covariance, classes)
        new = self._model_of(
            old.space.columns, classes, mapping._replace(axes=axes), old.categories
        )
        model = old.replace(space=new.space, memory=new.memory, head=new.head)
        return self.hold(model, _volumes=[known.volume for known in classes.values()])

    def merge(self, other: MahalanobisCentroid) -> MahalanobisCentroid:
        """A new model, as if fitted on the rows of both. Each must share one straight spread."""
        if not isinstance(other, MahalanobisCentroid) or other.get_params() != self.get_params():
            raise CentroidsimError(
                f"merge needs another model with the same settings; got {brief(other)}"
            )
        columns = self.fitted_columns()
        if not columns.are_those_of(other.fitted_columns()):
            raise CentroidsimError("the models have other columns, or have them in another order")
        both = merged_moments(self._moments(), other._moments())
        parts = (self._by_class(), other._by_class())
        classes = {}
        for label in in_order(both.totals):
            known, total = [part[label] for part in parts if label in part], both.totals[label]
            usual = weighted_center([c.typical for c in known], [c.size for c in known], "typical")
            classes[label] = _Class(total.mean(), total.size, 0.0, usual)
        mapping = RowMap((), both.features, self._shared_axes(both.covariance, classes))
        ours, theirs = self.categories(), other.categories()
        categories = {
            at: sorted({*ours.get(at, ()), *theirs.get(at, ())}) for at in {**ours, **theirs}
        }
        model = self._model_of(columns, classes, mapping, categories)
        return clone(self).hold(model, _volumes=[0.0] * len(classes), _covariance=both.covariance)

    def _model_of(
        self,
        columns: Columns,
        classes: dict[Any, _Class],
        mapping: RowMap,
        categories: dict[int, list[str]],
    ) -> Model:
        means, counts, volumes, usual = zip(*classes.values())
        own_axes = bool(self.own_spread and mapping.axes)
        sizes = [float(count > 0) for count in counts] if self.class_weight else counts
        memory = Centers(
            euclidean,
            centers_along(mapping.axes, means, own_axes),
            Target(list(classes), in_order(classes)).numbers(),
            rows=usual,
            counts=counts,
            categories=categories,
            mixed=means,
            handicaps=handicaps_of(sizes, volumes),
            own_axes=own_axes,
        )
        space = Space(FittedMetric("mahalanobis", columns, mapping), columns)
        return Model(space, memory, Nearest(in_order(classes), temperature=2.0))

    @property
    def _mapping(self) -> RowMap:
        return cast(RowMap, self._model.space.mapping)

    def _by_class(self) -> dict[Any, _Class]:
        memory = cast(Centers, self._model.memory)
        return dict(
            zip(
                pick(self._classes, memory.targets),
                map(_Class, memory.mixed, memory.counts, self._volumes, memory.rows),
            )
        )

    def _moments(self) -> Moments:
        if (
            self.curves
            or self.own_spread
            or self._model.expansion
            or len(self._mapping.mixed) >= MOST_FEATURES
        ):
            raise CentroidsimError(
                f"curves, own_spread, dates or {MOST_FEATURES} features keep a model from merging",
                "fit it on a sample of all the rows",
            )
        totals = {label: Total.of_mean(c.mean, c.size) for label, c in self._by_class().items()}
        return Moments(
            self._mapping.mixed, totals, self._covariance, typical(self._model.memory.rows)
        )

    def _shared_axes(self, covariance: Matrix, classes: dict[Any, _Class]) -> Matrix:
        known = classes.values()
        return centroid_axes(
            covariance, self._shrinkage(), [c.mean for c in known], [c.size for c in known]
        )

    def _shrinkage(self) -> float:
        return max(_check_share("shrinkage", self.shrinkage), 1e-9)

    def _state(self) -> Record:
        return Record(super()._state(), volumes=self._volumes, covariance=self._covariance)

    def _restore(self, columns: Columns, state: Record, metric: str | Metric | None) -> None:
        super()._restore(columns, state, metric)
        self._volumes, self._covariance = check_numbers(state["volumes"]), state["covariance"]
        require(len(self._by_class()) == len(self._classes), "bad classes")
        require(len(self._covariance) == len(self._mapping.mixed), "bad covariance")
        for size, row in enumerate(self._covariance, 1):
            check_numbers(row, size)
        own_axes = cast(Centers, self._model.memory).own_axes
        require(
            own_axes == bool(self.own_spread and self._mapping.axes),
            "the spread was changed after fitting",
        )


def centers_along(axes: Sequence[Row], means: Sequence[Row], own_axes: bool) -> list[Row]:
    """Each class's centre as a point, from the means of its features."""
    return [
        dots(mean, own) or [0.0]
        for mean, own in zip(means, axes_of_each(axes, len(means), own_axes))
    ]


def handicaps_of(sizes: Sequence[float], volumes: Sequence[float]) -> list[float]:
    """A class is handicapped for being rare, and for being spread thinly over a large volume."""
    handicaps = [2 * (volume - log(size)) if size else inf for volume, size in zip(volumes, sizes)]
    least = min(handicaps)
    return [handicap - least for handicap in handicaps]


def _check_share(name: str, value: Any) -> float:
    if check_number(name, value) > 1:
        raise CentroidsimError(f"must be from 0 to 1; got {brief(value)}", parameter=name)
    return float(value)
