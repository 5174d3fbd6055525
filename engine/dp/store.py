"""The stages that write and search: sealed records in the vault, and an index of their vectors in memory."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from memveil.engine.dp.embedder import Vectors
from memveil.vault.vault import Vault

MEMORIES = "dp_memory"


@dataclass(frozen=True, slots=True)
class Memory:
    id: str
    text: str | None = field(repr=False)  # None where only a noisy vector is kept
    client: str
    created: float


@dataclass(frozen=True, slots=True)
class Hit:
    memory: Memory
    score: float  # cosine


class Store(Protocol):
    """It is given released text and vectors only."""

    def write(self, scope: str, memories: Sequence[Memory], vectors: Vectors) -> None:
        """A memory replaces the one with its id."""

    def search(self, scope: str, vector: Vectors, limit: int) -> list[Hit]: ...

    def get(self, scope: str, memory_id: str) -> Memory | None: ...

    def all(self, scope: str) -> list[Memory]:
        """Oldest first."""

    def delete(self, scope: str, ids: Iterable[str]) -> int: ...


def _memory(memory_id: str, stored: dict[str, Any]) -> Memory:
    return Memory(memory_id, stored["text"], stored["client"], stored["created"])


class _Index:
    def __init__(self, generation: bytes, dimensions: int) -> None:
        self.generation = generation
        self.mark = 0  # the newest record that it has seen
        self.ids: list[str] = []
        self._rows: dict[str, int] = {}
        self._vectors = np.empty((0, dimensions), np.float32)

    def reserve(self, more: int) -> None:
        if (needed := len(self.ids) + more) > len(self._vectors):
            grown = np.empty((needed * 5 // 4, self._vectors.shape[1]), np.float32)
            grown[: len(self.ids)] = self._vectors[: len(self.ids)]
            self._vectors = grown

    def put(self, memory_id: str, packed: str) -> None:
        if (row := self._rows.setdefault(memory_id, len(self.ids))) == len(self.ids):
            self.ids.append(memory_id)
        self._vectors[row] = np.frombuffer(base64.b64decode(packed), "<f2")

    def drop(self, memory_id: str) -> None:
        """The last row takes its place."""
        row, last = self._rows.pop(memory_id), self.ids.pop()
        if last != memory_id:
            self.ids[row], self._rows[last], self._vectors[row] = last, row, self._vectors[len(self.ids)]

    def nearest(self, vector: Vectors, limit: int) -> list[tuple[str, float]]:
        scores = self._vectors[: len(self.ids)] @ vector
        rows = np.argpartition(-scores, limit)[:limit] if limit < len(scores) else np.arange(len(scores))
        return [(self.ids[row], float(scores[row])) for row in sorted(rows, key=lambda row: (-scores[row], -row))]


class VaultStore:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._indexes: dict[str, _Index] = {}
        vault.on_lock(self._indexes.clear)

    def write(self, scope: str, memories: Sequence[Memory], vectors: Vectors) -> None:
        packed = (base64.b64encode(vector.tobytes()).decode() for vector in vectors.astype("<f2"))
        self._vault.shelf(MEMORIES, scope).put(
            {
                memory.id: {"text": memory.text, "client": memory.client, "created": memory.created, "vector": vector}
                for memory, vector in zip(memories, packed, strict=True)
            }
        )

    def search(self, scope: str, vector: Vectors, limit: int) -> list[Hit]:
        with self._vault.transaction():  # which also keeps other threads off the index
            index = self._indexes.get(scope)
            if index is None or index.generation != self._vault.generation:
                index = self._indexes[scope] = _Index(self._vault.generation, len(vector))
            new = self._vault.shelf(MEMORIES, scope).all(index.mark)
            index.reserve(len(new))
            for record in new:
                index.put(record.key, record.value["vector"])
                index.mark = record.id
            # The index only nominates. The vault says whether a memory still stands, as another process may know.
            wanted = limit
            while True:
                hits, nearest = [], index.nearest(vector, wanted)
                for memory_id, score in nearest:
                    if memory := self.get(scope, memory_id):
                        hits.append(Hit(memory, score))
                    else:
                        index.drop(memory_id)
                if len(hits) >= limit or len(nearest) < wanted:
                    return hits[:limit]
                wanted *= 4

    def get(self, scope: str, memory_id: str) -> Memory | None:
        stored = self._vault.shelf(MEMORIES, scope).get(memory_id)
        return _memory(memory_id, stored) if stored else None

    def all(self, scope: str) -> list[Memory]:
        memories = [_memory(record.key, record.value) for record in self._vault.shelf(MEMORIES, scope).all()]
        return sorted(memories, key=lambda memory: memory.created)

    def delete(self, scope: str, ids: Iterable[str]) -> int:
        return self._vault.shelf(MEMORIES, scope).delete(ids)
