"""Settings."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabBar, QWidget

from memveil.app.gui.controller import Controller
from memveil.app.gui.desk import Desk
from memveil.app.gui.language import tr
from memveil.app.gui.settings.general import GeneralTab
from memveil.app.gui.settings.masking import MaskingTab
from memveil.app.gui.settings.models import ModelsTab
from memveil.app.gui.settings.providers import ProvidersTab
from memveil.app.gui.settings.security import SecurityTab
from memveil.app.gui.settings.terms import TermsTab
from memveil.app.gui.widgets.basic import Page, column, frame
from memveil.app.gui.widgets.deck import Deck


def _tabs() -> dict[str, tuple[str, Callable[[Controller], QWidget]]]:
    return {
        "masking": (tr("Masking"), MaskingTab),
        "terms": (tr("Term lists"), TermsTab),
        "providers": (tr("Providers"), ProvidersTab),
        "models": (tr("Local model"), ModelsTab),
        "security": (tr("Security"), SecurityTab),
        "general": (tr("General"), GeneralTab),
    }


class SettingsScreen(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        tabs = _tabs()
        self._names = list(tabs)
        self.deck = Deck(lambda name: tabs[name][1](desk.controller))
        self.bar = QTabBar(expanding=False, drawBase=False)
        self.bar.setAccessibleName(tr("Settings"))
        for title, _ in tabs.values():
            self.bar.addTab(title)
        body = column(self.bar, frame(kind="rule"), (self.deck, 1), spacing=0)
        self.lay_out(tr("Settings"), tr("Changes apply at once, also to connected tools."), (body, 1))
        self.bar.currentChanged.connect(lambda number: self.deck.turn_to(self._names[number]))

    def turn_to(self, name: str) -> QWidget:
        """Without a name, the tab that was open last."""
        name = name or self._names[self.bar.currentIndex()]
        self.bar.setCurrentIndex(self._names.index(name))
        return self.deck.turn_to(name)
