"""How a file was written, and where its columns were."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, cast

from ..errors import CentroidsimError, brief, check_choice, check_count, check_positions, require
from ..support.records import Record

DATE_ORDERS = "dmy", "mdy", "ymd"
DATE, DURATION, NUMBER_LIST, PROSE = "date", "duration", "list", "free text"
NAMES, TEXT = "names", "text"
WORDY_KINDS = PROSE, NAMES, TEXT
"""The first two are used as text if that helps. A user has said that the last is text."""


class Schema(NamedTuple):
    """`features`, `text`, `label` and `group` are positions in the file. A saved model carries one.

    By position, `units` has the unit of each column of numbers that has one, and `kinds` says which
    columns of text are not categories.
    """

    delimiter: str
    decimal: str | None
    na_values: list[str]
    width: int
    names: list[str] | None
    features: list[int]
    text: list[int]
    label: int | None = None
    encoding: str = "utf-8-sig"
    units: Mapping[int, str] = {}
    kinds: Mapping[int, str] = {}
    date_order: str | None = None
    group: int | None = None

    def key(self, at: int) -> str | int:
        """A column's name, or its index if it has none."""
        return (self.names and at < self.width and self.names[at]) or at

    def of_features(self, by_position: Mapping[int, str]) -> dict[int, str]:
        """`units` or `kinds`, by each column's place among the features."""
        return {
            n: by_position[at]
            for n, at in enumerate(self.features if by_position else ())
            if at in by_position
        }

    def feature_names(self) -> list[str]:
        """The features' names, or the indexes of those that have none."""
        return [str(self.key(at)) for at in self.features]

    def numeric(self) -> list[int]:
        """The positions of the features that are numbers."""
        text = set(self.text)
        return [at for at in self.features if at not in text]

    def with_features(self, features: list[int], more_text: Sequence[int] = ()) -> Schema:
        """The same file with other columns as its features."""
        return self._replace(features=features, text=sorted({*self.text, *more_text} & {*features}))

    def gap_values(self) -> set[Any]:
        """The markers in `na_values`, as text and as numbers."""
        values: set[Any] = set(self.na_values)
        for marker in self.na_values:
            with suppress(ValueError):
                values.add(float(marker.replace(",", ".")))
        return values

    def to_record(self) -> Record:
        """The schema as plain data."""
        pairs = {
            name: list(map(list, found.items()))
            for name, found in (("units", self.units), ("kinds", self.kinds))
        }
        return Record(self._asdict(), **pairs)

    def checked(self, feature_count: int) -> Schema:
        """A saved schema, if a file with so many features could have it."""
        check_choice("decimal", self.decimal, (None, ".", ","))
        check_encoding(self.encoding)
        width, names = check_count("width", self.width, rows=10**7), self.names
        require(type(self.delimiter) is str and len(self.delimiter) == 1, "bad delimiter")
        require(list(map(str, self.na_values)) == self.na_values, "bad gap markers")
        require(
            names is None or list(map(str, names)) == names and len(names) == width, "bad names"
        )
        features = check_positions(self.features, width)
        require(len(features) == len(set(features)) == feature_count, "bad features")
        require(set(check_positions(self.text, width)) <= set(features), "bad text columns")
        units, kinds = (
            {at: str(x) for at, x in pairs if x} for pairs in cast(Any, (self.units, self.kinds))
        )
        check_positions(
            [0 if self.label is None else self.label, self.group or 0, *units, *kinds], width
        )
        check_choice("date_order", self.date_order, (None, *DATE_ORDERS))
        return self._replace(units=units, kinds=kinds)


def check_encoding(name: Any) -> None:
    """Refuse what is not the name of a text encoding."""
    try:
        "".encode(name)
    except LookupError, TypeError, ValueError:
        raise CentroidsimError(f"unknown encoding {brief(name)}") from None
