"""The stage that reads values: which spans are attributes, and what each says."""

from collections.abc import Sequence

import regex

from memveil.engine.dp.categories import MATCHED, categories
from memveil.engine.dp.numbers import Number, numbers_in, only_names
from memveil.engine.dp.values import Reading, Value
from memveil.engine.settings.dp import Attribute
from memveil.engine.spans import Span, cut_out
from memveil.engine.words import Folded

ATTRIBUTE_TYPES = frozenset({"Demographic", "Assets_Income", "Health_Info", "Background", "Location"})

_HAN, _LATIN_WORD = regex.compile(r"\p{Han}"), regex.compile(r"(?<![<\w])[A-Za-z]+(?![\w>])")
# Doses and record numbers are no conditions. These digits belong to a name.
_FIGURE = regex.compile(r"(?i)(?<!(?:type|stage|covid|\b[a-z])[- ]?\d?)\d(?![型期级])")
# The detector gives jobs, employers and schools one type. Only a job has a list.
_BEFORE_A_PLACE = regex.compile(r"(?i)(?:\b(?:at|for|from|with|joined|left|employer is)(?: the)? |[在于]|入职|加入)$")
_PLACE = regex.compile(
    r"(?i)\b(?:inc|ltd|llc|corp|co|company|group|bank|university|college|school|academy|institute|hospital|clinic)\.?$"
    r"|\b(?:university|bank|institute|college) of\b|(?:公司|集团|银行|大学|学院|学校|[中小]学|医院|[所局厂])$"
)


def _language(text: str, spans: Sequence[Span]) -> str:
    """That of the words around the values, if there are any."""
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(text)]
    around = " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    han, words = len(_HAN.findall(around)), len(_LATIN_WORD.findall(around))
    return "zh" if han > words or (han == words and _HAN.search(text)) else "en"


def _attribute(text: str, span: Span) -> Attribute | None:
    value = span.of(text)
    for attribute, names in MATCHED.items():
        if (span.type, span.finer) == names:
            return attribute
    if span.type == "Health_Info" and not _FIGURE.search(value) and not only_names(value):
        return Attribute.CONDITION
    if span.type == "Background":
        place = _PLACE.search(value) or _BEFORE_A_PLACE.search(text[max(span.start - 20, 0) : span.start])
        return None if place else Attribute.OCCUPATION
    return Attribute.TEXT if span.type == "Communication" else None


def _numbers(text: str, spans: Sequence[Span], language: str) -> list[Number]:
    """In order. A number that reaches into a span of another kind is left to be a placeholder."""
    folded = Folded(text).text
    if len(folded) != len(text):
        folded = "".join(Folded(character).text or "\0" for character in text)
    kept: list[Number] = []
    for index, span in enumerate(spans):
        near = spans[max(index - 3, 0) : index + 4]
        taken = [other for other in near if other.type != span.type or other.always] + [n.span for n in kept[-3:]]
        found = []
        for number in numbers_in(text, folded, span, language):
            if all(other.end <= number.span.start or number.span.end <= other.start for other in taken):
                taken.append(number.span)
                found.append(number)
        kept += sorted(found, key=lambda number: number.span.start)
    return kept


def read(text: str, spans: Sequence[Span]) -> Reading:
    """The spans are merged. What is left of one beside its number has no mechanism."""
    language = _language(text, spans)
    numbers = _numbers(text, spans, language)
    values, rest = [(number.span, number.value) for number in numbers], []
    phrases = {kind: [number.phrase for number in numbers if number.span.type == kind] for kind in ATTRIBUTE_TYPES}
    for span in spans:
        if not span.always and (left := cut_out(text, [span], phrases.get(span.type, []))) != [span]:
            rest += left
        elif not span.always and (attribute := _attribute(text, span)):
            original = span.of(text)
            exact = original if attribute is Attribute.TEXT else categories()[attribute].spellings(original)[0]
            values.append((span, Value(attribute, attribute.value, original, exact, span.type, span.finer, language)))
        else:
            rest.append(span)
    return Reading(sorted(values, key=lambda pair: pair[0].start), rest)
