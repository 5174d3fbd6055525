"""Masking as pure functions: choose what to replace, then replace it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from memveil.engine.errors import InputError
from memveil.engine.placeholders import Grammar
from memveil.engine.spans import Span, cut_out, merge
from memveil.engine.taxonomy import LITERAL, Level


@dataclass(frozen=True, slots=True)
class Replacement:
    """A range of the original text and what stands for it, which in `complete` mode is nothing."""

    start: int
    end: int
    placeholder: str
    type: str
    level: Level
    confidence: float = 1.0
    stored: bool = True  # false where the value will not outlive this process

    def as_json(self) -> dict[str, object]:
        span = Span(self.start, self.end, self.type, self.level, self.confidence)
        return {**span.as_json(), "placeholder": self.placeholder}


@dataclass(frozen=True, slots=True)
class Masked:
    text: str
    replacements: tuple[Replacement, ...]


def plan(text: str, spans: Iterable[Span], grammar: Grammar, *, literals: bool) -> list[Span]:
    """The ordered ranges to replace: the spans less any issued placeholders, and text that only looks like one."""
    spans = list(spans)
    if not all(0 <= span.start < span.end <= len(text) for span in spans):
        raise InputError("A span lies outside its text.")
    passing = [(found.start, found.end) for found in grammar.passing_through(text)]
    chosen = cut_out(text, merge(spans), passing)
    if literals:
        taken = sorted([*passing, *((span.start, span.end) for span in chosen)])
        edges = [0, *(edge for pair in taken for edge in pair), len(text)]
        # Each gap is read alone, as restoring will see it: a placeholder next to it is a word boundary.
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            for found in grammar.find(text[start:end]):
                chosen.append(Span(start + found.start, start + found.end, LITERAL, Level.PL1))
    return sorted(chosen, key=lambda span: span.start)


def substitute(text: str, replacements: Sequence[Replacement]) -> Masked:
    parts, position = [], 0
    for replacement in replacements:
        parts += [text[position : replacement.start], replacement.placeholder]
        position = replacement.end
    return Masked("".join(parts) + text[position:], tuple(replacements))
