"""Telling a credential from what else stands in its place: a dummy, a variable, a type, a call."""

import re

_TEMPLATE = re.compile(
    r"<[\w -]{1,60}>|&lt;|\$\{|\{\{|\$\(|%\(\w{1,60}\)|\{[\w.\[\]'\"!:]{0,60}\}|\*{3}|[•●…]|\.{3}"
    r"|^(?:\$[A-Za-z_]+|\$[A-Z][A-Z_0-9]*|\$\d|%\w+%|%[a-z]|\[[A-Za-z _-]+\]|<.*>|[A-Z][a-z]+(?:_[A-Z][A-Za-z]+)*_\d{1,3})$"
)
_DUMMY = re.compile(
    r"(?i)(?<![a-z0-9])(?:your|dummy|fake|sample|todo|insert|replace|enter)(?![a-z0-9])|^your|x{5}|^x+$"
    r"|example|placeholder|redacted|change[-_ ]?(?:me|this|it)$|[-_ ]here$|你的|您的|请|請|密[码碼钥]"
)
# A name for the thing, and not the thing: `password`, `db_pass`, `X-Api-Key`.
_NAME = re.compile(r"(?i)pass(?:w|ph|$)|pwd|secret|token|key$|credential")
_NO_VALUE = re.compile(
    r"(?i)none|null|nil|undefined|true|false|yes|no|on|off|n/a|str|string|bytes|bool|boolean|int|text|any|object|pw"
    r"|required|optional|hidden|empty|unknown|wrong|incorrect|invalid|expired|reset|changed|forgotten|same|test|value"
    r"|foo|bar|include|omit|default|auto|files|compat"
)
_CODE = re.compile(
    r"[-*&!(\[{]*[A-Za-z_][\w.:>-]*(?:\(.*\)|\[.*\]|<.*>|[(\[][a-z_.,=(\[]*)[\w.]*"  # a call, an index, a generic type
    r"|[a-z_]\w*(?:(?:\.|->|::)[A-Za-z_][A-Za-z_]*)+"  # an attribute
    r"|(?:~|\.{1,2})?/[a-z_.-]+(?:/[\w.-]+)+|\w+://.*"  # a path or an address
)
_PIECES = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_LONGEST_CODE = 200


def not_dummy(value: str) -> bool:
    return any(map(str.isalnum, value)) and not _TEMPLATE.search(value) and not _DUMMY.search(value)


def password(value: str) -> bool:
    """Where the text can only be a literal, as between quotes, a plain word is a password too."""
    wordy = not any(character.isdigit() or character in "!@#$%^&*" for character in value)
    return len(value) >= 3 and not_dummy(value) and not (wordy and (_NAME.search(value) or _NO_VALUE.fullmatch(value)))


def _is_code(value: str) -> bool:
    return len(value) <= _LONGEST_CODE and bool(_CODE.fullmatch(value))


def unquoted_password(value: str) -> bool:
    """It could be a variable or the next word of a sentence, so it needs a digit or a symbol."""
    unusual = re.search(r"[0-9]|[A-Za-z][!@#$%^&*+~]+[A-Za-z]", value)
    variable = re.fullmatch(r"(?i)[a-z_]*(?:password|passwd|pwd)_?\d|\d+-[a-z]+", value)
    return len(value) >= 4 and bool(unusual) and password(value) and not variable and not _is_code(value)


def generated(value: str) -> bool:
    """Made by a machine: its letters, digits and cases change more often than those of a name do."""
    if len(value) < 8 or " " in value or not not_dummy(value) or _is_code(value):
        return False
    pieces = _PIECES.findall(value)
    numbers = [piece for piece in pieces if piece.isdigit()]
    words = sum(len(piece) for piece in pieces if len(piece) >= 3 and piece.isalpha())
    if numbers:
        return len(numbers) >= 3 or len("".join(numbers)) >= 4 or words < 0.7 * sum(map(len, pieces))
    return len(value) >= 16 and value.isascii() and len(pieces) >= 6 and words < 0.75 * sum(map(len, pieces))
