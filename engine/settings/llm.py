"""Settings for the second detector, a local language model."""

from pydantic import Field

from memveil.engine.settings.section import Section


class LlmSettings(Section):
    model_path: str | None = Field(None, description="A GGUF file to run in process.")
    base_url: str | None = Field(None, description="An OpenAI-compatible server to ask.")
    model: str | None = Field(None, description="The model's name on that server.")
    allow_remote: bool = Field(False, description="Consent to send raw text to a server that is not on this machine.")
    prompt_path: str | None = Field(None, description="A prompt file to use in place of MemVeil's own.")
