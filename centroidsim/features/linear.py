"""Maps that mix columns: whitening, the axes between the class centroids, and a trend."""

from collections.abc import Sequence
from itertools import compress
from operator import sub

from ..data.cells import Row
from .algebra import (
    Matrix,
    backward,
    cholesky,
    forward,
    inner,
    inverse,
    log_volume,
    principal_basis,
    shrunk,
)
from .basic import NumberFeature
from .mapping import RowMap
from .training import Fold


class WithinClasses:
    """Where the classes of a fold lie in some features, and how their rows vary about that."""

    def __init__(self, fold: Fold, features: list[NumberFeature]) -> None:
        self.fold, self.features = fold, features
        columns = list(map(fold.class_means, self.features))
        self.centroids = [[column[at] for column in columns] for at in range(len(fold.counts))]
        self.covariance = fold.covariance(self.features)
        self._own: dict[int, Matrix] = {}

    def whitening(self, shrinkage: float) -> RowMap:
        """The map in which Euclidean distance is Mahalanobis distance."""
        return RowMap((), self.features, inverse(cholesky(shrunk(self.covariance, shrinkage))))

    def between_centroids(self, shrinkage: float) -> RowMap:
        """The whitened directions in which the centroids differ, the only ones that decide."""
        return RowMap(
            (),
            self.features,
            centroid_axes(self.covariance, shrinkage, self.centroids, self.fold.counts),
        )

    def own_whitening(
        self, number: int, own_share: float, shrinkage: float
    ) -> tuple[Matrix, float]:
        """One class's axes, by a blend of its own spread and the shared one, and the log of the
        volume that it fills."""
        if number not in self._own:
            is_alone = self.fold.targets.count(number) < 2
            self._own[number] = (
                self.covariance if is_alone else self.fold.covariance(self.features, number)
            )
        blend = [
            [own_share * own + (1 - own_share) * shared for own, shared in zip(*rows)]
            for rows in zip(self._own[number], self.covariance)
        ]
        lower = cholesky(shrunk(blend, shrinkage))
        return inverse(lower), log_volume(lower)


def within_straight(fold: Fold) -> WithinClasses:
    """The classes in the most useful of the plain features."""
    return WithinClasses(fold, fold.selected(fold.training.features(curved=False)))


def within_curved(fold: Fold) -> WithinClasses:
    """The classes in the most useful of the features that can follow a curve."""
    return WithinClasses(fold, fold.selected(fold.training.features(curved=True)))


def centroid_axes(
    covariance: Matrix, shrinkage: float, centroids: Sequence[Row], counts: Sequence[float]
) -> Matrix:
    """Axes of spread 1 that span the centroids of the classes that have rows."""
    lower = cholesky(shrunk(covariance, shrinkage))
    overall = [inner(column, counts) / sum(counts) for column in zip(*centroids)]
    offsets = [forward(lower, list(map(sub, c, overall))) for c in compress(centroids, counts)]
    return [backward(lower, axis) for axis in principal_basis(offsets)]


def trend_of(within: WithinClasses) -> RowMap:
    """The one axis along which a numeric target rises, in its standard deviations.

    It is a ridge regression on the features.
    """
    fold = within.fold
    share = min(0.5, max(0.002, 0.3 * len(within.features) / len(fold.rows)))
    lower = cholesky(shrunk(within.covariance, share))
    slopes = [(1 - share) * fold.with_target(feature) for feature in within.features]
    return RowMap((), within.features, [backward(lower, forward(lower, slopes))] if slopes else [])
