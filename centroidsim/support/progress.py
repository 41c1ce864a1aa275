"""How long loops tell the command line where they are. With no listener it costs nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def report(text: str) -> None:
    """Tell the listener, if there is one."""
    listen = listener.get()
    if listen:
        listen(text)


def tracked(items: Sequence[T], doing: str) -> Iterable[T]:
    """The items, reporting how many have been taken."""
    return items if listener.get() is None else _counting(items, doing)


def _counting(items: Sequence[T], doing: str) -> Iterator[T]:
    for done, item in enumerate(items):
        report(f"{doing}: {done:,} of {len(items):,}")
        yield item
