"""The "always mask" and "never mask" lists."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from memveil.app.gui.controller import Controller
from memveil.app.gui.language import tr
from memveil.app.gui.names import type_names
from memveil.app.gui.review.tasks import swap_terms
from memveil.app.gui.widgets.basic import Button, Label, card, column, row
from memveil.app.gui.widgets.inputs import Choice, Field, type_options
from memveil.app.gui.widgets.table import Column, Table
from memveil.engine.terms import Term


class TermsTab(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        rules, types = {True: tr("Always mask"), False: tr("Never mask")}, type_names()
        self.term = Field(tr("A word or phrase, such as your name"))
        self.rule, self.type = Choice(tr("Rule"), rules), Choice(tr("Type"), type_options())
        self.type.show_value("Real_Name")
        self.add = Button(tr("Add"), self._add, "primary", "plus")
        self.remove = Button(tr("Remove"), self._remove, icon="trash")
        columns: list[Column[Term]] = [
            Column(tr("Term"), lambda term: term.text),
            Column(tr("Rule"), lambda term: rules[term.always], 160),
            Column(tr("Type"), lambda term: types[term.type] if term.always else "", 180),
        ]
        self.table = Table(tr("Term lists"), columns, tr("No terms yet."))
        advice = Label(tr("Terms match in any case, and are kept encrypted in the vault."), "hint", wrap=True)
        form = row((self.term, 1), self.rule, self.type, self.add)
        self.setLayout(column(6, card(form, self.table, row((advice, 1), self.remove))))
        self.table.enables(self.remove)
        self.rule.chosen.connect(self.type.setEnabled)
        self.term.returnPressed.connect(self.add.click)
        controller.vault_changed.connect(self._load)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        self._controller.run(self, lambda engine: engine.terms.all()[::-1], self.table.keep_current)

    def _add(self) -> None:
        term = Term(self.term.text(), self.rule.value, self.type.value)
        self._controller.change_vault(lambda engine: engine.terms.add(term))
        self.term.clear()

    def _remove(self) -> None:
        terms = self.table.selected()
        self._controller.change_vault(lambda engine: swap_terms(engine, (), terms))
