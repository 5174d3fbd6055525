"""The masking proxy. A route that is not listed here is refused, never forwarded."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx2
from fastapi import APIRouter, Request, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from memveil.app.server import bodies, headers, release, upstream
from memveil.app.server.auth import Authenticated, Caller, authenticate, token_of
from memveil.app.server.errors import error_body, explain
from memveil.app.server.inbound import Inbound
from memveil.app.server.instruction import instruct
from memveil.app.server.outbound import Outbound
from memveil.app.server.review import Decision, Proposal
from memveil.app.server.streams.completions import CompletionStream
from memveil.app.server.streams.messages import MessageStream
from memveil.app.server.streams.responses import ResponseStream
from memveil.app.server.streams.stream import Stream
from memveil.app.server.vocabulary import MODEL_ID
from memveil.engine.clients import TOKEN
from memveil.engine.errors import InputError
from memveil.engine.providers import Provider, ProviderKeys
from memveil.engine.replay import Replay


@dataclass(frozen=True)
class _Route:
    provider: Provider
    path: str  # after the upstream's base_url
    system: str | None = None  # the field that holds the system prompt
    stream: type[Stream] | None = None  # None where the reply holds no text


_MOUNTS = {Provider.OPENAI: "/openai/v1", Provider.ANTHROPIC: "/anthropic"}
_MODEL_LISTS = {Provider.OPENAI: "/models", Provider.ANTHROPIC: "/v1/models"}
_ROUTES = [
    _Route(Provider.OPENAI, "/chat/completions", "messages", CompletionStream),
    _Route(Provider.OPENAI, "/responses", "instructions", ResponseStream),
    _Route(Provider.OPENAI, "/responses/compact", "instructions", ResponseStream),
    _Route(Provider.OPENAI, "/responses/input_tokens", "instructions"),
    _Route(Provider.OPENAI, "/embeddings"),
    _Route(Provider.ANTHROPIC, "/v1/messages", "system", MessageStream),
    _Route(Provider.ANTHROPIC, "/v1/messages/count_tokens", "system"),
]


def _check_shape(route: _Route, body: dict[str, Any]) -> None:
    if route.system in ("messages", "system"):
        messages = body.get("messages")
        if not isinstance(messages, list) or not all(isinstance(message, dict) for message in messages):
            raise InputError('"messages" must be a list of objects.')
    if route.path == "/embeddings":
        texts = body.get("input")
        if not isinstance(texts, str | list):
            raise InputError('"input" must be a string or a list of strings.')
        if isinstance(texts, list) and not all(isinstance(text, str) for text in texts):
            raise InputError(
                "Token ids cannot be masked: send text. In LangChain, set check_embedding_ctx_length=False."
            )


def _target(request: Request, caller: Caller, provider: Provider, base: str, path: str) -> tuple[str, dict[str, str]]:
    url = base + path + headers.query_for_upstream(request.query_params.multi_items())
    return url, headers.for_upstream(request.headers, provider, ProviderKeys(caller.engine.vault).get(provider))


def _reply(response: httpx2.Response, content: bytes) -> Response:
    reply = Response(content, response.status_code)
    reply.raw_headers += headers.for_caller(response)
    return reply


class _Relay(Response):
    """One exchange with the upstream. It all happens while responding, so a caller that hangs up cancels it."""

    def __init__(self, route: _Route, request: Request, token: str | None) -> None:
        super().__init__()
        self._route, self._request, self._token = route, request, token

    def _prepare(self, content: bytes, find: release.Find) -> bytes | list[Proposal]:
        """The masked body, or what the person must review first. It is one step, as each trip to a thread is slow."""
        self._caller = authenticate(self._request, self._token)
        route, caller = self._route, self._caller
        self._body = bodies.parse_request(content)
        _check_shape(route, self._body)
        self._settings = caller.engine.settings
        base = route.provider.upstream(self._settings)
        with caller.engine.vault.transaction():
            self._url, self._sent_headers = _target(self._request, caller, route.provider, base, route.path)
            replay = Replay(caller.engine, self._request.app.state.replays, caller.client, base, caller.policy)
        self._outbound = Outbound(caller, replay, self._body)
        self._inbound = Inbound(caller, replay, self._outbound.revived)
        proposals = self._outbound.propose(find)
        return proposals if caller.needs_review(proposals) else self._masked(None)

    def _masked(self, decision: Decision | None) -> bytes:
        self._outbound.mask(decision)
        if self._route.system and self._settings.endpoint.instruct_model:
            instruct(self._body, self._route.system)
        content = bodies.encode(self._body)
        if self._caller.token.encode() in content:
            raise InputError("The request holds its own client token where it cannot be masked. Nothing was sent.")
        return content

    def _restored(self, content: bytes) -> bytes:
        if (body := bodies.parse_reply(content)) is None:
            return content
        self._inbound.restore(body)
        return bodies.encode(body)

    async def _outgoing(self) -> bytes:
        with release.detection(self._request.app.state.engine) as find:
            prepared = await asyncio.to_thread(self._prepare, await self._request.body(), find)
        if isinstance(prepared, bytes):
            return prepared
        decision = await self._caller.review(prepared, self._caller.policy, self._caller.client.scope)
        return await asyncio.to_thread(self._masked, decision)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        content = await self._outgoing()
        try:
            async with upstream.exchange(self._request.state.http, self._url, self._sent_headers, content) as response:
                self._outbound.arrived()
                stream = self._route.stream if response.is_success else None
                kind = response.headers.get("content-type", "")
                if stream and ("event-stream" in kind or (self._body.get("stream") and "json" not in kind)):
                    await self._relay(stream(self._inbound), response, send)
                    return
                content = await response.aread()
            if stream:
                content = await asyncio.to_thread(self._restored, content)
            await _reply(response, content)(scope, receive, send)
        finally:
            asyncio.get_running_loop().run_in_executor(None, self._inbound.close)

    async def _relay(self, stream: Stream, response: httpx2.Response, send: Send) -> None:
        await send(
            {"type": "http.response.start", "status": response.status_code, "headers": headers.for_caller(response)}
        )
        try:
            with upstream.explaining_failures():
                async for chunk in response.aiter_bytes():
                    if restored := await asyncio.to_thread(stream.feed, chunk):
                        await send({"type": "http.response.body", "body": restored, "more_body": True})
            last = await asyncio.to_thread(stream.finish)
        except Exception as error:  # the status has gone out, so an event must tell of it
            last = stream.failure(error_body(self._request.url.path, explain(error)))
        await send({"type": "http.response.body", "body": last})


def _relaying(route: _Route) -> Callable[..., Awaitable[Response]]:
    async def relay(request: Request) -> Response:
        return _Relay(route, request, await token_of(request))

    return relay


def _listing(provider: Provider) -> Callable[..., Awaitable[Response]]:
    async def models(request: Request, caller: Authenticated) -> Response:
        path = _MODEL_LISTS[provider]
        if name := request.path_params.get("name"):
            if not MODEL_ID.fullmatch(name) or TOKEN.search(name):
                raise InputError("That is not a model's name.")
            path += f"/{quote(name, safe='/:')}"
        base = provider.upstream(caller.engine.settings)
        url, sent = await asyncio.to_thread(_target, request, caller, provider, base, path)
        async with upstream.exchange(request.state.http, url, sent, None) as response:
            return _reply(response, await response.aread())

    return models


# Plain routes, as FastAPI's own would add to each request and have nothing to validate.
relays = [Route(_MOUNTS[route.provider] + route.path, _relaying(route), methods=["POST"]) for route in _ROUTES]
router = APIRouter(include_in_schema=False)  # the providers describe their own APIs
for _provider, _path in _MODEL_LISTS.items():
    for _tail in ("", "/{name:path}"):
        router.add_api_route(_MOUNTS[_provider] + _path + _tail, _listing(_provider))
