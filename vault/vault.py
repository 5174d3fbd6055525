"""A vault file: creating, unlocking and locking it, and the ways to what it holds."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from sqlalchemy import delete, insert
from sqlmodel import col, select

from memveil.vault import contents, oskeyring, rawfile, records, schema, slots
from memveil.vault.activity import Activity
from memveil.vault.contents import Contents
from memveil.vault.database import Database
from memveil.vault.entries import Entries
from memveil.vault.errors import VaultError
from memveil.vault.records import Record, Shelf
from memveil.vault.sealing import Keys, new_key
from memveil.vault.session import Session, stored_data_key
from memveil.vault.slots import Slot
from memveil.vault.tables import SlotRow


class Vault:
    """Starts locked, and touches no file until it is created or unlocked. Safe to share between threads."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self._database = Database(self.path)
        self.session = Session(self._database, self._forget)  # for this package only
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
        with rawfile.creating(self.path):
            if self.exists:
                return False
            root = new_key()
            slot = slots.keyring_slot(root) if passphrase is None else slots.passphrase_slot(root, passphrase)
            rawfile.put_new(self.path, contents.as_file(Contents([slot], {}, [], []), root, self.path))
        self.adopt(root)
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
        self.adopt(slots.unwrap(self._slots(), secret))

    def adopt(self, root: bytes) -> None:
        """Unlock with the root key. For this package only."""
        with self._database.transaction(write=False) as connection:
            keys = Keys(root, stored_data_key(connection, self._database))
            if self.session.keys and self.session.keys.root != root:
                self.entries.drop_credentials()
            self.session.keys, self.session.last_used = keys, time.monotonic()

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

    def _forget(self) -> None:
        """Lock without writing: the file is no longer the one that these keys open."""
        self.entries.drop_credentials()
        self.activity.discard()
        self.session.keys = None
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

    def leave_keyring(self) -> None:
        """From now on, unlocking takes the passphrase or the recovery key."""
        with self.session.transaction(write=True) as (connection, _):
            ways_in = {slot.kind: slot for slot in self._slots()}
            if slots.PASSPHRASE not in ways_in:
                raise VaultError("Set a passphrase first: `memveil vault passphrase`.")
            connection.execute(delete(SlotRow).where(col(SlotRow.kind) == slots.KEYRING))
        if slot := ways_in.get(slots.KEYRING):
            oskeyring.delete(slot.salt.hex())

    def refuse_as_target(self, target: Path) -> None:
        """A backup or an export must not land on the vault."""
        own = [f"{self.path}{ending}".casefold() for ending in ("", "-journal", ".lock")]
        if str(target.resolve()).casefold() in own:  # macOS and Windows ignore case
            raise VaultError(f"{target} is the vault's own file. Choose another.")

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
