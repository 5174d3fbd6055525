"""Telling a credential from what else stands in its place: a dummy, a variable, a type, a call."""

import re

_TEMPLATE = re.compile(
    r"<(?:[a-z][a-z_ -]{3,60}|[A-Z][A-Z_ -]{3,60}|[A-Z][A-Za-z_]{2,48}_\d{1,9})>"
    r"|&lt;|\$\{[A-Za-z_][\w.]{1,60}(?:[:}]|$)|^\$?\{\{|\{\{ ?[\w.]{1,60} ?\}\}|\$\((?:cat|echo|openssl)|^\$\([a-z]{2}"
    r"|%\(\w{1,60}\)s|\{[a-z_.]{4,60}\}"
    r"|\*{3}|[•●]{3}|^.{0,12}(?:\.{3}|…)"
)
_REFERENCE = re.compile(
    r"\$[a-z_]+|\$[A-Z][A-Z_0-9]*|\$\d|%\w+%|%[a-z]|\[[A-Za-z _-]+\]|<.*>|\{[^{}]*\}"
    r"|[A-Z][a-z]+(?:_[A-Z][A-Za-z]+)+_\d{1,3}|(?:Password|Token|Key|Privacy|Literal)_\d{1,3}"  # ours, unbracketed
)
_DUMMY = re.compile(r"(?i)(?<![a-z0-9])your(?:[-_ ]|pass|api|key|token|secret)|x{6}|^x+$|你的|您的|[请請]|密[码碼钥]")
_DUMMY_WORD = re.compile(
    r"(?i)(?<![a-z])(?:dummy|fake|sample|todo|insert|replace|enter)(?![a-z])"
    r"|example|placeholder|redacted|change[-_ ]?(?:me|this|it)$|[-_ ]here$"
)
# What lies between two string literals, `"password=" + value + "&"`, or is a sentence about a password.
_NOT_A_LITERAL = re.compile(r"(?i)^(?: |, |\)\S{0,12}\s|\)[.;,:)]*$|\+[\w.]+\+$)| password|password ")
# A name for the thing, and not the thing: `password`, `db_pass`, `X-Api-Key`.
_NAME = re.compile(r"(?i)pass(?:w|ph|$)|pwd|secret|token|key$|credential")
_NO_VALUE = re.compile(
    r"(?i)none|null|nil|undefined|true|false|yes|no|on|off|n/a|str|string|bytes|bool|boolean|int|text|any|object|pw"
    r"|required|optional|hidden|empty|unknown|wrong|incorrect|invalid|expired|reset|changed|forgotten|same|test|value"
    r"|foo|bar|include|omit|default|auto|files|compat"
)
_CODE = re.compile(
    r"[-*&!(\[{]*[a-z_][\w.:>-]*[(\[](?:[a-z_(\[][\w.,:=()\[\]]*|[\d:]*[)\]]|)(?<![)\]]\d)"  # a call or an index
    r"|[A-Za-z_][\w.]*(?:\([\w.,=]*\)?|\[[\w.,]*\]|<\w*>)(?<!\d)"  # a class or a generic type
    r"|[a-z_]\w*(?:(?:\.|->|::)[A-Za-z_][A-Za-z_]*)+"  # an attribute
    r"|(?:~|\.{1,2})?/[a-z_.-]+(?:/[\w.-]+)+|\w+://.*"  # a path or an address
)
_NAME_IN_CODE = re.compile(r"[a-z]++(?:[-_][a-z]{1,12}+){2,}+|[A-Za-z][a-z]++(?:[A-Z][a-z]{2,}+)++")
_PIECES = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_WORD = re.compile(r"(?i)(?=[a-z]*[aeiouy])(?![a-z]*[^aeiouy]{4})[a-z]{3,}")  # one that can be spoken
_LONGEST_CODE = 200


def not_dummy(value: str) -> bool:
    if _TEMPLATE.search(value) or _REFERENCE.fullmatch(value) or _DUMMY.search(value):
        return False
    return any(map(str.isdigit, value)) or (any(map(str.isalpha, value)) and not _DUMMY_WORD.search(value))


def literal(value: str) -> bool:
    """On a line of a .env file any word is the secret itself, even `mysecretpassword`."""
    return len(value) >= 3 and not_dummy(value) and not (_NO_VALUE.fullmatch(value) or _NOT_A_LITERAL.search(value))


def password(value: str) -> bool:
    """Between quotes a plain word is a password too, unless it is the name of a field."""
    wordy = not any(character.isdigit() or character in "!@#$%^&*" for character in value)
    return literal(value) and not (wordy and _NAME.search(value))


def _is_code(value: str) -> bool:
    return len(value) <= _LONGEST_CODE and bool(_CODE.fullmatch(value))


def unquoted_password(value: str) -> bool:
    """It could be a variable or the next word of a sentence, so it needs a digit or a symbol."""
    unusual = re.search(r"[0-9]|[A-Za-z][!@#$%^&*+~]+[A-Za-z]", value)
    variable = re.fullmatch(
        r"[a-z_.]*[_.](?:password|passwd|pwd)_?\d|password_\d|[a-z]+_[a-z_]+\(\d+|\d+-[a-z]+", value
    )
    return len(value) >= 4 and bool(unusual) and password(value) and not variable and not _is_code(value)


def generated(value: str) -> bool:
    """Made by a machine: its letters, digits and cases change more often than those of a name do."""
    if len(value) < 8 or " " in value or not not_dummy(value) or _is_code(value):
        return False
    if _NAME_IN_CODE.fullmatch(value):
        return False
    if re.search("[A-Za-z0-9]{32}", value) or (len(value) >= 20 and value.isalnum() and not value.isalpha()):
        return True
    pieces = _PIECES.findall(value)
    numbers = [piece for piece in pieces if piece.isdigit()]
    words = sum(len(piece) for piece in pieces if _WORD.fullmatch(piece))
    if numbers:
        return len(numbers) >= 3 or len("".join(numbers)) >= 4 or words < 0.7 * sum(map(len, pieces))
    return len(value) >= 16 and value.isascii() and len(pieces) >= 6 and words < 0.8 * sum(map(len, pieces))
