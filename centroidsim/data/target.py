"""What a model learns to predict: classes or amounts, and how much each row counts."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..errors import CentroidsimError, DataWarning, counted
from .cells import all_finite, as_list, to_builtin
from .columns import pick
from .dataset import Dataset
from .labels import sort

CLASSES, AMOUNTS = "classes", "numbers"
ACCURACY, BALANCED, R_SQUARED = "accuracy", "balanced accuracy", "R\u00b2"


class Target(NamedTuple):
    """Each row's label. `classes` lists the labels in order, and is None if they are amounts.

    A row with a weight of 2 counts as much as the same row twice.
    """

    values: list[Any]
    classes: list[Any] | None
    weights: list[float] | None = None

    @property
    def is_amounts(self) -> bool:
        """Whether the labels are amounts, and not classes."""
        return self.classes is None

    def numbers(self) -> list[Any]:
        """Each row's amount, or the number of its class."""
        if self.classes is None:
            return self.values
        return list(map({c: at for at, c in enumerate(self.classes)}.__getitem__, self.values))

    def take(self, rows: Sequence[int]) -> Target:
        """The target of these rows. It keeps all of the classes."""
        return Target(
            pick(self.values, rows), self.classes, self.weights and pick(self.weights, rows)
        )


def one_class(size: int) -> Target:
    """The target of so many rows that have no labels."""
    return Target([0] * size, [0])


def measure_for(is_amounts: bool, scoring: str | None = None) -> str:
    """The name of the score that suits the labels and the user's choice."""
    return R_SQUARED if is_amounts else BALANCED if scoring == "balanced" else ACCURACY


def labelled(
    data: Dataset, labels: list[Any], weights: list[float] | None, task: str
) -> tuple[Dataset, Target]:
    """The rows that have a label and count for something, with those labels as their `y`."""
    data = data.replace(y=labels)
    if weights:
        data = data.share([row for row, weight in enumerate(weights) if weight])
        labels, weights = data.y or [], list(filter(None, weights))
    distinct = dict.fromkeys(labels)
    if None in distinct:
        kept = [row for row, label in enumerate(labels) if label is not None]
        if not kept:
            raise CentroidsimError("no row has a label")
        # Reading a file has already said so.
        if not data.lines:
            problem = f"left out {counted(len(data) - len(kept), 'row')} with no label"
            warnings.warn(
                DataWarning(f"{problem}; the first is row {labels.index(None)}"), stacklevel=5
            )
        data, weights = data.share(kept), weights and pick(weights, kept)
        del distinct[None]
    return data, Target(data.y or [], None if task == AMOUNTS else sort(distinct), weights)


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
