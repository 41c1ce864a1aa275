"""WindowFeatures: from recordings to rows of a table."""

from collections.abc import Sequence
from typing import Any, cast

from ..data.arrays import is_array, values_in_kind
from ..data.cells import Row, all_finite, as_list
from ..data.checks import check_table
from ..data.columns import Columns
from ..data.dataset import Dataset
from ..data.items import box_of, unboxed
from ..errors import CentroidsimError, brief, check_count, require
from ..features.windows import window_feature_names, window_features
from ..metrics import Metric
from ..support.progress import tracked
from ..support.records import Record
from .base import Estimator

WHOLE = "all"
MOST_CHANNELS, MOST_SAMPLES, _MOST_PARTS = 256, 1_000_000, 100


class WindowFeatures(Estimator):
    """Each row of `X` is a list of samples, and each sample a list of numbers, one for a channel.

    The features are each channel's level, spread, shape and rhythm, and how the channels move
    together, with its mean in each of so many equal `parts`.
    `window` is how many samples `predict_csv` takes at a time, or "all".

    >>> WindowFeatures().fit_transform([[[1], [3]]])[0][:2]
    [2.0, 1.0]
    """

    _role = "transformer"
    length_: int | None
    """The number of samples in each training row, if all had the same."""
    ends_with_label = True
    """Whether a change of label in a file starts a new recording."""

    def __init__(self, window: int | str | None = None, *, parts: int = 12) -> None:
        self.window = window
        self.parts = parts

    def fit(self, X: Any, y: Any = None) -> WindowFeatures:
        """Note how many channels there are. `y` is ignored."""
        found = _checked(X, None)
        lengths = {len(channels[0]) for channels in found}
        return self.for_columns(
            Columns(len(found[0])), lengths.pop() if len(lengths) == 1 else None
        )

    def for_columns(self, columns: Columns, length: int | None) -> WindowFeatures:
        """Get ready for windows of these channels."""
        check_window(self.window)
        check_count("parts", self.parts, rows=_MOST_PARTS)
        if columns.width > MOST_CHANNELS:
            raise CentroidsimError(
                f"{columns.width:,} channels is past the limit of {MOST_CHANNELS}"
            )
        return self._set_fitted(columns, length_=length and check_count("length", length))

    @values_in_kind
    def transform(self, X: Any) -> Any:
        """A row of features for each recording."""
        return self.table(X).X

    def transform_one(self, x: Any) -> Row:
        """The features of one recording."""
        return self.table([x]).X[0]

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit, then transform the same recordings."""
        X = X if is_array(X) or isinstance(X, Dataset) else as_list(X, "X", "a list of recordings")
        return self.fit(X).transform(X)

    def table(self, X: Any) -> Dataset:
        """The features as a Dataset, with their names."""
        rows = [
            self.row_of(channels)
            for channels in tracked(_checked(X, self.fitted_columns().width), "measuring")
        ]
        return Dataset.trusted(list(rows), feature_names=self.get_feature_names_out())

    def row_of(self, channels: Sequence[Row]) -> list[float]:
        """The features of one window that has no gaps, given by channel."""
        row = window_features(channels, self.parts)
        if not all_finite(row):
            raise CentroidsimError("a value is too large to measure")
        return row

    def get_feature_names_out(self, input_features: Any = None) -> list[str]:
        """The names of the features."""
        columns = self.fitted_columns()
        names = columns.names if input_features is None else list(input_features)
        return window_feature_names(names or [f"x{at}" for at in range(columns.width)], self.parts)

    @property
    def size(self) -> int | None:
        """How many samples make a window, or None if a whole recording does."""
        return None if self.window == WHOLE else cast("int | None", self.window) or self.length_

    def _state(self) -> Record:
        return Record(length=self.length_, ends_with_label=self.ends_with_label)

    def _restore(self, columns: Columns, state: Record, metric: str | Metric | None) -> None:
        self.for_columns(columns, state["length"]).ends_with_label = bool(state["ends_with_label"])


def check_window(window: Any) -> None:
    """Refuse what is not a size of window."""
    is_count = hasattr(window, "__index__") and 2 <= window <= MOST_SAMPLES
    if not (is_count or window is None or window == WHOLE):
        raise CentroidsimError(
            f"must be from 2 to {MOST_SAMPLES:,}, or 'all'; got {brief(window)}", parameter="window"
        )


def _checked(X: Any, width: int | None) -> list[list[Row]]:
    """Each recording, by channel. A sample of one channel may be a bare number."""
    found: list[list[Row]] = []
    for at, samples in enumerate(as_list(X, "X", "a list of recordings")):
        try:
            samples = unboxed(samples) if box_of(samples) else samples
            samples = as_list(samples, "a recording", "a list of samples")
            rows = [[x] for x in samples] if samples and all_finite(samples[:1]) else samples
            data = check_table(rows, Columns(width) if width else None, no_copy=True)
            require(not data.has_gaps, "a sample has a gap, which must be filled or cut out")
        except CentroidsimError as error:
            error.row = (
                f"recording {at}"
                + f", {(error.row or '').replace('row', 'sample')}" * bool(error.row)
            )
            raise
        found.append(list(zip(*data.X)))
        width = len(found[0])
    require(found, "there are no recordings")
    return found
