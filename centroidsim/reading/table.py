"""One file being read: decide on its first rows, then hand out the rest in constant memory."""

import os
import re
import warnings
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, compress, repeat
from operator import is_
from typing import Any

from ..data.columns import pick
from ..data.dataset import Dataset, Extra
from ..data.notation import is_number, plain_text
from ..data.sampling import Sample
from ..data.schema import NAMES, Schema
from ..data.target import AMOUNTS, CLASSES
from ..errors import CsvError, DataWarning, brief, counted
from ..support.progress import note, report
from .classes import CASE_REMEDY, Classes, says_totals
from .convert import Converter, Texts, gap_fault, texts_for
from .infer.label_choice import LabelChoice
from .infer.markers import probable_marker
from .infer.profiles import EMPTY
from .infer.roles import Roles
from .losses import BadRow, Losses
from .matching import match_plan, with_label
from .options import FEW, Options
from .plan import Plan, infer_plan
from .records import Records, is_blank
from .sources import Source, Text, open_text, source_list

_CELLS_IN_SAMPLE = 20_000


@contextmanager
def open_table(
    sources: Source | Sequence[Source],
    options: Options,
    planner: Callable[[Text, Options], Plan] = infer_plan,
) -> Iterator[Table]:
    """A Table for a path or a text file, or for several. What was understood becomes a note."""
    options, (source, *more) = options.checked(), source_list(sources)
    with open_text(source, options.encoding) as text:
        try:
            plan = planner(text, text.settled(options))
        except CsvError as error:
            if more and "label" in error.options:
                error.add_remedy("if each file is one class, say {label_by_file=True}")
            raise
        table = Table(plan, options, text.name, more)
        yield table
        table.announce()


