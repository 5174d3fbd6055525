"""The review: the text, what will leave, and the details between. Masking, chat and approvals all use it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from memveil.app.gui import highlights
from memveil.app.gui.language import tr
from memveil.app.gui.names import type_names
from memveil.app.gui.review.findings import Findings
from memveil.app.gui.review.session import ReviewSession
from memveil.app.gui.review.state import Item
from memveil.app.gui.review.status import Status
from memveil.app.gui.widgets.basic import STRETCH, Button, Label, card, column, row
from memveil.app.gui.widgets.dialogs import Question
from memveil.app.gui.widgets.marked_text import Highlight, MarkedText
from memveil.engine.masking import Masked


class _Editor(MarkedText):
    """It leaves undoing to the session, where one history holds both typing and decisions."""

    def __init__(self, hint: str, editable: bool) -> None:
        super().__init__(tr("Original text"), hint, editable=editable)
        self.setUndoRedoEnabled(False)
        self.commands: list[Button] = []

    def event(self, event: QEvent) -> bool:
        undoing = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
        asked = event.type() == QEvent.Type.ShortcutOverride
        if asked and isinstance(event, QKeyEvent) and any(map(event.matches, undoing)):
            return False
        return super().event(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        for button in self.commands:
            menu.addAction(button.accessibleName(), button.click).setEnabled(button.isEnabled())
        menu.addSeparator()
        menu.addAction(tr("Copy"), self.copy).setEnabled(self.textCursor().hasSelection())
        menu.addAction(tr("Paste"), self.paste).setEnabled(not self.isReadOnly())
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(event.globalPos())


class ReviewView(QWidget):
    """`releases` are the buttons that let the text out. They work only while the session is ready."""

    def __init__(
        self,
        session: ReviewSession,
        releases: list[Button],
        hint: str = "",
        *,
        others: tuple[QWidget, ...] = (),
        above: QWidget | None = None,
    ) -> None:
        super().__init__()
        self.session, self._releases = session, releases
        self._previewed: Masked | None = None
        self.editor = _Editor(hint, session.editable)
        self.preview = MarkedText(tr("What will leave"), tr("The masked text appears here."))
        self.findings, self.status = Findings(session), Status(session)
        self._provisional = Label("", "hint")
        self.add = Button(tr("Mask selection"), self._add, "quiet", "plus", "Ctrl+M")
        self.resize_span = Button(tr("Resize to selection"), self._resize, "quiet", keys="Ctrl+R")
        self.undo = Button(tr("Undo"), session.undo, "quiet", "undo", "Ctrl+Z")
        self.editor.commands = [self.add, self.resize_span, self.undo]
        tools = row(Label(tr("Original text"), "heading"), STRETCH, self.resize_span, self.add, self.undo, spacing=2)
        original = card(tools, self.editor, spacing=4)
        leaving = card(row(Label(tr("What will leave"), "heading"), STRETCH, self._provisional), self.preview)
        texts = column((original, 5), (leaving, 4), spacing=14)
        self._folding = leaving if above else None  # it leaves its room to what is above while there is no text
        if above:
            texts = column((above, 1), original, leaving, spacing=10)
            self.editor.setFixedHeight(54)
            self.preview.setFixedHeight(50)
        footer = row((self.status, 1), *others, *releases)
        self.setLayout(column((row((texts, 1), self.findings, spacing=14), 1), footer, spacing=14))
        self.setFocusProxy(self.editor)
        self.setTabOrder(self.editor, self.findings.list)
        QShortcut(QKeySequence.StandardKey.Redo, self).activated.connect(session.redo)
        QShortcut(QKeySequence("Ctrl+E"), self).activated.connect(self.editor.setFocus)
        self.editor.edited.connect(session.type_text)
        self.editor.cursorPositionChanged.connect(self._follow_cursor)
        self.editor.selectionChanged.connect(self._follow_selection)
        self.findings.picked.connect(self._scroll_to)
        self.findings.list.selectionModel().currentRowChanged.connect(self._outline_current)
        session.changed.connect(self._refresh)
        self._refresh()

    def confirm(self, then: Callable[[], object]) -> None:
        """Go on with a ready review, asking a second time if a credential would leave with it."""
        review = self.session.review
        if not self.session.ready:
            return
        if self.session.approved or not (exposed := review.exposed_credentials):
            then()
            return
        kinds = ", ".join(dict.fromkeys(type_names().get(span.type, span.type) for span in exposed))
        Question(
            self,
            tr("Send a credential unmasked?"),
            tr("Anyone who sees the text can use it. Not masked: {types}").format(types=kinds),
            tr("Send unmasked"),
            lambda: self.session.ready and self.session.review == review and then(),
            danger=True,
        )

    def release(self, released: Callable[[Masked], object]) -> None:
        self.confirm(lambda: self.session.approve(released))

    def _refresh(self) -> None:
        session, review = self.session, self.session.review
        marks = [Highlight(i.span.start, i.span.end, i.span.level, i.span.level, i.masked) for i in review.items]
        self.editor.show_text(review.text, marks)
        self.preview.set_selectable(session.approved is not None)
        if session.preview is not self._previewed:
            self._previewed = masked = session.preview
            self.preview.show_text(*((masked.text, highlights.of_masked(masked)) if masked else ("", ())))
        provisional = session.preview is not None and not session.approved
        self._provisional.setText(tr("Numbers are final once you approve") if provisional else "")
        if self._folding:
            self._folding.setVisible(bool(review.text))
        self.undo.setEnabled(session.can_undo)
        for button in self._releases:
            button.setEnabled(session.ready)
        self._outline_current()
        self._follow_selection()

    def _outline_current(self) -> None:
        item = self.findings.current
        self.editor.set_current((item.span.start, item.span.end) if item else None)

    def _follow_cursor(self) -> None:
        if self.editor.text == self.session.review.text:
            start, end = self.editor.selection()
            self.findings.point_at(start, max(end, start + 1))

    def _follow_selection(self) -> None:
        start, end = self.editor.selection()
        self.add.setEnabled(start < end)
        resizable = start < end and bool(self.session.review.touching(start, end))
        self.resize_span.setEnabled(resizable)
        self.resize_span.setVisible(resizable)

    def _scroll_to(self, item: Item) -> None:
        self.editor.select(item.span.start, item.span.start)

    def _add(self) -> None:
        start, end = self.editor.selection()
        self.session.decide(self.session.review.added(start, end))
        self.editor.select(end, end)
        self.findings.point_at(start, end)
        self.findings.type.setFocus()

    def _resize(self) -> None:
        start, end = self.editor.selection()
        review = self.session.review
        self.session.decide(review.resized(review.touching(start, end)[0], start, end))
        self.editor.select(end, end)
        self.findings.point_at(start, end)
