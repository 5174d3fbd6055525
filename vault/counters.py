"""One counter for each placeholder name. A counter never goes down, so a number is never reused."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection

from memveil.vault.database import fetch
from memveil.vault.errors import DamagedError
from memveil.vault.sealing import Keys

FLOOR = "*"  # where a name that has no counter yet starts

_SAVE = "INSERT OR REPLACE INTO counter (folded, name, last, tag) VALUES (?, ?, ?, ?)"


def authentic(row: Sequence[Any], keys: Keys) -> bool:
    folded, name, last, tag = row
    return isinstance(name, str) and isinstance(last, int) and (folded, tag) == (name.lower(), keys.counter(name, last))


def save(connection: Connection, keys: Keys, counters: Mapping[str, int]) -> None:
    for name, last in counters.items():
        fetch(connection, _SAVE, (name.lower(), name, last, keys.counter(name, last)))


def highest(counters: Iterable[tuple[str, int]]) -> dict[str, int]:
    """The highest number under each name, in the name's first spelling."""
    spelling: dict[str, str] = {}
    found: dict[str, int] = {}
    for name, number in counters:
        name = spelling.setdefault(name.lower(), name)
        found[name] = max(found.get(name, 0), number)
    return found


class Counters:
    """The counters as one transaction sees them. Numbers are provisional until saved."""

    def __init__(self, connection: Connection, keys: Keys) -> None:
        self._connection, self._keys = connection, keys
        self._sound: dict[str, tuple[str, int]] = {}
        self._damaged: set[str] = set()
        self._raised: dict[str, int] = {}
        for row in fetch(connection, "SELECT * FROM counter"):
            if authentic(row, keys):
                self._sound[row[0]] = row[1], row[2]
            else:
                self._damaged |= {str(row[0]), str(row[1]).lower()}

    def issued(self) -> dict[str, int]:
        """The last number under each name whose counter is sound."""
        return {name: last for name, last in self._sound.values() if name != FLOOR}

    def _may_be_lost(self, folded: str) -> bool:
        """Whether a name that looks new could have been used: the index may still list a row that has gone."""
        listed = fetch(self._connection, "SELECT folded FROM counter WHERE folded IN (?, ?)", (folded, FLOOR))
        return FLOOR in self._damaged or any(name not in self._sound for (name,) in listed)

    def next(self, name: str) -> str:
        """A new placeholder. Names are compared without case, and the first spelling sticks."""
        folded = name.lower()
        if folded in self._damaged or (folded not in self._sound and self._may_be_lost(folded)):
            raise DamagedError(f"The vault's counter for {name} is damaged. Run `memveil vault check`.")
        name, last = self._sound.get(folded) or (name, self._sound.get(FLOOR, (FLOOR, 0))[1])
        self._sound[folded] = name, last + 1
        self._raised[name] = last + 1
        return f"<{name}_{last + 1}>"

    def save(self) -> None:
        save(self._connection, self._keys, self._raised)
