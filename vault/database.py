"""One SQLite connection, shared by threads, with nestable transactions and plain errors."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, create_engine
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import NullPool

from memveil.vault.errors import DamagedError, VaultError

_WAIT_SECONDS = 60
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "the file or its folder is missing or read-only",
    sqlite3.SQLITE_BUSY: "another program holds it",
}


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.mutex = threading.RLock()
        self._connection: Connection | None = None
        self._undo: list[Callable[[], None]] = []

    def _connect(self) -> sqlite3.Connection:
        # mode=rw: a vault that has gone missing must not come back as an empty one.
        connection = sqlite3.connect(
            f"{self.path.as_uri()}?mode=rw", _WAIT_SECONDS, uri=True, isolation_level=None, check_same_thread=False
        )
        # A rollback journal is emptied at each commit. A WAL would keep deleted rows while a reader is open.
        for pragma in ("journal_mode=TRUNCATE", "synchronous=FULL", "secure_delete=ON", "temp_store=MEMORY"):
            connection.execute(f"PRAGMA {pragma}")
        return connection

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Connection]:
        """Commit when the outermost block ends. A block that writes must not open inside one that reads."""
        with self.mutex:
            try:
                if self._connection is None:
                    engine = create_engine("sqlite://", creator=self._connect, poolclass=NullPool, hide_parameters=True)
                    self._connection = engine.connect()
                if self._connection.in_transaction():
                    yield self._connection
                else:
                    with self._outermost(self._connection, write):
                        yield self._connection
            except DBAPIError as error:
                raise self._explain(error) from None

    @contextmanager
    def _outermost(self, connection: Connection, write: bool) -> Iterator[None]:
        try:
            with connection.begin():
                connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                yield
        except BaseException:
            for undo in reversed(self._undo):
                undo()
            raise
        finally:
            self._undo.clear()

    def on_rollback(self, undo: Callable[[], None]) -> None:
        """Keep memory in step with the file, should the open transaction fail."""
        self._undo.append(undo)

    def _explain(self, error: DBAPIError) -> VaultError:
        if cause := _CAUSES.get(getattr(error.orig, "sqlite_errorcode", 0) & 0xFF):
            return VaultError(f"Cannot use the vault {self.path}: {cause}.")
        return DamagedError(f"{self.path} is damaged, or is not a vault. Restore a backup: `memveil vault restore`.")

    def close(self) -> None:
        with self.mutex:
            if self._connection is not None:
                self._connection.close()
                self._connection = None
