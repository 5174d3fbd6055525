"""The list of what was found, with what can be decided about each detail."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QShortcut
from PySide6.QtWidgets import QFrame, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from memveil.app.gui import theme
from memveil.app.gui.language import tr
from memveil.app.gui.names import type_names
from memveil.app.gui.review.session import Phase, ReviewSession
from memveil.app.gui.review.state import Item
from memveil.app.gui.widgets import painting
from memveil.app.gui.widgets.basic import STRETCH, Button, Label, column, row
from memveil.app.gui.widgets.inputs import Choice, type_options
from memveil.app.gui.widgets.table import Column, Index, Table
from memveil.engine.spans import Span

_BOX_WIDTH = 38


def _certainty(span: Span) -> str:
    return tr("your choice") if span.confirmed else f"{span.confidence:.0%}"


class _Rows(QStyledItemDelegate):
    def __init__(self, view: "_List") -> None:
        super().__init__(view)
        self._view = view
        self._types = type_names()
        self._tick = QIcon(str(theme.ICONS / "tick.svg"))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        item, area = self._view.rows[index.row()], option.rect
        span, left, width = item.span, area.left() + _BOX_WIDTH, area.width() - _BOX_WIDTH - 8
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            ground = theme.colour("accent_soft" if self._view.hasFocus() else "hover")
            painting.rounded(painter, area.adjusted(0, 1, 0, -1), ground, 8)
        box = QRect(area.left() + 10, area.center().y() - 8, 18, 18)
        painting.rounded(painter, box, theme.colour("accent" if item.masked else "outline"), 5)
        if item.masked:
            self._tick.paint(painter, box)
        else:
            painting.rounded(painter, box.adjusted(1, 1, -1, -1), theme.colour("card"), 4)
        painter.setFont(theme.sized(option.font, 13))
        value = span.of(self._view.text)
        painting.line(painter, QRect(left, area.top() + 6, width, 20), value, "text" if item.masked else "muted")
        painter.setFont(theme.sized(option.font, 11))
        after = painting.pill(painter, left, area.top() + 36, span.level, span.level) + 7
        details = QRect(after, area.top() + 28, left + width - after, 17)
        certainty = tr("Check: {share}").format(share=_certainty(span)) if span.doubtful else _certainty(span)
        painting.line(painter, details, certainty, "PL3" if span.doubtful else "muted", painting.RIGHT)
        details.setRight(details.right() - painter.fontMetrics().horizontalAdvance(certainty) - 8)
        painting.line(painter, details, self._types.get(span.type, span.type), "muted")
        painter.restore()


class _List(Table[Item]):
    toggled = Signal(object, bool)

    def __init__(self) -> None:
        super().__init__(tr("Private details"), [Column("", self._describe)], "")
        self.text = ""
        self.setItemDelegate(_Rows(self))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.horizontalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(52)

    def _describe(self, item: Item) -> str:
        span = item.span
        words = [span.of(self.text), type_names().get(span.type, span.type), span.level, _certainty(span)]
        words += [tr("doubtful")] if span.doubtful else []
        return ", ".join([*words, tr("masked") if item.masked else tr("not masked")])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and event.position().x() < _BOX_WIDTH:
            item = self.rows[index.row()]
            self.toggled.emit(item, not item.masked)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.currentIndex().isValid():
            super().keyPressEvent(event)
            return
        item, key = self.rows[self.currentIndex().row()], Qt.Key(event.key())
        wanted = {Qt.Key.Key_Space: not item.masked, Qt.Key.Key_Return: True, Qt.Key.Key_Enter: True}
        wanted |= {Qt.Key.Key_Delete: False, Qt.Key.Key_Backspace: False}
        if key in wanted and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.toggled.emit(item, wanted[key])
        else:
            super().keyPressEvent(event)


class Findings(QFrame):
    picked = Signal(object)  # an item, in the list

    def __init__(self, session: ReviewSession) -> None:
        super().__init__()
        self._session = session
        self._following = False
        self.setProperty("kind", "card")
        self.setFixedWidth(300)
        self.list = _List()
        self.count = Label("", "hint")
        self.type = Choice(tr("Type"), type_options())
        self.type.setPlaceholderText(tr("Type"))
        self.always = Button(tr("Always mask"), lambda: self._make_term(True), keys="Ctrl+Shift+A")
        self.never = Button(tr("Never mask"), lambda: self._make_term(False), keys="Ctrl+Shift+N")
        heading = row(4, Label(tr("Private details"), "heading"), STRETCH, self.count, 4, spacing=0)
        self.setLayout(column(4, heading, (self.list, 1), self.type, row(self.always, self.never), margin=12))
        QShortcut(QKeySequence("Ctrl+J"), self).activated.connect(self._focus_list)
        QShortcut(QKeySequence("Ctrl+T"), self).activated.connect(self.type.setFocus)
        self.list.toggled.connect(lambda item, masked: session.decide(session.review.set_masked(item, masked)))
        self.list.selectionModel().currentRowChanged.connect(self._current_changed)
        self.type.chosen.connect(self._retype)
        session.changed.connect(self._refresh)
        self._refresh()

    @property
    def current(self) -> Item | None:
        index = self.list.currentIndex()
        return self.list.rows[index.row()] if index.isValid() else None

    def point_at(self, start: int, end: int) -> None:
        """Make current the first detail that touches this range, if one does."""
        rows = (n for n, item in enumerate(self.list.rows) if item.span.start < end and start < item.span.end)
        if (number := next(rows, None)) is not None:
            self._following = True
            self.list.selectRow(number)
            self._following = False

    def _focus_list(self) -> None:
        self.list.setFocus()
        self.list.selectRow(max(self.list.currentIndex().row(), 0))

    def _refresh(self) -> None:
        session, before = self._session, self.current
        review, scrolled = session.review, self.list.verticalScrollBar().value()
        self.list.text = review.text
        if not review.text:
            self.list.when_empty = tr("Names, numbers and other private details are listed here.")
        elif session.phase in (Phase.CHECKED, Phase.MODEL_SKIPPED):
            self.list.when_empty = tr("Nothing private found. If something was missed, select it in the text.")
        else:
            self.list.when_empty = tr("Not checked.") if session.error else tr("Checking…")
        self.list.show_rows(review.items)
        if before:
            self.point_at(before.span.start, before.span.end)
        self.list.verticalScrollBar().setValue(scrolled)
        counts = {"masked": len(review.chosen), "all": len(review.items)}
        self.count.setText(tr("{masked} of {all} masked").format(**counts) if review.items else "")
        self._show_current()

    def _current_changed(self) -> None:
        self._show_current()
        if self.current and not self._following:
            self.picked.emit(self.current)

    def _show_current(self) -> None:
        item = self.current
        self.type.setEnabled(item is not None)
        self.type.show_value(item and item.span.type)
        for button in (self.always, self.never):  # a term is stored, which a credential must not be
            button.setEnabled(item is not None and not item.span.credential)

    def _retype(self, kind: str) -> None:
        if item := self.current:
            self._session.decide(self._session.review.retyped(item, kind))

    def _make_term(self, always: bool) -> None:
        if item := self.current:
            self._session.make_term(item, always)
