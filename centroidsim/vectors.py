"""The formulas that are not distances, with their input checked."""

from collections.abc import Mapping, Set
from typing import Any

from . import formulas
from .data.cells import BITS, DIRECTIONS, NUMBERS, Row, check_pair, check_vector
from .errors import CentroidsimError, check_number
from .metrics import counts_as_vectors, minkowski, sets_as_bits


def dot(a: Row, b: Row) -> float:
    """The dot product.

    >>> dot([1, 2, 3], [4, 5, 6])
    32.0
    """
    return formulas.dot(*check_pair(a, b, NUMBERS))


def norm(a: Row, p: float = 2) -> float:
    """A vector's length: its Minkowski distance from the origin.

    >>> norm([3, 4]), norm([3, 4], p=1)
    (5.0, 7.0)
    """
    a = check_vector(a, NUMBERS, "the vector")
    return formulas.safe_norm(a) if p == 2 else minkowski(p).formula(a, [0.0] * len(a))


def acos(x: float) -> float:
    """The angle in radians whose cosine is x.

    >>> acos(-1)
    3.141592653589793
    """
    x = check_number("a cosine", x, least=-1)
    if x > 1:
        raise CentroidsimError(f"a cosine lies from -1 to 1; got {x!r}")
    return formulas.acos(x)


def cosine_similarity(a: Row | Mapping[Any, float], b: Row | Mapping[Any, float]) -> float:
    """1 for the same direction, 0 for a right angle, -1 for opposite directions.

    Two Counters are vectors over all of their terms.

    >>> cosine_similarity([3, 4], [1, 0])
    0.6
    """
    return formulas.safe_cosine_similarity(*check_pair(*counts_as_vectors(a, b), DIRECTIONS))


def jaccard_similarity(a: Row | Set[Any], b: Row | Set[Any]) -> float:
    """What two sets, or two 0/1 vectors, have in common, as a share of what either has.

    >>> jaccard_similarity({1, 2, 3}, {3, 4, 5})
    0.2
    """
    a, b = check_pair(*sets_as_bits(a, b), BITS)
    both = formulas.dot(a, b)
    either = both + formulas.hamming(a, b)
    return both / either if either else 1.0


# Larger means nearer for these, so `metrics.resolve` refuses them and offers the distance.
vars(dot)["distance_instead"] = "cosine"
vars(cosine_similarity)["distance_instead"] = "cosine"
vars(jaccard_similarity)["distance_instead"] = "jaccard"
