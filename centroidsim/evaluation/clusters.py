"""Judging a clustering, and choosing its settings."""

from math import fsum, ulp
from typing import Any

from ..data.cells import ANY
from ..data.checks import check_table, labels_for
from ..data.labels import grouped, sort
from ..errors import CentroidsimError, check_count
from ..estimators.kmeans import KMeans
from ..features.space import points_of
from ..metrics import Metric
from ..search.methods import finder_for, scan_for
from ..support.progress import tracked
from ..support.randomness import generator

_EPS_SAMPLE = 2_000
_K_SAMPLE = 1_000
_MOST_CLUSTERS = 10


def silhouette_score(X: Any, labels: Any, *, metric: str | Metric = "euclidean") -> float:
    """From -1 to 1: how much nearer rows are to their own cluster than to the next.

    Every label is a cluster, -1 included. A row that is alone in its cluster scores 0.

    >>> silhouette_score([[0], [0], [4], [4]], [0, 0, 1, 1])
    1.0
    """
    space, data, points = points_of(X, metric)
    groups = grouped(points, labels_for(data, labels))
    clusters = [rows for label, rows in groups.items() if label is not None]
    if not 2 <= len(clusters) < len(data):
        raise CentroidsimError(
            f"a silhouette needs from 2 to {len(data) - 1} clusters; got {len(clusters)}"
        )
    scans = [scan_for(rows, space.metric) for rows in clusters]
    members = [(own, at) for own in scans if len(own.rows) > 1 for at in range(len(own.rows))]
    scores = []
    for own, at in tracked(members, "silhouette"):
        row = own.rows[at]
        near = own.distances(row)
        del near[at]
        inside = _mean(near)
        outside = min(_mean(scan.distances(row)) for scan in scans if scan is not own)
        scores.append((outside - inside) / (max(inside, outside) or 1.0))
    return fsum(scores) / sum(map(len, clusters))


def choose_k(
    X: Any, *, metric: str | Metric = "euclidean", random_state: int | None = 0
) -> tuple[int, dict[int, float]]:
    """The number of clusters, from 2 to 10, with the best silhouette, and the score of each."""
    data = check_table(X, cells=ANY)
    if len(data) > _K_SAMPLE:
        order = [at for _, at in sort(zip(data.X, range(len(data))))]
        data = data.take(generator(random_state).sample(order, _K_SAMPLE))
    scores: dict[int, float] = {}
    for k in range(2, min(_MOST_CLUSTERS + 1, len(data))):
        try:
            labels = KMeans(k, metric=metric, n_init=4, random_state=random_state).fit_predict(data)
        except CentroidsimError:
            if not scores:
                raise
            break
        scores[k] = silhouette_score(data, labels, metric=metric)
    if not scores:
        raise CentroidsimError("choosing the number of clusters needs at least 3 rows")
    return max(scores, key=scores.__getitem__), scores


def suggest_eps(X: Any, *, min_samples: int = 5, metric: str | Metric = "euclidean") -> float:
    """An `eps` for DBSCAN: the knee of the sorted distances at which rows become core rows."""
    space, _, rows = points_of(X, metric)
    distance, rows = space.metric, sort(rows)
    k = max(check_count("min_samples", min_samples, rows=len(rows)), min(2, len(rows)))
    finder = finder_for(rows, distance, queries=min(len(rows), _EPS_SAMPLE), k=k)
    sample = tracked(rows[:: 1 + len(rows) // _EPS_SAMPLE], "choosing eps")
    reaches = sorted(finder.nearest(row, k)[-1][0] for row in sample)
    # The last 1% are left out, or one far outlier would flatten the rest of the curve.
    reaches = [reach for reach in reaches[: len(reaches) - len(reaches) // 100] if reach > 0]
    if not reaches:
        # Nearly every row has enough exact copies, so any radius short of another row will do.
        gaps = [gap for gap in scan_for(rows, distance).distances(rows[0]) if gap > 0]
        return max(min(gaps, default=2.0) / 2, ulp(0.0))
    slope = (reaches[-1] - reaches[0]) / max(1, len(reaches) - 1)
    knee = reaches[max(range(len(reaches)), key=lambda at: slope * at - reaches[at])]
    # On evenly spaced data many rows sit a hair above the knee, and they are not noise.
    return max(reach for reach in reaches if reach <= knee * 1.1)


def _mean(values: list[float]) -> float:
    return fsum(values) / len(values)
