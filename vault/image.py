"""The rows in a vault file's bytes: as many as can be read, however damaged the file is."""

import re
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memveil.vault import schema
from memveil.vault.database import UNREADABLE, Database, lenient_text
from memveil.vault.errors import DamagedError
from memveil.vault.slots import Slot

SQLITE = b"SQLite format 3\0"
PLACEHOLDER = r"<([A-Za-z][A-Za-z0-9_]{0,63})_([1-9][0-9]{0,8})>"

_WIDTHS = {"alembic_version": 1, "header": 2, "slot": 3, "counter": 4, "entry": 12, "record": 5}
_PAGE = 4096

Rows = list[tuple[Any, ...]]


@dataclass(frozen=True)
class Image:
    data_key: bytes
    slots: list[Slot]
    counters: Rows
    entries: Rows
    records: Rows
    torn: frozenset[str]  # the tables that may have more rows than these
    sound: bool  # as an SQLite file
    traces: list[str]  # in a file that is not sound, all that looks like a placeholder


def read(content: bytes, origin: Path) -> Image:
    """Refuses a newer format, and upgrades an older one in memory."""
    tables, torn, sound = _tables(content)
    if len(torn) == len(_WIDTHS) or not all(tables[name] for name in ("header", "slot")):
        # The first page only says where the tables start, which is the same in every vault.
        first = schema.blank()[:_PAGE]
        grafted, still_torn, _ = _tables(first[:28] + bytes(4) + first[32:] + content[_PAGE:])
        if len(still_torn) < len(torn):
            tables, torn = grafted, still_torn
    try:
        version = schema.accept(tables["alembic_version"][0][0] if tables["alembic_version"] else None, origin)
    except DamagedError:
        version, sound = schema.FORMAT, False
    if version < schema.FORMAT:
        with closing(Database(origin, content)) as database:
            with database.transaction(write=True) as connection:
                schema.migrate(connection)
            return read(database.image(), origin)
    traces = [] if sound else [match[0].decode() for match in re.finditer(PLACEHOLDER.encode(), content)]
    slots = [Slot(*row) for row in tables["slot"] if list(map(type, row)) == [str, bytes, bytes]]
    data_key = tables["header"][0][1] if tables["header"] else b""
    return Image(data_key, slots, tables["counter"], tables["entry"], tables["record"], torn, sound, traces)


def _tables(content: bytes) -> tuple[dict[str, Rows], frozenset[str], bool]:
    tables, torn, sound = {}, set(), False
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.text_factory = lenient_text
        with suppress(*UNREADABLE):
            connection.deserialize(content or b"\0")
            sound = connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
        connection.execute("PRAGMA writable_schema=ON")  # or SQLite reads nothing of a file that was cut short
        for name, width in _WIDTHS.items():
            rows, whole = _rows(connection, name)
            tables[name] = [row for row in rows if len(row) == width]
            if not whole or len(tables[name]) < len(rows):
                torn.add(name)
    return tables, frozenset(torn), sound and not torn and len(content) % _PAGE == 0


def _rows(connection: sqlite3.Connection, table: str) -> tuple[Rows, bool]:
    with suppress(*UNREADABLE):
        return connection.execute(f"SELECT * FROM {table} ORDER BY rowid").fetchall(), True
    # Feel the way past unreadable pages, in steps that grow while nothing is found.
    rows, start, misses = [], 1, 0
    while start < 2**40:
        try:
            row = connection.execute(f"SELECT rowid, * FROM {table} WHERE rowid >= {start} LIMIT 1").fetchone()
        except UNREADABLE:
            start, misses = start + (1 << misses // 64), misses + 1
            continue
        if row is None:
            break
        if row[0] >= start:
            rows.append(row[1:])
            start, misses = row[0] + 1, 0
        else:  # rows out of order
            start, misses = start + (1 << misses // 64), misses + 1
    return rows, False
