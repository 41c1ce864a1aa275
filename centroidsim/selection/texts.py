"""Choosing which columns are read as text, and scoring each training text by a fit that did
not see it."""

from collections import Counter
from math import ceil, sqrt
from typing import Any, NamedTuple

from ..data.cells import Row
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.schema import NAMES, TEXT
from ..data.target import Target
from ..features.algebra import inner
from ..features.folds import FOLDS, assign_folds
from ..features.words import Corpus, Words
from ..reading.options import FEW, HEAD_ROWS
from ..reading.tasks import with_target
from .settings import Settings

_ROWS_TO_TRY, _ROWS_TO_TEST = 3000, 2000
# Words help if they do better than chance by so many standard errors.
_LEAST_ERRORS = 3.0


class Scored(NamedTuple):
    """A column's parser, and what it would give for some training `rows` had it not seen them."""

    parser: Words
    rows: list[int]
    columns: list[Row]


def with_useful_columns(
    data: Dataset, settings: Settings, task: str | None, y: Any = None
) -> Dataset:
    """All the columns of a file's table, with its names too if their words say something."""
    names = [extra for extra in data.extras if extra.kind == NAMES]
    if names and settings.max_bytes is None and data.X and (data.y or y is not None):
        rows, target = with_target(data, y, task)
        useful = [
            e.position for e in rows.extras if e.kind == NAMES and words_help(e.cells, rows, target)
        ]
        data = data.replace(
            extras=[e._replace(kind=TEXT) if e.position in useful else e for e in data.extras]
        )
    return data.with_all_columns()


def has_phrases(cells: Row) -> bool:
    """Whether a column's values are too many for categories, and may share words or their parts."""
    tally = Counter(cell for cell in cells[:HEAD_ROWS] if type(cell) is str)
    return (
        len(tally) > FEW
        and 4 * len(tally) > sum(tally.values())
        and (sum(map(len, tally)) > 5 * len(tally))
    )


def words_help(cells: Row, data: Dataset, target: Target) -> bool:
    """Whether a column's words tell held-out rows' labels better than chance does."""
    rows = sorted(range(len(data)), key=lambda row: str(cells[row]))[
        :: 1 + len(data) // _ROWS_TO_TRY
    ]
    target, cells = target.take(sorted(rows)), pick(cells, sorted(rows))
    if len(rows) < FEW or len(set(target.values)) < 2:
        return False
    corpus, folds = Corpus(cells, target), _folds_for(data.share(sorted(rows)), target, cells, 3)
    scores = corpus.held_out_scores(folds, sorted(set(folds)))
    gain = spread = 0.0
    for lane, column in enumerate(zip(*pick(scores, range(len(rows))))):  # type: ignore[arg-type]
        truth = [float(t == lane) for t in corpus.targets] if corpus.classes[2:] else corpus.targets
        a, b = ([x - mean for x in xs] for xs in (column, truth) for mean in [sum(xs) / len(xs)])
        gain, spread = gain + inner(a, b), spread + inner(a, a) * inner(b, b) / len(rows)
    return gain > _LEAST_ERRORS * sqrt(spread) > 0


def scored_text(at: int, data: Dataset, target: Target, is_alone: bool) -> Scored:
    """A text that `is_alone` needs only enough held-out rows for its score."""
    cells = [row[at] for row in data.X]
    count = max(FOLDS, len(data) // _ROWS_TO_TEST) if is_alone else FOLDS
    corpus, folds = Corpus(cells, target), _folds_for(data, target, cells, count)
    tested = sorted(set(folds), reverse=True)[
        : ceil(_ROWS_TO_TEST * count / len(data)) if is_alone else None
    ]
    scores = corpus.held_out_scores(folds, tested)
    rows = sorted(scores)
    blank = [None] * len(scores[rows[0]])
    found = (blank if cells[row] is None else scores[row] for row in rows)
    return Scored(corpus.words(at), rows, list(zip(*found)))


def _folds_for(data: Dataset, target: Target, cells: Row, count: int) -> list[int]:
    """Folds that do not depend on the order of the rows, unless that is the order of time."""
    order = list(range(len(data)))
    if not data.in_time_order:
        order.sort(key=lambda row: str(cells[row]))
    texts = data.replace(X=[[cell] for cell in cells]).share(order)
    folds = assign_folds(texts, target.take(order), count, data.in_time_order, 0)
    return [fold for _, fold in sorted(zip(order, folds))]
