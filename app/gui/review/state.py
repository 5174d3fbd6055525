"""A text under review: what was proposed, and what the person decided. Immutable, and free of Qt."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from memveil.app.gui.offsets import common_ends
from memveil.engine.policy import Policy, Retention
from memveil.engine.spans import Range, Span, cut_out, merge
from memveil.engine.taxonomy import TYPES
from memveil.engine.words import distinctive, inside_word, with_every_mention

_FIRST_GUESS = "Real_Name"


@dataclass(frozen=True, slots=True)
class Item:
    span: Span
    masked: bool
    listed: bool = True  # false for what a resize let out


def _ranges(items: Iterable[Item]) -> list[Range]:
    return sorted((item.span.start, item.span.end) for item in items)


def _in_order(items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=lambda item: item.span.start)


@dataclass(frozen=True)
class Review:
    text: str = field(default="", repr=False)
    policy: Policy = field(default_factory=Policy)
    proposed: tuple[Span, ...] = ()
    mentions: tuple[Span, ...] = ()  # further places of the masked values
    decisions: tuple[Item, ...] = ()  # in order and apart; each overrules whatever is proposed inside it

    @cached_property
    def items(self) -> list[Item]:
        """What the person sees, in order and apart."""
        refusing = self.policy.credentials is Retention.BLOCK
        proposed = (replace(span, always=True) if refusing and span.credential else span for span in self.proposed)
        open_spans = [*proposed, *self.mentions]
        if self.decisions:
            open_spans = cut_out(self.text, open_spans, _ranges(self.decisions))
        undecided = [Item(span, self.policy.masks(span)) for span in self.policy.view(open_spans)]
        return _in_order([*undecided, *(item for item in self.decisions if item.listed)])

    @property
    def chosen(self) -> list[Span]:
        return [item.span for item in self.items if item.masked]

    @property
    def rejected(self) -> set[str]:
        return {item.span.of(self.text) for item in self.decisions if item.listed and not item.masked}

    @property
    def exposed_credentials(self) -> list[Span]:
        """Credentials of which some part would leave as it is."""
        known = [*self.proposed, *(item.span for item in self.decisions)]
        covered = _ranges(item for item in self.items if item.masked)
        return merge(cut_out(self.text, (span for span in known if span.credential), covered))

    def with_mentions(self) -> "Review":
        """Cover every mention of a masked value. It reads the whole text, so it belongs in a worker."""
        chosen = replace(self, mentions=()).chosen
        places = {(span.start, span.end) for span in chosen}
        found = (span for span in with_every_mention(self.text, chosen) if (span.start, span.end) not in places)
        return replace(self, mentions=tuple(replace(span, always=True) for span in found))

    def touching(self, start: int, end: int) -> list[Item]:
        return [item for item in self.items if item.span.start < end and start < item.span.end]

    def set_masked(self, item: Item, masked: bool) -> "Review":
        return self._decided([Item(replace(span, confirmed=True), masked) for span in self._alike(item)])

    def retyped(self, item: Item, kind: str) -> "Review":
        spans = (Span(span.start, span.end, kind, TYPES[kind], confirmed=True) for span in self._alike(item))
        return self._decided([Item(span, True) for span in spans])

    def added(self, start: int, end: int) -> "Review":
        """Mask a selection. It joins the masked spans that it touches, and takes a type from what it covers."""
        start, end = self._trimmed(start, end)
        if start == end:
            return self
        touched = self.touching(start, end)
        models = [item.span if item.masked else item.span.at(start, end) for item in touched]
        span = merge([*models, models[0].at(start, end)])[0] if models else self._new(start, end)
        return self._decided([Item(replace(span, confidence=1.0, confirmed=True), True)])

    def resized(self, item: Item, start: int, end: int) -> "Review":
        start, end = self._trimmed(start, end)
        if start == end:
            return self
        let_out = self._decided([Item(item.span, masked=False, listed=False)])
        return let_out._decided([Item(replace(item.span.at(start, end), confirmed=True), True)])

    def edited(self, text: str) -> "Review":
        """The same review of a changed text. Proposals move along only until the detector has read it again."""
        edit = _Edit(self.text, text)
        decisions: list[Item] = []
        for item in _in_order(filter(None, map(edit.carry, self.decisions))):
            if not decisions or decisions[-1].span.end <= item.span.start:
                decisions.append(item)
        proposed, mentions = (tuple(filter(None, map(edit.move, spans))) for spans in (self.proposed, self.mentions))
        return Review(text, self.policy, proposed, mentions, tuple(decisions))

    @staticmethod
    def _new(start: int, end: int) -> Span:
        return Span(start, end, _FIRST_GUESS, TYPES[_FIRST_GUESS])

    def _trimmed(self, start: int, end: int) -> Range:
        value = self.text[start:end]
        start += len(value) - len(value.lstrip())
        return start, start + len(value.strip())

    def _alike(self, item: Item) -> list[Span]:
        """A decision on a value holds for its other mentions, unless it is as common as `35` or `May`."""
        value = item.span.of(self.text)
        if not distinctive(value):
            return [item.span]
        return [other.span for other in self.items if other.span.of(self.text) == value]

    def _decided(self, items: Sequence[Item]) -> "Review":
        taken = _ranges(items)
        kept = [replace(old, span=part) for old in self.decisions for part in cut_out(self.text, [old.span], taken)]
        return replace(self, decisions=tuple(_in_order([*kept, *items])))


class _Edit:
    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new
        self._head, tail = common_ends(old, new)
        self._tail_start = len(old) - tail
        self._shift = len(new) - len(old)

    def move(self, span: Span) -> Span | None:
        """Where a span now is, if the edit left it alone."""
        if span.end <= self._head:
            return span
        if span.start >= self._tail_start:
            return span.at(span.start + self._shift, span.end + self._shift)
        return None

    def carry(self, item: Item) -> Item | None:
        """When in doubt, a mask stays and a rejection lapses."""
        span = self.move(item.span)
        if item.masked:
            span = span or self._what_is_left(item.span)
        elif span and self._joins_a_word(item.span, span):
            span = None
        return replace(item, span=span) if span else None

    def _joins_a_word(self, before: Span, after: Span) -> bool:
        edges = (before.start, after.start), (before.end, after.end)
        return any(inside_word(self._new, now) and not inside_word(self._old, then) for then, now in edges)

    def _what_is_left(self, span: Span) -> Span | None:
        keeps_start, keeps_end = span.start < self._head, span.end > self._tail_start
        if not keeps_start and not keeps_end:  # a whole text pasted over itself, with changes on both sides
            start = self._new.find(span.of(self._old), self._head)
            return span.at(start, start + span.end - span.start) if start >= 0 else None
        start = span.start if keeps_start else self._head
        end = span.end + self._shift if keeps_end else self._tail_start + self._shift
        return span.at(start, end) if start < end else None
