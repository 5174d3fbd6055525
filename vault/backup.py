"""One encrypted file that opens anywhere with the passphrase or recovery key, and the way back from it."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from memveil.vault import contents, image, merging, rawfile, slots
from memveil.vault.contents import Damage
from memveil.vault.errors import DamagedError, LockedError, MemVeilError, VaultError
from memveil.vault.files import write_private
from memveil.vault.sealing import Cipher, Keys, derive
from memveil.vault.slots import Slot
from memveil.vault.vault import Vault

_NAME = b"MemVeil backup "
_FIRST_LINE = _NAME + b"1\n"
_LARGEST = 2**31 - 1  # what AES-GCM seals in one call


@dataclass(frozen=True)
class Outcome:
    entries: int  # in the vault now
    same_vault: bool  # the backup was joined with the vault that it was taken from
    old_secrets: bool  # the passphrase and recovery key are now those of the backup
    skipped_ahead: bool  # the last numbers issued were not known, so new ones start well past the backup's
    lost: tuple[str, ...]  # placeholders that were damaged, and that neither side could supply
    conflicts: tuple[str, ...]  # placeholders that meant something else in the backup; the vault's meaning stays
    side_copy: Path | None  # the file that was replaced


def backup(vault: Vault, target: Path) -> Damage:
    """Safe while other threads and programs use the vault. Returns any damage, which the backup then shares."""
    vault.refuse_as_target(target)
    with vault.session.transaction() as (_, keys):
        content = vault.session.database.image()
    found = image.read(content, vault.path)
    portable = {s.kind: {"salt": s.salt.hex(), "wrapped": s.wrapped.hex()} for s in found.slots}
    portable.pop(slots.KEYRING, None)
    if not portable:
        raise VaultError(
            "A backup opens with a passphrase or recovery key, and this vault has neither."
            " Make one first: `memveil vault recovery-key` or `memveil vault passphrase`."
        )
    head = _FIRST_LINE + json.dumps(portable).encode() + b"\n"
    write_private(target, head + Cipher(derive(keys.root, "backup")).seal(content, head))
    vault.activity.record("vault", "backup")
    return contents.unseal(found, keys)[1]


def _read(source: Path) -> bytes:
    try:
        with source.open("rb") as file:
            start = file.read(len(image.SQLITE))
            if not start.startswith((_NAME, image.SQLITE)) or source.stat().st_size > _LARGEST:
                raise VaultError(f"{source} is not a MemVeil backup.")
            return start + file.read()
    except OSError as error:
        raise MemVeilError(f"Cannot read {source}: {error.strerror}.") from None


def _open(source: Path, known: Keys | None, secret: str | None) -> tuple[image.Image, Keys]:
    """A backup, or a side copy. One of the vault that is unlocked needs no secret."""
    content, damaged = _read(source), DamagedError(f"The backup {source} is damaged.")
    copy = image.read(content, source) if content.startswith(image.SQLITE) else None
    if copy:
        ways_in = copy.slots
    else:
        try:
            first, second, sealed = content.split(b"\n", 2)
            if int(first.removeprefix(_NAME)) > 1:
                raise VaultError(f"{source} was written by a newer MemVeil. Upgrade MemVeil to restore it.")
            listed = json.loads(second).items()
            ways_in = [Slot(kind, bytes.fromhex(s["salt"]), bytes.fromhex(s["wrapped"])) for kind, s in listed]
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise damaged from None

    def with_root(root: bytes) -> tuple[image.Image, Keys]:
        found = copy or image.read(Cipher(derive(root, "backup")).open(sealed, first + b"\n" + second + b"\n"), source)
        return found, Keys(root, found.data_key)

    if known:
        with suppress(DamagedError):
            return with_root(known.root)
    if secret is None and not copy:
        raise LockedError("The backup needs its passphrase or recovery key.")
    try:
        return with_root(slots.unwrap(ways_in, secret))
    except DamagedError:
        raise damaged from None


def restore(vault: Vault, source: Path, secret: str | None = None) -> Outcome:
    """Restore over a vault in any state, also a missing one, and leave it unlocked.

    Raises LockedError, with nothing changed, if the backup needs a secret or another one.
    """
    if source.resolve() == vault.path:
        raise VaultError(f"{source} is the vault itself.")
    known = vault.session.keys
    saved_image, keys = _open(source, known, secret)
    saved, saved_damage = contents.unseal(saved_image, keys)
    unlocked = known is not None and known.root == keys.root
    with vault.session.database.mutex:
        with rawfile.held(vault.path, write=True) as file:
            live = image.read(file.content or b"", vault.path)
            merged = merging.merge(saved, keys, live)
            # Whoever has only the backup's secret must not be locked out, and nobody else gets an old one back.
            ways_in = live.slots if merged.same_vault else []
            old_secrets = not (ways_in and (unlocked or _opens(ways_in, secret, keys)))
            if old_secrets:  # of two slots of one kind, the later stays
                ways_in = [*ways_in, *saved.slots, *(slot for slot in ways_in if slot.kind == slots.KEYRING)]
            content = contents.as_file(replace(merged.contents, slots=ways_in), keys.root, vault.path)
            vault.session.database.close()
            copy = file.set_aside()
            file.replace(content)
        vault.adopt(keys.root)
    vault.activity.record("vault", "restore backup")
    present = {entry.placeholder for entry in merged.contents.entries}
    lost = tuple(name for name in dict.fromkeys(saved_damage.entries + merged.damaged) if name not in present)
    return Outcome(len(present), merged.same_vault, old_secrets, merged.skipped_ahead, lost, merged.conflicts, copy)


def _opens(ways_in: list[Slot], secret: str | None, keys: Keys) -> bool:
    try:
        return slots.unwrap(ways_in, secret) == keys.root
    except VaultError:
        return False
