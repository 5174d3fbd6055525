"""The true values behind releases. They are kept to show the person, and to know a value when it comes again."""

from collections.abc import Iterable

from memveil.engine.dp.categories import categories
from memveil.engine.dp.values import Value
from memveil.engine.spans import Span
from memveil.engine.taxonomy import TYPES
from memveil.engine.words import Finder, Folded, distinctive, lower
from memveil.vault.vault import Vault


class Originals:
    def __init__(self, vault: Vault, scope: str) -> None:
        self._shelf = vault.shelf("dp_original", scope)

    def keep(self, key: str, value: Value) -> None:
        if not self._shelf.get(key):
            self._shelf.put({key: {"text": value.original, "measure": value.measure, "type": value.type}})

    def all(self) -> dict[str, str]:
        return {record.key: record.value["text"] for record in self._shelf.all()}

    def forget(self, keys: Iterable[str] | None) -> int:
        return self._shelf.delete(self.all() if keys is None else keys)

    def find(self, text: str) -> list[Span]:
        """One mention that the detector misses would give away what the noise hid."""
        types = {}
        for original in (record.value for record in self._shelf.all()):
            category = categories().get(original["measure"])
            for spelling in category.spellings(original["text"]) if category else [original["text"]]:
                types[lower(Folded(spelling).text)] = original["type"]
        folded = Folded(text)
        return [
            folded.unfold(Span(start, end, types[value], TYPES[types[value]], 0.99))
            for value, start, end in Finder(filter(distinctive, types)).find(lower(folded.text))
        ]
