"""What the person is working on. It exists only while the vault is unlocked, and outlives a change of language."""

from PySide6.QtCore import QObject, Signal

from memveil.app.gui.controller import Controller
from memveil.app.gui.conversation import Conversation
from memveil.app.gui.review.session import ReviewSession
from memveil.app.gui.serving import Serving


class Desk(QObject):
    wanted = Signal(str)  # a screen, by name

    def __init__(self, controller: Controller, serving: Serving) -> None:
        super().__init__(controller)
        self.controller, self.serving = controller, serving
        self.draft = ReviewSession(controller, self)
        self.message = ReviewSession(controller, self)
        self.conversation = Conversation(controller, self)
        self.reply = ""  # the masked text on the restore screen

    def close(self) -> None:
        self.conversation.stop()
        self.deleteLater()
