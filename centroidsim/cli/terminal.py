"""Standard error: notes, warnings, and progress when it is a terminal."""

import gc
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import StringIO, TextIOWrapper
from time import monotonic
from typing import TextIO

from ..errors import CentroidsimError, DataWarning, Message
from ..support import progress
from ..support.text import printable
from .arguments import in_flags

_SECONDS_BETWEEN_UPDATES = 0.25


class _ProgressLine:
    """One line that is written over, and wiped before anything else is printed."""

    def __init__(self) -> None:
        self.shows_progress = self.is_quiet = False
        self._due = monotonic() + _SECONDS_BETWEEN_UPDATES
        self._length = 0

    def note(self, message: Message) -> None:
        remark(in_flags(message))

    def progress(self, text: str) -> None:
        if monotonic() >= self._due:
            self._due = monotonic() + _SECONDS_BETWEEN_UPDATES
            text = printable(text)[:78]
            print("\r" + text.ljust(self._length), end="", file=sys.stderr, flush=True)
            self._length = len(text)

    def wipe(self) -> None:
        if self._length:
            print("\r" + " " * self._length + "\r", end="", file=sys.stderr, flush=True)
            self._length = 0


progress_line = _ProgressLine()


def keep_quiet() -> None:
    """For the rest of this command, show only warnings and errors."""
    progress_line.is_quiet, progress_line.shows_progress = True, False


def remark(text: str) -> None:
    """Print one line that is not part of the result, unless told to keep quiet."""
    if not progress_line.is_quiet:
        alert(text)


def alert(text: str) -> None:
    """Print one line on standard error. The job goes on if no one is listening."""
    try:
        progress_line.wipe()
        print(printable(text), file=sys.stderr)
    except OSError:
        silence(sys.stderr)


def silence(stream: TextIO) -> None:
    """Send a broken stream nowhere, or Python would complain again when it flushes it at exit."""
    with suppress(OSError, ValueError), open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


class _Closed(StringIO):
    """Stands in for a standard output that was closed before the command started."""

    def write(self, text: str) -> int:
        raise CentroidsimError("standard output is closed")


@contextmanager
def session() -> Iterator[None]:
    """Set the process up for one command, and put it back afterwards."""
    sys.stdout, sys.stderr = sys.stdout or _Closed(), sys.stderr or StringIO()
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    progress_line.shows_progress, progress_line.is_quiet = sys.stderr.isatty(), False
    token = progress.listener.set(progress_line)
    # Rows make no reference cycles, so looking for some only slows the reading of a file.
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        with warnings.catch_warnings(), _one_interrupt():
            warnings.simplefilter("always", DataWarning)
            warnings.showwarning = _show_warning
            yield
        sys.stdout.flush()
    finally:
        progress_line.wipe()
        progress.listener.reset(token)
        gc.set_threshold(*thresholds)


@contextmanager
def _one_interrupt() -> Iterator[None]:
    """After one Ctrl-C, others are ignored, or they would break off the clearing up."""

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        raise KeyboardInterrupt

    # Only the main thread may say, and a program that has its own handler keeps it.
    with suppress(ValueError):
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGINT) is interrupt:
            signal.signal(signal.SIGINT, signal.default_int_handler)


def _show_warning(message: object, *_: object, **__: object) -> None:
    alert(f"warning: {in_flags(message) if isinstance(message, Message) else message}")
