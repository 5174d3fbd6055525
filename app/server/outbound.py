"""Masking one request to a provider. Its history is replayed, and only the rest is detected."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from memveil.app.server import limits, release
from memveil.app.server.auth import Caller
from memveil.app.server.draft import Draft
from memveil.app.server.errors import EndpointError
from memveil.app.server.fields import Kind, fields
from memveil.app.server.passages import Passage
from memveil.app.server.review import Decision, Proposal
from memveil.engine.policy import Retention
from memveil.engine.replay import Edit, Replay
from memveil.engine.spans import Span
from memveil.engine.taxonomy import LITERAL, Level, is_credential
from memveil.engine.words import Finder, Folded, distinctive
from memveil.vault.entry import Entry, Verdict

_UNMASKABLE = (
    "The request holds an image, audio or a file, which cannot be masked. Nothing was sent. "
    "To send such content as it is: memveil client set NAME --allow-binary"
)


class Outbound:
    """Call `propose`, have the result reviewed, and call `mask`. Both block."""

    def __init__(self, caller: Caller, replay: Replay, body: dict[str, Any]) -> None:
        self._caller, self._replay = caller, replay
        found = list(islice(fields(body), limits.STRINGS + 1))
        if len(found) > limits.STRINGS:
            raise EndpointError(413, "too_large", f"The request has more than {limits.STRINGS:,} strings.")
        if not caller.client.allow_binary and any(field.kind is Kind.BINARY for field in found):
            raise EndpointError(400, "unmaskable_content", _UNMASKABLE)
        self._fields = [(field, field.passage()) for field in found if field.kind is not Kind.BINARY]
        self._keys = {passage: "" for _, passage in self._fields if passage.text.strip()}
        self._edits: dict[Passage, Sequence[Edit]] = {}
        self._outdated: dict[Passage, Sequence[Edit]] = {}
        self._in_history: dict[str, Entry] = {}  # by placeholder
        # Credentials that a lock or restart took from memory. The history that the caller sent has their values.
        self.revived: dict[str, Entry] = {}
        self._recall()
        self._new = [passage for passage in self._keys if passage not in self._edits]
        if sum(len(passage.text) for passage in self._new) > limits.NEW_TEXT_CHARACTERS:
            limit = f"{limits.NEW_TEXT_CHARACTERS:,} characters"
            raise EndpointError(413, "too_large", f"The request's new text is over the limit of {limit}.")
        self._draft = Draft(self._new)
        self._proposed: list[Span] = []

    def _recall(self) -> None:
        vault = self._caller.engine.vault
        self._keys = {passage: self._replay.key(passage.identity) for passage in self._keys}
        in_conversation = any(passage.by_model for passage in self._keys)
        records = {passage: sent for passage, key in self._keys.items() if (sent := self._replay.recall(key))}
        wanted = {edit.placeholder for sent in records.values() for edit in sent.edits}
        entries = vault.entries.resolve(None, wanted) if wanted else {}
        for passage, sent in records.items():
            behind = [self._entry(passage, edit, entries) for edit in sent.edits if edit.placeholder]
            if not all(behind) or not self._replay.holds(sent, in_conversation=in_conversation):
                self._outdated[passage] = sent.edits
                continue
            self._edits[passage] = sent.edits
            self._in_history.update((entry.placeholder, entry) for entry in behind if entry)
        self.revived = {name: entry for name, entry in self._in_history.items() if name not in entries}

    def _entry(self, passage: Passage, edit: Edit, entries: dict[str, Entry]) -> Entry | None:
        """None for a value that was deleted or has expired: it gets a new placeholder, which can be restored."""
        value, entry = passage.value(edit), entries.get(edit.placeholder)
        if not entry and is_credential(edit.type, edit.level) and self._caller.policy.credentials is Retention.MEMORY:
            return Entry(edit.placeholder, value, self._caller.client.scope, edit.type, edit.level, stored=False)
        return entry if entry and entry.value == value else None

    def propose(self, find: release.Find) -> list[Proposal]:
        """The new texts with their spans. Nothing is stored."""
        engine, policy, scope, draft = self._caller.engine, self._caller.policy, self._caller.client.scope, self._draft
        if not draft.text:
            return []
        found: list[Span] = []
        for number, (passage, (start, end)) in enumerate(zip(self._new, draft.ranges, strict=True)):
            # A model's turn that the client has edited still holds values that were restored into it.
            spans = engine.propose(draft.text[start:end], policy, scope, find=find, every_known=passage.by_model)
            found += draft.placed(number, spans)
        found = draft.in_values(found) + release.client_tokens(draft.text)
        if carried := [*self._from_outdated(), *self._from_history()]:
            found += engine.terms.apply(draft.text, carried)
        if any(leaf.is_key for passage in self._new for leaf in passage.leaves):
            found += engine.propose(draft.text, policy, scope, find=lambda _: [])  # a known value, even as a key
        self._proposed = draft.in_leaves(release.spread(draft.text, draft.in_leaves(found), policy))
        return draft.proposals(self._proposed)

    def _from_outdated(self) -> Iterator[Span]:
        """What a record that no longer holds had masked. The person may have marked it, and no detector see it."""
        for number, passage in enumerate(self._new):
            for edit in self._outdated.get(passage, ()):
                if edit.type != LITERAL:
                    yield self._draft.span_of(number, edit)

    def _from_history(self) -> Iterator[Span]:
        """Mentions in the new text of what is masked in the history."""
        entries = (e for e in self._in_history.values() if e.type != LITERAL and e.verdict is not Verdict.REJECTED)
        values, folded = {Folded(entry.value).text: entry for entry in entries}, Folded(self._draft.text)
        for value, start, end in Finder(values).find(folded.text):
            if distinctive(value):
                yield folded.unfold(Span(start, end, values[value].type, Level(values[value].level), 0.99))

    def mask(self, decision: Decision | None) -> None:
        """Store the mapping, and then change the body in place."""
        caller, draft = self._caller, self._draft
        replayed = [edit.type for edits in self._edits.values() for edit in edits]
        if replayed:
            caller.engine.vault.activity.record(caller.client.name, "mask", replayed)
        decided = None
        if decision is not None:
            decided = draft.in_leaves(
                release.with_additions_spread(draft.text, self._proposed, draft.decided(decision))
            )
        masked = release.commit(caller, caller.policy, draft.text, self._proposed, decided)
        self._edits.update(zip(self._new, draft.edits(masked.replacements), strict=True))
        texts = {passage: passage.edited(edits) for passage, edits in self._edits.items() if edits}
        for field, passage in self._fields:
            if passage in texts:
                field.put(texts[passage])

    def arrived(self) -> None:
        """The upstream has answered. Only what it has seen may be replayed in spite of what is known later."""
        self._replay.remember({self._keys[passage]: self._edits[passage] for passage in self._new})
