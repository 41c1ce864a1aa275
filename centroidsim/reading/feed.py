"""New rows for a fitted model. No role is inferred, and no row can stop the reading."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple, TextIO

from ..data.cells import Row
from ..data.columns import loose_name, pick
from .convert import BAD, Converter, Fault, Schema
from .matching import Match, Matcher
from .notation import settle_decimal
from .options import Options
from .records import BLOCK, Broken, blocks, filled_width, is_blank, records

_NEW_HEADER = Fault(BAD, "this is a new header, which the rows below it follow")
_LOST = Fault(BAD, "a header moved the columns, and lacks one that the model needs")


class Entry(NamedTuple):
    """A row: its cells as written, and either its features or what is wrong with it."""

    cells: list[str]
    values: Row
    fault: Fault | None


class Feed:
    """`trained` describes the training file. If `live`, each line is handed on as it arrives."""

    def __init__(self, file: TextIO, trained: Schema, options: Options, live: bool) -> None:
        self._trained, self._options, self._live = trained, options.checked(), live
        self._blocks = blocks(file, 0 if live else BLOCK)
        self._matcher = Matcher(trained, self._options)
        self.names: list[str] = []

    def batches(self) -> Iterator[list[Entry]]:
        """The rows. `names` has a name for each of their cells once the first batch has come."""
        match, lines = self._matcher.find_start(self._blocks)
        converter, lost, agreeing = None, False, 0
        # A live stream may open with a cut line, so two rows must agree on a short width.
        unsure = self._live and not match.names and match.width != self._trained.width
        for rows in self._rows(lines, match.delimiter):
            if unsure and rows:
                known = self._matcher.by_width(rows[0], match.delimiter)
                agreeing += match in known
                if known and match not in known:
                    match, converter, agreeing = known[0], None, 1
                unsure = agreeing < 2
            while rows:
                if converter is None:
                    match = self._with_row_names(match, rows[0])
                    converter = self._converter(match, rows)
                entries = self._entries(converter, rows, lost)
                at, new = self._next_header(entries, rows, match, lost)
                if at is not None:
                    entries[at:] = [entries[at]._replace(fault=_NEW_HEADER if new else _LOST)]
                    match, converter, lost, unsure = new or match, None, new is None, False
                yield entries
                rows = rows[len(entries) :]

    def _next_header(
        self, entries: list[Entry], rows: list[list[str]], match: Match, lost: bool
    ) -> tuple[int | None, Match | None]:
        """Where a header changes the columns, as after a reboot, and how they lie if it has all."""
        for at, entry in enumerate(entries):
            if entry.fault and entry.fault.kind == BAD:
                new = self._matcher.by_name(rows[at], match.delimiter)
                if new and (lost or new[:3] != match[:3]):
                    return at, new
                if not new and not lost and self._matcher.moves_a_column(rows[at], match):
                    return at, None
        return None, None

    def _rows(self, lines: list[str], delimiter: str) -> Iterator[list[list[str]]]:
        line_blocks = chain([lines], self._blocks)
        found = records(line_blocks, delimiter)
        if self._live:
            # Lines are read one by one, so that an open quote cannot hold up those after it.
            singles = chain.from_iterable(line_blocks)
            found = chain.from_iterable(records([[line]], delimiter) for line in singles)
        return ([row for row in batch.rows if not is_blank(row)] for batch in found)

    def _with_row_names(self, match: Match, first_row: list[str]) -> Match:
        """Allow for R's header, which is one name short, if the training file had such a column."""
        trained = self._trained.names
        if (
            match.names
            and trained
            and not trained[0]
            and filled_width(first_row) == match.width + 1
        ):
            features = tuple(at + 1 for at in match.features)
            return Match(match.delimiter, match.width + 1, features, ("", *match.names))
        return match

    def _converter(self, match: Match, rows: list[list[str]]) -> Converter:
        trained, options, (delimiter, width, features, header) = self._trained, self._options, match
        names = header or (trained.names if width == trained.width else self._matcher.wanted)
        self.names = self.names or [
            name or str(at) for at, name in enumerate(names or [""] * width)
        ]
        numeric = pick(features, self._matcher.numeric)
        cells = (cell for row in rows if len(row) >= width for cell in pick(row, numeric))
        decimal = options.decimal or settle_decimal(cells, delimiter)
        schema = Schema(
            delimiter,
            decimal or (trained.decimal if delimiter == trained.delimiter else None),
            [*trained.na_values, *options.na_values],
            width,
            list(names) if names else None,
            list(features),
            sorted(set(features).difference(numeric)),
        )
        return Converter(schema)

    def _entries(self, converter: Converter, rows: list[list[str]], lost: bool) -> list[Entry]:
        _, features, faults = converter.convert(rows)
        order = self._first_order(converter.schema.names or [])
        delimiter, width = converter.schema.delimiter, len(self.names)
        entries = []
        for at, (row, values) in enumerate(zip(rows, zip(*features))):
            if isinstance(row, Broken):
                row = [row.text]
            if len(row) != width:
                # No text is lost: cells beyond the width stay in the last one.
                rest = delimiter.join(row[width - 1 : max(width, filled_width(row))])
                row = [*(row + [""] * width)[: width - 1], rest]
            row = pick(row, order) if order else row
            if self._live and "\ufffd" in "".join(row):
                faults[at] = Fault(BAD, "the line holds bytes that are not text; check encoding=")
            entries.append(Entry(row, values, _LOST if lost else faults.get(at)))
        return entries

    def _first_order(self, names: list[str]) -> list[int] | None:
        """Where each of the first header's columns stands under a later one with the same names."""
        now, first = list(map(loose_name, names)), list(map(loose_name, self.names))
        if now == first or sorted(now) != sorted(set(first)):
            return None
        places = {name: at for at, name in enumerate(now)}
        return [places[name] for name in first]
