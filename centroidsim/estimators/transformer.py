"""What the scalers and the encoder share."""

from collections.abc import Sequence
from typing import Any, Self

from ..data.arrays import values_in_kind
from ..data.cells import ANY, Row, as_list
from ..data.checks import check_query, check_table
from ..data.columns import Columns
from ..data.dataset import Dataset
from ..support.records import Record
from .base import UPDATING, Estimator, clone
lazy from ..features.basic import Feature


class Transformer(Estimator):
    """A model that rewrites rows. It gives a Dataset, an array or lists, as it was given."""

    _role = "transformer"

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from these rows alone. `y` is ignored."""
        vars(self).update(vars(clone(self).partial_fit(X)))
        return self

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Take more rows into account. `y` is ignored."""
        data = check_table(X, self._known_columns(), ANY, no_copy=True)
        with UPDATING:
            self._add(self._in_known_columns(data))
        return self

    @values_in_kind
    def transform(self, X: Any) -> Any:
        """The rewritten rows."""
        data = check_table(X, self.fitted_columns(), ANY, no_copy=True)
        return self._like(X, data, self._rewrite(data), self._names_out(data.feature_names))

    def transform_one(self, x: Any) -> Row:
        """One rewritten row."""
        return self._rewrite(check_query(x, self.fitted_columns(), ANY))[0]

    @values_in_kind
    def fit_transform(self, X: Any, y: Any = None, **weights: Any) -> Any:
        """Fit, then transform the same rows."""
        data = check_table(X, cells=ANY)
        result = self.fit(data, **weights).transform(data)
        return result if isinstance(X, Dataset) else result.X

    def get_feature_names_out(self, input_features: Any = None) -> list[str]:
        """The names of the new columns. Columns with no name are called x0, x1 and so on."""
        columns = self.fitted_columns()
        names = columns.names if input_features is None else list(input_features)
        return self._names_out(names or [f"x{at}" for at in range(columns.width)]) or []

    def sources(self) -> Sequence[int]:
        """For each new column, the position of the column that it came from."""
        return [feature.column for feature in self.features()]

    def features(self) -> list[Feature]:
        """Each new column, as a feature of an old one."""
        raise NotImplementedError

    def undo(self, row: Row) -> Row:
        """The row, or the likeliest one, that would give this new row or average of new rows."""
        raise NotImplementedError

    def _known_columns(self) -> Columns | None:
        return self._columns if self._is_fitted else None

    def _in_known_columns(self, data: Dataset) -> Dataset:
        """Checked rows, in the fitted columns. Another thread may have settled those meanwhile."""
        known = self._known_columns()
        return (
            data
            if known is None or known.are_those_of(data.layout)
            else check_table(data, known, ANY)
        )

    def _add(self, data: Dataset) -> None:
        raise NotImplementedError

    def _rewrite(self, data: Dataset) -> list[Row]:
        raise NotImplementedError

    def _saved_params(self) -> Record:
        params = super()._saved_params()
        if not isinstance(params.get("columns"), (type(None), str, int, tuple)):
            params["columns"] = as_list(params["columns"], "columns", "a list")
        return params

    def _names_out(self, names: list[str] | None) -> list[str] | None:
        return names and list(names)

    @staticmethod
    def _like(X: Any, data: Dataset, rows: list[Row], names: list[str] | None) -> Any:
        return data.copy_with(rows, names) if isinstance(X, Dataset) else rows
