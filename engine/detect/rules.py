"""Rules find what has a format. They are data, in resources/rules/."""

import tomllib

import regex

from memveil.engine.detect.detector import Progress, no_progress
from memveil.engine.paths import RESOURCES
from memveil.engine.spans import Span
from memveil.engine.taxonomy import TYPES


class RuleDetector:
    def __init__(self) -> None:
        files = sorted((RESOURCES / "rules").glob("*.toml"))
        rules = [rule for path in files for rule in tomllib.loads(path.read_text("utf-8"))["rule"]]
        self._rules = [(regex.compile(rule["pattern"]), rule["type"]) for rule in rules]

    def find(self, text: str, progress: Progress = no_progress) -> list[Span]:
        return [
            Span(*match.span(), kind, TYPES[kind], 0.99)
            for pattern, kind in self._rules
            for match in pattern.finditer(text)
        ]
