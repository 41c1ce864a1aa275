"""What becomes of rows with gaps or faults: an error, or a warning that counts them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from ..errors import CsvError, DataWarning, counted
from .convert import Gap, UnclearNumber
from .options import Options

# Skipping is offered as a remedy only if it would cost no more than this share of the rows.
_SHARE_TO_SKIP = 0.05
_MOST_TO_LIST, _MOST_TO_COUNT = 8, 1000


class BadRow(CsvError):
    """The first row that cannot be read. It goes on to list the file's others."""

    others: list[CsvError]

    def add_others(self, batches: Iterable[list[CsvError]]) -> None:
        """Look through the rest of the file for a while, so that all can be mended at once."""
        with suppress(CsvError):
            for faults in batches:
                self.others += faults
                if len(self.others) > _MOST_TO_COUNT:
                    break
        shown = [
            str(CsvError(f.problem, line=f.line, column=f.column))
            for f in self.others[:_MOST_TO_LIST]
        ]
        more = len(self.others) - len(shown)
        if shown:
            at_least = "at least " * (len(self.others) > _MOST_TO_COUNT)
            self.footnote = (
                "Also " + "; ".join(shown) + f"; and {at_least}{more:,} more" * bool(more)
            )


class Losses:
    """`possible_header` is the line of a first row that might be a header after all."""

    def __init__(self, options: Options, possible_header: int | None) -> None:
        self._options, self._possible_header = options, possible_header
        self._firsts: dict[str, CsvError] = {}
        self._counts: Counter[str] = Counter()

    def judge(self, faults: dict[int, CsvError], lines: Sequence[int]) -> set[int]:
        """The rows to leave out. Raises the first fault that the options do not allow for."""
        lost = set()
        for row, fault in faults.items():
            fault.line = lines[row]
        for row, fault in sorted(faults.items()):
            is_gap = isinstance(fault, Gap)
            policy = self._options.missing if is_gap else self._options.bad_rows
            if isinstance(fault, UnclearNumber) or (is_gap and policy == "error"):
                raise fault
            if policy == "error":
                error = BadRow(fault.problem, fault.remedy, line=fault.line, column=fault.column)
                error.others = [
                    faults[n] for n in sorted(faults) if n > row and not isinstance(faults[n], Gap)
                ]
                raise self._with_remedies(error, 1 + len(error.others), len(lines))
            self._firsts.setdefault(policy, fault)
            self._counts[policy] += 1
            if policy != "keep":
                lost.add(row)
        return lost

    def warnings(self) -> list[DataWarning]:
        """One warning for each kind of loss, with its count and its first line."""
        actions = {
            "drop": "dropped {} with a gap",
            "skip": "skipped {} that could not be read",
            "keep": "found {} with no label, which training leaves out",
        }
        found = []
        for policy, fault in self._firsts.items():
            action = actions[policy].format(counted(self._counts[policy], "row"))
            first = CsvError(fault.problem, line=fault.line, column=fault.column)
            found.append(DataWarning(f"{action}; the first is {first}"))
        return found

    def _with_remedies(self, fault: CsvError, bad: int, size: int) -> CsvError:
        if bad <= max(1, _SHARE_TO_SKIP * size):
            fault.add_remedy('to leave out such rows, say {bad_rows="skip"}')
        else:
            fault.problem += f", and {bad:,} of the {size:,} rows round it cannot be read"
            if fault.column is None:
                fault.add_remedy(
                    "give every row the same columns, or check {delimiter} and the quotes"
                )
            else:
                fault.add_remedy("or name the column in {categorical} or {ignore}")
        if fault.line == self._possible_header:
            fault.add_remedy("if this one is a header or a title, set {header}")
        return fault
