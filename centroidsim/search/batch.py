"""Many rows against a few centres: the rows are packed, and only near-ties go to the metric."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

from ..cells import Row
from ..labels import grouped
from ..metrics import Distance
from .contests import LinearContest, ManhattanContest, Scores
from .grid import Block, Unpackable
from .lanes import BITS, Lanes, mask_of
from .methods import can_pack, finder_for, scan_for
from .scan import Finder, Scan

# Blocks this small stay in the processor's cache.
_BLOCK_ROWS = 4096
# Bounds the memory that one block's scores take, at 4 bytes a row for each centre.
_MAX_CENTRES = 2048


class Batch:
    """Trusted rows, packed once, that can be asked for their nearest centres again and again."""

    def __init__(self, rows: list[Row], metric: Distance) -> None:
        self._rows, self._metric = rows, metric
        self._contest: LinearContest | ManhattanContest | None = None
        if can_pack(rows, metric):
            parts = [rows[at : at + _BLOCK_ROWS] for at in range(0, len(rows), _BLOCK_ROWS)]
            with suppress(Unpackable):
                if metric.family == "manhattan":
                    self._contest = ManhattanContest(rows, parts)
                else:
                    self._contest = LinearContest(rows, parts, metric.family != "euclidean")

    def nearest(
        self, centres: list[Row], names: Sequence[Any] | None = None, finder: Finder | None = None
    ) -> list[Any]:
        """For each row, the name (or else the number) of its nearest centre; the first, in a tie.

        `finder` saves building one for the centres when the rows are not packed.
        """
        names = range(len(centres)) if names is None else names
        # With very many centres, an index of the centres is quicker than packing the rows.
        most = min(_MAX_CENTRES, 2 * len(self._rows), 250 * len(centres[0]))
        if self._contest and len(centres) <= most:
            with suppress(Unpackable):
                scan = scan_for(centres, self._metric)
                winners: list[Any] = []
                for block, scores in self._contest.run(centres):
                    winners += self._judge(block, scores, len(winners), scan, names)
                return winners
        finder = finder or finder_for(centres, self._metric)
        return [names[finder.nearest(row, 1)[0][1]] for row in self._rows]

    def _judge(
        self, block: Block, scores: Scores, start: int, scan: Scan, names: Sequence[Any]
    ) -> list[Any]:
        """The winner for each row of a block. `scan` holds the centres."""
        lanes, entrants = block.lanes, scores.entrants
        limits = reduce(lanes.minimum, scores.lanes) + scores.margin * lanes.ones
        close = [lanes.at_most(score, limits) for score in scores.lanes]
        # Where only one centre is close, `digits` spells its place among the entrants in binary.
        tied, seen, digits = block.strays, 0, [0] * len(close).bit_length()
        for at, flags in enumerate(close):
            tied |= seen & flags
            seen |= flags
            digits = [d | flags if at >> bit & 1 else d for bit, d in enumerate(digits)]
        place = sum(digit >> (BITS - 1 - bit) for bit, digit in enumerate(digits))
        place &= mask_of(lanes.tops ^ tied)
        entrant_names = [names[centre] for centre in entrants]
        winners = [entrant_names[at] for at in lanes.unpack(place).tolist()]
        if tied:
            strays = set(lanes.flagged(block.strays))
            for row, contenders in _contenders(lanes, tied, close, entrants):
                among = None if row in strays else contenders
                winners[row] = names[scan.nearest(self._rows[start + row], 1, among)[0][1]]
        return winners


def distances_to_own(
    rows: list[Row], centres: list[Row], labels: list[int], metric: Distance
) -> list[float]:
    """The distance from each row to the centre that its label numbers."""
    if not metric.symmetric:
        return [metric.formula(row, centres[label]) for row, label in zip(rows, labels)]
    scan, distances = Scan(rows, metric), [0.0] * len(rows)
    for label, members in grouped(range(len(rows)), labels).items():
        for row, distance in zip(members, scan.distances(centres[label], members)):
            distances[row] = distance
    return distances


def _contenders(
    lanes: Lanes, tied: int, close: list[int], entrants: list[int]
) -> Iterable[tuple[int, list[int]]]:
    """Each tied row, with the centres that came close for it."""
    found: dict[int, list[int]] = {row: [] for row in lanes.flagged(tied)}
    for start in range(0, len(close), BITS):
        marks = sum(flags >> at for at, flags in enumerate(close[start : start + BITS]))
        marks_by_row = lanes.unpack(marks)
        for row, centres in found.items():
            mark = marks_by_row[row]
            while mark:
                top = mark.bit_length()
                centres.append(entrants[start + BITS - top])
                mark ^= 1 << (top - 1)
    return found.items()
