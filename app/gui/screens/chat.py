"""Chat: talk to a provider, with each message reviewed and each reply restored."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QStackedWidget

from memveil.app.gui import highlights
from memveil.app.gui.conversation import Turn
from memveil.app.gui.desk import Desk
from memveil.app.gui.language import tr
from memveil.app.gui.names import explain
from memveil.app.gui.review.view import ReviewView
from memveil.app.gui.widgets.basic import STRETCH, Button, Label, Page, column, empty_state, frame, row, scrolling
from memveil.app.gui.widgets.inputs import Switch
from memveil.app.gui.widgets.marked_text import MarkedText
from memveil.engine.masking import Masked

_TALLEST = 2000  # a longer message scrolls inside its bubble
_INDENT = 64


class _FittedText(MarkedText):
    def fit(self) -> None:
        block, height = self.document().begin(), 2 * self.document().documentMargin()
        while block.isValid() and height < _TALLEST:
            height += self.blockBoundingRect(block).height()
            block = block.next()
        self.setFixedHeight(min(round(height) + 1, _TALLEST))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()


class Bubble(QFrame):
    """Plain text, so that a reply can load no image and open no link."""

    def __init__(self, role: str) -> None:
        super().__init__()
        mine = role == "user"
        self._shown: tuple[Turn, bool] | None = None
        self.words = _FittedText(tr("Your message") if mine else tr("The AI's reply"), "…")
        self.words.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.note = Label("", "error", wrap=True)
        inner = frame(column(self.words, self.note, margin=8, spacing=2), "mine" if mine else "card")
        self.setLayout(row(_INDENT, inner, spacing=0) if mine else row(inner, _INDENT, spacing=0))

    def show_turn(self, turn: Turn, as_sent: bool) -> None:
        if self._shown != (turn, as_sent):
            self._shown = turn, as_sent
            self.words.show_text(*((turn.masked, turn.masked_marks) if as_sent else (turn.text, turn.marks)))
            self.note.setText(highlights.unknown_note(turn.unknown))
            self.note.setVisible(bool(turn.unknown))
            self.words.fit()


class ChatScreen(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._conversation = desk, desk.conversation
        self.bubbles: list[Bubble] = []
        self._at_end = True
        self._list = column(spacing=10)
        self.error = Label("", "error", wrap=True)
        self.again = Button(tr("Try again"), self._conversation.ask)
        advice = tr("The provider sees placeholders only. The conversation is forgotten when you lock or quit.")
        self._empty = empty_state("chat", tr("Ask anything"), advice)
        transcript = scrolling(column((self._empty, 99), self._list, row((self.error, 1), self.again), STRETCH))
        self._bar = transcript.verticalScrollBar()
        self.send = Button(
            tr("Approve and send"), lambda: self.view.release(self._send), "primary", "send", "Ctrl+Return"
        )
        self.stop = Button(tr("Stop"), self._conversation.stop)
        hint = tr("Write a message.")
        self.view = ReviewView(desk.message, [self.send], hint, others=(self.stop,), above=transcript)
        self.as_sent = Switch(tr("Show what the cloud saw"))
        set_up = Button(tr("Set up a provider"), lambda: desk.wanted.emit("settings/providers"), "primary")
        advice = tr("Give MemVeil a provider's address, key and model, and chat from here.")
        self._faces = QStackedWidget()
        self._faces.addWidget(empty_state("chat", tr("No provider yet"), advice, 6, row(STRETCH, set_up, STRETCH)))
        self._faces.addWidget(self.view)
        self._new = Button(tr("New chat"), self._conversation.clear, icon="plus", keys="Ctrl+N")
        actions = Label(self.as_sent.accessibleName(), "muted"), self.as_sent, 8, self._new
        self.lay_out(tr("Chat"), tr("Replies arrive with your details restored."), (self._faces, 1), actions=actions)
        self.setFocusProxy(self.view)
        self._bar.valueChanged.connect(self._scrolled)
        self._bar.rangeChanged.connect(self._stay_at_end)
        for signal in (self.as_sent.toggled, self._conversation.changed, desk.controller.settings_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _send(self, masked: Masked) -> None:
        self._at_end = True
        self._conversation.send(self._desk.message.review.text, masked)
        self._desk.message.replace_text("")

    def _scrolled(self, value: int) -> None:
        self._at_end = value == self._bar.maximum()

    def _stay_at_end(self) -> None:
        if self._at_end:
            self._bar.setValue(self._bar.maximum())

    def _refresh(self) -> None:
        conversation, turns = self._conversation, self._conversation.turns
        self._faces.setCurrentIndex(conversation.available)
        while len(self.bubbles) > len(turns):
            gone = self.bubbles.pop()
            gone.hide()
            gone.deleteLater()
        for turn in turns[len(self.bubbles) :]:
            self.bubbles.append(Bubble(turn.role))
            self._list.addWidget(self.bubbles[-1])
        for bubble, turn in zip(self.bubbles, turns, strict=True):
            bubble.show_turn(turn, self.as_sent.isChecked())
        self._empty.setVisible(not turns)
        self._new.setEnabled(bool(turns))
        self.stop.setVisible(conversation.replying)
        self.error.setText(explain(conversation.error) if conversation.error else "")
        self.again.setVisible(conversation.error is not None)
