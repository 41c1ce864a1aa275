"""Scalers, which put columns of different size on an equal footing."""

from collections.abc import Callable, Sequence
from math import fsum, isfinite, sqrt, ulp
from typing import Any, NamedTuple, Self

from ..averages import is_rounding, mean_and_deviation, present, refuse_vast_span
from ..data.arrays import values_in_kind
from ..data.cells import ANY, NUMBERS, Row, check_numbers, quoted_numbers
from ..data.checks import check_table, plain_query
from ..data.columns import Columns, locate, pick
from ..data.dataset import Dataset
from ..data.target import check_weights
from ..errors import CentroidsimError, brief, check_positions, require
from ..formulas import safe_norm
from ..support.records import Record
from .base import UPDATING, clone
from .transformer import Transformer
lazy from ..features.basic import Category, Feature, Line


class _Extremes(NamedTuple):
    """What a `MinMaxScaler` keeps of a column."""

    offset: float
    high: float

    @classmethod
    def of(cls, column: Sequence[float], weights: Sequence[float] | None) -> _Extremes:
        return cls(float(min(column)), float(max(column)))

    def merge(self, other: _Extremes) -> _Extremes:
        return _Extremes(min(self.offset, other.offset), max(self.high, other.high))

    @property
    def scale(self) -> float:
        return self.high - self.offset


class _Deviation(NamedTuple):
    """What a `StandardScaler` keeps of a column. Its mean is `shift` past the `origin`, which is
    one of its values. That keeps the digits that a large offset would swallow."""

    size: float
    origin: float
    shift: float
    scale: float

    @classmethod
    def of(cls, column: Sequence[float], weights: Sequence[float] | None) -> _Deviation:
        origin, size = float(min(column)), fsum(weights) if weights else len(column)
        return cls(size, origin, *mean_and_deviation([x - origin for x in column], weights))

    def merge(self, other: _Deviation) -> _Deviation:
        size, apart = (
            self.size + other.size,
            (other.origin - self.origin) + (other.shift - self.shift),
        )
        # The spread within our rows, within theirs, and between the two groups.
        parts = [part.scale * sqrt(part.size / size) for part in (self, other)]
        parts.append(apart * sqrt(self.size * other.size) / size)
        return _Deviation(
            size, self.origin, self.shift + apart * (other.size / size), safe_norm(parts)
        )

    @property
    def offset(self) -> float:
        return self.origin + self.shift


def _merged(ours: Any, theirs: Any) -> Any:
    """The summary of both. A column that has had only gaps has an empty one."""
    return ours.merge(theirs) if ours and theirs else ours or theirs


def scaled(values: Row, offsets: Sequence[float], scales: Sequence[float]) -> list[Any]:
    """Each value less its offset, over its scale. A gap stays a gap."""
    return [x if x is None else (x - low) / scale for x, low, scale in zip(values, offsets, scales)]


def _unscaled(values: Row, offsets: Sequence[float], scales: Sequence[float]) -> list[Any]:
    return [
        x if x is None or type(x) is str else x * scale + low
        for x, low, scale in zip(values, offsets, scales)
    ]


