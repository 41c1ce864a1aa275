"""Finding the groups in a table, and choosing their number or their radius."""

from typing import Any, NamedTuple

from ..averages import present
from ..data.checks import rows_for
from ..data.dataset import Dataset
from ..errors import CentroidsimError, counted
from ..estimators.dbscan import DBSCAN, NOISE
from ..estimators.kmeans import KMeans
from ..evaluation.clusters import choose_k, suggest_eps
from ..evaluation.segments import Segment, has_structure, segments_of
from ..features.catalog import resolve
from ..features.space import points_of
from ..metrics import SPARSE, Metric
from ..support.progress import note
from ..support.text import figure
from .preparing import columns_for, default_metric, prepared

_TEXTS_FOR_MANY_STARTS = 1000


class Clustering(NamedTuple):
    """Each row's cluster, with -1 for noise, and what is known about the clusters.

    `is_real` is False if the rows show no gaps between them. `silhouettes` holds the score of
    each k that was tried, and `data` the columns that were used.
    """

    labels: list[Any]
    summary: str
    segments: list[Segment]
    is_real: bool
    silhouettes: dict[int, float]
    data: Dataset


def cluster(
    data: Any,
    *,
    n_clusters: int | str | None = None,
    eps: float | str | None = None,
    min_samples: int = 5,
    metric: str | Metric | None = None,
    scale: str | None = None,
    random_state: int | None = 0,
) -> Clustering:
    """Group the rows by k-means with `n_clusters`, or DBSCAN with `eps`. Either may be "auto".

    Unless a metric, a scale or a number for `eps` is given, the columns' units do not matter.
    """
    if (n_clusters is None) == (eps is None):
        raise CentroidsimError("one method must be chosen", "give {n_clusters} or {eps}")
    data = rows_for(data, resolve(metric or "text").cells)
    usual = default_metric(metric, scale, data)
    metric = usual if eps in (None, "auto") or usual == "text" else metric or "euclidean"
    data = columns_for(data, metric)
    rows, _, metric = prepared(data, scale, metric, for_search=eps is not None)
    space, _, points = points_of(rows, metric)
    k: Any = n_clusters
    scores: dict[int, float] = {}
    if k == "auto":
        k, scores = choose_k(rows, metric=metric, random_state=random_state)
        note(
            f"chose k = {k} by silhouette: " + ", ".join(f"{n}: {s:.3f}" for n, s in scores.items())
        )
    if eps is None:
        model = KMeans(k, metric=metric, random_state=random_state)
        # A round over texts is slow, and the late ones move few of them.
        is_slow = space.metric.family in SPARSE and len(rows) > _TEXTS_FOR_MANY_STARTS
        model.set_params(**({"n_init": 2, "max_iter": 15} if is_slow else {})).fit(rows)
        labels = model.labels_
        summary = f"k-means: {counted(k, 'cluster')}; inertia {figure(model.inertia_, 6)}"
    else:
        labels, summary = _by_density(rows, eps, min_samples, metric)
    segments = segments_of(data, labels, points, space.metric)
    is_real = len(segments) > 1 and (
        eps not in (None, "auto") or has_structure(points, labels, space.metric)
    )
    return Clustering(labels, summary, segments, is_real, scores, data)


def _by_density(rows: Dataset, eps: Any, least: int, metric: str | Metric) -> tuple[list[Any], str]:
    if eps == "auto":
        eps = suggest_eps(rows, min_samples=least, metric=metric)
        knee = f"at the knee of the {resolve(metric).name} distances to each row's nearest rows"
        note(f"chose eps = {eps!r}, {knee}", "to give that number again, give that {metric} too")
    labels = DBSCAN(eps, min_samples=least, metric=metric).fit_predict(rows)
    if max(present(labels)) == NOISE:
        problem = f"every row is noise: none has {least} rows, itself included, within {eps:g}"
        if least > len(rows):
            note(problem, "lower {min_samples}")
        else:
            better = suggest_eps(rows, min_samples=least, metric=metric)
            remedy = 'try {eps="auto"}, a lower {min_samples}, or {scale}'
            note(f"{problem}, and about {better:.3g} would suit", remedy)
    count, noise = max(present(labels)) + 1, labels.count(NOISE)
    found = f"{counted(count, 'cluster')}, {counted(noise, 'noise row')}"
    return labels, f"DBSCAN with eps {eps:.4g}: {found}"
