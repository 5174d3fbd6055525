"""The mapping between values and placeholders."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func
from sqlmodel import col, select

from memveil.vault import credentials
from memveil.vault.counters import Counters
from memveil.vault.credentials import Credentials
from memveil.vault.database import fetch
from memveil.vault.entry import LOOKUP_BYTES, Entry, Verdict, from_row, to_row, unseal
from memveil.vault.errors import DamagedError
from memveil.vault.sealing import Keys
from memveil.vault.selection import Selection
from memveil.vault.session import Session
from memveil.vault.tables import EntryRow

_BATCH = 500  # SQLite limits a statement's parameters
_SAME_VALUE = col(EntryRow.lookup).between(bindparam("low"), bindparam("high"))
_DELETE = delete(EntryRow).where((col(EntryRow.placeholder) == bindparam("which")) | _SAME_VALUE)
_COLUMNS = [name for name in EntryRow.model_fields if name != "id"]
_INSERT = f"INSERT INTO entry ({', '.join(_COLUMNS)}) VALUES (:{', :'.join(_COLUMNS)})"
_UPDATE = "UPDATE entry SET verdict = ?, last_used = ?, uses = ? WHERE placeholder = ?"


@dataclass(frozen=True, slots=True)
class Request:
    """A value that needs a placeholder. `name` is used only if it has none yet."""

    value: str = field(repr=False)
    name: str
    type: str
    level: str
    generic: bool = False
    credential: bool = False
    keep: bool = False  # store it even if it is a credential
    confirmed: bool = False
    identifier: bool = False


def _rows(connection: Connection, column: str, wanted: Sequence[object]) -> Iterator[Sequence[Any]]:
    for start in range(0, len(wanted), _BATCH):
        batch = wanted[start : start + _BATCH]
        yield from fetch(connection, f"SELECT * FROM entry WHERE {column} IN ({','.join('?' * len(batch))})", batch)


def _readable(rows: Iterable[Sequence[Any]], keys: Keys) -> Iterator[Entry]:
    for row in rows:
        try:
            yield from_row(row, keys)
        except DamagedError:
            continue


class Entries:
    def __init__(self, session: Session) -> None:
        self._session = session

    def _memory(self, keys: Keys) -> Credentials:
        return credentials.of_vault(keys.stable("credentials", str(self._session.database.path)))

    def issued(self) -> dict[str, int]:
        """The last number issued under each placeholder name."""
        with self._session.transaction() as (connection, keys):
            return Counters(connection, keys).issued()

    def issue(self, scope: str, requests: Sequence[Request], *, provisional: bool = False) -> list[Entry]:
        """The entry for each request, committed on return unless provisional."""
        with self._session.transaction(write=not provisional) as (connection, keys):
            before = self._by_value(connection, keys, scope, {request.value for request in requests})
            after = {value: {entry.generic: entry for entry in entries} for value, entries in before.items()}
            numbers, now = Counters(connection, keys), int(time.time())
            for request in requests:
                modes = after.setdefault(request.value, {})
                modes[request.generic] = _used(modes, request, scope, numbers, now)
            if not provisional:
                numbers.save()
                self._save(connection, keys, before, [entry for modes in after.values() for entry in modes.values()])
            return [after[request.value][request.generic] for request in requests]

    def _save(self, connection: Connection, keys: Keys, before: dict[str, list[Entry]], after: list[Entry]) -> None:
        memory = self._memory(keys)
        on_disk = {entry.placeholder for entries in before.values() for entry in entries if entry.stored}
        for entry in after:
            if entry.placeholder in on_disk:
                fetch(connection, _UPDATE, (entry.verdict.value, entry.last_used, entry.uses, entry.placeholder))
            elif entry.stored:
                fetch(connection, _INSERT, to_row(entry, keys))
            else:
                self._session.database.on_rollback(partial(_reset, memory, entry, before.get(entry.value, [])))
                memory.put(entry)

    def _by_value(self, connection: Connection, keys: Keys, scope: str, values: set[str]) -> dict[str, list[Entry]]:
        stored: dict[str, list[Entry]] = {}
        for row in _rows(connection, "lookup", [keys.lookup("entry", scope, value) for value in values]):
            entry = from_row(row, keys)
            if entry.scope == scope:
                stored.setdefault(entry.value, []).append(entry)
        memory = self._memory(keys)
        found = {}
        for value in values:
            on_disk = stored.get(value, [])
            in_memory = memory.of(scope, value)
            modes = {entry.generic: entry for entry in in_memory + on_disk}
            if modes:
                found[value] = list(modes.values())
        return found

    def by_value(self, scope: str, values: Iterable[str]) -> dict[str, Entry]:
        """An entry for each of these values that has one."""
        with self._session.transaction() as (connection, keys):
            found = self._by_value(connection, keys, scope, set(values))
        return {value: max(modes, key=lambda e: e.verdict is Verdict.CONFIRMED) for value, modes in found.items()}

    def resolve(self, scope: str | None, placeholders: Collection[str]) -> dict[str, Entry]:
        """The readable entries behind these exact placeholders, in one scope or, with None, in any."""
        with self._session.transaction() as (connection, keys):
            memory = self._memory(keys).by_placeholder
            found = [memory[placeholder] for placeholder in placeholders if placeholder in memory]
            found += _readable(_rows(connection, "placeholder", list(placeholders)), keys)
        return {entry.placeholder: entry for entry in found if scope in (None, entry.scope)}

    def values_after(self, scope: str, after: int) -> tuple[list[str], int]:
        """The scope's stored values that are newer than a mark, and the next mark. The first mark is 0."""
        query = "SELECT id, placeholder, generic, type, level, sealed FROM entry WHERE scope = ? AND id > ? ORDER BY id"
        values = []
        with self._session.transaction() as (connection, keys):
            # In batches, and without building entries: a large vault comes through here whole after each unlock.
            while rows := fetch(connection, f"{query} LIMIT {_BATCH}", (keys.lookup("scope", scope), after)):
                for row in rows:
                    try:
                        values.append(unseal(keys, *row[1:])[1])
                    except DamagedError:
                        continue
                if rows[-1][0] <= after:
                    raise DamagedError("The vault's index is damaged. Run `memveil vault check`.")
                after = rows[-1][0]
        return values, after

    def in_memory(self) -> list[Entry]:
        with self._session.transaction() as (_, keys):
            return list(self._memory(keys).by_placeholder.values())

    def all(self) -> list[Entry]:
        """Every readable entry of every scope, oldest first, then the credentials in memory."""
        with self._session.transaction() as (connection, keys):
            rows = fetch(connection, "SELECT * FROM entry ORDER BY id")
            stored = {entry.placeholder: entry for entry in _readable(rows, keys)}
            return [*stored.values(), *(entry for entry in self.in_memory() if entry.placeholder not in stored)]

    def reject(self, scope: str, values: Iterable[str]) -> None:
        """Stop matching these values where the detector does not find them. They stay restorable."""
        with self._session.transaction(write=True) as (connection, keys):
            before = self._by_value(connection, keys, scope, set(values))
            after = [replace(entry, verdict=Verdict.REJECTED) for entries in before.values() for entry in entries]
            self._save(connection, keys, before, after)

    def delete(self, placeholders: Collection[str]) -> int:
        """Forget the values behind these placeholders, in both modes. Returns how many were found."""
        with self._session.transaction(write=True) as (connection, keys):
            memory = self._memory(keys)
            rows = list(_rows(connection, "placeholder", list(placeholders)))
            held = [memory.by_placeholder[name] for name in placeholders if name in memory.by_placeholder]
            # A row's own look-up is not trusted: were it damaged, it could lead to another value.
            doomed = {row[1]: b"" for row in rows}
            for entry in (*_readable(rows, keys), *held):
                doomed[entry.placeholder] = keys.lookup("entry", entry.scope, entry.value)
                memory.drop(entry.scope, entry.value)
            if doomed:
                ranges = [{"which": name, "low": low, "high": low and low + b"\xff"} for name, low in doomed.items()]
                if connection.execute(_DELETE, ranges).rowcount:
                    self._session.database.scrub("entry")
            return len(doomed)

    def expire(self, level: str, unused_since: float) -> int:
        """Delete a level's values that no mode has used since then."""
        stale = (
            select(func.min(EntryRow.placeholder))
            .where(col(EntryRow.level) == level)
            .group_by(func.substr(EntryRow.lookup, 1, LOOKUP_BYTES))
            .having(func.max(EntryRow.last_used) < unused_since)
        )
        with self._session.transaction(write=True) as (connection, _):
            held = Selection(levels=[level], older_than_days=(time.time() - unused_since) / 86400).of(self.in_memory())
            return self.delete([*connection.execute(stale).scalars(), *(entry.placeholder for entry in held)])

    def drop_credentials(self) -> None:
        if self._session.keys:
            self._memory(self._session.keys).clear()


def _used(modes: dict[bool, Entry], request: Request, scope: str, numbers: Counters, now: int) -> Entry:
    """The value's entry after one more use. `modes` holds the entries that it has already."""
    entry = modes.get(request.generic)
    if entry is None:
        if sibling := modes.get(not request.generic):  # its first type sticks
            placeholder = numbers.next(request.name if request.generic else sibling.type)
            entry = replace(sibling, placeholder=placeholder, generic=request.generic, created=now, uses=0)
        else:
            placeholder = numbers.next(request.name)
            entry = Entry(placeholder, request.value, scope, request.type, request.level, request.generic)
            entry = replace(entry, created=now, stored=not request.credential)
    # The first type sticks, so only the verdict can say that a value has since been found to be an identifier.
    identified = request.identifier and request.type != entry.type and entry.verdict is Verdict.NONE
    verdict = Verdict.CONFIRMED if request.confirmed or identified else entry.verdict
    return replace(entry, verdict=verdict, last_used=now, uses=entry.uses + 1, stored=entry.stored or request.keep)


def _reset(memory: Credentials, entry: Entry, earlier: list[Entry]) -> None:
    memory.drop(entry.scope, entry.value)
    for old in earlier:
        if not old.stored:
            memory.put(old)
