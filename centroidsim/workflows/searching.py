"""The rows of a table that are nearest to some queries, and the matrix of all its rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from ..data.cells import ANY, Row, as_list
from ..data.checks import check_table
from ..data.columns import Columns, locate, pick
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..data.spelling import respelled
from ..errors import CentroidsimError, check_count, counted, listing
from ..estimators.base import through
from ..features.catalog import resolve
from ..features.space import points_of
from ..index import Neighbor
from ..metrics import Metric
from ..pairwise import pairwise_distances, similarity_matrix
from ..search.methods import Search
from ..support.parallel import in_batches
from ..support.progress import note
from .preparing import columns_for, default_metric, prepared

_BOUNDED = ("cosine", "jaccard", "gower")


def nearest_rows(
    data: Dataset,
    queries: Sequence[Row | Mapping[str, Any] | int | str],
    k: int | None = None,
    *,
    metric: str | Metric | None = None,
    scale: str | None = None,
) -> list[list[Neighbor]]:
    """For each query, the k nearest rows. By default there are five, and units do not matter.

    A query is a row's name, its place in the Dataset, a dict of some columns, or a row. It is
    compared on the columns that it has.

    >>> pets = Dataset([[4, "fur"], [30, "fur"], [3, "scales"]], None, ["mass", "coat"])
    >>> nearest_rows(pets, [{"mass": 25}], k=1)[0][0].row
    1
    """
    metric = default_metric(metric, scale)
    data = columns_for(check_table(data, cells=ANY), metric)
    asked = [_as_query(data, query) for query in queries]
    asked = _with_known_categories(data, asked)
    found: list[list[Neighbor]] = [[] for _ in asked]
    patterns = (tuple(at for at, cell in enumerate(row) if cell is not None) for row, _ in asked)
    for columns, numbers in grouped(range(len(asked)), patterns).items():
        if not columns and len(numbers) == len(asked):
            raise CentroidsimError("the query has no value at all")
        if not columns:
            note(f"no rows are given for these queries, which have no value: {listing(numbers)}")
            continue
        table = data if len(columns) == len(data.X[0]) else data.select(columns)
        rows, steps, chosen = prepared(table, scale, metric)
        space, _, points = points_of(rows, chosen)
        search = Search(points, space.metric).expect(len(numbers))
        wanted = space.points(
            space.table(through(steps, [pick(asked[n][0], columns) for n in numbers]))
        )
        cases = [(point, asked[n][1]) for point, n in zip(wanted, numbers)]
        for n, hits in zip(numbers, in_batches(partial(_nearest, search, k), cases, "searching")):
            found[n] = hits
    return found


def _as_query(data: Dataset, query: Any) -> tuple[Row, int | None]:
    """A query's values in the table's columns, and its own row if it is one."""
    if isinstance(query, (str, int)):
        row = (
            data.row_named(query)
            if isinstance(query, str)
            else check_count("the row", query, 0, len(data) - 1)
        )
        return data[row], row
    width = len(data.X[0])
    if isinstance(query, Mapping):
        values = dict(
            zip(locate(list(query), Columns(width, data.layout.titles())), query.values())
        )
    else:
        cells = as_list(query, "a query", "a row, a dict or a name")
        numeric = data.numeric_columns()
        if len(cells) not in (width, len(numeric)):
            raise CentroidsimError(
                f"the query has {counted(len(cells), 'value')}, but the rows have {width}"
            )
        values = dict(zip(range(width) if len(cells) == width else numeric, cells))
    return [values.get(at) for at in range(width)], None


def _with_known_categories(data: Dataset, asked: list[tuple[Row, Any]]) -> list[tuple[Row, Any]]:
    """The queries with each category spelled as the table has it. Any other is reported."""
    known = {at: dict.fromkeys(row[at] for row in data.X) for at in data.text_columns()}
    rows = respelled(Dataset.trusted([row for row, _ in asked]), known).X
    for at, seen in known.items():
        if new := [
            cell for cell in dict.fromkeys(row[at] for row in rows) if cell and cell not in seen
        ]:
            note(f"no row has {listing(new)} for {data.layout.titles()[at]}")
    return [(row, own) for row, (_, own) in zip(rows, asked)]


def _nearest(search: Search, k: int | None, case: tuple[Row, int | None]) -> list[Neighbor]:
    point, own = case
    others = len(search.rows) - (own is not None)
    k = check_count("k", max(1, min(5, others)) if k is None else k, rows=others)
    return [Neighbor(row, distance) for distance, row in search.nearest_others(point, k, own)]


def table_matrix(
    data: Dataset, *, metric: str | Metric, scale: str | None = None, similarity: bool = False
) -> list[list[float]]:
    """The distance, or the similarity, between every pair of rows."""
    distance = resolve(metric)
    if similarity and distance.builtin and distance.name not in _BOUNDED:
        problem = f"1 - distance is no similarity under {distance.name}, whose distances can pass 1"
        raise CentroidsimError(
            problem, "use cosine, jaccard or gower as the {metric}, or leave out {similarity}"
        )
    rows, _, metric = prepared(data, scale, metric)
    return (similarity_matrix if similarity else pairwise_distances)(rows, metric=metric)
