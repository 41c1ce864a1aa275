"""From the user's columns to those that a model measures, and back again for its reasons."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..data.cells import Row, all_finite
from ..data.columns import Columns, distinct_names, pick
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..data.schema import Schema
from ..errors import CentroidsimError, brief, check_positions, require
from .parsers import PARSER_KINDS, WEEKDAY, BadCell, ColumnParser, Date, NumberList
from .words import Words


class Expansion:
    """Each of the `parsers` replaces its column by its parts. Other columns pass as they are.

    `inner` is the columns that result, and `sources` has the user's column behind each of those.
    """

    def __init__(self, columns: Columns, parsers: Sequence[ColumnParser]) -> None:
        self.parsers = {parser.column: parser for parser in parsers}
        self.columns = columns._replace(
            unused=[at for at in self.parsers if not self.parsers[at].parts]
        )
        self.sources: list[int] = []
        names: list[str] = []
        text = []
        categories = (
            columns.source.of_features(dict.fromkeys(columns.source.text, ""))
            if columns.source
            else {}
        )
        for at, title in enumerate(columns.titles()):
            parts = self.parsers[at].parts if at in self.parsers else [""]
            for part in parts:
                text += [len(names)] * (
                    part == WEEKDAY or (at in categories and at not in self.parsers)
                )
                names.append(title if len(parts) == 1 else f"{title}: {part}")
                self.sources.append(at)
        names, width = distinct_names(names), len(names)
        source = columns.source and Schema(",", ".", [], width, names, list(range(width)), text)
        self.inner = Columns(width, columns.names and names, source)

    def for_columns(self, columns: Columns) -> Expansion:
        """The same parsers, for columns of which more is known."""
        return Expansion(columns, list(self.parsers.values()))

    @property
    def texts(self) -> list[int]:
        """The user's columns that are read as text."""
        return [at for at, parser in self.parsers.items() if isinstance(parser, Words)]

    def apply(self, data: Dataset, known: Mapping[int, list[Row]] | None = None) -> Dataset:
        """A checked table in the inner columns. Those that some columns give may be `known`."""
        columns: list[Row] = []
        for at, cells in enumerate(zip(*data.X)):
            if known and at in known:
                columns += known[at]
            else:
                columns += parsed(self.parsers[at], cells, data) if at in self.parsers else [cells]
        rows = list(zip(*columns)) or [()] * len(data)
        has_gaps = any(not all_finite(column) and None in column for column in columns)
        return data.replace(
            X=rows, feature_names=self.inner.names, source=self.inner.source, has_gaps=has_gaps
        )

    def restored(self, reason: Any, row: Row) -> Any:
        """An explanation in the user's columns. Each speaks through its strongest part."""
        members, details, words = grouped(range(len(self.sources)), self.sources), {}, {}
        usual: list[list[Any]] = [[None] * len(row), [None] * len(row)]
        for at, own in members.items():
            best, parser = max(own, key=reason.margins.__getitem__), self.parsers.get(at)
            if isinstance(parser, Words):
                sign = (reason.values[best] or 0.0) - (reason.typical[best] or 0.0)
                words[at] = parser.deciding(row[at], reason.prediction, reason.runner_up, sign)
                continue
            value, *others = (
                parser.shown(own.index(best), side[best])
                if parser and side and side[best] is not None
                else side and side[best]
                for side in (reason.values, reason.typical, reason.rival)
            )
            usual[0][at], usual[1][at] = others
            if isinstance(parser, (Date, NumberList)) and value is not None:
                details[at] = f", where the {parser.parts[own.index(best)]} is {value}"
        return reason._replace(
            titles=self.columns.titles(),
            values=row,
            typical=usual[0],
            rival=reason.rival and usual[1],
            margins=[sum(pick(reason.margins, members.get(at, ()))) for at in range(len(row))],
            details=details,
            words=words,
        )

    def in_words(self) -> str:
        """Which texts, and which parts of any dates, are used, as the end of a sentence."""
        titles = self.columns.titles()
        dates = [p for p in self.parsers.values() if isinstance(p, Date)]
        used = [f"the {' and the '.join(p.parts)} of {brief(titles[p.column])}" for p in dates]
        used += [f"the words of {brief(titles[at])}" for at in self.texts]
        return f", using {', and '.join(used)}" if used else ""

    def refuse_export(self) -> None:
        """Refuse a model that reads what a board cannot be given as numbers."""
        for at, parser in self.parsers.items():
            if isinstance(parser, (Date, Words)):
                raise CentroidsimError(
                    f"a model that uses {'a date' if isinstance(parser, Date) else 'text'} "
                    "cannot be exported",
                    "fit it with {max_bytes}, which leaves dates and text out, or "
                    "{ignore} the column",
                    column=self.columns.key(at),
                )

    @classmethod
    def from_record(cls, parsers: Any, columns: Columns) -> Expansion:
        """The expansion whose parsers were saved. They are checked."""
        require(all(isinstance(parser, PARSER_KINDS) for parser in parsers), "bad parser")
        check_positions([parser.column for parser in parsers], columns.width)
        for parser in parsers:
            parser.check()
        return cls(columns, parsers)


def parsed(parser: ColumnParser, cells: Row, data: Dataset) -> list[Row]:
    """The columns that a parser makes of a table's cells. An error names the row and the column."""
    try:
        return parser(cells)
    except BadCell as error:
        error.row, error.column = data.where(error.at), data.layout.key(parser.column)
        raise
