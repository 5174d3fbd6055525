"""A search of Mem0: look beyond a full page, and choose the page on the device."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from memveil.engine.memory.proxy import Call, Steps
from memveil.engine.memory.recall import POOL

_SIZES = ("top_k", "limit")


def _page(result: Any) -> list[Mapping[str, Any]]:
    """The memories of a result, if it is in a form that we know."""
    page = result.get("results") if isinstance(result, Mapping) else result
    if isinstance(page, list) and all(isinstance(m, Mapping) and isinstance(m.get("memory"), str) for m in page):
        return page
    return []


def _size(call: Call, method: Callable[..., object]) -> tuple[str, object]:
    """The parameter that sets the length of a page, and its value. That is None where the server chooses."""
    defaults = {name: parameter.default for name, parameter in inspect.signature(method).parameters.items()}
    for source in (call.arguments, dict(call.arguments.get("options") or {}), defaults):
        for name in _SIZES:
            # The open-source client takes any keyword, and ignores a size that it does not declare.
            if isinstance(source.get(name), int) and (name in defaults or defaults.keys().isdisjoint(_SIZES)):
                return name, source[name]
    return _SIZES[0], None


def search(call: Call, method: Callable[..., object], order: Callable[[Sequence[Any]], list[int]]) -> Steps:
    """The caller's own call goes first, as it is. Scores stay in their places, so that they still descend."""
    result = yield call
    if not (found := _page(result)):
        return result
    length, (name, size) = len(found), _size(call, method)
    if length == size and length < POOL:
        found = _page((yield replace(call, arguments={**call.arguments, name: POOL}))) or found
    moved = [
        {**found[place], "score": displaced["score"]} if "score" in displaced else found[place]
        for place, displaced in zip(order(found[:POOL]), found, strict=False)
    ]
    page = [*moved, *found[POOL:]][:length]
    return {**result, "results": page} if isinstance(result, Mapping) else page
