"""What commands take in: files, vectors and metrics."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from io import TextIOWrapper
from typing import Any, TextIO

from ..data.dataset import Dataset
from ..errors import CentroidsimError, CsvError, brief, counted, listing
from ..metrics import is_builtin_name, register_metric
from ..reading.convert import clean_text
from ..reading.notation import to_number
from ..reading.plan import infer_plan
from ..reading.records import opened
from ..reading.table import Table, open_table
from .arguments import reading_options, split_commas
from .terminal import remark


@contextmanager
def open_file(name: str, encoding: str, errors: str = "strict") -> Iterator[TextIO]:
    """A FILE argument as text. Any CsvError from it is given that name."""
    try:
        if name == "-" and hasattr(sys.stdin, "buffer"):
            stream = TextIOWrapper(sys.stdin.buffer, encoding, errors, newline="")
            try:
                yield stream
            finally:
                stream.detach()
        elif name == "-":
            yield sys.stdin
        elif name.startswith("sample:"):
            from ..samples import open_sample

            yield open_sample(name.removeprefix("sample:"))
        else:
            with opened(name, encoding) as file:
                file.reconfigure(errors=errors)  # type: ignore[attr-defined]
                yield file
    except CsvError as error:
        error.path = _called(name)
        raise


@contextmanager
def open_data(
    args: Namespace, labelled: bool = True, name: str | None = None, like: Table | None = None
) -> Iterator[Table]:
    """The table in FILE, or in `name`, saying what was understood of it."""
    name, options = name or args.file, reading_options(args).checked()
    planner = partial(infer_plan, labelled=labelled, like=like.plan if like else None)
    with open_file(name, options.encoding) as file, open_table(file, options, planner) as table:
        if labelled and table.plan.roles.label.column is None:
            raise CentroidsimError("this command needs a label; name its column with label=")
        yield table
    remark(f"{_called(name)}: {counted(table.rows_read, 'row')}; {'; '.join(table.plan.notes)}")


def read_data(args: Namespace, labelled: bool = True) -> tuple[Dataset, Table]:
    """All the rows of FILE."""
    with open_data(args, labelled) as table:
        return table.read(), table


def parse_vector(text: str, table: Table) -> list[Any]:
    """A VECTOR argument. With semicolons between its values, it may have decimal commas."""
    schema = table.plan.schema
    cells = text.split(";") if ";" in text else split_commas(text)
    called = f"the vector {brief(text.strip())}"
    if len(cells) != len(schema.features):
        raise CentroidsimError(
            f"{called} has {counted(len(cells), 'value')}, but the file has "
            f"{counted(len(schema.features), 'feature')}, "
            f"the columns {listing(map(schema.key, schema.features))}"
            + "".join(f"; {note}" for note in table.plan.notes if note.startswith("left out"))
        )
    values: list[Any] = []
    for cell, at in zip(cells, schema.features):
        is_text = at in schema.text
        values.append(clean_text(cell, ()) if is_text else to_number(cell.replace(",", "."), "."))
        if values[-1] is None:
            raise CentroidsimError(
                f"{called} has {brief(cell)} for column {brief(schema.key(at))}, "
                f"which needs {'a category' if is_text else 'a finite number'}"
            )
    return values


def metric_name(given: str | None, default: str = "euclidean") -> str:
    """The name for a --metric. A `module:function` is imported, and registered under that name."""
    if given is None:
        return default
    if ":" in given and not is_builtin_name(given):
        module, _, attribute = given.partition(":")
        sys.path.append(os.getcwd())
        try:
            function = getattr(import_module(module), attribute)
        except Exception as problem:
            raise CentroidsimError(f"cannot load the metric {brief(given)}: {problem}") from None
        finally:
            sys.path.remove(os.getcwd())
        register_metric(given, _SafeMetric(function) if _is_foreign(function) else function)
    return given


def refuse_overwriting(output: str | None, source: str) -> None:
    """Stop before a result would replace the file that it came from."""
    if (
        output
        and os.path.exists(output)
        and os.path.exists(source)
        and os.path.samefile(output, source)
    ):
        raise CentroidsimError(f"{output} is the input file; choose another name for the output")


def _called(name: str) -> str:
    return "standard input" if name == "-" else name


def _is_foreign(function: Any) -> bool:
    return callable(function) and not str(getattr(function, "__module__", "")).startswith(
        "centroidsim."
    )


class _SafeMetric:
    """A user's metric whose failure is one message and not a traceback."""

    def __init__(self, function: Any) -> None:
        self._function = function
        self.symmetric = getattr(function, "symmetric", False)
        self.center = getattr(function, "center", "mean")

    def __call__(self, a: Any, b: Any) -> Any:
        try:
            return self._function(a, b)
        except Exception as problem:
            raise CentroidsimError(
                f"the metric failed on {brief(a)} and {brief(b)}: {problem!r}"
            ) from None
