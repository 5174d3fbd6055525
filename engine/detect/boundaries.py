"""Tokens end where they like. A value is masked whole, and without the punctuation around it."""

from collections.abc import Iterable

import regex

from memveil.engine.spans import Span
from memveil.engine.taxonomy import CREDENTIALS, IDENTIFIERS

_CODED = (IDENTIFIERS | {"Business_Secret", "Transaction", "Itinerary"}) - {"Real_Name", "Relationship", "Address"}
_REACH = 256  # the furthest that a span grows on each side
_LETTERS = r"[\p{Latin}\p{M}0-9]+"
_WORD = regex.compile(rf"{_LETTERS}(?:(?<=[0-9])(?:\.(?=[0-9])|,(?=[0-9]{{3}}(?![0-9]))){_LETTERS})*")
_CODE = regex.compile(rf"{_LETTERS}(?:[-_.@]{_LETTERS})*")
_SECRET = regex.compile(rf"{_LETTERS}(?:[-_.@#$%^&*+!~]{{1,3}}{_LETTERS})*(?:[#$%^&@]{{1,3}}|\*(?!\*))?")

_STOP = regex.compile(r"[\s,;:，。、；：]")
_CLOSER = dict(zip('([{（【《「『“"`', ')]}）】》」』”"`', strict=True))
_OPENER = {right: left for left, right in _CLOSER.items()}


def _stray(mark: str, value: str) -> bool:
    """Whether a character at the value's edge is a stop, or a bracket or quote without its partner."""
    if partner := _CLOSER.get(mark) or _OPENER.get(mark):
        return value.count(mark) % 2 == 1 if partner == mark else value.count(mark) > value.count(partner)
    return bool(_STOP.match(mark))


def _trim(text: str, span: Span) -> Span:
    start, end = span.start, span.end
    while value := text[start:end]:
        if _stray(value[0], value):
            start += 1
        elif _stray(value[-1], value):
            end -= 1
        elif len(value) > 2 and _CLOSER.get(value[0]) == value[-1] and value[-1] not in value[1:-1]:
            start, end = start + 1, end - 1
        else:
            break
    return span.at(start, end)


def _grow(text: str, span: Span) -> Span:
    """Take in the whole of each word, code or secret that the span has a part of."""
    unit = _SECRET if span.type in CREDENTIALS else _CODE if span.type in _CODED else _WORD
    start, end = span.start, span.end
    for match in unit.finditer(text, max(span.start - _REACH, 0), span.end + _REACH):
        if match.start() >= span.end:
            break
        if match.end() > span.start:
            start, end = min(start, match.start()), max(end, match.end())
    return span.at(start, end)


def tidy(text: str, spans: Iterable[Span]) -> list[Span]:
    trimmed = (_trim(text, span) for span in spans)
    return [_grow(text, span) for span in trimmed if any(map(str.isalnum, span.of(text)))]
