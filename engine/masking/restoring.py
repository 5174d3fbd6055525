"""Restoring, of whole texts and of streams."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from memveil.engine.masking.placeholders import Found, Grammar
from memveil.engine.masking.places import Place, escape, is_json_number, may_be_escaped, named, needs_quotes
from memveil.engine.masking.slots import Slot, SlotReader
from memveil.engine.text.spans import gaps
from memveil.engine.text.taxonomy import CREDENTIALS, classify
from memveil.vault.records.entry import Entry

Resolve = Callable[[Collection[str]], Mapping[str, Entry]]


@dataclass(frozen=True, slots=True)
class Restoration:
    """Where a placeholder's value stands in the restored text, or with no entry the placeholder itself."""

    start: int
    end: int
    found: Found  # its place in the text that came in
    written: str  # the placeholder as it stood there
    entry: Entry | None
    expired: bool = False  # a credential that was issued, and has been forgotten
    places: tuple[Place, ...] = ()  # that the value was written for, the innermost first
    withheld: bool = False  # there is a value, but it was kept out of this place


@dataclass(frozen=True, slots=True)
class Restored:
    text: str
    marks: tuple[Restoration, ...] = ()

    @property
    def unknown(self) -> list[str]:
        """The placeholders that stayed as they were, expired ones and mere lookalikes included."""
        left = (mark for mark in self.marks if not mark.entry)
        return list(dict.fromkeys(mark.found.placeholder if mark.found.certain else mark.written for mark in left))

    @property
    def expired(self) -> list[str]:
        return list(dict.fromkeys(mark.found.placeholder for mark in self.marks if mark.expired))

    @property
    def types(self) -> list[str]:
        return [mark.entry.type for mark in self.marks if mark.entry]


def moved(marks: Iterable[Restoration], shift: int) -> tuple[Restoration, ...]:
    return tuple(replace(mark, start=mark.start + shift, end=mark.end + shift) if shift else mark for mark in marks)


def joined(pieces: Sequence[Restored]) -> Restored:
    marks: list[Restoration] = []
    length = 0
    for piece in pieces:
        marks += moved(piece.marks, length)
        length += len(piece.text)
    return Restored("".join(piece.text for piece in pieces), tuple(marks))


@dataclass(frozen=True, slots=True)
class _Change:
    start: int
    end: int
    text: str
    slot: Slot | None = None  # none for a quote that a cell needs


def restore(text: str, found: Sequence[Found], grammar: Grammar, resolve: Resolve) -> Restored:
    """Give each placeholder its own spelling, wherever it stands: for a fragment, or text that no format governs."""
    entries = _entries(found, resolve)
    changes = [
        _Change(each.start, each.end, entry.spelling if entry else text[each.start : each.end], Slot(each))
        for each in found
        for entry in [entries.get(each.placeholder) if each.certain else None]
    ]
    return _applied(text, 0, changes, entries, grammar)


def restore_text(text: str, grammar: Grammar, resolve: Resolve) -> Restored:
    """Write each value as its place needs it, and report what only looks like a placeholder."""
    slots = SlotReader(grammar).feed(text, last=True)
    between = gaps(((slot.found.start, slot.found.end) for slot in slots), len(text))
    slots += [Slot(found) for start, end in between for found in grammar.lookalikes(text, start, end)]
    return _placed(text, 0, slots, grammar, resolve)


class StreamRestorer:
    """Restores a text as it arrives, as `restore_text` would. It holds back only what a value could still change.

    The offsets of a result's marks are within that result's own text.
    """

    def __init__(self, grammar: Grammar, resolve: Resolve) -> None:
        self._grammar, self._resolve = grammar, resolve
        self._reader = SlotReader(grammar)
        self._held = ""

    def feed(self, chunk: str) -> Restored:
        return self._release(chunk, last=False)

    def finish(self, chunk: str = "") -> Restored:
        return self._release(chunk, last=True)

    def _release(self, chunk: str, *, last: bool) -> Restored:
        start, text = self._reader.settled, self._held + chunk
        slots = self._reader.feed(chunk, last=last)
        length = self._reader.settled - start
        self._held = text[length:]
        return _placed(text[:length], start, slots, self._grammar, self._resolve)


def _entries(found: Iterable[Found], resolve: Resolve) -> Mapping[str, Entry]:
    wanted = {each.placeholder for each in found if each.certain}
    return resolve(wanted) if wanted else {}


def _placed(text: str, offset: int, slots: Sequence[Slot], grammar: Grammar, resolve: Resolve) -> Restored:
    """`text` is the part of the whole that begins at `offset`."""
    entries = _entries((slot.found for slot in slots), resolve)
    changes: set[_Change] = set()  # values that share a cell share its quotes
    for slot in slots:
        found = slot.found
        if found.certain and (entry := entries.get(found.placeholder)):
            changes.update(_changes(entry, slot))
        else:
            changes.add(_Change(found.start, found.end, text[found.start - offset : found.end - offset], slot))
    return _applied(text, offset, sorted(changes, key=lambda change: (change.start, change.end)), entries, grammar)


def _changes(entry: Entry, slot: Slot) -> Iterator[_Change]:
    if slot.string and entry.form == "number" and is_json_number(entry.spelling):
        yield _Change(*slot.string, entry.spelling, slot)
        return
    value, places = _source(entry, slot.places)
    for index, place in enumerate(places):
        if needs_quotes(value, place):
            quote = escape('"', places[index + 1 :])
            yield from (_Change(position, position, quote) for position in slot.cell_quotes)
            place = Place.QUOTED_CELL
        value = escape(value, [place])
    yield _Change(slot.found.start, slot.found.end, value, slot)


def _source(entry: Entry, places: tuple[Place, ...]) -> tuple[str, tuple[Place, ...]]:
    """The text to start from, and the places that it must still be escaped for."""
    if not entry.places:  # format 1 kept no place, and kept a value as it was spelled
        return entry.spelling, places[1:] if places and may_be_escaped(entry.spelling, places[0]) else places
    for depth in range(len(places), 0, -1) if places else [0]:
        if named(places[:depth]) in entry.places:
            return entry.spelling, places[depth:]
    return entry.value, places


def _applied(
    text: str, offset: int, changes: Iterable[_Change], entries: Mapping[str, Entry], grammar: Grammar
) -> Restored:
    """One pass, so that a value is never scanned again."""
    parts, marks, length, position = [], [], 0, 0
    for change in changes:
        parts += [text[position : change.start - offset], change.text]
        length += change.start - offset - position + len(change.text)
        position = change.end - offset
        if slot := change.slot:
            found = slot.found
            entry = entries.get(found.placeholder) if found.certain else None
            expired = not entry and found.certain and grammar.was_issued(found) and classify(found.name) in CREDENTIALS
            written = text[change.start - offset : position]
            marks.append(Restoration(length - len(change.text), length, found, written, entry, expired, slot.places))
    return Restored("".join(parts) + text[position:], tuple(marks))
