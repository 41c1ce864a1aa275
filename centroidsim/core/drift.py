"""Whether a batch of rows is spread as the training rows were, column by column."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from math import sqrt
from typing import Any, NamedTuple

from ..averages import present
from ..data.cells import Row, all_finite, check_numbers
from ..data.columns import pick
from ..errors import brief, check_count, check_positions, require
from ..support.text import short

_LEAST_CHANGE, _ERRORS = 0.04, 4.5


class Shares(NamedTuple):
    """Of so many `rows`, the share with a gap in a column, and then the share for each of `marks`:
    below it if it is a number, or equal to it if it is a category.

    Where rows come in groups or in a log, a share may also wander by `slack`.
    """

    column: int
    marks: list[Any]
    shares: list[float]
    rows: int = 0
    slack: float = 0.0

    @classmethod
    def of(cls, column: int, cells: Row, parts: Iterable[Sequence[int]]) -> Shares:
        """The shares in a column. `parts` are sets of rows that may differ more than by chance."""
        known = present(cells)
        if all_finite(known):
            ordered = sorted(known)
            marks = sorted({ordered[len(known) * n // 10] for n in (1, 5, 9) if known})
        else:
            tally = Counter(cell for cell in known if type(cell) is str)
            marks = sorted(tally, key=lambda word: (-tally[word], word))[:3]
            marks = [word for word in marks if tally[word] > 4]
        empty = cls(column, marks, [0.0] * (len(marks) + 1))
        whole, own = (
            empty.with_cells(cells),
            [empty.with_cells(pick(cells, part)) for part in parts],
        )
        slacks = (abs(a - b) for part in own for a, b in zip(part.shares, whole.shares))
        return whole._replace(slack=max(slacks, default=0.0))

    def with_cells(self, cells: Row) -> Shares:
        """The shares once these cells are counted too."""
        known, size = present(cells), self.rows + len(cells)
        if self.marks and type(self.marks[0]) is not str:
            ordered = sorted(known if all_finite(known) else [x for x in known if all_finite([x])])
            counts = [bisect_left(ordered, mark) for mark in self.marks]
        else:
            counts = list(map(known.count, self.marks))
        counts.insert(0, len(cells) - len(known))
        shares = [
            (share * self.rows + count) / (size or 1) for share, count in zip(self.shares, counts)
        ]
        return self._replace(shares=shares, rows=size)

    def change_to(self, new: Shares) -> str:
        """What has changed by more than chance explains, in words, or ""."""
        changes = []
        for at, (old, now) in enumerate(zip(self.shares, new.shares)):
            pooled = (old * self.rows + now * new.rows + 1) / (self.rows + new.rows + 2)
            error = sqrt(pooled * (1 - pooled) * (1 / self.rows + 1 / (new.rows or 1)))
            if (
                abs(now - old)
                > max(_LEAST_CHANGE, _ERRORS * error + 1 / (new.rows or 1)) + self.slack
            ):
                changes.append((at == 0, abs(now - old), at))
        if not changes:
            return ""
        at = max(changes)[2]
        mark = self.marks[at - 1] if at else None
        what = (
            "blank"
            if mark is None
            else brief(mark)
            if type(mark) is str
            else f"below {short(mark)}"
        )
        return (
            f"{new.shares[at]:.0%} of its values are {what}, against "
            f"{self.shares[at]:.0%} in training"
        )

    def check(self, width: int) -> None:
        """Refuse saved shares that are damaged."""
        check_positions([self.column], width)
        check_count("rows", self.rows, rows=10**15)
        require(set(map(type, self.marks)) == {str} or all_finite(self.marks), "bad marks")
        shares = check_numbers([*self.shares, self.slack], len(self.marks) + 2)
        require(all(0 <= share <= 1 for share in shares), "bad shares")
