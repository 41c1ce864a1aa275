"""The rows of a table that are nearest to some queries, and the matrix of all its rows."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..data.cells import ANY, Row, as_list
from ..data.checks import check_query, rows_for
from ..data.columns import Columns, locate, loose_name, pick, placed
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..data.notation import is_number
from ..data.spelling import respelled
from ..errors import CentroidsimError, check_count, counted, listing
from ..estimators.base import through
from ..features.catalog import resolve
from ..features.space import points_of
from ..index import Neighbor
from ..metrics import Distance, Metric
from ..pairwise import pairwise_distances, similarity_matrix
from ..reading.vector import parse_vector
from ..search.methods import Search
from ..search.scan import Hit
from ..support.parallel import in_batches
from ..support.progress import note
from .preparing import columns_for, default_metric, prepared, wordy_columns

_BOUNDED = ("cosine", "jaccard", "gower", "text")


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
    compared on the columns that it has. Text and names are compared by their words, and in a table
    of text, a string that names no row is a text to look for.

    >>> pets = Dataset([[4, "fur"], [30, "fur"], [3, "scales"]], None, ["mass", "coat"])
    >>> nearest_rows(pets, [{"mass": 25}], k=1)[0][0].row
    1
    """
    data, is_default = rows_for(data, resolve(metric or "text").cells), not (metric or scale)
    metric = default_metric(metric, scale, data)
    by_words = is_default or resolve(metric).cells.takes_text
    own = columns_for(data, metric)
    whole = data.with_text() if by_words and data.extras else own
    asked = [_as_query(whole, own, query, by_words) for query in queries]
    wordy = set(wordy_columns(whole) if by_words else ())
    asked = _with_known_categories(
        whole, asked, wordy if metric != "text" else set(whole.text_columns())
    )
    # Texts are compared whole, so a blank among them needs no search of its own.
    texts = set(whole.text_columns()) if metric == "text" or wordy else set()
    given = {at for at in texts if any(row[at] is not None for row, _ in asked)}
    patterns = (
        tuple(sorted(has | given if has & (texts if metric == "text" else wordy) else has))
        for row, _ in asked
        for has in [{at for at, cell in enumerate(row) if cell is not None}]
    )
    found: list[list[Neighbor]] = [[] for _ in asked]
    for columns, numbers in grouped(range(len(asked)), patterns).items():
        if not columns and len(numbers) == len(asked):
            raise CentroidsimError("the query has no value at all")
        if not columns:
            note(f"no rows are given for these queries, which have no value: {listing(numbers)}")
            continue
        rows = [asked[n][0] for n in numbers]
        words = (
            [at for at in columns if at in texts]
            if metric == "text" or wordy & set(columns)
            else []
        )
        others = [at for at in columns if at not in words and (is_default or not words)]
        sides = [_Side.of(whole, words, rows, "text", None)] if words else []
        sides += (
            [_Side.of(whole, others, rows, "robust" if words else metric, scale)] if others else []
        )
        cases = [(at, asked[n][1]) for at, n in enumerate(numbers)]
        sides[0].search.expect(len(numbers))
        for n, hits in zip(numbers, in_batches(partial(_nearest, sides, k), cases, "searching")):
            found[n] = hits
    return found


class _Side(NamedTuple):
    """The search over some of a table's columns, and the queries' points in those."""

    search: Search
    metric: Distance
    queries: list[Row]

    @classmethod
    def of(
        cls,
        data: Dataset,
        columns: list[int],
        queries: list[Row],
        metric: str | Metric,
        scale: str | None,
    ) -> _Side:
        table = data if len(columns) == len(data.X[0]) else data.select(columns)
        rows, steps, chosen = prepared(table, scale, metric)
        space, _, points = points_of(rows, chosen)
        wanted = space.table(through(steps, [pick(query, columns) for query in queries]))
        return cls(Search(points, space.metric), space.metric, space.points(wanted))


