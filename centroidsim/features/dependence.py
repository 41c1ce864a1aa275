"""Finding rows that are not independent: a log's neighbouring rows, and near copies.

A model that is tested on such a row has all but seen it already. So they become groups, which the
folds keep together.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from math import sqrt
from operator import ge, le, sub
from random import Random
from typing import Any

from ..averages import mean_and_deviation, middle, present, tame_range
from ..data.cells import Row, all_finite, as_list
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import check_labels, grouped, in_order
from ..data.schema import DATE
from ..data.target import Target
from ..metrics import manhattan
from ..reading.options import NEARLY_ALL
from ..search.methods import Search
from ..search.packed.rough import WeightedColumn, rough_neighbors
from .basic import Line
lazy from ..data.dates import orders_of, read_date, read_iso_dates

STRETCHES = 10
_LEAST_ROWS, _MOST_ROWS, _MOST_COLUMNS = 50, 20_000, 16
_FIRST_ROWS, _QUERIES, _NEIGHBORS = 2000, 60, 20
# In a log, a step changes the columns by no more than this share of the usual squared difference,
# or this share of rows, over what chance gives, have their nearest neighbour beside them.
_SMALL_STEP, _OFTEN = 0.2, 0.3
# A row's near copies are this many times nearer than the next row.
_JUMP = 8


def with_groups(data: Dataset, groups: Any) -> Dataset:
    """A checked table with any groups that the user has passed."""
    if groups is None:
        return data
    return data.replace(
        groups=check_labels(as_list(groups, "groups", "a list"), len(data), gaps=True)
    )


def arranged(data: Dataset, target: Target) -> tuple[Dataset, Target]:
    """A checked table whose groups, or whose time order, say which rows depend on each other."""
    if data.groups or data.in_time_order or len(data) < _LEAST_ROWS:
        return data, target
    if order := _date_order(data):
        dated, theirs = (
            data.replace(row_numbers=data.row_numbers or range(len(data))).share(order),
            target.take(order),
        )
        follows = theirs.is_amounts and _step_share(theirs.values, [0] * len(order)) < 0.5
        if follows or _Table(dated, theirs).is_log():
            return dated.replace(in_time_order=True), theirs
    table = _Table(data, target)
    if table.is_log():
        return data.replace(groups=stretches_of(target)), target
    return data.replace(groups=table.near_copies()), target


def follows_on(data: Dataset) -> bool:
    """Whether the rows of a labelled table are each like the last, as the samples of a
    sensor are."""
    return _Table(data, Target(data.y or [], in_order(data.y or ()))).is_log()


def stretches_of(target: Target) -> list[Any]:
    """For each row, which stretch of its class's rows it is in."""
    found: list[Any] = [None] * len(target.values)
    for number, rows in grouped(range(len(found)), _strata(target)).items():
        for at, row in enumerate(rows):
            found[row] = number * STRETCHES + at * STRETCHES // len(rows)
    return found


