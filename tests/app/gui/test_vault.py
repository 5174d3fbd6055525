"""First run, locking, and the vault's screen."""

import csv
import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from memveil.app.gui.controller import Stage
from memveil.engine.engine import Engine
from memveil.engine.spans import Span
from memveil.engine.taxonomy import TYPES
from tests.app.gui.driver import EMAIL, LETTER, NAME
from tests.app.server.rig import KEY
from tests.vault.test_oskeyring import collection  # noqa: F401

VALUES = {NAME: "Real_Name", EMAIL: "Email", "<b>哮喘</b>": "Health_Info", "ana@example.org": "Email"}


@pytest.fixture
def vault(app):
    for value, kind in VALUES.items():
        app.engine.commit(value, [Span(0, len(value), kind, TYPES[kind])])
    return app.go("vault")


def cells(table, column):
    return [table.model().index(row, column).data() for row in range(table.model().rowCount())]


def test_first_run_to_first_mask_and_back_in_with_the_recovery_key(launch, monkeypatch):
    monkeypatch.delenv("MEMVEIL_PASSPHRASE")
    app = launch()
    app.enter(app.screen.passphrase.first, "open sesame")
    app.enter(app.screen.passphrase.second, "open sesam")
    assert "differ" in app.screen.problem.text() and not app.engine.vault.exists
    app.enter(app.screen.passphrase.second, "open sesame")
    key = app.screen.key.shown.toPlainText()
    assert not app.screen.go_on.isEnabled()
    app.press("Space")
    app.click(app.screen.go_on)
    app.click(app.screen.sample)
    app.ready()
    assert "<Email_1>" in app.approve()

    app = launch()
    app.enter(app.screen.secret, "wrong")
    assert "Wrong passphrase" in app.screen.problem.text()
    app.enter(app.screen.secret, key)
    assert "maya.okafor@example.org" in app.values().values()


@pytest.mark.skipif(sys.platform != "linux", reason="Secret Service is Linux's keyring")
@pytest.mark.usefixtures("collection")
def test_with_a_keyring_no_passphrase_is_ever_typed(launch):
    app = launch()
    assert app.screen.keyring.isChecked() and not app.screen.passphrase.isVisible()
    app.click(app.screen.create_vault)
    app.settle()
    assert app.engine.vault.ways_in() == {"keyring", "recovery"}
    app = launch()
    assert app.controller.stage is Stage.OPEN
    app.press("Ctrl+L")
    app.settle()
    assert app.engine.vault.locked
    app.press("Return")
    app.settle()
    assert app.controller.stage is Stage.OPEN


def test_locking_clears_the_screen_the_clipboard_and_credentials(app):
    app.review(f"{LETTER} token {KEY}")
    masked = app.approve()
    screen = app.go("restore")
    app.click(screen.paste)
    app.until(screen.copy.isEnabled)
    app.click(screen.copy)
    assert KEY in app.clipboard
    app.press("Ctrl+L")
    app.settle()
    assert app.engine.vault.locked and not app.clipboard
    assert not [widget for widget in QApplication.allWidgets() if isinstance(widget, QPlainTextEdit)]
    app.click(app.screen.unlock)
    app.settle()
    assert not app.screen.view.editor.text and not app.screen.view.undo.isEnabled()
    app.paste(app.go("restore").reply, masked)
    app.until(lambda: "forgotten" in app.screen.note.text())


def test_an_idle_vault_locks_with_a_page_and_a_dialog_open(app):
    app.configure(vault__auto_lock_minutes=5)
    app.click(app.go("clients").add)
    app.engine.vault.session.last_used -= 301
    app.controller.vault_changed.emit()
    app.controller.housekeep()
    app.until(lambda: app.controller.stage is Stage.LOCKED)
    assert not QApplication.activeModalWidget()


def test_search_filter_sort_and_reveal(app, vault):
    table, header = vault.table, vault.table.horizontalHeader()
    assert "PL2 Identifying: 3, PL3 Sensitive: 1" in vault.chart.accessibleDescription()
    assert "Email: 2" in vault.chart.accessibleDescription()
    orders = []
    for _ in range(2):
        app.click(header.viewport(), QPoint(30, 10))
        app.settle()
        orders.append(cells(table, 0))
    assert orders[0] == orders[1][::-1] == ["<Email_1>", "<Email_2>", "<Health_Info_1>", "<Real_Name_1>"]
    app.choose(vault.level, "PL2 Identifying")
    assert len(table.rows) == 3
    app.type(vault.search, "BO.LI")
    app.until(lambda: cells(table, 0) == ["<Email_1>"])
    app.click_row(table, 0)
    assert cells(table, 1) != [EMAIL]
    app.click(vault.reveal)
    assert cells(table, 1) == [EMAIL]
    app.go("mask")
    assert cells(table, 1) != [EMAIL]
    app.go("clients")
    assert cells(app.screen.activity, 2)[0] == "Revealed"


def test_back_up_delete_many_and_restore(app, vault, tmp_path):
    before = app.values()
    app.click(vault.back_up)
    app.pick(tmp_path / "vault.backup")
    app.click_row(vault.table, 0)
    app.click_row(vault.table, 2, modifier=Qt.KeyboardModifier.ShiftModifier)
    app.press("Delete")
    app.answer(False)
    assert app.values() == before
    app.click(vault.delete)
    app.answer()
    assert len(app.values()) == len(vault.table.rows) == 1
    app.click(vault.restore)
    app.pick(tmp_path / "vault.backup")
    app.answer()
    assert app.values() == before and len(vault.table.rows) == 4


def test_a_backup_opens_on_a_new_machine(launch, app, vault, tmp_path, monkeypatch):
    before = app.values()
    app.click(vault.back_up)
    app.pick(tmp_path / "vault.backup")
    monkeypatch.delenv("MEMVEIL_PASSPHRASE")
    monkeypatch.setenv("MEMVEIL_HOME", str(tmp_path / "other"))
    app = launch()
    app.click(app.screen.restore)
    app.pick(tmp_path / "vault.backup")
    app.answer()
    app.type(app.dialog().findChild(QLineEdit), "correct horse")
    app.answer()
    assert app.controller.stage is Stage.OPEN and app.values() == before


def test_export_asks_first_and_takes_what_is_shown(app, vault, tmp_path):
    app.choose(vault.type, "Email")
    app.click(vault.export)
    app.answer()
    app.pick(tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert {row["value"] for row in csv.DictReader(file)} == {EMAIL, "ana@example.org"}


def test_passphrase_recovery_key_and_upkeep(app, vault):
    tab = app.settings("Security")
    app.click(tab.passphrase)
    for field in app.dialog().findChildren(QLineEdit):
        app.type(field, "new words")
    app.answer()
    app.click(tab.recovery_key)
    app.answer()
    key = app.dialog().findChild(QPlainTextEdit).toPlainText()
    app.answer()
    for secret in ("new words", key):
        other = Engine().vault
        other.unlock(secret)
        other.close()
    generation = app.engine.vault.generation
    app.click(tab.rotate)
    app.click(tab.check)
    app.settle()
    assert app.engine.vault.generation != generation and app.notice == "The vault is sound. Entries: 4"
    app.enter(tab.retention["PL3"], "30")
    app.answer()
    assert app.engine.settings.vault.retention_days == {"PL3": 30}
    app.click(tab.wipe)
    app.answer()
    assert not app.values()
