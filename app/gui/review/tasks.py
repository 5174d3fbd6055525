"""The steps of a review that run in a worker. Nothing here knows of Qt."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from memveil.app.gui.review.state import Review
from memveil.app.gui.tasks import CLIENT
from memveil.engine.detect.detector import Progress, no_progress
from memveil.engine.engine import Engine
from memveil.engine.masking import Masked
from memveil.engine.spans import Span
from memveil.engine.terms import Term


def propose(engine: Engine, progress: Progress = no_progress, *, review: Review, thorough: bool) -> tuple[Span, ...]:
    find = partial(engine.find, thorough=thorough, progress=progress)
    return tuple(engine.propose(review.text, review.policy, find=find))


def preview(engine: Engine, review: Review, scope: str) -> tuple[Review, Masked]:
    review = review.with_mentions()
    return review, engine.commit(review.text, review.chosen, review.policy, scope, provisional=True)


def confirmed(review: Review) -> list[Span]:
    return [replace(span, confirmed=True) for span in review.chosen]


def commit(engine: Engine, review: Review) -> Masked:
    return engine.commit(review.text, confirmed(review), review.policy, client=CLIENT, rejected=review.rejected)


def swap_terms(engine: Engine, add: Iterable[Term], remove: Iterable[Term]) -> tuple[set[Term], set[Term]]:
    """Returns the arguments that undo it."""
    with engine.vault.transaction(write=True):
        before = set(engine.terms.all())
        for term in remove:
            engine.terms.remove(term.text)
        for term in add:
            engine.terms.add(term)
        after = set(engine.terms.all())
    return before - after, after - before
