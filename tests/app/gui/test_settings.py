"""Settings, themes and languages."""

import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLabel, QWidget

from memveil.app.gui.widgets.basic import Label
from memveil.app.gui.widgets.inputs import Field
from memveil.app.gui.widgets.marked_text import MarkedText
from memveil.engine.paths import RESOURCES
from memveil.engine.settings import SettingsFile
from tests.app.gui.driver import EMAIL, LETTER
from tests.docs.examples import ROOT

CATALOGUE = RESOURCES / "translations" / "memveil_zh_CN.ts"


def test_levels_exceptions_and_mode_apply_to_the_open_text(app):
    view = app.review(f"Write to {EMAIL}. I was diagnosed with asthma.")
    tab = app.settings("Masking")
    app.click(tab.levels["PL2"])
    app.until(lambda: view.preview.text == f"Write to {EMAIL}. I was diagnosed with <Health_Info_1>.")
    app.choose(tab.exception_type, "Email · PL2")
    app.choose(app.control("privacy.mode"), "Generic: <Privacy_1>")
    app.choose(app.control("privacy.sensitivity"), "High")
    app.until(lambda: view.preview.text.startswith("Write to <Privacy_1>."))
    privacy = SettingsFile().current().privacy
    assert (privacy.mask_levels, privacy.exceptions, privacy.sensitivity) == (("PL3", "PL4"), {"Email": True}, "high")


def test_it_follows_the_file_and_reports_a_bad_value(app):
    tab = app.settings("Masking")
    SettingsFile().update({"privacy.mask_levels": "PL1"})
    app.until(lambda: [switch.isChecked() for switch in tab.levels.values()] == [True, False, False, False])
    app.settings("Providers")
    app.enter(app.control("endpoint.openai_upstream"), "ftp://nowhere")
    assert "http://" in app.notice and not app.control("endpoint.openai_upstream").text()
    SettingsFile().path.write_text("privacy: [")
    app.until(lambda: "not valid YAML" in app.notice)


def test_term_lists(app):
    view = app.review("The Zork is here.")
    tab = app.settings("Term lists")
    app.enter(tab.term, "zork")
    app.until(lambda: view.preview.text == "The <Real_Name_1> is here.")
    app.click_row(tab.table, 0)
    app.click(tab.remove)
    app.settle()
    assert not app.engine.terms.all() and not tab.table.rows


def test_theme_and_language_change_at_once_and_keep_the_draft(app):
    app.review(LETTER)
    app.settings("General")
    app.choose(app.control("window.theme"), "Dark")
    assert app.window.grab().toImage().pixelColor(600, 5).lightness() < 60
    app.choose(app.control("window.language"), "简体中文")
    assert app.window.workspace.place == "settings/general"
    assert app.go("mask").approve.accessibleName() == "批准并复制"
    assert app.screen.view.editor.text == LETTER


def test_every_control_has_a_name_and_no_label_renders_markup(app):
    for name in app.window.workspace.links:
        app.go(name)
    for number in range(app.screen.bar.count()):
        app.settings(app.screen.bar.tabText(number))
    widgets = app.window.workspace.findChildren(QWidget)
    kinds = QAbstractButton, QComboBox, QAbstractSpinBox, QAbstractItemView, Field, MarkedText
    ours = [each for each in widgets if isinstance(each, kinds) and type(each).__module__.startswith("memveil")]
    assert len(ours) > 100 and all(each.accessibleName() or each.isHidden() for each in ours)
    assert {type(each) for each in widgets if isinstance(each, QLabel)} == {Label}


def test_every_string_is_translated_and_compiled(tmp_path):
    fresh = shutil.copy(CATALOGUE, tmp_path / CATALOGUE.name)
    subprocess.run([sys.executable, ROOT / "packaging" / "translations.py", fresh], check=True, capture_output=True)
    messages = list(ElementTree.parse(fresh).iter("message"))
    assert messages
    for message in messages:
        source, translation = message.findtext("source"), message.find("translation")
        assert translation.text and not translation.attrib, source
        assert sorted(re.findall("{.*?}", source)) == sorted(re.findall("{.*?}", translation.text))
    assert fresh.with_suffix(".qm").read_bytes() == CATALOGUE.with_suffix(".qm").read_bytes()
