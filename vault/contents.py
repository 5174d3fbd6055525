"""All that a vault holds, opened: what rotating, wiping, repairing and restoring read and write back."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path

from sqlalchemy import Connection, delete, insert

from memveil.vault import counters, entry, records, schema
from memveil.vault.counters import FLOOR
from memveil.vault.database import Database
from memveil.vault.entry import Entry
from memveil.vault.errors import DamagedError
from memveil.vault.image import PLACEHOLDER, Image
from memveil.vault.records import Record
from memveil.vault.sealing import Keys
from memveil.vault.slots import Slot
from memveil.vault.tables import CounterRow, EntryRow, HeaderRow, RecordRow, SlotRow

SKIPPED = 1000  # numbers that are passed over where the last one issued is not known
_PLAUSIBLE = 10**8


@dataclass(frozen=True)
class Damage:
    """What is wrong with a vault. It is false when nothing is."""

    entries: tuple[str, ...] = ()  # placeholders whose values cannot be read
    records: tuple[str, ...] = ()  # each as its kind and row number
    counters: tuple[str, ...] = ()
    structure: bool = False  # the file's pages or look-up columns

    def __bool__(self) -> bool:
        return any(asdict(self).values())


@dataclass(frozen=True)
class Contents:
    slots: list[Slot]
    counters: dict[str, int]
    entries: list[Entry]  # oldest first
    records: list[tuple[str, Record]]  # with their kinds, oldest first


def skip_ahead(numbers: dict[str, int]) -> dict[str, int]:
    return {name: last + SKIPPED for name, last in ({FLOOR: 0} | numbers).items()}


def _printable(damaged: object) -> str:
    return re.sub(r"[^ -~]", "?", str(damaged)[:80])


def _numbers(placeholders: list[str]) -> Iterator[tuple[str, int]]:
    for placeholder in placeholders:
        if match := re.fullmatch(PLACEHOLDER, placeholder):
            yield match[1], int(match[2])


def claimed_numbers(image: Image) -> dict[str, int]:
    """The highest numbers that the file shows, taken on trust. It needs no key."""
    claims = list(_numbers([*(str(row[1]) for row in image.entries), *image.traces]))
    for folded, name, last, _ in image.counters:
        for spelling in (str(name), str(folded).title()):
            if spelling == FLOOR or re.fullmatch(PLACEHOLDER, f"<{spelling}_1>"):
                claims.append((spelling, last if isinstance(last, int) and last < _PLAUSIBLE else 0))
    return counters.highest(claims)


def _counters(image: Image, keys: Keys, entries: list[Entry]) -> tuple[dict[str, int], list[str]]:
    """Counters that are safe to go on from, and the names of those that had to be guessed."""
    sound = counters.highest(row[1:3] for row in image.counters if counters.authentic(row, keys))
    in_use = counters.highest(_numbers([each.placeholder for each in entries]))
    doubtful = {str(part).lower() for row in image.counters if not counters.authentic(row, keys) for part in row[:2]}
    doubtful |= {name.lower() for name, number in in_use.items() if number > sound.get(name, 0)}
    if not doubtful and image.sound:
        return sound, []
    claimed = counters.highest([*in_use.items(), *sound.items(), *claimed_numbers(image).items()])
    if "counter" in image.torn:
        return skip_ahead(claimed), list(claimed)
    doubtful |= {name.lower() for name in claimed if name not in sound}
    guessed = {name: last + SKIPPED for name, last in claimed.items() if name.lower() in doubtful}
    return counters.highest([*guessed.items(), *sound.items()]), list(guessed)


def unseal(image: Image, keys: Keys) -> tuple[Contents, Damage]:
    entries: dict[str, Entry] = {}
    kept, lost_entries, lost_records, misfiled = [], [], [], False
    for row in image.entries:
        try:
            opened = entry.from_row(row, keys)
        except DamagedError:
            lost_entries.append(_printable(row[1]))
        else:
            entries[opened.placeholder] = opened
            misfiled |= not entry.is_filed(row, opened, keys)
    for row in image.records:
        try:
            record = records.from_row(row, keys)
        except DamagedError:
            lost_records.append(_printable(f"{row[1]} {row[0]}"))
        else:
            kept.append((row[1], record))
            misfiled |= row[2] != keys.lookup("owner", row[1], record.owner)
    lost_entries += [placeholder for placeholder in image.traces if placeholder not in entries]
    if "record" in image.torn:
        lost_records.append("(any on an unreadable page)")
    numbers, guessed = _counters(image, keys, list(entries.values()))
    damage = Damage(
        tuple(dict.fromkeys(lost_entries)), tuple(lost_records), tuple(guessed), misfiled or not image.sound
    )
    return Contents(image.slots, numbers, list(entries.values()), kept), damage


def write(connection: Connection, contents: Contents, root: bytes) -> None:
    """Put the contents in place of every row, under a new data key."""
    keys = Keys.with_new_data_key(root)
    for table, rows in (
        (HeaderRow, [{"id": 1, "data_key": keys.wrapped_data_key}]),
        (SlotRow, [asdict(slot) for slot in {slot.kind: slot for slot in contents.slots}.values()]),
        (EntryRow, entry.to_rows(contents.entries, keys)),
        (RecordRow, [records.to_row(kind, r.owner, r.key, r.value, keys) for kind, r in contents.records]),
        (CounterRow, []),
    ):
        connection.execute(delete(table))
        if rows:
            connection.execute(insert(table), rows)
    counters.save(connection, keys, contents.counters)


def as_file(contents: Contents, root: bytes, path: Path) -> bytes:
    """The bytes of a new vault file."""
    with closing(Database(path, schema.blank())) as database:
        with database.transaction(write=True) as connection:
            write(connection, contents, root)
        return database.image()
