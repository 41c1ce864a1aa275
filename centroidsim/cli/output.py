"""Standard output: an aligned table, CSV or JSON."""

from __future__ import annotations

import csv
import sys
from collections.abc import Iterable, Sequence
from io import StringIO, TextIOWrapper
from itertools import islice
from math import isfinite
from typing import Any

from ..data.columns import distinct_names
from ..reading.notation import is_formula
from ..support.text import columns_taken, figure, printable
from .terminal import progress_line, remark

_ROWS_AT_A_TIME = 200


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
        render = {"table": self._aligned, "csv": self._csv, "json": self._json}[self._style]
        text = render(rows)
        self._started = True
        progress_line.wipe()
        sys.stdout.write(text)
        sys.stdout.flush()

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
        return "".join(
            "  ".join(map(_pad, line, self._widths, self._numeric)).rstrip() + "\n"
            for line in lines
        )

    def _csv(self, rows: Sequence[Sequence[Any]]) -> str:
        text = StringIO()
        writer = csv.writer(text, lineterminator="\n")
        for row in rows if self._started else [self._header, *rows]:
            writer.writerow(
                [_safe_for_spreadsheets(cell) if type(cell) is str else cell for cell in row]
            )
        return text.getvalue()

    def _json(self, rows: Sequence[Sequence[Any]]) -> str:
        import json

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
    while some := list(islice(rest, _ROWS_AT_A_TIME)):
        printer.write(some)
    printer.close()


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


def _pad(cell: str, width: int, to_right: bool) -> str:
    spaces = " " * (width - columns_taken(cell))
    return spaces + cell if to_right else cell + spaces


def _safe_for_spreadsheets(cell: str) -> str:
    """Text that neither a spreadsheet nor a terminal will act on."""
    if not cell.isprintable():
        lines = cell.replace("\r\n", "\n").split("\n")
        cell = "\n".join("\t".join(map(printable, line.split("\t"))) for line in lines)
    return "'" + cell if is_formula(cell) else cell
