"""Refusals as HTTP: one shape for our own API, and each provider's shape on its routes."""

from pydantic import BaseModel
from starlette.responses import JSONResponse

from memveil.engine.errors import BlockedError, CancelledError, DetectorError, InputError
from memveil.engine.providers import NoUpstreamError
from memveil.vault.errors import LockedError, MemVeilError


class EndpointError(MemVeilError):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


class Problem(BaseModel):
    code: str
    message: str


class ErrorBody(BaseModel):
    error: Problem


_KINDS = [
    (InputError, 400, "invalid_request"),
    (BlockedError, 403, "blocked"),
    (LockedError, 423, "vault_locked"),
    (CancelledError, 499, "cancelled"),
    (DetectorError, 500, "detector_failed"),
    (NoUpstreamError, 503, "no_upstream"),
    (MemVeilError, 500, "unavailable"),
]
_PROVIDER_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
}
_WORTH_RETRYING = {429, 502, 504}


def explain(error: Exception) -> EndpointError:
    if isinstance(error, EndpointError):
        return error
    for kind, status, code in _KINDS:
        if isinstance(error, kind):
            return EndpointError(status, code, str(error))
    # Another library's message may quote the request.
    return EndpointError(500, "internal", f"The request failed inside MemVeil ({type(error).__name__}).")


def error_body(path: str, error: EndpointError) -> dict[str, object]:
    kind = _PROVIDER_TYPES.get(error.status, "api_error" if error.status >= 500 else "invalid_request_error")
    for_sdk = {"type": kind, "code": error.code, "message": f"MemVeil: {error}"}
    if path.startswith("/openai/"):
        return {"error": {**for_sdk, "param": None}}
    if path.startswith("/anthropic/"):
        return {"type": "error", "error": for_sdk}
    return ErrorBody(error=Problem(code=error.code, message=str(error))).model_dump()


def error_response(path: str, cause: Exception) -> JSONResponse:
    error = explain(cause)
    headers = {"x-should-retry": str(error.status in _WORTH_RETRYING).lower()}  # both SDKs obey it
    if error.status == 401:
        headers["www-authenticate"] = "Bearer"
    return JSONResponse(error_body(path, error), error.status, headers)
