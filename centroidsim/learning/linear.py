"""Maps that mix columns: whitening, the axes between the class centroids, and a trend."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from operator import sub

from ..data.cells import Row
from ..data.columns import pick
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
from .features import Feature, RowMap
from .study import Part, Study


class Spread:
    """Where the classes of a part lie and how they are spread, over its most telling features."""

    def __init__(
        self, part: Part, bent: bool = False, features: list[Feature] | None = None
    ) -> None:
        self.part = part
        self.features = features or part.telling(part.study.features(bent))
        columns = list(map(part.class_means, self.features))
        self.centroids = [[column[at] for column in columns] for at in range(len(part.counts))]
        self.covariance = part.covariance(self.features)
        self._own: dict[int, Matrix] = {}

    def whitening(self, shrinkage: float) -> RowMap:
        """The map in which Euclidean distance is Mahalanobis distance."""
        return RowMap((), self.features, inverse(cholesky(shrunk(self.covariance, shrinkage))))

    def between_centroids(self, shrinkage: float) -> RowMap:
        """The whitened directions in which the centroids differ, the only ones that decide."""
        return RowMap(
            (),
            self.features,
            centroid_axes(self.covariance, shrinkage, self.centroids, self.part.counts),
        )

    def own_whitening(
        self, number: int, own_share: float, shrinkage: float
    ) -> tuple[Matrix, float]:
        """One class's axes, by a blend of its own spread and the shared one, and the log of the
        volume that it fills."""
        if number not in self._own:
            is_alone = self.part.targets.count(number) < 2
            self._own[number] = (
                self.covariance if is_alone else self.part.covariance(self.features, number)
            )
        blend = [
            [own_share * own + (1 - own_share) * shared for own, shared in zip(*rows)]
            for rows in zip(self._own[number], self.covariance)
        ]
        lower = cholesky(shrunk(blend, shrinkage))
        return inverse(lower), log_volume(lower)


def centroid_axes(
    covariance: Matrix, shrinkage: float, centroids: Sequence[Row], counts: Sequence[float]
) -> Matrix:
    """Axes of spread 1 that span the centroids of the classes that have rows."""
    lower = cholesky(shrunk(covariance, shrinkage))
    overall = [inner(column, counts) / sum(counts) for column in zip(*centroids)]
    offsets = [forward(lower, list(map(sub, c, overall))) for c in compress(centroids, counts)]
    return [backward(lower, axis) for axis in principal_basis(offsets)]


def trend(part: Part, spread: Spread | None = None) -> RowMap:
    """The one axis along which a numeric target rises, in its standard deviations.

    It is a ridge regression on the bent features.
    """
    spread = spread or Spread(part, bent=True)
    share = min(0.5, max(0.002, 0.3 * len(spread.features) / len(part.rows)))
    lower = cholesky(shrunk(spread.covariance, share))
    slopes = [(1 - share) * part.with_target(feature) for feature in spread.features]
    return RowMap((), spread.features, [backward(lower, forward(lower, slopes))] if slopes else [])


def along(study: Study, mapping: RowMap, rows: Sequence[int] | None = None) -> list[list[float]]:
    """For each of a map's axes, its value in these rows of a study, or in all."""
    columns = map(study.values, mapping.mixed)
    return mapping.along_axes(
        [column if rows is None else pick(column, rows) for column in columns]
    )
