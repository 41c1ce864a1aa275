"""A program's numbers, as tables that each take the narrowest type that loses nothing."""

from array import array
from collections.abc import Sequence
from itertools import chain, count
from math import isfinite, nan
from typing import Any, NamedTuple

from ..averages import present
from ..core.heads import Average, Nearest, Vote
from ..data.labels import sort
from ..features.basic import Curve, Feature, Line, Lookup
from .program import Program

LINE_KIND, CURVE_KIND, NUMBER_TABLE, WORD_TABLE = range(4)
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
    "watched": "The columns that can make a row unusual",
    "low": "Where each box of usual rows starts, in each of those columns",
    "high": "Where it ends",
    "pad": "How far past its rows the box of a new class reaches",
}
_RANGES = {"b": (-128, 127), "B": (0, 255), "h": (-32768, 32767), "H": (0, 65535)}
# An offset that a 32-bit float misses by more than this share of its scale is corrected.
_LEAST_REST = 2e-7


class Array(NamedTuple):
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

    def __init__(self, program: Program, spare: int = 0) -> None:
        source, head = program.source, program.head
        markers = sort(value for value in source.gap_values() if value == value) if source else []
        self.gap_numbers = [x for x in markers if isinstance(x, float)]
        self.gap_words = [x for x in markers if isinstance(x, str)]
        self.labels = list(head.classes) if isinstance(head, (Nearest, Vote)) else []
        keys = [(f.column, key) for f in program.features for key in _keys_of(f)]
        self.word_columns = {at for at, key in keys if not isinstance(key, (int, float))}
        self.words = list(dict.fromkeys(key for at, key in keys if at in self.word_columns))
        # A code must not be mistaken for a gap marker.
        self.first_code = next(
            start
            for start in count(1)
            if not any(start - 1 <= x < start + len(self.words) for x in self.gap_numbers)
        )
        numbers = {**self._of_features(program.features), **_of_search(program)}
        indexes = {"column", "kind", "size", "target"}
        self.by_name = {
            name: _narrowest([nan if x is None else x for x in values], name in indexes)
            for name, values in numbers.items()
            if values
        }
        columns, boxes, pads = program.bounds
        ends = {
            name: [max(-1e38, min(x, 1e38)) for box in boxes for x in box[n]]
            for n, name in enumerate(("low", "high"))
        }
        bounds: dict[str, Any] = {
            "watched": columns,
            **ends,
            "pad": [min(x, 1e38) for x in pads if spare],
        }
        self.of_bounds = {
            name: _narrowest(values, name == "watched") for name, values in bounds.items() if values
        }
        """These take no room unless a program asks whether a row is unusual."""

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
            parts: dict[str, list[Any]] = {}
            if isinstance(feature, Line):
                offset, rest = _split_offset(feature.offset, feature.scale)
                parts = {
                    "kind": [LINE_KIND],
                    "offset": [offset],
                    "scale": [feature.scale],
                    "rest": [rest],
                }
            elif isinstance(feature, Curve):
                knots = feature.knots
                parts = {
                    "kind": [CURVE_KIND],
                    "size": [len(knots)],
                    "knot": knots,
                    "height": feature.heights,
                }
            elif isinstance(feature, Lookup):
                keys = _keys_of(feature)
                parts = {
                    "kind": [NUMBER_TABLE],
                    "size": [len(keys)],
                    "key": keys,
                    "value": feature(keys),
                }
                parts["other"] = [feature.other]
                if feature.column in self.word_columns:
                    parts.update(kind=[WORD_TABLE], key=[codes[key] for key in keys])
            parts.update(column=[feature.column], gap=[feature.gap])
            for name, values in parts.items():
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
    return present(feature.keys) if isinstance(feature, Lookup) else []


def _split_offset(offset: float, scale: float) -> tuple[float, float]:
    """An offset that 32 bits hold exactly, and what must then be added to the scaled value."""
    rest = (as_float32(offset) - offset) / scale
    return (as_float32(offset), rest) if _LEAST_REST < abs(rest) < 1 else (offset, 0.0)


def _of_search(program: Program) -> dict[str, Sequence[Any]]:
    head, size = program.head, len(program.mixed)
    # A class's own axes are a triangle, whose zeros need no room.
    axes = (
        [a[: at % size + 1] for at, a in enumerate(program.axes)]
        if program.own_axes
        else program.axes
    )
    return {
        "weight": list(chain.from_iterable(axes)),
        "slope": list(chain.from_iterable(program.trend.axes)),
        "cell": list(chain.from_iterable(zip(*program.cells))),
        "amount" if isinstance(head, Average) else "target": program.memory.targets,
        "handicap": program.handicaps,
        "class_weight": head.class_weights if isinstance(head, Vote) else (),
    }


def _narrowest(values: Sequence[float], is_index: bool) -> Array:
    table, distinct = Array(values, is_index), set(values)
    if len(distinct) == 1 or table.counts_up:
        return table
    if all(map(isfinite, distinct)):
        step = 1 / max(float(x).as_integer_ratio()[1] for x in distinct)
        for code, (low, high) in _RANGES.items():
            if low <= min(distinct) / step and max(distinct) / step <= high:
                return Array(values, is_index, code, step)
    return Array(values, is_index, "i" if is_index else "f")


def table_bytes(model: Any) -> int:
    """The bytes of flash that a model's tables and text take once it is exported to C."""
    return Tables(Program.of(model)).size
