"""What each column holds, judged from the first rows."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from ...averages import present
from ...data.cells import all_finite, is_gap_marker
from ...data.notation import is_failed_number, is_number, settle_decimal, to_number
from ...data.quantities import RARE, bare_numbers, is_measure, unit_of, units_in
from ...data.schema import DATE, DURATION, NAMES, NUMBER_LIST, PROSE, WORDY_KINDS
from ..kinds import kind_of
from ..options import FEW, NEARLY_ALL

NUMERIC, MIXED_UNITS, EMPTY = "numeric", "mixed units", "empty"
CATEGORY, NAME = "category", NAMES
PARSED_KINDS = (DATE, DURATION, NUMBER_LIST)
TEXT_KINDS = (CATEGORY, *WORDY_KINDS, *PARSED_KINDS)

_MOST_BANDS = 10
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
        return self._plain_values or present(map(self._numbers.get, map(str.strip, self.cells)))

    @cached_property
    def unit(self) -> str | None:
        """The unit to which the numbers keep, if they have one."""
        return None if self._plain_values or self._parsed_kind else unit_of(self.tally)

    @cached_property
    def _numbers(self) -> dict[str, float | None]:
        """The number in each distinct cell."""
        bare = bare_numbers(self.tally, self.unit) if self.unit else list(self.tally)
        decimal = (self.unit and settle_decimal(bare, "")) or self._decimal
        return {cell: to_number(text, decimal) for cell, text in zip(self.tally, bare)}

    @cached_property
    def kind(self) -> str:
        """What the cells are. One bad cell among numbers does not change it."""
        if self._is_padded_codes():
            return self._kind_of_text()
        if len(self.values) == len(self.cells) or self.unit:
            return NUMERIC
        filled = {cell: count for cell, count in self.tally.items() if not is_gap_marker(cell)}
        words = {c: n for c, n in filled.items() if not (is_number(c) or is_failed_number(c))}
        if not words or self._parsed_kind:
            return self._parsed_kind or (NUMERIC if filled else EMPTY)
        size, wordy = sum(filled.values()), sum(words.values())
        if self._mixes_units(words, size):
            return MIXED_UNITS
        if self._is_banded(filled, words):
            return CATEGORY
        if self._is_codes(words, size):
            return NAME
        if 2 * wordy <= size or (len(words) <= 3 and len(filled) > FEW):
            return NUMERIC
        return self._kind_of_text()

    def as_column(self) -> Sequence[Any]:
        """Each row's cell, as a number or a gap if the column is numeric."""
        if self.kind != NUMERIC or len(self.values) == len(self.cells):
            return self.values if self.kind == NUMERIC else self.cells
        return list(map(self._numbers.get, map(str.strip, self.cells)))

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

    @cached_property
    def _plain_values(self) -> list[float]:
        """The numbers of a column that holds nothing else, which is the usual case."""
        with suppress(ValueError):
            if (
                self._decimal == "."
                and not self._markers
                and all_finite(numbers := list(map(float, self.cells)))
            ):
                return numbers
        return []

    @cached_property
    def _parsed_kind(self) -> str | None:
        return None if self._plain_values else kind_of(self.tally)

    def _is_padded_codes(self) -> bool:
        """Whether the cells are codes with leading zeros, as postcodes are, and not hours."""
        if min(map(len, map(str.strip, self.cells[:20]))) not in (0, *range(4, 20)):
            return False
        cells = [cell for cell in self.tally if not is_gap_marker(cell)]
        if not (all(map(str.isdecimal, cells)) and any(len(c) > 3 and c[0] == "0" for c in cells)):
            return False
        is_clock = (
            all(len(c) == 4 and c[:2] <= "24" and c[2:] < "60" for c in cells) and len(cells) > FEW
        )
        return self.distinct_share < NEARLY_ALL and not is_clock

    def _mixes_units(self, words: dict[str, int], size: int) -> bool:
        """Whether the cells are measurements in two units, and not codes such as 1Story or 12A."""
        units = units_in(words)[:3]
        if len(units) < 2 or sum(count for _, count in units) < NEARLY_ALL * sum(words.values()):
            return False
        are_spaced = len(words) > FEW and all(" " in cell for cell in words)
        are_known = all(
            is_measure(unit) and not (len(unit) == 1 and unit.isupper()) for unit, _ in units[:2]
        )
        return 2 * sum(words.values()) > size and (are_spaced or are_known)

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
        is_common = wordy > RARE * len(self.cells) or is_top_band
        return 0 < numbers <= min(FEW, len(self.values) / 3) and is_common and len(words) <= 3

    def _is_codes(self, words: dict[str, int], size: int) -> bool:
        """Whether whole numbers stand among many different codes such as A/5 2117."""
        codes = [word for word in words if any(map(str.isdecimal, word))]
        are_many = len(codes) > max(1, RARE * size) and 2 * len(codes) > len(words)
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
