"""Files, the clipboard, the tray and the process."""

import os
import signal
import subprocess
import sys

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from memveil.app import desktop_checks
from memveil.app.gui.instance import Instance
from memveil.engine.engine import Engine
from tests.app.gui.driver import EMAIL, LETTER, PHONE, WAIT_MS
from tests.app.samples import write_pdf
from tests.app.server.recording import WAIT
from tests.app.server.rig import KEY


def drop(app, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    rest = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(app.window, kind(QPointF(400, 200), *rest))
    app.settle()


def tray(app, title):
    next(action for action in app.window.tray.menu.actions() if action.text() == title).trigger()
    app.settle()


def test_open_a_legacy_file_and_save_it_masked(app, tmp_path):
    (tmp_path / "a.csv").write_bytes(f"\ufeff手机,{PHONE}\r\n".encode("gb18030"))
    app.press("Ctrl+O")
    app.pick(tmp_path / "a.csv")
    app.answer()
    app.ready()
    app.press("Ctrl+S")
    app.pick(tmp_path / "masked.csv")
    assert (tmp_path / "masked.csv").read_bytes() == "\ufeff手机,<Phone_1>\r\n".encode()


def test_drop_a_pdf_or_a_scan(app, tmp_path):
    app.go("vault")
    drop(app, write_pdf(tmp_path / "a.pdf", f"Write to {EMAIL} today."))
    assert "<Email_1>" in app.ready().preview.text
    drop(app, write_pdf(tmp_path / "scan.pdf", None))
    assert "Page 1 is a scan" in app.notice and EMAIL in app.ready().editor.text


def test_the_tray_masks_restores_and_locks(app):
    QApplication.clipboard().setText(LETTER)
    tray(app, "Mask clipboard")
    assert app.clipboard == "My name is <Real_Name_1>. Write to <Email_1> today."
    tray(app, "Restore clipboard")
    assert app.clipboard == LETTER
    app.configure(privacy__mask_levels="PL2")
    QApplication.clipboard().setText(f"token {KEY}")
    tray(app, "Mask clipboard")
    assert "unchanged" in app.notice and KEY in app.screen.view.editor.text
    tray(app, "Lock")
    assert app.engine.vault.locked


def test_only_our_real_values_leave_the_clipboard(app):
    app.configure(window__clipboard_seconds=0.05)
    app.review(LETTER)
    app.press("Ctrl+A", "Ctrl+C")
    assert app.clipboard == LETTER
    app.until(lambda: not app.clipboard)
    app.press("Ctrl+C")
    QApplication.clipboard().setText("the person's own")
    app.controller.clipboard.forget()
    assert app.clipboard == "the person's own"


def test_geometry_is_remembered(launch):
    first = launch().window
    first.resize(first.width(), 666)
    assert launch().window.height() == 666


def test_a_second_start_knocks_and_ends(qtbot, cli):
    first = Instance()
    assert first.claim()
    with qtbot.waitSignal(first.knocked, timeout=WAIT_MS):
        second = cli()
    first.release()
    assert (second.returncode, second.stderr) == (0, "memveil: The window is open already.\n")


def test_quitting_while_the_model_loads_is_clean(qtbot):
    with subprocess.Popen([sys.executable, "-m", "memveil.app"], stderr=subprocess.PIPE, text=True) as process:
        try:
            qtbot.waitUntil(lambda: Engine().vault.exists, timeout=WAIT_MS)
            process.send_signal(signal.SIGTERM)
            assert process.wait(WAIT) == 0
        finally:
            process.kill()
        assert "Traceback" not in process.stderr.read()


def test_what_the_system_lacks_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.delenv("DISPLAY", raising=False)
    assert "no display" in desktop_checks.display_problem()
    monkeypatch.setenv("DISPLAY", "unused")
    monkeypatch.setattr(desktop_checks, "_loads", lambda name: "cursor" not in name)
    assert desktop_checks.display_problem().endswith("sudo apt install libxcb-cursor0")
    assert desktop_checks.qt_problem() is None
    (tmp_path / "fc-list").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "fc-list").chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert "fonts-noto-cjk" in desktop_checks.font_problem()
