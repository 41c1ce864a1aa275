"""The maths, written by hand. These functions trust their input; `metrics` checks it.

Terms are added left to right in plain loops, as the unrolled loops and the boards add them.
"""

from collections.abc import Callable, Mapping, Sequence
from math import fsum, pi, sqrt
from typing import Any

Vector = Sequence[float]
Formula = Callable[[Vector, Vector], float]


def dot(a: Vector, b: Vector) -> float:
    """The sum of the products."""
    total = 0.0
    for x, y in zip(a, b):
        total += x * y
    return total


def norm(a: Vector) -> float:
    """A vector's length."""
    return sqrt(dot(a, a))


def cosine_similarity(a: Vector, b: Vector) -> float:
    """The dot product over the product of the lengths."""
    return dot(a, b) / (norm(a) * norm(b))


def euclidean(a: Vector, b: Vector) -> float:
    """The length of the straight line between two points."""
    return sqrt(squared_euclidean(a, b))


def squared_euclidean(a: Vector, b: Vector) -> float:
    """The sum of the squared differences."""
    total = 0.0
    for x, y in zip(a, b):
        difference = x - y
        total += difference * difference
    return total


def manhattan(a: Vector, b: Vector) -> float:
    """The sum of the differences, signs aside."""
    total = 0.0
    for x, y in zip(a, b):
        total += abs(x - y)
    return total


# More distances.


def chebyshev(a: Vector, b: Vector) -> float:
    """The largest difference."""
    largest = 0.0
    for x, y in zip(a, b):
        difference = abs(x - y)
        if difference > largest:
            largest = difference
    return largest


def minkowski(a: Vector, b: Vector, p: float) -> float:
    """The p-th root of the sum of the differences to the power p."""
    total = 0.0
    try:
        for x, y in zip(a, b):
            total += abs(x - y) ** p
    except OverflowError:
        total = HUGE
    return total ** (1 / p) if TINY < total < HUGE else rescaled_distance(a, b, p)


def hamming(a: Sequence[Any], b: Sequence[Any]) -> float:
    """The count of positions that differ."""
    total = 0.0
    for x, y in zip(a, b):
        total += x != y
    return total


def jaccard(a: Vector, b: Vector) -> float:
    """Of the positions where either has a 1, the share where only one has."""
    differ = either = 0
    for x, y in zip(a, b):
        if x or y:
            either += 1
            if x != y:
                differ += 1
    return differ / either if either else 0.0


def sparse_dot(a: Mapping[Any, float], b: Mapping[Any, float]) -> float:
    """The dot product of vectors that list only some terms. `fsum` makes their order not matter."""
    return fsum([a[term] * b[term] for term in a.keys() & b.keys()])


def mixed_euclidean(a: Sequence[Any], b: Sequence[Any], numbers: int, mismatch: float) -> float:
    """Euclidean distance, where so many `numbers` are followed by categories."""
    return sqrt(
        squared_euclidean(a[:numbers], b[:numbers]) + mismatch * hamming(a[numbers:], b[numbers:])
    )


def mixed_manhattan(a: Sequence[Any], b: Sequence[Any], numbers: int, mismatch: float) -> float:
    """Manhattan distance, where so many `numbers` are followed by categories."""
    return manhattan(a[:numbers], b[:numbers]) + mismatch * hamming(a[numbers:], b[numbers:])


def gower(a: Sequence[Any], b: Sequence[Any], numbers: int, used: int) -> float:
    """The mean difference over the first `used` columns, leaving out those with a gap.

    So many `numbers` come first, each as a share of its column's range, and categories follow.
    """
    total, count = 0.0, 0
    for at in range(used):
        x, y = a[at], b[at]
        if x is not None and y is not None:
            total += abs(x - y) if at < numbers else x != y
            count += 1
    # Rows with nothing to compare are as far apart as can be, unless they are the same row.
    return total / count if count else min(1.0, hamming(a, b))


