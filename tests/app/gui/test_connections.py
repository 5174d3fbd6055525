"""Chat, clients, approvals and the budget page, against a provider on loopback."""

import re
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit

from memveil.engine.clients import Client, Clients, ReviewRule
from memveil.engine.dp import PrivateMemory
from tests.app.gui.driver import EMAIL, LETTER, NAME
from tests.app.server.recording import WAIT, Raw, Upstream
from tests.app.server.replies import chunk, sse
from tests.app.server.rig import CHAT, assistant, user


@pytest.fixture
def ask(app, upstream):
    """Send a chat request to the app's endpoint from another thread."""
    app.configure(endpoint__port=0, endpoint__openai_upstream=f"{upstream.url}/v1")
    app.click(app.go("clients").running)
    app.until(lambda: app.window.serving.url)

    def post(token, *texts):
        body, headers = {"model": "m", "messages": list(map(user, texts))}, {"authorization": f"Bearer {token}"}
        url = app.window.serving.url + CHAT
        return pool.submit(httpx2.post, url, json=body, headers=headers, timeout=WAIT, trust_env=False)

    with ThreadPoolExecutor() as pool:
        yield post


def result(app, future):
    app.until(future.done)
    return future.result()


def test_a_conversation(app, upstream):
    tab = app.settings("Providers")
    app.enter(app.control("endpoint.openai_upstream"), f"{upstream.url}/v1")
    app.enter(tab.keys["openai"].field, "stored-key")
    app.enter(app.control("window.chat_model"), "small")
    app.go("mask")
    app.review(f"Write to {EMAIL} today.")
    app.click(app.screen.send)
    conversation = app.window.desk.conversation
    app.until(lambda: conversation.turns and not conversation.replying)
    chat = app.screen
    assert [bubble.words.toPlainText() for bubble in chat.bubbles] == [f"Write to {EMAIL} today."] * 2
    assert upstream.last.headers["authorization"] == "Bearer stored-key"

    image = f'<img src="{upstream.url}/seen"> ![a]({upstream.url}/seen) '
    upstream.script.append(
        Raw([*sse(chunk({"content": c}) for c in (image, "<Ema", "il_1> <Phone_3> ")), Upstream.STALL])
    )
    app.review(f"My name is {NAME}.")
    app.press("Ctrl+Return")
    app.until(lambda: chat.bubbles[-1].words.toPlainText() == f"{image}{EMAIL} <Phone_3> ")
    assert conversation.replying and "<Phone_3>" in chat.bubbles[-1].note.text() and not chat.view.editor.text
    first = "Write to <Email_1> today."
    assert upstream.last.body["messages"] == [user(first), assistant(first), user("My name is <Real_Name_1>.")]
    app.click(chat.as_sent)
    assert [bubble.words.toPlainText() for bubble in chat.bubbles][::2] == [first, "My name is <Real_Name_1>."]
    app.click(chat.stop)
    assert upstream.hung_up.wait(WAIT) and len(upstream.received) == 2

    upstream.script.append(Raw(b'{"error": {"message": "Overloaded"}}', 529))
    app.review("Go on.")
    app.click(chat.send)
    app.until(lambda: "Overloaded" in chat.error.text())
    app.click(chat.again)
    app.until(lambda: len(chat.bubbles) == 6 and chat.bubbles[-1].words.text == "Go on.")


def test_a_client_is_added_reviewed_and_revoked(app, upstream, ask):
    app.click(app.screen.add)
    app.type(app.dialog().findChild(QLineEdit), "<b>Editor</b>")
    app.choose(app.dialog().findChild(QComboBox), "For every request")
    app.answer()
    token = re.search(r"mv_\w+", app.dialog().findChild(QPlainTextEdit).toPlainText())[0]
    app.answer()

    sent = ask(token, "Mind the zork.", LETTER)
    app.until(lambda: app.window.workspace.badge.isVisible())
    assert app.notice == "<b>Editor</b> is waiting for your approval."
    view = app.go("approvals").view
    app.ready()
    app.click_row(view.findings.list, app.row_of(NAME), x=18)
    app.select("zork")
    app.press("Ctrl+M")
    app.ready()
    assert not upstream.received
    app.press("Ctrl+Return")
    assert result(app, sent).json()["choices"][0]["message"]["content"] == LETTER
    contents = [message["content"] for message in upstream.last.body["messages"]]
    assert contents == ["Mind the <Real_Name_1>.", f"My name is {NAME}. Write to <Email_1> today."]

    screen = app.go("clients")
    assert "<b>Editor</b>" in {event.client for event in screen.activity.rows}
    app.click_row(screen.clients, 0)
    app.click(screen.revoke)
    app.answer()
    assert result(app, ask(token, "Hello")).status_code == 401


def test_denying_or_locking_sends_nothing(app, upstream, ask):
    token = Clients(app.engine.vault).add(Client("tool", review=ReviewRule.ALWAYS))
    screen = app.go("approvals")
    for keys in ("Ctrl+D", "Ctrl+L"):
        sent = ask(token, LETTER)
        app.until(lambda: screen.view and screen.view.isVisible())
        app.press(keys)
        assert result(app, sent).is_error
    assert not upstream.received and not app.window.serving.waiting


def test_a_port_in_use_is_reported(app):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        app.configure(endpoint__port=taken.getsockname()[1], endpoint__enabled=True)
        assert "another program" in app.go("clients").address.text()


def test_the_budget_page(app, ask):
    memory = PrivateMemory(app.engine)
    memory.remember("I am 34 years old.")
    memory.remember("I am 61 years old.")
    app.window.serving.watch_budget()
    app.until(lambda: "used up" in app.notice)
    page = app.go("budget")
    assert page.meters["age"].figure.text() == "Out: 0.38 / 0.38"
    (release,) = page.releases.rows
    assert "34" in release.original and release.released in page.memories.rows[-1].text
    app.choose(page.meters["income"].mark, "Never release")
    app.choose(page.meters["mood"].mark, "No protection needed")
    app.answer(False)
    marks = {account.name: account.mark for account in memory.budget().attributes}
    assert (marks["income"], marks["mood"], page.meters["mood"].mark.value) == ("never", "protect", "protect")
    app.click(page.tabs.tabBar(), page.tabs.tabBar().tabRect(1).center())
    app.click_row(page.memories, 0)
    app.click(page.never)
    app.settle()
    assert len(page.memories.rows) == len(memory.memories()) == 1
