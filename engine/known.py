"""Values that the vault knows are found again, even where the detector misses them."""

from collections.abc import Iterable, Iterator

from memveil.engine.spans import Span
from memveil.engine.taxonomy import LITERAL, Level, is_identifier
from memveil.engine.words import Finder, Folded, distinctive
from memveil.vault.entry import Entry, Verdict
from memveil.vault.vault import Vault

_LARGEST = 8000  # values in one automaton: while one is built, no other thread runs


class _Index:
    """Searches a growing set of values. Its automata double in size, so adding a value rebuilds little."""

    def __init__(self, generation: bytes = b"") -> None:
        self.generation = generation
        self.mark = 0
        self._finders: list[Finder] = []
        self._spellings: dict[str, list[str]] = {}  # of the few values that folding changes

    def add(self, values: Iterable[str]) -> None:
        new = []
        for value in values:
            folded = value if value.isascii() else Folded(value).text
            if folded != value:
                self._spellings.setdefault(folded, []).append(value)
            if len(folded) > 1:
                new.append(folded)
        if new:
            while self._finders and len(self._finders[-1].values) <= min(2 * len(new), _LARGEST - len(new)):
                new += self._finders.pop().values
            self._finders += [Finder(set(new[start : start + _LARGEST])) for start in range(0, len(new), _LARGEST)]

    def find(self, text: str) -> Iterator[tuple[str, int, int]]:
        for finder in self._finders:
            for folded, start, end in finder.find(text):
                if distinctive(folded):
                    yield from ((value, start, end) for value in (folded, *self._spellings.get(folded, ())))


class KnownValues:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._indexes: dict[str, _Index] = {}
        vault.on_lock(self._indexes.clear)

    def find(self, text: str, scope: str, *, every: bool = False) -> list[Span]:
        """Identifiers and confirmed values or, with `every`, all that were not rejected."""
        folded, entries = Folded(text), self._vault.entries
        credentials = _Index()
        credentials.add(entry.value for entry in entries.in_memory() if entry.scope == scope)
        with self._vault.transaction():  # which also keeps other threads off the index
            index = self._indexes.get(scope)
            if index is None or index.generation != self._vault.generation:
                index = self._indexes[scope] = _Index(self._vault.generation)
            values, index.mark = entries.values_after(scope, index.mark)
            index.add(values)
            hits = [*index.find(folded.text), *credentials.find(folded.text)]
            # The index only nominates. The vault says whether a value still stands, as another process may know.
            current = entries.by_value(scope, {value for value, _, _ in hits})
        return [
            folded.unfold(Span(start, end, entry.type, Level(entry.level), 0.99))
            for value, start, end in hits
            if (entry := current.get(value)) and _spreads(entry, every)
        ]


def _spreads(entry: Entry, every: bool) -> bool:
    if entry.type == LITERAL or entry.verdict is Verdict.REJECTED:
        return False
    return every or entry.verdict is Verdict.CONFIRMED or is_identifier(entry.type, entry.level)
