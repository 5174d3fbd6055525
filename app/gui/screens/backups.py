"""Backing up, restoring a backup and exporting: the questions, and the work that follows."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from PySide6.QtWidgets import QWidget

from memveil.app.gui.controller import Controller
from memveil.app.gui.language import tr
from memveil.app.gui.widgets.dialogs import Question, pick_destination, pick_file
from memveil.app.gui.widgets.inputs import Choice, Field
from memveil.vault import backup
from memveil.vault.contents import Damage
from memveil.vault.entry import Entry
from memveil.vault.errors import LockedError, WrongSecretError
from memveil.vault.export import Format, export


def back_up(parent: QWidget, controller: Controller) -> None:
    def written(damage: Damage) -> None:
        if damage:
            controller.warn(tr("Backed up, but the vault is damaged. Check it under Settings, Security."))
        else:
            controller.say(tr("Backed up. The file opens with your passphrase or recovery key."))

    def picked(path: Path) -> None:
        controller.run(parent, lambda engine: backup.backup(engine.vault, path), written)

    pick_destination(parent, tr("Back up the vault"), f"memveil-{date.today()}.backup", picked)


def _summary(outcome: backup.Outcome) -> str:
    lines = [tr("Backup restored. Entries in the vault: {count}.").format(count=outcome.entries)]
    if outcome.old_secrets:
        lines.append(tr("The vault now opens with the backup's passphrase or recovery key."))
    if outcome.side_copy and not outcome.same_vault:
        lines.append(tr("The vault that it replaced is kept as {path}.").format(path=outcome.side_copy))
    if troubled := len(outcome.lost) + len(outcome.conflicts):
        lines.append(tr("Entries that could not be brought back: {count}.").format(count=troubled))
    return " ".join(lines)


def restore(parent: QWidget, controller: Controller) -> None:
    def attempt(path: Path, secret: str | None = None) -> None:
        def refused(error: Exception) -> None:
            if not isinstance(error, LockedError):
                controller.fail(error)
                return
            field = Field(tr("Passphrase or recovery key"), secret=True)
            wrong = isinstance(error, WrongSecretError)
            text = tr("Wrong passphrase or recovery key.") if wrong else tr("Use the one that it was made with.")
            Question(parent, tr("Unlock the backup"), text, tr("Unlock"), lambda: attempt(path, field.text()), field)

        controller.run(parent, lambda engine: backup.restore(engine.vault, path, secret), restored, refused)

    def restored(outcome: backup.Outcome) -> None:
        controller.enter_vault()
        controller.vault_changed.emit()
        controller.say(_summary(outcome))

    def picked(path: Path) -> None:
        text = tr(
            "A backup of this vault brings back what is missing, and keeps newer entries. "
            "A backup of another vault takes this one's place, which is then set aside."
        )
        Question(parent, tr("Restore this backup?"), text, tr("Restore a backup"), lambda: attempt(path))

    pick_file(parent, tr("Restore a backup"), picked)


def export_entries(parent: QWidget, controller: Controller, entries: Sequence[Entry]) -> None:
    formats = Choice(tr("Format"), {Format.CSV: "CSV", Format.JSON: "JSON"})

    def confirmed() -> None:
        chosen = formats.value

        def picked(path: Path) -> None:
            controller.run(
                parent,
                lambda engine: export(engine.vault, path, chosen, entries),
                lambda count: controller.say(tr("Entries exported: {count}").format(count=count)),
            )

        pick_destination(parent, tr("Export"), f"memveil-entries.{chosen}", picked)

    text = tr("Anyone who gets the file can read every value in it. Entries to export: {count}")
    title, action = tr("Export without encryption?"), tr("Export")
    Question(parent, title, text.format(count=len(entries)), action, confirmed, formats, danger=True)
