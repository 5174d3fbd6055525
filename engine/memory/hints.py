"""The placeholders that a question is about, beyond those that stand in it.

An embedder puts `<Wife_1>` far from "wife", and cannot know that `<Real_Name_4>` is part of its value. A hint tells
the memory system only what kind was asked for, and that two placeholders are related.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

from memveil.engine import finer
from memveil.engine.words import distinctive
from memveil.vault.entry import Entry, Verdict
from memveil.vault.vault import Vault

MOST = 4
_OF_ONE_KIND = 2


@dataclass
class _Index:
    generation: bytes
    mark: int = 0
    names: dict[str, str] = field(default_factory=dict, repr=False)  # each value's placeholder name, oldest first


class Hints:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._indexes: dict[str, _Index] = {}

    def clear(self) -> None:
        self._indexes.clear()

    def _names(self, scope: str) -> dict[str, str]:
        index = self._indexes.get(scope)
        if index is None or index.generation != self._vault.generation:
            index = self._indexes[scope] = _Index(self._vault.generation)
        values, index.mark = self._vault.entries.values_after(scope, index.mark)
        entries = self._vault.entries.by_value(scope, values)
        index.names.update((value, entries[value].placeholder[1:].rpartition("_")[0]) for value in values)
        return index.names

    def of(self, question: str, present: Collection[Entry], scope: str) -> list[str]:
        """Values that overlap those `present` in the question, then the newest of each kind that it names."""
        with self._vault.transaction():  # which also keeps other threads off the index
            names = self._names(scope)
            wanted = [value for value in reversed(names) if any(_overlap(value, entry.value) for entry in present)]
            for kind in finer.asked_for(question):
                wanted += [value for value in reversed(names) if names[value] == kind][:_OF_ONE_KIND]
            entries = self._vault.entries.by_value(scope, wanted)  # another process may have deleted some
        asked = {entry.value for entry in present}
        standing = (entries[value] for value in dict.fromkeys(wanted) if value in entries and value not in asked)
        return [entry.placeholder for entry in standing if entry.verdict is not Verdict.REJECTED][:MOST]


def _overlap(one: str, other: str) -> bool:
    return (one in other and distinctive(one)) or (other in one and distinctive(other))
