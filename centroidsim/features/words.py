"""A text as a score for each class, from centroids that learn from their mistakes.

Plain averages of texts are poor, because classes share most of their words. So each training text
whose own centroid does not beat its nearest rival by a margin of 1 pulls the one towards it, and
pushes the other away. This is the passive-aggressive rule. For amounts there is one score, which
is moved towards each text's amount.

Each term has one big integer, with a lane for each class. A text's scores are then one `sum`.
"""

import zlib
from array import array
from binascii import a2b_base64, b2a_base64
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import chain, count, repeat
from math import sqrt
from operator import add
from random import Random
from typing import Any, NamedTuple

from ..averages import mean_and_deviation, present
from ..data.cells import Row, all_finite, check_numbers
from ..data.columns import pick
from ..data.target import Target
from ..errors import require
from ..search.packed.lanes import LANE_BITS, LARGEST, Lanes, pack
from ..support.parallel import parallel_map
from ..support.progress import tracked, with_progress
from ..support.text import short
from .basic import Line
from .terms import (
    MOST_TERMS,
    commonest_terms,
    pairs_in,
    pieces_of,
    rarity,
    strongest_words,
    terms_in,
    words_in,
)

MOST_WEIGHTS = 10_000_000
"""With many classes there are fewer terms, so that terms times classes is no more than this."""
_PIECE, _PASSES, _LARGEST_MOVE, _RATE_FOR_AMOUNTS = 4, 3, 0.5, 0.4
# A small table is passed over more often, since it moves its centroids too little in three.
_LEAST_VISITS, _MOST_PASSES = 6000, 10
_ONE, _MIDDLE = 1 << 14, 1 << 15
# Each text counts as this much longer, so that a word or two cannot make it sure.
_PADDING = 100
# Every text has this term, which gives a common class its head start.
_ALWAYS = ""


class _Words(NamedTuple):
    column: int
    classes: list[Any]
    terms: list[str]
    rarities: list[int]
    weights: str
    unit: float


