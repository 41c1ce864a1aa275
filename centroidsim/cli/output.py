"""Standard output: an aligned table, CSV or JSON."""

import sys
from collections.abc import Iterable, Sequence
from io import TextIOWrapper
from itertools import islice
from math import isfinite
from typing import Any
lazy import json

from ..data.columns import distinct_names
from ..data.notation import disarmed
from ..support.text import columns_taken, figure, padded, printable
from .terminal import progress_line, remark

_CELLS_AT_A_TIME = 100_000


class Printer:
    """Prints one table, a few rows at a time. The first rows set the widths of its columns."""

    def __init__(self, style: str, header: Sequence[object], places: int = 3) -> None:
        self._style, self._places = style, places
        self._header = distinct_names([str(name) for name in header])
        if style == "csv" and isinstance(sys.stdout, TextIOWrapper) and not sys.stdout.isatty():
            # A file should read back whole, whatever the terminal's encoding.
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        self._started = False
        self._widths: list[int] = []
        self._numeric: list[bool] = []

    def write(self, rows: Sequence[Sequence[Any]]) -> None:
        """Print these rows now."""
        if self._style == "csv":
            self.write_columns(list(zip(*rows)))
        else:
            self._print((self._aligned if self._style == "table" else self._json)(rows))

    def write_columns(self, columns: Sequence[Sequence[Any]]) -> None:
        """Print some rows, given by column, now."""
        if self._style != "csv":
            return self.write(list(zip(*columns)))
        lines = [] if self._started else [",".join(_csv_cells(self._header))]
        lines += map(",".join, zip(*map(_csv_cells, columns)))
        self._print("\n".join([*lines, ""]))

    def close(self) -> None:
        """End the table."""
        if not self._started:
            self.write([])
        if self._style == "json":
            print("]")

    def _aligned(self, rows: Sequence[Sequence[Any]]) -> str:
        lines = [[_shown(cell, self._places) for cell in row] for row in rows]
        if not self._started:
            lines.insert(0, [_shown(name, 0) for name in self._header])
            self._widths = [0] * len(self._header)
            self._numeric = [
                any(isinstance(row[at], (int, float)) for row in rows)
                for at in range(len(self._header))
            ]
        self._widths = [max(w, *map(columns_taken, c)) for w, c in zip(self._widths, zip(*lines))]
        return "".join(padded(line, self._widths, self._numeric) + "\n" for line in lines)

    def _print(self, text: str) -> None:
        self._started = True
        if sys.stdout.isatty():
            progress_line.wipe()
        sys.stdout.write(text)
        sys.stdout.flush()

    def _json(self, rows: Sequence[Sequence[Any]]) -> str:
        lines = []
        for at, row in enumerate(rows):
            cells = [str(c) if isinstance(c, float) and not isfinite(c) else c for c in row]
            # The comma comes first, so that each line is complete as soon as its row is known.
            lead = "," if self._started or at else "["
            lines.append(f"{lead}{json.dumps(dict(zip(self._header, cells)))}\n")
        return "".join(lines) or ("" if self._started else "[")


def print_table(
    style: str, header: Sequence[object], rows: Iterable[Sequence[Any]], places: int = 3
) -> None:
    """Print a whole table."""
    printer, rest = Printer(style, header, places), iter(rows)
    if isinstance(rows, list):
        printer.write(list(rest))
    while some := list(islice(rest, max(20, _CELLS_AT_A_TIME // len(header)))):
        printer.write(some)
    printer.close()


def print_facts(style: str, fitted: Any, **more: Any) -> bool:
    """Print a fitted model's score as JSON or CSV, and say whether either was asked for."""
    names = "model", "score", "baseline", "measure"
    facts = {
        **dict(zip(names, (fitted.description, fitted.score, fitted.baseline, fitted.measure))),
        **more,
    }
    if style == "json":
        print(json.dumps(facts))
    elif style == "csv":
        print_table(
            style, list(facts), [[json.dumps(x) if type(x) is dict else x for x in facts.values()]]
        )
    return style != "table"


def say(style: str, text: str = "") -> None:
    """A line that goes with a table. Beside CSV or JSON it goes to standard error."""
    if style == "table":
        progress_line.wipe()
        print(printable(text))
    elif text:
        remark(text)


def _shown(cell: Any, places: int) -> str:
    if isinstance(cell, float):
        return figure(cell, places)
    text = "" if cell is None else printable(str(cell))
    encoding = sys.stdout.encoding or "utf-8"
    return text if text.isascii() else text.encode(encoding, "backslashreplace").decode(encoding)


def _csv_cells(column: Sequence[Any]) -> Iterable[str]:
    """A column's cells as CSV. Most columns are plain numbers or a few words, and are quick."""
    kinds = set(map(type, column))
    if kinds == {str}:
        text = "\n" + "\n".join(column)
        is_numbers = text.isascii() and not text.encode().translate(None, b"0123456789.-\n")
        if is_numbers and text.count("-") == text.count("\n-") and text.count("\n") == len(column):
            return column
    elif kinds == {float} and len(set(column[:64])) > 32:
        return map(repr, column)
    # Equal values of different types, such as 1 and 1.0, must each keep their own spelling.
    if len(kinds - {type(None)}) > 1:
        return map(_csv_cell, column)
    return map({cell: _csv_cell(cell) for cell in set(column)}.__getitem__, column)


def _csv_cell(cell: Any) -> str:
    """A cell that neither a spreadsheet nor a terminal will act on, in quotes if it needs them."""
    if cell is None or isinstance(cell, (int, float)):
        return "" if cell is None else str(cell)
    text = str(cell)
    if not text.isprintable():
        lines = text.replace("\r\n", "\n").split("\n")
        text = "\n".join("\t".join(map(printable, line.split("\t"))) for line in lines)
    text = disarmed(text)
    needs_quotes = "," in text or '"' in text or "\n" in text
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text
