"""A model whose distance the user has named, as a family of one."""

from typing import Any

from ..core.heads import Outcome
from ..data.dataset import Dataset
from ..errors import counted
from ..estimators.centroid import NearestCentroid
from ..estimators.pipeline import chained, steps_of
from ..features.catalog import resolve
from ..features.training import Fold
from ..selection.candidate import Candidate, Name
from ..selection.settings import CENTROID, Settings
from .preparing import transformers, without_encoding
from .textbook import named_model


class NamedCandidate(Candidate):
    """With `columns`, it sees only those of a table."""

    def __init__(self, settings: Settings, columns: list[int] | None = None) -> None:
        self.settings, self._columns = settings, columns
        self.name = Name(settings.model or CENTROID, settings.metric, settings.scale)

    def fit(self, fold: Fold, data: Dataset) -> Any:
        data = data.select(self._columns) if self._columns else data
        last = named_model(self.settings, fold.training.is_amounts)
        if not isinstance(last, NearestCentroid):
            last.metric = without_encoding(data, last.metric)
        return chained([*transformers(data, self.settings.scale, last.metric), last]).fit(data)

    def outcome(self, fitted: Any, data: Dataset) -> Outcome:
        return super().outcome(fitted, data.select(self._columns) if self._columns else data)

    def in_words(self, fitted: Any) -> str:
        last, scale = steps_of(fitted)[-1], self.settings.scale
        what = (
            "nearest centroid"
            if isinstance(last, NearestCentroid)
            else f"{counted(last.n_neighbors, 'nearest neighbour')} (kNN)"
        )
        scaling = f", after {scale} scaling" * (scale not in (None, "none"))
        return f"the {what} by {resolve(last.metric).name or 'your own'} distance{scaling}"
