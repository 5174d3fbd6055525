"""The closed lists: their labels, finding their terms in text, and scoring a value against them."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memveil.engine.dp.embedder import Embed
from memveil.engine.paths import RESOURCES
from memveil.engine.settings.dp import Attribute
from memveil.engine.spans import Span
from memveil.engine.taxonomy import TYPES
from memveil.engine.words import Finder, Folded, lower

# The detector leaves these alone. Each has a type and a finer name, for when it becomes a placeholder.
MATCHED = {Attribute.REGION: ("Location", "Region"), Attribute.MOOD: ("Health_Info", "Mood")}


@dataclass(frozen=True)
class Category:
    labels: dict[str, list[str]]  # by language
    terms: list[list[list[str]]]  # for each label, each term's spellings: English, Chinese, others

    @cached_property
    def _by_spelling(self) -> dict[str, list[str]]:
        return {lower(spelling): term for terms in self.terms for term in terms for spelling in term}

    def spellings(self, value: str) -> list[str]:
        """The ways to write a value. The first stands for them all."""
        plain = " ".join(lower(Folded(value).text).split())
        return self._by_spelling.get(plain, [plain])

    def similarity(self, exact: str, embed: Embed) -> NDArray[np.float32]:
        """For each label, how near the value is to the nearest of its terms."""
        language = 1 if any("一" <= character <= "鿿" for character in exact) else 0
        vectors = embed([exact, *(term[language] for terms in self.terms for term in terms)])
        starts = np.cumsum([0, *map(len, self.terms[:-1])])
        return np.maximum.reduceat(vectors[1:] @ vectors[0], starts)


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "dp" / "categories.toml").read_text("utf-8"))


@cache
def categories() -> dict[str, Category]:
    return {
        name: Category(
            {language: [row[language] for row in rows] for language in ("en", "zh")},
            [[term.split("/") for term in row["terms"].split(", ")] for row in rows],
        )
        for name, rows in _table().items()
        if name != "ignore"
    }


def longest(spans: Iterable[Span]) -> list[Span]:
    """In order, and of two that overlap the earlier or else the longer: "New York Times", not "New York"."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not kept or kept[-1].end <= span.start:
            kept.append(span)
    return kept


@cache
def _listed() -> tuple[Finder, dict[str, tuple[str, str]]]:
    names = {
        lower(spelling): names
        for attribute, names in MATCHED.items()
        for terms in categories()[attribute].terms
        for term in terms
        for spelling in term
    }
    return Finder([*names, *lower(_table()["ignore"]).split(", ")]), names


def find_listed(text: str) -> list[Span]:
    """Each region and mood that is on its list."""
    folded, (finder, names) = Folded(text), _listed()
    found = []
    for term, start, end in finder.find(lower(folded.text)):
        kind, finer = names.get(term, ("Preference", ""))
        found.append(folded.unfold(Span(start, end, kind, TYPES[kind], finer=finer)))
    return [span for span in longest(found) if span.finer]
