"""The lines that people copy."""

import json
import shutil
import subprocess

import pytest

from memveil.app.server.snippets import snippets
from tests.docs.examples import blocks

PAGE, DEFAULT_URL, ADDRESS = "docs/endpoint.md", "http://127.0.0.1:8765", "bo@example.org"


@pytest.fixture
def here(rig, monkeypatch):
    monkeypatch.setenv("MEMVEIL_TOKEN", rig.token)

    def moved(example):
        assert DEFAULT_URL in example
        return example.replace(DEFAULT_URL, rig.url)

    return moved


@pytest.mark.parametrize("example", blocks(PAGE, "python"), ids=["openai", "anthropic", "langchain"])
def test_python_examples(rig, here, example, capsys):
    exec(here(example), {})
    assert capsys.readouterr().out == f"Write to {ADDRESS}\n"
    rig.upstream.assert_never_saw(ADDRESS)


@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("sh")), reason="needs curl and a POSIX shell")
def test_curl_examples(rig, here):
    def run(command):
        return json.loads(subprocess.run(["sh", "-c", command], capture_output=True, check=True).stdout)

    assert run(here(*blocks(PAGE, "bash")))["choices"][0]["message"]["content"] == f"Write to {ADDRESS}"
    rig.upstream.assert_never_saw(ADDRESS)
    assert run(snippets(rig.url, rig.token)["curl"])["text"] == "Write to <Email_1>"


def test_the_windows_lines_make_working_clients(rig):
    lines = snippets(rig.url, rig.token)
    for title in ("OpenAI SDK", "Anthropic SDK"):
        exec(lines[title], names := {})
        assert names["client"].models.list().data[0].id == "small"
    exec(lines["LangChain"], names := {})
    assert names["model"].invoke(ADDRESS).content == ADDRESS
