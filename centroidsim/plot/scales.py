"""From values to positions, ticks and colours."""

import itertools
from collections.abc import Iterable
from math import ceil, floor, log10

from .figure import text_width

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000")
# Points along viridis, by N. Smith and S. van der Walt (CC0). It also reads in grey.
_RAMP = (
    (68, 1, 84), (71, 45, 123), (59, 82, 139), (44, 114, 142), (33, 145, 140),
    (40, 174, 128), (94, 201, 98), (173, 220, 48), (253, 231, 37),
)  # fmt: skip


class Scale:
    """A range of values. Halves are used throughout, so that no range is too wide for a float."""

    def __init__(self, values: Iterable[float], pad: float = 0.0) -> None:
        values = list(values)
        low, high = min(values) / 2, max(values) / 2
        size = max(abs(low), abs(high))
        extra = (high - low) * pad if high > low else size / 10 or 0.5
        if high - low < max(size * 1e-14, 1e-300):
            extra = max(extra, size * 1e-14, 1e-300)
        self._low, self._high = max(low - extra, -8.98e307), min(high + extra, 8.98e307)

    def share(self, value: float) -> float:
        """0 at the low end and 1 at the high end."""
        return (value / 2 - self._low) / (self._high - self._low)

    def middles(self, count: int) -> list[float]:
        """The middle of each of `count` equal parts of the range."""
        return [
            (self._low + (self._high - self._low) * ((n + 0.5) / count)) * 2 for n in range(count)
        ]

    def ticks(self, most: int = 7, whole: bool = False) -> list[tuple[float, str]]:
        """Round values, each as its share of the range and its text."""
        rough = (self._high - self._low) / most * 2
        power = floor(log10(rough))
        digit = next(digit for digit in (1, 2, 5, 10) if digit * 10.0**power >= rough * 0.999)
        if whole and power < 0:
            digit, power = 1, 0
        step = digit * 10.0**power
        counts = range(ceil(self._low / step * 2), floor(self._high / step * 2) + 1)
        values = [float(f"{count * digit}e{power}") for count in counts]
        return [(self.share(value), _short(value, step)) for value in values]

    def ticks_across(self, length: float) -> list[tuple[float, str]]:
        """As many ticks as can stand side by side in this length."""
        for most in range(8, 1, -1):
            ticks = self.ticks(most)
            gaps = [b[0] - a[0] for a, b in itertools.pairwise(ticks)]
            if not gaps or gaps[0] * length > 12 + max(text_width(label) for _, label in ticks):
                return ticks
        return ticks[:1]


def ramp(share: float) -> str:
    """The colour for a share from 0 to 1."""
    place = share * (len(_RAMP) - 1)
    at = min(int(place), len(_RAMP) - 2)
    mix = (round(a + (b - a) * (place - at)) for a, b in zip(_RAMP[at], _RAMP[at + 1]))
    return "#" + bytes(mix).hex()


def pale(colour: str) -> str:
    """A colour mixed with so much white that markers stand out on it."""
    return "#" + bytes(255 - (255 - part) // 4 for part in bytes.fromhex(colour[1:])).hex()


def _short(value: float, step: float) -> str:
    if 1e-5 < step < 1e9 and abs(value) < 1e15:
        return repr(value).removesuffix(".0")
    return next(text for digits in range(1, 18) if float(text := f"{value:.{digits}g}") == value)
