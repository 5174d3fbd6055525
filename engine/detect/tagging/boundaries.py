"""Tokens end where they like. A value is masked whole, and without the punctuation around it."""

from collections.abc import Iterable, Iterator

import regex

from memveil.engine.text.ordinary import is_only_a_name
from memveil.engine.text.spans import Span
from memveil.engine.text.taxonomy import CREDENTIALS, FORMATTED

_CODED = FORMATTED | {"Business_Secret", "Transaction", "Itinerary"}
_REACH = 256  # the furthest that a span grows on each side
# Of the scripts that put spaces between their words.
_SCRIPTS = "Latin Cyrillic Greek Armenian Georgian Hebrew Arabic Devanagari Bengali Gurmukhi Gujarati Tamil Telugu"
_LETTERS = "[" + "".join(rf"\p{{{script}}}" for script in _SCRIPTS.split()) + r"\p{M}0-9]+"
_WORD = regex.compile(rf"{_LETTERS}(?:(?<=[0-9])(?:\.(?=[0-9])|,(?=[0-9]{{3}}(?![0-9]))){_LETTERS})*")
_NAME = regex.compile(rf"(?:(?<!\p{{L}})[OoDdLl]['’](?=\p{{Lu}}))?{_LETTERS}(?:-(?=\p{{Lu}}\p{{Ll}}){_LETTERS})*")
# A full stop ends a name, unless it is that of an initial or a title.
_BETWEEN_NAMES = regex.compile(
    r"(?<=\p{L}{2})(?<!\b(?i:mrs?|ms|mx|dr|dra|prof|st|jr|sra?|srta|mme|mlle|rev|fr|hon|capt|sgt|lt|col|gen|md|wm))"
    r"\.\s+|[!?。！？]\s*"
)
_WORD_BEFORE = regex.compile(r"(?r)(?<!\p{L})(\p{Lu}\p{Ll}+) ")
_CODE = regex.compile(rf"{_LETTERS}(?:[-_.@]{_LETTERS})*")
_SECRET = regex.compile(rf"{_LETTERS}(?:[-_.@#$%^&*+!~]{{1,3}}{_LETTERS})*(?:[#$%^&@]{{1,3}}|\*(?!\*))?")

_STOP = regex.compile(r"[\s,;:，。、；：]")
_SMALL = "the|an?|my|our|his|her|their|your|of|in|on|at|to|for|from|with|and|or|is|was|has|which|that|this"
# What is left of a value once the edges that are no part of it are set aside.
_PHRASE = regex.compile(
    rf"(?s)(?:(?:{_SMALL})(?: |\Z)|(?:The|My) (?=\p{{Ll}})|[的了*])*+(?P<value>.*?)"
    rf"(?: (?:{_SMALL})(?<! a)|[的了*]|(?<!Ltd|Inc|Co|\b\pL)\.)*"
)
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


def _core(text: str, span: Span) -> Span:
    """Without small words and emphasis marks. A secret may hold anything, and `an` may be a name in lower case."""
    value = span.of(text)
    if span.credential or len(value) > _REACH or (span.type == "Real_Name" and value.islower()):
        return span
    core = _PHRASE.fullmatch(text, span.start, span.end)
    assert core  # its value may be anything
    return span.at(*core.span("value"))


def _paired(text: str, span: Span) -> Span:
    """Take in the bracket just outside a value whose partner is inside it."""
    value, before, after = span.of(text), text[span.start - 1 : span.start], text[span.end : span.end + 1]
    opens = before in _CLOSER and value.count(_CLOSER[before]) > value.count(before)
    closes = after in _OPENER and value.count(_OPENER[after]) > value.count(after)
    return span.at(span.start - opens, span.end + closes)


def _grow(text: str, span: Span) -> Span:
    """Take in the whole of each word, code or secret that the span has a part of, and a given name before a name."""
    unit = _SECRET if span.type in CREDENTIALS else _CODE if span.type in _CODED else _WORD
    unit = _NAME if span.type == "Real_Name" else unit
    start, end = span.start, span.end
    for match in unit.finditer(text, max(span.start - _REACH, 0), span.end + _REACH):
        if match.start() >= span.end:
            break
        if match.end() > span.start:
            start, end = min(start, match.start()), max(end, match.end())
    given = _WORD_BEFORE.match(text, max(start - _REACH, 0), start) if span.type == "Real_Name" else None
    return span.at(given.start() if given and is_only_a_name(given[1]) else start, end)


def _each_name(text: str, span: Span) -> Iterator[Span]:
    start = span.start
    for stop in _BETWEEN_NAMES.finditer(text, span.start, span.end) if span.type == "Real_Name" else ():
        yield span.at(start, stop.start())
        start = stop.end()
    yield span.at(start, span.end)


def tidy(text: str, spans: Iterable[Span]) -> list[Span]:
    parts = (_trim(text, part) for span in spans for part in _each_name(text, span))
    trimmed = (_trim(text, _core(text, part)) for part in parts)
    return [_paired(text, _grow(text, span)) for span in trimmed if any(map(str.isalnum, span.of(text)))]
