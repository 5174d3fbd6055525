"""Requests that wait for the person. No Qt here: the window attaches a listener."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, InvalidStateError
from dataclasses import dataclass, field

from memveil.app.server import limits
from memveil.app.server.errors import EndpointError
from memveil.engine.errors import InputError
from memveil.engine.policy import Policy
from memveil.engine.spans import Span

Decision = list[list[Span]]  # for each text, the spans to mask


@dataclass(frozen=True)
class Proposal:
    """A text that has not been sent before. `policy.masks(span)` says which of its spans start out masked."""

    text: str = field(repr=False)
    spans: tuple[Span, ...]


@dataclass(frozen=True, eq=False)
class Pending:
    """One waiting request. Any thread may answer it; the first answer counts, and a later one returns False."""

    client: str
    scope: str
    policy: Policy
    texts: tuple[Proposal, ...]
    deadline: float  # by time.monotonic()
    answer: Future[Decision | Exception] = field(default_factory=Future, repr=False)

    def approve(self, spans: Sequence[Iterable[Span]]) -> bool:
        """Send the request with exactly these spans masked: one list for each text, in order."""
        decision = [list(chosen) for chosen in spans]
        if len(decision) != len(self.texts):
            raise InputError("A review is answered with one list of spans for each text.")
        for proposal, chosen in zip(self.texts, decision, strict=True):
            if not all(0 <= span.start < span.end <= len(proposal.text) for span in chosen):
                raise InputError("A span lies outside its text.")
        return self.settle(decision)

    def deny(self) -> bool:
        return self.settle(EndpointError(403, "review_denied", "The person denied this request. Nothing was sent."))

    def settle(self, outcome: Decision | Exception) -> bool:
        try:
            self.answer.set_result(outcome)
        except InvalidStateError:
            return False
        return True


def _no_window() -> EndpointError:
    return EndpointError(
        403,
        "review_unavailable",
        "This client's requests need review, and no MemVeil window is there to ask. Nothing was sent. "
        "Run the endpoint in the app, or: memveil client set NAME --review never",
    )


class ReviewQueue:
    def __init__(self) -> None:
        self._mutex = threading.Lock()
        self._waiting: list[Pending] = []
        self._listener: Callable[[], None] | None = None

    def attach(self, listener: Callable[[], None]) -> None:
        """The listener is called in the server's thread whenever `pending()` has changed. It must not block."""
        self._listener = listener

    def detach(self) -> None:
        self._listener = None
        self.refuse_all(_no_window)

    def refuse_all(self, cause: Callable[[], Exception]) -> None:
        for pending in self.pending():
            pending.settle(cause())

    def pending(self) -> list[Pending]:
        """Oldest first. A request leaves when it is answered, times out, or its caller hangs up."""
        with self._mutex:
            return [pending for pending in self._waiting if not pending.answer.done()]

    async def ask(self, client: str, scope: str, policy: Policy, texts: Iterable[Proposal], seconds: float) -> Decision:
        """The person's decision. Anything short of approval raises."""
        pending = Pending(client, scope, policy, tuple(texts), time.monotonic() + seconds)
        with self._mutex:
            if len(self._waiting) >= limits.WAITING_REVIEWS:
                raise EndpointError(429, "too_many_requests", f"{len(self._waiting)} requests wait for review already.")
            self._waiting.append(pending)
        try:
            if (listener := self._listener) is None:
                raise _no_window()
            listener()
            outcome = await asyncio.wait_for(asyncio.wrap_future(pending.answer), seconds)
        except TimeoutError:
            raise EndpointError(403, "review_timeout", "Nobody reviewed this in time. Nothing was sent.") from None
        finally:
            pending.answer.cancel()
            with self._mutex:
                self._waiting.remove(pending)
            if (remaining := self._listener) is not None:
                remaining()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome
