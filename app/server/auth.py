"""Who is calling. A route takes an `Authenticated` parameter, or calls `token_of` and `authenticate` itself."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import APIKeyHeader, HTTPAuthorizationCredentials, HTTPBearer

from memveil.app.server.errors import EndpointError
from memveil.app.server.review import Decision, Proposal, ReviewQueue
from memveil.engine.clients import TOKEN, Client, Clients
from memveil.engine.engine import Engine
from memveil.engine.policy import Policy

_OWN_HEADER = APIKeyHeader(name="X-MemVeil-Token", scheme_name="MemVeilToken", auto_error=False)
_BEARER = HTTPBearer(scheme_name="Bearer", auto_error=False)
_API_KEY = APIKeyHeader(name="X-Api-Key", scheme_name="ApiKey", auto_error=False)


@dataclass(frozen=True)
class Caller:
    engine: Engine
    clients: Clients
    reviews: ReviewQueue
    client: Client
    policy: Policy  # the settings', with the client's levels
    token: str = field(repr=False)

    def needs_review(self, texts: Sequence[Proposal]) -> bool:
        return any(self.client.review.asks_about(text.spans) for text in texts)

    async def review(self, texts: Sequence[Proposal], policy: Policy, scope: str) -> Decision | None:
        """The person's decision, or None where the client's rule asks for none. A refusal raises."""
        if not self.needs_review(texts):
            return None
        seconds = self.engine.settings.endpoint.review_timeout_seconds
        decision = await self.reviews.ask(self.client.name, scope, policy, texts, seconds)
        await asyncio.to_thread(_client, self.clients, self.token)  # it may have been revoked while it waited
        return decision


def _client(clients: Clients, token: str | None) -> Client:
    if not token or not (client := clients.authenticate(token)):
        raise EndpointError(
            401,
            "invalid_token",
            "The client token is missing, wrong or revoked. Make one with `memveil client add NAME`, "
            "and send it as the API key or in X-MemVeil-Token.",
        )
    return client


async def _token(
    own: Annotated[str | None, Depends(_OWN_HEADER)],
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)],
    api_key: Annotated[str | None, Depends(_API_KEY)],
) -> str | None:
    # Anthropic's SDK may send both kinds of key, one of them from the environment.
    keys = [key for key in (bearer.credentials if bearer else None, api_key) if key]
    return own or next(filter(TOKEN.fullmatch, keys), None)


async def token_of(request: Request) -> str | None:
    return await _token(await _OWN_HEADER(request), await _BEARER(request), await _API_KEY(request))


def authenticate(request: Request, token: Annotated[str | None, Depends(_token)]) -> Caller:
    engine: Engine = request.app.state.engine
    clients = Clients(engine.vault)
    client = _client(clients, token)
    return Caller(engine, clients, request.app.state.reviews, client, client.policy(engine.policy), token or "")


Authenticated = Annotated[Caller, Depends(authenticate)]
