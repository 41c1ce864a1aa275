"""New rows for a fitted model, as they come. No row can stop the reading."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..data.columns import loose_name, pick
from ..data.notation import is_number
from ..data.schema import Schema
from ..errors import CsvError
from .convert import Converter
from .matching import by_name, by_width, match_plan, names_features, suits
from .options import Options
from .records import Broken, PlainRows, filled_width, is_blank
from .sources import Text


class NewRows(NamedTuple):
    """Some rows, by column: their cells as written, and their features. `faults` is by row.

    `written` has the features again, with any units still beside their numbers.
    """

    names: list[str]
    cells: list[Sequence[str]]
    features: list[list[Any]]
    faults: dict[int, CsvError]
    written: list[Sequence[Any]]


class Feed:
    """Follows a file through any later header, as a logger writes one after it restarts.

    `absent` has the places of the features that the file lacks.
    """

    def __init__(
        self, text: Text, options: Options, trained: Schema, known: Mapping[int, Iterable[str]]
    ) -> None:
        self._trained, self._known, self._live = trained, known, text.live
        self._plan = match_plan(text, options, trained, may_lack=True)
        self._converter = Converter(self._plan.schema, trained, known)
        self.schema = schema = self._plan.schema
        self._names = [str(schema.key(at)) for at in range(schema.width)]
        self._lacks_a_column = self._has_changed = False
        self._rows_read = 0
        self.absent = [n for n, at in enumerate(schema.features) if at >= schema.width]

    def __iter__(self) -> Iterator[NewRows]:
        for batch in self._plan.records:
            rows = batch.rows
            if not (isinstance(rows, PlainRows) and rows.width == self._converter.schema.width > 1):
                # Bare separators are a row of gaps, but an empty line is no row.
                rows = [row for row in rows if len(row) > 1 or not is_blank(row)]
            while rows:
                cells, features, faults = self._converter.convert(rows)
                schema = self._converter.schema
                written = [
                    [x if x is None else cell.strip() for x, cell in zip(found, cells[at])]
                    if at in schema.units and at < schema.width
                    else found
                    for at, found in zip(schema.features, features)
                ]
                if faults or self._has_changed:
                    cells = list(zip(*self._as_written(rows)))
                count = self._follow_header(rows, faults)
                if count:
                    faults = {at: fault for at, fault in faults.items() if at < count}
                    yield NewRows(
                        self._names,
                        [c[:count] for c in cells],
                        [f[:count] for f in features],
                        faults,
                        [column[:count] for column in written],
                    )
                self._rows_read += count - len(faults)
                rows = rows[count:]
        for warning in self._converter.second_units():
            warnings.warn(warning, stacklevel=3)

    def _follow_header(self, rows: Sequence[list[str]], faults: dict[int, CsvError]) -> int:
        """How many rows come before the columns change, the header that changes them included."""
        schema, lacked = self._converter.schema, self._lacks_a_column
        suspects = sorted(faults)
        if lacked:
            lost = CsvError("a header moved the columns, and lacks one that the model needs")
            faults.update(dict.fromkeys(range(len(rows)), lost))
        for at in suspects:
            row = rows[at]
            # A live stream may open with a cut line, so two rows must agree on a short width.
            if self._live and self._rows_read == 1 and at == 0 and suits(row, self._trained):
                wider = by_width(row, self._trained)
                if wider and wider.width > schema.width:
                    self._switch_to(wider)
                    return 0
            if not self._is_header(row):
                continue
            try:
                new = by_name(
                    [cell.strip() for cell in row[: filled_width(row)]],
                    self._trained,
                    bool(self.absent),
                )
            except CsvError as error:
                self._lacks_a_column, faults[at] = True, CsvError(error.problem)
                return at + 1
            if lacked or (new.width, new.features) != (schema.width, schema.features):
                self._switch_to(new)
                faults[at] = CsvError("this is a new header, which the rows below it follow")
                return at + 1
        return len(rows)

    def _is_header(self, row: list[str]) -> bool:
        """Whether a row names all of the features, or names one in another place."""
        schema = self._converter.schema
        if not self._trained.names or any(map(is_number, row)):
            return names_features(row, self._trained)
        places = dict(zip(map(loose_name, self._trained.feature_names()), schema.features))
        moved = any(places.get(loose_name(cell), at) != at for at, cell in enumerate(row))
        return (moved and len(row) >= schema.width) or names_features(row, self._trained)

    def _switch_to(self, new: Schema) -> None:
        old, self._has_changed = self._converter.schema, True
        new = new._replace(delimiter=old.delimiter, decimal=old.decimal, na_values=old.na_values)
        self._converter, self._lacks_a_column = Converter(new, self._trained, self._known), False

    def _as_written(self, rows: Sequence[list[str]]) -> list[list[str]]:
        """Each row's cells under the first header. Surplus cells are joined into the last one."""
        schema, width = self._converter.schema, len(self._names)
        now, first = list(map(loose_name, schema.names or ())), list(map(loose_name, self._names))
        order = (
            list(map(now.index, first)) if now != first and sorted(now) == sorted(first) else None
        )
        cells = list(rows[:])
        for at, row in enumerate(cells):
            if len(row) != width:
                row = [row.text] if isinstance(row, Broken) else row
                rest = schema.delimiter.join(row[width - 1 : max(width, filled_width(row))])
                cells[at] = [*(row + [""] * width)[: width - 1], rest]
        return [pick(row, order) for row in cells] if order else cells
