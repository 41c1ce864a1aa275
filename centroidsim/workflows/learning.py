"""Fitting a learned model on a file of any size."""

from __future__ import annotations

from typing import Any

from ..data.dataset import Dataset
from ..data.sampling import Sample
from ..errors import check_count, too_few_bytes
from ..evaluation.scores import measure_for
from ..metrics import Metric
from ..models.mahalanobis import MahalanobisCentroid
from ..models.novelty import NoveltyDetector
from ..models.pipeline import chained
from ..reading.table import Table
from ..selection.auto import Auto, AutoClassifier, AutoRegressor
from ..selection.trials import MOST_ROWS
from ..support.files import Spool
from ..support.progress import note, tracked
from .preparing import Textbook, columns_for, default_metric, transformers, without_encoding
from .textbook import without_unlabelled

# Past this many rows, the model is chosen on a sample, so that memory stays bounded.
MOST_ROWS_IN_MEMORY = 100_000
_ROWS_IN_A_BLOCK = 4096


def auto_model(
    amounts: bool,
    model: str | None,
    n_neighbors: int | None,
    weights: str | None,
    scoring: str | None,
    random_state: int | None,
    max_bytes: int | None,
) -> Auto:
    """The unfitted model that chooses among all that these settings leave open."""
    # `measure_for` and `unfitted` are called only to refuse settings that do not go together.
    measure_for(amounts, scoring)
    settings: dict[str, Any] = {
        "n_neighbors": n_neighbors,
        "random_state": random_state,
        "max_bytes": max_bytes,
    }
    settings.update(model=model or ("knn" if weights else "auto"), weights=weights or "linear")
    if model == "centroid" and (amounts or weights):
        Textbook(model, "euclidean", None, weights).unfitted(amounts)
    return (
        AutoRegressor(**settings)
        if amounts
        else AutoClassifier(scoring=scoring or "accuracy", **settings)
    )


def read_bounded(table: Table, spool: Spool | None) -> Dataset:
    """The rows or, of a large file, a sample. All its rows then wait in any spool."""
    has_label = table.schema.label is not None
    sample = Sample(MOST_ROWS_IN_MEMORY, by_class=has_label and not table.plan.amounts)
    for chunk in filter(None, map(without_unlabelled, table.chunks())):
        if sample.share == 1 and len(sample.data) + len(chunk) > MOST_ROWS_IN_MEMORY:
            if spool is not None:
                for start in range(0, len(sample.data), _ROWS_IN_A_BLOCK):
                    spool.add(sample.data[start : start + _ROWS_IN_A_BLOCK])
            sample.most = 2 * MOST_ROWS
            sample.thin_to(MOST_ROWS)
        if sample.share < 1 and spool is not None:
            spool.add(chunk)
        sample.add(chunk.replace(lines=None))
    if sample.share < 1 and len(sample.data) > MOST_ROWS:
        sample.thin_to(MOST_ROWS)
    return sample.data.replace(source=table.schema)


def fit_monitor(
    data: Dataset,
    metric: str | Metric | None,
    scale: str | None,
    n_neighbors: int | None,
    max_bytes: int | None,
) -> tuple[Any, ...]:
    """A novelty detector and its description. It has no score."""
    metric = default_metric(metric, scale)
    data = columns_for(data, metric)
    metric = without_encoding(data, metric)
    detector = NoveltyDetector(5 if n_neighbors is None else n_neighbors, metric=metric)
    model = chained([*transformers(data, scale, metric), detector]).fit(data)
    kept = len(data) if max_bytes is None else _thin_to_fit(model, detector, len(data), max_bytes)
    k, odds = min(detector.n_neighbors, kept - 1), min(100, len(data) + 1)
    words = (
        f"a monitor: a row is too far if its mean distance to the {k} nearest of {kept:,} rows"
        f" is over {detector.limit_:.3g}, as about 1 ordinary row in {odds} is"
    )
    return model, words, "", None, None


def _thin_to_fit(model: Any, detector: NoveltyDetector, rows: int, max_bytes: int) -> int:
    """Have a monitor keep as many of its rows as fit, and give their number."""
    from ..export.tables import table_bytes

    whole, kept, size = dict(vars(detector)), rows, table_bytes(model)
    while size > check_count("max_bytes", max_bytes):
        if kept == 2:
            raise too_few_bytes(max_bytes, size)
        kept = max(2, min(kept - 1, kept * max_bytes // size))
        vars(detector).update(whole)
        detector.thin_to(kept)
        size = table_bytes(model)
    return kept


def fit_auto(auto: Auto, data: Dataset, table: Table, spool: Spool) -> tuple[Any, ...]:
    """The model fitted, its description, and its measure, score and baseline."""
    auto.fit(data)
    if spool:
        kept = "it keeps those rows"
        if isinstance(auto.best_, MahalanobisCentroid):
            auto.best_.move_centroids(tracked(spool, "averaging every row, block"))
            kept = "its centroids are the averages of all rows"
        note(
            f"the model was chosen on a sample of {len(data):,} of the {table.rows_read:,} rows, "
            f"and {kept}"
        )
    measure = measure_for(table.plan.amounts, getattr(auto, "scoring", None))
    return auto, auto.description_, measure, auto.score_, auto.baseline_
