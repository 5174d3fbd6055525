"""Chat messages in the form that OpenAI made common, which all three systems take."""

from collections.abc import Mapping
from typing import Any

from memveil.engine.errors import InputError
from memveil.engine.memory.aliases import USER, plain_id
from memveil.engine.memory.veil import Veil

_ROLES = ("system", "developer", "user", "assistant", "tool")
STRUCTURE = frozenset({"type", "id", "call_id", "tool_call_id", "index", "created_at"})


def mask_content(veil: Veil, content: object, scope: str, *, noisy: bool = False) -> Any:
    """A string, or blocks of text. An image or a file cannot be masked."""
    if isinstance(content, str):
        return veil.text(content, scope, noisy=noisy)
    if isinstance(content, list):
        return [mask_content(veil, block, scope, noisy=noisy) for block in content]
    if isinstance(content, Mapping) and content.get("type") == "text" and isinstance(content.get("text"), str):
        rest = {key: value for key, value in content.items() if key != "text"}
        return {"text": veil.text(content["text"], scope, noisy=noisy), **veil.data(rest, scope, keep=STRUCTURE)}
    raise InputError("A message holds something other than text, which cannot be masked: nothing was sent.")


def mask_messages(veil: Veil, messages: object, scope: str, *, noisy: bool = False) -> Any:
    """A string, a message or a list of them. A speaker's name is an id: Mem0 files memories under it."""
    if isinstance(messages, list | tuple):
        return [mask_messages(veil, message, scope, noisy=noisy) for message in messages]
    if not isinstance(messages, Mapping):
        return mask_content(veil, messages, scope, noisy=noisy)

    def field(key: str, value: object) -> object:
        if not value or (key == "role" and value in _ROLES):
            return value
        if key == "content":
            return mask_content(veil, value, scope, noisy=noisy)
        if key == "name":
            return veil.aliases.of(USER, plain_id(value))
        return veil.data(value, scope, key, keep=STRUCTURE)

    return {key: field(key, value) for key, value in messages.items()}
