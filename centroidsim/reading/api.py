"""read_csv and iter_csv."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ..data.dataset import Dataset
from ..errors import CentroidsimError, check_count, listing
from .options import Options
from .records import Source
from .table import open_table


def read_csv(
    source: Source,
    *,
    label: str | int | None = "auto",
    features: Iterable[str | int] | None = None,
    ignore: Iterable[str | int] = (),
    categorical: Iterable[str | int] = (),
    header: bool | str = "auto",
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
    na_values: Iterable[str | float] = (),
    missing: str = "drop",
    bad_rows: str = "error",
    case: str | None = None,
) -> Dataset:
    """Read a table from a path or an open text file. Columns are given by name or 0-based index.

    The result's `notes` say what was inferred. A file with two honest readings raises a CsvError
    that names the option which settles it.

    >>> from io import StringIO
    >>> read_csv(StringIO("id;size;species\\n1;2,5;ant\\n2;9,0;bee\\n"))
    <Dataset: 2 rows, 1 feature ('size'), label 'species' ('ant', 'bee')>
    """
    arguments = locals()
    with open_table(source, Options(*map(arguments.__getitem__, Options._fields))) as table:
        return table.read()


def iter_csv(source: Source, *, chunk_size: int | None = None, **options: Any) -> Iterator[Dataset]:
    """The rows of `read_csv`, with its options, as Datasets of `chunk_size` rows.

    Memory stays constant. The default size is about 16,000 cells.
    """
    for name in options.keys() - set(Options._fields):
        raise CentroidsimError(f"there is no option {name!r}; there are {listing(Options._fields)}")
    size = None if chunk_size is None else check_count("chunk_size", chunk_size)
    return _chunks(source, Options(**options).checked(), size)


def _chunks(source: Source, options: Options, size: int | None) -> Iterator[Dataset]:
    with open_table(source, options) as table:
        for chunk in table.chunks(size):
            chunk.X = list(map(list, chunk.X))
            yield chunk