class Scaler(Transformer):
    """Shifts and divides the numeric columns, or those in `columns`. Others pass through."""

    _summary: Any
    _positions: list[int]
    _summaries: list[Any]
    _offsets: list[float]
    _scales: list[float]
    # For each column that is constant but for rounding, the difference that still counts as none.
    _rounding: dict[int, float]

    def __init__(self, *, columns: Any = None) -> None:
        self.columns = columns

    def merge(self, other: Self) -> Self:
        """A new scaler, as if fitted on the rows of both."""
        if type(other) is not type(self):
            raise CentroidsimError(f"merge needs another {type(self).__name__}; got {brief(other)}")
        columns = self.fitted_columns()
        if not columns.are_those_of(other.fitted_columns()) or other._positions != self._positions:
            raise CentroidsimError("the scalers have other columns, or have them in another order")
        both = clone(self)
        both._fit_summaries(
            columns, self._positions, list(map(_merged, self._summaries, other._summaries))
        )
        return both

    def _add(self, data: Dataset, weights: list[float] | None = None) -> None:
        if self._is_fitted:
            positions, summaries = self._positions, self._summaries
        else:
            positions = self._choose(data)
            summaries = [()] * len(positions)
        more = []
        for column in zip(*data.numbers(positions)):
            values = present(column) if data.has_gaps else column
            own = weights and [w for w, x in zip(weights, column) if x is not None]
            more.append(self._summary.of(values, own) if values else ())
        self._fit_summaries(data.layout, positions, list(map(_merged, summaries, more)))

    @values_in_kind
    def inverse_transform(self, X: Any) -> Any:
        """Scaled rows, back in their own units."""
        data = check_table(X, self.fitted_columns(), ANY, no_copy=True)
        return self._like(X, data, self._apply(_unscaled, data), data.feature_names)

    def undo(self, row: Row) -> Row:
        row, values = list(row), _unscaled(pick(row, self._positions), self._offsets, self._scales)
        for at, value in zip(self._positions, values):
            row[at] = value
        return row

    def transform_one(self, x: Any) -> Row:
        columns = self.fitted_columns()
        row = plain_query(x, columns, NUMBERS)
        if row is None or len(self._positions) < columns.width or self._rounding:
            return super().transform_one(x)
        return scaled(row, self._offsets, self._scales)

    def features(self) -> list[Feature]:
        width = self.fitted_columns().width
        lines = dict(zip(self._positions, map(Line, self._positions, self._offsets, self._scales)))
        return [lines.get(at, Category(at)) for at in range(width)]

    def _state(self) -> Record:
        return Record(columns=self._positions, summaries=list(map(list, self._summaries)))

    def _restore(self, columns: Columns, state: Record, metric: object) -> None:
        positions, summaries = check_positions(state["columns"], columns.width), state["summaries"]
        require(positions == sorted(set(positions)), "the columns are out of order")
        require(len(summaries) == len(positions), "the summaries do not match the columns")
        self._fit_summaries(
            columns, positions, [check_numbers(s) and self._summary(*s) for s in summaries]
        )

    def _rewrite(self, data: Dataset) -> list[Row]:
        rows: list[Any] = self._apply(scaled, data)
        for at, rounding in self._rounding.items():
            for row in rows:
                if row[at] and abs(row[at]) <= rounding:
                    row[at] = 0.0
        return rows

    def _apply(self, formula: Callable[..., list[float]], data: Dataset) -> list[Row]:
        positions, offsets, scales = self._positions, self._offsets, self._scales
        results: list[Row] = [formula(row, offsets, scales) for row in data.numbers(positions)]
        if len(positions) == self._columns.width:
            return results
        rows = list(map(list, data.X))
        for row, values in zip(rows, results):
            for at, value in zip(positions, values):
                row[at] = value
        return list(rows)

    def _choose(self, data: Dataset) -> list[int]:
        if self.columns is not None:
            return sorted(set(locate(self.columns, data.layout)))
        for at in () if data.source else data.text_columns():
            if quoted_numbers(row[at] for row in data.X):
                raise CentroidsimError(
                    "it holds numbers as text, which would not be scaled",
                    "convert each row with [float(x) for x in row], or name some {columns}",
                    column=data.layout.key(at),
                )
        return data.numeric_columns()

    def _fit_summaries(self, columns: Columns, positions: list[int], summaries: list[Any]) -> None:
        offsets, scales, rounding = [], [], {}
        for at, summary in zip(positions, summaries):
            offset, scale = (summary.offset, summary.scale) if summary else (0.0, 0.0)
            refuse_vast_span(0.0, scale if isfinite(offset) else offset, columns.key(at))
            if scale and is_rounding(scale, offset):
                scale, rounding[at] = 0.0, 16 * ulp(offset)
            offsets.append(offset)
            scales.append(scale or 1.0)
        self._set_fitted(
            columns,
            _positions=positions,
            _summaries=summaries,
            _offsets=offsets,
            _scales=scales,
            _rounding=rounding,
        )


class MinMaxScaler(Scaler):
    """Maps each column's smallest value to 0 and its largest to 1. A constant column becomes 0.

    >>> MinMaxScaler().fit_transform([[10, "a"], [15, "b"], [20, "c"]])
    [[0.0, 'a'], [0.5, 'b'], [1.0, 'c']]
    """

    _summary = _Extremes

    @property
    def data_min_(self) -> list[float]:
        """The smallest value of each scaled column."""
        return [min(summary, default=0.0) for summary in self._summaries]

    @property
    def data_max_(self) -> list[float]:
        """The largest value of each scaled column."""
        return [max(summary, default=0.0) for summary in self._summaries]


class StandardScaler(Scaler):
    """Gives each column mean 0 and standard deviation 1. A constant column becomes 0.

    >>> StandardScaler().fit_transform([[10], [20]])
    [[-1.0], [1.0]]
    """

    _summary = _Deviation

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> StandardScaler:
        """Learn from these rows alone. `y` is ignored."""
        vars(self).update(vars(clone(self).partial_fit(X, y, sample_weight)))
        return self

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> StandardScaler:
        """Take more rows into account. `y` is ignored."""
        data = check_table(X, self._known_columns(), ANY, no_copy=True)
        if weights := check_weights(sample_weight, len(data)):
            data = data.share([row for row, weight in enumerate(weights) if weight])
        with UPDATING:
            self._add(self._in_known_columns(data), weights and list(filter(None, weights)))
        return self

    @property
    def mean_(self) -> list[float]:
        """The mean of each scaled column."""
        return list(self._offsets)

    @property
    def scale_(self) -> list[float]:
        """The population standard deviation of each scaled column, or 1 where that is 0."""
        return list(self._scales)
