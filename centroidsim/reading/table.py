"""One file being read: decide on its first rows, then hand out the rest in constant memory."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, compress
from typing import Any, TextIO

from ..data.dataset import Dataset
from ..errors import CsvError, DataWarning, brief, counted
from ..support.progress import report
from .classes import Classes, says_totals
from .convert import AMBIGUOUS, BAD, GAP, Converter, Fault
from .infer.profiles import EMPTY
from .notation import is_number
from .options import Options
from .plan import Plan, Planner, infer_plan
from .records import Records, Source, is_blank, name_of, opened

_CELLS_IN_CHUNK = 16_000


@contextmanager
def open_table(source: Source, options: Options, planner: Planner = infer_plan) -> Iterator[Table]:
    """A Table for a path or a text file. Any CsvError from it is given the file's name."""
    options = options.checked()
    with opened(source, options.encoding) as file:
        try:
            yield Table(file, options, planner)
        except CsvError as error:
            error.path = error.path or name_of(source)
            raise


class Table:
    """`plan` is what was understood. `chunks` can be run once."""

    def __init__(self, file: TextIO, options: Options, planner: Planner) -> None:
        self._options = options
        self.plan: Plan
        self.plan, self._records = planner(file, options)
        self.converter = Converter(self.plan.schema)
        self.notes = list(self.plan.notes)
        self.rows_read = 0
        label = self.plan.roles.label
        self._label = label.column
        self._classes = Classes(
            label.column.key if label.column else "", label.by_position, options
        )
        self._lost: dict[str, tuple[int, int, Fault]] = {}

    def read(self) -> Dataset:
        """All the rows as one Dataset."""
        whole = self._empty()
        for chunk in self.chunks():
            _extend(whole, list(map(list, chunk.X)), chunk.y, chunk.lines)
        whole.notes = list(self.notes)
        return whole

    def chunks(self, size: int | None = None) -> Iterator[Dataset]:
        """Datasets of `size` rows, the last perhaps shorter. Their rows are tuples."""
        size = size or max(256, _CELLS_IN_CHUNK // len(self.plan.schema.features))
        waiting = self._empty()
        for records, is_last in _with_last(self._records):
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
        raw, features, faults = self.converter.convert(rows)
        if is_last and self.plan.inferred:
            self._mark_totals(rows, faults)
        labels = self._label and self._classes.read(raw[self._label.at], lines, faults)
        self._check_decisions(raw, lines, faults)
        values = list(zip(*features))
        if faults:
            keep = [True] * len(rows)
            for row, fault in sorted(faults.items()):
                keep[row] = not is_blank(rows[row]) and self._keeps(fault, lines[row])
            values, lines = list(compress(values, keep)), list(compress(lines, keep))
            labels = labels and list(compress(labels, keep))
        self.rows_read += len(values)
        return values, labels, lines

    def _keeps(self, fault: Fault, line: int) -> bool:
        """Whether to keep a row with a fault. Raises the fault unless the options allow for it."""
        kind, problem, column = fault
        policy = self._options.missing if kind == GAP else self._options.bad_rows
        if kind == AMBIGUOUS or policy == "error":
            if not self.plan.inferred:
                problem = problem.partition(";")[0] + "; each line must be numbers and then a label"
            elif kind == BAD:
                problem += '. To leave out such rows, say bad_rows="skip"'
                if line == self.plan.first_line and self.plan.may_have_header:
                    problem += "; if this one is a header or a title, set header="
            raise CsvError(problem, line=line, column=column)
        if policy != "keep":
            count, first_line, first = self._lost.get(kind, (0, line, fault))
            self._lost[kind] = count + 1, first_line, first
        return policy == "keep"

    def _mark_totals(self, rows: Sequence[list[str]], faults: dict[int, Fault]) -> None:
        last = rows[-1]
        heading = next((at for at, cell in enumerate(last) if cell.strip()), 0)
        for at in {heading, self._label.at if self._label else heading}:
            if at >= min(len(last), self.plan.schema.width) or not says_totals(last[at]):
                continue
            earlier = chain(self.plan.columns[at].cells, (row[at] for row in rows[:-1] if row[at:]))
            seen = last[at] in self._classes or last[at].strip() in map(str.strip, earlier)
            if not seen and self.rows_read + len(rows) > 1:
                problem = f"the last row, {brief(last[at].strip())}, is a totals row and not data"
                faults[len(rows) - 1] = Fault(BAD, problem, self.plan.schema.key(at))

    def _check_decisions(
        self, raw: list[Sequence[str]], lines: Sequence[int], faults: dict[int, Fault]
    ) -> None:
        """Stop if a column that was passed over on the first rows turns out to matter."""
        roles, columns = self.plan.roles, self.plan.columns
        for column in chain((columns[at] for at in roles.empty), roles.label.must_stay_constant):
            new = {cell for cell in set(raw[column.at]) if cell.strip() not in ("", *column.tally)}
            if column.kind == EMPTY:
                new = {c for c in new if is_number(c) and c.strip() not in self._options.na_values}
                problem = "was empty in the first rows; name it in features= or ignore="
            else:
                problem = "had one value in the first rows, and may be the label; set label="
            for row, cell in enumerate(raw[column.at] if new else ()):
                if cell in new and (row not in faults or faults[row].kind == GAP):
                    problem = f"found {brief(cell)}, but this column {problem}"
                    raise CsvError(problem, line=lines[row], column=column.key)

    def _finish(self) -> None:
        remarks = []
        for kind, (count, line, fault) in self._lost.items():
            action = "dropped {} with a gap" if kind == GAP else "skipped {} that could not be read"
            first = CsvError(fault.problem.split(";")[0], line=line, column=fault.column)
            remarks.append(f"{action.format(counted(count, 'row'))}; the first is {first}")
        if not self.rows_read:
            raise CsvError("; ".join(["there are no data rows", *remarks]))
        if self._label and self.plan.roles.label.must_vary and len(self._classes) == 1:
            problem = "this column was taken for the label, but has only one value; set label="
            raise CsvError(problem, column=self._label.key)
        for label, line in self._classes.like_gaps:
            remarks.append(
                f"the label {label!r} (line {line}) is taken as a class; "
                "if it marks a gap, list it in na_values="
            )
        self.notes += remarks
        for remark in remarks:
            warnings.warn(remark, DataWarning, stacklevel=5)

    def _empty(self) -> Dataset:
        schema, label = self.plan.schema, self._label
        return Dataset.trusted(
            [],
            y=[] if label else None,
            lines=[],
            feature_names=schema.names and schema.feature_names(),
            label_name=(label and label.name) or None,
            notes=list(self.notes),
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
