"""Locking, the ways into the vault, retention and upkeep."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout

from memveil.app.gui.controller import Controller
from memveil.app.gui.language import tr
from memveil.app.gui.names import level_names
from memveil.app.gui.screens.secrets import NewPassphrase, RecoveryKey
from memveil.app.gui.settings.tab import Tab, section, setting
from memveil.app.gui.tasks import CLIENT
from memveil.app.gui.widgets.basic import Button
from memveil.app.gui.widgets.dialogs import Question
from memveil.app.gui.widgets.inputs import Number, Switch
from memveil.engine.engine import Engine
from memveil.engine.taxonomy import Level
from memveil.vault import maintenance
from memveil.vault.vault import Vault

_YEAR_IN_MINUTES = 525_600


def _logged(action: str, change: Callable[[Vault], str | None]) -> Callable[[Engine], str]:
    def task(engine: Engine) -> str:
        result = change(engine.vault)
        engine.vault.activity.record(CLIENT, action)
        return result or ""

    return task


class SecurityTab(Tab):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        idle = Number(tr("Lock when unused for"), 0, _YEAR_IN_MINUTES, tr("minutes"), zero=tr("Never"))
        clipboard = Number(tr("Clear copied values after"), 1, 86_400, tr("seconds"))
        self.passphrase = Button(tr("Set a passphrase…"), self._ask_passphrase)
        self.recovery_key = Button(tr("Make a new key…"), self._ask_recovery_key)
        self.keyring = Switch(tr("Unlock with this computer's keyring"))
        self.keyring.clicked.connect(self._use_keyring)
        self.retention = {
            lv: Number(f"{lv} {name}", 0, 36_500, tr("days"), zero=tr("Never")) for lv, name in level_names().items()
        }
        self.follow("vault.retention_days", self._show_retention)
        self.check, self.rotate = Button(tr("Check"), self._check), Button(tr("Rotate"), self._rotate)
        self.wipe = Button(tr("Wipe…"), self._ask_wipe, icon="trash")
        self.lay_out(
            section(
                tr("Locking"),
                self.number("vault.auto_lock_minutes", tr("Locking clears the screen and forgets credentials."), idle),
                self.number("window.clipboard_seconds", tr("Masked text stays on the clipboard."), clipboard),
            ),
            section(
                tr("Ways into the vault"),
                setting(tr("Passphrase"), tr("A new one replaces the old one."), self.passphrase),
                setting(tr("Recovery key"), tr("For when the passphrase or keyring is lost."), self.recovery_key),
                setting(self.keyring.accessibleName(), tr("Whoever is logged in here can then unlock."), self.keyring),
            ),
            section(tr("Delete entries that go unused for"), *map(self._retention_row, Level)),
            section(
                tr("Upkeep"),
                setting(tr("Check the vault"), tr("Reads every entry, and changes nothing."), self.check),
                setting(tr("Rotate the key"), tr("Encrypts everything anew. Placeholders stay."), self.rotate),
                setting(tr("Wipe the vault"), tr("Deletes all entries, terms, memories and provider keys."), self.wipe),
            ),
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        self.controller.run(self, lambda engine: (engine.vault.ways_in(), engine.keyring_available()), self._loaded)

    def _loaded(self, state: tuple[set[str], bool]) -> None:
        ways_in, available = state
        self.keyring.setChecked("keyring" in ways_in)
        self.keyring.setEnabled(available or "keyring" in ways_in)

    def _use_keyring(self, on: bool) -> None:
        self.controller.change_vault(_logged("keyring", Vault.use_keyring if on else Vault.leave_keyring))
        self._load()

    def _ask_passphrase(self) -> None:
        fields = NewPassphrase()

        def confirmed() -> None:
            passphrase = fields.text()
            task = _logged("passphrase", lambda vault: vault.set_passphrase(passphrase))
            self.controller.change_vault(task, tr("The passphrase is set."))

        text = tr("Backups that you made before still open with the old one.")
        Question(self, tr("Set a passphrase"), text, tr("Save"), confirmed, fields, check=fields.problem)

    def _ask_recovery_key(self) -> None:
        def show(key: str) -> None:
            shown = RecoveryKey(self.controller, key)
            Question(self, tr("Your recovery key"), RecoveryKey.advice(), tr("Done"), str, shown).cancel.hide()

        def make() -> None:
            self.controller.run(self, _logged("recovery key", Vault.new_recovery_key), show)

        Question(self, tr("Make a new recovery key?"), tr("The old one stops working."), tr("Make a new key"), make)

    def _retention_row(self, level: Level) -> QLayout:
        number = self.retention[level]
        number.entered.connect(lambda days: self._ask_retention(level, days))
        return setting(number.accessibleName(), "", number)

    def _show_retention(self, days: dict[Level, float]) -> None:
        for level, number in self.retention.items():
            number.show_value(days.get(level, 0))

    def _ask_retention(self, level: Level, days: float) -> None:
        before = self.value("vault.retention_days")

        def save() -> None:
            self.controller.configure({"vault.retention_days": {k: d for k, d in {**before, level: days}.items() if d}})

        if not days:
            save()
            return
        title = tr("Delete {level} entries after {days:g} days?").format(level=level, days=days)
        text = tr(
            "It applies to older entries too. The cloud's copies of their placeholders can then never be restored."
        )
        Question(self, title, text, tr("Delete"), save, danger=True).rejected.connect(
            lambda: self._show_retention(before)
        )

    def _check(self) -> None:
        self.controller.run(self, lambda engine: maintenance.check(engine.vault), self._checked)

    def _checked(self, report: maintenance.Report) -> None:
        if not report.damage:
            self.controller.say(tr("The vault is sound. Entries: {count:,}").format(count=report.entries))
            return

        def repair() -> None:
            self.controller.change_vault(lambda engine: maintenance.repair(engine.vault), tr("Repaired."))

        text = tr("Repairing keeps what is sound and sets the damaged file aside. Unreadable entries: {count:,}")
        title = tr("The vault is damaged")
        Question(self, title, text.format(count=len(report.damage.entries)), tr("Repair"), repair, danger=True)

    def _rotate(self) -> None:
        self.controller.change_vault(lambda engine: maintenance.rotate(engine.vault), tr("The key is rotated."))

    def _ask_wipe(self) -> None:
        def wipe() -> None:
            self.controller.change_vault(lambda engine: maintenance.wipe(engine.vault), tr("The vault is wiped."))

        text = tr("No placeholder that the cloud holds can ever be restored again.")
        Question(self, tr("Wipe the vault?"), text, tr("Wipe"), wipe, danger=True)
