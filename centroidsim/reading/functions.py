"""The functions that read a file: `read_csv`, `iter_csv`, and those for particular jobs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from ..averages import present
from ..data.dataset import Dataset
from ..data.schema import Schema
from ..data.target import AMOUNTS
from ..errors import CentroidsimError, CsvError, check_count
from .matching import match_plan, with_label
from .options import Options, options_from
from .plan import Plan, fixed_plan, infer_plan
from .sources import Source, Text
from .table import open_table

_CELLS_IN_CHUNK = 16_000


def read_csv(
    source: Source | Sequence[Source],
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
    missing: str = "keep",
    bad_rows: str = "error",
    case: str | None = None,
    task: str = "classes",
    names: str | int | None = None,
    label_by_file: bool = False,
    date_order: str | None = None,
    group: str | int | None = "auto",
    text: Iterable[str | int] = (),
) -> Dataset:
    """Read a table from a path, an open text file or several. Columns are given by name or index.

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
    size = None if chunk_size is None else check_count("chunk_size", chunk_size)
    return _chunks(source, options_from(options), size)


def read_rows(source: Source, keep_cells: bool = False, **options: Any) -> Dataset:
    """`read_csv` for a job that needs no label, so that doubt about the label means none."""
    with open_table(source, options_from(options), partial(infer_plan, labelled=False)) as table:
        table.keeps_cells = keep_cells
        return table.read()


def read_queries(source: Source, table: Dataset, whole: Dataset, **options: Any) -> Dataset:
    """Rows to compare with a table from a file. They may have only some of its columns.

    Under a header they may also have the text that `whole` has beside those.
    """
    trained = whole.source if whole.feature_names else table.source
    assert trained

    def planner(text: Text, options: Options) -> Plan:
        plan = match_plan(text, options, trained, may_lack=True)
        return plan._replace(schema=plan.schema._replace(label=None))

    with open_table(source, options_from(options), planner) as queries:
        return queries.read().replace(feature_names=trained.feature_names())


def plan_like(
    trained: Schema | None,
    categories: Mapping[int, Iterable[str]],
    classes: Iterable[str],
    amounts: bool,
) -> Callable[[Text, Options], Plan]:
    """The planner for a file with the columns, and the spellings, of an earlier one."""
    if trained is None:
        raise CentroidsimError(
            "the earlier rows did not come from a file, so no file can be matched to them"
        )

    def planner(text: Text, options: Options) -> Plan:
        plan = with_label(match_plan(text, options, trained), options)
        return plan._replace(known_categories=categories, known_labels=classes, amounts=amounts)

    return planner


def read_like(source: Source, training: Dataset, **options: Any) -> Dataset:
    """`read_csv` for a file that must have the columns of an earlier one, read as `training`."""
    known = {at: set(present(row[at] for row in training.X)) for at in training.text_columns()}
    amounts = training.task == AMOUNTS
    planner = plan_like(
        training.source, known, set(present(() if amounts else training.y or ())), amounts
    )
    with open_table(source, options_from({**options, "task": "classes"}), planner) as table:
        return table.read().replace(feature_names=training.feature_names)


def read_plain(source: Source) -> Iterator[Dataset]:
    """The chunks of a file whose every line is some numbers and then a label."""
    try:
        with open_table(source, Options(missing="error", case="keep"), fixed_plan) as table:
            yield from table.chunks()
    except CsvError as error:
        if error.line:
            error.remedy = "each line must be numbers and then a label"
        raise


def _chunks(source: Source, options: Options, size: int | None) -> Iterator[Dataset]:
    with open_table(source, options) as table:
        size = size or max(256, _CELLS_IN_CHUNK // len(table.schema.features))
        waiting = None
        for chunk in table.chunks():
            if waiting:
                waiting.extend(chunk)
            else:
                waiting = chunk.share(range(len(chunk)))
            # The last chunk waits until the end is known, so that it can carry the final notes.
            ready = (len(waiting) - 1) // size * size
            if ready:
                yield from (waiting[at : at + size] for at in range(0, ready, size))
                waiting = waiting.share(range(ready, len(waiting)))
        assert waiting
        yield waiting.replace(notes=table.notes)[:]
