"""The numbers that have a mechanism: their public bands, and how a band is written."""

import tomllib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

from memveil.engine.paths import RESOURCES
from memveil.engine.settings.dp import Attribute

_OPEN_ENDS = {"en": ("under {}", "over {}"), "zh": ("{}以下", "{}以上")}


@dataclass(frozen=True)
class Measure:
    """resources/dp/numbers.toml explains the fields."""

    name: str
    attribute: Attribute
    type: str
    needs: str
    units: dict[str, float]
    edges: list[list[float]]
    en: str
    zh: str
    cue: str = ""
    bare: dict[str, float] | None = None

    def bands(self, exact: str) -> list[int]:
        return [bisect_right(edges, float(part)) for edges, part in zip(self.edges, exact.split("/"), strict=True)]

    def label(self, bands: Sequence[int], language: str, per_year: int = 1) -> str:
        unit, (under, over) = self.zh if language == "zh" else self.en, _OPEN_ENDS[language]
        parts = []
        for edges, band in zip(self.edges, bands, strict=True):
            ends = [f"{round(edge / per_year, 1 if per_year == 1 else None):,g}" for edge in edges]
            frame = under if band == 0 else over if band == len(edges) else "{}"
            parts.append(frame.format(unit.format("–".join(ends[max(band - 1, 0) : band + 1]))))
        return "/".join(parts)

    def labels(self) -> Iterator[str]:
        periods = map(int, table()["periods"]) if self.attribute is Attribute.INCOME else [1]
        every_band = product(*(range(len(edges) + 1) for edges in self.edges))
        return (self.label(*form) for form in product(every_band, _OPEN_ENDS, periods))


@cache
def table() -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "dp" / "numbers.toml").read_text("utf-8"))


@cache
def measures() -> dict[str, Measure]:
    return {
        name: Measure(name, **{**fields, "attribute": Attribute(fields["attribute"])})
        for name, fields in table()["measures"].items()
    }
