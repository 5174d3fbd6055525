"""Mask: the main job."""

from functools import partial
from pathlib import Path

from memveil.app.gui import tasks
from memveil.app.gui.desk import Desk
from memveil.app.gui.language import tr
from memveil.app.gui.review.view import ReviewView
from memveil.app.gui.screens import files
from memveil.app.gui.widgets.basic import Button, Page
from memveil.app.gui.widgets.dialogs import pick_destination, pick_file
from memveil.engine.masking import Masked


def sample() -> str:
    return tr(
        "Hi, I'm Maya Okafor. I was diagnosed with asthma last spring, and I prefer short, friendly emails.\n\n"
        "Could you draft a note to my clinic to move my appointment? "
        "They can reach me on +1 415 555 0132 or at maya.okafor@example.org.\n\n"
        "In case you need it, my password is Tulip-4471-river."
    )


class MaskScreen(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._controller, self._session = desk, desk.controller, desk.draft
        self._name = "masked.txt"
        self.approve = Button("", lambda: self.view.release(self._copy), "primary", "copy", "Ctrl+Return")
        self.save = Button(tr("Save…"), self._save, icon="save", keys="Ctrl+S")
        self.send = Button(tr("Send to chat"), lambda: self.view.release(self._send), icon="chat")
        self.sample = Button(tr("Try a sample"), lambda: self.take_text(sample()), icon="sample")
        self.clear = Button(tr("Clear"), lambda: self.take_text(""), icon="close", keys="Ctrl+N")
        choose = Button(tr("Open a file…"), self._choose, icon="open", keys="Ctrl+O")
        hint = tr("Type or paste a message, or drop a file here.")
        self.view = ReviewView(self._session, [self.save, self.send, self.approve], hint)
        subtitle = tr("Swap private details for placeholders before you send a message to an AI.")
        self.lay_out(tr("Mask"), subtitle, (self.view, 1), actions=(self.sample, self.clear, choose))
        self.setFocusProxy(self.view)
        self._session.changed.connect(self._refresh)
        self._controller.settings_changed.connect(self._refresh)
        self._refresh()

    def take_text(self, text: str) -> None:
        self._name = "masked.txt"
        self._session.replace_text(text)
        self.view.setFocus()

    def take_file(self, path: Path, encoding: str = "utf-8") -> None:
        self._name = files.masked_name(path)
        retry = partial(self.take_file, path)
        self._session.open_file(path, encoding, lambda error: files.refuse(self, self._controller, error, retry))

    def _refresh(self) -> None:
        empty = not self._session.review.text
        self.sample.setVisible(empty)
        self.clear.setVisible(not empty)
        self.send.setVisible(self._desk.conversation.available)
        self.approve.rename(tr("Copy again") if self._session.approved else tr("Approve and copy"))

    def _choose(self) -> None:
        pick_file(self, tr("Open a file"), self.take_file)

    def _copy(self, masked: Masked) -> None:
        self._controller.clipboard.copy(masked.text)
        self._controller.say(tr("Copied. Paste it into your AI, then bring the reply to Restore."))

    def _send(self, masked: Masked) -> None:
        self._desk.conversation.send(self._session.review.text, masked)
        self._desk.wanted.emit("chat")

    def _save(self) -> None:
        def write(path: Path, masked: Masked) -> None:
            saved = tr("Saved {name}.").format(name=path.name)
            self._controller.run(
                self, lambda engine: tasks.save_text(engine, path, masked.text), lambda _: self._controller.say(saved)
            )

        def picked(path: Path) -> None:
            self.view.release(lambda masked: write(path, masked))

        pick_destination(self, tr("Save the masked text"), self._name, picked)
