"""OpenAI's chat completions. A text's key is its choice, its tool call or None, and its path in the delta."""

from collections.abc import Iterator

from memveil.app.server.inbound import Inbound
from memveil.app.server.streams.stream import Json, Key, Stream, objects

_PROSE = [("content",), ("refusal",), ("reasoning_content",), ("reasoning",), ("audio", "transcript")]
_OLD_CALL = ("function_call", "arguments")
_CALLS = [("function", "arguments"), ("custom", "input")]


def _holder(node: Json, path: tuple[str, ...]) -> Json | None:
    holder = node.get(path[0]) if len(path) > 1 else node
    return holder if isinstance(holder, dict) and isinstance(holder.get(path[-1]), str) else None


def _pieces(delta: Json) -> Iterator[tuple[int | None, tuple[str, ...], Json]]:
    for path in (*_PROSE, _OLD_CALL):
        if holder := _holder(delta, path):
            yield None, path, holder
    for position, call in enumerate(objects(delta.get("tool_calls"))):
        for path in _CALLS:
            if holder := _holder(call, path):
                yield call.get("index", position), path, holder


def _append(delta: Json, key: Key, text: str) -> None:
    _, tool, path = key
    for other, other_path, holder in _pieces(delta):
        if (other, other_path) == (tool, path):
            holder[path[-1]] += text
            return
    if tool is not None:
        delta["tool_calls"] = [*objects(delta.get("tool_calls")), {"index": tool, path[0]: {path[1]: text}}]
    else:
        delta[path[0]] = {**(delta.get(path[0]) or {}), path[1]: text} if len(path) > 1 else text


class CompletionStream(Stream):
    def __init__(self, inbound: Inbound) -> None:
        super().__init__(inbound)
        self._envelope: Json = {}

    def _restore(self, data: Json) -> list[Json]:
        self._envelope = {name: data[name] for name in ("id", "object", "created", "model") if name in data}
        for choice in objects(data.get("choices")):
            index, delta = choice.get("index", 0), choice.get("delta") or {}
            for tool, path, holder in _pieces(delta):
                holder[path[-1]] = self._piece((index, tool, path), holder[path[-1]], prose=path in _PROSE)
            # Some providers send these whole.
            whole = {name: delta[name] for name in ("content", "annotations") if isinstance(delta.get(name), list)}
            if whole:
                self._inbound.restore(whole)
            if choice.get("finish_reason"):
                for key, rest in self._end(index).items():
                    _append(delta, key, rest)
                    choice["delta"] = delta
        return []

    def _carrying(self, key: Key, text: str) -> Json:
        delta: Json = {}
        _append(delta, key, text)
        return {**self._envelope, "choices": [{"index": key[0], "delta": delta, "finish_reason": None}]}
