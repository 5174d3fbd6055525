"""Where the text is in a request or a reply: everywhere, but for what the protocol itself needs."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from memveil.app.server import vocabulary as words
from memveil.app.server.bodies import dump
from memveil.app.server.passages import Passage


class Kind(Enum):
    VALUE = auto()
    KEY = auto()
    NAME = auto()  # a speaker's, in which providers allow no spaces or brackets
    BINARY = auto()  # cannot be masked


@dataclass(frozen=True, slots=True)
class Field:
    holder: Any = field(repr=False)
    key: str | int = field(repr=False)
    label: str = field(repr=False)
    by_model: bool
    prose: bool = False  # for the person to read, so not for a tool
    kind: Kind = Kind.VALUE

    def passage(self) -> Passage:
        value = self.key if self.kind is Kind.KEY else self.holder[self.key]
        text = value if isinstance(value, str) else dump(value)
        if self.kind is Kind.NAME:
            text = text.replace("_", " ")
        return Passage(text, "" if self.label in words.UNLABELLED else self.label, self.by_model)

    def put(self, text: str) -> None:
        if self.kind is Kind.KEY:
            items = [(text if key == self.key else key, value) for key, value in self.holder.items()]
            self.holder.clear()
            self.holder.update(items)
        elif self.kind is Kind.NAME:
            self.holder[self.key] = text.translate(str.maketrans(" ", "_", "<>")) or "_"
        else:
            self.holder[self.key] = json.loads(text) if isinstance(self.holder[self.key], dict | list) else text


@dataclass(frozen=True, slots=True)
class _Place:
    parent: str  # the key that holds this block
    by_model: bool
    prose: bool = True
    known: bool = True
    binary: bool = False


def fields(body: dict[str, Any], *, by_model: bool = False) -> Iterator[Field]:
    """Every field to mask or restore. List them before any `put`, and put them in this order."""
    return _block(body, _Place("", by_model))


def _is_binary(block: dict[str, Any], kind: str) -> bool:
    if kind == "document":
        return not isinstance(source := block.get("source"), dict) or source.get("type") not in ("text", "content")
    return bool(words.BINARY_TYPE.fullmatch(kind))


def _block(block: dict[str, Any], place: _Place) -> Iterator[Field]:
    kind = kind if isinstance(kind := block.get("type"), str) else ""
    role = block.get("role")
    listed = place.parent in words.BLOCK_LISTS or place.parent == "item"
    item = place.parent in ("items", "item") and bool(kind) and not role and not kind.endswith(("_output", "_response"))
    by_model = place.by_model or role == "assistant" or item
    if by_model and (kind == "redacted_thinking" or (kind == "thinking" and block.get("signature"))):
        return
    if binary := listed and _is_binary(block, kind):
        yield Field(block, "type", "", by_model, kind=Kind.BINARY)
    speaks = place.parent in ("messages", "items") and bool(role)
    place = _Place(
        place.parent,
        by_model,
        place.prose and place.parent not in words.TOOL_HOLDERS and (not kind or bool(words.PROSE_TYPE.fullmatch(kind))),
        place.known and (not listed or binary or speaks or bool(words.KNOWN_TYPE.fullmatch(kind))),
        place.binary or binary,
    )
    for key, value in block.items():
        if not _is_structural(block, kind, key, value, place):
            yield from _value(block, key, key, place)
        if not words.CODE_NAME.fullmatch(key):
            yield Field(block, key, "", by_model, kind=Kind.KEY)


def _all_like(pattern: re.Pattern[str], value: object) -> bool:
    return all(
        isinstance(each, str) and pattern.fullmatch(each) for each in (value if isinstance(value, list) else [value])
    )


def _is_structural(block: dict[str, Any], kind: str, key: str, value: object, place: _Place) -> bool:
    if value is None or value == "" or isinstance(value, bool):
        return True
    if key == "type" or (key == "cache_control" and isinstance(value, dict) and value.keys() <= {"type", "ttl"}):
        return _all_like(words.OPTION, list(value.values()) if isinstance(value, dict) else value)
    if place.binary and key in words.PAYLOADS:
        return isinstance(value, str)
    if not place.known:
        return False
    if isinstance(value, int | float):
        return len(str(value)) < 4 or bool(words.NUMERIC.fullmatch(key))
    match key, value:
        case "model", str():
            return True
        case "logit_bias", dict(bias):
            return all(token.isdigit() and isinstance(by, int | float) for token, by in bias.items())
        case "name", _:
            of_tool = place.parent in words.TOOL_HOLDERS or block.get("role") in ("tool", "function")
            return (of_tool or bool(words.TOOL_TYPE.fullmatch(kind))) and _all_like(words.ID, value)
        case "summary", "auto" | "concise" | "detailed":
            return True
    if words.OPAQUE.fullmatch(key):
        return place.by_model or place.parent == "choices" or kind.startswith("response.")
    if words.OPTION_FIELD.fullmatch(key):
        return _all_like(words.OPTION, value)
    return bool(words.ID_FIELD.fullmatch(key)) and _all_like(words.ID, value)


def _value(holder: Any, index: str | int, key: str, place: _Place) -> Iterator[Field]:
    """The fields of `holder[index]`, which is the value of `key` or an element of it."""
    value = holder[index]
    whole = Field(holder, index, key, place.by_model)
    top = place.parent in ("", "response")
    # Unlike a tool's arguments, such a field may be some provider's way to attach a file.
    foreign = not place.known or key not in words.UNLABELLED
    if isinstance(value, str):
        if words.DATA_URL.match(value) or (foreign and len(value) >= 512 and words.BLOB.match(dump(value))):
            yield replace(whole, kind=Kind.BINARY)
        elif key == "name" and place.parent == "messages":
            yield replace(whole, kind=Kind.NAME)
        else:
            yield replace(whole, prose=True) if place.prose and key in words.PROSE else whole
    elif not isinstance(value, dict | list):
        if value is not None and not isinstance(value, bool):
            yield whole
    elif place.known and key in words.SCHEMAS:
        yield from _schema(holder, index, "", "")
    elif place.known and key == "reasoning_details" and place.by_model:
        yield from _unsigned_details(holder, index)
    elif (place.known and (key in words.CONTAINERS or (top and key == "input"))) or (
        foreign and words.BLOB.search(dump(value))
    ):
        if isinstance(value, list):
            for position in range(len(value)):
                yield from _value(value, position, key, place)
        else:
            parent = "items" if top and key in ("input", "output") else key
            known = place.known and (parent == "items" or key in words.CONTAINERS)
            yield from _block(value, replace(place, parent=parent, known=known))
    elif value:
        yield whole


def _unsigned_details(holder: Any, index: str | int) -> Iterator[Field]:
    """OpenRouter's copy of a model's thinking, which is signed or encrypted where the model's own is."""
    details = holder[index]
    if not isinstance(details, list):
        yield Field(holder, index, "", True)
        return
    for position, detail in enumerate(details):
        if not (isinstance(detail, dict) and (detail.get("signature") or detail.get("type") == "reasoning.encrypted")):
            yield Field(details, position, "", True)


def _schema(holder: Any, index: str | int, keyword: str, label: str) -> Iterator[Field]:
    """A JSON schema's descriptions and sample values. The name of their property is the samples' context."""
    node = holder[index]
    if node is None or isinstance(node, bool):
        return
    if keyword in words.SCHEMA_VALUES:
        yield Field(holder, index, label, False)
    elif isinstance(node, str):
        if keyword not in words.SCHEMA_WORDS or not (words.CODE_NAME.fullmatch(node) or words.POINTER.fullmatch(node)):
            yield Field(holder, index, "", False)
    elif isinstance(node, list):
        for position in range(len(node)):
            yield from _schema(node, position, keyword, label)
    elif isinstance(node, dict):
        for key in node:
            yield from _schema(node, key, "", key) if keyword in words.SCHEMA_MAPS else _schema(node, key, key, label)
            if not words.CODE_NAME.fullmatch(key):
                yield Field(node, key, "", False, kind=Kind.KEY)
