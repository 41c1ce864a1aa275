"""Many rows against a few centres: the rows are packed, and only near-ties go to the metric."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

from ...data.cells import Row
from ...metrics import Distance
from ..methods import can_pack, finder_for, nearest_unpacked, scan_for
from ..scan import CannotPack, Finder, Scan
from .center_scores import LinearScorer, ManhattanScorer, Scores
from .grid import Block
from .lanes import LANE_BITS, Lanes, mask_of

# Blocks this small stay in the processor's cache.
_BLOCK_ROWS = 4096
# Bounds the memory that one block's scores take, at 4 bytes a row for each centre.
_MAX_CENTERS = 2048


class Batch:
    """Trusted rows, packed once, that can be asked for their nearest centres again and again."""

    def __init__(self, rows: list[Row], metric: Distance) -> None:
        self._rows, self._metric = rows, metric
        self._scorer: LinearScorer | ManhattanScorer | None = None
        if can_pack(rows, metric):
            parts = [rows[at : at + _BLOCK_ROWS] for at in range(0, len(rows), _BLOCK_ROWS)]
            with suppress(CannotPack):
                if metric.family == "manhattan":
                    self._scorer = ManhattanScorer(rows, parts)
                else:
                    self._scorer = LinearScorer(rows, parts, metric.family != "euclidean")

    def nearest(
        self, centers: list[Row], names: Sequence[Any] | None = None, finder: Finder | None = None
    ) -> list[Any]:
        """For each row, the name (or else the number) of its nearest centre; the first, in a tie.

        `finder` saves building one for the centres when the rows are not packed.
        """
        names = range(len(centers)) if names is None else names
        # With very many centres, an index of the centres is quicker than packing the rows.
        most = min(_MAX_CENTERS, 2 * len(self._rows), 250 * len(centers[0]))
        if self._scorer and len(centers) <= most:
            with suppress(CannotPack):
                scan = scan_for(centers, self._metric)
                winners: list[Any] = []
                for block, scores in self._scorer.run(centers):
                    winners += self._winners(block, scores, len(winners), scan, names)
                return winners
        finder = finder or finder_for(centers, self._metric)
        return nearest_unpacked(self._rows, centers, self._metric, finder, names)

    def _winners(
        self, block: Block, scores: Scores, start: int, scan: Scan, names: Sequence[Any]
    ) -> list[Any]:
        """The winner for each row of a block. `scan` holds the centres."""
        lanes, candidates = block.lanes, scores.candidates
        limits = reduce(lanes.minimum, scores.lanes) + scores.margin * lanes.ones
        close = [lanes.at_most(score, limits) for score in scores.lanes]
        # Where only one centre is close, `digits` spells its place among the candidates in binary.
        tied, seen, digits = block.off_grid, 0, [0] * len(close).bit_length()
        for at, flags in enumerate(close):
            tied |= seen & flags
            seen |= flags
            digits = [d | flags if at >> bit & 1 else d for bit, d in enumerate(digits)]
        place = sum(digit >> (LANE_BITS - 1 - bit) for bit, digit in enumerate(digits))
        place &= mask_of(lanes.tops ^ tied)
        candidate_names = [names[centre] for centre in candidates]
        winners = [candidate_names[at] for at in lanes.unpack(place).tolist()]
        if tied:
            off_grid = set(lanes.flagged(block.off_grid))
            for row, close_centers in _near_ties(lanes, tied, close, candidates):
                among = None if row in off_grid else close_centers
                winners[row] = names[scan.nearest(self._rows[start + row], 1, among)[0][1]]
        return winners


def _near_ties(
    lanes: Lanes, tied: int, close: list[int], candidates: list[int]
) -> Iterable[tuple[int, list[int]]]:
    """Each tied row, with the centres that came close for it."""
    found: dict[int, list[int]] = {row: [] for row in lanes.flagged(tied)}
    for start in range(0, len(close), LANE_BITS):
        marks = sum(flags >> at for at, flags in enumerate(close[start : start + LANE_BITS]))
        marks_by_row = lanes.unpack(marks)
        for row, centers in found.items():
            mark = marks_by_row[row]
            while mark:
                top = mark.bit_length()
                centers.append(candidates[start + LANE_BITS - top])
                mark ^= 1 << (top - 1)
    return found.items()
