"""Restoring, of whole texts and of streams."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from memveil.engine.placeholders import Found, Grammar
from memveil.engine.taxonomy import CREDENTIALS, classify
from memveil.vault.entry import Entry

Resolve = Callable[[Collection[str]], Mapping[str, Entry]]


@dataclass(frozen=True, slots=True)
class Mark:
    """Where a placeholder's value stands in the restored text, or with no entry the placeholder itself."""

    start: int
    end: int
    found: Found  # its place in the text that came in
    entry: Entry | None
    expired: bool = False  # a credential that was issued, and has been forgotten


@dataclass(frozen=True, slots=True)
class Restored:
    text: str
    marks: tuple[Mark, ...] = ()

    @property
    def unknown(self) -> list[str]:
        """The placeholders that stayed as they were, expired ones included."""
        return list(dict.fromkeys(mark.found.placeholder for mark in self.marks if not mark.entry))

    @property
    def expired(self) -> list[str]:
        return list(dict.fromkeys(mark.found.placeholder for mark in self.marks if mark.expired))

    @property
    def types(self) -> list[str]:
        return [mark.entry.type for mark in self.marks if mark.entry]


def restore(text: str, found: Sequence[Found], grammar: Grammar, resolve: Resolve, start: int = 0) -> Restored:
    """Restore `text[start:]` in one pass, so that a value is never scanned again."""
    entries = resolve({each.placeholder for each in found}) if found else {}
    parts, marks, length, position = [], [], 0, start
    for each in found:
        entry = entries.get(each.placeholder)
        value = entry.value if entry else text[each.start : each.end]
        parts += [text[position : each.start], value]
        length += each.start - position + len(value)
        expired = not entry and grammar.was_issued(each) and classify(each.name) in CREDENTIALS
        marks.append(Mark(length - len(value), length, each, entry, expired))
        position = each.end
    return Restored("".join(parts) + text[position:], tuple(marks))


class StreamRestorer:
    """Restores a text as it arrives, holding back only what could still become a placeholder.

    The offsets of a result's marks are within that result's own text.
    """

    def __init__(self, grammar: Grammar, resolve: Resolve) -> None:
        self._grammar, self._resolve = grammar, resolve
        self._before = ""  # the last character released, which decides a word boundary
        self._held = ""

    def feed(self, chunk: str) -> Restored:
        text = self._before + self._held + chunk
        return self._release(text, self._grammar.undecided_from(text, len(self._before)))

    def finish(self) -> Restored:
        text = self._before + self._held
        return self._release(text, len(text))

    def _release(self, text: str, end: int) -> Restored:
        start = len(self._before)
        found = [each for each in self._grammar.find(text, start) if each.end <= end]
        self._before, self._held = text[max(end - 1, 0) : end], text[end:]
        return restore(text[:end], found, self._grammar, self._resolve, start)
