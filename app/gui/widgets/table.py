"""A read-only table over a list of any objects."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from memveil.app.gui import theme
from memveil.app.gui.widgets import painting

T = TypeVar("T")
Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_TEXT_ROLES = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)


@dataclass(frozen=True)
class Column(Generic[T]):
    title: str
    text: Callable[[T], str]
    width: int = 0  # without one, it shares the room that is left
    pill: Callable[[T], str] | None = None  # the colour of a label to draw the text in


class _Model(QAbstractTableModel):
    def __init__(self, parent: QWidget, columns: Sequence[Column[Any]]) -> None:
        super().__init__(parent)
        self.columns = columns
        self.rows: Sequence[Any] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        return self.columns[index.column()].text(self.rows[index.row()]) if role in _TEXT_ROLES else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        return self.columns[section].title if role in _TEXT_ROLES and orientation is Qt.Orientation.Horizontal else None


class _Cells(QStyledItemDelegate):
    def __init__(self, model: _Model) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        column, record, area = self._model.columns[index.column()], self._model.rows[index.row()], option.rect
        painter.save()
        painter.setFont(option.font)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, theme.colour("accent_soft"))
        painter.fillRect(QRect(area.left(), area.bottom(), area.width(), 1), theme.colour("border", 0.6))
        if column.pill:
            painting.pill(painter, area.left() + 10, area.center().y(), column.text(record), column.pill(record))
        else:
            painting.line(painter, area.adjusted(10, 0, -6, 0), column.text(record))
        painter.restore()


class Table(QTableView, Generic[T]):
    def __init__(self, name: str, columns: Sequence[Column[T]], when_empty: str) -> None:
        super().__init__(showGrid=False)
        self.when_empty = when_empty
        self._model = _Model(self, columns)
        self.setModel(self._model)
        self.setItemDelegate(_Cells(self._model))
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(36)
        header = self.horizontalHeader()
        header.setDefaultAlignment(painting.LEFT)
        # On the table's own selection, a header asks every row whether it is selected, at each paint.
        header.setSelectionModel(QItemSelectionModel(self._model, header))
        for section, column in enumerate(columns):
            if column.width:
                header.resizeSection(section, column.width)
            else:
                header.setSectionResizeMode(section, QHeaderView.ResizeMode.Stretch)

    @property
    def rows(self) -> Sequence[T]:
        return self._model.rows

    def show_rows(self, rows: Sequence[T]) -> None:
        self.clearSelection()
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()

    def keep_current(self, rows: Sequence[T]) -> None:
        """Show rows that were read again, leaving the selection alone if nothing changed."""
        if rows != self.rows:
            self.show_rows(rows)

    def selected(self) -> list[T]:
        ranges = self.selectionModel().selection().toList()
        return [record for each in ranges for record in self.rows[each.top() : each.bottom() + 1]]

    def enables(self, *widgets: QWidget) -> None:
        """These work on the selection, so they are off while there is none."""

        def follow() -> None:
            for widget in widgets:
                widget.setEnabled(not self.selectionModel().selection().isEmpty())

        self.selectionModel().selectionChanged.connect(follow)
        follow()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme.colour("muted"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(20, 0, -20, 0), flags, self.when_empty)
