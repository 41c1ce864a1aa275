"""Cutting a file of raw samples into windows, for fitting and for predicting."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import chain, compress, groupby, repeat
from operator import ge, ne, sub
from typing import Any, cast

from ..averages import present
from ..core.card import Card
from ..data.cells import Row, all_finite
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..data.target import AMOUNTS
from ..errors import CentroidsimError, CsvError, DataWarning, counted
from ..estimators.pipeline import chained, model_of, steps_of
from ..estimators.windowing import WindowFeatures
from ..features.dependence import follows_on
from ..features.windows import OF_SIZE
from ..reading.feed import Feed, NewRows
from ..search.scan import chosen
from ..selection.describing import describe
from ..selection.settings import CENTROID, Settings
from ..support.progress import note, tracked

_WINDOWS_WANTED, _MOST_OVERLAP, _PARTS_OF_ONE = 600, 8, 5
_SAMPLES_IN_A_RUN = 100
_SENSOR = re.compile(r"(?i)(a|g|w|m|acc\w*|gyr\w*|mag\w*)?[ _.-]?[xyz]")


def cut_up(data: Dataset, window: int | str) -> tuple[WindowFeatures, Dataset]:
    """The fitted transformer for a table of samples, and its windows to learn from."""
    if data.text_columns():
        raise CentroidsimError(
            "a window needs samples that are numbers", "name their columns with {features}"
        )
    windows = WindowFeatures(window).for_columns(data.layout, None)
    # An amount that changes from sample to sample does not mark out recordings.
    runs = sum(1 for _ in groupby(data.y or ()))
    windows.ends_with_label = data.task != AMOUNTS or runs * (windows.size or 2) <= len(data)
    lengths = sorted(map(len, _recordings(data, windows))) or [0]
    # A window that slides along starts at any moment, so its parts can show only a rise or a fall.
    if windows.size and lengths[len(lengths) // 2] >= 2 * windows.size:
        windows.parts = 2
    table = windows_in(data, windows, overlaps=True)
    windows.length_ = windows.size or (lengths[0] if lengths[0] == lengths[-1] else None)
    return windows, table


def windows_in(data: Dataset, windows: WindowFeatures, overlaps: bool = False) -> Dataset:
    """A row of features for each window, with its last sample's label, and a group for the folds.

    If there are few, it `overlaps` them, but never across the end of a group.
    """
    size, channels = windows.size, list(zip(*data.X))
    gaps = {row for c in channels if not all_finite(c) for row, x in enumerate(c) if x is None}
    recordings = _recordings(data, windows)
    step = size and (
        min(size, max(1, size // _MOST_OVERLAP, len(data) // _WINDOWS_WANTED)) if overlaps else size
    )
    rows, ends, groups, spoiled = [], [], [], 0
    for part, group in tracked(
        _parts(data, recordings, size if overlaps else None), "measuring, recording"
    ):
        for start in (
            range(part.start, part.stop - size + 1, step) if size and step else [part.start]
        ):
            span = range(start, start + size if size else part.stop)
            kept = [row for row in span if row not in gaps] if gaps else span
            spoiled += len(kept) < len(span)
            if len(kept) == len(span) or (kept and not size):
                rows.append(windows.row_of([chosen(channel, kept) for channel in channels]))
                ends.append(kept[-1])
                groups.append(group)
    longest = max(map(len, recordings), default=0)
    if not rows:
        why = (
            "each has a gap"
            if spoiled
            else f"the longest recording has {counted(longest, 'sample')}"
        )
        raise CentroidsimError(f"there is no full window: {why}", "give a smaller {window}")
    if short_ones := [part for part in recordings if len(part) < (size or 0)]:
        problem = f"left out {counted(len(short_ones), 'recording')} shorter than the window"
        warnings.warn(
            DataWarning(f"{problem}; the first starts at {data.where(short_ones[0][0])}"),
            stacklevel=2,
        )
    if spoiled:
        problem = (
            f"left out {counted(spoiled, 'window')} with a gap"
            if size
            else f"left out {counted(len(gaps), 'sample')} with a gap"
        )
        warnings.warn(
            DataWarning(f"{problem}; the first is at {data.where(min(gaps))}"), stacklevel=2
        )
    return Dataset.trusted(
        list(rows),
        y=data.y and pick(data.y, ends),
        feature_names=windows.get_feature_names_out(),
        label_name=data.label_name,
        groups=groups,
        task=data.task,
    )


def settings_for(windows: WindowFeatures, settings: Settings, is_amounts: bool) -> Settings:
    """Windows of one size are for a board, where centroids are small and can be taught."""
    is_open = settings.learns and not (settings.model or settings.n_neighbors or settings.weights)
    return (
        settings._replace(model=CENTROID)
        if windows.size and is_open and not is_amounts
        else settings
    )


def with_windows(windows: WindowFeatures, model: Any, data: Dataset) -> Any:
    """The pipeline that cuts windows for a model that was fitted on these. Its card now says so."""
    card, titles = cast(Card, model_of(model).card), data.layout.titles()
    what = f"windows of {counted(windows.size, 'sample')}" if windows.size else "whole recordings"
    sizes = [at for at, title in enumerate(titles) if title.rpartition(": ")[2] in OF_SIZE]
    describe(model, data, card._replace(description=f"{card.description}, on {what}"), sizes)
    return chained([windows, *steps_of(model)])


def suggest_windows(data: Dataset) -> None:
    """Say so if a table looks like a sensor's samples, in long runs of one class."""
    runs = sum(1 for _ in groupby(data.y or ()))
    if (
        not runs
        or len(data) < _SAMPLES_IN_A_RUN * runs
        or data.text_columns()
        or len(data.X[0]) > 12
    ):
        return
    first = data.share(range(min(len(data), 2000)))
    is_named = sum(bool(_SENSOR.fullmatch(title)) for title in data.layout.titles()) > 2
    if is_named or follows_on(first):
        note(
            "hint: these rows look like raw samples, and each is judged alone",
            "to learn from stretches of them, say {window=128}",
        )


