"""A conversation with a provider. It lives in memory only, and the provider is sent nothing but masked text."""

from dataclasses import dataclass, field, replace
from threading import Event

from PySide6.QtCore import QObject, Signal

from memveil.app.gui import highlights
from memveil.app.gui.controller import Controller
from memveil.app.gui.jobs import Job, Lane, Report
from memveil.app.gui.tasks import CLIENT
from memveil.app.gui.widgets.marked_text import Highlight
from memveil.engine.engine import Engine
from memveil.engine.masking import Masked
from memveil.engine.providers import Provider
from memveil.engine.restoring import Restored


@dataclass(frozen=True)
class Turn:
    role: str
    masked: str = ""
    text: str = field(default="", repr=False)
    masked_marks: tuple[Highlight, ...] = ()
    marks: tuple[Highlight, ...] = ()
    unknown: tuple[str, ...] = ()

    def grown(self, chunk: str, piece: Restored) -> "Turn":
        shift = len(self.text)
        marks = (replace(m, start=m.start + shift, end=m.end + shift) for m in highlights.of_restored(piece))
        unknown = tuple(dict.fromkeys([*self.unknown, *piece.unknown]))
        return Turn(self.role, self.masked + chunk, self.text + piece.text, (), (*self.marks, *marks), unknown)


def _stream_reply(engine: Engine, report: Report, messages: list[dict[str, str]], cancel: Event) -> None:
    from memveil.app.server.chat import stream_chat  # with an HTTP stack that the first window does without

    restorer, settings = engine.stream_restorer(), engine.settings.window
    types: list[str] = []

    def pass_on(chunk: str, piece: Restored) -> None:
        types.extend(piece.types)
        report((chunk, piece))

    provider, model = Provider(settings.chat_provider), settings.chat_model
    stream_chat(engine, provider, model, messages, lambda chunk: pass_on(chunk, restorer.feed(chunk)), cancel)
    pass_on("", restorer.finish())
    if types:
        engine.vault.activity.record(CLIENT, "restore", types)


class Conversation(QObject):
    changed = Signal()

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self._reply: tuple[Job, Event] | None = None
        self.turns: list[Turn] = []
        self.error: Exception | None = None

    @property
    def available(self) -> bool:
        endpoint, window = self._controller.settings.endpoint, self._controller.settings.window
        return bool(getattr(endpoint, f"{window.chat_provider}_upstream") and window.chat_model)

    @property
    def replying(self) -> bool:
        return self._reply is not None

    def send(self, text: str, masked: Masked) -> None:
        self.stop()
        marks = tuple(Highlight(each.start, each.end, each.level) for each in masked.replacements)
        self.turns.append(Turn("user", masked.text, text, tuple(highlights.of_masked(masked)), marks))
        self.ask()

    def ask(self) -> None:
        """Ask for a reply to the last message, in place of any that broke off."""
        if self.turns[-1].role != "user":
            self.turns.pop()
        messages, cancel = [{"role": turn.role, "content": turn.masked} for turn in self.turns], Event()
        self.turns.append(Turn("assistant"))
        job = self._controller.run_long(
            self,
            Lane.CHAT,
            lambda engine, report: _stream_reply(engine, report, messages, cancel),
            self._ended,
            self._ended,
            self._grow,
        )
        self._reply, self.error = (job, cancel), None
        self.changed.emit()

    def stop(self) -> None:
        if self._reply:
            self._reply[0].cancel()
            self._reply[1].set()
            self._ended(None)

    def clear(self) -> None:
        self.stop()
        self.turns, self.error = [], None
        self.changed.emit()

    def _grow(self, part: tuple[str, Restored]) -> None:
        self.turns[-1] = self.turns[-1].grown(*part)
        self.changed.emit()

    def _ended(self, error: Exception | None) -> None:
        self._reply, self.error = None, error
        if not self.turns[-1].masked:
            self.turns.pop()
        self.changed.emit()
