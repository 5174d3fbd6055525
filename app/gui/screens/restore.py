"""Restore: a reply with its real values back."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent

from memveil.app import documents
from memveil.app.gui import highlights
from memveil.app.gui.desk import Desk
from memveil.app.gui.jobs import Job, Lane
from memveil.app.gui.language import tr
from memveil.app.gui.names import explain
from memveil.app.gui.screens import files
from memveil.app.gui.tasks import CLIENT
from memveil.app.gui.widgets.basic import Button, Label, Page, card, row
from memveil.app.gui.widgets.dialogs import pick_file
from memveil.app.gui.widgets.marked_text import MarkedText
from memveil.engine.restoring import Restored

_PAUSE_MS = 200


class RestoreScreen(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._controller = desk, desk.controller
        self._job: Job | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self.reply = MarkedText(tr("The AI's reply"), tr("Paste a reply that holds placeholders."), editable=True)
        self.restored = MarkedText(tr("With your details"), tr("The restored reply appears here."))
        self.note = Label(wrap=True)
        self.copy = Button(tr("Copy restored text"), self._copy, "primary", "copy", "Ctrl+Return")
        self.paste = Button(tr("Paste"), lambda: self.take_text(self._controller.clipboard.text()), icon="paste")
        choose = Button(tr("Open a file…"), self._choose, icon="open", keys="Ctrl+O")
        cards = ((card(Label(text.accessibleName(), "heading"), text), 1) for text in (self.reply, self.restored))
        self.lay_out(
            tr("Restore"),
            tr("Put your real details back into a reply. It happens on this device."),
            (row(*cards, spacing=14), 1),
            row((self.note, 1), self.copy),
            actions=(self.paste, choose),
        )
        self.setFocusProxy(self.reply)
        self.reply.edited.connect(self.take_text)
        self._pause.timeout.connect(self._restore)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():  # the vault may have changed meanwhile
            self.take_text(self._desk.reply)

    def take_text(self, text: str) -> None:
        self._stop()
        self._desk.reply = text
        self.reply.show_text(text)
        if text:
            self._pause.start()
        else:
            self._show(Restored(""))

    def take_file(self, path: Path, encoding: str = "utf-8") -> None:
        def refused(error: Exception) -> None:
            self.take_text(self._desk.reply)
            files.refuse(self, self._controller, error, partial(self.take_file, path))

        self._stop()
        self.note.say(tr("Reading the file…"), "muted")
        self._job = self._controller.run_long(
            self, Lane.DETECTOR, lambda _, report: documents.read_file(path, encoding, report), self.take_text, refused
        )

    def _stop(self) -> None:
        self._pause.stop()
        self.copy.setEnabled(False)
        if self._job:
            self._job.cancel()

    def _choose(self) -> None:
        pick_file(self, tr("Open a file"), self.take_file)

    def _restore(self) -> None:
        text = self._desk.reply
        self._job = self._controller.run(
            self, lambda engine: engine.restore(text, client=CLIENT), self._show, self._fail
        )

    def _show(self, restored: Restored) -> None:
        self.restored.show_text(restored.text, highlights.of_restored(restored))
        self.copy.setEnabled(bool(restored.text))
        if restored.unknown:
            expired = " " + tr("Credentials are forgotten when you lock or quit.") if restored.expired else ""
            self.note.say(highlights.unknown_note(restored.unknown) + expired, "error")
        elif restored.marks:
            self.note.say(tr("Details restored: {count}").format(count=len(restored.marks)), "good")
        else:
            self.note.say(tr("This text holds no placeholders.") if restored.text else "", "muted")

    def _fail(self, error: Exception) -> None:
        self.restored.show_text("")
        self.note.say(explain(error), "error")

    def _copy(self) -> None:
        self._controller.copy_private(self.restored.text)
