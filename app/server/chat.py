"""The window's own conversation with a provider."""

import asyncio
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from memveil.app.server import upstream
from memveil.app.server.bodies import encode, parse_reply
from memveil.app.server.errors import EndpointError
from memveil.app.server.instruction import instruct
from memveil.app.server.sse import EventReader
from memveil.engine.engine import Engine
from memveil.engine.errors import CancelledError, InputError
from memveil.engine.providers import Provider, ProviderKeys

_MAX_TOKENS = 4096  # Anthropic wants a limit, and all its models take this one
_POLL_SECONDS = 0.05


def stream_chat(
    engine: Engine,
    provider: Provider,
    model: str,
    messages: Sequence[Mapping[str, str]],
    on_text: Callable[[str], None],
    cancel: threading.Event,
) -> None:
    """Send masked messages, each a role and a content, and block while the masked reply goes to `on_text`.

    Setting `cancel` hangs up and raises CancelledError. Any other failure is a MemVeilError too.
    """
    settings = engine.settings
    path = "/chat/completions" if provider is Provider.OPENAI else "/v1/messages"
    url = provider.upstream(settings) + path
    if not model:
        raise InputError("No model is chosen. Set window.chat_model.")
    body: dict[str, Any] = {"model": model, "messages": [dict(message) for message in messages], "stream": True}
    if provider is Provider.ANTHROPIC:
        body["max_tokens"] = _MAX_TOKENS
    if settings.endpoint.instruct_model:
        instruct(body, "messages" if provider is Provider.OPENAI else "system")
    headers = upstream.key_headers(provider, ProviderKeys(engine.vault).get(provider))

    async def until_cancelled() -> None:
        reading = asyncio.create_task(_read(url, headers, encode(body), on_text))
        while not cancel.is_set():
            if (await asyncio.wait([reading], timeout=_POLL_SECONDS))[0]:
                return reading.result()
        raise CancelledError  # asyncio.run cancels the reading

    asyncio.run(until_cancelled())


async def _read(url: str, headers: Mapping[str, str], body: bytes, on_text: Callable[[str], None]) -> None:
    async with upstream.connections() as http, upstream.exchange(http, url, headers, body) as response:
        if not response.is_success:
            raise _failure(f"answered {response.status_code}", parse_reply(await response.aread()))
        reader, ended = EventReader(), False
        async for chunk in response.aiter_bytes():
            for event in reader.feed(chunk):
                data = parse_reply(event.data or "")
                match data:
                    case {"error": error} if error:
                        raise _failure("broke off", data)
                    case {"choices": [{"delta": {"content": str(text)}}]} | {"delta": {"text": str(text)}} if text:
                        on_text(text)
                match data:
                    case {"choices": [{"finish_reason": str()}]} | {"type": "message_stop"}:
                        ended = True
                ended |= event.data == "[DONE]"
        if not ended:
            raise _failure("did not finish its reply", None)


def _failure(what: str, body: object) -> EndpointError:
    match body:
        case {"error": {"message": str(message)}} | {"error": str(message)}:
            what += f": {' '.join(message.split())[:300].rstrip('.')}"
    return EndpointError(502, "upstream_failed", f"The provider {what}.")
