"""Noticing a number such as -999 that stands for a gap."""

from collections import Counter
from collections.abc import Sequence


def probable_marker(column: Sequence[float | None]) -> float | None:
    """The lowest or highest value, if it recurs exactly and lies far outside the rest."""
    tally = Counter(column)
    values = sorted(value for value in tally if value is not None)
    for value, rest in (values[:1], values[1:]), (values[-1:], values[:-1]):
        if len(rest) < 2 or tally[value[0]] < 2 or abs(value[0]) < 9:
            continue
        distance = min(abs(value[0] - rest[0]), abs(value[0] - rest[-1])) / (rest[-1] - rest[0])
        # Nines, or a negative value among positive ones, need not lie so far out.
        if value[0] < 0 <= rest[0] or not f"{value[0]:g}".strip("-.9"):
            if distance > (0.05 if value[0] < 0 else 1):
                return value[0]
        elif distance > 3 and len(rest) >= 5:
            return value[0]
    return None
