"""Colours and icons, light and dark."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from memveil.engine.paths import RESOURCES

ICONS = RESOURCES / "icons"


@dataclass(frozen=True)
class Colours:
    window: str
    sidebar: str
    card: str
    hover: str
    border: str
    outline: str
    text: str
    muted: str
    accent: str
    accent_text: str
    accent_soft: str
    danger_soft: str
    PL1: str
    PL2: str
    PL3: str
    PL4: str


LIGHT = Colours(
    window="#f6f7fb",
    sidebar="#eceef6",
    card="#ffffff",
    hover="#f0f2f8",
    border="#e0e3ed",
    outline="#c3c8d8",
    text="#1c2033",
    muted="#61697f",
    accent="#4f56d6",
    accent_text="#4349c4",
    accent_soft="#e9ebfd",
    danger_soft="#fdecef",
    PL1="#177a5f",
    PL2="#2167cf",
    PL3="#a35c00",
    PL4="#c8284a",
)
DARK = Colours(
    window="#15171f",
    sidebar="#101219",
    card="#1d202b",
    hover="#272b39",
    border="#2d3141",
    outline="#484e64",
    text="#e7e9f2",
    muted="#9aa1b8",
    accent="#5d64e2",
    accent_text="#aab0ff",
    accent_soft="#2a2e52",
    danger_soft="#3d2029",
    PL1="#54cba6",
    PL2="#74adff",
    PL3="#f0b354",
    PL4="#ff8198",
)
_current = LIGHT


def colour(name: str, alpha: float = 1) -> QColor:
    """One of the current theme's colours. A level is a name too."""
    result = QColor(getattr(_current, name, _current.muted))
    result.setAlphaF(alpha)
    return result


def apply(theme: str) -> None:
    global _current
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _current = DARK if theme == "dark" or (theme == "system" and system_is_dark) else LIGHT
    palette, role = QPalette(colour("card"), colour("window")), QPalette.ColorRole
    for name, roles in {
        "text": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        "card": (role.Base, role.ToolTipBase),
        "muted": (role.PlaceholderText,),
        "accent": (role.Highlight, role.Accent),
    }.items():
        for each in roles:
            palette.setColor(each, colour(name))
    palette.setColor(role.HighlightedText, QColor("white"))
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setPalette(palette)
    sheet = Template(Path(__file__).with_name("style.qss").read_text("utf-8"))
    application.setStyleSheet(sheet.substitute(asdict(_current), icons=ICONS.as_posix()))


def sized(font: QFont, pixels: int, *, bold: bool = False) -> QFont:
    result = QFont(font)
    result.setPixelSize(pixels)
    result.setBold(bold)
    return result


def logo() -> QIcon:
    return QIcon(str(ICONS / "memveil.svg"))


@cache
def icon(name: str, stroke: str = "#7d859b") -> QIcon:
    """The default grey reads on both themes."""
    pixmap = QPixmap(72, 72)
    pixmap.fill(Qt.GlobalColor.transparent)
    drawing = (ICONS / f"{name}.svg").read_bytes().replace(b"currentColor", stroke.encode())
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing).render(painter)
    return QIcon(pixmap)
