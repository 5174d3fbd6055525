"""What passes through the proxy besides the body."""

from collections.abc import Iterable
from urllib.parse import urlencode

import httpx2
from starlette.datastructures import Headers

from memveil.app.server.upstream import key_headers
from memveil.app.server.vocabulary import ID
from memveil.engine.clients import TOKEN
from memveil.engine.errors import InputError
from memveil.engine.providers import Provider

# Any other header could hold a private value, or steer a gateway to another provider.
_OPTIONS = ("accept", "user-agent", "anthropic-version", "anthropic-beta", "openai-beta", "x-app", "idempotency-key")
_CREDENTIALS = ("authorization", "x-api-key", "api-key")
_ACCOUNT = ("openai-organization", "openai-project", "anthropic-workspace-id")
_QUERY = {"beta", "limit", "after_id", "before_id", "api-version"}
# They describe the upstream's connection, or would let it speak for this address.
_NOT_RETURNED = (
    *("connection", "keep-alive", "transfer-encoding", "content-length", "content-encoding", "trailer", "upgrade"),
    *("date", "server", "set-cookie", "alt-svc", "location", "strict-transport-security", "access-control-", "proxy-"),
)


def _taken(headers: Headers, names: Iterable[str]) -> dict[str, str]:
    values = {name: ",".join(headers.getlist(name)) for name in names}
    return {name: value for name, value in values.items() if value and value.isascii() and not TOKEN.search(value)}


def for_upstream(headers: Headers, provider: Provider, stored_key: str | None) -> dict[str, str]:
    """The caller's own credentials if it sent its token apart from them, and else the stored key."""
    own = _taken(headers, _CREDENTIALS) if headers.get("x-memveil-token") else {}
    if own or not stored_key:
        own |= _taken(headers, _ACCOUNT)
        stored_key = None
    return key_headers(provider, stored_key) | _taken(headers, _OPTIONS) | own


def query_for_upstream(query: Iterable[tuple[str, str]]) -> str:
    pairs = list(query)
    if not all(name in _QUERY and ID.fullmatch(value) and not TOKEN.search(value) for name, value in pairs):
        raise InputError(f"A query cannot be masked, so it may hold only these options: {', '.join(sorted(_QUERY))}.")
    return f"?{urlencode(pairs)}" if pairs else ""


def for_caller(response: httpx2.Response) -> list[tuple[bytes, bytes]]:
    pairs = ((name.lower(), value) for name, value in response.headers.raw)
    return [(name, value) for name, value in pairs if not name.decode("latin-1").startswith(_NOT_RETURNED)]
