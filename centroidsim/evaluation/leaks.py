"""Finding a column that gives the label away."""

from collections import Counter
from itertools import chain, pairwise, repeat
from operator import is_
from random import Random

from ..averages import mean_and_deviation, present
from ..data.cells import all_finite, is_hashable
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..data.target import Target
from ..features.basic import Line
from ..reading.options import FEW

# A column gives the label away if it leaves no more than this share of the disagreement.
_LEFT_OVER = 0.01
_MOST_ROWS, _MOST_CELLS = 3000, 30_000


def leaking_columns(data: Dataset, target: Target) -> list[str | int]:
    """The columns where rows with the same or the next value nearly always agree on the label."""
    rows = Random(0).sample(
        range(len(data)), min(len(data), max(300, min(_MOST_ROWS, _MOST_CELLS // len(data.X[0]))))
    )
    labels, text, amounts = pick(target.values, rows), set(data.text_columns()), target.is_amounts
    targets = Line(0, *mean_and_deviation(labels))(labels) if amounts else labels
    # Two rows taken by chance disagree by this much.
    chance = 2.0 if amounts else 1 - sum((n / len(rows)) ** 2 for n in Counter(labels).values())
    found = []
    for at, column in enumerate(zip(*pick(data.X, rows))):
        groups = grouped(targets, column if is_hashable(column) else map(repr, column))
        if at in text or not all_finite(present(groups)) or len(groups) <= min(FEW, len(rows) / 2):
            runs, allowed = list(groups.values()), 0
        else:
            runs = [
                list(chain.from_iterable(groups[x] for x in sorted(present(groups)))),
                groups.get(None, []),
            ]
            allowed = 0 if amounts else len(set(labels)) - 1
        pairs = [pair for run in runs for pair in pairwise(run)]
        error = sum((a - b) ** 2 if amounts else a != b for a, b in pairs) - allowed
        enough = len(pairs) >= max(len(rows) / 2, 5 * (allowed + 1))
        gaps = Counter(zip(labels, map(is_, column, repeat(None)))) if None in groups else ()
        gaps_tell = (
            not amounts
            and len(gaps) == len(set(labels)) == 2
            and len(groups) > 1
            and len(groups[None]) > 5
        )
        if gaps_tell or (enough and error <= _LEFT_OVER * chance * len(pairs)):
            found.append(data.layout.key(at))
    return found
