"""The unlocked window: a sidebar, and the screen that it points at."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from memveil.app.gui.desk import Desk
from memveil.app.gui.language import tr
from memveil.app.gui.screens.approvals import ApprovalsScreen
from memveil.app.gui.screens.budget import BudgetScreen
from memveil.app.gui.screens.chat import ChatScreen
from memveil.app.gui.screens.clients import ClientsScreen
from memveil.app.gui.screens.mask import MaskScreen
from memveil.app.gui.screens.restore import RestoreScreen
from memveil.app.gui.screens.vault import VaultScreen
from memveil.app.gui.settings.screen import SettingsScreen
from memveil.app.gui.widgets.basic import STRETCH, Button, Label, column, frame, picture, row
from memveil.app.gui.widgets.deck import Deck


def _screens() -> dict[str, tuple[str, Callable[[Desk], QWidget]]]:
    return {
        "mask": (tr("Mask"), MaskScreen),
        "restore": (tr("Restore"), RestoreScreen),
        "chat": (tr("Chat"), ChatScreen),
        "approvals": (tr("Approvals"), ApprovalsScreen),
        "vault": (tr("Vault"), VaultScreen),
        "clients": (tr("Clients"), ClientsScreen),
        "budget": (tr("Private memory"), BudgetScreen),
        "settings": (tr("Settings"), SettingsScreen),
    }


class Workspace(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, screens = desk, _screens()
        self.deck = Deck(lambda name: screens[name][1](desk))
        self.links = {
            name: Button(title, partial(self.go_to, name), "nav", name, f"Ctrl+{number}")
            for number, (name, (title, _)) in enumerate(screens.items(), 1)
        }
        self.lock = Button(tr("Lock"), desk.controller.lock, "nav", "lock", "Ctrl+L")
        for link in (*self.links.values(), self.lock):
            link.setIconSize(QSize(20, 20))
            link.setCheckable(link is not self.lock)
        self.badge = Label("", "badge", centred=True)
        self.badge.setFixedHeight(18)
        self.links["approvals"].setLayout(row(STRETCH, self.badge, margin=8))
        brand = row(8, picture("memveil", 28), Label("MemVeil", "brand"), STRETCH)
        *links, settings = self.links.values()
        parts = 10, brand, 16, *links[:4], 14, *links[4:], STRETCH, settings, self.lock
        sidebar = frame(column(*parts, spacing=2, margin=12), "sidebar")
        sidebar.setFixedWidth(196)
        self.setLayout(row(sidebar, (self.deck, 1), spacing=0))
        desk.wanted.connect(self.go_to)
        desk.serving.waiting_changed.connect(self._count_waiting)
        self._count_waiting()

    @property
    def place(self) -> str:
        screen = self.deck.currentWidget()
        return f"settings/{screen.deck.name}" if isinstance(screen, SettingsScreen) else self.deck.name

    def go_to(self, place: str) -> QWidget:
        """A screen by name, or a tab of the settings: "settings/providers"."""
        name, _, tab = place.partition("/")
        for each, link in self.links.items():
            link.setChecked(each == name)
        screen = self.deck.turn_to(name)
        screen.setFocus()
        return screen.turn_to(tab) if isinstance(screen, SettingsScreen) else screen

    def _count_waiting(self) -> None:
        self.badge.setNum(len(self._desk.serving.waiting))
        self.badge.setVisible(bool(self._desk.serving.waiting))
