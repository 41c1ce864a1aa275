"""How a job reports its progress and its notes. With no listener it costs nothing."""

from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import Protocol

from ..errors import Message


class Listener(Protocol):
    """Whoever shows a job's progress and notes, such as the command line."""

    shows_progress: bool

    def progress(self, text: str) -> None:
        """Show where the job is now."""

    def note(self, message: Message) -> None:
        """Show something that the job found or decided."""


listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(text: str) -> None:
    """Tell the listener, if there is one, where the job is."""
    current = listener.get()
    if current and current.shows_progress:
        current.progress(text)


def note(text: str, remedy: str = "") -> None:
    """Tell the listener, if there is one, what the job found or decided."""
    current = listener.get()
    if current:
        current.note(Message(text, remedy))


class Counted[T](Protocol):
    """Anything that has a length, and items to go through."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...


def tracked[T](items: Counted[T], doing: str) -> Iterable[T]:
    """The items, reporting how many have been taken."""
    current = listener.get()
    return with_progress(items, len(items), doing) if current and current.shows_progress else items


def with_progress[T](items: Iterable[T], count: int, doing: str) -> Iterator[T]:
    """The items, of which there are `count`, reporting how many have come."""
    report(f"{doing}: 0 of {count:,}")
    for done, item in enumerate(items, 1):
        yield item
        report(f"{doing}: {done:,} of {count:,}")
