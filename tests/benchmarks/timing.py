"""Timing two things side by side."""

import gc
import sys
import tracemalloc
from time import perf_counter


def race(peer, ours, rounds=5):
    """The best time of each. They take turns, so that a busy machine slows both alike."""
    times = [(seconds(peer), seconds(ours)) for _ in range(rounds)]
    return tuple(map(min, zip(*times)))


def seconds(job):
    start = perf_counter()
    job()
    return perf_counter() - start


def peak_mib(job):
    """The most memory that Python allocated for a job."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def held_mib(root):
    """The memory that an object keeps alive, code aside."""
    seen, waiting, size = set(), [root], 0
    while waiting:
        item = waiting.pop()
        if id(item) not in seen and not callable(item):
            seen.add(id(item))
            size += sys.getsizeof(item)
            waiting += gc.get_referents(item)
    return size / 2**20


def duration(time):
    for unit, size in ("s", 1), ("ms", 1e-3), ("us", 1e-6):
        if time >= size or unit == "us":
            return f"{time / size:.3g} {unit}"


def row(job, peer, times, target=None, per=1, notes=""):
    """One line of the table. `per` is the number of queries that the times cover."""
    ratio = times[0] / times[1]
    goal = "none" if target is None else f"{target}x" + (" MISSED" if ratio < target else "")
    shown = (
        f"{ratio:.0f}x" if ratio >= 20 else f"{ratio:.1f}x" if ratio >= 2.05 else f"{ratio:.2f}x"
    )
    cells = [job, peer, *(duration(time / per) for time in times), shown, goal, notes]
    return "| " + " | ".join(cells) + " |"
