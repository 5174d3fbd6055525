"""What gets masked, and how: plain data."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from memveil.engine.errors import InputError
from memveil.engine.spans import Span, clear_of, merge
from memveil.engine.taxonomy import Level

DEFAULT_LEVELS = (Level.PL2, Level.PL3, Level.PL4)


class Mode(StrEnum):
    TYPE_SPECIFIC = "type_specific"
    GENERIC = "generic"
    COMPLETE = "complete"

    @classmethod
    def parse(cls, name: object) -> "Mode":
        try:
            return cls(str(name))
        except ValueError:
            raise InputError(f"Unknown mode {str(name)[:20]!r}: use type_specific, generic or complete.") from None


class Retention(StrEnum):
    """What becomes of credentials."""

    MEMORY = "memory"
    KEEP = "keep"
    BLOCK = "block"


class Sensitivity(StrEnum):
    """How readily the tagger flags."""

    LOW = "low"
    NORMAL = "normal"
    HIGH = "high"


def parse_levels(levels: str | Iterable[object]) -> frozenset[Level]:
    """Levels from a list, or as people type them: "PL3,PL4"."""
    if isinstance(levels, str):
        levels = levels.replace("，", " ").replace(",", " ").split()
    return frozenset(map(Level.parse, levels))


@dataclass(frozen=True)
class Policy:
    levels: frozenset[Level] = frozenset(DEFAULT_LEVELS)
    mode: Mode = Mode.TYPE_SPECIFIC
    credentials: Retention = Retention.MEMORY
    exceptions: Mapping[str, bool] = field(default_factory=dict)  # by type: masked or not, whatever its level

    def masks(self, span: Span) -> bool:
        return span.always or self.exceptions.get(span.type, span.level in self.levels)

    def view(self, found: Iterable[Span]) -> list[Span]:
        """Merged spans to show: all that is masked, and around it what is only shown.

        Choosing comes before merging. Else an email inside a span whose level is off would get out.
        """
        found = list(found)
        masked = merge(span for span in found if self.masks(span))
        let_out = [span for span in found if not self.masks(span)]
        # A credential inside a masked span is not let out, and must not be stored as part of that span.
        apart = set(clear_of(let_out, masked))
        masked = merge([*masked, *(replace(s, always=True) for s in let_out if s.credential and s not in apart)])
        return sorted(masked + merge(clear_of(let_out, masked)), key=lambda span: span.start)
