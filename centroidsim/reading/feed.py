"""New rows for a fitted model. No role is inferred, and no row can stop the reading."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple, TextIO

from ..cells import Row
from ..columns import pick
from .convert import BAD, REPEATED_HEADER, Converter, Dialect, Fault
from .matching import Match, Matcher
from .notation import settle_decimal
from .options import Options
from .records import BLOCK, Broken, blocks, extent, is_blank, records


class Entry(NamedTuple):
    """A row: its cells as written, and either its features or what is wrong with it."""

    cells: list[str]
    values: Row
    fault: Fault | None


class Feed:
    """`trained` describes the training file. If `live`, each line is handed on as it arrives."""

    def __init__(self, file: TextIO, trained: Dialect, options: Options, live: bool) -> None:
        self._trained, self._options, self._live = trained, options.checked(), live
        self._blocks = blocks(file, 0 if live else BLOCK)
        self._matcher = Matcher(trained, self._options, live)
        self.names: list[str] = []

    def batches(self) -> Iterator[list[Entry]]:
        """The rows. `names` has a name for each of their cells once the first batch has come."""
        match, lines = self._matcher.find_start(self._blocks)
        converter = None
        for rows in self._rows(lines, match.delimiter):
            while rows:
                if converter is None:
                    match = self._with_row_names(match, rows[0])
                    converter = self._converter(match, rows)
                entries = self._entries(converter, rows)
                # After a reboot or a join of two files, a new header may move the columns.
                for at in (at for at, e in enumerate(entries) if e.fault and e.fault.kind == BAD):
                    new = self._matcher.by_name(rows[at], match.delimiter)
                    if new and new[:3] != match[:3]:
                        entries[at:] = [entries[at]._replace(fault=Fault(BAD, REPEATED_HEADER))]
                        match, converter = new, None
                        break
                yield entries
                rows = rows[len(entries) :]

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
        if match.names and trained and not trained[0] and extent(first_row) == match.width + 1:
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
        dialect = Dialect(
            delimiter,
            decimal or (trained.decimal if delimiter == trained.delimiter else None),
            [*trained.na_values, *options.na_values],
            width,
            list(names) if names else None,
            list(features),
            sorted(set(features).difference(numeric)),
        )
        return Converter(dialect)

    def _entries(self, converter: Converter, rows: list[list[str]]) -> list[Entry]:
        _, features, faults = converter.convert(rows)
        delimiter, width = converter.dialect.delimiter, len(self.names)
        entries = []
        for at, (row, values) in enumerate(zip(rows, zip(*features))):
            if isinstance(row, Broken):
                row = [row.text]
            if len(row) != width:
                # No text is lost: cells beyond the width stay in the last one.
                rest = delimiter.join(row[width - 1 : max(width, extent(row))])
                row = [*(row + [""] * width)[: width - 1], rest]
            if self._live and "\ufffd" in "".join(row):
                faults[at] = Fault(BAD, "the line holds bytes that are not text; check encoding=")
            entries.append(Entry(row, values, faults.get(at)))
        return entries
