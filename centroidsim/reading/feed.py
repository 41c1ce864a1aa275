"""New rows for a fitted model. Nothing is inferred, and no row can stop the reading."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple, TextIO

from ..cells import Row
from ..columns import Columns, folded, pick
from ..errors import CentroidsimError, CsvError
from .convert import BAD, Converter, Dialect, Fault
from .delimiters import DELIMITERS
from .notation import is_gap_marker, is_number, settle_decimal
from .options import Options
from .records import BLOCK, Broken, blocks, extent, is_blank, records, refuse_too_wide

_MOST_LINES_TO_LOOK_AT = 100


class Entry(NamedTuple):
    """A row: its cells as written, and either its features or what is wrong with it."""

    cells: list[str]
    values: Row
    fault: Fault | None


class _Match(NamedTuple):
    delimiter: str
    width: int
    features: tuple[int, ...]
    names: tuple[str, ...] | None = None


class Feed:
    """`trained` describes the training file. If `live`, each line is handed on as it arrives."""

    def __init__(self, file: TextIO, trained: Dialect, options: Options, live: bool) -> None:
        self._trained, self._options, self._live = trained, options.checked(), live
        self._blocks = blocks(file, 0 if live else BLOCK)
        self._wanted = trained.names and [str(trained.key(at)) for at in trained.features]
        self._is_text = list(map(set(trained.text).__contains__, trained.features))
        self.names: list[str] = []

    def batches(self) -> Iterator[list[Entry]]:
        """The rows. `names` has a name for each column once the first batch has come."""
        match, lines, first = self._find_start()
        line_blocks = chain([lines], self._blocks)
        if self._live:
            # Lines are read one by one, so that an open quote cannot hold up those after it.
            found = (
                r for b in line_blocks for line in b for r in records([[line]], match.delimiter)
            )
        else:
            found = (r for r in records(line_blocks, match.delimiter, first))
        converter = None
        self._name_columns(match)
        for batch in found:
            rows = [row for row in batch.rows if not is_blank(row)]
            if rows:
                converter = converter or self._converter(match, rows)
                yield self._entries(converter, rows)

    def _find_start(self) -> tuple[_Match, list[str], int]:
        """How the columns lie, the lines of data read so far, and the number of the first."""
        lines: list[str] = []
        tried: list[tuple[int, _Match | None]] = []
        for block in self._blocks:
            filled = [at for at, line in enumerate(block, len(lines)) if line.strip()]
            lines += block
            room = _MOST_LINES_TO_LOOK_AT - len(tried)
            for at in islice(filled, room):
                first_row = not any(match for _, match in tried)
                tried.append((at, self._recognise(lines[at], at + 1, first_row)))
            matches = [(at, match) for at, match in tried if match]
            for at, match in matches:
                if match.names:
                    if any(other.width == match.width for line, other in matches if line < at):
                        return match, lines, 1
                    return match, lines[at + 1 :], at + 2
            if matches:
                return Counter(match for _, match in matches).most_common(1)[0][0], lines, 1
            if len(filled) >= room:
                break
        if not tried:
            raise CsvError("the file is empty: there are no data rows")
        widths = " or ".join(map(str, sorted({len(self._is_text), self._trained.width})))
        named = "a header with its column names, or " if self._wanted else ""
        raise CsvError(f"no row suits the model, which needs {named}rows of {widths} cells")

    def _recognise(self, line: str, number: int, first_row: bool) -> _Match | None:
        chosen = self._options.delimiter
        for delimiter in (
            [chosen] if chosen else dict.fromkeys([self._trained.delimiter, *DELIMITERS])
        ):
            for row in chain.from_iterable(found.rows for found in records([[line]], delimiter)):
                refuse_too_wide(row, number)
                match = self._by_name(row, delimiter, number, first_row) if row else None
                match = match or self._by_position(row, delimiter, number, first_row)
                if match:
                    return match
        return None

    def _by_name(
        self, row: list[str], delimiter: str, number: int, first_row: bool
    ) -> _Match | None:
        if not self._wanted or self._options.header is False:
            return None
        names = [cell.strip() for cell in [row[0].removeprefix("# "), *row[1 : extent(row)]]]
        known = set(map(folded, self._wanted)).intersection(map(folded, names))
        if not known:
            return None
        try:
            features = self._locate(names, number)
        except CsvError:
            if first_row and len(names) > 1 and not any(map(is_number, names)):
                raise
            return None
        return _Match(delimiter, len(names), features, tuple(names))

    def _by_position(
        self, row: list[str], delimiter: str, number: int, first_row: bool
    ) -> _Match | None:
        count, trained = len(self._is_text), self._trained
        for width, features in (trained.width, trained.features), (count, list(range(count))):
            if not extent(row) <= width <= len(row):
                continue
            numeric = [row[at] for at, is_text in zip(features, self._is_text) if not is_text]
            words = [cell for cell in numeric if not is_number(cell) and not is_gap_marker(cell)]
            all_words = bool(words) and len(words) == len(numeric)
            is_header = self._options.header is True or (self._options.header and all_words)
            if first_row and is_header:
                names = [cell.strip() for cell in row[:width]]
                if self._wanted and self._live and self._options.header is not True:
                    return None
                by_name = self._wanted and self._locate(names, number)
                return _Match(delimiter, width, tuple(by_name or features), tuple(names))
            if not numeric or any(map(is_number, numeric)):
                return _Match(delimiter, width, tuple(features))
        return None

    def _locate(self, names: list[str], number: int) -> tuple[int, ...]:
        try:
            found = Columns(len(names), names).matched_to(Columns(len(self._is_text), self._wanted))
        except CentroidsimError as problem:
            advice = "If this line is not a header, say header=False"
            raise CsvError(
                f"the model's columns are needed, but {problem}. {advice}", line=number
            ) from None
        counts = Counter(names)
        for name in (names[at] for at in found if counts[names[at]] > 1):
            raise CsvError("the column name is repeated; rename one", line=number, column=name)
        return tuple(found)

    def _name_columns(self, match: _Match) -> None:
        names = match.names or (
            self._trained.names if match.width == self._trained.width else self._wanted
        )
        self.names = [name or str(at) for at, name in enumerate(names or [""] * match.width)]

    def _converter(self, match: _Match, rows: list[list[str]]) -> Converter:
        trained, options = self._trained, self._options
        from_r = match.names and trained.names and not trained.names[0] and match.names[0]
        if from_r and extent(rows[0]) == match.width + 1:
            shifted = tuple(at + 1 for at in match.features)
            match = _Match(match.delimiter, match.width + 1, shifted, ("", *(match.names or ())))
            self._name_columns(match)
        features = list(match.features)
        text = [at for at, is_text in zip(features, self._is_text) if is_text]
        numeric = sorted(set(features).difference(text))
        cells = (cell for row in rows if len(row) >= match.width for cell in pick(row, numeric))
        decimal = options.decimal or settle_decimal(cells, match.delimiter)
        decimal = decimal or (trained.decimal if match.delimiter == trained.delimiter else None)
        markers = [*trained.na_values, *options.na_values]
        names = list(match.names or self.names) if match.names or self._wanted else None
        return Converter(
            Dialect(match.delimiter, decimal, markers, match.width, names, features, text)
        )

    def _entries(self, converter: Converter, rows: list[list[str]]) -> list[Entry]:
        _, features, faults = converter.convert(rows)
        delimiter, width = converter.dialect.delimiter, converter.dialect.width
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
