"""The linear algebra behind Mahalanobis distance. A matrix is a list of rows."""

from collections.abc import Iterable, Sequence
from math import log, sqrt
from operator import mul

from ..formulas import unit

Matrix = list[list[float]]


def inner(a: Iterable[float], b: Iterable[float]) -> float:
    """The dot product, over the length of the shorter vector."""
    total: float = sum(map(mul, a, b))
    return total


def shrunk(covariance: Matrix, share: float) -> Matrix:
    """A covariance moved towards the identity, which keeps it from being singular."""
    matrix = [[(1 - share) * value for value in row] for row in covariance]
    for at, row in enumerate(matrix):
        row[at] += share
    return matrix


def cholesky(matrix: Matrix) -> Matrix:
    """The lower triangle L for which L times its transpose is `matrix`. Row i has i + 1 values.

    Only the lower triangle of `matrix` is read.

    >>> cholesky([[4.0], [2.0, 10.0]])
    [[2.0], [1.0, 3.0]]
    """
    lower: Matrix = []
    for at, values in enumerate(matrix):
        row = forward(lower, values)
        # Rounding can take a tiny variance below zero.
        lower.append([*row, sqrt(max(values[at] - inner(row, row), 1e-12))])
    return lower


def forward(lower: Matrix, vector: Sequence[float]) -> list[float]:
    """The x for which L x is `vector`. This whitens: in x, the covariance is the identity."""
    x: list[float] = []
    for row, value in zip(lower, vector):
        x.append((value - sum(map(mul, row, x))) / row[-1])
    return x


def backward(lower: Matrix, vector: Sequence[float]) -> list[float]:
    """The x for which the transpose of L times x is `vector`."""
    x = list(vector)
    for at in reversed(range(len(x))):
        x[at] = value = x[at] / lower[at][at]
        if value:
            x[:at] = [rest - value * weight for rest, weight in zip(x, lower[at][:at])]
    return x


def inverse(lower: Matrix) -> Matrix:
    """The inverse of L, as a full square. Its rows are the axes along which the spread is 1."""
    columns = [
        [0.0] * n + forward([row[n:] for row in lower[n:]], [1.0] + [0.0] * len(lower))
        for n in range(len(lower))
    ]
    return list(map(list, zip(*columns)))


def log_volume(lower: Matrix) -> float:
    """The log of L's determinant, which is how much room the spread takes up."""
    return sum(log(row[-1]) for row in lower)


def widest_axes(covariance: Matrix, count: int, across: Matrix, rounds: int = 60) -> Matrix:
    """The directions of greatest spread that are at right angles to `across` and to each other.

    `covariance` is a lower triangle. Multiplying any vector by it, again and again, turns that
    vector towards the widest direction.
    """
    size, found = len(covariance), list(across)
    square = [[covariance[max(a, b)][min(a, b)] for b in range(size)] for a in range(size)]
    for _ in range(count):
        axis = [1 / (at + 1.5) for at in range(size)]
        for _ in range(rounds):
            axis = [inner(row, axis) + 1e-9 * x for row, x in zip(square, axis)]
            for other in found:
                length = inner(axis, other) / inner(other, other)
                axis = [x - length * y for x, y in zip(axis, other)]
            axis = unit(axis) if any(axis) else [1.0] * size
        found.append(axis)
    return found[len(across) :]


def principal_basis(vectors: Matrix) -> Matrix:
    """Vectors of length 1, at right angles, that span these. The longest directions come first."""
    basis: Matrix = []
    floor = 1e-18 * max((inner(v, v) for v in vectors), default=0.0)
    while vectors and len(basis) < len(vectors[0]):
        longest = max(vectors, key=lambda v: round(log(inner(v, v) or 1e-300), 9))
        if inner(longest, longest) <= floor:
            break
        basis.append(axis := unit(longest))
        lengths = [inner(v, axis) for v in vectors]
        vectors = [[x - length * a for x, a in zip(v, axis)] for v, length in zip(vectors, lengths)]
    return basis
