"""The first half of a write: find what is private, and leave in the text only the values that have a mechanism.

A draft holds no credential and no identifier, and nothing has been charged for it, so it can wait in the queue.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from memveil.engine.detect.pipeline import check_text
from memveil.engine.dp.categories import find_listed
from memveil.engine.dp.labels import find_labels
from memveil.engine.dp.marks import Marks
from memveil.engine.dp.measures import measures
from memveil.engine.dp.originals import Originals
from memveil.engine.dp.reading import ATTRIBUTE_TYPES
from memveil.engine.dp.stages import Stages
from memveil.engine.dp.values import Value
from memveil.engine.engine import Engine
from memveil.engine.errors import InputError
from memveil.engine.masking import Replacement, substitute
from memveil.engine.policy import DEFAULT_LEVELS, Mode, Policy
from memveil.engine.settings.dp import Attribute
from memveil.engine.spans import Span, clear_of, cut_out, merge
from memveil.engine.words import with_every_mention


@dataclass(frozen=True)
class Message:
    key: str
    pieces: Sequence[str | Value] = field(repr=False)
    vector_only: bool = False

    @property
    def values(self) -> list[Value]:
        return [piece for piece in self.pieces if isinstance(piece, Value)]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Message":
        pieces = [
            piece if isinstance(piece, str) else Value(**{**piece, "attribute": Attribute(piece["attribute"])})
            for piece in stored["pieces"]
        ]
        return cls(stored["key"], pieces, stored["vector_only"])


@dataclass(frozen=True)
class Draft:
    scope: str = field(repr=False)
    client: str
    mode: Mode
    key: str  # of the whole text
    messages: Sequence[Message]
    replacements: Sequence[Replacement] = ()


def strict(policy: Policy) -> Policy:
    """The guarantee must not hang on a toggle: PL2 to PL4 are protected, whatever else is."""
    exceptions = {name: True for name, masked in policy.exceptions.items() if masked}
    return replace(policy, levels=policy.levels | set(DEFAULT_LEVELS), exceptions=exceptions)


def _outside_labels(text: str, spans: Iterable[Span]) -> list[Span]:
    """A release that comes back is not a new value."""
    labels, kept = find_labels(text), []
    for span in spans:
        kept += cut_out(text, [span], labels) if span.type in ATTRIBUTE_TYPES else [span]
    return kept


def _blanked(text: str, spans: Sequence[Span]) -> str:
    """Masking must not take part of a value for part of a placeholder."""
    blanks = [Replacement(s.start, s.end, "\0" * (s.end - s.start), s.type, s.level) for s in spans]
    return substitute(text, blanks).text


class Drafter:
    def __init__(self, engine: Engine, stages: Stages, scope: str, client: str, policy: Policy | None) -> None:
        self._engine, self._stages, self._scope, self._client = engine, stages, scope, client
        self._marks = Marks(engine.vault, scope)
        self.policy = strict(policy or engine.policy)

    def propose(
        self, text: str, find: Callable[[str], list[Span]] | None = None, *, every_known: bool = False
    ) -> list[Span]:
        """The spans to protect: the detector's, values released before, and the regions and moods between them."""
        check_text(text)
        engine, scope = self._engine, self._scope
        found = engine.propose(
            text, self.policy, scope, find=find or self._stages.detect or engine.find, every_known=every_known
        )
        return self.complete(text, filter(self.policy.masks, found))

    def complete(self, text: str, spans: Iterable[Span]) -> list[Span]:
        """Add to given spans what only this layer looks for."""
        check_text(text)
        spans = merge(spans)
        with self._engine.vault.transaction():
            listed = find_listed(text)
            repeats = clear_of(Originals(self._engine.vault, self._scope).find(text), listed)
            more = self._engine.terms.apply(text, [*listed, *repeats])
            placeholders = [(found.start, found.end) for found in self._engine.grammar().find(text)]
        more = clear_of(cut_out(text, more, placeholders), spans)
        return with_every_mention(text, _outside_labels(text, [*spans, *more]))

    def draft(self, text: str, spans: Iterable[Span], *, provisional: bool = False) -> Draft:
        """Protect exactly these spans. Those without a mechanism become placeholders now."""
        spans = merge(_outside_labels(text, spans))
        if not all(0 <= span.start < span.end <= len(text) for span in spans):
            raise InputError("A span lies outside its text.")
        values, rest = self._read(text, spans)
        masked = self._engine.commit(
            _blanked(text, [span for span, _ in values]),
            rest,
            self.policy,
            self._scope,
            client=self._client,
            provisional=provisional,
        )
        swaps: list[tuple[int, int, str | Value]] = [(r.start, r.end, r.placeholder) for r in masked.replacements]
        swaps = sorted(swaps + [(span.start, span.end, value) for span, value in values], key=lambda swap: swap[0])
        starts = [start for start, _, _ in swaps]
        cuts = [
            cut for cut in self._stages.split(text) if not (i := bisect_left(starts, cut)) or swaps[i - 1][1] <= cut
        ]
        messages = []
        for first, last in pairwise(sorted({0, *cuts, len(text)})):
            pieces: list[str | Value] = []
            position = first
            for start, end, piece in swaps[bisect_left(starts, first) : bisect_left(starts, last)]:
                pieces += [text[position:start], piece]
                position = end
            messages.append(Message(self._marks.key(text[first:last]), [*pieces, text[position:last]]))
        return Draft(self._scope, self._client, self.policy.mode, self._marks.key(text), messages, masked.replacements)

    def _read(self, text: str, spans: list[Span]) -> tuple[list[tuple[Span, Value]], list[Span]]:
        spans = cut_out(text, spans, [(f.start, f.end) for f in self._engine.grammar().passing_through(text)])
        credentials = [span for span in spans if span.credential]
        reading = self._stages.read(text, [span for span in spans if not span.credential])
        clear = set(clear_of((span for span, _ in reading.values), credentials))
        values = [(span, value) for span, value in reading.values if span in clear]
        rest = [*credentials, *reading.rest, *(span for span, _ in reading.values if span not in clear)]
        # A number may stand again without the words that made it a span.
        taken = [span for span, _ in values]
        numbers = [span for span, value in values if value.measure in measures()]
        return values, cut_out(text, rest + with_every_mention(text, numbers), [(s.start, s.end) for s in taken])

    def draft_free_text(self, text: str, spans: Iterable[Span]) -> Draft:
        """The whole text, less its credentials, as one value."""
        policy, key = replace(self.policy, mode=Mode.COMPLETE), self._marks.key(text)
        credentials = [span for span in spans if span.credential]
        text = self._engine.commit(text, credentials, policy, self._scope, provisional=True).text
        value = Value(Attribute.TEXT, Attribute.TEXT.value, text, " ".join(text.split()), "Communication")
        return Draft(self._scope, self._client, self.policy.mode, key, [Message(key, [value], vector_only=True)])
