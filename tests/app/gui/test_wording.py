"""What the Chinese window says of things that the engine names in English."""

import ast
import re

import pytest
from PySide6.QtWidgets import QFileDialog, QLabel

from memveil.app.gui import language, refusals
from memveil.app.gui.wording import explain
from memveil.engine.errors import DetectorError, InputError
from memveil.engine.formats.reading import Limit, OverLimitError
from tests.app.gui.driver import EMAIL, LETTER
from tests.docs.examples import ROOT


def shape(node):
    """A string in the source, with `{}` for each of its fields."""
    if isinstance(node, ast.JoinedStr):
        return "".join(each.value if isinstance(each, ast.Constant) else "{}" for each in node.values)
    return node.value if isinstance(node, ast.Constant) else None


def shape_of(wording):
    return re.sub(r"{\w+}", "{{}}", wording).format()


def shapes_in_the_source():
    for path in (path for folder in ("app", "engine", "vault") for path in (ROOT / folder).rglob("*.py")):
        for node in () if "gui" in path.parts and path.stem == "refusals" else ast.walk(ast.parse(path.read_bytes())):
            yield shape(node)


def test_every_message_that_is_translated_is_still_worded_so(qapp):
    shapes = set(shapes_in_the_source())
    listed = *refusals.MESSAGES, *refusals.CAUSES, *refusals.reworded()
    assert [each for each in listed if shape_of(each) not in shapes] == []


def raised_where_the_window_shows_it():
    folders = (
        "vault",
        "engine/detect/llm",
        "engine/formats",
        "engine/models",
        "engine/settings",
        "app/browser",
        "app/gui",
    )
    for path in (path for folder in folders for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            call = isinstance(node, ast.Raise) and node.exc
            if isinstance(call, ast.Call) and ast.unparse(call.func) not in ("ValueError", "KeyError") and call.args:
                yield shape(call.args[0])


def test_every_refusal_of_the_vault_files_models_and_settings_is_listed(qapp):
    listed = {shape_of(each) for each in (*refusals.MESSAGES, *refusals.reworded())}
    sentences = {each for each in raised_where_the_window_shows_it() if each and re.search("[a-z]{3} [a-z]{2}", each)}
    assert len(sentences) > 50 and sentences - listed == {"{} See `memveil model list`."}  # the command line's


@pytest.fixture
def chinese(qapp):
    language.install("zh")
    yield
    language.install("en")


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (InputError("Cannot use the vault /a: b/{c}: the disk is full."), "无法使用保险库 /a: b/{c}：磁盘已满。"),
        (InputError("The provider answered 401: No key."), "服务商返回了 401: No key。"),
        (DetectorError("The model m.bin is not a GGUF file."), "无法检查这段文字：模型 m.bin 不是 GGUF 文件。"),
        (OverLimitError("a.pdf", Limit.PAGES), "a.pdf 超出上限（1,000 个页面和图片）。请先拆分。"),
        (InputError("Cannot write /a: it is not a file."), "无法写入 /a：它不是文件。"),
        (
            InputError("Line 3 is over the limit of 500 characters. Split it."),
            "第 3 行超出上限（500 个字符）。请先拆分。",
        ),
        (InputError("A sentence that is {not} listed."), "A sentence that is {not} listed."),
    ],
)
def test_an_error_keeps_its_particulars(chinese, error, words):
    assert explain(error) == words


def test_the_chinese_window_has_no_english_of_the_engine_or_of_qt(app, tmp_path):
    app.configure(window__language="zh")
    app.screen.take_files([tmp_path / "gone.txt"])
    app.until(lambda: app.notice == f"无法读取 {tmp_path / 'gone.txt'}：文件或文件夹不存在。")
    app.configure(endpoint__openai_upstream="ftp://nowhere")
    assert app.notice == "未更改：请填写以 http:// 或 https:// 开头的地址。"
    app.review(LETTER)
    app.approve()
    app.engine.mask(EMAIL, scope="Acme")
    activity = app.go("clients").activity.model()
    assert {activity.index(row, 1).data() for row in range(activity.rowCount())} == {"本窗口", "Python 库"}
    people = app.go("vault").scope
    assert {people.itemText(number) for number in range(people.count())} == {"所有用户", "我自己", "Acme"}
    app.click(app.screen.back_up)
    labels = [label.text() for label in app.dialog(QFileDialog).findChildren(QLabel)]
    assert len(labels) == 3 and not any(each.isascii() for each in labels)
