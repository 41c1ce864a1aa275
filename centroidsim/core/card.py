"""What is known about a fitted model, besides what it needs in order to predict."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import inf
from typing import Any, NamedTuple

from ..averages import present
from ..data.cells import check_numbers
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..errors import check_number, check_positions, require
from ..features.basic import Lookup
from .domain import Domain
from .drift import Shares
from .heads import Answers

_MOST_SHARES = 2000


class Card(NamedTuple):
    """A model in words, and its `score` on held-out rows beside the `baseline`'s.

    `domain` and `shares` describe the rows that the model measures or, if it `has_steps` before
    it, the rows that go into those. `importances` and `class_shares` are by the user's columns.
    The latter has, for each class in turn, the share of its rows that have each category.
    """

    description: str
    measure: str = ""
    score: float | None = None
    baseline: float | None = None
    domain: Domain | None = None
    shares: Sequence[Shares] = ()
    has_steps: bool = False
    importances: Sequence[float] = ()
    classes: Sequence[Any] = ()
    class_shares: Sequence[Lookup] = ()

    def with_class_shares(self, data: Dataset, columns: Iterable[int]) -> Card:
        """The card, with what reasons need to know of these columns of categories."""
        members, found = grouped(data.X, data.y or ()), []
        for at in columns if len(members) <= _MOST_SHARES // 20 else ():
            tally = Counter(row[at] for row in data.X)
            keys = [key for key, _ in tally.most_common(_MOST_SHARES // 4 // len(members))]
            for rows in members.values():
                own = Counter(row[at] for row in rows)
                found.append(
                    Lookup(at, keys, [round(own[key] / len(rows), 4) for key in keys], -1.0)
                )
        return self._replace(classes=list(members), class_shares=found)

    def flagged(self, answers: Answers, data: Dataset) -> Answers:
        """The answers for a checked table, with no great claim made for an unusual row."""
        if self.domain is None or answers.unusual is not None:
            return answers
        flags = [False] * len(data)
        for row in self.domain.unusual(data):
            if answers.predictions[row] is None:
                continue
            flags[row] = True
            if answers.confidences:
                most = min(self.baseline or 1.0, 1 / (len(self.classes) or 2))
                answers.confidences[row] = min(answers.confidences[row] or 0.0, most)
            if answers.lows and answers.highs:
                answers.lows[row] = answers.highs[row] = None
        return answers._replace(unusual=flags)

    def compared(self, reason: Any) -> Any:
        """An explanation with each category's share in the two classes that it compares."""
        pair = reason and (reason.prediction, reason.runner_up)
        if not (pair and self.class_shares and set(pair) <= set(self.classes)):
            return reason
        ours, theirs = (self.class_shares[self.classes.index(c) :: len(self.classes)] for c in pair)
        shares = {
            a.column: (a([cell])[0], b([cell])[0])
            for a, b in zip(ours, theirs)
            for cell in [reason.values[a.column]]
        }
        return reason._replace(shares={at: both for at, both in shares.items() if min(both) >= 0})

    def check(self, inner: int, outer: int) -> None:
        """Refuse a saved card that is damaged, or that is not for so many columns."""
        require(type(self.description) is type(self.measure) is str, "bad card")
        require(type(self.has_steps) is bool and type(self.classes) is list, "bad card")
        for score in present([self.score, self.baseline]):
            check_number("score", score, -inf)
        if self.domain is not None:
            require(isinstance(self.domain, Domain), "bad domain")
            self.domain.check(inner)
        for shares in self.shares:
            require(isinstance(shares, Shares), "bad shares")
            shares.check(inner)
        require(len(check_numbers(self.importances)) in (0, outer), "bad importances")
        require(len(set(self.classes)) == len(self.classes), "bad classes")
        for lookup in self.class_shares:
            require(isinstance(lookup, Lookup) and self.classes, "bad card")
            lookup.check()
            check_positions([lookup.column], outer)
