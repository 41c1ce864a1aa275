"""How commands point at a file's rows, in tables and in pictures."""

from __future__ import annotations

from typing import Any

from ..data.columns import Columns, locate, pick
from ..data.dataset import Dataset
from ..reading.options import name_or_index
from ..workflows.preparing import names_after, through, transformers
from .terminal import remark


def identity_header(data: Dataset) -> list[str]:
    """The headings for `identity`."""
    return ["row", "line", *(["label"] if data.y else [])]


def identity(data: Dataset, row: int) -> list[Any]:
    """A row's number, its line in the file, and its label if it has one."""
    return [data.number_of(row), data.lines and data.lines[row], *([data.y[row]] if data.y else [])]


def drawable(
    data: Dataset, x: str | None, y: str | None
) -> tuple[Dataset, dict[str, Any], list[Any]]:
    """The rows in the file's own units, the axes to draw, and the steps that encoded any text."""
    columns = data.layout
    # Numeric features make better axes than one-hot ones, so they are offered first.
    numeric = set(pick(columns.titles(), data.numeric_columns()))
    steps = [step.fit(data) for step in transformers(data, None)]
    data, names = through(steps, data), names_after(steps, columns)
    data = data.copy_with(data.X, names if columns.names else [f"column {name}" for name in names])
    chosen = [_feature(axis, names) for axis in (x, y)]
    order = sorted(range(len(names)), key=lambda at: names[at] not in numeric)
    spare = (at for at in order if at not in chosen)
    across, up = (next(spare, None) if at is None else at for at in chosen)
    return data, {"x": across or 0, "y": up}, steps


def _feature(name: str | None, names: list[str]) -> int | None:
    """Where the feature that -x or -y names stands."""
    if name is None:
        return None
    return locate([name_or_index(name.strip(), names)], Columns(len(names), names))[0]


def save_figure(figure: Any, path: str) -> None:
    """Write a picture, and say so."""
    figure.save(path)
    remark(f"drew {path}")