# The angle, and the arc cosine that it needs.


def angle(a: Vector, b: Vector) -> float:
    """The angle in radians."""
    return angle_of_units(unit(a), unit(b))


def angle_of_units(u: Vector, v: Vector) -> float:
    """The angle between two vectors of length 1."""
    # The cosine is flat near 0 and pi and loses half the digits there. The chord keeps them.
    along = dot(u, v)
    if along > 0.6:
        return 2 * small_asin(safe_euclidean(u, v) / 2)
    if along < -0.6:
        return pi - 2 * small_asin(safe_euclidean(u, [-y for y in v]) / 2)
    return acos(along)


def acos(x: float) -> float:
    """The arc cosine, folded by the half-angle formula to where the series is quick."""
    if x > 0.5:
        return 2 * small_asin(sqrt((1 - x) / 2))
    if x < -0.5:
        return pi - 2 * small_asin(sqrt((1 + x) / 2))
    return pi / 2 - small_asin(x)


def small_asin(x: float) -> float:
    """The series x + x^3/6 + 3x^5/40 + ... for |x| <= 1/2, added from its smallest term."""
    square = x * x
    tail = 0.0
    for n in range(49, 0, -2):
        tail = (1.0 + tail) * square * (n * n / ((n + 1) * (n + 2)))
    return x + x * tail


# The formulas at the top square their numbers, which fails for very large and very small ones.
# Between these bounds a sum of squares, and the product of two, has neither overflowed nor lost
# digits. Outside them, the functions below change the unit first.
TINY = 1e-140
HUGE = 1e140


def safe_norm(a: Vector) -> float:
    """`norm`, for numbers of any size."""
    return safe_euclidean(a, [0.0] * len(a))


def safe_euclidean(a: Vector, b: Vector) -> float:
    """`euclidean`, for numbers of any size."""
    distance = euclidean(a, b)
    return distance if 1e-71 < distance < 1e71 else rescaled_distance(a, b, 2.0)


def rescaled_distance(a: Vector, b: Vector, p: float) -> float:
    """Minkowski distance in units of the largest difference, so that no power can overflow."""
    largest = chebyshev(a, b)
    if largest == 0.0 or largest == float("inf"):
        return largest
    total = 0.0
    for x, y in zip(a, b):
        total += (abs(x - y) / largest) ** p
    root: float = total ** (1 / p)
    return largest * root


def safe_cosine_distance(a: Vector, b: Vector) -> float:
    """One minus the cosine of the angle."""
    return 1.0 - safe_cosine_similarity(a, b)


def safe_cosine_similarity(a: Vector, b: Vector) -> float:
    """`cosine_similarity`, for numbers of any size."""
    a, aa = with_square(a)
    b, bb = with_square(b)
    return cosine_from_sums(dot(a, b), aa, bb)


def cosine_from_sums(ab: float, aa: float, bb: float) -> float:
    """The cosine, from a.b, a.a and b.b."""
    # One root, not two: sqrt(s * s) is exactly s, so equal vectors give exactly 1.
    value = ab / sqrt(aa * bb)
    return 1.0 if value > 1.0 else -1.0 if value < -1.0 else value


def with_square(a: Vector) -> tuple[Vector, float]:
    """A vector in a's direction that is safe to square, and its squared length."""
    square = dot(a, a)
    return (a, square) if TINY < square < HUGE else with_square(unit(a))


def unit(a: Vector) -> list[float]:
    """The vector of length 1 in a's direction."""
    largest = max(max(a), -min(a))
    shrunk = [x / largest for x in a]
    length = sqrt(dot(shrunk, shrunk))
    return [x / length for x in shrunk]


def has_direction(a: Vector) -> bool:
    """Whether cosine and angle are defined for a."""
    return any(a)


def is_bits(a: Sequence[Any]) -> bool:
    """Whether every cell is 0 or 1."""
    return a.count(0.0) + a.count(1.0) == len(a)
