"""The cloud providers: where each one is, and the key that the person gave MemVeil for it."""

import re
from enum import StrEnum

from memveil.engine.errors import InputError, SettingsError
from memveil.engine.settings import Settings
from memveil.vault.vault import Vault


class NoUpstreamError(SettingsError):
    """There is no default provider: MemVeil talks only to those that the person set up."""


class Provider(StrEnum):
    """A protocol, spoken by its maker and by any compatible service."""

    OPENAI = "openai"
    ANTHROPIC = "anthropic"

    @property
    def setting(self) -> str:
        return f"endpoint.{self}_upstream"

    def upstream(self, settings: Settings) -> str:
        """What the provider's SDK calls base_url, without a slash at its end."""
        url = settings.endpoint.openai_upstream if self is Provider.OPENAI else settings.endpoint.anthropic_upstream
        if not url:
            raise NoUpstreamError(
                f"No {self} upstream is set. Set {self.setting}, or run `memveil serve --{self}-upstream URL`."
            )
        return url


class ProviderKeys:
    def __init__(self, vault: Vault) -> None:
        self._shelf = vault.shelf("provider_key")

    def get(self, provider: Provider) -> str | None:
        key: str | None = self._shelf.get(provider)
        return key

    def set(self, provider: Provider, key: str) -> None:
        if not re.fullmatch(r"[!-~]{1,8192}", key.strip()):
            raise InputError("A provider's key is one word of ASCII characters.")
        self._shelf.put({provider: key.strip()})

    def remove(self, provider: Provider) -> bool:
        return bool(self._shelf.delete([provider]))
