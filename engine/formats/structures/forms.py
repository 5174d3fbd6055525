"""The fields of a form as people type it, one to a line or several: `Date of birth: 3 May 1981`, `姓名：张三 年龄：30`.

Only a field with a personal label and a value that suits it is taken out of the prose.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from memveil.engine.formats.structures.structure import Structure, trimmed
from memveil.engine.text import labels
from memveil.engine.text.document import Segment, SegmentKind
from memveil.engine.text.spans import Range
from memveil.engine.text.taxonomy import CREDENTIALS

_COLON = re.compile(r"(?<=[^\W\d]|[)）*#.])[ \u3000]?[:：](?![/:=])(?:\*\*)?[ \t\u3000]*+")
_LABEL = re.compile(
    r"(?P<label>(?:[\u4e00-\u9fff][ \u3000]{1,4}[\u4e00-\u9fff]|[\u4e00-\u9fffA-Za-z]{1,12}"
    r"|[^\W\d][\w'’.#/-]*(?: [^\W\d][\w'’.#/-]*| #){0,3})(?: ?[(（][^()（）]{1,20}[)）])?)(?:\*\*)?"
)
_LABEL_START = re.compile(r"(?<![\w'’./-])[^\W\d]|(?<=[0-9])[\u4e00-\u9fff]")
_FIELD_START = re.compile(r"(?:[\n,;，；、。|(（【\t\u3000]|\A|[.!?:] |  |[\u4e00-\u9fff0-9] )[ *•>#\-\d.)、]*\Z")
_END = re.compile(r"[\r\n\t|。？！]|\*\*|(?<=\w{4}|.{3}\d)[.?!](?: |$)|  |\u3000")
_CLOSING = re.compile(r"""(?:[^()（）\[\]"”]|[(（][^()（）]*+[)）])*+[)）\]"”]""")
_CLAUSE = re.compile(r"[;；，]|,(?! ?\d)| [(（–—-]|（")
_NEXT_LINE = re.compile(r"\r?\n[ \t]*+(?=\w[^:：\n]{0,60}(?:\n|\Z))")
_SENTENCE = re.compile(r"\b(?:I|my|is|was|are|have|has|you|it|what|how|please)\b|[我你他她吗呢了]|(?:\S+ ){9}")
_LONGEST = 200


@dataclass(frozen=True, slots=True)
class _Field:
    label: Range
    value_start: int
    meaning: labels.Meaning | None


def _field(text: str, floor: int, colon: re.Match[str]) -> _Field | None:
    """The label is the words back to a separator. Where the last value runs into it, it is a phrase that we know."""
    first = max(floor, colon.start() - 60)
    starts = (found.start() for found in _LABEL_START.finditer(text, first, colon.start()))
    unknown = None
    for start in starts:
        if not (label := _LABEL.fullmatch(text, start, colon.start())):
            continue
        is_apart = bool(_FIELD_START.search(text[max(start - 12, 0) : start]))
        meaning = labels.meaning(label["label"], whole=not is_apart or (start == floor > 0 and text[start - 1] != "\n"))
        if meaning:
            return _Field(label.span("label"), colon.end(), meaning)
        if is_apart:
            unknown = _Field(label.span("label"), colon.end(), None)
    return unknown


def _value(text: str, field: _Field, limit: int) -> Range | None:
    meaning, start = field.meaning, field.value_start
    if not meaning or not meaning.type:
        return None
    starts_line = not text[max(field.label[0] - 8, 0) : field.label[0]].rpartition("\n")[2].strip(" \t*•>#-.0123456789")
    if starts_line and (below := _NEXT_LINE.match(text, start, limit)):
        start = below.end()
    if meaning.type in CREDENTIALS:  # in a sentence, rules tell where it ends
        value = text[start:limit].partition("\n")[0].rstrip()
        is_one = starts_line and value.isascii() and (" " not in value or value.replace(" ", "").isalpha())
        is_quoted = value[:1] in "\"'`*" or value.endswith((".", ","))
        return (start, start + len(value)) if is_one and not is_quoted and not _SENTENCE.search(value) else None
    limit = min(limit, start + _LONGEST + 1)
    stop = _END.search(text, start, limit)
    end = stop.start() if stop else limit
    if closing := _CLOSING.match(text, start, end):  # of a remark that the field stands in
        end = closing.end() - 1
    if meaning.type not in ("Address", "Health_Info") or not starts_line:
        end = clause.start() if (clause := _CLAUSE.search(text, start, end)) else end
    start, end = trimmed(text, start, start + len(text[start:end].rstrip(" ,;，；、")))
    value = text[start:end]
    is_reversed = meaning.type == "Real_Name" and " " not in value and text.startswith(",", end)  # `Roth, Anna`
    fits = 0 < len(value) <= _LONGEST and meaning.fits(value) and not _SENTENCE.search(value)
    return (start, end) if fits and not is_reversed else None


def _fields(text: str, start: int, end: int) -> Iterator[_Field]:
    for colon in _COLON.finditer(text, start, end):
        if field := _field(text, start, colon):
            yield field
        start = colon.end()


def find(text: str, start: int, end: int) -> Iterator[Structure]:
    fields = list(_fields(text, start, end))
    for number, field in enumerate(fields):
        limit = fields[number + 1].label[0] if number + 1 < len(fields) else end
        if (value := _value(text, field, limit)) and value[0] < value[1]:
            label = text[slice(*field.label)]
            cell = Segment(*value, SegmentKind.CELL, label, f"form {start}/{field.value_start}")
            yield Structure(field.label[0], value[1], [Segment(*field.label, SegmentKind.HEADER), cell])


def _is_unread(segment: Segment) -> bool:
    """Text of a file that no reader of structures has seen, and that no label has a type for."""
    meaning = labels.meaning(segment.label)
    is_text = segment.kind in (SegmentKind.PROSE, SegmentKind.CELL, SegmentKind.HEADER)
    return is_text and not (segment.place or segment.joined or (meaning and meaning.type))


def carved_from(text: str, segments: Sequence[Segment]) -> Iterator[Segment]:
    """The segments, with each label and value of a field that stands inside one as a segment of its own."""
    parts = [each for found in find(text, 0, len(text)) for each in found.segments][::-1]
    for segment in segments:
        rest = segment
        while parts and parts[-1].start < segment.end:
            part = parts.pop()
            if rest.start <= part.start and part.end <= segment.end and _is_unread(segment):
                if rest.start < part.start:
                    yield Segment(rest.start, part.start)
                yield replace(part, form=segment.form)
                rest = Segment(part.end, segment.end)
        if rest.start < rest.end:
            yield rest
