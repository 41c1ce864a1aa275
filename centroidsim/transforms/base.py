"""What the scalers and the encoder share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeVar

from ..data.cells import ANY, Row
from ..data.checks import check_query, check_table
from ..data.dataset import Dataset
from ..models.base import Model

M = TypeVar("M", bound="Transformer")


class Transformer(Model):
    """A model that rewrites rows. Given a Dataset it gives a Dataset, and otherwise lists."""

    _role = "transformer"

    def fit(self: M, X: Any, y: Any = None) -> M:
        """Learn from these rows alone. `y` is ignored."""
        fresh: Any = type(self)(**self.get_params())
        vars(self).update(vars(fresh.partial_fit(X)))
        return self._set_fitted(self._columns)

    def transform(self, X: Any) -> Any:
        """The rewritten rows."""
        data = check_table(X, self._fitted_columns(), ANY, no_copy=True)
        return self._like(X, data, self._rewrite(data), self._names_out(data.feature_names))

    def transform_one(self, x: Any) -> Row:
        """One rewritten row."""
        row = check_query(x, self._fitted_columns(), ANY)
        return self._rewrite(Dataset.trusted([row]))[0]

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit, then transform the same rows."""
        data = check_table(X, cells=ANY)
        result = self.fit(data).transform(data)
        return result if isinstance(X, Dataset) else result.X

    def get_feature_names_out(self, input_features: Any = None) -> list[str]:
        """The names of the new columns. Columns with no name are called x0, x1 and so on."""
        columns = self._fitted_columns()
        names = columns.names if input_features is None else list(input_features)
        return self._names_out(names or [f"x{at}" for at in range(columns.width)]) or []

    def _rewrite(self, data: Dataset) -> list[Row]:
        raise NotImplementedError

    def _width_out(self) -> int:
        return self._columns.width

    def _names_out(self, names: list[str] | None) -> list[str] | None:
        return names and list(names)

    @staticmethod
    def _like(X: Any, data: Dataset, rows: list[Row], names: list[str] | None) -> Any:
        return data.copy_with(rows, names) if isinstance(X, Dataset) else rows


def holds_numbers(column: Iterable[Any]) -> bool:
    """Whether any cell is a number. One stray word must not turn a column into text."""
    return any(hasattr(kind, "__float__") for kind in set(map(type, column)))
