"""The ways into a vault. Each slot holds the root key, wrapped under one secret."""

import base64
import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

from memveil.vault import oskeyring
from memveil.vault.errors import DamagedError, KeyringError, LockedError, VaultError, WrongSecretError
from memveil.vault.sealing import KEY_BYTES, KEYS_DAMAGED, Cipher, derive, new_key

KEYRING, PASSPHRASE, RECOVERY = "keyring", "passphrase", "recovery"


@dataclass(frozen=True)
class Slot:
    kind: str
    salt: bytes
    wrapped: bytes


def _from_passphrase(passphrase: str, salt: bytes) -> bytes:
    # The same passphrase must open the vault from any keyboard or input method.
    typed = unicodedata.normalize("NFKC", passphrase).encode("utf-8", "surrogatepass")
    # RFC 9106's second recommended setting. Other costs would be a new kind of slot.
    return Argon2id(salt=salt, length=KEY_BYTES, iterations=3, lanes=4, memory_cost=64 * 1024).derive(typed)


def _from_recovery_key(typed: str, salt: bytes) -> bytes:
    letters = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed)).upper()
    # Base32 has no 0, 1 or 8, so those are misread letters.
    return derive(salt + letters.translate(str.maketrans("018", "OIB")).encode(), "recovery")


def _wrap(kind: str, salt: bytes, key: bytes, root: bytes) -> Slot:
    return Slot(kind, salt, Cipher(key).seal(root, kind.encode()))


def passphrase_slot(root: bytes, passphrase: str) -> Slot:
    if not passphrase:
        raise VaultError("The passphrase is empty.")
    salt = os.urandom(16)
    return _wrap(PASSPHRASE, salt, _from_passphrase(passphrase, salt), root)


def recovery_slot(root: bytes) -> tuple[Slot, str]:
    """The slot and its new recovery key, which is stored nowhere."""
    recovery_key = "-".join(re.findall("....", base64.b32encode(os.urandom(20)).decode()))
    salt = os.urandom(16)
    return _wrap(RECOVERY, salt, _from_recovery_key(recovery_key, salt), root), recovery_key


def keyring_slot(root: bytes) -> Slot:
    """The salt names the keyring's item, so a new slot never overwrites the key of a copy of the vault."""
    salt, key = os.urandom(16), new_key()
    oskeyring.write(salt.hex(), key)
    return _wrap(KEYRING, salt, key, root)


def unwrap(slots: Sequence[Slot], secret: str | None) -> bytes:
    """The root key, from a passphrase or recovery key, or with no secret from the keyring."""
    by_kind = {slot.kind: slot for slot in slots}
    if not by_kind:
        raise DamagedError(KEYS_DAMAGED)
    if secret is None:
        if not (slot := by_kind.get(KEYRING)):
            raise LockedError("The vault needs its passphrase or recovery key.")
        try:
            return Cipher(oskeyring.read(slot.salt.hex())).open(slot.wrapped, KEYRING.encode())
        except (DamagedError, ValueError):
            raise KeyringError("The system keyring holds a wrong key for this vault.") from None
    for kind, stretch in ((RECOVERY, _from_recovery_key), (PASSPHRASE, _from_passphrase)):
        if slot := by_kind.get(kind):
            try:
                return Cipher(stretch(secret, slot.salt)).open(slot.wrapped, kind.encode())
            except (DamagedError, ValueError, TypeError):
                continue
    raise WrongSecretError
