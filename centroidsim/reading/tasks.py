"""The one decision between classes and amounts, and reading labels as either."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from math import fsum, isfinite, log, sqrt
from typing import Any

from ..averages import mean_and_deviation, present
from ..data.cells import Row, all_finite, holds_text, is_gap_marker
from ..data.checks import labels_for
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..data.notation import settle_decimal, to_number
from ..data.quantities import RARE, bare_numbers, unit_of
from ..data.target import AMOUNTS, CLASSES, Target, check_weights, labelled
from ..errors import CentroidsimError, CsvError, brief
from .options import FEW, HEAD_ROWS, NEARLY_ALL

# With fewer values than this, their order cannot show that they are amounts.
_MANY = 12


def infer_task(
    labels: Sequence[Any], decimal: str | None, columns: Iterable[Row] = (), if_unsure: str = ""
) -> str:
    """Words and a few whole numbers are classes. Other numbers are amounts if they have fractions,
    if nearly all differ, or if rows with neighbouring numbers are alike in the other `columns`.

    Many whole numbers that pass neither test are an error, unless `if_unsure` names a task.
    """
    labels, decimal = _without_unit(labels, decimal)
    tally = Counter(label for label in labels if not _is_missing(label))
    numbers = {label: _amount(label, decimal) for label in tally}
    words = sum(tally[label] for label in tally if numbers[label] is None)
    # A rare word among many numbers is a bad cell, which reading them as amounts will name.
    if words and (len(tally) <= FEW or words > RARE * len(labels)):
        return CLASSES
    distinct = set(present(numbers.values()))
    if not all(map(float.is_integer, distinct)):
        return AMOUNTS if len(distinct) > 2 or max(tally.values()) == 1 else CLASSES
    if len(distinct) < _MANY:
        return CLASSES
    all_differ = len(distinct) >= NEARLY_ALL * sum(tally.values())
    if all_differ or _neighbors_are_alike(list(map(numbers.get, labels)), columns):
        return AMOUNTS
    if len(distinct) <= FEW or if_unsure:
        return CLASSES if len(distinct) <= FEW else if_unsure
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
    task = task or infer_task(
        labels, data.source.decimal if data.source else ".", zip(*data.X[:HEAD_ROWS]), if_unsure
    )
    return labelled(data, _as_amounts(labels, data) if task == AMOUNTS else labels, weights, task)


def _as_amounts(labels: list[Any], data: Dataset) -> list[float | None]:
    """Each row's label as a number, or None if it has none."""
    if all_finite(labels):
        return list(map(float, labels))
    labels, _ = _without_unit(labels, None)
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


def _without_unit(labels: Sequence[Any], decimal: str | None) -> tuple[list[Any], str | None]:
    """Labels such as `$5` as the text of their numbers, and the decimal mark that those show."""
    tally = Counter(label for label in labels if type(label) is str)
    if not (unit := unit_of(tally)):
        return list(labels), decimal
    bare = dict(zip(tally, bare_numbers(tally, unit)))
    return [bare.get(label, label) for label in labels], settle_decimal(
        bare.values(), ""
    ) or decimal


def _neighbors_are_alike(numbers: list[float | None], columns: Iterable[Row]) -> bool:
    """Whether some column's mean differs far less between neighbouring labels than between any two.

    If the labels were in a random order, both would differ alike. This is von Neumann's ratio.
    """
    ratios = []
    for column in columns:
        is_text = holds_text(column)
        for usual in [value for value, _ in Counter(column).most_common(3)] if is_text else [None]:
            pairs = [(n, float(x == usual) if is_text else x) for n, x in zip(numbers, column)]
            groups = grouped(
                *zip(*[(x, n) for n, x in pairs if n is not None and all_finite([x])] or [(0, 0)])
            )
            sizes = [len(groups[n]) for n in sorted(groups)]
            means = [fsum(groups[n]) / len(groups[n]) for n in sorted(groups)]
            deviation = mean_and_deviation(means, sizes)[1]
            if deviation and len(means) >= _MANY:
                steps = [(b - a) / deviation for a, b in itertools.pairwise(means)]
                near = sum(d * d * m * n / (m + n) for d, m, n in zip(steps, sizes, sizes[1:]))
                ratios.append((1 - near / sum(sizes)) * sqrt(len(means)))
    # Each ratio is now in standard errors. The more columns there are, the more may pass by luck.
    return max(ratios, default=0.0) > 2 + sqrt(log(len(ratios) or 1))


def _is_missing(label: Any) -> bool:
    return label is None or (type(label) is str and is_gap_marker(label))


def _amount(label: Any, decimal: str | None) -> float | None:
    if isinstance(label, str):
        return to_number(label, decimal)
    return float(label) if hasattr(label, "__float__") and isfinite(label) else None
