"""What a kind of model must offer in order to be tried."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, cast

from ..core.heads import Average, Outcome
from ..core.model import Model
from ..data.dataset import Dataset
from ..estimators.base import through
from ..estimators.pipeline import model_of, steps_of
from ..features.mapping import RowMap
from ..features.training import Fold
from .settings import Settings
lazy from ..export.tables import table_bytes


class Name(NamedTuple):
    """A line of the ranking. Candidates that differ only in smaller settings share one."""

    model: str
    metric: str | None = None
    scale: str | None = "learned"


class Candidate:
    """One model with all its settings. A subclass is a family, and needs `offered` and `fit`.

    A family that `is_fallback` is tried only when another is too large for `max_bytes`. Once one
    that `is_exclusive` has offered a candidate, no later family is asked.
    """

    name: Name
    is_fallback = is_exclusive = False

    @classmethod
    def offered(cls, fold: Fold, settings: Settings) -> Sequence[Candidate]:
        """The candidates to try on a table, all of whose rows are in the fold."""
        raise NotImplementedError

    def fit(self, fold: Fold, data: Dataset) -> Any:
        """An estimator for these labelled rows, with any distance learned from the fold's."""
        raise NotImplementedError

    def in_words(self, fitted: Any) -> str:
        """What the model is, for someone who has not read the manual."""
        return f"{self.name.model} by {self.name.metric} distance"

    def size(self, fold: Fold, data: Dataset) -> int:
        """The bytes that a model of this name takes on a board, at the most."""
        return table_bytes(self.fit(fold, data))

    @classmethod
    def trials(cls, candidates: Sequence[Any], fold: Fold) -> Iterable[Outcome]:
        """Each candidate's outcome for a fold's held-out rows. A family may share work here."""
        rows, held_out = map(fold.training.data.share, (fold.rows, fold.held_out))
        return (c.outcome(c.fit(fold, rows), held_out) for c in candidates)

    def outcome(self, fitted: Any, data: Dataset) -> Outcome:
        """What the estimator that `fit` gave makes of some rows."""
        model = model_of(fitted)
        return model.outcome(model.table(through(steps_of(fitted)[:-1], data)), with_chances=True)


def outcome_in(fold: Fold, model: Model) -> Outcome:
    """A model's outcome for a fold's held-out rows, whose features are already worked out."""
    training, head = fold.training, model.head
    found = head.answer(
        model.memory, training.points(cast(RowMap, model.space.mapping), fold.held_out), True
    )
    return (
        head.adjusted(found, training.data.share(fold.held_out))
        if isinstance(head, Average)
        else found
    )
