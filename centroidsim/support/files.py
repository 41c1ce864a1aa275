"""Writing a file so that a failure leaves the old one whole."""

from __future__ import annotations

import errno
import os
import stat
from contextlib import suppress


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Write beside the target, then swap the finished file into its place."""
    data, draft = text.encode("utf-8"), ""
    try:
        if _is_stream(os.fspath(path)):
            with open(path, "ab") as stream:
                stream.write(data)
            return
        refuse_read_only(path)
        target = os.path.realpath(path)
        draft = os.path.join(os.path.dirname(target), f".centroidsim-{os.urandom(6).hex()}.tmp")
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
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


def refuse_read_only(path: str | os.PathLike[str]) -> None:
    """Refuse a file that its owner has protected. Swapping another in would get round that."""
    if os.path.isfile(path) and not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222):
        raise PermissionError(errno.EACCES, "the file is read-only", os.fspath(path))


def _is_stream(path: str) -> bool:
    """Whether a path is a device, a pipe, or a name for an open file, as /dev/stdout is."""
    if not os.path.isfile(path):
        return os.path.exists(path)
    folder = os.path.realpath(os.path.dirname(path))
    if folder == "/dev/fd" or (folder.startswith("/proc/") and folder.endswith("/fd")):
        return True
    return os.path.islink(path) and _is_stream(os.path.join(folder, os.readlink(path)))
