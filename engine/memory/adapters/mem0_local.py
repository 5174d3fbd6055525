"""What the open-source Mem0 keeps beside its memories, and has no methods for: history, recent messages, entities."""

import hashlib
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from importlib.util import find_spec
from typing import Any, Self
from urllib.parse import unquote

from memveil.vault.errors import MemVeilError

Payload = dict[str, Any]

_FIRST_PAGE = 1000
_DERIVED = ("hash", "text_lemmatized")  # from a memory's text
_LOCATION = ("collection_name", "path", "url", "host", "port")


class LocalMem0:
    def __init__(self, mem0: Any) -> None:
        self._mem0 = mem0
        _, _, self._file = mem0.db.connection.execute("PRAGMA database_list").fetchall()[0]

    @classmethod
    def of(cls, client: object) -> Self | None:
        return cls(client) if hasattr(client, "vector_store") and hasattr(client, "db") else None

    @property
    def location(self) -> str:
        return " ".join(str(getattr(self._mem0.config.vector_store.config, name, "")) for name in _LOCATION)

    def memories(self, filters: Mapping[str, str] | None = None) -> dict[str, Payload]:
        """All that match, expired ones too."""
        return _rows(self._mem0.vector_store, filters)

    def rewrite(self, memory_id: str, payload: Payload) -> None:
        """Replace a memory under its own id. Mem0's `update` would keep its ids, and its old text as history."""
        from mem0.utils.lemmatization import lemmatize_for_bm25  # type: ignore[import-untyped]

        text, store = payload["data"], self._mem0.vector_store
        digest = hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
        payload = {**payload, **dict(zip(_DERIVED, (digest, lemmatize_for_bm25(text)), strict=True))}
        store.update(vector_id=memory_id, vector=self._mem0.embedding_model.embed(text, "update"), payload=payload)
        if store.get(vector_id=memory_id).payload.keys() - payload.keys():
            raise MemVeilError(
                f"The vector store kept old fields of the memory {memory_id}. Delete it, and add it anew."
            )

    def open_entities(self) -> Any:
        """Mem0 cleans its entities only if it has opened their store. It extracts none without spaCy."""
        return self._mem0.entity_store if find_spec("spacy") else None

    def drop_entities(self, doomed: Callable[[Payload], bool]) -> None:
        if store := self.open_entities():
            for name, payload in _rows(store, None).items():
                if doomed(payload):
                    store.delete(vector_id=name)

    @contextmanager
    def _database(self) -> Iterator[Any]:
        """A connection of our own. A database in memory has only Mem0's, which other threads use too."""
        if not self._file:
            yield self._mem0.db.connection
            return
        with closing(sqlite3.connect(self._file)) as connection, connection:
            connection.execute("PRAGMA secure_delete = ON")  # else the text stays in the file's free pages
            yield connection

    def _change(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        """After a WITH, sqlite3 begins no transaction, which on Mem0's connection could run into one of its own."""
        with self._database() as database:
            database.executemany(statement if self._file else f"WITH unused AS (SELECT 1) {statement}", rows)

    def deleted_ids(self) -> set[str]:
        """Those of which only the history is left."""
        with self._database() as database:
            return {name for (name,) in database.execute("SELECT memory_id FROM history WHERE is_deleted")}

    def last_change(self) -> str | None:
        with self._database() as database:
            last = database.execute("SELECT id FROM history ORDER BY rowid DESC LIMIT 1").fetchone()
        return last[0] if last else None

    def changed_since(self, change: str | None) -> set[str]:
        """The ids of the memories that were written after this change. All of them, if it is no longer on record."""
        query = "SELECT memory_id FROM history WHERE rowid > coalesce((SELECT rowid FROM history WHERE id = ?), 0)"
        with self._database() as database:
            return {name for (name,) in database.execute(query, [change])}

    def drop_history(self, ids: Iterable[str]) -> None:
        self._change("DELETE FROM history WHERE memory_id = ?", [(name,) for name in ids])

    def change_history(self, memory_id: str, text: Callable[[str], str], speaker: Callable[[str], str]) -> None:
        changes = [
            (
                *(row[key] and text(row[key]) for key in ("old_memory", "new_memory")),
                actor and speaker(actor),
                row["id"],
            )
            for row in self._mem0.db.get_history(memory_id)
            for actor in [row["actor_id"]]
        ]
        self._change("UPDATE history SET old_memory = ?, new_memory = ?, actor_id = ? WHERE id = ?", changes)

    def sessions(self) -> dict[str, dict[str, str]]:
        """The ids under which Mem0 keeps recent messages. It sends those to its model with the next `add`."""
        with self._database() as database:
            if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'messages'").fetchone():
                return {}  # before Mem0 2
            names = [name for (name,) in database.execute("SELECT DISTINCT session_scope FROM messages")]
        pairs = {name: [pair.partition("=") for pair in name.split("&")] for name in names}
        return {name: {kind: unquote(value) for kind, _, value in pairs[name]} for name in names}

    def drop_messages(self, doomed: Callable[[Mapping[str, str]], bool]) -> None:
        if names := [(name,) for name, ids in self.sessions().items() if doomed(ids)]:
            self._change("DELETE FROM messages WHERE session_scope = ?", names)


def content_of(payload: Payload, without: Collection[str] = ()) -> Payload:
    return {key: value for key, value in payload.items() if key not in (*_DERIVED, *without)}


def _rows(store: Any, filters: Mapping[str, str] | None) -> dict[str, Payload]:
    """Mem0's stores cannot turn pages, so the page grows until it has room."""
    size = _FIRST_PAGE
    while True:
        listed = store.list(filters=filters and dict(filters), top_k=size)
        rows = listed[0] if listed and isinstance(listed[0], list | tuple) else listed or []
        if len(rows) < size:
            return {str(row.id): row.payload for row in rows}
        size *= 10
