"""To an embedder `<Email_1>` and `<Email_2>` are all but the same, so a search can miss the one that it names."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

WIDER = 4
_PLACEHOLDER = re.compile(r"<[A-Z]\w*_\d+>")


def _holds(memory: object, placeholder: str) -> bool:
    return isinstance(memory, Mapping) and placeholder in str(memory.get("memory"))


def missing(query: str, page: Sequence[Any]) -> list[str]:
    """The query's placeholders that no memory on the page holds."""
    wanted = dict.fromkeys(_PLACEHOLDER.findall(query))
    return [placeholder for placeholder in wanted if not any(_holds(memory, placeholder) for memory in page)]


def completed(query: str, page: Sequence[Any], wider: Sequence[Any]) -> list[Any]:
    """The page with the best memory for each missing placeholder in its last places, up to half of them."""
    more: list[Any] = []
    for placeholder in missing(query, page):
        if not any(_holds(memory, placeholder) for memory in more):
            more += [memory for memory in wider if _holds(memory, placeholder)][:1]
    more = sorted(more[: (len(page) + 1) // 2], key=wider.index)
    return [*page[: len(page) - len(more)], *more]
