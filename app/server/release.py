"""The steps that every text takes on its way out: detect, review, commit and grant."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from memveil.app.server.auth import Caller
from memveil.engine.clients import TOKEN
from memveil.engine.engine import Engine
from memveil.engine.errors import CancelledError
from memveil.engine.masking import Masked
from memveil.engine.policy import Policy, Retention
from memveil.engine.spans import Span, merge
from memveil.engine.taxonomy import Level
from memveil.engine.words import other_mentions, with_every_mention

Find = Callable[[str], list[Span]]


@contextmanager
def detection(engine: Engine) -> Iterator[Find]:
    """The engine's `find` for a worker thread. It gives up once the block is left, as when the caller hangs up."""
    left = threading.Event()

    def progress(_: float) -> None:
        if left.is_set():
            raise CancelledError

    try:
        yield partial(engine.find, progress=progress)
    finally:
        left.set()


def client_tokens(text: str) -> list[Span]:
    """An agent may read its own token out of a file. No level's toggle lets that out."""
    return [Span(*match.span(), "Token", Level.PL4, always=True) for match in TOKEN.finditer(text)]


def spread(text: str, found: Sequence[Span], policy: Policy) -> list[Span]:
    """The spans to propose: what was found, and every other mention of what is masked."""
    masked = with_every_mention(text, filter(policy.masks, found))
    return policy.view([*masked, *(span for span in found if not policy.masks(span))])


def commit(caller: Caller, policy: Policy, text: str, proposed: Sequence[Span], decided: list[Span] | None) -> Masked:
    """Mask what the person decided on or, with no review, what the policy takes of the proposal."""
    engine, client = caller.engine, caller.client
    chosen = [span for span in proposed if policy.masks(span)]
    rejected = set()
    if decided is not None:
        rejected = {span.of(text) for span in chosen}  # the engine spares those that are masked after all
        chosen = decided
    elif policy.credentials is Retention.BLOCK:  # which refuses a credential even where its level is off
        chosen += [span for span in proposed if span.credential]
    with engine.vault.transaction(write=True):
        masked = engine.commit(text, chosen, policy, client.scope, client=client.name, rejected=rejected)
        caller.clients.grant(client, {each.placeholder for each in masked.replacements})
    return masked


def with_additions_spread(text: str, proposed: Sequence[Span], decided: list[Span]) -> list[Span]:
    """What the person added in one place is masked in all. What they let out stays out."""
    offered = {span.of(text) for span in proposed}
    return merge([*decided, *other_mentions(text, (span for span in decided if span.of(text) not in offered))])
