"""How much each row counts. A weight of 2 means as much as the same row twice."""

from __future__ import annotations

from typing import Any

from ..errors import CentroidsimError, counted
from .cells import all_finite, as_list, to_builtin
from .checks import labelled, labels_for
from .columns import pick
from .dataset import Dataset


def check_weights(sample_weight: Any, count: int) -> list[float] | None:
    """A checked copy of the weights of so many rows, or None if there are none."""
    if sample_weight is None:
        return None
    weights = list(map(to_builtin, as_list(sample_weight, "sample_weight", "a list of numbers")))
    problem = ""
    if len(weights) != count:
        problem = f"has {counted(len(weights), 'weight')} for {counted(count, 'row')}"
    elif not all_finite(weights) or min(weights) < 0:
        problem = "must hold finite numbers of at least 0"
    elif not any(weights):
        problem = "must have a weight that is not zero"
    if problem:
        raise CentroidsimError(problem, parameter="sample_weight")
    return list(map(float, weights))


def weighted(
    data: Dataset, y: Any, sample_weight: Any
) -> tuple[Dataset, list[Any], list[float] | None]:
    """The rows of a checked Dataset that have a label and count for something, with both."""
    weights = check_weights(sample_weight, len(data))
    if weights is None:
        return (*labelled(data, y), None)
    labels = labels_for(data, y)
    rows = [at for at, weight in enumerate(weights) if weight]
    kept = [weights[at] for at in rows if labels[at] is not None]
    return (*labelled(data.share(rows), pick(labels, rows)), kept)
