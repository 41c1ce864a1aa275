"""How neighbours vote. `export` copies these functions, so they use only what MicroPython has."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


def tally(
    hits: Sequence[tuple[float, int]], labels: Sequence[Any], weighted: bool
) -> dict[Any, float]:
    """Each label's votes from sorted (distance, row) hits."""
    nearest = hits[0][0]
    votes: dict[Any, float] = {}
    for distance, row in hits:
        # In proportion to 1 / distance, but rows at distance 0 share the whole vote.
        weight = nearest / distance if weighted and distance != nearest else 1.0
        votes[labels[row]] = votes.get(labels[row], 0.0) + weight
    return votes


def winner(
    hits: Sequence[tuple[float, int]], labels: Sequence[int], weighted: bool
) -> tuple[int, float]:
    """The class number with most votes, and its nearest distance.

    In a tie the nearer class wins, and then the lower number, so the rows' order never matters.
    """
    votes = tally(hits, labels, weighted)
    most = max(votes.values())
    distance, label = min([(d, labels[row]) for d, row in hits if votes[labels[row]] == most])
    return label, distance
