"""Settings for the localhost endpoint and its upstream providers."""

from pydantic import AnyHttpUrl, Field, ValidationError, field_validator

from memveil.engine.settings.section import Section


class EndpointSettings(Section):
    enabled: bool = Field(False, description="Run the endpoint inside the desktop app.")
    port: int = Field(8765, ge=0, le=65535, description="The loopback port.")
    openai_upstream: str | None = Field(None, description="The base_url of an OpenAI-compatible provider.")
    anthropic_upstream: str | None = Field(None, description="The base_url of an Anthropic-compatible provider.")
    instruct_model: bool = Field(False, description="Tell the model to keep placeholders as they are.")
    review_timeout_seconds: float = Field(120, gt=0, description="How long a request waits for review.")

    @field_validator("openai_upstream", "anthropic_upstream")
    @classmethod
    def _base_url(cls, text: str | None) -> str | None:
        if not text:
            return None
        try:
            url = AnyHttpUrl(text)
        except ValidationError:
            raise ValueError("give a URL that starts with http:// or https://") from None
        if url.username or url.password or url.query is not None or url.fragment is not None:
            # The settings are plaintext, so a key has no place in them.
            raise ValueError("give a URL with no user, password or query; keys go in `memveil provider set-key`")
        return str(url).rstrip("/")
