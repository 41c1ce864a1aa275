"""The sqlite3 file of a VectorStore. A change is made whole or not at all, whatever happens."""

import os
import struct
from _thread import RLock
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
lazy import sqlite3

from ..errors import CentroidsimError

STORE_VERSION = 1
_APPLICATION = int.from_bytes(b"csim")
_SECONDS_TO_WAIT = 60
_TABLES = (
    "settings (metric TEXT NOT NULL, width INTEGER)",
    "vectors (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE NOT NULL, data BLOB NOT NULL)",
    "blocks (last INTEGER PRIMARY KEY, size INTEGER, ids BLOB, squares BLOB, grid "
    "BLOB, cells BLOB)",
)


class Database:
    """A file that is made a store for this metric if it is new or empty."""

    def __init__(self, path: str, metric: str) -> None:
        self.path, self._lock = path, RLock()
        with self._errors():
            self._file = sqlite3.connect(
                os.path.abspath(path),
                timeout=_SECONDS_TO_WAIT,
                isolation_level=None,
                check_same_thread=False,
            )
        try:
            self._prepare(metric)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Let go of the file."""
        with self._lock:
            self._file.close()

    def run(self, statement: str, *values: Any) -> Any:
        """The rows that a statement gives. It must be inside a `transaction`."""
        return self._file.execute(statement, values)

    def one(self, statement: str, *values: Any) -> Any:
        """The first value that a statement gives, or None."""
        with self.transaction():
            return (self.run(statement, *values).fetchone() or [None])[0]

    def overwrite(self, column: str, block: int, at: int, data: bytes) -> None:
        """Change a few bytes of a block, without writing the rest of it again."""
        with self._file.blobopen("blocks", column, block) as blob:
            blob.seek(at)
            blob.write(data)

    @contextmanager
    def transaction(self, writes: bool = False) -> Iterator[None]:
        """Inside this, the file is as it was at the start. Writers take turns."""
        with self._lock, self._errors():
            if self._file.in_transaction:
                yield
                return
            self.run("BEGIN IMMEDIATE" if writes else "BEGIN")
            with self._file:
                yield

    def _prepare(self, metric: str) -> None:
        if not self.one("SELECT count(*) FROM sqlite_schema"):
            self.run("PRAGMA page_size = 16384")
            with self.transaction(writes=True):
                # Another process may have got there first.
                if not self.one("SELECT count(*) FROM sqlite_schema"):
                    self._create(metric)
        if self.one("PRAGMA application_id") != _APPLICATION:
            raise CentroidsimError("this is a database, but not a vector store", path=self.path)
        if (version := self.one("PRAGMA user_version")) > STORE_VERSION:
            problem = (
                f"the store has format version {version}, and this release reads {STORE_VERSION}"
            )
            raise CentroidsimError(problem, "upgrade centroidsim", path=self.path)

    def _create(self, metric: str) -> None:
        # SQLite takes a file of one byte for an empty database.
        if os.path.getsize(self.path) == 1:
            raise CentroidsimError("this is not a vector store", path=self.path)
        for table in _TABLES:
            self.run(f"CREATE TABLE {table}")
        self.run("INSERT INTO settings VALUES (?, NULL)", metric)
        self.run(f"PRAGMA application_id = {_APPLICATION}")
        self.run(f"PRAGMA user_version = {STORE_VERSION}")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, struct.error) as error:
            problem = {
                "SQLITE_NOTADB": "this is not a vector store",
                "SQLITE_CANTOPEN": "the file cannot be opened or made there",
                "SQLITE_BUSY": f"another program has held the store for {_SECONDS_TO_WAIT} seconds",
            }.get(getattr(error, "sqlite_errorname", ""), f"the store could not be used: {error}")
            raise CentroidsimError(problem, path=self.path) from None
