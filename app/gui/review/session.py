"""Keeps a review, its detection and its preview in step. A result for an older text is never delivered."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from memveil.app import documents
from memveil.app.gui.controller import Controller, Failed
from memveil.app.gui.jobs import Job, Lane
from memveil.app.gui.review import tasks
from memveil.app.gui.review.state import Item, Review
from memveil.engine.errors import CancelledError
from memveil.engine.masking import Masked
from memveil.engine.settings import Settings
from memveil.engine.spans import Span
from memveil.engine.terms import Term
from memveil.vault.entry import DEFAULT_SCOPE

_PAUSE_MS = 150  # in typing, before the detector runs
_BURST_MS = 1000  # keys closer than this are undone together
_UNDO_STEPS = 100


class Phase(Enum):
    READING = auto()
    CHECKING = auto()
    FAILED = auto()
    MODEL = auto()  # the tagger's spans are in, and the language model's are to come
    MODEL_FAILED = auto()
    MODEL_SKIPPED = auto()
    CHECKED = auto()


@dataclass
class _Step:
    review: Review
    terms: tuple[set[Term], set[Term]] = field(default_factory=lambda: (set(), set()))  # to add, and to remove


class ReviewSession(QObject):
    """With `given`, it reviews a text that cannot be edited, whose spans were proposed elsewhere."""

    changed = Signal()
    progressed = Signal(float)

    def __init__(
        self, controller: Controller, parent: QObject, given: Review | None = None, scope: str = DEFAULT_SCOPE
    ) -> None:
        super().__init__(parent)
        self._controller, self._scope = controller, scope
        self.editable = given is None
        self.review = given or Review(policy=controller.settings.privacy.policy())
        self.phase = Phase.CHECKED
        self.error: Exception | None = None
        self.preview: Masked | None = None  # may lag behind the text, and its new numbers are provisional
        self.approved: Masked | None = None
        self._previewed: Review | None = None
        self._checking: Job | None = None
        self._masking: Job | None = None
        self._undo: deque[_Step] = deque(maxlen=_UNDO_STEPS)
        self._redo: deque[_Step] = deque()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._burst = QTimer(self, singleShot=True, interval=_BURST_MS)
        self._pause.timeout.connect(self._detect)
        if given:
            self._show(given)
        else:
            controller.settings_changed.connect(self._follow_settings)
            controller.vault_changed.connect(self.check_again)

    @property
    def ready(self) -> bool:
        """Whether the preview is of the current text, fully checked."""
        return self.phase in (Phase.CHECKED, Phase.MODEL_SKIPPED) and self._previewed is self.review

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    def type_text(self, text: str) -> None:
        if not self._burst.isActive() or abs(len(text) - len(self.review.text)) > 2:
            self._remember()
        self._burst.start()
        self._check(self.review.edited(text))

    def replace_text(self, text: str) -> None:
        """Start on another text, to which no earlier decision applies."""
        self._remember()
        self._check(Review(text))

    def open_file(self, path: Path, encoding: str, failed: Failed) -> None:
        def refused(error: Exception) -> None:
            self.check_again()
            failed(error)

        self._stop_checking(Phase.READING)
        self._checking = self._controller.run_long(
            self,
            Lane.DETECTOR,
            lambda _, progress: documents.read_file(path, encoding, progress),
            self.replace_text,
            refused,
            self.progressed.emit,
        )
        self.changed.emit()

    def decide(self, review: Review) -> None:
        if review != self.review:
            self._remember()
            self._show(review)

    def make_term(self, item: Item, always: bool) -> None:
        term = Term(item.span.of(self.review.text), always, item.span.type)
        step = self._remember()
        self._show(self.review.set_masked(item, always))
        self._swap_terms(({term}, set()), step)

    def undo(self) -> None:
        self._travel(self._undo, self._redo)

    def redo(self) -> None:
        self._travel(self._redo, self._undo)

    def check_again(self) -> None:
        self._check(self.review)

    def stop(self) -> None:
        """Give up the long work in hand. A text that the tagger has not read stays unapprovable."""
        if self.phase is Phase.READING:
            self.check_again()
        elif self.phase in (Phase.MODEL, Phase.MODEL_FAILED):
            self._stop_checking(Phase.MODEL_SKIPPED)
            self._show(self.review)
        else:
            self._stop_checking(Phase.FAILED)
            self._failed(CancelledError())

    def approve(self, released: Callable[[Masked], object]) -> None:
        """Store the mapping, and only then hand over the masked text."""

        def stored(masked: Masked) -> None:
            self.preview = self.approved = masked
            self._previewed = self.review
            self.changed.emit()
            released(masked)

        if self.approved and self.ready:
            released(self.approved)
        elif self.ready:
            self._previewed = None
            self._masking = self._controller.run(self, partial(tasks.commit, review=self.review), stored, self._refused)
            self.changed.emit()

    def _remember(self) -> _Step:
        self._burst.stop()
        self._redo.clear()
        self._undo.append(_Step(self.review))
        return self._undo[-1]

    def _travel(self, source: deque[_Step], target: deque[_Step]) -> None:
        if source:
            self._burst.stop()
            step = source.pop()
            target.append(_Step(self.review))
            if any(step.terms):
                self._swap_terms(step.terms, target[-1])
            self._check(step.review)

    def _swap_terms(self, terms: tuple[set[Term], set[Term]], way_back: _Step) -> None:
        def swapped(inverse: tuple[set[Term], set[Term]]) -> None:
            way_back.terms = inverse
            self._controller.vault_changed.emit()

        self._controller.run(self, lambda engine: tasks.swap_terms(engine, *terms), swapped)

    def _follow_settings(self, before: Settings) -> None:
        now = self._controller.settings
        if (before.privacy, before.llm) != (now.privacy, now.llm):
            self.check_again()

    def _stop_checking(self, phase: Phase) -> None:
        self._pause.stop()
        if self._checking:
            self._checking.cancel()
        self.phase, self.error, self._checking = phase, None, None

    def _check(self, review: Review) -> None:
        if self.editable:
            self._stop_checking(Phase.CHECKING if review.text else Phase.CHECKED)
            review = replace(review, policy=self._controller.settings.privacy.policy())
            if review.text:
                self._pause.start()
        self._show(review)

    def _detect(self) -> None:
        thorough = self.phase is Phase.MODEL

        def found(spans: tuple[Span, ...]) -> None:
            self.phase = Phase.MODEL if self._controller.settings.llm.active and not thorough else Phase.CHECKED
            self._show(replace(self.review, proposed=spans, mentions=()))
            if self.phase is Phase.MODEL:
                self._detect()

        task = partial(tasks.propose, review=self.review, thorough=thorough)
        lane = Lane.MODEL if thorough else Lane.DETECTOR
        self._checking = self._controller.run_long(self, lane, task, found, self._failed, self.progressed.emit)

    def _failed(self, error: Exception) -> None:
        self.phase = Phase.MODEL_FAILED if self.phase is Phase.MODEL else Phase.FAILED
        self._refused(error)

    def _refused(self, error: Exception) -> None:
        self.error, self.preview, self._previewed = error, None, None
        self.changed.emit()

    def _show(self, review: Review) -> None:
        if self._masking:
            self._masking.cancel()
        self.review, self.approved, self._previewed, self._masking = review, None, None, None
        if not review.text:
            self.preview = None
        elif self.phase in (Phase.CHECKED, Phase.MODEL, Phase.MODEL_SKIPPED):
            self.error = None
            task = partial(tasks.preview, review=review, scope=self._scope)
            self._masking = self._controller.run(self, task, self._previewed_as, self._refused)
        self.changed.emit()

    def _previewed_as(self, result: tuple[Review, Masked]) -> None:
        self.review, self.preview = result
        self._previewed = self.review
        self.changed.emit()
