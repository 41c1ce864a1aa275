"""How neighbours vote. `export` copies these functions, so they use only what MicroPython has."""

from __future__ import annotations

from collections.abc import Sequence


def vote_weights(distances: Sequence[float], weights: str) -> list[float]:
    """How much each neighbour counts, given their distances in rising order."""
    nearest, farthest = distances[0], distances[-1]
    if weights == "uniform" or nearest == farthest:
        return [1.0] * len(distances)
    if weights == "linear":
        return [1.02 - distance / farthest for distance in distances]
    # In proportion to 1 / distance, but rows at distance 0 share the whole vote.
    return [nearest / distance if distance != nearest else 1.0 for distance in distances]


def tally(
    distances: Sequence[float], classes: Sequence[int], weights: str, class_weights: Sequence[float]
) -> dict[int, float]:
    """The votes for each class number. If there are `class_weights`, they multiply the votes."""
    votes: dict[int, float] = {}
    for number, weight in zip(classes, vote_weights(distances, weights)):
        votes[number] = votes[number] + weight if number in votes else weight
    return {n: votes[n] * class_weights[n] for n in votes} if class_weights else votes


def winner(
    votes: dict[int, float], distances: Sequence[float], classes: Sequence[int]
) -> tuple[float, int]:
    """The distance to the nearest row of the class with most votes, and that class's number.

    In a tie the nearer class wins, and then the lower number, so the rows' order never matters.
    """
    most = max(votes.values())
    return min([hit for hit in zip(distances, classes) if votes[hit[1]] == most])


def average(distances: Sequence[float], amounts: Sequence[float], weights: str) -> float:
    """The neighbours' weighted mean."""
    shares = vote_weights(distances, weights)
    # Sorting makes the rounding the same whatever the order of rows that tie.
    return sum(sorted([share * amount for share, amount in zip(shares, amounts)])) / sum(shares)
