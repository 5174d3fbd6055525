"""Settings for masking and for the vault."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator

from memveil.engine.policy import DEFAULT_LEVELS, Mode, Policy, Retention, Sensitivity, parse_levels
from memveil.engine.settings.section import Section
from memveil.engine.taxonomy import TYPES, Level


class PrivacySettings(Section):
    mask_levels: tuple[Level, ...] = Field(DEFAULT_LEVELS, description="The levels that are masked.")
    mode: Mode = Field(Mode.TYPE_SPECIFIC, description="type_specific, generic or complete.")
    credentials: Retention = Field(Retention.MEMORY, description="memory, keep (stored encrypted) or block.")
    sensitivity: Sensitivity = Field(Sensitivity.NORMAL, description="low, normal or high.")
    exceptions: dict[str, bool] = Field({}, description="Types that are masked (true) or not, whatever their level.")
    db_path: Path | None = Field(None, description="The vault file. A relative path starts at the settings' folder.")

    @field_validator("mask_levels", mode="before")
    @classmethod
    def _levels(cls, levels: object) -> object:
        return sorted(parse_levels(levels)) if isinstance(levels, str | list | tuple) else levels

    @field_validator("exceptions")
    @classmethod
    def _types(cls, exceptions: dict[str, bool]) -> dict[str, bool]:
        spelling = {name.lower(): name for name in TYPES}
        if unknown := [name for name in exceptions if name.lower() not in spelling]:
            raise ValueError(f"unknown type {unknown[0]!r}")
        return {spelling[name.lower()]: masked for name, masked in exceptions.items()}

    @field_validator("db_path")
    @classmethod
    def _usable(cls, path: Path | None) -> Path | None:
        try:
            if path:
                path.expanduser().resolve()
        except RuntimeError:
            raise ValueError("there is no such home folder") from None
        return path

    def policy(self) -> Policy:
        return Policy(frozenset(self.mask_levels), self.mode, self.credentials, self.exceptions)


class VaultSettings(Section):
    auto_lock_minutes: float = Field(0, ge=0, description="Lock after this long without use; 0 is never.")
    retention_days: dict[Level, Annotated[float, Field(gt=0)]] = Field(
        {}, description="By level: delete entries that have gone unused for this long."
    )
