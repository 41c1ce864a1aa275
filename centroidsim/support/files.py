"""Writing a file so that a failure leaves the old one whole, and keeping objects on disk."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any
lazy import pickle
lazy from tempfile import SpooledTemporaryFile

from ..errors import CentroidsimError

MODEL_FORMAT = "centroidsim model"
_FIRST_BYTES = 200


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


def holds_model(path: str | os.PathLike[str]) -> bool:
    """Whether a path is a file that `save` wrote, even one that has since been cut short."""
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        start = file.read(_FIRST_BYTES)
    return start.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"{" and (
        MODEL_FORMAT.encode() in start or b'"crc32"' in start
    )


def refuse_other_file(path: str | os.PathLike[str]) -> None:
    """Refuse to put a model in the place of a table, or of any file of more than a short line."""
    is_file = os.path.isfile(path) and not _is_stream(os.fspath(path))
    if is_file and not holds_model(path):
        with open(path, "rb") as file:
            start = file.read(_FIRST_BYTES)
        if len(start) == _FIRST_BYTES or start.strip().splitlines()[1:]:
            raise CentroidsimError(
                "the file exists and is not a model", "choose another name", path=os.fspath(path)
            )


@contextmanager
def only_writer(path: str) -> Iterator[None]:
    """Keep others who ask in the same way from changing a file meanwhile."""
    lock = os.path.realpath(path) + ".lock"
    try:
        open(lock, "x").close()
    except FileExistsError:
        raise CentroidsimError(
            f"another update is at work on it, or was killed and left {lock} behind",
            "try again later, or delete that file",
            path=path,
        ) from None
    try:
        yield
    finally:
        os.remove(lock)


def _is_stream(path: str) -> bool:
    """Whether a path is a device, a pipe, or a name for an open file, as /dev/stdout is."""
    if not os.path.isfile(path):
        return os.path.exists(path)
    folder = os.path.realpath(os.path.dirname(path))
    if folder == "/dev/fd" or (folder.startswith("/proc/") and folder.endswith("/fd")):
        return True
    return os.path.islink(path) and _is_stream(os.path.join(folder, os.readlink(path)))


class Spool(ExitStack):
    """Objects that wait in a temporary file until they are read back, in order."""

    _file: Any = None
    _count = 0

    def add(self, item: object) -> None:
        """Put one more object in the file."""
        if self._file is None:
            self._file = self.enter_context(SpooledTemporaryFile(max_size=1 << 21))  # noqa: SIM115
        pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
        self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Any]:
        if self._file:
            self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))


def check_svg_name(path: str | os.PathLike[str]) -> None:
    """Refuse a name that promises another kind of picture."""
    ending = os.path.splitext(path)[1].lower()
    if ending in (
        ".png",
        ".jpg",
        ".jpeg",
        ".gif",
        ".pdf",
        ".bmp",
        ".tif",
        ".tiff",
        ".webp",
        ".eps",
    ):
        raise CentroidsimError(
            f"pictures are SVG, which a {ending} file cannot hold", "end the name in .svg"
        )
