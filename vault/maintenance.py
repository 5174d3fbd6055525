"""Rotating the data key, wiping, checking and repairing."""

import glob
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from memveil.vault import contents, image, rawfile, slots
from memveil.vault.contents import Contents, Damage
from memveil.vault.errors import DamagedError, VaultError
from memveil.vault.records import CLIENTS, LEDGERS
from memveil.vault.sealing import Keys
from memveil.vault.vault import Vault


@dataclass(frozen=True)
class Report:
    entries: int  # those that are sound
    records: int
    damage: Damage
    side_copy: Path | None = None  # the file as it was before a repair


def rotate(vault: Vault) -> None:
    """Seal everything again under a new data key, in one step. Placeholders and pseudonyms stay."""
    with vault.session.transaction(write=True) as (connection, keys):
        opened, damage = contents.unseal(image.read(vault.session.database.image(), vault.path), keys)
        if damage:
            raise DamagedError("Nothing was rotated, as part of the vault is damaged. Run `memveil vault check`.")
        contents.write(connection, opened, keys.root)
    vault.activity.record("vault", "rotate")


def wipe(vault: Vault) -> None:
    """Forget every entry and record, and delete the side copies. Keys, counters, clients and ledgers stay."""
    with vault.session.transaction(write=True) as (connection, keys):
        found = image.read(vault.session.database.image(), vault.path)
        lasting = [row for row in found.records if str(row[1]).startswith((CLIENTS, LEDGERS))]
        opened, damage = contents.unseal(replace(found, records=lasting), keys)
        if damage.records:
            raise DamagedError("Nothing was wiped, as a record that must stay is damaged. Run `memveil vault check`.")
        contents.write(connection, replace(opened, entries=[]), keys.root)
        vault.entries.drop_credentials()
        vault.activity.discard()
    vault.activity.record("vault", "wipe")
    try:
        for copy in rawfile.side_copies(vault.path):
            copy.unlink()
        for draft in vault.path.parent.glob(f".{glob.escape(vault.path.name)}.*.draft"):  # left by a crash
            shutil.rmtree(draft)
    except OSError as error:
        raise VaultError(f"The vault is wiped, but {error.filename} cannot be deleted: {error.strerror}.") from None


def _examine(vault: Vault, file: rawfile.Held, secret: str | None) -> tuple[Contents, Damage, bytes]:
    if file.content is None:
        raise VaultError(f"There is no vault at {vault.path}.")
    found = image.read(file.content, vault.path)
    root = vault.session.keys.root if vault.session.keys else slots.unwrap(found.slots, secret)
    return *contents.unseal(found, Keys(root, found.data_key)), root


def check(vault: Vault, secret: str | None = None) -> Report:
    """Open every row, and change nothing. A locked vault needs `secret`, or with None the keyring."""
    with vault.session.database.mutex, rawfile.held(vault.path, write=False) as file:
        opened, damage, _ = _examine(vault, file, secret)
    return Report(len(opened.entries), len(opened.records), damage)


def repair(vault: Vault, secret: str | None = None) -> Report:
    """Check, and if anything is damaged, set the file aside and rebuild it from what is sound."""
    with vault.session.database.mutex, rawfile.held(vault.path, write=True) as file:
        opened, damage, root = _examine(vault, file, secret)
        copy = None
        if damage:
            vault.session.database.close()
            copy = file.set_aside()
            file.replace(contents.as_file(opened, root, vault.path))
    return Report(len(opened.entries), len(opened.records), damage, copy)
