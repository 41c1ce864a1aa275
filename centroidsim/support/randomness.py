"""Random numbers that repeat, and that leave the global generator alone."""

from random import Random
from typing import Any

from ..errors import check_count


def is_random_state(value: Any) -> bool:
    """Whether a value is a generator, such as numpy's `RandomState`, and not a seed."""
    return hasattr(value, "random")


def generator(random_state: Any) -> Random:
    """A generator for a `random_state=` argument. None gives different numbers each time."""
    if is_random_state(random_state):
        return Random(float(random_state.random()))
    return Random(None if random_state is None else check_count("random_state", random_state, 0))
