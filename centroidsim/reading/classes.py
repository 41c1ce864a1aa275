"""The label column's cells: one spelling for each class, and no class made by accident."""

from collections.abc import Iterable, Sequence

from ..data.cells import GAP_MARKERS, is_gap_marker
from ..data.notation import to_number
from ..data.target import CLASSES
from ..errors import CsvError, brief
from .convert import Texts
from .options import FEW, Options
from .tasks import infer_task

# A dash or the word "none" is a gap among numbers, but an ordinary label.
_LIKE_GAPS = GAP_MARKERS - {"-", ".", "none"}
CASE_REMEDY = 'say {case="fold"} to join them, or {case="keep"} to keep both'
_TOTALS = {"total", "totals", "grand total", "sum", "mean", "average"}


def says_totals(cell: str) -> bool:
    """Whether a cell is a word that heads a row of totals."""
    return cell.strip().rstrip(":").lower() in _TOTALS


class Classes:
    """The labels met so far, or `known` from another file.

    `by_position` means that the column was chosen for its few whole numbers.
    """

    def __init__(
        self, column: str | int, by_position: bool, options: Options, known: Iterable[str] = ()
    ) -> None:
        self._column, self._by_position, self._options = column, by_position, options
        self._texts = Texts(options.na_values, known)
        self._labels: dict[str, str] = {text: text for text in self._texts}
        self._spellings = {text.casefold(): (text, 0) for text in self._texts}
        self.like_gaps: list[tuple[str, int]] = []

    def __len__(self) -> int:
        return len(self._spellings)

    def __contains__(self, cell: str) -> bool:
        return cell.strip().casefold() in self._spellings

    def read(
        self, cells: Sequence[str], lines: Sequence[int], faults: dict[int, CsvError]
    ) -> list[str | None]:
        """The label of each row, or None. A row that is already bad founds no class."""
        labels = list(map(self._labels.get, cells))
        if not all(labels):
            for row, cell in enumerate(cells):
                if labels[row] is None and row not in faults:
                    labels[row] = self._labels.get(cell) or self._add(cell, lines[row], row, faults)
        return labels

    def refuse_amounts(self, decimal: str | None) -> None:
        """Stop if labels that began as a few classes have turned out to be many numbers."""
        if infer_task(list(self._spellings), decimal) != CLASSES:
            problem = "the first rows had a few classes, but the label has many different numbers"
            raise CsvError(problem, 'say {task="numbers"} or {task="classes"}', column=self._column)

    def _add(self, cell: str, line: int, row: int, faults: dict[int, CsvError]) -> str | None:
        label = self._texts[cell]
        if label is None or (self._by_position and is_gap_marker(label)):
            return None
        if self._by_position:
            number = to_number(label.replace(",", "."), ".")
            if number is None or not number.is_integer():
                problem = f"{brief(label)} is not a whole number, as the other labels are"
                remedy = "correct it, or name the column with {label}"
                faults[row] = CsvError(problem, remedy, column=self._column)
                return None
            if label not in self and len(self) >= FEW:
                problem = f"this column was taken for the label, but holds more than {FEW} values"
                remedy = "if that is right, name the column with {label}"
                raise CsvError(problem, remedy, line=line, column=self._column)
        if label not in self and label.lower() in _LIKE_GAPS:
            self.like_gaps.append((label, line))
        self._labels[cell] = label = self._one_spelling(label, line)
        return label

    def _one_spelling(self, label: str, line: int) -> str:
        first, first_line = self._spellings.setdefault(label.casefold(), (label, line))
        if first == label or self._options.case == "keep":
            return label
        if self._options.case == "fold":
            return first
        where = f"line {first_line}" if first_line else "in training"
        raise CsvError(
            f"the labels {brief(label)} and {brief(first)} ({where}) differ only in letter case",
            CASE_REMEDY,
            line=line,
            column=self._column,
        )
