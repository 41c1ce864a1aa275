"""A seeded sample of rows, in bounded memory, that leaves no class out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from .columns import pick
from .dataset import Dataset
from .labels import grouped
lazy from ..support.randomness import generator

_ROWS_OF_EACH_CLASS = 20


class Sample:
    """All the rows that are added until there are over `most`, and then a random share of them.

    With `by_class`, the first few rows of every class are kept as well.
    """

    def __init__(self, most: int, by_class: bool = False) -> None:
        self.most, self.share, self._by_class = most, 1.0, by_class
        self.data = Dataset.trusted([])
        self._counts: Counter[Any] = Counter()

    def add(self, chunk: Dataset) -> None:
        """Offer more rows."""
        rows: Sequence[int] = range(len(chunk))
        if self.share < 1:
            rows = self._random.sample(rows, int(len(chunk) * self.share + self._random.random()))
            rows = sorted({*rows, *self._of_rare_classes(chunk.y or [])})
        if self.data.X:
            self.data.extend(chunk if self.share == 1 else chunk.share(rows))
        else:
            self.data = chunk.share(rows)
        if len(self.data) > self.most:
            self.thin_to(self.most // 2)

    def thin_to(self, size: int) -> None:
        """Keep about this many rows, and the same share of those to come."""
        labels = self.data.y if self._by_class else None
        self.share *= size / len(self.data)
        self.data = self.data.share(sampled_rows(len(self.data), size, labels, self._random))
        self._counts = Counter(self.data.y if labels else ())
        self.most = max(self.most, len(self.data) * 3 // 2)

    @cached_property
    def _random(self) -> Any:
        return generator(0)

    def _of_rare_classes(self, labels: list[Any]) -> Iterator[int]:
        counts = self._counts
        rare = {c for c in set(labels) if counts[c] < _ROWS_OF_EACH_CLASS} if self._by_class else ()
        for row, label in enumerate(labels if rare else ()):
            if label in rare and counts[label] < _ROWS_OF_EACH_CLASS:
                counts[label] += 1
                yield row


def sampled_rows(count: int, size: int, labels: Sequence[Any] | None, random: Any) -> list[int]:
    """About `size` of `count` row numbers, in order, with some of every class of any `labels`."""
    rows = set(random.sample(range(count), size))
    drawn = Counter(pick(labels, rows) if labels else ())
    for label, members in grouped(range(count), labels or ()).items():
        if drawn[label] < _ROWS_OF_EACH_CLASS:
            rows.update(members[:_ROWS_OF_EACH_CLASS])
    return sorted(rows)