class _Table:
    """The numeric columns of a table's first rows, in deviations, and some rows' neighbours."""

    def __init__(self, data: Dataset, target: Target) -> None:
        self._data = data
        self._lines: list[Line] = []
        self._target = target.take(range(min(len(data), _MOST_ROWS)))
        self._size, self._columns = len(self._target.values), []
        for at, cells in enumerate(zip(*data.X[:_MOST_ROWS])):
            known = cells if all_finite(cells) else present(cells)
            if len(self._lines) < _MOST_COLUMNS and known and all_finite(known):
                sample = sorted(known[:: 1 + len(known) // 1000])
                low, high = tame_range(sample)
                mean, deviation = mean_and_deviation([x for x in sample if low <= x <= high])
                line = Line(at, mean, deviation or 1.0, 0.0)
                if (
                    deviation
                    and all_finite(scores := line(cells))
                    and max(map(abs, scores)) < 1e100
                ):
                    self._lines.append(line)
                    self._columns.append(scores)
        self._queries = Random(0).sample(range(self._size), min(_QUERIES, self._size))
        self._near = self._neighbors(self._columns)

    def is_log(self) -> bool:
        """Whether rows are like those beside them, and not just because the file was sorted."""
        target, size = self._target, self._size
        columns = [column for column in self._columns if not _is_sorted(column)]
        if not columns or (target.is_amounts and _is_sorted(target.values)):
            return False
        strata = _strata(target)
        steps = [_step_share(column, strata) for column in columns]
        if min(steps) > 0.7 or sum(steps) < _SMALL_STEP * len(steps):
            return min(steps) <= 0.7
        near = self._near if len(columns) == len(self._columns) else self._neighbors(columns)
        reach, runs = max(2, size // 100), len(list(groupby(strata)))
        beside = sum(abs(hits[0][1] - row) <= reach for row, hits in zip(self._queries, near))
        chance = 2 * reach / size * (runs if runs == len(set(strata)) else 1)
        return beside / len(near) >= _OFTEN + chance

    def near_copies(self) -> list[Any] | None:
        """Each row's group, if far more rows have near copies than in the shuffled columns."""
        radii, random = _radii(self._near), Random(0)
        if len(radii) < _OFTEN * len(self._queries):
            return None
        mixed = [random.sample(column, len(column)) for column in self._columns]
        if len(radii) < 2 * len(_radii(self._neighbors(mixed))):
            return None
        radius, cells = middle(sorted(radii)), list(zip(*self._data.X))
        points: list[Row] = list(zip(*(line(cells[line.column]) for line in self._lines)))
        search = Search(points, manhattan).expect(len(points))
        groups: Any = {}
        for row in sorted(range(len(points)), key=lambda row: tuple(points[row])):
            for _, other in () if row in groups else search.within(points[row], radius):
                groups.setdefault(other, row)
        return pick(groups, range(len(points)))

    def _neighbors(self, columns: list[list[float]]) -> list[list[tuple[float, int]]]:
        """Each query's nearest other rows, with their distances."""
        if not columns:
            return []
        # A wild value would leave the rough search no levels for the others.
        tame = [c if max(map(abs, c)) < 9 else [max(-9, min(9, x)) for x in c] for c in columns]
        stage = [WeightedColumn(c, pick(c, self._queries), 1.0) for c in tame]

        def apart(a: int, b: int) -> float:
            return sum([abs(column[a] - column[b]) for column in columns])

        return [
            sorted((apart(query, row), row) for row in rows if row != query)[:_NEIGHBORS]
            for query, (_, rows) in zip(self._queries, rough_neighbors([stage], _NEIGHBORS)[0])
        ]


def _radii(near: list[list[tuple[float, int]]]) -> list[float]:
    """For each row that has near copies, a distance between theirs and the next row's."""
    jumps = (
        [sqrt(a * b) for (a, _), (b, _) in pairwise(hits) if 0 < a * _JUMP < b] for hits in near
    )
    return [found[-1] for found in jumps if found]


def _strata(target: Target) -> list[int]:
    return [0] * len(target.values) if target.is_amounts else target.numbers()


def _step_share(values: Sequence[float], strata: list[int]) -> float:
    """The squared change from each row of a class to its next, as a share of that
    between any two."""
    steps = spread = 0.0
    deviation = mean_and_deviation(values[:_FIRST_ROWS])[1] or 1.0
    for own in grouped(values[:_FIRST_ROWS], strata).values():
        scores = Line(0, mean_and_deviation(own)[0], deviation)(own)
        steps += sum([d * d for d in map(sub, scores[1:], scores)])
        spread += 2 * sum([x * x for x in scores])
    return steps / spread if spread > 1e-9 else 1.0


def _is_sorted(values: Sequence[float]) -> bool:
    """Whether nearly all of the changes from row to row go one way."""
    changes = [value for value, _ in groupby(values[:_FIRST_ROWS])]
    return any(
        sum(map(way, changes, changes[1:])) >= NEARLY_ALL * (len(changes) - 1) for way in (le, ge)
    )


def _date_order(data: Dataset) -> list[int]:
    """The rows' numbers in the order of the file's first column of dates, if it has one."""
    kinds = data.source.of_features(data.source.kinds) if data.source else {}
    columns = [[row[at] for row in data.X] for at in kinds if kinds[at] == DATE]
    for cells in columns + [extra.cells for extra in data.extras if extra.kind == DATE]:
        given = data.source and data.source.date_order
        with suppress(ValueError, TypeError):
            moments = read_iso_dates(cells)
            if not moments:
                order = given or next(iter(orders_of(present(cells))), None)
                known = {cell: read_date(cell, order) for cell in set(present(cells))}
                moments = [known.get(cell) for cell in cells]
            first = min(present(moments))
            return sorted(range(len(cells)), key=lambda row: moments[row] or first)
    return []
