"""Wallet seed phrases: twelve or more words in a row from a BIP-39 list."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from memveil.engine.spans import Span
from memveil.engine.taxonomy import TYPES

_SHORTEST = 12
_LENGTHS = (12, 15, 18, 21, 24)
_MOST_TYPOS = 2
_GAP = r"""(?:[\s,，、"']{1,12}+(?:\d\d?[.):、]?\s{0,3})?)"""
_WORD = re.compile(r"[A-Za-z]{3,9}(?![A-Za-z])|[\u4e00-\u9fff]")
_RUN = re.compile(rf"(?<![A-Za-z])(?:{_WORD.pattern})(?:{_GAP}(?:{_WORD.pattern})){{{_SHORTEST - 1},}}+")
_CONTEXT = re.compile(r"(?i)seed|mnemonic|phrase|recovery|wallet|words|助记|助記|[钱錢]包|恢[复復]")
_LEAD_IN = {"seed", "phrase", "secret", "word", "词", "詞", "是"}  # on the lists themselves


@cache
def _listed() -> frozenset[str]:
    from mnemonic import Mnemonic

    languages = ("english", "chinese_simplified", "chinese_traditional")
    return frozenset(word for language in languages for word in Mnemonic(language).wordlist)


def _stretches(words: list[re.Match[str]]) -> Iterator[list[re.Match[str]]]:
    """Runs of listed words. One long word between two of them may be a typo, and does not end the run."""
    listed = [False, *(word[0].lower() in _listed() for word in words), False]

    def belongs(index: int) -> bool:
        return listed[index + 1] or (listed[index] and listed[index + 2] and len(words[index][0]) > 3)

    return ([words[index] for index in run] for inside, run in groupby(range(len(words)), belongs) if inside)


def find(text: str) -> Iterator[Span]:
    for run in _RUN.finditer(text):
        for words in _stretches(list(_WORD.finditer(text, *run.span()))):
            for _ in _LEAD_IN:
                if len(words) > _SHORTEST and len(words) not in _LENGTHS and words[0][0].lower() in _LEAD_IN:
                    del words[0]
            spelled = [word[0].lower() for word in words]
            typos = sum(word not in _listed() for word in spelled)
            if len(words) < _SHORTEST or typos > _MOST_TYPOS:
                continue
            start, end = words[0].start(), words[-1].end()
            # Chinese lists hold the commonest characters, and a shopping list can be all English seed words.
            plain = not typos and spelled[0].isascii() and "," not in text[start:end] and len(set(spelled)) > 1
            if plain or _CONTEXT.search(text, max(start - 80, 0), start):
                yield Span(start, end, "Recovery_Code", TYPES["Recovery_Code"], 0.9 if typos else 0.99)