def _recordings(data: Dataset, windows: WindowFeatures) -> list[range]:
    """The runs of rows with one label, group and file. A row that was left out ends one too."""
    marks = [items for items in (data.y if windows.ends_with_label else None, data.groups) if items]
    changes = [map(ne, items, items[1:]) for items in marks]
    changes += [map(ge, data.lines, data.lines[1:])] if data.lines else []
    if data.row_numbers and windows.size:
        changes.append(map(ne, map(sub, data.row_numbers[1:], data.row_numbers), repeat(1)))
    starts = sorted(
        {0, *chain.from_iterable(compress(range(1, len(data)), found) for found in changes)}
    )
    runs = map(range, starts, [*starts[1:], len(data)])
    return [
        run for run in runs if not (data.y and windows.ends_with_label and data.y[run[0]] is None)
    ]


def _parts(data: Dataset, recordings: list[range], size: int | None) -> list[tuple[range, Any]]:
    """Each recording with its group. A class's only group gives way to its recordings, and its only
    recording is cut into parts, so that it can be tested on samples that it has not seen."""
    labels = [data.y[run[0]] if data.y and data.task != AMOUNTS else None for run in recordings]
    owners = [data.groups[run[0]] if data.groups else None for run in recordings]
    known = {label: set(present(own)) for label, own in grouped(owners, labels).items()}
    sizes, found = Counter(labels), []
    for run, label, owner in zip(recordings, labels, owners):
        count = max(1, min(_PARTS_OF_ONE, len(run) // size)) if size and sizes[label] == 1 else 1
        for n in range(count):
            part = run[n * len(run) // count : (n + 1) * len(run) // count]
            found.append(
                (
                    part,
                    owner if owner is not None and len(known[label]) > 1 else f"row {part.start}",
                )
            )
    return found


class WindowFeed:
    """The samples of a file or a pipe, as a row for each window, with the cells of its
    last sample."""

    def __init__(self, feed: Feed, windows: WindowFeatures) -> None:
        self._feed, self._windows, schema = feed, windows, feed.schema
        self._marks = present([schema.label if windows.ends_with_label else None, schema.group])
        self._samples: list[Row] = []
        self._fault: CsvError | None = None
        self._seen = self._unused = self._answered = self._skipped = 0

    def __iter__(self) -> Iterator[NewRows]:
        size, mark = self._windows.size, None
        cells: Row = ()
        names: list[str] = []
        for batch in self._feed:
            names = batch.names
            done: list[tuple[Row, Any]] = []
            for at, (sample, new) in enumerate(zip(zip(*batch.features), zip(*batch.cells))):
                fault = batch.faults.get(at)
                if not fault and (now := pick(new, self._marks)) != mark:
                    done += self._ended(cells) if mark is not None else []
                    mark = now
                self._seen += 1
                if (fault or None in sample) and not size:
                    self._skipped += 1
                    continue
                if (fault or None in sample) and not self._fault:
                    gap = fault or CsvError(
                        "the value is missing",
                        column=self._windows.fitted_columns().key(sample.index(None)),
                    )
                    self._fault = CsvError(
                        gap.problem, row=f"sample {self._seen:,}", column=gap.column
                    )
                self._samples.append(sample)
                cells = new
                if len(self._samples) == size:
                    done += self._ended(cells)
            yield from self._batch(names, done)
        yield from self._batch(names, self._ended(cells))
        if not self._answered:
            raise CsvError(
                f"there is no full window: it takes {counted(size or 1, 'sample')} of one "
                f"recording, and there are {self._unused}"
            )
        if self._unused:
            note(f"{counted(self._unused, 'sample')} at the ends of recordings made no full window")
        if self._skipped:
            warnings.warn(
                DataWarning(
                    f"left out {counted(self._skipped, 'sample')} with a gap or a bad cell"
                ),
                stacklevel=2,
            )

    def _ended(self, cells: Row) -> list[tuple[Row, Row | CentroidsimError]]:
        """The window that has just ended, if it is whole, with its features or else its fault."""
        samples, fault, self._samples, self._fault = self._samples, self._fault, [], None
        if len(samples) < (self._windows.size or 1):
            self._unused += len(samples)
            return []
        self._answered += 1
        try:
            return [(cells, fault or self._windows.row_of(list(zip(*samples))))]
        except CentroidsimError as error:
            return [(cells, error)]

    def _batch(self, names: list[str], done: list[tuple[Row, Any]]) -> Iterator[NewRows]:
        if done:
            cells, rows = zip(*done)
            faults = {at: row for at, row in enumerate(rows) if isinstance(row, CentroidsimError)}
            blank = [None] * len(self._windows.get_feature_names_out()) if faults else []
            features = list(
                map(list, zip(*(blank if at in faults else row for at, row in enumerate(rows))))
            )
            yield NewRows(names, list(zip(*cells)), features, cast(Any, faults), list(features))