class Words(_Words):
    """A column's parser. With two `classes`, or none, it gives one score, and else one for each.

    `weights` packs a 16-bit number of `unit`s for each term and score. A term's rarity is its
    squared length in a text.
    """

    @property
    def parts(self) -> Sequence[str]:
        return [f"words for {label}" for label in self.classes] if self.classes[2:] else ["words"]

    def __call__(self, cells: Row) -> list[Row]:
        found = {
            cell: self._scores(cell) for cell in tracked(list(set(cells) - {None}), "reading texts")
        }
        return list(zip(*map(found.get, cells, repeat([None] * self._table.lanes.count))))

    def shown(self, part: int, value: Any) -> str:
        return short(value)

    def deciding(self, cell: Any, winner: Any, rival: Any, sign: float) -> list[str]:
        """The words of a text that speak most for one class against another or, where there is one
        score, that move it the way of `sign`."""
        if self.classes[2:] and winner in self.classes:
            signs = {
                self.classes.index(c): s for c, s in ((rival, -1), (winner, 1)) if c in self.classes
            }
        else:
            signs = {
                0: (1 if winner == self.classes[1] else -1)
                if winner in self.classes
                else 1
                if sign >= 0
                else -1
            }

        def gain(terms: Iterable[str]) -> float:
            sums = self._table.sums(present(map(self._numbers.get, terms)))
            return sum(sums[at] * way for at, way in signs.items())

        words = words_in(cell)
        gains = {word: gain(pieces_of(word, _PIECE)) for word in dict.fromkeys(words)}
        for pair in set(pairs_in(words)) & self._numbers.keys():
            for word in pair.split("\t"):
                gains[word] += gain([pair]) / 2
        return strongest_words(gains)

    def check(self) -> None:
        require(
            type(self.classes) is list and len(set(self.classes)) == len(self.classes) != 1,
            "bad classes",
        )
        require(set(map(type, self.terms)) == {str} and _ALWAYS in self.terms, "bad terms")
        require(
            min(check_numbers(self.rarities, len(self.terms))) > 0 and all_finite([self.unit]),
            "bad terms",
        )
        require(
            len(self.terms) * len(self.parts) <= MOST_WEIGHTS and self._table.packed, "bad weights"
        )

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {term: at for at, term in enumerate(self.terms)}

    @cached_property
    def _table(self) -> _Centroids:
        count, size = len(self.parts), 2 * len(self.parts) * len(self.terms)
        try:
            narrow = zlib.decompressobj().decompress(a2b_base64(self.weights), size + 1)
        except zlib.error:
            narrow = b""
        require(len(narrow) == size, "bad weights")
        wide, lanes = bytearray(2 * size), Lanes(count)
        wide[0::4], wide[1::4] = narrow[: size // 2], narrow[size // 2 :]
        middle, step = lanes.ones * _MIDDLE, 4 * count
        return _Centroids(
            lanes,
            [
                int.from_bytes(wide[at : at + step], "little") - middle
                for at in range(0, 2 * size, step)
            ],
        )

    @cached_property
    def _rarest(self) -> int:
        return max(self.rarities)

    def _scores(self, cell: Any) -> list[float]:
        words, numbers = words_in(cell), self._numbers
        known = present(map(numbers.get, [_ALWAYS, *terms_in(words, _PIECE, True)]))
        # A new word makes a text longer, as one that was seen once did in training.
        new = sum(f" {word} " not in numbers for word in set(words))
        scale = self.unit / sqrt(sum(pick(self.rarities, known)) + new * self._rarest + _PADDING)
        return [x * scale for x in self._table.sums(known)]


class _Centroids(NamedTuple):
    """For each term, an integer whose lanes may be negative."""

    lanes: Lanes
    packed: list[int]

    def sums(self, terms: Iterable[int]) -> Sequence[int]:
        """Each lane's sum over these terms."""
        total = sum(map(self.packed.__getitem__, terms))
        return [total] if self.lanes.count == 1 else self.lanes.signed(total)


class Corpus:
    """Some texts, each as the numbers of its terms, and their target. No label chooses a term."""

    def __init__(self, cells: Row, target: Target) -> None:
        # Rows and classes go in an order that comes from the texts, so that no other has a say.
        self._order = sorted(range(len(cells)), key=lambda row: str(cells[row]))
        Random(0).shuffle(self._order)
        self.classes = (
            [] if target.is_amounts else list(dict.fromkeys(pick(target.values, self._order)))
        )
        self._lanes = Lanes(len(self.classes) if self.classes[2:] else 1)
        if target.is_amounts:
            mean, deviation = mean_and_deviation(target.values)
            self.targets = Line(0, mean, deviation or 1.0)(target.values)
        else:
            self.targets = Target(target.values, self.classes).numbers()
        numbers: dict[str, int] = defaultdict(count().__next__)
        texts = [
            list(map(numbers.__getitem__, [_ALWAYS, *terms_in(words_in(cell), _PIECE, True)]))
            for cell in tracked(cells, "reading texts")
        ]
        tally = Counter(chain.from_iterable(texts))
        counts = {
            t: tally[n]
            for t, n in numbers.items()
            if tally[n] > 1 or t[:1] == t[-1:] == " " or not t
        }
        self._terms = commonest_terms(counts, min(MOST_TERMS, MOST_WEIGHTS // self._lanes.count))
        self._rarities = [round(4 * rarity(counts[term], len(cells))) for term in self._terms]
        places = [0] * len(numbers)
        for at, term in enumerate(self._terms, 1):
            places[numbers[term]] = at
        # Place 0 stands for every term that was left out.
        self._rarities.insert(0, 0)
        self._texts = [list(filter(None, map(places.__getitem__, text))) for text in texts]
        self._lengths = [
            sqrt(sum(map(self._rarities.__getitem__, text), _PADDING)) for text in self._texts
        ]

    def held_out_scores(
        self, folds: Sequence[int], tested: Sequence[int]
    ) -> dict[int, list[float]]:
        """The scores of the rows of the `tested` folds, each from a fit on all the other folds."""
        found = parallel_map(partial(self._tested, folds), tested, len(tested))
        return dict(chain.from_iterable(with_progress(found, len(tested), "learning words, fold")))

    def words(self, column: int) -> Words:
        """The parser that has learned from all the rows."""
        (lanes, packed), unit = self._fitted(self._order)
        sums = array("i")
        for term in packed[1:]:
            sums += lanes.signed(term)
        # Coarser weights would change some answers, and finer ones only make the file larger.
        step = max(max(sums), -min(sums), 1) / 2000
        rounded = {x: round(x / step) + _MIDDLE for x in set(sums)}
        narrow = pack(map(rounded.__getitem__, sums)).to_bytes(4 * len(sums), "little")
        text = b2a_base64(zlib.compress(narrow[0::4] + narrow[1::4], 3), newline=False).decode()
        return Words(column, self.classes, self._terms, self._rarities[1:], text, unit * step)

    def _tested(self, folds: Sequence[int], fold: int) -> list[tuple[int, list[float]]]:
        centroids, unit = self._fitted([row for row in self._order if folds[row] != fold])
        return [
            (row, [x * scale for x in centroids.sums(self._texts[row])])
            for row in self._order
            if folds[row] == fold
            for scale in [unit / self._lengths[row]]
        ]

    def _fitted(self, rows: list[int]) -> tuple[_Centroids, float]:
        """The sum of the centroids after each pass but the first, and the unit of its numbers."""
        rarities, random, rows = self._rarities, Random(0), list(rows)
        centroids, total = _Centroids(self._lanes, [0] * len(rarities)), [0] * len(rarities)
        passes, packed = (
            min(_MOST_PASSES, max(_PASSES, _LEAST_VISITS // (len(rows) or 1))),
            centroids.packed,
        )
        for done in range(passes):
            for row in rows:
                text, length = self._texts[row], self._lengths[row]
                if move := self._move(centroids.sums(text), self.targets[row], length):
                    for term in text:
                        packed[term] += rarities[term] * move
            total = list(map(add, total, packed)) if done else total
            random.shuffle(rows)
        return _Centroids(self._lanes, total), 1 / (_ONE * (passes - 1))

    def _move(self, sums: Any, target: Any, length: float) -> Any:
        """What a text adds to each of its terms, for each unit of their rarity."""
        unit = _ONE * length
        if not self.classes:
            return round(_RATE_FOR_AMOUNTS * (target - sums[0] / unit) * _ONE / length)
        if len(sums) == 1:
            sign = 2 * target - 1
            return sign * round(
                max(0.0, min(2 * _LARGEST_MOVE, 1 - sign * sums[0] / unit)) * _ONE / length
            )
        own, sums[target] = sums[target], -LARGEST
        best = max(sums)
        if own - best >= unit:
            return 0
        step = round(min(_LARGEST_MOVE, (1 - (own - best) / unit) / 2) * _ONE / length)
        return (step << LANE_BITS * target) - (step << LANE_BITS * sums.index(best))
