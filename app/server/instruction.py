"""The optional words that ask a model to leave placeholders alone."""

from typing import Any

# It never varies, so that prompt caches hold, and its example has no number, so that it is no placeholder.
INSTRUCTION = (
    "Tags of the form <Type_N> stand for private values. Use them as you would the values, "
    "copy them exactly, and never guess what they hide."
)


def _extended(prompt: object) -> object:
    if isinstance(prompt, list):
        return [*prompt, {"type": "text", "text": INSTRUCTION}]
    return f"{prompt}\n\n{INSTRUCTION}" if prompt else INSTRUCTION


def instruct(body: dict[str, Any], field: str) -> None:
    """Add it to the system prompt, which is in "system" or "instructions", or is the first of the "messages"."""
    match field, body.get(field):
        case "messages", [{"role": "system" | "developer"} as first, *_]:  # some models take only one such message
            first["content"] = _extended(first.get("content"))
        case "messages", messages:
            body[field] = [{"role": "system", "content": INSTRUCTION}, *(messages or [])]
        case _, prompt:
            body[field] = _extended(prompt)
