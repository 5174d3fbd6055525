"""A text as the strings that it is made of. JSON is decoded, so that no escape hides a value."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from memveil.app.server.bodies import dump
from memveil.engine.replay import Edit

_OPENS_JSON = re.compile(r"\s*[{\[]")
_TOKEN = re.compile(r'(?P<string>"(?:[^"\\]++|\\.)*+")(?P<colon>\s*:)?|-?\d[\d.eE+-]*')
_PLAIN, _ESCAPE = r'[^"\\\x00-\x1f]|\\["\\/bfnrt]', r"\\u[0-9a-fA-F]{4}"
# The inside of a JSON string with \u escapes, in text that is not JSON as a whole: a log, or cut-off arguments.
_ESCAPED = re.compile(rf'(?<=")(?<!\\")((?:{_PLAIN})*+{_ESCAPE}(?:{_PLAIN}|{_ESCAPE})*+)(?="|\Z)')


@dataclass(frozen=True, slots=True)
class Leaf:
    text: str = field(repr=False)
    lead: str = field(repr=False)  # what a reader is shown before it, for context: "\npassword: "
    is_key: bool = False


def _is_json(text: str) -> bool:
    if not _OPENS_JSON.match(text):
        return False
    try:
        json.loads(text, parse_int=bool)  # int() refuses very long numbers
    except (ValueError, RecursionError):
        return False
    return True


def _map_leaves(text: str, lead: str, change: Callable[[Leaf], str]) -> str:
    """The text with each leaf changed. Whatever does not change keeps its spelling and layout."""
    if _is_json(text):
        return _map_json(text, lead, change)
    parts = _ESCAPED.split(text) if "\\u" in text else [text]
    for index, part in enumerate(parts):
        if index % 2 == 0:
            parts[index] = change(Leaf(part, "" if index else lead))
        elif (changed := change(Leaf(decoded := json.loads(f'"{part}"'), ""))) != decoded:
            parts[index] = dump(changed)[1:-1]
    return "".join(parts)


def _map_json(text: str, lead: str, change: Callable[[Leaf], str]) -> str:
    label = lead.strip(":\n ")
    after_key = False

    def token(match: re.Match[str]) -> str:
        nonlocal label, after_key
        value = json.loads(match["string"]) if match["string"] else match[0]
        if match["colon"]:
            label, changed = value[:64], change(Leaf(value, "\n", is_key=True))
        else:
            changed = _map_leaves(value, ": " if after_key else f"\n{label}: " if label else "\n", change)
        after_key = bool(match["colon"])
        return match[0] if changed == value else dump(changed) + (match["colon"] or "")

    return _TOKEN.sub(token, text)


@dataclass(frozen=True)
class Passage:
    text: str = field(repr=False)
    label: str = field(default="", repr=False)  # the name of its field, where that tells a detector something
    by_model: bool = False  # it stands in one of the model's own turns

    @cached_property
    def leaves(self) -> list[Leaf]:
        leaves: list[Leaf] = []

        def collect(leaf: Leaf) -> str:
            leaves.append(leaf)
            return leaf.text

        _map_leaves(self.text, f"{self.label}: " if self.label else "", collect)
        return leaves

    @property
    def identity(self) -> str:
        """What its replay record is filed under."""
        if self.by_model:
            return model_identity(leaf.text for leaf in self.leaves)
        return f"sent {self.label!r} {self.text}"

    def value(self, edit: Edit) -> str:
        return self.leaves[edit.leaf].text[edit.start : edit.end]

    def edited(self, edits: Iterable[Edit]) -> str:
        by_leaf: dict[int, list[Edit]] = {}
        for edit in edits:
            by_leaf.setdefault(edit.leaf, []).append(edit)
        numbers = iter(range(len(self.leaves) if by_leaf else 0))

        def change(leaf: Leaf) -> str:
            parts, position = [], 0
            for edit in by_leaf.get(next(numbers), ()):
                parts += [leaf.text[position : edit.start], edit.written]
                position = edit.end
            return "".join(parts) + leaf.text[position:]

        return _map_leaves(self.text, "", change) if by_leaf else self.text


def model_identity(leaves: Iterable[str]) -> str:
    """Clients parse tool arguments and write them anew, so only the strings count, not their layout.

    It differs from any other text's: a model that guesses a message must not get it sent unmasked.
    """
    return f"model {json.dumps(list(leaves))}"
