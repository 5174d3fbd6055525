"""Passages in a script that the tagger cannot read. Nothing is known of them, so they are hidden whole."""

from collections.abc import Iterator, Sequence
from functools import cache

import regex

from memveil.engine.text.document import Document, SegmentKind
from memveil.engine.text.spans import Range, Span, cut_out, merge
from memveil.engine.text.taxonomy import FORMATTED, TYPES, UNREAD, Level

_KNOWN = r"\p{Latin}\p{Han}\p{Bopomofo}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Common}\p{Inherited}"
_NOT_RUSSIAN = regex.compile(r"(?V1)[[\p{Cyrillic}&&\p{L}]--[А-яЁё]]")
_HAN = regex.compile(r"\p{Han}")
_OTHER_WORD = regex.compile(r"\p{Latin}[^\s\p{Han}]*+")
_BLANK_LINE = regex.compile(r"\n\s*\n")
_HEAD = regex.compile(r"(?r)(?:[^\n.!?:;。！？：；\"“«「(（]|[.:](?=\S))*+")
_TAIL = regex.compile(r"(?:[^\n.!?。！？।؟\"”»」)）]|\.(?=\S))*+")
_FEW_WORDS, _REACH = 3, 200
_READ_BY_THE_TAGGER = {SegmentKind.PROSE, SegmentKind.MESSAGE, SegmentKind.LINE, SegmentKind.CELL, SegmentKind.HEADER}


@cache
def _patterns(known: str) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    """A run of other letters, and a real word of them. Greek letters are symbols too, and single ones draw faces."""
    letter = rf"[\p{{L}}--[{known}]]"
    word = rf"(?!\p{{Greek}}){letter}(?!\p{{Greek}})[{letter}\p{{M}}]"
    greek = r"\p{Greek}{5}|\p{Greek}{2}[άέήίόύώς]|[άέήίόύώΆΈΉΊΌΎΏ]\p{Greek}"
    return regex.compile(rf"(?V1){letter}[{letter}\p{{M}}]*+"), regex.compile(f"(?V1){word}|{greek}")


def _unread(text: str) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    """Of the languages in Cyrillic, the tagger knows Russian alone. Most others have a letter that gives them away."""
    return _patterns(_KNOWN if _NOT_RUSSIAN.search(text) else _KNOWN + r"\p{Cyrillic}")


def _belongs(between: str) -> bool:
    """Whether a text in a known script is only a name, a figure or a loan word in the passage around it."""
    if len(between) > _REACH or _BLANK_LINE.search(between) or _HAN.search(between):
        return False
    return len(_OTHER_WORD.findall(between)) <= _FEW_WORDS


def _joined(text: str, runs: regex.Pattern[str]) -> Iterator[Range]:
    start = end = 0
    for run in runs.finditer(text):
        if not (end and _belongs(text[end : run.start()])):
            yield from [(start, end)] if end else ()
            start = run.start()
        end = run.end()
    yield from [(start, end)] if end else ()


def _with_its_sentence(text: str, start: int, end: int) -> Range:
    """A sentence that is mostly unread goes whole: its last word may be a drug's name in Latin letters."""
    head = _HEAD.match(text, max(start - _REACH, 0), start)
    tail = _TAIL.match(text, end, end + _REACH)
    assert head and tail  # both match the empty text
    readable = sum(len(word) for edge in (head[0], tail[0]) for word in _OTHER_WORD.findall(edge))
    if readable > end - start or not (_belongs(head[0]) and _belongs(tail[0])):
        return start, end
    return start - len(head[0].lstrip(" \t>*-#•")), end + len(tail[0].rstrip())


def passages(text: str) -> Iterator[Range]:
    runs, word = _unread(text)
    for start, end in _joined(text, runs):
        if word.search(text, max(start - 1, 0), end):
            yield _with_its_sentence(text, start, end)


def find(document: Document, found: Sequence[Span]) -> list[Span]:
    """The document is decoded and folded. An address or a key in a passage stays a span of its own.

    So it is still masked if the person lets the passage through, and a credential does not take the passage with it.
    """
    text = document.text
    if text.isascii():
        return []
    runs, word = _unread(text)
    if not word.search(text):
        return []
    spans = [
        Span(segment.start + start, segment.start + end, UNREAD, TYPES[UNREAD], 0.99)
        for segment in document.segments
        if segment.kind in _READ_BY_THE_TAGGER
        for start, end in passages(text[segment.start : segment.end])
    ]
    cells = {(each.start, each.end) for each in document.segments if each.kind is SegmentKind.CELL and each.label}
    typed = [span for span in found if (span.start, span.end) in cells and not span.doubtful]  # by their column
    own = [
        *typed,
        *(s for s in found if s.level is Level.PL4 or (s.type in FORMATTED and not runs.search(s.of(text)))),
    ]
    return cut_out(text, spans, [(span.start, span.end) for span in merge(own)])
