"""Keys and authenticated encryption. Callers never pick a nonce or a cipher."""

import hmac
import json
import os
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from memveil.vault.errors import DamagedError

KEY_BYTES = 32
KEYS_DAMAGED = "The vault's keys are damaged. Restore a backup: `memveil vault restore`."
_NONCE_BYTES = 12
_PADDING = 32  # a thief of the file learns a value's length only to within this many bytes

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_decode = json.JSONDecoder().raw_decode  # stops before the padding


def new_key() -> bytes:
    return os.urandom(KEY_BYTES)


def derive(key: bytes, purpose: str) -> bytes:
    return HKDF(SHA256(), KEY_BYTES, salt=None, info=f"memveil {purpose}".encode()).derive(key)


def pack(value: object) -> bytes:
    """Compact JSON. Lone surrogates, which JSON bodies can carry, survive it."""
    return _encode(value).encode("utf-8", "surrogatepass")


def digest(key: bytes, *parts: object) -> bytes:
    return hmac.digest(key, pack(parts), "sha256")[:16]


class Cipher:
    """AES-256-GCM. What is sealed under one context opens under no other."""

    def __init__(self, key: bytes) -> None:
        self._aes = AESGCM(key)

    def seal(self, plain: bytes, context: bytes) -> bytes:
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._aes.encrypt(nonce, plain, context)

    def open(self, sealed: bytes, context: bytes) -> bytes:
        try:
            return self._aes.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], context)
        except (InvalidTag, ValueError, TypeError):
            raise DamagedError("The vault is damaged. Run `memveil vault check`.") from None


class Keys:
    """The working keys of an unlocked vault. Rotation replaces those that come from the data key."""

    def __init__(self, root: bytes, wrapped_data_key: bytes) -> None:
        self.root = root
        self.wrapped_data_key = wrapped_data_key
        try:
            data_key = Cipher(derive(root, "wrap")).open(wrapped_data_key, b"data key")
        except DamagedError:
            raise DamagedError(KEYS_DAMAGED) from None
        self._cipher = Cipher(derive(data_key, "seal"))
        self._lookup = derive(data_key, "lookup")
        self._stable = derive(root, "stable")
        self._tags: dict[str, tuple[int, bytes]] = {}

    @classmethod
    def with_new_data_key(cls, root: bytes) -> "Keys":
        return cls(root, Cipher(derive(root, "wrap")).seal(new_key(), b"data key"))

    def seal(self, value: object, context: bytes) -> bytes:
        plain = pack(value)
        return self._cipher.seal(plain + b" " * (-len(plain) % _PADDING), context)

    def open(self, sealed: bytes, context: bytes) -> Any:
        return _decode(self._cipher.open(sealed, context).decode("utf-8", "surrogatepass"))[0]

    def lookup(self, *parts: object) -> bytes:
        return digest(self._lookup, *parts)

    def counter(self, name: str, last: int) -> bytes:
        """A counter's tag. Each restore checks them all, so the latest ones are remembered."""
        known = self._tags.get(name)
        if not known or known[0] != last:
            known = self._tags[name] = last, self.stable("counter", name, str(last))
        return known[1]

    def stable(self, *parts: object) -> bytes:
        """A keyed hash that outlives rotation."""
        return digest(self._stable, *parts)
