"""Masking and restoring the clipboard in place, from the tray or the keyboard."""

from PySide6.QtCore import QObject, Signal

from memveil.app.gui import highlights
from memveil.app.gui.controller import Controller, Stage
from memveil.app.gui.jobs import Lane, Report
from memveil.app.gui.language import tr
from memveil.app.gui.names import explain
from memveil.app.gui.review import tasks
from memveil.app.gui.review.state import Review
from memveil.app.gui.tasks import CLIENT
from memveil.engine.engine import Engine
from memveil.engine.masking import Masked
from memveil.engine.restoring import Restored


def _mask(engine: Engine, report: Report, text: str) -> Masked | None:
    """None where a credential would stay as it is, which takes a review."""
    policy = engine.policy
    review = Review(text, policy, tasks.propose(engine, report, review=Review(text, policy), thorough=True))
    review = review.with_mentions()
    return None if review.exposed_credentials else engine.commit(text, review.chosen, policy, client=CLIENT)


class QuickActions(QObject):
    told = Signal(str, bool)  # how it went, and whether that is an error
    needs_review = Signal(str)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller, self._clipboard = controller, controller.clipboard

    def mask(self) -> None:
        def masked(result: Masked | None) -> None:
            if result is None:
                self.needs_review.emit(text)
            elif self._still_holds(text):
                self._clipboard.copy(result.text)
                self.told.emit(
                    tr("Clipboard masked. Details hidden: {count}").format(count=len(result.replacements)), False
                )

        if text := self._text():
            lane = Lane.MODEL if self._controller.settings.llm.active else Lane.DETECTOR
            self._controller.run_long(
                self, lane, lambda engine, report: _mask(engine, report, text), masked, self._fail
            )

    def restore(self) -> None:
        def restored(result: Restored) -> None:
            if self._still_holds(text):
                self._clipboard.copy_private(result.text)
                count = tr("Details restored: {count}").format(count=len(result.types))
                self.told.emit(highlights.unknown_note(result.unknown) or count, bool(result.unknown))

        if text := self._text():
            self._controller.run(self, lambda engine: engine.restore(text, client=CLIENT), restored, self._fail)

    def _text(self) -> str:
        if self._controller.stage is not Stage.OPEN:
            self._refuse(tr("MemVeil is locked"))
            return ""
        if not (text := self._clipboard.text()):
            self.told.emit(tr("The clipboard holds no text."), True)
        return text

    def _still_holds(self, text: str) -> bool:
        if changed := self._clipboard.text() != text:
            self._refuse(tr("Something else was copied meanwhile"))
        return not changed

    def _fail(self, error: Exception) -> None:
        self._refuse(explain(error))

    def _refuse(self, cause: str) -> None:
        self.told.emit(tr("The clipboard is unchanged: {cause}").format(cause=cause), True)
