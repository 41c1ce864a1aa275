"""What the two kNN models share: keeping the training rows, and finding a query's neighbours."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar, cast

from ..data.cells import Row
from ..data.checks import check_table
from ..data.columns import Columns
from ..data.dataset import Dataset
from ..errors import CentroidsimError, check_choice, check_count, require
from ..metrics import Metric, resolve
from ..search.methods import Search
from ..space import Space
from ..support.parallel import processes
from .predictors import Predictor
from .records import Lookup, Record, Step, to_points

if TYPE_CHECKING:
    from .reasons import Explanation

N = TypeVar("N", bound="NeighborModel")
WEIGHTS = ("uniform", "distance", "linear")


class NeighborModel(Predictor):
    """`_targets` holds what each row stands for: a class number or an amount."""

    n_neighbors: int
    metric: str | Metric
    weights: str
    n_jobs: int | None
    _rows: list[Row]
    _points: list[Row]
    _targets: list[Any]
    _search: Search
    _names: list[str | None] | None
    _row_numbers: list[int] | None
    _has_gaps: bool
    _witnesses: Any

    def _neighbors(self, point: Row) -> tuple[list[float], list[Any]]:
        """The distances and targets of the k nearest rows, and of any that tie with the k-th."""
        hits = self._search.nearest_with_ties(point, self._checked_k(len(self._rows)))
        if hits[0][0] < 0 and self.weights != "uniform":
            raise CentroidsimError(
                f"the metric gave {hits[0][0]!r}, and a negative distance cannot weight a vote",
                'use {weights="uniform"}',
            )
        targets, slack = self._targets, self._space.metric.slack
        if slack and hits[0][0] <= slack:
            hits = [(distance * (distance > slack), row) for distance, row in hits]
        return [distance for distance, _ in hits], [targets[row] for _, row in hits]

    def training_rows(self) -> Dataset:
        columns = self.fitted_columns()
        return Dataset.trusted(
            self._rows,
            y=self._labels(),
            feature_names=columns.names,
            source=columns.source,
            names=self._names,
            row_numbers=self._row_numbers,
            has_gaps=self._has_gaps,
        )

    def examples(self) -> tuple[list[Row], list[float]]:
        """Rows like those of training, and how many each stands for."""
        return self._rows, [1.0] * len(self._rows)

    def reasons(self, data: Dataset, predictions: list[Any]) -> list[Explanation]:
        from .explaining import Witnesses

        if self._witnesses is None:
            self._witnesses = Witnesses(
                self._space, self.training_rows(), self._role == "regressor"
            )
        return cast(
            "list[Explanation]", self._witnesses.reasons(self._space.table(data), predictions)
        )

    def _labels(self) -> list[Any] | None:
        raise NotImplementedError

    def _expect(self, queries: int) -> None:
        self._search.expect(queries, self._checked_k(len(self._rows)))

    def _checked_k(self, rows: int) -> int:
        if self.weights not in WEIGHTS:
            check_choice("weights", self.weights, WEIGHTS)
        return check_count("n_neighbors", self.n_neighbors, rows=rows)

    def _keep(self: N, space: Space, data: Dataset, targets: list[Any], **state: Any) -> N:
        self._checked_k(len(data))
        with processes(self.n_jobs):
            points = space.points(data)
        numbers = None if data.number_of(len(data) - 1) == len(data) - 1 else data.row_numbers
        state.update(_names=data.names and list(data.names), _row_numbers=numbers and list(numbers))
        state.update(_has_gaps=data.has_gaps, _witnesses=None)
        return self._set_fitted(
            data.layout,
            _space=space,
            _rows=data.X,
            _points=points,
            _targets=targets,
            _search=Search(points, space.metric),
            **state,
        )

    def _lookup(self) -> list[Step]:
        space = self._fitted_space()
        k = self._checked_k(len(self._rows))
        return [
            to_points(space),
            Lookup(space.metric, self._points, self._targets, k, self.weights),
        ]

    def _reference_rows(self) -> list[Row]:
        return self._rows

    def _state(self) -> Record:
        known = {"labels": self._labels(), "names": self._names, "row_numbers": self._row_numbers}
        state = Record(self._space.to_data(), rows=list(map(list, self._rows)))
        return Record(state, **{name: items for name, items in known.items() if items})

    def _saved_rows(self, columns: Columns, state: Record) -> tuple[Space, Dataset]:
        metric = resolve(self.metric)
        data = check_table(state["rows"], columns, metric.cells)
        for name in state.keys() & {"names", "row_numbers"}:
            require(type(state[name]) is list and len(state[name]) == len(data), f"bad {name}")
            setattr(data, name, state[name])
        return Space.from_data(state, metric, columns, data.X), data
