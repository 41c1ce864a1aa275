"""A plan's numbers, as tables that each take the narrowest type that loses nothing."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from itertools import chain, count
from math import isfinite, nan
from typing import Any, NamedTuple

from ..data.labels import sort
from ..learning.features import Feature
from ..models.records import Centers, Vote
from .folding import gap_of
from .plan import Plan

LINE, CURVE, NUMBER_TABLE, WORD_TABLE = range(4)
MEANINGS = {
    "column": "The column that each feature reads",
    "kind": "Each feature's kind: 0 is a line, 1 a curve, and 2 or 3 a table",
    "size": "How many knots each curve has, or keys each table",
    "gap": "Each feature's value for a gap",
    "offset": "What each line subtracts first",
    "scale": "What each line then divides by",
    "rest": "What each line adds last, to make up for its offset's rounding",
    "knot": "Where the curves bend",
    "height": "The curves' values at their knots",
    "key": "The numbers or category codes that the tables know",
    "value": "The tables' values for their keys",
    "other": "Each table's value for any other key",
    "weight": "Each axis's weight for each feature",
    "slope": "The trend's weight for each feature",
    "cell": "The centres or known rows, one after another",
    "target": "The class of each centre or row",
    "amount": "The amount of each row",
    "handicap": "What is added to each class's squared distance, for being rare or thinly spread",
    "class_weight": "What each class's votes are multiplied by",
}
_RANGES = {"b": (-128, 127), "B": (0, 255), "h": (-32768, 32767), "H": (0, 65535)}
# An offset that a 32-bit float misses by more than this share of its scale is corrected.
_LEAST_REST = 2e-7


class Table(NamedTuple):
    """`values` are stored as multiples of `step`, in the type that `array` calls `code`.

    There is no code if nothing need be stored: the values are all the same, or they count from 0.
    """

    values: Sequence[float]
    is_index: bool
    code: str = ""
    step: float = 1.0

    @property
    def size(self) -> int:
        """The bytes that it takes in C."""
        return len(self.values) * array(self.code).itemsize if self.code else 0

    @property
    def counts_up(self) -> bool:
        """Whether each value is its own position."""
        return self.is_index and list(self.values) == list(range(len(self.values)))


class Tables:
    """All the data that a board needs: the tables `by_name`, and the text.

    The categories of all columns share one list of `words`. Their codes count up from `first_code`,
    and the number before that stands for any other word.
    """

    def __init__(self, plan: Plan) -> None:
        source, last = plan.columns.source, plan.last
        markers = sort(value for value in source.gap_values() if value == value) if source else []
        self.gap_numbers = [x for x in markers if isinstance(x, float)]
        self.gap_words = [x for x in markers if isinstance(x, str)]
        self.labels = list(last.classes) if isinstance(last, Vote) else []
        keys = [(f.column, key) for f in plan.features for key in _keys_of(f)]
        self.word_columns = {at for at, key in keys if not isinstance(key, (int, float))}
        self.words = list(dict.fromkeys(key for at, key in keys if at in self.word_columns))
        # A code must not be mistaken for a gap marker.
        self.first_code = next(
            start
            for start in count(1)
            if not any(start - 1 <= x < start + len(self.words) for x in self.gap_numbers)
        )
        numbers = {**self._of_features(plan.features), **_of_search(plan)}
        indexes = {"column", "kind", "size", "target"}
        self.by_name = {
            name: _narrowest([nan if x is None else x for x in values], name in indexes)
            for name, values in numbers.items()
            if values
        }

    @property
    def size(self) -> int:
        """The bytes that the tables and the text take in C."""
        texts = chain(self.labels, self.words, self.gap_words if self.words else ())
        text_size = sum(len(encoded(text)) + 1 for text in texts)
        return text_size + sum(table.size for table in self.by_name.values())

    def _of_features(self, features: Sequence[Feature]) -> dict[str, list[Any]]:
        """Each kind of feature has its own tables, which are read in step with the features."""
        found: dict[str, list[Any]] = {name: [] for name in MEANINGS}
        codes = dict(zip(self.words, count(self.first_code)))
        for feature in features:
            first, second, third = feature.arguments
            parts: dict[str, list[Any]]
            if feature.kind == "line":
                offset, rest = _split_offset(first, second)
                parts = {"kind": [LINE], "offset": [offset], "scale": [second], "rest": [rest]}
            elif feature.kind == "curve":
                parts = {"kind": [CURVE], "size": [len(first)], "knot": first, "height": second}
            else:
                keys, kind = _keys_of(feature), NUMBER_TABLE
                if feature.column in self.word_columns:
                    keys, kind = [codes[key] for key in keys], WORD_TABLE
                parts = {"kind": [kind], "size": [len(keys)], "key": keys, "value": second[:-1]}
                parts["other"] = [third]
            for name, values in {
                "column": [feature.column],
                "gap": [gap_of(feature)],
                **parts,
            }.items():
                found[name] += values
        if found["other"]:
            # A table that only flags gaps has no keys, but the code that reads keys must compile.
            found.update(key=found["key"] or [0.0], value=found["value"] or [0.0])
        return found


def as_float32(x: float) -> float:
    """The nearest 32-bit float. Past the largest, that is infinity."""
    return array("f", [x])[0]


def encoded(text: object) -> bytes:
    """A label or a category as the bytes that C holds."""
    return str(text).encode(errors="backslashreplace")


def _keys_of(feature: Feature) -> list[Any]:
    return list(feature.arguments[0][:-1]) if feature.kind == "table" else []


def _split_offset(offset: float, scale: float) -> tuple[float, float]:
    """An offset that 32 bits hold exactly, and what must then be added to the scaled value."""
    rest = (as_float32(offset) - offset) / scale
    return (as_float32(offset), rest) if _LEAST_REST < abs(rest) < 1 else (offset, 0.0)


def _of_search(plan: Plan) -> dict[str, Sequence[Any]]:
    search, last, size = plan.search, plan.last, len(plan.mixed)
    # A class's own axes are a triangle, whose zeros need no room.
    axes = [a[: at % size + 1] for at, a in enumerate(plan.axes)] if plan.own_axes else plan.axes
    return {
        "weight": list(chain.from_iterable(axes)),
        "slope": list(chain.from_iterable(plan.trend.axes)),
        "cell": list(chain.from_iterable(zip(*plan.cells))),
        "target" if isinstance(last, Vote) else "amount": search.targets,
        "handicap": search.handicaps if isinstance(search, Centers) else (),
        "class_weight": last.class_weights if isinstance(last, Vote) else (),
    }


def _narrowest(values: Sequence[float], is_index: bool) -> Table:
    table, distinct = Table(values, is_index), set(values)
    if len(distinct) == 1 or table.counts_up:
        return table
    if all(map(isfinite, distinct)):
        step = 1 / max(float(x).as_integer_ratio()[1] for x in distinct)
        for code, (low, high) in _RANGES.items():
            if low <= min(distinct) / step and max(distinct) / step <= high:
                return Table(values, is_index, code, step)
    return Table(values, is_index, "i" if is_index else "f")


def table_bytes(model: Any) -> int:
    """The bytes of flash that a model's tables and text take once it is exported to C."""
    return Tables(Plan.of(model)).size
