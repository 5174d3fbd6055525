"""MemVeil's own API. Offsets are Unicode code points."""

import asyncio
from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from memveil.app.server import bodies, release
from memveil.app.server.auth import Authenticated
from memveil.app.server.review import Proposal
from memveil.engine.detect.pipeline import check_text
from memveil.engine.policy import Mode, Policy
from memveil.engine.spans import Span
from memveil.engine.taxonomy import Level

router = APIRouter()


class Text(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelled option must not pass for one that was obeyed

    text: str


class TextToMask(Text):
    levels: list[Level] | None = Field(None, description="The levels to mask. The default is the client's own.")
    mode: Mode | None = None


class Health(BaseModel):
    status: Literal["ok", "locked"]


class FoundSpan(BaseModel):
    start: int
    end: int
    type: str
    level: Level
    confidence: float


class MaskedSpan(FoundSpan):
    placeholder: str


class Detected(BaseModel):
    spans: list[FoundSpan]


class MaskedText(BaseModel):
    text: str
    spans: list[MaskedSpan] = Field(description="What was replaced, by its offsets in the original text.")


class UnmaskedText(BaseModel):
    text: str
    unknown: list[str] = Field(description="Placeholders left as they were: unknown, expired or not this client's.")


def _json(**body: object) -> Response:
    return Response(bodies.encode(body), media_type="application/json")


@router.get("/health")
async def health(request: Request) -> Health:
    """Whether the endpoint can work. It needs no token."""
    return Health(status="locked" if request.app.state.engine.vault.locked else "ok")


@router.post("/v1/detect", response_model=Detected)
async def detect(body: Text, caller: Authenticated) -> Response:
    """What the detectors find, at every level. It tells nothing of the vault's values or term lists."""
    with release.detection(caller.engine) as find:
        spans = await asyncio.to_thread(lambda: Policy().view(find(body.text)))
    return _json(spans=[span.as_json() for span in spans])


@router.post("/v1/mask", response_model=MaskedText)
async def mask(body: TextToMask, caller: Authenticated) -> Response:
    """Replace private details with placeholders, which this client may then have restored."""
    check_text(body.text)
    text, scope = body.text, caller.client.scope
    policy = caller.client.policy(caller.policy, None if body.levels is None else frozenset(body.levels), body.mode)

    def propose(find: release.Find) -> list[Span]:
        spans = caller.engine.propose(text, policy, scope, find=find) + release.client_tokens(text)
        return release.spread(text, spans, policy)

    with release.detection(caller.engine) as find:
        proposed = await asyncio.to_thread(propose, find)
    decision = await caller.review([Proposal(text, tuple(proposed))], policy, scope)
    decided = None if decision is None else release.with_additions_spread(text, proposed, decision[0])
    masked = await asyncio.to_thread(release.commit, caller, policy, text, proposed, decided)
    return _json(text=masked.text, spans=[each.as_json() for each in masked.replacements])


@router.post("/v1/unmask", response_model=UnmaskedText)
def unmask(body: Text, caller: Authenticated) -> Response:
    """Restore the placeholders that MemVeil put in place of a value for this client."""
    check_text(body.text)
    restored = caller.engine.restore(body.text, caller.clients.resolver(caller.client), client=caller.client.name)
    return _json(text=restored.text, unknown=restored.unknown)
