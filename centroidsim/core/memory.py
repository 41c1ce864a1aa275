"""What a model remembers: a few centres that stand for many rows, or the rows themselves."""

from binascii import crc32
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain, repeat
from math import inf, sqrt
from typing import Any

from ..averages import Total, class_means
from ..data.cells import MIXED, Row, all_finite, check_cells, check_numbers
from ..data.checks import check_table
from ..data.dataset import Dataset
from ..data.labels import check_labels
from ..errors import brief, check_positions, require
from ..features.space import Space
from ..metrics import Distance
from ..search.centers import (
    distances_without_gaps,
    nearest_centers,
    nearest_without_gaps,
    squares_to_centers,
)
from ..search.methods import Search, finder_for
from ..search.scan import Finder, Hit, distances_to_own
from ..support.records import Record

SEPARABLE = "euclidean", "manhattan", "chebyshev", "minkowski", "mixed"
"""Under these families of metrics, a column in which two rows agree adds nothing."""
_MOST_PATTERNS = 32


class Memory:
    """Some `points`, which `metric` measures. Each has a target: a class's number, or an amount.

    `rows` holds the row behind each point, in the user's units. `counts` says how many training
    rows each stands for, if that is known. `categories` lists the text in each column.
    """

    points: list[Row]
    rows: Sequence[Row]
    counts: Sequence[float] = ()
    categories: Mapping[int, list[str]]

    def __init__(self, metric: Distance, targets: Sequence[Any]) -> None:
        self.metric, self.targets = metric, targets
        self._searches: dict[tuple[bool, ...], Search] = {}

    @cached_property
    def search(self) -> Search:
        """The search over the points."""
        return Search(self.points, self.metric)

    def hits(self, point: Row, k: int) -> list[Hit]:
        """The k nearest points, by the columns in which this one has no gap."""
        if None not in point or self.metric.family not in SEPARABLE:
            return self.search.nearest(point, k)
        gaps, searches = tuple(x is None for x in point), self._searches
        if (search := searches.get(gaps)) is None:
            if len(searches) >= _MOST_PATTERNS:
                searches.clear()
            columns = (repeat(0.0, len(c)) if gap else c for c, gap in zip(self._columns, gaps))
            search = searches[gaps] = Search(list(zip(*columns)), self.metric)
        return search.nearest([0.0 if x is None else x for x in point], k)

    @cached_property
    def _columns(self) -> list[Row]:
        return list(zip(*self.points))

    def nearest(self, point: Row, k: int) -> tuple[list[float], list[Any]]:
        """The distances and targets of the k nearest points, and of any that tie with the k-th."""
        hits = self.search.nearest_with_ties(point, k)
        targets = self.targets
        slack = self.metric.slack
        if slack and hits[0][0] <= slack:
            hits = [(distance * (distance > slack), at) for distance, at in hits]
        return [distance for distance, _ in hits], [targets[at] for _, at in hits]

    def to_record(self) -> Record:
        """What is saved of it."""
        raise NotImplementedError


