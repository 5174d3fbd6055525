"""What counts as a placeholder. Masking and restoring share this one grammar."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

import regex

from memveil.engine.taxonomy import GENERIC, LITERAL, LONGEST_NAME, TYPES

# Models rewrite brackets. They come in pairs, so the backslash in "C:\<Account_ID_1>" stays text.
_BRACKETS = [("<", ">"), ("&lt;", "&gt;"), ("&#60;", "&#62;"), ("＜", "＞"), ("\\<", "\\>"), ("〈", "〉")]
_WORD = r"[\p{Latin}0-9_]"
_NUMBER = r"\\?_(?P<number>[1-9][0-9]{0,8})"
_ANY_NAME = rf"[A-Z](?:[A-Za-z0-9]|\\?_){{0,{LONGEST_NAME - 1}}}"
_LONGEST = 2 * LONGEST_NAME + 24
_COULD_START = regex.compile(r"[<&＜〈\\A-Z]")


@dataclass(frozen=True, slots=True)
class Found:
    start: int
    end: int
    name: str
    number: int

    @property
    def placeholder(self) -> str:
        """Its exact form."""
        return f"<{self.name}_{self.number}>"


@lru_cache(maxsize=16)
def _patterns(names: frozenset[str]) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    known = "|".join(name.replace("_", r"\\?_") for name in sorted(names))
    inner = rf" ?(?P<name>{_ANY_NAME}|(?ai:{known})){_NUMBER} ?"
    bracketed = "|".join(regex.escape(left) + inner + regex.escape(right) for left, right in _BRACKETS)
    bare = rf"(?<!{_WORD})(?P<name>{known}){_NUMBER}"
    # The second pattern ends in a mark that never comes, so it matches in part while more text could matter.
    return regex.compile(rf"{bracketed}|{bare}(?!{_WORD}|\\_)"), regex.compile(rf"{bracketed}|{bare}\\?\0")


class Grammar:
    """In brackets, a name is one that we know, in any case, or any capitalised one. Bare, it is spelled as we do."""

    def __init__(self, issued: Mapping[str, int], more_names: Iterable[str] = ()) -> None:
        self._issued = issued
        self._spelling = {name.lower(): name for name in (*more_names, *TYPES, GENERIC, LITERAL, *issued)}
        self._whole, self._partial = _patterns(frozenset(self._spelling.values()))

    def spell(self, name: str) -> str:
        return self._spelling.get(name.lower(), name)

    def find(self, text: str, start: int = 0) -> Iterator[Found]:
        if "_" in text:
            for match in self._whole.finditer(text, start):
                yield Found(*match.span(), self.spell(match["name"].replace("\\", "")), int(match["number"]))

    def was_issued(self, found: Found) -> bool:
        return found.number <= self._issued.get(found.name, 0)

    def passing_through(self, text: str) -> list[Found]:
        """The issued placeholders that stand in their exact form."""
        return [f for f in self.find(text) if self.was_issued(f) and text[f.start : f.end] == f.placeholder]

    def undecided_from(self, text: str, start: int = 0) -> int:
        """Where the tail begins that more text could still make into a placeholder, or unmake."""
        for candidate in _COULD_START.finditer(text, max(start, len(text) - _LONGEST)):
            match = self._partial.fullmatch(text, candidate.start(), partial=True)
            if match and match.partial:
                return candidate.start()
        return len(text)
