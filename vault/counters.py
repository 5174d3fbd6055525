"""One counter for each placeholder name. A counter never goes down, so a number is never reused."""

from sqlalchemy import Connection, insert
from sqlmodel import select

from memveil.vault.errors import DamagedError
from memveil.vault.sealing import Keys
from memveil.vault.tables import CounterRow

_ALL = select(CounterRow)
_SAVE = insert(CounterRow).prefix_with("OR REPLACE")


def read(connection: Connection) -> dict[str, int]:
    """The last number issued under each name."""
    return {row.name: row.last for row in connection.execute(_ALL)}


class Counters:
    """The counters as one transaction sees them. Numbers are provisional until saved."""

    def __init__(self, connection: Connection, keys: Keys) -> None:
        self._connection, self._keys = connection, keys
        self._rows = {row.folded: row for row in connection.execute(_ALL)}
        self._raised: dict[str, tuple[str, int]] = {}

    def _current(self, name: str) -> tuple[str, int]:
        folded = name.lower()
        if folded in self._raised:
            return self._raised[folded]
        if not (row := self._rows.get(folded)):
            return name, 0
        if row.tag != self._keys.stable("counter", str(row.name), str(row.last)):
            raise DamagedError(f"The vault's counter for {name} is damaged. Run `memveil vault check`.")
        return row.name, row.last

    def next(self, name: str) -> str:
        """A new placeholder. Names are compared without case, and the first spelling sticks."""
        name, last = self._current(name)
        self._raised[name.lower()] = name, last + 1
        return f"<{name}_{last + 1}>"

    def save(self) -> None:
        for folded, (name, last) in self._raised.items():
            tag = self._keys.stable("counter", name, str(last))
            self._connection.execute(_SAVE, {"folded": folded, "name": name, "last": last, "tag": tag})
