"""Writing a file so that a failure leaves the old one whole."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Write beside the target, then swap the finished file into its place."""
    data = text.encode("utf-8")
    if os.path.exists(path) and not os.path.isfile(path):
        # A device or a pipe has no old contents to keep, and must not be replaced.
        with open(path, "wb") as stream:
            stream.write(data)
        return
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".centroidsim-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        error.filename = os.fspath(path)
        raise
    finally:
        with suppress(OSError):
            os.remove(draft)
