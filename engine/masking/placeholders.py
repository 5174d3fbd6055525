"""What counts as a placeholder. Masking and restoring share this one grammar."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import regex

from memveil.engine.text.taxonomy import GENERIC, LITERAL, LONGEST_NAME, TYPES
from memveil.vault.records.entry import LETTERS

LONGEST_FACT = 40

# Models rewrite brackets. They come in pairs, so the backslash in "C:\<Account_ID_1>" stays text.
_BRACKETS = [
    *[("<", "/?>"), ("＜", "＞"), ("〈", "〉"), ("⟨", "⟩"), ("‹", "›"), (r"\\<", r"\\>")],
    *[("&lt;", "/?&gt;"), ("&#60;", "&#62;"), ("&#x3[cC];", "&#x3[eE];"), ("%3[cC]", "%3[eE]")],
    (r"\\u003[cC]", r"\\u003[eE]"),
]
_WORD = r"[\p{Latin}0-9]"
_UNDERSCORE = r"\\{0,4}_"  # Markdown escapes it, and JSON escapes that
_NUMBER = r"(?P<number>[1-9][0-9]{0,8})"
_LETTER = rf"(?P<letter>[{LETTERS}])?"
_ANY_NAME = rf"[A-Z](?:[A-Za-z0-9]|{_UNDERSCORE}){{0,{LONGEST_NAME - 1}}}"
FACT_CHARACTER = r"""[^<>＜＞〈〉()（）\[\]{},，"'“”‘’\r\n]"""
_FACT = rf"(?: ?(?:[:：]|%3[aA]) ?(?P<fact>{FACT_CHARACTER}{{1,{LONGEST_FACT}}}?))?"
_EXTENSION = r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|txt|md|csv|json|html|eml|vcf|ics|png|jpe?g|zip)"
_NAME_PART = r"[A-Za-z0-9_-]{1,40}"  # of a file's name
# A bare placeholder starts a word. An escape or an underscore for emphasis may stand before it.
_BARE_START = rf"(?:(?<!{_WORD}|_)|(?<=\\[nrt]|\\u[0-9a-fA-F]{{4}}|%[0-9A-F]{{2}}|(?<!{_WORD}|_)_{{1,2}}))"
_BARE_END = rf"(?=s?(?:{_UNDERSCORE}){{0,2}}+(?!{_WORD}|_))"
_LONGEST_ELEMENT = 200  # between <Address1> and </Address1>
_LONGEST = 2 * LONGEST_NAME + LONGEST_FACT + _LONGEST_ELEMENT + 40
_FIRST = r"[<&%＜〈⟨‹\[\\A-Z]"
_COULD_START = regex.compile(_FIRST)
# A reply that ran out of tokens may end inside a number: `<Email_48` is no `<Email_48>`.
_CUT_OFF = regex.compile(rf"(?<={'|'.join(left for left, _ in _BRACKETS)})[A-Z][\w\\]*+(?<=[0-9])(?![^\r\n])")
_NUMBERED = regex.compile(r"[1-9]")


@dataclass(frozen=True, slots=True)
class Found:
    start: int
    end: int
    name: str
    number: int
    letter: str = ""  # which tells apart the spellings of one thing: <Real_Name_1b>
    fact: str = ""  # what is said roughly of the value: <Age_1: 50s>
    certain: bool = True  # false for what only resembles a placeholder, which is reported and never restored

    @property
    def placeholder(self) -> str:
        """Its exact form, without the fact."""
        return f"<{self.name}_{self.number}{self.letter}>"


def is_fact(text: str) -> bool:
    """Whether a placeholder can carry this text as its rough fact."""
    return text == text.strip() and bool(regex.fullmatch(f"{FACT_CHARACTER}{{1,{LONGEST_FACT}}}", text))


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.replace("%20", ""))).lower()


