"""The one decision between classes and amounts, and reading labels as either."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import isfinite
from typing import Any

from ..averages import present
from ..data.cells import all_finite, is_gap_marker
from ..data.checks import labels_for
from ..data.dataset import Dataset
from ..data.target import AMOUNTS, CLASSES, Target, check_weights, labelled
from ..errors import CentroidsimError, CsvError, brief
from .notation import settle_decimal, to_number
from .options import FEW


def infer_task(labels: Sequence[Any], decimal: str | None = ".", if_unsure: str = "") -> str:
    """Words and a few recurring values are classes, and other fractions are amounts.

    Many whole numbers could be either. They are an error unless `if_unsure` names a task.
    """
    tally = Counter(label for label in labels if not _is_missing(label))
    numbers = [_amount(label, decimal) for label in tally]
    words = sum(count for count, number in zip(tally.values(), numbers) if number is None)
    # A rare word among many numbers is a bad cell, which reading them as amounts will name.
    if words and (len(tally) <= FEW or words > 0.05 * len(labels)):
        return CLASSES
    whole = all(number.is_integer() for number in present(numbers))
    if len(tally) <= FEW and (whole or 2 * len(tally) <= sum(tally.values())):
        return CLASSES
    if not whole:
        return AMOUNTS
    if if_unsure:
        return if_unsure
    raise CsvError(
        f"the label has {len(tally):,} different whole numbers, which could be classes or amounts",
        'say {task="numbers"} or {task="classes"}',
    )


def with_target(
    data: Dataset, y: Any, task: str | None, sample_weight: Any = None, if_unsure: str = ""
) -> tuple[Dataset, Target]:
    """The labelled rows of a checked Dataset, and their target. With no `task`, it is inferred."""
    labels, weights = labels_for(data, y), check_weights(sample_weight, len(data))
    task = task or (data.task if y is None else None)
    task = task or infer_task(labels, data.source.decimal if data.source else ".", if_unsure)
    return labelled(data, _as_amounts(labels, data) if task == AMOUNTS else labels, weights, task)


def _as_amounts(labels: list[Any], data: Dataset) -> list[float | None]:
    """Each row's label as a number, or None if it has none."""
    if all_finite(labels):
        return list(map(float, labels))
    decimal = settle_decimal(
        (x for x in labels if type(x) is str), data.source.delimiter if data.source else ","
    )
    decimal = decimal or (data.source and data.source.decimal) or None
    for row, label in enumerate(labels):
        labels[row] = None if _is_missing(label) else _amount(label, decimal)
        if labels[row] is None and not _is_missing(label):
            remedy = 'correct it or, if the labels are classes, use a classifier: {task="classes"}'
            raise CentroidsimError(
                f"the label {brief(label)} is not a number", remedy, row=data.where(row)
            )
    return labels


def _is_missing(label: Any) -> bool:
    return label is None or (type(label) is str and is_gap_marker(label))


def _amount(label: Any, decimal: str | None) -> float | None:
    if isinstance(label, str):
        return to_number(label, decimal)
    return float(label) if hasattr(label, "__float__") and isfinite(label) else None
