"""Spreading slow work over processes. The results are the same as without them."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from functools import partial
from itertools import chain, islice
from math import inf
from time import perf_counter
from types import ModuleType
from typing import Any
lazy import pickle
lazy import signal
lazy from concurrent.futures import Future, ProcessPoolExecutor
lazy from multiprocessing import get_context, parent_process
lazy from threading import Thread

from ..errors import CentroidsimError, brief
from .progress import listener, with_progress

# Quicker items are not worth sending to another process, nor less work worth starting one.
_SECONDS_FOR_AN_ITEM, _SECONDS_IN_ALL = 0.015, 0.15

_BATCH, _MOST_ON_WINDOWS = 200, 61

_allowed: ContextVar[int] = ContextVar("processes", default=1)
_task: ContextVar[Callable[[Any], Any]] = ContextVar("task")


def check_jobs(n_jobs: Any) -> None:
    """Refuse what is not a number of processes."""
    if n_jobs is not None and (
        isinstance(n_jobs, bool) or not hasattr(n_jobs, "__index__") or not n_jobs
    ):
        problem = (
            f"must be a whole number other than 0, such as -1 for every core; got {brief(n_jobs)}"
        )
        raise CentroidsimError(problem, parameter="n_jobs")


@contextmanager
def processes(n_jobs: int | None) -> Iterator[None]:
    """Let the work inside use so many processes. None means no change.

    As in scikit-learn, -1 means one for each core, and -2 all but one.
    """
    check_jobs(n_jobs)
    count = _allowed.get() if n_jobs is None else n_jobs
    count = count if count > 0 else max(1, (os.process_cpu_count() or 1) + 1 + count)
    with _allowed.set(min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count):
        yield


def parallel_map[T, R](
    function: Callable[[T], R],
    items: Iterable[T],
    count: int | None = None,
    n_jobs: int | None = None,
) -> Iterator[R]:
    """`map` over `count` items, which moves to other processes once one has proved slow."""
    with processes(n_jobs):
        rest, workers = iter(items), _allowed.get()
    for done, item in enumerate(rest, 1):
        started = perf_counter()
        result = function(item) if count == 1 or workers == 1 else _alone(function, item)
        took, left = perf_counter() - started, inf if count is None else count - done
        yield result
        if (
            workers > 1
            and left > 1
            and took > _SECONDS_FOR_AN_ITEM
            and took * left > _SECONDS_IN_ALL
        ):
            yield from _in_processes(function, rest, int(min(workers, left)))


def map_batches[T, R](
    function: Callable[[list[T]], R], items: Sequence[T], doing: str, n_jobs: int | None = None
) -> Iterator[R]:
    """A function of a few items at a time, with progress, and in other processes if allowed."""
    batches = [list(items[at : at + _BATCH]) for at in range(0, len(items), _BATCH)]
    if len(batches) == 1 and n_jobs is None:
        return map(function, batches)
    return with_progress(
        parallel_map(function, batches, len(batches), n_jobs), len(batches), f"{doing}, batch"
    )


def in_batches[T, R](
    function: Callable[[T], R], items: Sequence[T], doing: str, n_jobs: int | None = None
) -> list[R]:
    """A quick function of each of many items, by way of `map_batches`."""
    return list(
        chain.from_iterable(map_batches(partial(_map_list, function), items, doing, n_jobs))
    )


def _map_list[T, R](function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    return list(map(function, items))


def _in_processes[T, R](
    function: Callable[[T], R], items: Iterator[T], workers: int
) -> Iterator[R]:
    waiting: deque[T] = deque(islice(items, 2))
    if len(waiting) == 2:
        # Some systems allow no processes, and others cannot send a function to one.
        with suppress(_NoProcesses):
            yield from _from_pool(function, items, waiting, workers)
    yield from map(partial(_alone, function), chain(waiting, items))


class _NoProcesses(Exception):
    """The pool could not be started, or has broken."""


def _alone[T, R](function: Callable[[T], R], item: T) -> R:
    with processes(1):
        return function(item)


def _from_pool[T, R](
    function: Callable[[T], R], items: Iterator[T], waiting: deque[T], workers: int
) -> Iterator[R]:
    """The results in order. An item leaves `waiting` only when its result has come."""
    # A forked process inherits the work's data, which spares copying it.
    context = _or_give_up(lambda: get_context("fork" if sys.platform == "linux" else "spawn"))
    needs_script = sys.platform == "linux" or b"__main__" in _or_give_up(
        partial(pickle.dumps, function)
    )
    pool = _or_give_up(lambda: ProcessPoolExecutor(workers, context, _start_worker, (function,)))

    def submit(item: T) -> Future[R]:
        with nullcontext() if needs_script else _script_hidden():
            return _or_give_up(partial(pool.submit, _run, item))

    try:
        futures = deque(map(submit, waiting))
        while futures:
            for item in islice(items, 2 * workers - len(futures)):
                waiting.append(item)
                futures.append(submit(item))
            # An error of the work's own comes again, with a plain traceback, when it is run here.
            result = _or_give_up(futures.popleft().result)
            waiting.popleft()
            yield result
    except BaseException:
        pool.kill_workers()
        raise
    pool.shutdown()


@contextmanager
def _script_hidden() -> Iterator[None]:
    """A process that is spawned runs the user's script again, unless it cannot see it."""
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script


def _or_give_up[R](step: Callable[[], R]) -> R:
    try:
        return step()
    except Exception as problem:
        # A worker that is running an unguarded script again must stop, with Python's own advice.
        if isinstance(problem, RuntimeError) and "freeze_support" in str(problem):
            raise
        raise _NoProcesses from problem


def _start_worker(function: Callable[[Any], Any]) -> None:
    # The first process alone answers Ctrl-C, and speaks to the user.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()
    listener.set(None)
    _allowed.set(1)
    _task.set(function)


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(item: Any) -> Any:
    return _task.get()(item)
