"""Whether labels are classes or amounts, and reading them as amounts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import isfinite
from typing import Any

from ..averages import present
from ..data.cells import all_finite, is_gap_marker
from ..data.checks import labelled, labels_for
from ..data.dataset import Dataset
from ..errors import CentroidsimError, CsvError, brief
from .notation import settle_decimal, to_number
from .options import FEW

CLASSES, AMOUNTS = "classes", "numbers"


def infer_task(labels: Sequence[Any], decimal: str | None = ".") -> str:
    """Words and a few recurring values are classes, and other fractions are amounts."""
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
    raise CsvError(
        f"the label has {len(tally):,} different whole numbers, which could be classes or amounts",
        'say {task="numbers"} or {task="classes"}',
    )


def with_amounts(data: Dataset, y: Any) -> tuple[Dataset, list[float]]:
    """The rows of a checked Dataset that have a label, and those labels as numbers."""
    return labelled(data, amounts_for(data, y))


def amounts_for(data: Dataset, y: Any) -> list[float | None]:
    """Each row's label as a number, or None if it has none."""
    labels = labels_for(data, y)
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
