"""A database together with the keys that open it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from memveil.vault.database import Database
from memveil.vault.errors import DamagedError, LockedError
from memveil.vault.sealing import Keys


def stored_data_key(connection: Connection) -> bytes:
    wrapped: bytes = connection.exec_driver_sql("SELECT data_key FROM header").scalar() or b""
    return wrapped


class Session:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.keys: Keys | None = None
        self.last_used = time.monotonic()
        self._inside = False

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[tuple[Connection, Keys]]:
        with self.database.mutex:
            if self.keys is None:
                raise LockedError
            with self.database.transaction(write=write) as connection:
                if self._inside:
                    yield connection, self.keys
                    return
                self.last_used = time.monotonic()
                # Another process may have rotated the data key, and what the old one seals would be lost.
                if (wrapped := stored_data_key(connection)) != self.keys.wrapped_data_key:
                    try:
                        self.keys = Keys(self.keys.root, wrapped)
                    except DamagedError:
                        self.keys = None
                        raise LockedError("The vault was replaced or damaged. Unlock it again.") from None
                self._inside = True
                try:
                    yield connection, self.keys
                finally:
                    self._inside = False
