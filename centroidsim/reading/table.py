"""One file being read: decide on its first rows, then hand out the rest in constant memory."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, compress
from typing import Any

from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.schema import Schema
from ..errors import CsvError, DataWarning, brief, counted
from ..support.progress import note, report
from .classes import Classes, says_totals
from .convert import Converter, Gap, UnclearNumber
from .infer.profiles import EMPTY
from .infer.roles import Roles
from .notation import is_number
from .options import Options
from .plan import Plan, infer_plan
from .records import Records, is_blank
from .sources import Source, Text, open_text

_CELLS_IN_CHUNK = 16_000


@contextmanager
def open_table(
    source: Source, options: Options, planner: Callable[[Text, Options], Plan] = infer_plan
) -> Iterator[Table]:
    """A Table for a path or a text file. What was understood of it becomes a note."""
    options = options.checked()
    with open_text(source, options.encoding) as text:
        table = Table(planner(text, options), options)
        yield table
        note(f"{text.name}: {counted(table.rows_read, 'row')}; {'; '.join(table.plan.notes)}")


class Table:
    """`plan` is what was understood. `chunks` can be run once."""

    def __init__(self, plan: Plan, options: Options) -> None:
        self.plan, self._options = plan, options
        self._converter = Converter(plan.schema)
        self.notes = list(plan.notes)
        self.rows_read = 0
        self._label = label = plan.schema.label
        by_position = bool(plan.roles and plan.roles.label.by_position)
        self._classes = Classes(plan.schema.key(label or 0), by_position, options)
        self._lost: dict[bool, tuple[int, CsvError]] = {}

    @property
    def schema(self) -> Schema:
        """The plan's schema, with the decimal mark if later rows have settled it."""
        return self._converter.schema

    def read(self) -> Dataset:
        """All the rows as one Dataset."""
        whole = self._empty()
        for chunk in self.chunks():
            _extend(whole, list(map(list, chunk.X)), chunk.y, chunk.lines)
        whole.notes, whole.source = list(self.notes), self.schema
        return whole

    def chunks(self, size: int | None = None) -> Iterator[Dataset]:
        """Datasets of `size` rows, the last perhaps shorter. Their rows are tuples."""
        size = size or max(256, _CELLS_IN_CHUNK // len(self.plan.schema.features))
        waiting = self._empty()
        for records, is_last in _with_last(self.plan.records):
            _extend(waiting, *self._convert(records, is_last))
            report(f"reading: {self.rows_read:,} rows")
            # The last chunk waits until the end is known, so that it can carry the final notes.
            ready = (len(waiting) - 1) // size * size
            if ready > 0:
                yield from (self._part(waiting, at, at + size) for at in range(0, ready, size))
                waiting = self._part(waiting, ready, len(waiting))
        self._finish()
        yield self._part(waiting, 0, len(waiting))

    def _convert(self, records: Records, is_last: bool) -> tuple[list[Any], Any, Sequence[int]]:
        rows, lines = records
        raw, features, faults = self._converter.convert(rows)
        if is_last and self.plan.roles:
            self._mark_totals(rows, faults)
        labels = (
            None if self._label is None else self._classes.read(raw[self._label], lines, faults)
        )
        if self.plan.roles:
            self._check_guesses(self.plan.roles, raw, lines, faults)
        values = list(zip(*features))
        if faults:
            keep = [True] * len(rows)
            for row, fault in sorted(faults.items()):
                keep[row] = not is_blank(rows[row]) and self._keeps(fault, lines[row])
            values, lines = list(compress(values, keep)), list(compress(lines, keep))
            labels = labels and list(compress(labels, keep))
        self.rows_read += len(values)
        return values, labels, lines

    def _keeps(self, fault: CsvError, line: int) -> bool:
        """Whether to keep a row with a fault. Raises the fault unless the options allow for it."""
        fault.line, is_gap = line, isinstance(fault, Gap)
        policy = self._options.missing if is_gap else self._options.bad_rows
        if isinstance(fault, UnclearNumber) or (is_gap and policy == "error"):
            raise fault
        if policy == "error":
            fault.add_remedy('to leave out such rows, say {bad_rows="skip"}')
            if line == self.plan.possible_header:
                fault.add_remedy("if this one is a header or a title, set {header}")
            raise fault
        if policy != "keep":
            count, first = self._lost.get(is_gap, (0, fault))
            self._lost[is_gap] = count + 1, first
        return policy == "keep"

    def _mark_totals(self, rows: Sequence[list[str]], faults: dict[int, CsvError]) -> None:
        last = rows[-1]
        heading = next((at for at, cell in enumerate(last) if cell.strip()), 0)
        for at in {heading, heading if self._label is None else self._label}:
            if at >= min(len(last), self.plan.schema.width) or not says_totals(last[at]):
                continue
            earlier = chain(self.plan.columns[at].cells, (row[at] for row in rows[:-1] if row[at:]))
            seen = last[at] in self._classes or last[at].strip() in map(str.strip, earlier)
            if not seen and self.rows_read + len(rows) > 1:
                problem = f"the last row, {brief(last[at].strip())}, is a totals row and not data"
                faults[len(rows) - 1] = CsvError(problem, column=self.schema.key(at))

    def _check_guesses(
        self,
        roles: Roles,
        raw: list[Sequence[str]],
        lines: Sequence[int],
        faults: dict[int, CsvError],
    ) -> None:
        """Stop if a column that was passed over on the first rows turns out to matter."""
        for column in chain(pick(self.plan.columns, roles.empty), roles.label.must_stay_constant):
            new = {cell for cell in set(raw[column.at]) if cell.strip() not in ("", *column.tally)}
            if column.kind == EMPTY:
                new = {c for c in new if is_number(c) and c.strip() not in self._options.na_values}
                was, remedy = "was empty in the first rows", "name it in {features} or {ignore}"
            else:
                was, remedy = "had one value in the first rows, and may be the label", "set {label}"
            for row, cell in enumerate(raw[column.at] if new else ()):
                if cell in new and (row not in faults or isinstance(faults[row], Gap)):
                    problem = f"found {brief(cell)}, but this column {was}"
                    raise CsvError(problem, remedy, line=lines[row], column=column.key)

    def _finish(self) -> None:
        remarks = []
        for is_gap, (count, fault) in self._lost.items():
            action = "dropped {} with a gap" if is_gap else "skipped {} that could not be read"
            first = CsvError(fault.problem, line=fault.line, column=fault.column)
            remarks.append(
                DataWarning(f"{action.format(counted(count, 'row'))}; the first is {first}")
            )
        if not self.rows_read:
            raise CsvError("; ".join(["there are no data rows", *map(str, remarks)]))
        if self.plan.roles and self.plan.roles.label.must_vary and len(self._classes) == 1:
            problem = "this column was taken for the label, but has only one value"
            raise CsvError(problem, "set {label}", column=self.schema.key(self._label or 0))
        for label, line in self._classes.like_gaps:
            problem = f"the label {label!r} (line {line}) is taken as a class"
            remarks.append(DataWarning(problem, "if it marks a gap, list it in {na_values}"))
        self.notes += map(str, remarks)
        for remark in remarks:
            warnings.warn(remark, stacklevel=5)

    def _empty(self) -> Dataset:
        schema, label = self.schema, self._label
        return Dataset.trusted(
            [],
            y=None if label is None else [],
            lines=[],
            feature_names=schema.names and schema.feature_names(),
            label_name=(schema.names and label is not None and schema.names[label]) or None,
            notes=list(self.notes),
            source=schema,
            in_time_order=bool(self.plan.roles and self.plan.roles.has_timestamp),
        )

    def _part(self, data: Dataset, start: int, stop: int) -> Dataset:
        part, rows = self._empty(), slice(start, stop)
        _extend(part, data.X[rows], data.y and data.y[rows], data.lines and data.lines[rows])
        return part


def _extend(data: Any, rows: list[Any], labels: Any, lines: Any) -> None:
    data.X += rows
    data.lines += lines
    if labels:
        data.y += labels


def _with_last(batches: Iterator[Records]) -> Iterator[tuple[Records, bool]]:
    """Each batch without its blank last rows, and whether it ends the file."""
    held = None
    for batch in batches:
        size = len(batch.rows)
        while size and is_blank(batch.rows[size - 1]):
            size -= 1
        if size:
            if held:
                yield held, False
            held = batch if size == len(batch.rows) else batch.part(0, size)
    if held:
        yield held, True
