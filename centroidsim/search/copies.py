"""Searching data in which most rows are copies: each distinct row is measured only once."""

from itertools import repeat

from ..data.cells import Row
from ..metrics import tied
from .scan import Finder, Hit, nearest_with_ties


class Copies:
    """`finder` holds the distinct rows in the order first seen, and `numbers` each one's copies."""

    def __init__(self, finder: Finder, numbers: list[list[int]], slack: float) -> None:
        self._finder, self._numbers, self._slack = finder, numbers, slack

    def nearest(self, query: Row, k: int) -> list[Hit]:
        """The k nearest rows, sorted. They are copies of the k nearest distinct ones."""
        found = self._finder.nearest(query, min(k, len(self._numbers)))
        return sorted([(gap, row) for gap, at in found for row in self._numbers[at][:k]])[:k]

    def nearest_with_ties(self, query: Row, k: int) -> list[Hit]:
        """The k nearest rows, and all others that are as near as the k-th, sorted."""
        size = len(self._numbers)
        hits: list[Hit] = []
        for distance, at in nearest_with_ties(self._finder, query, min(k, size), size, self._slack):
            if len(hits) >= k and distance > tied(hits[k - 1][0]) + self._slack:
                break
            hits += zip(repeat(distance), self._numbers[at])
        return sorted(hits)

    def within(self, query: Row, radius: float) -> list[Hit]:
        """The rows no farther than `radius`."""
        found = self._finder.within(query, radius)
        return [(gap, row) for gap, at in found for row in self._numbers[at]]
