"""What the worker threads do with the engine, outside a review. Nothing here knows of Qt."""

import heapq
from collections.abc import Callable
from pathlib import Path
from typing import Any

from memveil.engine.engine import Engine, given_passphrase
from memveil.vault.entry import Entry
from memveil.vault.files import write_private

CLIENT = "window"
_RUN = 10_000


def open_unasked(engine: Engine) -> bool:
    """Unlock from the keyring or the environment. Returns False where the person has a vault to make first."""
    if not engine.vault.exists and not given_passphrase():
        return False
    engine.open()
    return True


def create_vault(engine: Engine, passphrase: str | None) -> str | None:
    """The new vault's recovery key, or None if another process has just made the vault."""
    return engine.vault.new_recovery_key() if engine.open(passphrase) else None


def save_text(engine: Engine, path: Path, text: str) -> None:
    engine.vault.refuse_as_target(path)
    write_private(path, text.encode("utf-8", "backslashreplace"))


def in_order(entries: list[Entry], key: Callable[[Entry], Any], reverse: bool) -> list[Entry]:
    """Sorted in short runs and then merged, since one long sort would keep the GUI thread from running."""
    runs = [sorted(entries[at : at + _RUN], key=key, reverse=reverse) for at in range(0, len(entries), _RUN)]
    return list(heapq.merge(*runs, key=key, reverse=reverse))


def delete(engine: Engine, entries: list[Entry]) -> None:
    engine.vault.entries.delete([entry.placeholder for entry in entries])
    engine.vault.activity.record(CLIENT, "delete", (entry.type for entry in entries))


def opens_unasked(engine: Engine) -> bool:
    return given_passphrase() is not None or "keyring" in engine.vault.ways_in()
