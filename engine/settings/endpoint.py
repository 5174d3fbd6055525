"""Settings for the localhost endpoint and its upstream providers."""

from pydantic import Field

from memveil.engine.settings.section import Section


class EndpointSettings(Section):
    enabled: bool = Field(False, description="Run the endpoint inside the desktop app.")
    port: int = Field(8765, ge=0, le=65535, description="The loopback port.")
    openai_upstream: str | None = Field(None, description="The base_url of an OpenAI-compatible provider.")
    anthropic_upstream: str | None = Field(None, description="The base_url of an Anthropic-compatible provider.")
    instruct_model: bool = Field(False, description="Tell the model to keep placeholders as they are.")
    review_timeout_seconds: float = Field(120, gt=0, description="How long a request waits for review.")
