"""The pipeline's stages. Give `PrivateMemory` others to replace them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from memveil.engine.dp import allocation, labels, mechanisms, reading, splitting
from memveil.engine.dp.embedder import Embed, Embedder
from memveil.engine.dp.ledger import Allocate
from memveil.engine.dp.mechanisms import Mechanism
from memveil.engine.dp.store import Store, VaultStore
from memveil.engine.dp.values import Output, Reading, Value
from memveil.engine.spans import Span
from memveil.vault.vault import Vault


@dataclass(frozen=True)
class Stages:
    """In the order in which they run. Whatever they are, the ledger holds each charge to the person's total."""

    split: Callable[[str], list[int]] = splitting.split
    detect: Callable[[str], list[Span]] | None = None  # None is the engine's detector
    read: Callable[[str, Sequence[Span]], Reading] = reading.read
    charge: Allocate = allocation.allocate
    perturb: Callable[[Value, Embed], tuple[Mechanism, list[int]]] = mechanisms.choose
    rebuild: Callable[[Value, Output], str] = labels.label
    embed: Embed = field(default_factory=Embedder)
    store: Callable[[Vault], Store] = VaultStore  # writes and searches
