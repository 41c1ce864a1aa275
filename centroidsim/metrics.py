"""The Metric protocol, the built-in metrics, and what is known about each."""

from collections.abc import Callable, Mapping, Sequence, Set
from functools import partial
from math import fsum, inf
from typing import Any, Protocol, runtime_checkable

from . import formulas
from .data.cells import ANY, BITS, DIRECTIONS, ITEMS, NUMBERS, CellRule, Row, all_finite, check_pair
from .data.items import (
    Item,
    Sparse,
    box_of,
    sparse_cosine_distance,
    sparse_direction,
    sparse_jaccard,
    sparse_mode,
    unboxed,
)
from .data.labels import sort
from .errors import CentroidsimError, brief, check_choice, check_number
from .formulas import Formula

type Center = str | Callable[[list[Row]], Row]
CENTERS = ("mean", "median", "mode", "direction", "medoid")


_ROWS_FOR_A_MEDOID = 500
ROUNDING = 1e-10
"""Distances that differ by less than this share tie, as 5.1 - 5.0 and 5.2 - 5.1 should."""


def tied(distance: float) -> float:
    """The largest distance that differs from this one only by rounding."""
    return distance * (1 + ROUNDING if distance > 0 else 1 - ROUNDING)


def medoid(distance: Formula, rows: list[Row]) -> Row:
    """The row that is nearest to the rest. Of very many, an even sample stands for all."""
    rows = sort(rows)[:: 1 + (len(rows) - 1) // _ROWS_FOR_A_MEDOID]
    return min(rows, key=lambda center: fsum([distance(row, center) for row in rows]))


@runtime_checkable
class Metric(Protocol):
    """Anything callable as `metric(a, b)` that gives a number, smaller meaning nearer.

    It may also have `symmetric = True`, and a `center`: one of `CENTERS`, or a function from
    rows to a row. If it has `fit(X, y)`, a model calls that on its training rows, and measures with
    the metric that it returns.
    """

    def __call__(self, a: Any, b: Any, /) -> float: ...


class Distance:
    """A metric as the rest of the package sees it: a formula, and what is known about it.

    Calling it checks the input; `formula` does not. `family` tells `search` which shortcuts hold.
    `center` is the centre of a cluster and `class_center` that of a class. If the distance is a
    sum with a term for each column, or with `root` its square root, `sum_of_terms` gives that sum.
    If `numbers` is set, only so many columns are numbers, and each of the rest adds `mismatch`
    where it differs. `settings` holds the formula's other arguments. `owner` is the user's own
    metric, or None for one of ours.

    A fitted metric has a `mapping` from rows to points, and `plain` is what measures those.
    """

    mapping: Any = None

    def __init__(
        self,
        name: str,
        formula: Callable[..., float],
        cells: CellRule = NUMBERS,
        *,
        family: str | None = None,
        center: Center = "mean",
        class_center: Center = "mean",
        symmetric: bool = True,
        sum_of_terms: Formula | None = None,
        root: bool = False,
        numbers: int | None = None,
        mismatch: float = 1.0,
        settings: dict[str, Any] | None = None,
        owner: Any = None,
    ) -> None:
        self.name = name
        self.formula: Formula = partial(formula, **settings) if settings else formula
        self.settings = settings or {}
        self.owner = owner
        self.cells = cells
        self.family = family or name
        self.medoid: Center = partial(medoid, self.formula)
        self.center = self.medoid if center == "medoid" else center
        self.class_center = self.medoid if class_center == "medoid" else class_center
        self.symmetric = symmetric
        self.sum_of_terms = sum_of_terms
        self.root = root
        self.numbers = numbers
        self.mismatch = mismatch
        # Rows that point the same way can be this far apart after rounding.
        self.slack = 1e-15 if self.family in ("cosine", "angle", "sparse cosine") else 0.0

    def __call__(self, a: Any, b: Any) -> float:
        if self.family == "jaccard":
            a, b = sets_as_bits(a, b)
        elif self.cells.takes_counts:
            a, b = counts_as_vectors(a, b)
        elif self.family == "hamming" and isinstance(a, (str, bytes)) and type(a) is type(b):
            a, b = list(a), list(b)
        return self.formula(*check_pair(a, b, self.cells))

    def __repr__(self) -> str:
        return f"<metric {self.name or 'of your own'}>"

    @property
    def builtin(self) -> bool:
        """Whether the formula is one of ours."""
        return self.family != "user"

    @property
    def compares_text(self) -> bool:
        """Whether it takes categories as they are, with no encoding."""
        return not self.cells.numeric

    @property
    def knows_columns(self) -> bool:
        """Whether it may treat a column by its position, so that none can be taken out of a row."""
        return not self.builtin or self.center == "typical"

    @property
    def plain(self) -> Distance:
        """The metric that measures points."""
        return self

    @property
    def needs_fitting(self) -> bool:
        """Whether it must see a table before it can measure."""
        return hasattr(self.owner, "fit")

    def same_as(self, other: Distance) -> bool:
        """Whether both measure alike. A copy of a user's metric counts as the same."""
        if self.builtin or other.builtin:
            return self.name == other.name
        return bool(self.owner == other.owner or _parts(self.owner) == _parts(other.owner))

    @property
    def squares_costs(self) -> bool:
        """Whether the centre makes the sum of squared distances least, not their plain sum."""
        return self.root

    def costs(
        self, distances: Sequence[float], unit: float = 1.0, weights: Sequence[float] | None = None
    ) -> list[float]:
        """What each distance, measured in `unit`s, adds to k-means' inertia."""
        if weights:
            return [cost * weight for cost, weight in zip(self.costs(distances, unit), weights)]
        if self.squares_costs:
            return [(share := distance / unit) * share for distance in distances]
        return [distance / unit for distance in distances]

    def ask_owner(self, firsts: Sequence[Row], seconds: Sequence[Row]) -> list[float]:
        """A user's metric on many pairs, with its answers checked together if they are plain."""
        answers: list[Any] = (
            [None] if firsts and box_of(firsts[0]) else list(map(self.owner, firsts, seconds))
        )
        if all_finite(answers):
            return list(map(float, answers))
        return list(map(self.formula, firsts, seconds))

    def cells_for(self, center: Center) -> CellRule:
        """What rows must hold to suit both this metric and a kind of centre."""
        if center == "direction":
            return DIRECTIONS
        takes_any = not (self.cells.numeric or self.cells.takes_categories)
        return NUMBERS if center in ("mean", "median") and takes_any else self.cells


euclidean = Distance(
    "euclidean", formulas.safe_euclidean, sum_of_terms=formulas.squared_euclidean, root=True
)
manhattan = Distance(
    "manhattan", formulas.manhattan, center="median", sum_of_terms=formulas.manhattan
)
chebyshev = Distance("chebyshev", formulas.chebyshev)
cosine = Distance("cosine", formulas.safe_cosine_distance, DIRECTIONS, center="direction")
angle = Distance("angle", formulas.angle, DIRECTIONS, center="direction")
hamming = Distance(
    "hamming",
    formulas.hamming,
    ANY,
    center="mode",
    class_center="mode",
    sum_of_terms=formulas.hamming,
    numbers=0,
)
jaccard = Distance("jaccard", formulas.jaccard, BITS, center="mode", class_center="mode")

BUILTIN = {m.name: m for m in (euclidean, manhattan, chebyshev, cosine, angle, hamming, jaccard)}
SPARSE = {
    f"sparse {name}": Distance(
        name, formula, cells, family=f"sparse {name}", center=c, class_center=c
    )
    for name, formula, cells, c in (
        ("cosine", sparse_cosine_distance, ANY, sparse_direction),
        ("jaccard", sparse_jaccard, ANY, sparse_mode),
    )
}
"""The forms of two metrics for rows that each hold one sparse vector."""


def minkowski(p: float) -> Distance:
    """The Minkowski metric of order p. 1 is Manhattan, 2 Euclidean and infinity Chebyshev.

    >>> minkowski(3)([0, 0], [0, 2])
    2.0
    """
    p = check_number("Minkowski's p", p, least=1)
    if p in (1, 2, inf):
        return {1: manhattan, 2: euclidean, inf: chebyshev}[p]
    name = f"minkowski:{int(p) if p.is_integer() and p < 1e16 else p!r}"
    return Distance(name, formulas.minkowski, family="minkowski", settings={"p": p})


def sets_as_bits(a: Any, b: Any) -> tuple[Any, Any]:
    """Two sets as 0/1 vectors over their union. Anything else as it is."""
    if not (isinstance(a, Set) and isinstance(b, Set)):
        return a, b
    items = list(a | b) or [None]
    return [item in a for item in items], [item in b for item in items]


def counts_as_vectors(a: Any, b: Any) -> tuple[Any, Any]:
    """Two Counters, or sets, as vectors over all of their terms. Anything else as it is."""
    if not (isinstance(a, (Mapping, Set)) and isinstance(b, (Mapping, Set))):
        return a, b
    a, b = Sparse.of(a), Sparse.of(b)
    terms = list({**a, **b}) or [None]
    return [a.get(term, 0.0) for term in terms], [b.get(term, 0.0) for term in terms]


def suited_to(metric: Distance, box: type | None, has_text: bool = False) -> Distance:
    """The metric for rows that are in such a box, or that cannot be averaged since they
    have text."""
    if metric.family in SPARSE or metric.mapping:
        return metric
    if box is Sparse:
        if f"sparse {metric.family}" not in SPARSE:
            raise CentroidsimError(
                f"{metric.name} takes no sparse vectors", "use cosine or jaccard"
            )
        return SPARSE[f"sparse {metric.family}"]
    if metric.builtin or not (box or has_text):
        return metric
    center = getattr(metric.owner, "center", "medoid")
    return as_distance(metric.owner, metric.name, box is Item, center)


def as_distance(metric: Any, name: str, opens_items: bool = False, center: Any = None) -> Distance:
    """The Distance for a metric that a user passed, to be known by this name."""
    if isinstance(metric, Distance):
        return metric
    if not (callable(metric) or hasattr(metric, "fit")):
        raise CentroidsimError(f"a metric is a name or a function of two rows; got {brief(metric)}")
    if isinstance(metric, type):
        raise CentroidsimError(f"the metric {metric.__name__} is a class", "pass an instance of it")
    if hasattr(metric, "distance_instead"):
        raise CentroidsimError(
            f"{metric.__name__} is a similarity, so it would pick the farthest row",
            f'use metric="{metric.distance_instead}"',
        )
    center = center or getattr(metric, "center", "mean")
    if opens_items and callable(center):
        center = partial(_center_of_items, center)
    if not callable(center):
        check_choice("a metric's center, unless it is a function,", center, CENTERS)
    return Distance(
        name,
        partial(_ask_about_items if opens_items else _ask_user_metric, metric),
        ITEMS,
        family="user",
        center=center,
        class_center=center,
        symmetric=bool(getattr(metric, "symmetric", False)),
        owner=metric,
    )


def _ask_user_metric(metric: Metric, a: Row, b: Row) -> float:
    answer = metric(a, b)
    try:
        # NaN is the one float that fails this, and it would make every ranking arbitrary.
        if answer >= -inf:
            return float(answer)
    except TypeError, ValueError:
        pass
    raise CentroidsimError(
        f"the metric must return a number, but gave {brief(answer)} for {brief(a)} and {brief(b)}"
    )


def _ask_about_items(metric: Metric, a: Row, b: Row) -> float:
    return _ask_user_metric(metric, a[0].value, b[0].value)


def _center_of_items(center: Callable[[list[Any]], Any], rows: list[Row]) -> Row:
    return [Item(center(list(map(unboxed, rows))))]


def _parts(metric: Any) -> object:
    """What a function or an object is made of, which its copies share."""
    if isinstance(metric, partial):
        return _parts(metric.func), metric.args, metric.keywords
    if hasattr(metric, "__code__"):
        enclosed = [cell.cell_contents for cell in metric.__closure__ or ()]
        owner = getattr(metric, "__self__", None)
        return metric.__code__, metric.__defaults__, enclosed, owner and _parts(owner)
    return type(metric), getattr(metric, "__dict__", metric)