class Table:
    """`plan` is what was understood. `chunks` can be run once.

    If the job `uses_extras`, a bad cell among the dates, durations or lists makes a bad row.
    """

    def __init__(
        self, plan: Plan, options: Options, name: str | None, more_files: Sequence[Source]
    ) -> None:
        self.plan, self._options, self._name = plan, options, name
        self.notes = list(plan.notes)
        self.rows_read = 0
        self.keeps_cells = False
        self.uses_extras = False
        self._more_files = more_files
        self._file_label = _label_of_file(name) if options.label_by_file else None
        self._sample = Sample(max(50, _CELLS_IN_SAMPLE // max(10, len(plan.schema.features))))
        self._rows_seen = 0
        self._converter = Converter(plan.schema, plan.trained, plan.known_categories, options.case)
        self._roles = roles = plan.roles or Roles([], [], LabelChoice(None))
        key = plan.schema.key(plan.schema.label or 0)
        self._classes = Classes(key, roles.label.by_position, options, plan.known_labels)
        self._texts = {at: texts_for(plan.schema, at, (), options.case) for at in plan.extras}
        self._groups, self._file_name = Texts(plan.schema.na_values), name
        self._losses = Losses(options, plan.possible_header)

    @property
    def schema(self) -> Schema:
        """The plan's schema, with the decimal mark if later rows have settled it."""
        return self._converter.schema

    @property
    def has_label(self) -> bool:
        """Whether the rows have labels, from a column or from the files' names."""
        return self.schema.label is not None or self._options.label_by_file

    @property
    def sample(self) -> Dataset:
        """Up to 2,000 of the rows read so far, drawn at random."""
        return self._sample.data.replace(source=self.schema)

    def announce(self) -> None:
        """Say, once, what was read."""
        if self._name:
            note(f"{self._name}: {counted(self.rows_read, 'row')}; {'; '.join(self.plan.notes)}")
        self._name = None

    def read(self) -> Dataset:
        """All the rows as one Dataset."""
        return self.joined(self.chunks())

    def joined(self, chunks: Iterator[Dataset]) -> Dataset:
        """These chunks as one Dataset."""
        chunks = (chunk.replace(X=list(map(list, chunk.X))) for chunk in chunks)
        whole = next(chunks)
        whole = whole.share(range(len(whole)))
        for chunk in chunks:
            whole.extend(chunk)
        return whole.replace(notes=list(self.notes), source=self.schema)

    def chunks(self, extras: bool = True) -> Iterator[Dataset]:
        """The rows, as tuples, a block at a time. `extras` are their names and categories.

        The rows of any other files follow, with their columns matched to this file's.
        """
        first = None
        batches = _with_last(self.plan.records)
        for records, is_last in batches:
            try:
                chunk = self._convert(records, is_last, extras)
            except BadRow as error:
                error.add_others(self._faults_in(batch) for batch, _ in batches)
                raise
            first = first or chunk
            yield from self._counted(chunk)
        self._finish()
        for source in self._more_files:
            assert first
            for chunk in self._chunks_of(source, first, extras):
                yield from self._counted(chunk)

    def _counted(self, chunk: Dataset) -> Iterator[Dataset]:
        self._sample.add(chunk)
        self.rows_read += len(chunk)
        report(f"reading: {self.rows_read:,} rows")
        if chunk.X:
            yield chunk

    def _chunks_of(self, source: Source, first: Dataset, extras: bool) -> Iterator[Dataset]:
        """Another file's rows, in the shape of this file's `first` chunk."""
        ours, beside = self.schema, [extra.position for extra in first.extras]
        optional = [extra.title for extra in first.extras if extra.kind == NAMES]
        whole = ours.with_features(
            sorted(ours.features + beside) if beside else ours.features, beside
        )

        def planner(text: Text, options: Options) -> Plan:
            plan = with_label(match_plan(text, options, whole, bool(optional)), options)
            for title, at in zip(whole.feature_names(), plan.schema.features):
                if at >= plan.schema.width and title not in optional:
                    raise CsvError(
                        f"the first file's columns are needed, but there is no {brief(title)}"
                    )
            moved = dict(zip(whole.features, plan.schema.features)).__getitem__
            schema = plan.schema.with_features(list(map(moved, ours.features)))
            return plan._replace(
                schema=schema, amounts=self.plan.amounts, extras=list(map(moved, beside))
            )

        self.announce()
        with open_table(source, self._options, planner) as other:
            other._classes, other._texts = (
                self._classes,
                dict(zip(other._texts, self._texts.values())),
            )
            other.uses_extras = self.uses_extras
            for chunk in other.chunks(extras):
                count = len(chunk)
                yield first.replace(
                    X=chunk.X,
                    y=chunk.y,
                    lines=chunk.lines,
                    names=first.names and [None] * count,
                    groups=first.groups and (chunk.groups or [None] * count),
                    row_numbers=[self._rows_seen + n for n in chunk.row_numbers or ()],
                    extras=[a._replace(cells=b.cells) for a, b in zip(first.extras, chunk.extras)],
                )
            self._rows_seen += other._rows_seen

    def _faults_in(self, records: Records) -> list[CsvError]:
        """The bad rows of a batch that will not be used."""
        raw, _, faults = self._converter.convert(records.rows)
        if self.plan.amounts and self.schema.label is not None:
            self._converter.numbers(raw[self.schema.label], self.schema.label, faults)
        for row, fault in faults.items():
            fault.line = records.lines[row]
        return [faults[row] for row in sorted(faults) if not is_blank(records.rows[row])]

    def _convert(self, records: Records, is_last: bool, extras: bool) -> Dataset:
        rows, lines = records
        raw, features, faults = self._converter.convert(rows)
        for at in self.schema.kinds if self.uses_extras else ():
            if at < len(raw):
                self._converter.check_kind(raw[at], at, faults)
        if is_last and self.plan.roles:
            self._mark_totals(rows, faults)
        label = self.schema.label
        labels: list[Any] | None = None
        if label is not None and self.plan.amounts:
            labels = self._converter.numbers(raw[label], label, faults)
        elif label is not None:
            labels = self._classes.read(raw[label], lines, faults)
        elif self._file_label:
            labels = [self._file_label] * len(rows)
        self._check_guesses(raw, lines, faults)
        chunk = self._dataset(list(zip(*features)), labels, lines, raw, extras)
        blank = {row for row in _maybe_blank(raw, faults) if is_blank(rows[row])}
        columns = list(zip(self.schema.features, features)) * (self._options.missing != "keep")
        if label is not None and labels and not all(labels):
            columns.append((label, labels))
        for at, values in columns:
            for row in compress(range(len(rows)), map(is_, values, repeat(None))):
                faults.setdefault(row, gap_fault(raw[at][row], self.schema.key(at)))
        numbered = (
            [row for row in range(len(rows)) if row not in blank] if blank else range(len(rows))
        )
        chunk = chunk.share(numbered) if blank else chunk
        chunk.row_numbers = range(self._rows_seen, self._rows_seen + len(chunk))
        self._rows_seen += len(chunk)
        lost = self._losses.judge({r: faults[r] for r in faults.keys() - blank}, lines)
        return (
            chunk.share([n for n, row in enumerate(numbered) if row not in lost]) if lost else chunk
        )

    def _dataset(
        self, X: list[Any], y: Any, lines: Sequence[int], raw: list[Sequence[str]], extras: bool
    ) -> Dataset:
        schema, roles = self.schema, self._roles
        data = Dataset.trusted(
            X,
            y=y,
            lines=lines,
            feature_names=schema.names and schema.feature_names(),
            label_name=(schema.names and schema.label is not None and schema.names[schema.label])
            or None,
            notes=list(self.notes),
            source=schema,
            in_time_order=bool(roles.time_order),
            newest_first=roles.time_order < 0,
            names_are_ids=roles.names_are_ids,
            task=AMOUNTS
            if self.plan.amounts
            else CLASSES
            if self._options.task == "auto" or self._file_label
            else None,
        )
        if schema.group is not None:
            data.groups = self._groups.of(raw[schema.group])
        elif self._file_label or self._options.group is None:
            data.groups = [self._options.group and self._file_name] * len(X)
        if extras and self.keeps_cells:
            data.cells = list(zip(*raw))
        if extras and roles.name is not None:
            data.names = [plain_text(cell) or None for cell in raw[roles.name]]
        if extras:
            data.extras = [
                Extra(
                    bisect_left(schema.features, at),
                    at,
                    str(schema.key(at)),
                    schema.kinds.get(at),
                    texts.of(raw[at]) if at < len(raw) else [None] * len(X),
                )
                for at, texts in self._texts.items()
            ]
        return data

    def _mark_totals(self, rows: Sequence[list[str]], faults: dict[int, CsvError]) -> None:
        last, label = rows[-1], self.schema.label
        heading = next((at for at, cell in enumerate(last) if cell.strip()), 0)
        for at in {heading, heading if label is None else label}:
            if at >= min(len(last), self.schema.width) or not says_totals(last[at]):
                continue
            earlier = chain(self.plan.columns[at].cells, (row[at] for row in rows[:-1] if row[at:]))
            seen = last[at] in self._classes or last[at].strip() in map(str.strip, earlier)
            if not seen and self.rows_read + len(rows) > 1:
                problem = f"the last row, {brief(last[at].strip())}, is a totals row and not data"
                faults[len(rows) - 1] = CsvError(problem, column=self.schema.key(at))

    def _check_guesses(
        self, raw: list[Sequence[str]], lines: Sequence[int], faults: dict[int, CsvError]
    ) -> None:
        """Stop if a column that was passed over on the first rows turns out to matter."""
        roles = self._roles
        for column in chain(pick(self.plan.columns, roles.empty), roles.label.must_stay_constant):
            new = {cell for cell in set(raw[column.at]) if cell.strip() not in ("", *column.tally)}
            if column.kind == EMPTY:
                new = {c for c in new if is_number(c) and c.strip() not in self._options.na_values}
                was, remedy = "was empty in the first rows", "name it in {features} or {ignore}"
            else:
                was, remedy = "had one value in the first rows, and may be the label", "set {label}"
            for row, cell in enumerate(raw[column.at] if new else ()):
                if cell in new and row not in faults:
                    problem = f"found {brief(cell)}, but this column {was}"
                    raise CsvError(problem, remedy, line=lines[row], column=column.key)

    def _finish(self) -> None:
        schema, remarks = self.schema, self._losses.warnings()
        if not self.rows_read:
            raise CsvError("; ".join(["there are no data rows", *map(str, remarks)]))
        has_classes = schema.label is not None and not self.plan.amounts
        if has_classes and self._options.task == "auto" and len(self._classes) > FEW:
            self._classes.refuse_amounts(schema.decimal)
        if has_classes and len(self._classes) == self._roles.label.must_vary:
            has = "only one value" if len(self._classes) else "no values"
            problem = f"this column was taken for the label, but has {has}"
            raise CsvError(problem, "set {label}", column=schema.key(schema.label or 0))
        remedy = "if it marks a gap, list it in {na_values}"
        for label, line in self._classes.like_gaps:
            remarks.append(
                DataWarning(f"the label {label!r} (line {line}) is taken as a class", remedy)
            )
        text = set(schema.text)
        for at, column in zip(schema.features, zip(*self.sample)) if self.plan.roles else ():
            marker = None if at in text else probable_marker(column)
            if marker is not None:
                problem = f"{marker:g} recurs far outside the other values"
                remarks.append(DataWarning(problem, remedy, column=schema.key(at)))
        for at, texts in {**self._texts, **self._converter.texts}.items():
            if texts.lookalikes:
                problem = "{} and {} are taken as two categories".format(
                    *map(brief, texts.lookalikes)
                )
                remarks.append(DataWarning(problem, CASE_REMEDY, column=schema.key(at)))
        remarks += self._converter.second_units(self.rows_read)
        self.notes += map(str, remarks)
        for remark in remarks:
            warnings.warn(remark, stacklevel=5)


def _label_of_file(name: str | None) -> str:
    """A file's name up to the first dot, less a number at its end."""
    stem = os.path.basename(name or "").partition(".")[0]
    if not stem:
        raise CsvError("the file has no name to give its class", "leave out {label_by_file}")
    return re.sub(r"(?<=[^\d\s_(-])[\s_(-]*\d+\)?$", "", stem)


def _maybe_blank(raw: list[Sequence[str]], faults: dict[int, CsvError]) -> Iterable[int]:
    """The rows that may hold nothing but separators."""
    if all(map(str.strip, raw[-1])):
        return faults
    firsts, lasts = raw[0], raw[-1]
    return [
        *faults,
        *(n for n, cell in enumerate(lasts) if not cell.strip() and not firsts[n].strip()),
    ]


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
