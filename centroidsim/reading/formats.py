"""Files that are not CSV, which are refused by name, with the way to get a CSV."""

import os
import re

from ..errors import CsvError

_WORKBOOK = "a workbook", "open it in a spreadsheet, and save the sheet as CSV"
_JSON = "JSON", "convert it to CSV, for example with pandas: read_json, then to_csv"
_ARFF = "ARFF", "keep the lines below @data as a CSV file, and put the columns' names above them"
_BY_ENDING = {**dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".ods"], _WORKBOOK), ".arff": _ARFF}


def refuse_other_name(path: str) -> None:
    """Refuse a file by the ending of its name."""
    _refuse(_BY_ENDING.get(os.path.splitext(re.sub(r"\.(gz|bz2|xz)$", "", path.lower()))[1]))


def refuse_other_bytes(start: bytes) -> None:
    """Refuse a file that starts as a workbook does, new or old."""
    _refuse(_WORKBOOK if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) else None)


def refuse_other_text(start: str) -> None:
    """Refuse text that starts as JSON or ARFF does."""
    lines = [line.strip() for line in start[:20_000].splitlines() if line.strip()[:1] not in "%"]
    if lines and lines[0].lower().startswith("@relation"):
        _refuse(_ARFF)
    if "".join(start[:200].split()).startswith(('{"', '[{"', "[[")):
        _refuse(_JSON)


def _refuse(kind: tuple[str, str] | None) -> None:
    if kind:
        raise CsvError(f"this is {kind[0]}, not CSV", kind[1])
