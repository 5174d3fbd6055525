"""The examples of the README and of the pages on the core. Each other page's are with its own tests."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from memveil.engine.settings import SettingsFile
from tests.docs.examples import ROOT, blocks


@pytest.mark.parametrize("page", ["README.md", "docs/README.zh.md", "docs/library.md"])
def test_python_examples_hold_their_own_assertions(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "python"):
        assert "assert " in block
        exec(block, {})


def test_shell_examples_print_what_their_comments_say(tmp_path):
    (script,) = blocks("docs/cli.md", "sh")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True)
    assert result.stdout.decode().splitlines() == re.findall("# (.*)", script)


def test_the_settings_example_is_valid(home):
    home.mkdir()
    (home / "settings.yaml").write_text(blocks("docs/cli.md", "yaml")[0])
    assert SettingsFile().current().privacy.exceptions == {"Background": False}


def test_links_lead_to_files():
    pages = [ROOT / "README.md", *ROOT.glob("resources/*/README.md"), *(ROOT / "docs").glob("*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
