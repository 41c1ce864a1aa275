"""Random numbers that repeat, and that leave the global generator alone."""

from random import Random

from ..errors import check_count


def generator(random_state: int | None) -> Random:
    """A generator for a `random_state=` argument. None gives different numbers each time."""
    return Random(None if random_state is None else check_count("random_state", random_state, 0))
