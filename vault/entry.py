"""An entry, and its sealed form in a row."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from memveil.vault.errors import DamagedError
from memveil.vault.sealing import Keys

DEFAULT_SCOPE = "default"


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


def _context(placeholder: str, generic: bool, type_name: str, level: str) -> bytes:
    # A ciphertext that is moved to another row, or whose row is altered, no longer opens.
    return f"entry {placeholder} {generic:d} {type_name} {level}".encode()


def to_row(entry: Entry, keys: Keys) -> dict[str, object]:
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


def from_row(row: Sequence[Any], keys: Keys) -> Entry:
    _, placeholder, generic, type_name, level, _, _, sealed, verdict, created, last_used, uses = row
    try:
        scope, value = keys.open(sealed, _context(placeholder, generic, type_name, level))
        return Entry(placeholder, value, scope, type_name, level, generic, Verdict(verdict), created, last_used, uses)
    except (DamagedError, ValueError, TypeError):
        raise DamagedError(f"The vault's entry {placeholder} is damaged. Run `memveil vault check`.") from None
