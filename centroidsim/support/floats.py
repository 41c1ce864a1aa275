"""The spacing of floats."""

from __future__ import annotations

from math import frexp, ldexp


def ulp(x: float) -> float:
    """The step from a float to the next, which `math` has only from Python 3.9."""
    return max(ldexp(1.0, frexp(x)[1] - 53) if x else 0.0, 5e-324)
