"""Settings for the desktop app."""

from typing import Literal

from pydantic import Field

from memveil.engine.settings.section import Section


class WindowSettings(Section):
    theme: Literal["system", "light", "dark"] = Field("system", description="system, light or dark.")
    language: Literal["system", "en", "zh"] = Field("system", description="system, en or zh.")
    clipboard_seconds: float = Field(60, gt=0, description="How long real values stay on the clipboard.")
    chat_provider: Literal["openai", "anthropic"] = Field("openai", description="The upstream that the chat uses.")
    chat_model: str = Field("", description="The model that the chat asks for.")
