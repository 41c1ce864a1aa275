"""Choosing among the families, within any number of bytes."""

from collections import Counter
from operator import attrgetter

from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import grouped
from ..data.sampling import sampled_rows
from ..data.target import Target
from ..errors import CentroidsimError, too_few_bytes
from ..features.folds import FOLDS, with_folds
from ..features.ordering import row_order
from ..features.training import Fold
from ..support.randomness import generator
from .candidate import Candidate, Name
from .families import FAMILIES
from .scores import refuse_one_class
from .settings import Settings
from .trials import Trials, cross_predict

MOST_ROWS = 20_000
"""Larger tables are studied through a seeded sample."""
_ROWS_TO_TEST, _RARE_ROWS_TO_TEST = 2000, 150
# Each row that is tested gets a chance for every class.
_CHANCES_TO_TEST = 400_000
# A small table misses a fifth of its rows badly, and can afford twice the folds.
_CELLS_FOR_TEN_FOLDS = 6000


def try_families(data: Dataset, target: Target, settings: Settings) -> Trials:
    """Try every candidate that the settings leave open, on a checked and labelled table."""
    random = generator(settings.random_state)
    numbers = target.numbers()
    ordered = data.in_time_order
    keys = data.select([0]) if data.scored_classes else data
    order = list(range(len(data))) if ordered else row_order(keys, target)
    if len(order) > MOST_ROWS:
        labels = None if target.is_amounts else pick(numbers, order)
        order = pick(order, sampled_rows(len(order), MOST_ROWS, labels, random))
    is_small = len(order) * len(data.X[0]) <= _CELLS_FOR_TEN_FOLDS and len(order) < _ROWS_TO_TEST
    count = 2 * FOLDS if is_small and not ordered else FOLDS
    training = with_folds(
        data.share(order),
        target.take(order),
        random.randrange(2**32),
        most=_rows_to_test(target),
        count=count,
    )
    if not (data.scored_classes or training.variables):
        raise CentroidsimError("every row has the same values, so there is nothing to learn from")
    candidates: list[Candidate] = []
    for family in FAMILIES:
        candidates += family.offered(training.whole, settings)
        if candidates and family.is_exclusive:
            break
    if settings.max_bytes is not None:
        candidates = _within_bytes(candidates, training.whole, data, settings)
    families = list(grouped(candidates, map(type, candidates)).values())
    return cross_predict(families, training, settings).raise_any_failure()


def _rows_to_test(target: Target) -> int:
    """More than usual, if that would hold too few of the rows that are not of the
    commonest class."""
    size = len(target.values)
    rare = size if target.is_amounts else size - max(Counter(target.values).values())
    most = min(
        MOST_ROWS // 2, max(_RARE_ROWS_TO_TEST, _CHANCES_TO_TEST // len(target.classes or [0]))
    )
    return min(max(_ROWS_TO_TEST, _RARE_ROWS_TO_TEST * size // rare), most)


def _within_bytes(
    candidates: list[Candidate], whole: Fold, data: Dataset, settings: Settings
) -> list[Candidate]:
    """The candidates that fit and, only if some do not, the fallbacks that do."""
    most = settings.max_bytes or 0
    sizes: dict[Name, int] = {}
    # The last candidate of a name is its largest.
    largest = {candidate.name: candidate for candidate in candidates}.values()
    for candidate in sorted(largest, key=attrgetter("is_fallback")):
        if not candidate.is_fallback or any(size > most for size in sizes.values()):
            sizes[candidate.name] = candidate.size(whole, data)
    if min(sizes.values()) > most:
        raise too_few_bytes(
            most, min(sizes.values()), ", or leave out {n_neighbors}" * bool(settings.n_neighbors)
        )
    return [c for c in candidates if sizes.get(c.name, most + 1) <= most]


def refuse_too_few(target: Target) -> None:
    """Refuse a table on which no model could be tested."""
    refuse_one_class(target.values)
    size, is_amounts = len(target.values), target.is_amounts
    if size < 4 if is_amounts else len(target.classes or ()) == size:
        lack = f"there are only {size} rows" if is_amounts else "every class has only one row"
        raise CentroidsimError(
            f"{lack}, which is too few to test a model on",
            'add rows, or name a distance, as in {metric="euclidean"}'
            + " with {n_neighbors=1}" * is_amounts,
        )
