"""The stage that splits a transcript."""

import regex

_SPEAKER = r"(?:user|assistant|human|ai|agent|bot|system|me|用户|助手|助理|我|客服) ?[:：]"
_TURN = regex.compile(rf"\n(?:[ \t\r]*\n)++|\n(?={_SPEAKER})", regex.IGNORECASE)
_LABEL = regex.compile(rf"^\s*{_SPEAKER}", regex.IGNORECASE)


def split(text: str) -> list[int]:
    """Where each message after the first begins: at a speaker's label, or after a blank line.

    Length plays no part, for then the cuts would tell how long the secrets were.
    """
    return [match.end() for match in _TURN.finditer(text)]


def body(message: str) -> str:
    """A message less its speaker's label and its spacing."""
    return " ".join(_LABEL.sub("", message).split())
