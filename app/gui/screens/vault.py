"""Vault: browse, reveal and delete what has been masked."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QLineEdit

from memveil.app.gui import tasks, theme
from memveil.app.gui.desk import Desk
from memveil.app.gui.jobs import Job
from memveil.app.gui.language import tr
from memveil.app.gui.names import level_names, type_names, when
from memveil.app.gui.screens import backups
from memveil.app.gui.screens.chart import Chart, Tally
from memveil.app.gui.widgets.basic import Button, Label, Page, card, row
from memveil.app.gui.widgets.dialogs import Question
from memveil.app.gui.widgets.inputs import Choice, Field
from memveil.app.gui.widgets.table import Column, Table
from memveil.engine.engine import Engine
from memveil.vault.entry import Entry
from memveil.vault.selection import Selection

_HIDDEN = "••••••"
_PAUSE_MS = 150
_LAST_USE = 4


def _by_number(entry: Entry) -> str:
    name, _, number = entry.placeholder.rpartition("_")
    return f"{name} {number:>12}"


@dataclass(frozen=True)
class _Contents:
    entries: list[Entry]
    tally: Tally
    scopes: list[str]


def _read(engine: Engine) -> _Contents:
    entries = engine.vault.entries.all()
    return _Contents(entries, Tally.of(entries), sorted({entry.scope for entry in entries}))


class VaultScreen(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._controller = controller = desk.controller
        self._entries: list[Entry] = []
        self._revealed: set[str] = set()
        self._filtering: Job | None = None
        self._types = type_names()
        self.chart, self.table = Chart(), self._make_table()
        self.search = Field(tr("Search"))
        self.search.addAction(theme.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        levels = {level: f"{level} {name}" for level, name in level_names().items()}
        self.level = Choice(tr("Level"), {None: tr("All levels"), **levels})
        self.type, self.scope = Choice(tr("Type"), {None: tr("All types")}), Choice(tr("Person"), {})
        ages = {days: tr("Unused for {days} days").format(days=days) for days in (7, 30, 90, 365)}
        self.age = Choice(tr("Last use"), {None: tr("Any time"), **ages})
        self.count = Label("", "muted")
        self.reveal = Button(tr("Reveal"), self._reveal, icon="eye", keys="Ctrl+R")
        self.copy = Button(tr("Copy value"), self._copy, icon="copy")
        self.delete = Button(tr("Delete…"), self._delete, icon="trash")
        self.back_up = Button(tr("Back up…"), lambda: backups.back_up(self, controller), icon="save")
        self.restore = Button(tr("Restore a backup…"), lambda: backups.restore(self, controller))
        self.export = Button(tr("Export…"), self._export)
        filters = row((self.search, 1), self.level, self.type, self.scope, self.age)
        self.lay_out(
            tr("Vault"),
            tr("What each placeholder stands for, encrypted on this device."),
            card(self.chart),
            (card(filters, self.table), 1),
            row((self.count, 1), self.reveal, self.copy, self.delete),
            actions=(self.back_up, self.restore, self.export),
        )
        self.scope.hide()
        self.setFocusProxy(self.search)
        self._connect()

    def _make_table(self) -> Table[Entry]:
        columns: list[Column[Entry]] = [
            Column(tr("Placeholder"), lambda entry: entry.placeholder),
            Column(tr("Value"), lambda entry: entry.value if entry.placeholder in self._revealed else _HIDDEN),
            Column(tr("Type"), self._type_name, 150),
            Column(tr("Level"), lambda entry: entry.level, 72, pill=lambda entry: entry.level),
            Column(tr("Last use"), lambda entry: when(entry.last_used), 144),
            Column(tr("Uses"), lambda entry: f"{entry.uses:,}", 70),
        ]
        self._keys: list[Callable[[Entry], Any]] = [_by_number, attrgetter("value"), self._type_name]
        self._keys += map(attrgetter, ("level", "last_used", "uses"))
        table = Table(tr("Vault entries"), columns, tr("Reading the vault…"))
        table.horizontalHeader().setSortIndicatorShown(True)
        table.horizontalHeader().setSortIndicator(_LAST_USE, Qt.SortOrder.DescendingOrder)
        table.horizontalHeader().sectionPressed.disconnect()  # which would select the column
        return table

    def _connect(self) -> None:
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._filter)
        self.search.textChanged.connect(lambda: self._pause.start())
        for choice in (self.level, self.type, self.scope, self.age):
            choice.chosen.connect(self._filter)
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._filter)
        self.table.enables(self.reveal, self.copy, self.delete)
        self.table.activated.connect(self._reveal)
        self.table.selectionModel().selectionChanged.connect(self._hide_values)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)
        for key, button in ((QKeySequence.StandardKey.Delete, self.delete), (QKeySequence.StandardKey.Copy, self.copy)):
            QShortcut(key, self.table, context=Qt.ShortcutContext.WidgetShortcut).activated.connect(button.click)
        self._controller.vault_changed.connect(self._load)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def hideEvent(self, event: QHideEvent) -> None:
        self._hide_values()

    def _type_name(self, entry: Entry) -> str:
        return self._types.get(entry.type, entry.type)

    def _load(self) -> None:
        if self.isVisible():
            self._controller.run(self, _read, self._loaded)

    def _loaded(self, contents: _Contents) -> None:
        self._entries = contents.entries
        self.chart.show_tally(contents.tally)
        types = {kind: self._types.get(kind, kind) for kind, _ in sorted(contents.tally.by_type)}
        self.type.offer({None: tr("All types"), **types})
        self.scope.offer({None: tr("Everyone"), **{scope: scope for scope in contents.scopes}})
        self.scope.setVisible(len(contents.scopes) > 1)
        self.table.when_empty = tr("No entry matches.") if self._entries else tr("Details that you mask are kept here.")
        self._filter()

    def _filter(self) -> None:
        levels, types = ([choice.value] if choice.value else [] for choice in (self.level, self.type))
        selection = Selection(self.search.text().strip(), levels, types, self.scope.value, self.age.value)
        header, entries = self.table.horizontalHeader(), self._entries
        key, reverse = self._keys[header.sortIndicatorSection()], header.sortIndicatorOrder().value == 1
        if self._filtering:
            self._filtering.cancel()
        self._filtering = self._controller.run(
            self, lambda _: tasks.in_order(selection.of(entries), key, reverse), self._show
        )

    def _show(self, entries: list[Entry]) -> None:
        self.table.show_rows(entries)
        self.count.setText(tr("Showing {shown:,} of {all:,}").format(shown=len(entries), all=len(self._entries)))

    def _hide_values(self) -> None:
        self._set_revealed(set())

    def _set_revealed(self, placeholders: set[str]) -> None:
        self._revealed = placeholders
        self.reveal.rename(tr("Hide") if placeholders else tr("Reveal"))
        self.table.viewport().update()

    def _log_reveal(self, entries: list[Entry]) -> None:
        types = (entry.type for entry in entries)
        self._controller.run(self, lambda engine: engine.vault.activity.record(tasks.CLIENT, "reveal", types))

    def _reveal(self) -> None:
        entries = [] if self._revealed else self.table.selected()
        self._set_revealed({entry.placeholder for entry in entries})
        if entries:
            self._log_reveal(entries)

    def _copy(self) -> None:
        entries = self.table.selected()
        self._controller.copy_private("\n".join(entry.value for entry in entries))
        self._log_reveal(entries)

    def _export(self) -> None:
        backups.export_entries(self, self._controller, self.table.rows)

    def _delete(self) -> None:
        entries = self.table.selected()
        text = tr("The cloud's copies of these placeholders can then never be restored. Entries to delete: {count:,}")
        Question(
            self,
            tr("Delete for good?"),
            text.format(count=len(entries)),
            tr("Delete"),
            lambda: self._controller.change_vault(lambda engine: tasks.delete(engine, entries), tr("Deleted.")),
            danger=True,
        )
