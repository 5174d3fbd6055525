"""Servers' keys, in the vault. Each belongs to one address, so that no other server is ever sent it."""

from urllib.parse import urlsplit

from memveil.engine.errors import InputError
from memveil.vault.vault import Vault

_KIND = "llm_key"


def _origin(base_url: str) -> str:
    parts = urlsplit(base_url.strip().lower())
    return f"{parts.scheme}://{parts.netloc}"


def get(vault: Vault, base_url: str) -> str | None:
    key: str | None = vault.shelf(_KIND).get(_origin(base_url))
    return key


def put(vault: Vault, base_url: str, key: str) -> None:
    key = key.strip()
    if not (0 < len(key) <= 8192 and key.isascii() and key.isprintable()):
        raise InputError("A key is one line of ASCII characters.")
    vault.shelf(_KIND).put({_origin(base_url): key})


def remove(vault: Vault, base_url: str) -> bool:
    return bool(vault.shelf(_KIND).delete([_origin(base_url)]))
