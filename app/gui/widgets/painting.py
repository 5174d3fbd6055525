"""Shapes that the text views, lists, tables and charts share."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from memveil.app.gui import theme

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LONGEST_LINE = 300


def rounded(painter: QPainter, area: QRect | QRectF, colour: QColor, radius: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(area, radius, radius)


def line(painter: QPainter, area: QRect, text: str, colour: str = "text", align: Qt.AlignmentFlag = LEFT) -> None:
    """One line of plain text, cut short where it does not fit."""
    flat = " ".join(text[:_LONGEST_LINE].split())
    painter.setPen(theme.colour(colour))
    painter.drawText(area, align, painter.fontMetrics().elidedText(flat, Qt.TextElideMode.ElideRight, area.width()))


def pill(painter: QPainter, left: int, middle: int, text: str, colour: str) -> int:
    """A small tinted label. Returns where it ends."""
    font = painter.font()
    painter.setFont(theme.sized(font, 10, bold=True))
    area = QRect(left, middle - 8, painter.fontMetrics().horizontalAdvance(text) + 12, 17)
    rounded(painter, area, theme.colour(colour, 0.15), 5)
    painter.setPen(theme.colour(colour))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
    painter.setFont(font)
    return area.right()
