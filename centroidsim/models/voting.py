"""How neighbours vote."""

from __future__ import annotations

from collections.abc import Sequence

from ..metrics import tied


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
    votes: dict[int, float], distances: Sequence[float], classes: Sequence[int], slack: float
) -> tuple[float, int]:
    """The distance to the nearest row of the class with most votes, and that class's number.

    In a tie the nearer class wins, and then the lower number, so the rows' order never matters.
    """
    most = max(votes.values())
    leaders = [number for number, count in votes.items() if tied(count) >= most]
    # The votes list the classes nearest first.
    limit = tied(distances[classes.index(leaders[0])]) + slack
    best = min([number for number in leaders if distances[classes.index(number)] <= limit])
    return distances[classes.index(best)], best


def average(distances: Sequence[float], amounts: Sequence[float], weights: str) -> float:
    """The neighbours' weighted mean."""
    shares = vote_weights(distances, weights)
    # Sorting makes the rounding the same whatever the order of rows that tie.
    return sum(sorted([share * amount for share, amount in zip(shares, amounts)])) / sum(shares)
