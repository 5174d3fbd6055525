"""A client's options, and the lines that connect it."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from memveil.app.gui.controller import Controller
from memveil.app.gui.language import tr
from memveil.app.gui.widgets.basic import Button, Label, row
from memveil.app.gui.widgets.dialogs import Question
from memveil.app.gui.widgets.inputs import Choice, Field
from memveil.app.gui.widgets.marked_text import MarkedText
from memveil.app.server.snippets import snippets
from memveil.engine.clients import LONGEST_NAME, Client, ReviewRule, ToolRestore
from memveil.engine.taxonomy import Level


def review_rules() -> dict[ReviewRule, str]:
    return {
        ReviewRule.NEVER: tr("Never"),
        ReviewRule.PL3: tr("For PL3 and PL4 details"),
        ReviewRule.ALWAYS: tr("For every request"),
    }


def ask_options(parent: QWidget, existing: Client | None, chosen: Callable[[Client], object]) -> None:
    client = existing or Client("")
    name, scope = Field(tr("Client"), tr("The tool's name")), Field(tr("Person"))
    name.setMaxLength(LONGEST_NAME)
    name.setText(client.name)
    name.setEnabled(existing is None)
    scope.setText(client.scope)
    review = Choice(tr("Asks you"), review_rules())
    review.show_value(client.review)
    from_level = (frozenset(each for each in Level if each >= lowest) for lowest in Level)
    level_sets = {each: ", ".join(sorted(each)) for each in (*from_level, client.levels) if each is not None}
    levels = Choice(tr("Masks"), {None: tr("As in Settings"), **level_sets})
    levels.show_value(client.levels)
    in_tools = {ToolRestore.NONE: tr("Nothing"), ToolRestore.BELOW_PL4: tr("All but PL4"), ToolRestore.ALL: tr("All")}
    tools = Choice(tr("Restores in tool calls"), in_tools)
    tools.show_value(client.restore_tools)
    form = QFormLayout(horizontalSpacing=16, verticalSpacing=8)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for control in (name, review, levels, tools, scope):
        form.addRow(Label(control.accessibleName(), "muted"), control)
    whole_vault = QCheckBox(tr("May restore anything in the vault"))
    binary = QCheckBox(tr("May send images and files, which cannot be masked"))
    loosening = QCheckBox(tr("May ask for less masking"))
    whole_vault.setChecked(client.whole_vault)
    binary.setChecked(client.allow_binary)
    loosening.setChecked(client.allow_loosening)

    def confirmed() -> None:
        changed = replace(
            client,
            name=name.text().strip(),
            scope=scope.text().strip(),
            levels=levels.value,
            review=review.value,
            restore_tools=tools.value,
            whole_vault=whole_vault.isChecked(),
            allow_binary=binary.isChecked(),
            allow_loosening=loosening.isChecked(),
        )
        chosen(changed)

    Question(
        parent,
        tr("Client options") if existing else tr("Add a client"),
        tr("Each tool gets a token of its own, which you can revoke."),
        tr("Save") if existing else tr("Add"),
        confirmed,
        *(form, whole_vault, binary, loosening),
        check=lambda: "" if name.text().strip() else tr("Give the client a name."),
    )


def show_lines(parent: QWidget, controller: Controller, url: str, token: str) -> None:
    by_tool = snippets(url, token)
    tool = Choice(tr("Tool"), {lines: title for title, lines in by_tool.items()})
    shown = MarkedText(tr("Lines to copy"))
    shown.setProperty("kind", "code")
    shown.setMinimumSize(640, 130)
    shown.show_text(tool.value)
    tool.chosen.connect(shown.show_text)
    copy = Button(tr("Copy"), lambda: controller.copy_private(shown.text), icon="copy")
    text = tr("Put these lines into the tool. The token is shown only now.")
    if not controller.settings.endpoint.enabled:
        text += " " + tr("Switch the local endpoint on before you use it.")
    Question(parent, tr("Connect the tool"), text, tr("Done"), str, row((tool, 1), copy), shown).cancel.hide()
