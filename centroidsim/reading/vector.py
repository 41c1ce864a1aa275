"""One row typed by hand, such as `5.1,3.4,1.5,0.2`."""

import csv
from collections.abc import Sequence
from io import StringIO
from typing import Any

from ..data.columns import Columns, locate
from ..data.schema import WORDY_KINDS, Schema
from ..errors import CentroidsimError, brief, counted, listing
from .convert import Converter
from .sources import Stream


def cells_of_vector(text: str, schema: Schema, notes: Sequence[str] = ()) -> list[str]:
    """A cell for each feature.

    It may name its columns, as `mass=4500,island=Biscoe` does, and the others are then gaps.
    With semicolons between its values, it may have decimal commas. The numbers alone will do,
    and the categories are then gaps. So will the file's whole row, less its label.
    `notes` help to explain a wrong count.
    """
    delimiter, count = ";" if ";" in text else ",", len(schema.features)
    if count == 1 and schema.kinds.get(schema.features[0]) in WORDY_KINDS:
        name, _, rest = text.partition("=")
        return [rest if name == schema.feature_names()[0] else text]
    cells = split_cells(text, delimiter)
    called = f"the vector {brief(text.strip())}"
    if all("=" in cell for cell in cells) and cells:
        cells = _in_order_of(cells, schema)
    if len(cells) == schema.width - (schema.label is not None) > count:
        cells = [
            cells[at - (at > (schema.width if schema.label is None else schema.label))]
            for at in schema.features
        ]
    if len(cells) == len(schema.numeric()) < count:
        numbers = iter(cells)
        cells = ["" if at in schema.text else next(numbers) for at in schema.features]
    if len(cells) != count:
        raise CentroidsimError(
            f"{called} has {counted(len(cells), 'value')}, but the file has "
            f"{counted(count, 'feature')}, the columns {listing(map(schema.key, schema.features))}"
            + "".join(f"; {note}" for note in notes)
        )
    return cells


def parse_vector(text: str, schema: Schema, notes: Sequence[str] = ()) -> list[Any]:
    """A value for each feature, read by the rules for a file's cells."""
    row, delimiter = [""] * schema.width, ";" if ";" in text else ","
    for at, cell in zip(schema.features, cells_of_vector(text, schema, notes)):
        row[at] = cell
    _, features, faults = Converter(
        schema._replace(delimiter=delimiter, decimal=None), schema
    ).convert([row])
    for fault in faults.values():
        fault.row = f"the vector {brief(text.strip())}"
        raise fault
    return [column[0] for column in features]


def vector_as_file(text: str, schema: Schema) -> Stream:
    """A file that holds one typed row, under any header that the schema has."""
    file, cells = StringIO(), cells_of_vector(text, schema)
    rows = [schema.feature_names(), cells] if schema.names else [cells]
    csv.writer(file, delimiter=";" if ";" in text else ",").writerows(rows)
    return Stream(StringIO(file.getvalue()), f"the vector {brief(text.strip())}")


def _in_order_of(pairs: list[str], schema: Schema) -> list[str]:
    """The values of `name=value` pairs, one for each feature. Other columns are passed over."""
    names, _, values = zip(*(pair.partition("=") for pair in pairs))
    others = [name for at, name in enumerate(schema.names or ()) if at not in schema.features]
    known = (features := schema.feature_names()) and features + others
    places = locate(names, Columns(len(schema.features) + len(others), known))
    if len(set(places)) < len(places):
        raise CentroidsimError("the vector names a column twice")
    if min(places) >= len(schema.features):
        raise CentroidsimError(f"the vector names none of the features, {listing(features or ())}")
    by_place = dict(zip(places, values))
    return [by_place.get(at, "") for at in range(len(schema.features))]


def split_cells(text: str, delimiter: str = ",") -> list[str]:
    """The items of `a,b,"c,d"`."""
    try:
        cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as problem:
        raise CentroidsimError(f"cannot split {brief(text)} into values: {problem}") from None
    return [cell.strip() for cell in cells]
