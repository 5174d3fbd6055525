"""Lines of keys and values: YAML, TOML, .env, INI and properties files, and HTTP headers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from memveil.engine.formats.structures import json_values, trees
from memveil.engine.formats.structures.structure import Structure, lines, trimmed
from memveil.engine.formats.structures.trees import Node
from memveil.engine.text import labels
from memveil.engine.text.document import Escape
from memveil.engine.text.spans import Range

_SETTING = re.compile(
    r"(?:(?:[\w./-]{1,100}+:){1,2}(?=[A-Z_]{3,}+=))?"  # what grep puts before a line
    r"(?P<lead>[\ufeff \t]*+(?P<dash>- ++)?)(?:(?P<comment>[#;] ?)|[<>+] ?|-(?=[A-Z]))?"
    r"(?:(?:export|set|SET|ENV|ARG) ++|\$env:)?"
    r"""(?P<quote>["']?)(?P<key>[A-Za-z_.][\w.\-/]{0,120}+)(?P=quote)"""
    r"(?P<sign>[ \t]*+=(?![=>])|:(?=[ \t]|$))[ \t]*+"
)
_ITEM = re.compile(r"(?P<lead>[ \t]*+- ++)")
_SECTION = re.compile(r"""[ \t]*+\[(?P<list>\[)?(?P<key>[\w.\- "]{1,120}+)\]\]?[ \t]*+""")
_BETWEEN = re.compile(r"[ \t]*+(?:[#;].*|---)?")
_QUOTED = re.compile(
    r'''(?s)(?:"""\s*+(?P<long>.*?)\s*"""|\'\'\'\s*+(?P<raw>.*?)\s*\'\'\''''
    r"""|"(?P<double>(?:[^"\\]++|\\.)*+)"|'(?P<single>(?:[^']++|'')*+)')(?=[,;]?[ \t]*+(?:[#;\r\n]|\Z))"""
)
_LONGEST_QUOTED = 20_000
_BLOCK = re.compile(r"[|>][-+0-9]{0,2}[ \t]*+(?:#.*)?")
_FLOW_ITEM = re.compile(
    r"""\s*+(?:(?P<key>[\w.-]++): ++)?(?P<quote>["']?)(?P<value>[^,"'\[\]{}]*+)(?P=quote)[ \t]*+[,\]}]"""
)
_COMMENT = re.compile(r"[ \t]#|[ \t]; ")
_SCHEME = re.compile(r"(?i)(?:basic|bearer|token|apikey|bot|negotiate|ntlm) ++")
_COOKIE = re.compile(r'(?P<key>[\w.-]++)="?(?P<value>[^;"]*+)')
_PROGRAM_KEY = re.compile(r"[a-z_.].*|.*[\w][_.-]\w.*|.*[a-z][A-Z].*|(?i:authorization|cookie)")
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]*")
_QUERY = re.compile(r"[^\s&\"']*+&[\w.%\[\]-]++=")
_ANNOTATION = re.compile(r"""[\w.\[\], |]+ = |[^"'{\[#][^:#]*[;,] [A-Za-z_ ]{2,20}: """)  # or more fields of a form
_MEMBER = re.compile(r"(?:[A-Z][a-z]++){3,}+ = (?:[A-Z][a-z]++){3,}+,\s*")  # of an enum, set to another
_SNAKE = re.compile(r"[A-Za-z]+(?:_[A-Za-z0-9]+)+")


