"""Restoring a text that may be JSON, whole or as it arrives. Inside a JSON string a value is escaped."""

import json
import re
from collections import deque
from collections.abc import Iterator

from memveil.app.server.bodies import dump
from memveil.engine.placeholders import Grammar
from memveil.engine.restoring import Resolve, Restored, StreamRestorer

# So many characters of the input, and what replaces them. With None they stay as they are.
_Step = tuple[int, str | None]

_BETWEEN_STRINGS = re.compile(r"[\s{}\[\],:\d.+Eaeflnrstu-]*")  # all that JSON has outside its strings
_UNIT = re.compile(r'\\u[0-9a-fA-F]{4}|\\["\\/bfnrt]|(?P<cut>\\(u[0-9a-fA-F]{0,3})?\Z)|[^"\\]+|.', re.DOTALL)
_DEEPEST = 8  # JSON in a string of JSON


class _Steps:
    """A quote opens a JSON string if all so far reads as JSON with a bracket open. So nothing waits to find out."""

    def __init__(self, grammar: Grammar, resolve: Resolve, depth: int = 0) -> None:
        self._grammar, self._resolve, self._depth = grammar, resolve, depth
        self._prose = StreamRestorer(grammar, resolve)
        self._may_be_json = depth < _DEEPEST
        self._brackets = 0
        self._string: _Steps | None = None  # reads the decoded inside of the open string
        self._widths: deque[int] = deque()  # how long each character that it holds was, before decoding
        self._cut = ""  # an escape that is not complete

    def feed(self, chunk: str) -> Iterator[_Step]:
        text, self._cut, position = self._cut + chunk, "", 0
        while position < len(text):
            if self._string:
                position, closed, decoded = self._decode(text, position)
                yield from self._encoded(self._string.feed(decoded))
                if closed:
                    yield from self._encoded(self._string.finish())
                    yield 1, None
                    self._string = None
            elif end := self._after_opening_quote(text, position):
                yield from _of_prose(self._prose.feed(text[position:end]))
                self._string, position = _Steps(self._grammar, self._resolve, self._depth + 1), end
            else:
                yield from _of_prose(self._prose.feed(text[position:]))
                return

    def _after_opening_quote(self, text: str, start: int) -> int | None:
        if not self._may_be_json or not (between := _BETWEEN_STRINGS.match(text, start)):
            return None
        self._brackets += sum(map(between[0].count, "{[")) - sum(map(between[0].count, "}]"))
        if between.end() == len(text):
            return None
        self._may_be_json = self._brackets > 0 and text[between.end()] == '"'
        return between.end() + 1 if self._may_be_json else None

    def finish(self) -> Iterator[_Step]:
        if self._string:
            self._widths.extend([1] * len(self._cut))
            yield from self._encoded(self._string.feed(self._cut))
            yield from self._encoded(self._string.finish())
        yield from _of_prose(self._prose.finish())

    def _decode(self, text: str, start: int) -> tuple[int, bool, str]:
        """Read on in a string: where it stopped, whether the string closed there, and what it read."""
        parts: list[str] = []
        for match in _UNIT.finditer(text, start):
            unit = match[0]
            if unit == '"':
                return match.end(), True, "".join(parts)
            if match["cut"]:
                self._cut = unit
            elif unit[0] == "\\" and len(unit) > 1:
                parts.append(json.loads(f'"{unit}"'))
                self._widths.append(len(unit))
            else:
                parts.append(unit)
                self._widths.extend([1] * len(unit))
        return len(text), False, "".join(parts)

    def _encoded(self, steps: Iterator[_Step]) -> Iterator[_Step]:
        for length, value in steps:
            yield sum(self._widths.popleft() for _ in range(length)), None if value is None else dump(value)[1:-1]


def _of_prose(restored: Restored) -> Iterator[_Step]:
    position = 0
    for mark in restored.marks:
        if mark.entry:
            yield mark.start - position, None
            yield mark.found.end - mark.found.start, mark.entry.value
            position = mark.end
    yield len(restored.text) - position, None


class Restorer:
    """Holds back only what could still become a placeholder. All else comes out as it was spelled."""

    def __init__(self, grammar: Grammar, resolve: Resolve) -> None:
        self._steps = _Steps(grammar, resolve)
        self._held = ""

    def feed(self, chunk: str) -> str:
        self._held += chunk
        return self._take(self._steps.feed(chunk))

    def finish(self) -> str:
        return self._take(self._steps.finish())

    def _take(self, steps: Iterator[_Step]) -> str:
        parts, position = [], 0
        for length, value in steps:
            parts.append(self._held[position : position + length] if value is None else value)
            position += length
        self._held = self._held[position:]
        return "".join(parts)
