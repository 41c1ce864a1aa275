"""What each column holds, judged from the first rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from ...averages import present
from ...data.cells import all_finite, is_gap_marker
from ..notation import is_date, is_failed_number, is_number, to_number, unit_of
from ..options import FEW, NEARLY_ALL

NUMERIC, QUANTITY, DATE, EMPTY = "numeric", "quantity", "date", "empty"
CATEGORY, NAME, PROSE = "category", "names", "free text"
TEXT_KINDS = (CATEGORY, NAME, PROSE)

_MOST_BANDS = 10
_RARE = 0.05
_WORDS_IN_PROSE, _LETTERS_IN_PROSE = 7, 60


class Profile:
    """One column's first cells. `name` is None if the file has no header."""

    def __init__(
        self, at: int, name: str | None, cells: Sequence[str], decimal: str, markers: list[str]
    ) -> None:
        self.at, self.name, self.cells = at, name, cells
        self._decimal, self._markers = decimal, markers

    @property
    def key(self) -> str | int:
        """What to call the column, in a message or an option."""
        return self.name or self.at

    @cached_property
    def tally(self) -> Counter[str]:
        """How often each value occurs, empty cells aside."""
        tally = Counter(map(str.strip, self.cells))
        for gap in ("", *self._markers):
            del tally[gap]
        return tally

    @cached_property
    def values(self) -> list[float]:
        """The cells that are numbers."""
        with suppress(ValueError):
            if self._decimal == "." and not self._markers:
                numbers = list(map(float, self.cells))
                if all_finite(numbers):
                    return numbers
        known = {cell: to_number(cell, self._decimal) for cell in self.tally}
        return present(map(known.get, map(str.strip, self.cells)))

    @cached_property
    def kind(self) -> str:
        """What the cells are. One bad cell among numbers does not change it."""
        if len(self.values) == len(self.cells):
            return NUMERIC
        filled = {cell: count for cell, count in self.tally.items() if not is_gap_marker(cell)}
        words = {c: n for c, n in filled.items() if not (is_number(c) or is_failed_number(c))}
        if not words:
            return NUMERIC if filled else EMPTY
        size, wordy = sum(filled.values()), sum(words.values())
        if 2 * sum(count for cell, count in words.items() if is_date(cell)) >= size:
            return DATE
        if self._is_banded(filled, words):
            return CATEGORY
        units = {cell: unit for cell in words if (unit := unit_of(cell))}
        is_measure = len(set(units.values())) == 1 or any(sure for _, sure in units.values())
        if is_measure and 2 * (size - wordy + sum(words[cell] for cell in units)) >= size:
            return QUANTITY
        if self._is_codes(words, size):
            return NAME
        if 2 * wordy <= size or (len(words) <= 3 and len(filled) > FEW):
            return NUMERIC
        return self._kind_of_text()

    @property
    def is_whole(self) -> bool:
        """Whether the column holds only whole numbers."""
        return self.kind == NUMERIC and bool(self.values) and self._numbers_are_whole()

    @property
    def distinct_share(self) -> float:
        """1 if no value repeats."""
        return len(self.tally) / max(1, sum(self.tally.values()))

    @property
    def is_mostly_empty(self) -> bool:
        """Whether more than half of the cells are empty."""
        return 2 * sum(self.tally.values()) < len(self.cells)

    @property
    def is_constant(self) -> bool:
        """Whether all the filled cells are the same."""
        return len(self.tally) == 1

    @property
    def holds_class_numbers(self) -> bool:
        """Whether the column holds few distinct whole numbers."""
        return self.is_whole and len(set(self.values)) <= FEW

    def _numbers_are_whole(self) -> bool:
        return all(map(float.is_integer, self.values))

    def _is_banded(self, filled: dict[str, int], words: dict[str, int]) -> bool:
        """Whether words recur among a few whole numbers, as in 0, 1, 2, 3+."""
        numbers, wordy = len(filled) - len(words), sum(words.values())
        is_top_band = all(word.endswith("+") and is_number(word[:-1]) for word in words)
        if not (is_top_band or wordy >= 2 * len(words)) or any("." in cell for cell in words):
            return False
        if len(filled) <= _MOST_BANDS and self._numbers_are_whole():
            return True
        is_common = wordy > _RARE * len(self.cells) or is_top_band
        return 0 < numbers <= min(FEW, len(self.values) / 3) and is_common and len(words) <= 3

    def _is_codes(self, words: dict[str, int], size: int) -> bool:
        """Whether whole numbers stand among many different codes such as A/5 2117."""
        codes = [word for word in words if any(map(str.isdecimal, word))]
        are_many = len(codes) > max(1, _RARE * size) and 2 * len(codes) > len(words)
        return (
            are_many
            and bool(self.values)
            and self._numbers_are_whole()
            and self.distinct_share > 0.5
        )

    def _kind_of_text(self) -> str:
        count = len(self.tally)
        is_long = (
            sum(len(cell.split()) for cell in self.tally) >= _WORDS_IN_PROSE * count
            or sum(map(len, self.tally)) > _LETTERS_IN_PROSE * count
        )
        if is_long and (count > FEW or self.distinct_share > 0.5):
            return PROSE
        return NAME if count > 1 and self.distinct_share >= NEARLY_ALL else CATEGORY