class _Patterns:
    """The forms of a set of names. Most texts need only the first pattern, so each is compiled when it is used."""

    def __init__(self, names: frozenset[str]) -> None:
        def known(joint: str) -> str:
            return "|".join(name.replace("_", joint) for name in sorted(names))

        self._bare = rf"(?P<name>{known(_UNDERSCORE)}){_UNDERSCORE}{_NUMBER}{_LETTER}"
        self._shouted = rf"(?P<name>{known('_').upper()})_{_NUMBER}"
        self._joined = rf"<(?P<tag>(?P<name>{known('_?')}){_NUMBER})>"
        joint = rf"(?:{_UNDERSCORE}|[ -]|%20)"
        self._opened = (
            rf"(?:{'|'.join(f'(?P<b{index}>{left})' for index, (left, _) in enumerate(_BRACKETS))})"
            rf" ?(?:(?P<name>{_ANY_NAME}){_UNDERSCORE}|(?P<name>(?ai:{known(joint + '?')})){joint})"
            rf"{_NUMBER}(?ai:{_LETTER}){_FACT} ?"
        )
        self._closer = "".join(f"(?(b{index}){right})" for index, (_, right) in enumerate(_BRACKETS))
        # Square brackets after a word are an index, and before other brackets they are a link's.
        self._square = rf"(?<![\])_]|{_WORD})\[{self._bare}{_FACT}\]"

    @cached_property
    def whole(self) -> regex.Pattern[str]:
        forms = [
            self._opened + self._closer,
            rf"{self._joined}(?![^\n]{{0,{_LONGEST_ELEMENT}}}?</(?P=tag)>)",
            rf"{self._square}(?![(\[])",
            rf"{_BARE_START}{self._bare}{_BARE_END}",
            rf"(?<!{_WORD}){self._bare}(?=(?:_{_NAME_PART})?{_EXTENSION})",
        ]
        return regex.compile(f"(?={_FIRST})(?:{'|'.join(forms)})")

    @cached_property
    def doubtful(self) -> regex.Pattern[str]:
        translated = rf"[<＜〈](?=[^<>\n]{{0,20}}[^ -~])(?P<name>\p{{L}}[\p{{L}}_ ]{{0,{LONGEST_NAME}}}?)"
        return regex.compile(
            rf"(?P<bracketed>(?:{translated}|<(?P<name>{_ANY_NAME}))_{_NUMBER}[a-z]?(?:[:：][^<>\n]{{1,80}})?[>＞〉])"
            rf"|(?=[A-Z])(?<!{_WORD}|_){self._shouted}(?!{_WORD}|_)"
        )

    @cached_property
    def unfinished(self) -> regex.Pattern[str]:
        """Matches in part while more text could matter: a form that depends on what follows ends in a NUL."""
        after_bare = rf"(?:s?(?:{_UNDERSCORE}){{0,2}}\\{{0,4}}|(?:_{_NAME_PART})?(?:{_EXTENSION})?)"
        forms = [
            self._opened + self._closer,
            rf"{self._joined}[^\n]{{0,{_LONGEST_ELEMENT + LONGEST_NAME + 12}}}\0",
            rf"{self._square}\0",
            rf"{_BARE_START}{self._bare}(?:s?(?:{_UNDERSCORE}){{0,2}}\\{{0,4}}|_{_NAME_PART}(?:{_EXTENSION})?)\0",
            rf"(?<={_WORD}_|___){self._bare}{after_bare}\0",
        ]
        return regex.compile("|".join(forms))


_patterns = lru_cache(maxsize=16)(_Patterns)


class Grammar:
    """In brackets, a name is one that we know, however it is joined and in any case, or any capitalised one.

    Bare, it is spelled as we do.
    """

    def __init__(self, issued: Mapping[str, Container[int]], more_names: Iterable[str] = ()) -> None:
        self._issued = issued
        self._spelling = {name.lower(): name for name in (*more_names, *TYPES, GENERIC, LITERAL, *issued)}
        self._patterns = _patterns(frozenset(self._spelling.values()))

    def spell(self, name: str) -> str:
        return self._spelling.get(name.lower(), name)

    def _name(self, written: str) -> str:
        """Our spelling of a name. One that two of ours could be rewritten to stays as it is, and so is unknown."""
        name = written.replace("\\", "")
        if name.lower() in self._spelling:
            return self.spell(name)
        alike = [each for each in self._spelling.values() if _letters(each) == _letters(name)]
        return alike[0] if len(alike) == 1 else name

    def find(self, text: str, start: int = 0) -> Iterator[Found]:
        if _NUMBERED.search(text, start):
            for match in self._patterns.whole.finditer(text, start):
                letter, fact = (match["letter"] or "").lower(), (match["fact"] or "").strip()
                certain = not _CUT_OFF.match(text, match.start())
                yield Found(*match.span(), self._name(match["name"]), int(match["number"]), letter, fact, certain)

    def lookalikes(self, text: str, start: int, end: int) -> Iterator[Found]:
        """What may be a placeholder that was translated or put in capitals, between the ones that `find` gives."""
        if "_" in text[start:end]:
            for match in self._patterns.doubtful.finditer(text, start, end):
                found = Found(*match.span(), self._name(match["name"]), int(match["number"]), certain=False)
                if match["bracketed"] or self.was_issued(found):
                    yield found

    def was_issued(self, found: Found) -> bool:
        return found.number in self._issued.get(found.name, ())

    def passing_through(self, text: str) -> list[Found]:
        """The issued placeholders that stand in their exact form."""
        return [f for f in self.find(text) if self.was_issued(f) and text[f.start : f.end] == f.placeholder]

    def undecided_from(self, text: str, start: int = 0) -> int:
        """Where the tail begins that more text could still make into a placeholder, or unmake."""
        for candidate in _COULD_START.finditer(text, max(start, len(text) - _LONGEST)):
            match = self._patterns.unfinished.fullmatch(text, candidate.start(), partial=True)
            if match and match.partial:
                return candidate.start()
        return len(text)
