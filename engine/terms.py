"""The person's "always mask" and "never mask" lists. They are private, so they live in the vault."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field

from memveil.engine.errors import InputError
from memveil.engine.spans import Span
from memveil.engine.taxonomy import TYPES, classify
from memveil.engine.words import Finder, Folded, lower
from memveil.vault.vault import Vault

LONGEST_TERM = 1000


@dataclass(frozen=True)
class Term:
    text: str = field(repr=False)
    always: bool
    type: str = "Real_Name"  # what an "always" term is masked as


def _key(text: str) -> str:
    return lower(Folded(text).text).strip()


class Terms:
    """Terms hold for every scope, and match without case. One text is on one list at most."""

    def __init__(self, vault: Vault) -> None:
        self._shelf = vault.shelf("term")
        self._vault = vault
        self._loaded: tuple[object, dict[str, Term], Finder] | None = None
        vault.on_lock(self._forget)

    def _forget(self) -> None:
        self._loaded = None

    def _current(self) -> tuple[dict[str, Term], Finder]:
        with self._vault.transaction():
            version = self._vault.generation, self._shelf.version()
            if not self._loaded or self._loaded[0] != version:
                terms = {record.key: Term(**record.value) for record in self._shelf.all()}
                self._loaded = version, terms, Finder(key for key, term in terms.items() if term.always)
            return self._loaded[1:]

    def all(self) -> list[Term]:
        return list(self._current()[0].values())

    def add(self, term: Term) -> None:
        if not 0 < len(_key(term.text)) <= LONGEST_TERM:
            raise InputError(f"A term has 1 to {LONGEST_TERM} characters.")
        if not (kind := classify(term.type)):
            raise InputError(f"Unknown type {term.type[:40]!r}: use one of {', '.join(TYPES)}.")
        self._shelf.put({_key(term.text): asdict(Term(term.text.strip(), term.always, kind))})

    def remove(self, text: str) -> bool:
        return bool(self._shelf.delete([_key(text)]))

    def apply(self, text: str, spans: Iterable[Span]) -> list[Span]:
        """The spans less those that are "never" terms, with each mention of an "always" term."""
        terms, finder = self._current()
        if not terms:
            return list(spans)
        kept = [span for span in spans if not (term := terms.get(_key(span.of(text)))) or term.always]
        folded = Folded(text)
        for key, start, end in finder.find(lower(folded.text)):
            kept.append(folded.unfold(Span(start, end, terms[key].type, TYPES[terms[key].type], always=True)))
        return kept
