"""`serve`: the endpoint without the window."""

import signal
import sys
import time
from contextlib import suppress
from typing import Annotated

import typer

from memveil.app.cli.model_options import AllowRemoteLlm, LlmModel, LlmUrl, ModelFile, llm_overrides
from memveil.app.cli.terminal import note, opened
from memveil.engine.clients import Clients, ReviewRule
from memveil.engine.engine import Engine
from memveil.vault.errors import MemVeilError

app = typer.Typer(rich_markup_mode=None)

_HOUSEKEEPING_SECONDS = 60

Upstream = Annotated[str | None, typer.Option(metavar="URL", help="What that provider's SDK calls base_url.")]


@app.command()
def serve(
    port: Annotated[int | None, typer.Option(help="The default is endpoint.port; 0 takes a free one.")] = None,
    openai_upstream: Upstream = None,
    anthropic_upstream: Upstream = None,
    model: ModelFile = None,
    llm_url: LlmUrl = None,
    llm_model: LlmModel = None,
    allow_remote_llm: AllowRemoteLlm = False,
) -> None:
    """Run the masking proxy and the API on this machine, until Ctrl-C.

    Example: memveil serve --openai-upstream http://localhost:11434/v1
    """
    from memveil.app.server.running import Endpoint  # `memveil --help` does not wait for FastAPI

    flags = {"port": port, "openai_upstream": openai_upstream, "anthropic_upstream": anthropic_upstream}
    overrides = {f"endpoint.{name}": value for name, value in flags.items() if value is not None}
    with opened({**overrides, **llm_overrides(model, llm_url, llm_model, allow_remote_llm)}) as engine:
        engine.find("", thorough=False)  # the first request does not wait for the model, and a damaged one shows now
        endpoint = Endpoint(engine)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        try:
            with suppress(KeyboardInterrupt):
                url = endpoint.start()
                note(f"Listening on {url}")
                note(f"The base URLs are {url}/openai/v1 and {url}/anthropic")
                _note_clients(engine)
                _keep_house(engine)
        finally:
            endpoint.stop()


def _note_clients(engine: Engine) -> None:
    clients = Clients(engine.vault).all()
    if not clients:
        note("There is no client yet. Make one with `memveil client add NAME`.")
    if names := [client.name for client in clients if client.review is not ReviewRule.NEVER]:
        note(f"Review needs the window, so requests that need one are refused: {', '.join(names)}.")


def _keep_house(engine: Engine) -> None:
    while True:
        time.sleep(_HOUSEKEEPING_SECONDS)
        was_locked = engine.vault.locked
        try:
            engine.housekeep()
        except MemVeilError as error:
            note(str(error))
        if engine.vault.locked and not was_locked:
            note("The vault has locked itself (vault.auto_lock_minutes). Start `memveil serve` again to unlock it.")
