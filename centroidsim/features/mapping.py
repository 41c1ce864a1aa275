"""The map from a row to a point, and the metric that measures such points."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from math import isfinite
from typing import Any, NamedTuple

from .. import formulas
from ..data.cells import ANY, MIXED, TEXTS, Row, all_finite, check_numbers
from ..data.checks import check_table
from ..data.columns import Columns
from ..data.dataset import Dataset
from ..errors import CentroidsimError, check_number, check_positions, require
from ..metrics import BUILTIN, SPARSE, Distance
from ..support.records import Record
from ..unrolled import dots
from .basic import FEATURE_KINDS, Category, Curve, Feature, Line, Terms

_ZEROS_TO_SKIP = 8


class RowMap(NamedTuple):
    """Turns a row into a point: its `direct` features, and then one value for each of `axes`.

    An axis holds a weight for each of the `mixed` features, and its value is their weighted sum.
    """

    direct: Sequence[Feature] = ()
    mixed: Sequence[Feature] = ()
    axes: Sequence[Sequence[float]] = ()

    @property
    def width(self) -> int:
        """The number of values in a point."""
        return len(self.direct) + len(self.axes)

    @property
    def features(self) -> list[Feature]:
        """The direct features and then the mixed ones."""
        return [*self.direct, *self.mixed]

    def stretched(self, factor: float) -> RowMap:
        """The same map with its axes multiplied by a factor."""
        return self._replace(axes=[[factor * x for x in axis] for axis in self.axes])

    def points(self, data: Dataset) -> list[Row]:
        """The point for each row of a checked table."""
        if not data.X:
            return []
        columns: list[Row] = [*zip(*data.X), data.X]
        for at in {f.column for f in self.features if isinstance(f, (Line, Curve))}:
            if not all_finite(columns[at]):
                columns[at] = data.number_column(at)
        values = self.coordinates(lambda feature: feature(columns[feature.column]))
        for column in values:
            too_large = (n for n, x in enumerate(column) if type(x) is float and not isfinite(x))
            for row in () if all_finite(column) else too_large:
                raise CentroidsimError("a value is too large to measure", row=data.where(row))
        return list(zip(*values)) or [(0.0,)] * len(data)

    def coordinates(self, values_of: Callable[[Feature], Row]) -> list[Row]:
        """The points of some rows, by column. `values_of` gives a feature's value in each row."""
        rows = list(zip(*map(values_of, self.mixed))) if self.axes else []
        return [*map(values_of, self.direct), *_along(self.axes, rows)]

    def check(self, width: int, keeps_gaps: bool = False) -> None:
        """Refuse a saved map that is damaged, or that is not for rows of this width."""
        require(all(type(part) is list for part in self), "bad map")
        for feature in self.features:
            require(isinstance(feature, FEATURE_KINDS), "bad feature")
            feature.check()
            require(
                keeps_gaps or feature.gap is not None or isinstance(feature, Category),
                "bad feature",
            )
        for feature in self.features:
            check_positions(
                feature.columns if isinstance(feature, Terms) else [feature.column], width
            )
        require(
            not any(isinstance(feature, (Category, Terms)) for feature in self.mixed), "bad map"
        )
        require(all(check_numbers(axis, len(self.mixed)) for axis in self.axes), "bad axes")


def _along(axes: Sequence[Row], rows: Sequence[Row]) -> Iterator[Row]:
    """The rows' values along each axis. Axes often form a triangle, whose zeros are skipped."""
    starts = cache(lambda width: [row[:width] for row in rows])
    for axis in axes:
        width = len(axis)
        while width > _ZEROS_TO_SKIP < len(rows) and not any(axis[width - _ZEROS_TO_SKIP : width]):
            width -= _ZEROS_TO_SKIP
        yield dots(axis, rows) if width == len(axis) else dots(axis[:width], starts(width))


class FittedMetric(Distance):
    """A learned distance: `mapping` turns rows into points, which the formula `measure` compares.

    Any categories come after the numbers in a point. Each adds `mismatch` where it differs.
    """

    mapping: RowMap

    def __init__(
        self,
        name: str,
        columns: Columns,
        mapping: RowMap,
        measure: str = "euclidean",
        mismatch: float = 1.0,
    ) -> None:
        self.columns, self.mapping, self.measure = columns, mapping, measure
        self._plain = plain = _plain_metric(mapping, measure, mismatch)
        super().__init__(
            name,
            plain.formula,
            TEXTS if measure in SPARSE else MIXED,
            center=plain.center,
            class_center=plain.class_center,
            mismatch=mismatch,
        )

    def __call__(self, a: Any, b: Any) -> float:
        return self.formula(*self.mapping.points(check_table([a, b], self.columns, MIXED)))

    @property
    def plain(self) -> Distance:
        return self._plain

    def same_as(self, other: Distance) -> bool:
        return isinstance(other, FittedMetric) and self.mapping == other.mapping

    def to_record(self) -> Record:
        """What is saved of the metric, besides its name and its columns."""
        return Record(mapping=self.mapping, measure=self.measure, mismatch=self.mismatch)

    @classmethod
    def from_record(cls, record: Record, name: str, columns: Columns) -> FittedMetric:
        """The metric that wrote a record, which is checked."""
        mapping, measure = record["mapping"], record["measure"]
        require(isinstance(mapping, RowMap), "bad map")
        mapping.check(columns.width, keeps_gaps=measure == "gower")
        return cls(name, columns, mapping, measure, check_number("mismatch", record["mismatch"]))


def _plain_metric(mapping: RowMap, measure: str, mismatch: float) -> Distance:
    places = [at for at, feature in enumerate(mapping.direct) if isinstance(feature, Category)]
    if measure in SPARSE or any(isinstance(feature, Terms) for feature in mapping.direct):
        require(mapping.width == 1 and isinstance(mapping.direct[0], Terms), "bad map")
        return SPARSE[measure]
    if measure == "gower":
        numbers = sum(isinstance(feature, Line) for feature in mapping.direct)
        formula: Any = formulas.gower
        settings: dict[str, Any] = {"numbers": numbers, "used": numbers + len(places)}
        known: dict[str, Any] = {}
    elif places:
        numbers = mapping.width - len(places)
        formula = {"euclidean": formulas.mixed_euclidean, "manhattan": formulas.mixed_manhattan}[
            measure
        ]
        settings = {"numbers": numbers, "mismatch": mismatch}
        known = {"family": "mixed", "root": measure == "euclidean", **settings}
    else:
        return BUILTIN[measure]
    require(
        places == list(range(numbers, numbers + len(places))),
        "the categories must follow the numbers",
    )
    return Distance(
        measure, formula, ANY, center="typical", class_center="typical", settings=settings, **known
    )
