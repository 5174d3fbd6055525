"""Private memory: each attribute's budget, what was released in place of what, and the memories."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QTabWidget

from memveil.app.gui.desk import Desk
from memveil.app.gui.jobs import Lane
from memveil.app.gui.language import tr
from memveil.app.gui.names import when
from memveil.app.gui.widgets.basic import STRETCH, Button, Label, Page, Progress, card, column, frame, row
from memveil.app.gui.widgets.dialogs import Question
from memveil.app.gui.widgets.inputs import Choice, Field
from memveil.app.gui.widgets.table import Column, Table
from memveil.engine.engine import Engine
from memveil.engine.settings.dp import Attribute
from memveil.vault.entry import DEFAULT_SCOPE

if TYPE_CHECKING:
    from memveil.engine.dp import PrivateMemory
    from memveil.engine.dp.budgets import Account, Budget, Release
    from memveil.engine.dp.store import Memory


@lru_cache(maxsize=1)
def _private_memory(engine: Engine) -> "PrivateMemory":
    from memveil.engine.dp import PrivateMemory  # in a worker, and only for those who open this page

    return PrivateMemory(engine)


@dataclass(frozen=True)
class _Contents:
    scopes: list[str]
    budget: "Budget"
    releases: "list[Release]"
    memories: "list[Memory]"


def _read(engine: Engine, scope: str) -> _Contents:
    memory = _private_memory(engine)
    return _Contents(memory.scopes(), memory.budget(scope), memory.releases(scope), memory.memories(scope))


def _attributes() -> dict[Attribute, str]:
    return {
        Attribute.AGE: tr("Age"),
        Attribute.INCOME: tr("Income"),
        Attribute.BODY: tr("Body readings"),
        Attribute.CONDITION: tr("Condition"),
        Attribute.OCCUPATION: tr("Occupation"),
        Attribute.REGION: tr("Region"),
        Attribute.MOOD: tr("Mood"),
        Attribute.TEXT: tr("Free text"),
    }


def _marks() -> dict[str, str]:
    return {"protect": tr("Release with noise"), "never": tr("Never release"), "open": tr("No protection needed")}


class _Meter:
    def __init__(self, name: str) -> None:
        self.mark, self.figure, self._bar = Choice(name, _marks()), Label("", "hint"), Progress(width=0)
        self.layout = column(row(Label(name), STRETCH, self.figure), self._bar, self.mark, spacing=6)

    def show_account(self, account: "Account") -> None:
        spent = f"{account.spent:.2f} / {account.cap:.2f}"
        state = {"ok": spent, "low": tr("Low: {spent}"), "out": tr("Out: {spent}")}[account.state]
        self.figure.say(state.format(spent=spent), "hint" if account.state == "ok" else "warning")
        self._bar.show_share(min(account.spent / account.cap, 1) if account.cap else 0)
        self.mark.show_value(account.mark)


class BudgetScreen(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._controller = desk.controller
        self.scope = Choice(tr("Person"), {DEFAULT_SCOPE: DEFAULT_SCOPE})
        self.total = Label("", "muted")
        self.meters = {attribute: _Meter(name) for attribute, name in _attributes().items()}
        grid = QGridLayout()
        grid.setSpacing(16)
        for number, (attribute, meter) in enumerate(self.meters.items()):
            grid.addLayout(meter.layout, *divmod(number, 4))
            grid.setColumnStretch(number % 4, 1)
            meter.mark.chosen.connect(lambda mark, attribute=attribute: self._mark_attribute(attribute, mark))
        self.tabs = QTabWidget()
        self._add_releases()
        self._add_memories()
        self.lay_out(
            tr("Private memory"),
            tr("An agent may learn a detail roughly. Each release spends from a budget that never refills."),
            card(row(Label(tr("Budget"), "heading"), STRETCH, self.total), grid),
            (card(self.tabs), 1),
            actions=(self.scope, Button(tr("Mark a message…"), self._mark_message)),
        )
        self.scope.hide()
        self.scope.chosen.connect(self._load)
        self._controller.vault_changed.connect(self._load)
        self._controller.settings_changed.connect(self._load)

    def _add_releases(self) -> None:
        names = _attributes()
        columns: list[Column[Release]] = [
            Column(tr("Attribute"), lambda release: names[release.attribute], 130),
            Column(tr("True value"), lambda release: release.original or tr("(not kept)")),
            Column(tr("Released as"), lambda release: release.released or tr("(a noisy vector)")),
            Column("ε", lambda release: f"{release.epsilon:.2f}", 64),
            Column(tr("Time"), lambda release: when(release.time), 144),
        ]
        self.releases = Table(tr("Releases"), columns, tr("Nothing has been released."))
        self.forget = Button(tr("Forget the true value"), self._forget, "quiet", "trash")
        self.releases.enables(self.forget)
        self.tabs.addTab(frame(column(self.releases, row(STRETCH, self.forget), spacing=4)), tr("Releases"))

    def _add_memories(self) -> None:
        columns: list[Column[Memory]] = [
            Column(tr("Memory"), lambda memory: memory.text or tr("(a noisy vector)")),
            Column(tr("Client"), lambda memory: memory.client, 130),
            Column(tr("Time"), lambda memory: when(memory.created), 144),
        ]
        self.memories = Table(tr("Memories"), columns, tr("No tool has written a memory yet."))
        self.never = Button(_marks()["never"], lambda: self._mark_memories("never"), "quiet", "lock")
        self.unprotect = Button(_marks()["open"], lambda: self._mark_memories("open"), "quiet", "eye")
        self.delete = Button(tr("Delete…"), self._delete, "quiet", "trash")
        self.memories.enables(self.never, self.unprotect, self.delete)
        buttons = row(STRETCH, self.never, self.unprotect, self.delete)
        self.tabs.addTab(frame(column(self.memories, buttons, spacing=4)), tr("Memories"))

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        scope = self.scope.value
        if self.isVisible():
            self._controller.run(self, lambda engine: _read(engine, scope), self._loaded)

    def _loaded(self, contents: _Contents) -> None:
        self.scope.offer({scope: scope for scope in contents.scopes})
        self.scope.setVisible(len(contents.scopes) > 1)
        budget = contents.budget
        self.total.setText(tr("Spent: ε = {spent:.2f} of {cap:.2f}").format(spent=budget.spent, cap=budget.cap))
        for account in budget.attributes:
            self.meters[account.name].show_account(account)
        self.releases.show_rows(contents.releases)
        self.memories.show_rows(contents.memories)

    def _change(self, task: "Callable[[PrivateMemory, str], object]") -> None:
        """In the lane of downloads, since writing a memory again may fetch the embedder."""
        scope = self.scope.value
        self._controller.run_long(
            self, Lane.DOWNLOAD, lambda engine, _: task(_private_memory(engine), scope), lambda _: self._load()
        )

    def _change_marks(self, mark: str, task: "Callable[[PrivateMemory, str], object]") -> None:
        if mark != "open":
            self._change(task)
            return
        text = tr("Agents will then see the true values, and what they have seen cannot be taken back.")
        title = tr("Release without protection?")
        Question(self, title, text, tr("Release"), lambda: self._change(task), danger=True).rejected.connect(self._load)

    def _mark_attribute(self, attribute: Attribute, mark: str) -> None:
        self._change_marks(mark, lambda memory, scope: memory.mark_attribute(attribute, mark, scope))

    def _mark_memories(self, mark: str) -> None:
        ids = [memory.id for memory in self.memories.selected()]

        def mark_each(memory: "PrivateMemory", scope: str) -> None:
            for each in ids:
                if memory.memory(each, scope):  # one message's memories go together
                    memory.mark_memory(each, mark, scope)

        self._change_marks(mark, mark_each)

    def _mark_message(self) -> None:
        message, marks = Field(tr("The message, word for word")), Choice(tr("Mark"), _marks())
        marks.show_value("never")

        def confirmed() -> None:
            text, mark = message.text(), marks.value
            self._change_marks(mark, lambda memory, scope: memory.mark_message(text, mark, scope))

        advice = tr("The mark holds whenever a tool writes this message to memory.")
        Question(self, tr("Mark a message"), advice, tr("Save"), confirmed, message, marks)

    def _forget(self) -> None:
        ids = [release.id for release in self.releases.selected()]
        self._change(lambda memory, scope: memory.forget(scope, ids))

    def _delete(self) -> None:
        ids = [memory.id for memory in self.memories.selected()]
        Question(
            self,
            tr("Delete for good?"),
            tr("What was spent on them stays spent. Memories to delete: {count:,}").format(count=len(ids)),
            tr("Delete"),
            lambda: self._change(lambda memory, scope: memory.delete(ids, scope)),
            danger=True,
        )
