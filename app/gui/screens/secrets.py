"""Choosing a passphrase and showing a recovery key, at first run and in the settings."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from memveil.app.gui.controller import Controller
from memveil.app.gui.language import tr
from memveil.app.gui.widgets.basic import STRETCH, Button, column, row
from memveil.app.gui.widgets.inputs import Field
from memveil.app.gui.widgets.marked_text import MarkedText


class NewPassphrase(QWidget):
    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.first = Field(tr("Choose a passphrase"), secret=True)
        self.second = Field(tr("Type it again"), secret=True)
        self.setLayout(column(self.first, self.second, spacing=10))
        self.setFocusProxy(self.first)
        self.first.returnPressed.connect(self.second.setFocus)
        self.second.returnPressed.connect(self.entered)

    def text(self) -> str:
        return self.first.text()

    def problem(self) -> str:
        if not self.text():
            return tr("Choose a passphrase. A few unrelated words work well.")
        return "" if self.text() == self.second.text() else tr("The two passphrases differ.")


class RecoveryKey(QWidget):
    def __init__(self, controller: Controller, key: str) -> None:
        super().__init__()
        self.shown = MarkedText(tr("Recovery key"))
        self.shown.setProperty("kind", "code")
        self.shown.setFixedHeight(42)
        self.shown.show_text(key)
        copy = Button(tr("Copy"), lambda: controller.copy_private(key), "quiet", "copy")
        self.setLayout(column(self.shown, row(STRETCH, copy), spacing=4))

    @staticmethod
    def advice() -> str:
        return tr(
            "It opens your vault if you lose your passphrase or keyring. "
            "Write it down now: it is shown only once, and nobody can recover the vault without it."
        )