class Neighbors(Memory):
    """The training rows. `data` has them with their labels, their names, and what a later fit needs
    in order to test on them fairly."""

    def __init__(self, space: Space, data: Dataset, targets: Sequence[Any]) -> None:
        super().__init__(space.metric, targets)
        self.points, self.rows = space.points(data), data.X
        is_whole = data.number_of(len(data) - 1) == len(data) - 1
        self.data = Dataset.trusted(
            data.X,
            y=data.y,
            feature_names=space.columns.names,
            names=data.names and list(data.names),
            row_numbers=None if is_whole else list(data.row_numbers or ()),
            has_gaps=data.has_gaps,
            groups=data.groups and list(map(group_code, data.groups)),
            in_time_order=data.in_time_order,
            newest_first=data.newest_first,
            sampled_share=data.sampled_share,
        )

    @cached_property
    def categories(self) -> Mapping[int, list[str]]:  # type: ignore[override]
        return categories_in(self.rows)

    def to_record(self) -> Record:
        data = self.data
        return Record(
            rows=list(map(list, data.X)),
            labels=data.y,
            names=data.names,
            row_numbers=data.row_numbers,
            groups=data.groups,
            time_order=-1 if data.newest_first else int(data.in_time_order),
            sampled_share=data.sampled_share,
        )

    @staticmethod
    def saved_rows(record: Record, space: Space) -> Dataset:
        """The rows of a record, which are checked."""
        data = check_table(record["rows"], space.columns, space.cells)
        data.y = None if record["labels"] is None else check_labels(record["labels"], len(data))
        data.names, data.row_numbers = record["names"], record["row_numbers"]
        data.groups, data.sampled_share = record["groups"], record["sampled_share"]
        data.in_time_order, data.newest_first = record["time_order"] != 0, record["time_order"] < 0
        require(0 < data.sampled_share <= 1, "bad share")
        for items, kinds in (
            (data.names, {str, type(None)}),
            (data.row_numbers, {int}),
            (data.groups, {int, type(None)}),
        ):
            is_good = (
                type(items) is list and len(items) == len(data) and set(map(type, items)) <= kinds
            )
            require(items is None or is_good, "bad names of rows")
        return data


class Centers(Memory):
    """Averages of the training rows. One for each class is the nearest centroid.

    With `skips_gaps`, a row is compared on the columns that it has. `mixed` holds each centre's
    mixed features, for reasons. `handicaps` are added to the squared distances. With `own_axes`,
    a point has a block of values for each centre.
    """

    def __init__(
        self,
        metric: Distance,
        points: Sequence[Row],
        targets: Sequence[Any],
        *,
        rows: Sequence[Row] | None = None,
        counts: Sequence[float] = (),
        categories: Mapping[int, list[str]] | None = None,
        mixed: Sequence[Row] = (),
        handicaps: Sequence[float] = (),
        own_axes: bool = False,
        skips_gaps: bool = False,
    ) -> None:
        super().__init__(metric, targets)
        self.points = list(points)
        self.rows, self.counts = self.points if rows is None else rows, counts
        self.categories, self.mixed, self.handicaps = categories or {}, mixed, handicaps
        self.own_axes, self.skips_gaps = own_axes, skips_gaps

    @cached_property
    def finder(self) -> Finder:
        """The search for the one nearest centre."""
        return finder_for(self.points, self.metric)

    def nearest_of_each(self, points: list[Row]) -> tuple[list[float], list[Any]]:
        """Each point's distance to its nearest centre, and that centre's number, if it has one."""
        if not self.points:
            return [inf] * len(points), [None] * len(points)
        if self.skips_gaps and not all_finite(chain.from_iterable(points)):
            return nearest_without_gaps(points, self.points, self.metric)
        places = nearest_centers(points, self.points, self.metric, self.finder)
        return distances_to_own(points, self.points, places, self.metric), places

    def distances(self, point: Row) -> list[float]:
        """The distance from one point to each centre."""
        if self.own_axes:
            return [sqrt(square) for (square,) in self.squares([point])]
        return distances_without_gaps(point, self.points, self.metric)

    def squares(self, points: Sequence[Row]) -> list[Sequence[float]]:
        """For each centre, its squared Euclidean distance from each point."""
        if not self.own_axes:
            return squares_to_centers(points, self.points)
        blocks = self.blocks_of(list(zip(*points)))
        return [squares_to_centers(list(zip(*own)), [c])[0] for c, own in zip(self.points, blocks)]

    def blocks_of(self, items: Sequence[Any]) -> list[Sequence[Any]]:
        """Each centre's part of a list that has an item for each axis."""
        return axes_of_each(items, len(self.points), self.own_axes)

    def to_record(self) -> Record:
        return Record(
            points=list(map(list, self.points)),
            targets=list(self.targets),
            rows=None if self.rows is self.points else list(map(list, self.rows)),
            counts=list(self.counts),
            categories=list(map(list, self.categories.items())),
            mixed=list(map(list, self.mixed)),
            handicaps=list(self.handicaps),
            own_axes=self.own_axes,
            skips_gaps=self.skips_gaps,
        )

    @classmethod
    def from_record(cls, record: Record, space: Space) -> Centers:
        """The centres that wrote a record, which is checked."""
        parts, size, mapping = dict(record), len(record["points"]), space.mapping
        require(type(record["own_axes"]) is type(record["skips_gaps"]) is bool, "bad centres")
        blocks = size if record["own_axes"] else 1
        require(
            blocks == 1
            or (mapping and not mapping.direct and mapping.width == size * len(mapping.mixed)),
            "bad axes",
        )
        parts["points"] = space.checked_points(record["points"], blocks) if size else []
        if mapping or record["rows"] is not None:
            parts["rows"] = (
                [] if record["rows"] == [] else check_table(record["rows"], space.columns, MIXED).X
            )
        for name in "rows", "counts", "mixed", "handicaps":
            require(parts[name] is None or len(parts[name]) in (0, size), f"bad {name}")
        check_numbers(record["targets"], size)
        require(all(0 < count < 1e300 for count in check_numbers(record["counts"])), "bad counts")
        check_numbers(record["handicaps"])
        for features in record["mixed"]:
            check_numbers(features, len(mapping.mixed) if mapping else 0)
        parts["categories"] = {at: list(map(str, words)) for at, words in record["categories"]}
        check_positions(list(parts["categories"]), space.columns.width)
        return cls(space.metric, **parts)


