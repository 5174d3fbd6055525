"""Sealed JSON records for everything that is not a placeholder: terms, clients, budgets, the log."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import bindparam, delete, func, insert
from sqlmodel import col, select

from memveil.vault.errors import DamagedError
from memveil.vault.sealing import Keys
from memveil.vault.session import Session
from memveil.vault.tables import RecordRow

CLIENTS, LEDGERS = "client", "ledger"  # how the kinds begin that outlive a wipe

_FEW = 8
_ID, _KIND, _OWNER = col(RecordRow.id), col(RecordRow.kind), col(RecordRow.owner)
_ONE = col(RecordRow.lookup) == bindparam("which")
_GET = select(RecordRow).where(_ONE)
_PUT = insert(RecordRow).prefix_with("OR REPLACE")
_SHELF = (_KIND == bindparam("of_kind"), _OWNER == bindparam("of_owner"))
_NEWER = select(RecordRow).where(*_SHELF, _ID > bindparam("after")).order_by(_ID)
_VERSION = select(func.count(), func.max(_ID)).where(*_SHELF)
_EDGE = select(_ID).where(*_SHELF).order_by(_ID.desc()).offset(bindparam("keep")).limit(1).scalar_subquery()
_TRIM = delete(RecordRow).where(*_SHELF, _ID <= _EDGE)


@dataclass(frozen=True, slots=True)
class Record:
    id: int  # grows with each write
    owner: str = field(repr=False)
    key: str = field(repr=False)
    value: Any = field(repr=False)


def _context(kind: str, lookup: bytes) -> bytes:
    return f"record {kind} ".encode() + lookup


def to_row(kind: str, owner: str, key: str, value: object, keys: Keys) -> dict[str, object]:
    lookup = keys.lookup("record", kind, owner, key)
    sealed = keys.seal([owner, key, value], _context(kind, lookup))
    return {"kind": kind, "owner": keys.lookup("owner", kind, owner), "lookup": lookup, "sealed": sealed}


def from_row(row: Sequence[Any], keys: Keys) -> Record:
    number, kind, _, lookup, sealed = row
    try:
        return Record(number, *keys.open(sealed, _context(kind, lookup)))
    except (DamagedError, TypeError):
        raise DamagedError(f"The vault's record {number} is damaged. Run `memveil vault check`.") from None


class Shelf:
    """The records of one kind and one owner. Only the kind is visible in the file."""

    def __init__(self, session: Session, kind: str, owner: str) -> None:
        self._session, self._kind, self._owner = session, kind, owner

    def _where(self, keys: Keys) -> dict[str, object]:
        return {"of_kind": self._kind, "of_owner": keys.lookup("owner", self._kind, self._owner)}

    def _which(self, keys: Keys, key: str) -> dict[str, object]:
        return {"which": keys.lookup("record", self._kind, self._owner, key)}

    def get(self, key: str) -> Any:
        """The value, or None."""
        with self._session.transaction() as (connection, keys):
            row = connection.execute(_GET, self._which(keys, key)).first()
            return from_row(row, keys).value if row else None

    def put(self, values: Mapping[str, object]) -> None:
        with self._session.transaction(write=True) as (connection, keys):
            if values:
                connection.execute(_PUT, [to_row(self._kind, self._owner, *item, keys) for item in values.items()])

    def all(self, after: int = 0) -> list[Record]:
        """Oldest write first."""
        with self._session.transaction() as (connection, keys):
            rows = connection.execute(_NEWER, {**self._where(keys), "after": after}).all()
        return [from_row(row, keys) for row in rows]

    def version(self) -> tuple[int, int]:
        """The count and the newest id: one of them changes whenever the shelf does."""
        with self._session.transaction() as (connection, keys):
            count, newest = connection.execute(_VERSION, self._where(keys)).one()
        return count, newest or 0

    def delete(self, doomed: Iterable[str]) -> int:
        with self._session.transaction(write=True) as (connection, keys):
            found = [row for key in set(doomed) for row in connection.execute(_GET, self._which(keys, key))]
            if found:
                connection.execute(delete(RecordRow).where(_ONE), [{"which": row.lookup} for row in found])
                # Rewriting the table is slow, and a few rows are quicker to look for.
                content = self._session.database.image() if len(found) <= _FEW else None
                if content is None or any(row.lookup in content for row in found):
                    self._session.database.scrub("record")
            return len(found)

    def trim(self, keep: int) -> None:
        """Drop all but the newest records. Keeping none is a delete, and as thorough."""
        with self._session.transaction(write=True) as (connection, keys):
            if connection.execute(_TRIM, {**self._where(keys), "keep": keep}).rowcount and not keep:
                self._session.database.scrub("record")


def of_kind(session: Session, kind: str) -> list[Record]:
    with session.transaction() as (connection, keys):
        rows = connection.execute(select(RecordRow).where(_KIND == kind).order_by(_ID)).all()
    return [from_row(row, keys) for row in rows]
