"""What an upstream has seen in place of each text, so that resent history reaches it unchanged.

Signed thinking and prompt caches depend on that, and it spares detecting the history again.
A record is a keyed hash, offsets and placeholders: the values come from the resent text itself.
"""

import json
import threading
from collections import OrderedDict
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass
from hashlib import blake2b

from memveil.engine.clients import REPLAY_POLICIES, REPLAYS, Client
from memveil.engine.engine import Engine
from memveil.engine.policy import Mode, Policy, Retention, Sensitivity
from memveil.vault.vault import Vault

KEPT = 20_000  # records for each client
_KEPT_POLICIES = 50
_TRIM_EVERY = 200
_CACHED = 20_000


@dataclass(frozen=True, slots=True)
class Edit:
    """A range of one of a text's strings, and what the upstream has in its place."""

    leaf: int  # which string: a JSON document has many
    start: int
    end: int
    written: str  # the placeholder as it was spelled there
    placeholder: str
    type: str
    level: str


@dataclass(frozen=True, slots=True)
class Sent:
    policy: str  # the key of its Strictness
    edits: tuple[Edit, ...]


@dataclass(frozen=True)
class Strictness:
    """A policy as two sets. A policy is tighter than another if it has a new guard, or has lost a hole."""

    guards: frozenset[str]
    holes: frozenset[str]

    def tighter_than(self, other: "Strictness") -> bool:
        return bool(self.guards - other.guards or other.holes - self.holes)


class ReplayCache:
    """The records in recent use, so that a long history costs no queries. Safe to share between threads."""

    def __init__(self, vault: Vault) -> None:
        self._records: OrderedDict[str, Sent] = OrderedDict()
        self._untrimmed: dict[str, int] = {}
        self._mutex = threading.Lock()
        vault.on_lock(self._clear)

    def _clear(self) -> None:
        with self._mutex:
            self._records.clear()

    def get(self, key: str) -> Sent | None:
        with self._mutex:
            if key in self._records:
                self._records.move_to_end(key)
            return self._records.get(key)

    def put(self, key: str, sent: Sent) -> None:
        with self._mutex:
            self._records[key] = sent
            if len(self._records) > _CACHED:
                self._records.popitem(last=False)

    def due_for_trim(self, owner: str, added: int) -> bool:
        """Trimming scans the shelf, so it is done at the first write and then once in a while."""
        with self._mutex:
            count = self._untrimmed.get(owner, _TRIM_EVERY) + added
            self._untrimmed[owner] = 0 if count >= _TRIM_EVERY else count
            return count >= _TRIM_EVERY


class Replay:
    """One request's view of the records of its client and upstream."""

    def __init__(self, engine: Engine, cache: ReplayCache, client: Client, upstream: str, policy: Policy) -> None:
        self._vault, self._cache, self._owner = engine.vault, cache, client.id
        self._records = engine.vault.shelf(REPLAYS, client.id)
        self._policies = engine.vault.shelf(REPLAY_POLICIES, client.id)
        self._salt = bytes.fromhex(engine.vault.pseudonym("replay", json.dumps([client.id, client.scope, upstream])))
        self._now = self._strictness(engine, policy)
        self._stored_now = [sorted(self._now.guards), sorted(self._now.holes)]
        self._now_key = self.key(json.dumps(self._stored_now))
        self._tightened = {self._now_key: False}
        self._unsaved: dict[str, Sent] = {}

    def key(self, text: str) -> str:
        return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=16, key=self._salt).hexdigest()

    def _strictness(self, engine: Engine, policy: Policy) -> Strictness:
        settings = engine.settings
        # Each mode hides more than the one before it, and each sensitivity finds more.
        modes, sensitivities = list(Mode), list(Sensitivity)
        guards: set[str] = {*policy.levels, *modes[: modes.index(policy.mode) + 1]}
        guards.update(sensitivities[: sensitivities.index(settings.privacy.sensitivity) + 1])
        guards.update(["block"] * (policy.credentials is Retention.BLOCK), ["llm"] * settings.llm.active)
        holes: set[str] = set()
        for name, masked in policy.exceptions.items():
            (guards if masked else holes).add(name)
        for term in engine.terms.all():
            (guards if term.always else holes).add(self.key(term.text))
        return Strictness(frozenset(guards), frozenset(holes))

    def recall(self, key: str) -> Sent | None:
        if not (sent := self._cache.get(key)) and (stored := self._records.get(key)):
            sent = Sent(stored["policy"], tuple(Edit(*edit) for edit in stored["edits"]))
            self._cache.put(key, sent)
        return sent

    def holds(self, sent: Sent, *, in_conversation: bool) -> bool:
        """Whether the policy allows the record. A looser one takes effect with the next conversation."""
        if not in_conversation:
            return sent.policy == self._now_key
        if sent.policy not in self._tightened:
            then = self._policies.get(sent.policy)
            self._tightened[sent.policy] = not then or self._now.tighter_than(Strictness(*map(frozenset, then)))
        return not self._tightened[sent.policy]

    def remember(self, edits: Mapping[str, Iterable[Edit]]) -> None:
        """Call it only for texts that the upstream has seen. They count at once, and last after `save`."""
        for key, each in edits.items():
            sent = Sent(self._now_key, tuple(each))
            if self._cache.get(key) != sent:
                self._cache.put(key, sent)
                self._unsaved[key] = sent

    def save(self) -> None:
        records = {
            key: {"policy": sent.policy, "edits": [astuple(edit) for edit in sent.edits]}
            for key, sent in self._unsaved.copy().items()
        }
        if not records:
            return
        with self._vault.transaction(write=True):
            self._records.put(records)
            if not self._policies.get(self._now_key):
                self._policies.put({self._now_key: self._stored_now})
                self._policies.trim(_KEPT_POLICIES)
            if self._cache.due_for_trim(self._owner, len(records)):
                self._records.trim(KEPT)
