"""`provider`: the keys that the endpoint and the window's chat add to requests."""

import sys

from memveil.app.cli.terminal import ask_secret, group, opened, write
from memveil.engine.errors import InputError
from memveil.engine.providers import NoUpstreamError, Provider, ProviderKeys

app = group("provider", "The providers' keys, kept encrypted in the vault.\n\nExample: memveil provider set-key openai")


@app.command("set-key")
def set_key(provider: Provider) -> None:
    """Store a key, from a prompt or standard input: an argument would stay in the shell's history.

    Example: memveil provider set-key openai
    """
    key = ask_secret(f"Key for {provider}") if sys.stdin.isatty() else sys.stdin.buffer.read().decode("latin-1")
    with opened() as engine:
        ProviderKeys(engine.vault).set(provider, key)


@app.command("remove-key")
def remove_key(provider: Provider) -> None:
    """Forget a key. Requests then go without one, unless the client brings its own."""
    with opened() as engine:
        if not ProviderKeys(engine.vault).remove(provider):
            raise InputError(f"No key is stored for {provider}.")


@app.command("list")
def list_() -> None:
    """Print each provider's upstream, and whether a key is stored."""
    with opened() as engine:
        for provider in Provider:
            try:
                upstream = provider.upstream(engine.settings)
            except NoUpstreamError:
                upstream = f"no upstream ({provider.setting})"
            write(f"{provider}\t{upstream}\t{'key stored' if ProviderKeys(engine.vault).get(provider) else 'no key'}\n")
