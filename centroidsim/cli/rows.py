"""How commands point at a file's rows, in tables and in pictures."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from ..dataset import Dataset
from ..reading.options import is_index
from ..reading.table import Table
from . import preparing
from .terminal import remark


def identity_header(data: Dataset) -> list[str]:
    """The headings for `identity`."""
    return ["row", "line", *(["label"] if data.y else [])]


def identity(data: Dataset, row: int) -> list[Any]:
    """A row's number, its line in the file, and its label if it has one."""
    return [row, data.lines and data.lines[row], *([data.y[row]] if data.y else [])]


def drawable(
    data: Dataset, table: Table, args: Namespace
) -> tuple[Dataset, dict[str, Any], list[Any]]:
    """The rows in the file's own units, the axes to draw, and the steps that encoded any text."""
    dialect = table.plan.dialect
    steps = [step.fit(data) for step in preparing.transformers(dialect, None)]
    data = preparing.through(steps, data)
    names = preparing.feature_names(dialect, steps)
    data = data.copy_with(data.X, names if dialect.names else [f"column {name}" for name in names])
    numeric = [str(dialect.key(at)) for at in dialect.features if at not in dialect.text]
    chosen = [None if axis is None else axis.strip() for axis in (args.x, args.y)]
    spare = [name for name in dict.fromkeys(numeric + names) if name not in chosen]
    chosen = [axis if axis is not None else spare.pop(0) if spare else None for axis in chosen]
    axes = {
        key: names.index(axis)
        if axis in names
        else int(axis)
        if dialect.names and is_index(axis)
        else axis
        for key, axis in zip("xy", chosen)
        if axis is not None
    }
    return data, axes, steps


def save_figure(figure: Any, path: str) -> None:
    """Write a picture, and say so."""
    figure.save(path)
    remark(f"drew {path}")
