"""Scalers, which put columns of different size on an equal footing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import fsum, isfinite, sqrt
from typing import Any, TypeVar

from ..data.cells import ANY, NUMBERS, Row, check_vector, holds_numbers
from ..data.checks import check_query, check_table
from ..data.columns import Columns, locate
from ..data.dataset import Dataset
from ..errors import CentroidsimError, check_positions, require
from ..formulas import euclidean, norm
from ..models.records import Record, Rescale, Step
from .base import Transformer

S = TypeVar("S", bound="Scaler")
Summary = Sequence[float]


def scaled(values: Row, offsets: Sequence[float], scales: Sequence[float]) -> list[float]:
    """Each value less its offset, over its scale."""
    return [(x - offset) / scale for x, offset, scale in zip(values, offsets, scales)]


def _unscaled(values: Row, offsets: Sequence[float], scales: Sequence[float]) -> list[float]:
    return [x * scale + offset for x, offset, scale in zip(values, offsets, scales)]


class Scaler(Transformer):
    """Shifts and divides the numeric columns, or those in `columns`. Others pass through."""

    _positions: list[int]
    _summaries: list[Summary]
    _offsets: list[float]
    _scales: list[float]

    def __init__(self, *, columns: Any = None) -> None:
        self.columns = columns

    def partial_fit(self: S, X: Any, y: Any = None) -> S:
        """Take more rows into account. `y` is ignored."""
        data = check_table(X, self._columns if self._is_fitted else None, ANY, no_copy=True)
        if self._is_fitted:
            positions, summaries = self._positions, self._summaries
        else:
            positions = self._choose(data)
            summaries = [()] * len(positions)
        columns = zip(*data.numbers(positions))
        summaries = [self._summarise(old, new) for old, new in zip(summaries, columns)]
        return self._fit_summaries(data.layout, positions, summaries)

    def inverse_transform(self, X: Any) -> Any:
        """Scaled rows, back in their own units."""
        data = check_table(X, self.fitted_columns(), ANY, no_copy=True)
        return self._like(X, data, self._apply(_unscaled, data), data.feature_names)

    def transform_one(self, x: Any) -> Row:
        columns = self.fitted_columns()
        if len(self._positions) < columns.width:
            return super().transform_one(x)
        return scaled(check_query(x, columns, NUMBERS), self._offsets, self._scales)

    def describe(self) -> list[Step]:
        self.fitted_columns()
        return [Rescale(self._positions, self._offsets, self._scales)]

    def _state(self) -> Record:
        return Record(columns=self._positions, summaries=list(map(list, self._summaries)))

    def _restore(self, columns: Columns, state: Record) -> None:
        positions, summaries = check_positions(state["columns"], columns.width), state["summaries"]
        require(positions == sorted(set(positions)), "the columns are out of order")
        require(len(summaries) == len(positions), "the summaries do not match the columns")
        for summary in summaries:
            check_vector(summary, NUMBERS, "a summary")
        self._fit_summaries(columns, positions, list(map(tuple, summaries)))

    def _rewrite(self, data: Dataset) -> list[Row]:
        return self._apply(scaled, data)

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
        return [at for at, column in enumerate(zip(*data.X)) if holds_numbers(column)]

    def _fit_summaries(
        self: S, columns: Columns, positions: list[int], summaries: list[Summary]
    ) -> S:
        offsets, scales = [], []
        for at, summary in zip(positions, summaries):
            offset, scale = self._offset_and_scale(summary)
            if not (isfinite(offset) and isfinite(scale)):
                raise CentroidsimError(
                    "it spans more than a float can hold", column=columns.key(at)
                )
            offsets.append(offset)
            scales.append(scale or 1.0)
        return self._set_fitted(
            columns, _positions=positions, _summaries=summaries, _offsets=offsets, _scales=scales
        )

    @staticmethod
    def _summarise(old: Summary, column: Sequence[float]) -> Summary:
        raise NotImplementedError

    @staticmethod
    def _offset_and_scale(summary: Summary) -> tuple[float, float]:
        raise NotImplementedError


class MinMaxScaler(Scaler):
    """Maps each column's smallest value to 0 and its largest to 1. A constant column becomes 0.

    >>> MinMaxScaler().fit_transform([[10, "a"], [15, "b"], [20, "c"]])
    [[0.0, 'a'], [0.5, 'b'], [1.0, 'c']]
    """

    @property
    def data_min_(self) -> list[float]:
        """The smallest value of each scaled column."""
        return [low for low, _ in self._summaries]

    @property
    def data_max_(self) -> list[float]:
        """The largest value of each scaled column."""
        return [high for _, high in self._summaries]

    @staticmethod
    def _summarise(old: Summary, column: Sequence[float]) -> Summary:
        return float(min((*old, min(column)))), float(max((*old, max(column))))

    @staticmethod
    def _offset_and_scale(summary: Summary) -> tuple[float, float]:
        low, high = summary
        return low, high - low


class StandardScaler(Scaler):
    """Gives each column mean 0 and standard deviation 1. A constant column becomes 0.

    >>> StandardScaler().fit_transform([[10], [20]])
    [[-1.0], [1.0]]
    """

    @property
    def mean_(self) -> list[float]:
        """The mean of each scaled column."""
        return list(self._offsets)

    @property
    def scale_(self) -> list[float]:
        """The population standard deviation of each scaled column, or 1 where that is 0."""
        return list(self._scales)

    @staticmethod
    def _summarise(old: Summary, column: Sequence[float]) -> Summary:
        # Measuring from the first value keeps the digits that a large offset would swallow.
        count, origin, mean, deviation = old or (0, float(column[0]), 0.0, 0.0)
        gaps = [x - origin for x in column]
        size, total = len(gaps), count + len(gaps)
        new_mean = fsum([gap / size for gap in gaps])
        # The spread within the old rows, within the new ones, and between the two groups.
        parts = [
            deviation * sqrt(count / total),
            euclidean(gaps, [new_mean] * size) / sqrt(total),
            (new_mean - mean) * sqrt(count * size) / total,
        ]
        return total, origin, mean + (new_mean - mean) * (size / total), norm(parts)

    @staticmethod
    def _offset_and_scale(summary: Summary) -> tuple[float, float]:
        _, origin, mean, deviation = summary
        return origin + mean, deviation