def _as_query(data: Dataset, own: Dataset, query: Any, by_words: bool) -> tuple[Row, int | None]:
    """A query's values in the table's columns, and its own row if it is one.

    `own` is the table without any names and text that are compared only if a query gives them.
    """
    titles, usual = data.layout.titles(), own.layout.titles()
    if isinstance(query, str) and by_words and not _names_a_row(query, data):
        texts = wordy_columns(data) or data.text_columns() * (len(titles) == 1)
        if texts and not (data.names and data.numeric_columns()):
            return placed([query, *[""] * (len(texts) - 1)], texts, len(titles), None), None
    if data.layout.box and not isinstance(query, int):
        return check_query(query, data.layout, ANY).X[0], None
    if isinstance(query, (str, int)):
        row = (
            data.row_named(query)
            if isinstance(query, str)
            else check_count("the row", query, 0, len(data) - 1)
        )
        return [cell if title in usual else None for title, cell in zip(titles, data[row])], row
    if isinstance(query, Mapping):
        values = dict(zip(locate(list(query), Columns(len(titles), titles)), query.values()))
    else:
        cells = as_list(query, "a query", "a row, a dict or a name")
        choices = range(len(titles)), list(map(titles.index, usual)), data.numeric_columns()
        if not (places := [choice for choice in choices if len(choice) == len(cells)]):
            raise CentroidsimError(
                f"the query has {counted(len(cells), 'value')}, but the rows have {len(usual)}"
            )
        values = dict(zip(places[0], cells))
    return [values.get(at) for at in range(len(titles))], None


def _names_a_row(text: str, data: Dataset) -> bool:
    return loose_name(text) in map(loose_name, filter(None, data.names or ()))


def _with_known_categories(
    data: Dataset, asked: list[tuple[Row, Any]], wordy: set[int]
) -> list[tuple[Row, Any]]:
    """The queries with each category spelled as the table has it. Any other is reported."""
    known = {
        at: dict.fromkeys(row[at] for row in data.X)
        for at in data.text_columns()
        if at not in wordy and not data.layout.box
    }
    rows = respelled(Dataset.trusted([row for row, _ in asked]), known).X
    for at, seen in known.items():
        if new := [
            cell for cell in dict.fromkeys(row[at] for row in rows) if cell and cell not in seen
        ]:
            note(f"no row has {listing(new)} for {data.layout.titles()[at]}")
    return [(row, own) for row, (_, own) in zip(rows, asked)]


def _nearest(sides: list[_Side], k: int | None, case: tuple[int, int | None]) -> list[Neighbor]:
    """Where there is text, any other columns add up to a half to its distance."""
    (search, _, queries), (at, own) = sides[0], case
    others = len(search.rows) - (own is not None)
    k = check_count("k", max(1, min(5, others)) if k is None else k, rows=others)
    hits = search.nearest_others(queries[at], k, own)
    for other in sides[1:]:

        def total(hit: Hit, other: _Side = other) -> Hit:
            apart = other.metric.formula(other.queries[at], other.search.rows[hit[1]])
            return hit[0] + apart / (2 + 2 * apart), hit[1]

        near = search.within(queries[at], max(map(total, hits))[0])
        hits = sorted(total(hit) for hit in near if hit[1] != own)[:k]
    return [Neighbor(row, distance) for distance, row in hits]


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


def typed_query(text: str, data: Dataset, whole: Dataset) -> Any:
    """A query that was typed: a vector for `data`, or else words for the text that `whole` has."""
    assert data.source and whole.source
    wordy, titles = wordy_columns(whole), whole.layout.titles()
    is_named = loose_name(text.partition("=")[0]) in map(loose_name, titles) and "=" in text
    if wordy and is_named and any(loose_name(titles[at]) + "=" in loose_name(text) for at in wordy):
        return dict(zip(titles, parse_vector(text, whole.source)))
    is_words = not is_named and not any(map(is_number, re.split("[,;]", text)))
    if wordy and (is_words or not (is_named or data.numeric_columns())):
        return {titles[at]: text if at == wordy[0] else "" for at in wordy}
    return parse_vector(text, data.source)
