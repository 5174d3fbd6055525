"""In a list, or in a sentence that could be an encyclopedia's, the tagger half takes a stranger for a public figure.

It gives a household name next to no chance, so a small one is enough for what also has the shape of a name.
"""

import regex

from memveil.engine.text.ordinary import is_no_name
from memveil.engine.text.spans import Range

LEAST = 0.005  # for each of its tokens

_FULL_NAME = regex.compile(r" ?(?P<name>(?P<given>\p{Lu}\p{Ll}+)(?: \p{Lu}\p{Ll}+){1,2})")
_IN_A_LIST = regex.compile(r"(?<=[,，、])\p{Han}{2,3}(?=[,，、。\s]|\Z)|(?<=[:：])\p{Han}{2,3}(?=[,，、])")
_LEAST_IN_A_LIST = 0.03  # any short word has that shape


def within(text: str, start: int, end: int, likelihood: float) -> Range | None:
    if full := _FULL_NAME.match(text, start, end):
        return None if is_no_name(full["given"]) else full.span("name")
    item = _IN_A_LIST.match(text, start)
    return item.span() if item and item.end() == end and likelihood > _LEAST_IN_A_LIST else None