class Means(Centers):
    """Each class's mean, kept as its total so that more rows can be added exactly.

    The means wait until they are used, because a class that has only half arrived may average zero.
    """

    mixed = handicaps = ()
    own_axes, skips_gaps = False, True

    def __init__(self, metric: Distance, totals: list[Total], classes: Sequence[Any]) -> None:
        Memory.__init__(self, metric, range(len(totals)))
        self.totals, self._classes, self.categories = totals, classes, {}
        self.counts = [total.size for total in totals]

    @cached_property
    def points(self) -> list[Row]:  # type: ignore[override]
        return self.work_out()

    def work_out(self) -> list[Row]:
        """Find the means now, and refuse any that the metric cannot measure."""
        self.points = checked_centroids(class_means(self.totals), self._classes, self.metric)
        return self.points

    @property
    def rows(self) -> Sequence[Row]:  # type: ignore[override]
        return self.points

    def to_record(self) -> Record:
        return Record(
            totals=[Total(t.size, list(t.counts), list(map(list, t.sums))) for t in self.totals]
        )


def group_code(group: Any) -> int | None:
    """A number for a group, so that a saved model need not hold a patient's id."""
    if group is None or type(group) is int:
        return group
    return crc32(str(group).encode(errors="backslashreplace"))


def checked_centroids(points: list[Row], classes: Sequence[Any], metric: Distance) -> list[Row]:
    """Each class's centre, if the metric can measure it."""
    return check_cells(
        points, metric.cells, lambda at: f"the centroid of class {brief(classes[at])}"
    )[0]


def axes_of_each(items: Sequence[Any], count: int, own_axes: bool) -> list[Sequence[Any]]:
    """A list with an item for each axis, cut into a part for each centre or shared by all."""
    size = len(items) // count
    return [items[at * size : (at + 1) * size] if own_axes else items for at in range(count)]


def categories_in(rows: Sequence[Row]) -> dict[int, list[str]]:
    """The values in each column of text, by position."""
    columns = enumerate(zip(*rows))
    return {
        at: sorted(set(c) - {None})
        for at, c in columns
        if set(map(type, c)) - {type(None)} == {str}
    }
