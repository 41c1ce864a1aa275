"""The label column's cells: one spelling for each class, and no class made by accident."""

from __future__ import annotations

from collections.abc import Sequence

from ..errors import CsvError, brief
from .convert import Gap, clean_text, gap_fault
from .notation import is_gap_marker, to_number
from .options import FEW, Options

_TOTALS = {"total", "totals", "grand total", "sum", "mean", "average"}


def says_totals(cell: str) -> bool:
    """Whether a cell is a word that heads a row of totals."""
    return cell.strip().rstrip(":").lower() in _TOTALS


class Classes:
    """The labels met so far. `by_position` means that the column was chosen for its few numbers."""

    def __init__(self, column: str | int, by_position: bool, options: Options) -> None:
        self._column, self._by_position, self._options = column, by_position, options
        self._labels: dict[str, str | None] = {}
        self._spellings: dict[str, tuple[str, int]] = {}
        self._numbers: dict[float, str] = {}
        self.like_gaps: list[tuple[str, int]] = []

    def __len__(self) -> int:
        return len(self._spellings)

    def __contains__(self, cell: str) -> bool:
        return cell.strip().casefold() in self._spellings

    def read(
        self, cells: Sequence[str], lines: Sequence[int], faults: dict[int, CsvError]
    ) -> list[str | None]:
        """The label of each row. A row that is already bad founds no class."""
        labels = list(map(self._labels.get, cells))
        if not all(labels):
            for row, cell in enumerate(cells):
                if labels[row] is None and (row not in faults or isinstance(faults[row], Gap)):
                    labels[row] = self._labels.get(cell) or self._add(cell, lines[row], row, faults)
        return labels

    def _add(self, cell: str, line: int, row: int, faults: dict[int, CsvError]) -> str | None:
        label = clean_text(cell, self._options.na_values)
        if label is None:
            faults.setdefault(row, gap_fault(cell, self._column))
            return None
        if self._by_position and not is_gap_marker(label):
            number = to_number(label.replace(",", "."), ".")
            if number is None or not number.is_integer():
                problem = f"{brief(label)} is not a whole number, as the other labels are"
                remedy = "correct it, or name the column with {label}"
                faults[row] = CsvError(problem, remedy, column=self._column)
                return None
            self._check_number(label, number, line)
        if is_gap_marker(label) and label not in self:
            self.like_gaps.append((label, line))
        self._labels[cell] = label = self._one_spelling(label, line)
        return label

    def _one_spelling(self, label: str, line: int) -> str:
        first, first_line = self._spellings.setdefault(label.casefold(), (label, line))
        if first == label or self._options.case == "keep":
            return label
        if self._options.case == "fold":
            return first
        raise CsvError(
            f"the labels {brief(label)} and {brief(first)} (line {first_line}) differ only in "
            "letter case",
            'say {case="fold"} to join them, or {case="keep"} to keep both',
            line=line,
            column=self._column,
        )

    def _check_number(self, label: str, number: float, line: int) -> None:
        first = self._numbers.setdefault(number, label)
        if first != label:
            problem = (
                f"the labels {brief(label)} and {brief(first)} are one number spelled two ways"
            )
        elif len(self._numbers) > FEW:
            problem = f"this column was taken for the label, but holds more than {FEW} values"
        else:
            return
        remedy = "if that is right, name the column with {label}"
        raise CsvError(problem, remedy, line=line, column=self._column)
