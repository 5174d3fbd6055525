"""An entry, and its sealed form in a row."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from memveil.vault.errors import DamagedError
from memveil.vault.sealing import Keys

DEFAULT_SCOPE = "default"
LOOKUP_BYTES = 16


class Verdict(StrEnum):
    """What the person said about a value."""

    NONE = "none"
    CONFIRMED = "confirmed"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class Entry:
    """One placeholder and its value. A value that was masked in both modes has two."""

    placeholder: str
    value: str = field(repr=False)
    scope: str = field(repr=False)
    type: str
    level: str
    generic: bool = False
    verdict: Verdict = Verdict.NONE
    created: int = 0  # seconds since 1970
    last_used: int = 0
    uses: int = 0
    stored: bool = True  # false for a credential, which lives in memory only

    @property
    def name(self) -> str:
        """The name in its placeholder."""
        return self.placeholder[1:].rpartition("_")[0]


_VERDICTS = {verdict.value: verdict for verdict in Verdict}


def _context(placeholder: str, generic: bool, type_name: str, level: str) -> bytes:
    # A ciphertext that is moved to another row, or whose row is altered, no longer opens.
    return f"entry {placeholder} {generic:d} {type_name} {level}".encode()


def to_row(entry: Entry, keys: Keys) -> dict[str, Any]:
    context = _context(entry.placeholder, entry.generic, entry.type, entry.level)
    return {
        "placeholder": entry.placeholder,
        "generic": entry.generic,
        "type": entry.type,
        "level": entry.level,
        "scope": keys.lookup("scope", entry.scope),
        "lookup": keys.lookup("entry", entry.scope, entry.value),
        "sealed": keys.seal([entry.scope, entry.value], context),
        "verdict": entry.verdict.value,
        "created": entry.created,
        "last_used": entry.last_used,
        "uses": entry.uses,
    }


def to_rows(entries: Iterable[Entry], keys: Keys) -> list[dict[str, Any]]:
    """Restoring a backup can give a value two placeholders. The later one masks, and both restore."""
    rows = [to_row(entry, keys) for entry in entries]
    taken = set()
    for row in reversed(rows):
        if (row["lookup"], row["generic"]) in taken:
            row["lookup"] += row["placeholder"].encode()
        taken.add((row["lookup"], row["generic"]))
    return rows


def is_filed(row: Sequence[Any], entry: Entry, keys: Keys) -> bool:
    """Whether looking for the entry's scope and value leads to its row."""
    lookup = keys.lookup("entry", entry.scope, entry.value)
    return row[5] == keys.lookup("scope", entry.scope) and row[6] in (lookup, lookup + entry.placeholder.encode())


def _count(stored: object) -> int:
    return stored if isinstance(stored, int) and 0 <= stored < 2**34 else 0


def unseal(keys: Keys, placeholder: str, generic: bool, type_name: str, level: str, sealed: bytes) -> list[str]:
    """A row's scope and value."""
    try:
        opened: list[str] = keys.open(sealed, _context(placeholder, generic, type_name, level))
    except (DamagedError, ValueError, TypeError):
        raise DamagedError(f"The vault's entry {placeholder!a} is damaged. Run `memveil vault check`.") from None
    return opened


def from_row(row: Sequence[Any], keys: Keys) -> Entry:
    _, placeholder, generic, type_name, level, _, _, sealed, verdict, created, last_used, uses = row
    scope, value = unseal(keys, placeholder, generic, type_name, level, sealed)
    # The other columns are not sealed, and damage to them is no reason to lose the value.
    usage = _VERDICTS.get(verdict, Verdict.NONE), _count(created), _count(last_used), _count(uses)
    return Entry(placeholder, value, scope, type_name, level, bool(generic), *usage)