@dataclass
class _Run:
    """Settings that follow each other, with blank lines and comments between them."""

    text: str = field(repr=False)
    end: int
    root: Node
    escapes: list[Escape] = field(default_factory=list)
    open: list[tuple[float, Node]] = field(default_factory=list)  # the parents that a line may have, by their indent
    keys: int = 0
    is_sure: bool = False
    no_json_before: int = 0  # so that no text is parsed twice

    def parent(self, indent: float) -> list[Node]:
        while self.open and self.open[-1][0] >= indent:
            self.open.pop()
        node = self.open[-1][1] if self.open else self.root
        node.children = node.children or []
        return node.children

    def push(self, indent: float, node: Node) -> None:
        self.parent(indent).append(node)
        if len(self.open) < trees.DEEPEST:
            self.open.append((indent, node))

    def take(self, start: int, stop: int) -> int | None:
        """Read the line, and any that its value goes on in. Return where it ends, or None if it is no setting."""
        text = self.text
        if section := _SECTION.fullmatch(text, start, stop):
            self.push(-2, Node(start, start, key=Node(*section.span("key"), section["key"])))
            if section["list"]:
                self.push(-1, Node(start, start))
            return stop
        if (setting := _SETTING.match(text, start, stop)) and _is_setting(setting, text[setting.end() : stop]):
            return self._setting(setting, stop)
        if self.open and (item := _ITEM.match(text, start, stop)):
            siblings = self.parent(item["lead"].index("-") + 0.5)
            node, last = self._value(item.end(), stop, len(item["lead"]), literal=True)
            siblings.append(node)
            return last
        return None

    def _setting(self, setting: re.Match[str], stop: int) -> int:
        text, key, indent, start = self.text, setting["key"], len(setting["lead"]), setting.end()
        if setting["dash"]:  # a list may stand at the indent of its key
            self.push(setting["lead"].index("-") + 0.5, Node(setting.start(), setting.start()))
        if key.lower().endswith("authorization") and (scheme := _SCHEME.match(text, start, stop)):
            start = scheme.end()
        value = text[start:stop].strip()
        is_env = setting["sign"] == "=" and key.isupper()
        is_word = ":" in setting["sign"] and bool(_SNAKE.fullmatch(value))  # `my_secret` is no variable in YAML
        literal = (is_env or is_word) and not re.search(r"[(\[]|,$", value)
        node, last = self._value(start, stop, indent, literal=literal)
        if key.lower() in ("cookie", "set-cookie") and "=" in value and value[0] not in "\"'":
            node.children = list(_cookies(text, start, stop))[: 1 if key.lower() == "set-cookie" else None]
        node.key = Node(*setting.span("key"), key)
        if node.start == node.end and not value.strip("\"'"):
            self.push(indent, node)
        else:
            self.parent(indent).append(node)
        self.keys += 1
        self.is_sure |= is_env or (bool(value) and not _PLAIN_WORD.fullmatch(key) and _is_personal(key))
        self.is_sure |= key.lower() in ("authorization", "cookie") or ("=" in setting["sign"] and _is_personal(key))
        return last

    def _value(self, start: int, stop: int, indent: int, *, literal: bool) -> tuple[Node, int]:
        text = self.text
        if quoted := _QUOTED.match(text, start, min(self.end, stop + _LONGEST_QUOTED)):
            group = quoted.lastgroup or ""
            if group in ("double", "long"):
                self.escapes += json_values.escapes_in(text, *quoted.span(group))
            return Node(*quoted.span(group), quoted[group], "json" if group == "double" else ""), quoted.end()
        if _BLOCK.fullmatch(text, start, stop):
            block = _indented(text, stop, self.end, indent)
            return Node(*block), max(block[1], stop)
        if text.startswith(("[", "{"), start, stop) and (collection := self._collection(start, stop)):
            return collection, collection.end
        comment = _COMMENT.search(text, start - 1, stop)
        start, last = trimmed(text, start, max(comment.start(), start) if comment else stop)
        last -= not literal and text.endswith((",", ";"), start, last)
        return Node(start, last, text[start:last], "" if literal else "setting"), stop

    def _collection(self, start: int, stop: int) -> Node | None:
        if start >= self.no_json_before:
            parser = json_values.Parser(self.text, start, self.end)
            if (node := parser.value()) and parser.whole:
                self.escapes += parser.escapes
                return node
            self.no_json_before = parser.position
        children, position = [], start + 1
        while item := _FLOW_ITEM.match(self.text, position, stop):
            key = Node(*item.span("key"), item["key"]) if item["key"] else None
            children.append(Node(*trimmed(self.text, *item.span("value")), item["value"].strip(), key=key))
            position = item.end()
        is_whole = position == stop and (len(children) > 1 or self.text[start] == "[" or any(c.key for c in children))
        return Node(start, stop, children=children) if is_whole else None


def _is_personal(key: str) -> bool:
    return bool((meaning := labels.meaning(key)) and meaning.type and not meaning.beside)


def _is_setting(setting: re.Match[str], value: str) -> bool:
    """`Maria: hello` and `Note: see below` are prose, and so is a comment, unless it holds an old password."""
    if setting["comment"]:
        return "=" in setting["sign"] and _is_personal(setting["key"])
    if (_QUERY if "=" in setting["sign"] else _ANNOTATION).match(value) and not setting["key"].isupper():
        return False
    if _MEMBER.fullmatch(f"{setting['key']}{setting['sign']} {value}"):
        return False
    if "=" in setting["sign"] or value[:1] in ("'", '"', "{", "["):
        return not setting["quote"] or "=" in setting["sign"]
    return not setting["quote"] and bool(_PROGRAM_KEY.fullmatch(setting["key"]))


def _indented(text: str, start: int, end: int, indent: int) -> Range:
    """The lines of a YAML block after the one that ends at `start`."""
    last = start
    for a, b in lines(text, start, end):
        if (line := text[a:b]).strip():
            if len(line) - len(line.lstrip()) <= indent:
                break
            last = b
    return trimmed(text, start, last)


def _cookies(text: str, start: int, stop: int) -> Iterator[Node]:
    """Each is labelled as a cookie, unless its own name says more."""
    for found in _COOKIE.finditer(text, start, stop):
        name = found["key"] if _is_personal(found["key"]) else "cookie"
        yield Node(*found.span("value"), found["value"], key=Node(*found.span("key"), name))


def _runs(text: str, start: int, end: int) -> Iterator[_Run]:
    run, position = _Run(text, end, Node(start, start)), start
    for line_start, stop in lines(text, start, end):
        if line_start < position or line_start == stop:
            continue
        if not run.root.children:
            run.root.start = line_start
        if (last := run.take(line_start, stop)) is not None:
            position = run.root.end = last
        elif run.root.children and not _BETWEEN.fullmatch(text, line_start, stop):
            yield run
            run = _Run(text, end, Node(stop, stop))
    yield run


def find(text: str, start: int, end: int) -> Iterator[Structure]:
    for run in _runs(text, start, end):
        if run.is_sure or run.keys > 1:
            segments = trees.segments(run.root, f"settings {run.root.start}")
            yield Structure(run.root.start, run.root.end, segments, run.escapes)
