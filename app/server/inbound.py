"""Restoring one reply, as far as the client may have it restored."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from memveil.app.server.auth import Caller
from memveil.app.server.fields import Kind, fields
from memveil.app.server.passages import Passage, model_identity
from memveil.app.server.restorer import Restorer
from memveil.engine.placeholders import Grammar
from memveil.engine.replay import Edit, Replay
from memveil.engine.restoring import restore
from memveil.vault.entry import Entry
from memveil.vault.errors import LockedError, VaultError


class Inbound:
    """Its methods block."""

    def __init__(self, caller: Caller, replay: Replay, revived: Mapping[str, Entry]) -> None:
        self._caller, self._replay = caller, replay
        self._granted = caller.clients.resolver(caller.client)
        self._entries: dict[str, Entry | None] = dict(revived)  # each is looked up once, so that all copies agree
        self._restored: dict[str, str] = {}  # the types, by placeholder

    @cached_property
    def _grammar(self) -> Grammar:
        return self._caller.engine.grammar()

    def _resolve(self, prose: bool, placeholders: Collection[str]) -> dict[str, Entry]:
        if self._caller.engine.vault.locked:
            raise LockedError
        if new := [name for name in placeholders if name not in self._entries]:
            self._entries |= dict.fromkeys(new) | dict(self._granted(new))
        allowed = {
            name: entry
            for name in placeholders
            if (entry := self._entries[name]) and (prose or self._caller.client.restore_tools.allows(entry))
        }
        self._restored |= {name: entry.type for name, entry in allowed.items()}
        return allowed

    def restorer(self, *, prose: bool) -> Restorer:
        """For a text that arrives in pieces. Whatever is not prose may reach a tool."""
        return Restorer(self._grammar, partial(self._resolve, prose))

    def restore(self, body: dict[str, Any], *, by_model: bool = False) -> None:
        """Restore every complete text of a reply, or of an event, in place."""
        for field in list(fields(body, by_model=by_model)):
            if field.kind in (Kind.BINARY, Kind.NAME):
                continue
            passage = field.passage()
            if "_" in passage.text or "\\u" in passage.text:
                restorer = self.restorer(prose=field.prose)
                if (text := restorer.feed(passage.text) + restorer.finish()) != passage.text:
                    field.put(text)
            if field.by_model:
                self.remember(passage.text, prose=field.prose)

    def remember(self, masked: str, *, prose: bool) -> None:
        """Note how to turn the restored text back into this one, for when it returns as history."""
        texts, edits = [], []
        for index, leaf in enumerate(Passage(masked).leaves):
            found = list(self._grammar.find(leaf.text))
            restored = restore(leaf.text, found, self._grammar, partial(self._resolve, prose))
            texts.append(restored.text)
            for mark in restored.marks:
                if entry := mark.entry:
                    written = leaf.text[mark.found.start : mark.found.end]
                    edits.append(Edit(index, mark.start, mark.end, written, entry.placeholder, entry.type, entry.level))
        self._replay.remember({self._replay.key(model_identity(texts)): edits})

    def close(self) -> None:
        """Write the log and the replay records. The caller does not wait for this."""
        vault = self._caller.engine.vault
        with suppress(VaultError), vault.transaction(write=True):  # without its records, history is detected again
            if self._restored:
                vault.activity.record(self._caller.client.name, "restore", list(self._restored.values()))
            vault.activity.flush()
            self._replay.save()
