"""A database together with the keys that open it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from memveil.vault import schema
from memveil.vault.database import Database, fetch
from memveil.vault.errors import DamagedError, LockedError
from memveil.vault.sealing import Keys


def stored_data_key(connection: Connection, database: Database) -> bytes:
    """Also refuses a file that a newer MemVeil has upgraded meanwhile."""
    query = "SELECT (SELECT data_key FROM header), (SELECT version_num FROM alembic_version)"
    [(wrapped, version)] = fetch(connection, query)
    schema.accept(version, database.path)
    return wrapped if isinstance(wrapped, bytes) else b""


class Session:
    def __init__(self, database: Database, on_replaced: Callable[[], None]) -> None:
        self.database = database
        self.keys: Keys | None = None
        self.last_used = time.monotonic()
        self.inside = False  # a transaction
        self._on_replaced = on_replaced

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[tuple[Connection, Keys]]:
        with self.database.mutex:
            if self.keys is None:
                raise LockedError
            with self.database.transaction(write=write) as connection:
                if self.inside:
                    yield connection, self.keys
                    return
                self.last_used = time.monotonic()
                # Another process may have rotated the data key, and what the old one seals would be lost.
                if (wrapped := stored_data_key(connection, self.database)) != self.keys.wrapped_data_key:
                    try:
                        self.keys = Keys(self.keys.root, wrapped)
                    except DamagedError:
                        self._on_replaced()
                        raise LockedError("The vault was replaced or damaged. Unlock it again.") from None
                self.inside = True
                try:
                    yield connection, self.keys
                finally:
                    self.inside = False
