"""A vault file: creating, unlocking and locking it, and the ways to what it holds."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock
from sqlalchemy import insert
from sqlmodel import select

from memveil.vault import records, schema, slots
from memveil.vault.activity import Activity
from memveil.vault.database import Database
from memveil.vault.entries import Entries
from memveil.vault.errors import VaultError
from memveil.vault.files import staged
from memveil.vault.records import Record, Shelf
from memveil.vault.sealing import Keys, new_key
from memveil.vault.session import Session, stored_data_key
from memveil.vault.slots import Slot
from memveil.vault.tables import HeaderRow, SlotRow


class Vault:
    """Starts locked, and touches no file until it is created or unlocked. Safe to share between threads."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self._database = Database(self.path)
        self.session = Session(self._database)  # for this package only
        self.entries = Entries(self.session)
        self.activity = Activity(self.session)
        self._lock_listeners: list[Callable[[], None]] = []

    @property
    def exists(self) -> bool:
        return self.path.exists()

    @property
    def locked(self) -> bool:
        return self.session.keys is None

    @property
    def idle_seconds(self) -> float:
        return time.monotonic() - self.session.last_used

    def create(self, passphrase: str | None) -> bool:
        """Make and unlock the vault, with its key in the keyring if there is no passphrase.

        Returns False, and changes nothing, if it exists already.
        """
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(f"{self.path}.lock", mode=0o600):
                if self.exists:
                    return False
                root = new_key()
                slot = slots.keyring_slot(root) if passphrase is None else slots.passphrase_slot(root, passphrase)
                keys = Keys.with_new_data_key(root)
                with (
                    staged(self.path) as path,
                    closing(Database(path)) as draft,
                    draft.transaction(write=True) as connection,
                ):
                    schema.migrate(connection)
                    connection.execute(insert(HeaderRow), {"id": 1, "data_key": keys.wrapped_data_key})
                    connection.execute(insert(SlotRow), asdict(slot))
        except OSError as error:
            raise VaultError(f"Cannot create the vault {self.path}: {error.strerror}.") from None
        self.session.keys = keys
        return True

    def _slots(self) -> list[Slot]:
        schema.bring_up_to_date(self._database)
        with self._database.transaction(write=False) as connection:
            return [Slot(row.kind, row.salt, row.wrapped) for row in connection.execute(select(SlotRow))]

    def ways_in(self) -> set[str]:
        """Which of "keyring", "passphrase" and "recovery" open this vault. Works while it is locked."""
        return {slot.kind for slot in self._slots()}

    def unlock(self, secret: str | None) -> None:
        """Unlock with a passphrase or recovery key, or with None from the keyring."""
        root = slots.unwrap(self._slots(), secret)
        with self._database.transaction(write=False) as connection:
            self.session.keys = Keys(root, stored_data_key(connection))
        self.session.last_used = time.monotonic()

    def on_lock(self, listener: Callable[[], None]) -> None:
        """Register a cache to drop. The listener runs in whichever thread locks."""
        self._lock_listeners.append(listener)

    def lock(self) -> None:
        """Drop the keys, the caches and the credentials."""
        with self._database.mutex:
            self.entries.drop_credentials()
            self.close()
        for listener in self._lock_listeners:
            listener()

    def close(self) -> None:
        """Let go of the file and the keys. Other handles in this process keep the credentials."""
        with self._database.mutex:
            with suppress(VaultError):  # a full disk must not keep the vault open
                self.activity.flush()
            self.session.keys = None
            self._database.close()

    def _put_slot(self, slot: Slot) -> None:
        with self.session.transaction(write=True) as (connection, _):
            connection.execute(insert(SlotRow).prefix_with("OR REPLACE"), asdict(slot))

    def _keys(self) -> Keys:
        with self.session.transaction() as (_, keys):
            return keys

    def set_passphrase(self, passphrase: str) -> None:
        self._put_slot(slots.passphrase_slot(self._keys().root, passphrase))

    def use_keyring(self) -> None:
        self._put_slot(slots.keyring_slot(self._keys().root))

    def new_recovery_key(self) -> str:
        """Show it once: it is stored nowhere, and the one before it stops working."""
        slot, recovery_key = slots.recovery_slot(self._keys().root)
        self._put_slot(slot)
        return recovery_key

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        """Make the calls inside one atomic step, also towards other processes."""
        with self.session.transaction(write=write):
            yield

    @contextmanager
    def unattended(self) -> Iterator[None]:
        """What happens inside does not count as use, so it does not put off the idle lock."""
        with self._database.mutex:
            last_used = self.session.last_used
            try:
                yield
            finally:
                self.session.last_used = last_used

    @property
    def generation(self) -> bytes:
        """Changes when rows are rewritten by a rotation, a wipe or a restore: caches by row id are then stale."""
        return self._keys().wrapped_data_key

    def pseudonym(self, purpose: str, text: str) -> str:
        """A keyed hash that is the same for as long as the vault lives."""
        return self._keys().stable("pseudonym", purpose, text).hex()

    def shelf(self, kind: str, owner: str = "") -> Shelf:
        return Shelf(self.session, kind, owner)

    def records(self, kind: str) -> list[Record]:
        """Every owner's records of one kind."""
        return records.of_kind(self.session, kind)
