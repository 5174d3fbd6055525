"""Talking to a provider. Nothing comes here that has not been masked."""

from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from functools import cache, lru_cache
from ssl import SSLContext

import httpx2

from memveil.app.server.errors import EndpointError
from memveil.engine.providers import Provider

_TIMEOUT = httpx2.Timeout(1800, connect=20)  # a model may think for a long time before its first byte
_ANTHROPIC_VERSION = "2023-06-01"
_parsed = lru_cache(32)(httpx2.URL)


def key_headers(provider: Provider, key: str | None) -> dict[str, str]:
    """With no key there are no credentials, which suits a server such as Ollama."""
    bearer = {"authorization": f"Bearer {key}"} if key else {}
    if provider is Provider.OPENAI:
        return bearer
    # Anthropic's SDKs have sent the key in either header, so a compatible server may know only one of them.
    return {"anthropic-version": _ANTHROPIC_VERSION} | bearer | ({"x-api-key": key} if key else {})


@cache
def _certificates() -> SSLContext:
    return httpx2.create_ssl_context()


def connections() -> httpx2.AsyncClient:
    """It obeys HTTPS_PROXY and its kin, except towards this machine."""
    limits = httpx2.Limits(max_connections=None, max_keepalive_connections=8, keepalive_expiry=30)
    direct = dict.fromkeys(("all://localhost", "all://127.0.0.1", "all://[::1]"))
    return httpx2.AsyncClient(verify=_certificates(), timeout=_TIMEOUT, limits=limits, mounts=direct)


@contextmanager
def explaining_failures() -> Iterator[None]:
    try:
        yield
    except httpx2.TimeoutException:
        raise EndpointError(504, "upstream_timeout", "The upstream did not answer in time.") from None
    except httpx2.HTTPError as error:
        message = f"The connection to the upstream failed ({type(error).__name__}). Check its URL, and the network."
        raise EndpointError(502, "upstream_failed", message) from None


@asynccontextmanager
async def exchange(
    http: httpx2.AsyncClient, url: str, headers: Mapping[str, str], body: bytes | None
) -> AsyncIterator[httpx2.Response]:
    """POST the body, or GET without one. Leaving the block hangs up on a reply that is still coming."""
    if body is not None:
        headers = {**headers, "content-type": "application/json"}
    # Built apart from the client, whose cookie jar all callers would share.
    request = httpx2.Request("GET" if body is None else "POST", _parsed(url), headers=headers, content=body)
    with explaining_failures():
        response = await http.send(request, stream=True)
        try:
            if response.is_redirect:  # a caller that followed it would send its text there unmasked
                raise EndpointError(502, "upstream_failed", "The upstream answered with a redirect. Check its URL.")
            yield response
        finally:
            await response.aclose()
