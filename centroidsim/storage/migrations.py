"""Bringing the content of an older file up to the current format."""

from __future__ import annotations

from typing import Any

from ..averages import mode, typical
from ..data.columns import pick
from ..errors import check_count
from .values import decode, encode


def from_format_1(model: dict[str, Any]) -> None:
    """Format 1 knew no gaps, so a count for each class was also the count for each column."""
    kind, state = model["type"], model.get("state", {})
    if kind == "Pipeline":
        for _, step in model["steps"]:
            from_format_1(step)
    elif kind == "NearestCentroid" and "sums" in state:
        state["column_counts"] = [[n] * len(s) for n, s in zip(state["counts"], state["sums"])]
    elif kind in ("KMeans", "DBSCAN"):
        # The training rows are gone. The centres or the core rows give the nearest thing to a mean.
        rows = state["core_rows"] if kind == "DBSCAN" else pick(state["centers"], state["labels"])
        rows = decode(rows) or [[0.0] * check_count("width", model["width"], rows=10**7)]
        is_counted = model["params"]["metric"] in ("hamming", "jaccard")
        state["fill"] = encode(mode(rows) if is_counted else typical(rows))
