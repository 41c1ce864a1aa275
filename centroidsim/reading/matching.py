"""Finding a fitted model's columns in a new file: by name, or else by the width of its rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..data.columns import Columns, loose_name, pick
from ..errors import CentroidsimError, CsvError
from .convert import Schema
from .infer.delimiters import DELIMITERS
from .notation import is_gap_marker, is_number
from .options import Options
from .records import filled_width, records, refuse_too_wide

_MOST_LINES_TO_LOOK_AT = 100
_NOT_ROWS = ("sep=", "# ", "```")


class Match(NamedTuple):
    """Where the features lie in a row. `names` is set if that was learned from a header."""

    delimiter: str
    width: int
    features: tuple[int, ...]
    names: tuple[str, ...] | None = None


class Matcher:
    """`trained` describes the training file."""

    def __init__(self, trained: Schema, options: Options) -> None:
        self._trained, self._header = trained, options.header
        chosen = [options.delimiter] if options.delimiter else [trained.delimiter, *DELIMITERS]
        self._delimiters = list(dict.fromkeys(chosen))
        self._count = len(trained.features)
        self.wanted = trained.names and trained.feature_names()
        self.numeric = trained.places(text=False)

    def find_start(self, blocks: Iterator[list[str]]) -> tuple[Match, list[str]]:
        """How the columns lie, and the lines of data that were read to find out."""
        lines: list[str] = []
        matches: dict[int, Match] = {}
        room = _MOST_LINES_TO_LOOK_AT
        for block in blocks:
            filled = [at for at, line in enumerate(block, len(lines)) if line.strip()]
            lines += block
            for at in islice(filled, room):
                match = self._recognise(lines[at], at + 1, is_first=not matches)
                if match and match.names:
                    data_above = any(other.width == match.width for other in matches.values())
                    return match, lines if data_above else lines[at + 1 :]
                if match:
                    matches[at] = match
                elif not matches and lines[at].startswith(_NOT_ROWS):
                    lines[at] = "\n"
            if matches:
                return Counter(matches.values()).most_common(1)[0][0], lines
            room -= len(filled)
            if room <= 0:
                break
        if room == _MOST_LINES_TO_LOOK_AT:
            raise CsvError("the file is empty: there are no data rows")
        widths = " or ".join(map(str, sorted({self._count, self._trained.width})))
        named = "a header with its column names, or " if self.wanted else ""
        raise CsvError(f"no row suits the model, which needs {named}rows of {widths} cells")

    def by_name(self, row: list[str], delimiter: str, insist: bool = False) -> Match | None:
        """The match, if this row is a header. With `insist`, a missing column is an error."""
        if not row or not self.wanted or self._header is False:
            return None
        names = [cell.strip() for cell in [row[0].removeprefix("# "), *row[1 : filled_width(row)]]]
        if set(map(loose_name, self.wanted)).isdisjoint(map(loose_name, names)):
            return None
        try:
            return Match(delimiter, len(names), self._locate(names), tuple(names))
        except CsvError:
            if insist and len(names) > 1 and not any(map(is_number, names)):
                raise
            return None

    def moves_a_column(self, row: list[str], match: Match) -> bool:
        """Whether a row is a header that names a feature where `match` does not have it."""
        places = dict(zip(map(loose_name, self.wanted or ()), match.features))
        moved = any(places.get(loose_name(cell), at) != at for at, cell in enumerate(row))
        return moved and len(row) >= match.width and not any(map(is_number, row))

    def _recognise(self, line: str, number: int, is_first: bool) -> Match | None:
        """The best reading of a line: as a header, or else with the most numbers in place."""
        readings = []
        for delimiter in self._delimiters:
            for row in (row for found in records([[line]], delimiter) for row in found.rows):
                refuse_too_wide(row, number)
                readings += [(row, match) for match in self.by_width(row, delimiter)]
                try:
                    header = self.by_name(row, delimiter, insist=is_first)
                except CsvError as error:
                    error.line = number
                    raise
                if header:
                    return header
        if not readings:
            return None
        row, match = max(readings, key=lambda pair: sum(map(is_number, self._numeric_cells(*pair))))
        cells = self._numeric_cells(row, match)
        all_words = cells and not any(is_number(cell) or is_gap_marker(cell) for cell in cells)
        if is_first and (self._header is True or (self._header == "auto" and all_words)):
            names = [cell.strip() for cell in row[: match.width]]
            features = self._locate(names) if self.wanted else match.features
            return match._replace(features=features, names=tuple(names))
        return match if not cells or any(map(is_number, cells)) else None

    def by_width(self, row: list[str], delimiter: str) -> list[Match]:
        """The ways in which a row has a width that the model knows."""
        as_trained = Match(delimiter, self._trained.width, tuple(self._trained.features))
        features_alone = Match(delimiter, self._count, tuple(range(self._count)))
        return [m for m in (as_trained, features_alone) if filled_width(row) <= m.width <= len(row)]

    def _numeric_cells(self, row: list[str], match: Match) -> list[str]:
        return pick(row, pick(match.features, self.numeric))

    def _locate(self, names: list[str]) -> tuple[int, ...]:
        try:
            found = Columns(len(names), names).matched_to(Columns(self._count, self.wanted))
        except CentroidsimError as problem:
            advice = "If the file has no header, say header=False"
            raise CsvError(f"the model's columns are needed, but {problem}. {advice}") from None
        counts = Counter(names)
        for name in (names[at] for at in found if counts[names[at]] > 1):
            raise CsvError("the column name is repeated; rename one", column=name)
        return tuple(found)
