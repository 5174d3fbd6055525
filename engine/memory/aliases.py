"""Keyed pseudonyms for the ids of users, agents and runs. Unlike placeholders, they do not depend on a detector."""

import re
from functools import lru_cache
from uuid import UUID

from memveil.engine.errors import InputError
from memveil.vault.vault import Vault

USER = "user_id"
ANY = "*"

# Memobase takes only UUIDs as ids. Version 5 sets ours apart from the random ids of memories.
_ALIAS = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-5[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}")


def plain_id(value: object) -> str:
    """An id as Mem0 reads it, so that 7, "7" and " 7" stay one person."""
    if not isinstance(value, str | int | UUID) or not (text := str(value).strip()):
        raise InputError("An id is a string, an integer or a UUID, and is not empty.")
    return text


class Aliases:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._shelf = vault.shelf("memory_id")
        self._lookup = lru_cache(maxsize=1024)(self._stored)  # every memory in a result repeats its ids
        vault.on_lock(self._lookup.cache_clear)

    def _stored(self, alias: str) -> str:
        """It raises for an unknown alias, which is then not cached: another process may yet store it."""
        if (real := self._shelf.get(alias)) is None:
            raise KeyError(alias)
        return str(real)

    def _pseudonym(self, kind: str, text: str) -> str:
        return str(UUID(self._vault.pseudonym(f"memory {kind}", text)[:32], version=5))

    def of(self, kind: str, text: str) -> str:
        """The alias, whose way back is stored before it is returned. The wildcard stays as it is."""
        if text == ANY:
            return text
        alias = self._pseudonym(kind, text)
        if self._shelf.get(alias) is None:
            self._shelf.put({alias: text})
        return alias

    def real(self, text: str) -> str:
        """The id behind an alias. Any other text stays as it is."""
        try:
            return self._lookup(text) if _ALIAS.fullmatch(text) else text
        except KeyError:
            return text

    def forget(self, text: str) -> None:
        self._shelf.delete([self._pseudonym(USER, text)])
        self._lookup.cache_clear()
