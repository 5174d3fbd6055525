"""A request at the endpoint holds several texts. The person reviews them as one."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from memveil.app.gui.review.state import Review
from memveil.engine.spans import Span

if TYPE_CHECKING:
    from memveil.app.server.review import Pending, Proposal

_BETWEEN = "\n\n"


def _placed(request: "Pending") -> Iterator[tuple[int, "Proposal"]]:
    start = 0
    for proposal in request.texts:
        yield start, proposal
        start += len(proposal.text) + len(_BETWEEN)


def joined(request: "Pending") -> Review:
    spans = (span.at(start + span.start, start + span.end) for start, each in _placed(request) for span in each.spans)
    return Review(_BETWEEN.join(each.text for each in request.texts), request.policy, tuple(spans))


def split(request: "Pending", spans: Sequence[Span]) -> list[list[Span]]:
    """Each text's share of the spans. One that the person drew across two texts is masked in both."""
    shares = []
    for start, each in _placed(request):
        edges = ((span, max(span.start - start, 0), min(span.end - start, len(each.text))) for span in spans)
        shares.append([span.at(first, last) for span, first, last in edges if first < last])
    return shares
