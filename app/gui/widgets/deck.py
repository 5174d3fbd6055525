"""Pages of which one shows at a time. Each is built when it is first wanted."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget, QWidget


class Deck(QStackedWidget):
    def __init__(self, build: Callable[[str], QWidget]) -> None:
        super().__init__()
        self._build = build
        self._pages: dict[str, QWidget] = {}
        self.name = ""

    def turn_to(self, name: str) -> QWidget:
        if name not in self._pages:
            self._pages[name] = self._build(name)
            self.addWidget(self._pages[name])
        self.name = name
        self.setCurrentWidget(self._pages[name])
        return self._pages[name]
