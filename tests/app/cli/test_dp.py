import json

import pytest
from typer.testing import CliRunner

from memveil.app.cli.dp import app
from memveil.engine.dp.ledger import TOTALS
from memveil.engine.errors import InputError


def dp(*arguments, stdin=""):
    return CliRunner().invoke(app, arguments, stdin, catch_exceptions=False)


def listed(what):
    return json.loads(dp(what, "--json").stdout)


def test_a_memory_from_writing_to_deleting():
    written = dp("remember", stdin="I am 35 years old, mail bo@example.org\x1b[2J")
    memory_id, text = written.stdout.rstrip("\n").split("\t")
    assert "≈" in text
    assert "\x1b" not in text
    assert "budget for age" in written.stderr
    assert memory_id in dp("search", "how old am I?").stdout
    assert dp("budget").stdout.splitlines()[1].split() == ["age", "0.375", "0.375", "out", "protect"]
    assert [(each["original"], each["released"] in text) for each in listed("releases")] == [("35 years old", True)]
    assert json.loads(dp("log").stdout)["epsilon"] == 0.375

    dp("mark", "open", "--memory", memory_id)
    assert "I am 35 years old" in dp("memories").stdout
    dp("delete", memory_id)
    dp("forget", "--all", "--yes")
    assert (listed("memories"), listed("releases")[0]["original"], listed("budget")["spent"]) == ([], None, 0.375)


def test_marks():
    dp("mark", "never", "--attribute", "age", "--scope", "ana")
    dp("mark", "never", "--message", "-", stdin="a secret")
    assert "<Demographic_1>" in dp("remember", "--scope", "ana", stdin="I am 35 years old").stdout
    assert dp("remember", stdin="a secret\n").stdout == ""
    assert dp("scopes").stdout == "default\nana\n"


@pytest.mark.parametrize("arguments", ["delete", "delete nothing", "delete --all", "forget nothing", "mark never"])
def test_bad_commands(arguments):
    with pytest.raises(InputError):
        dp(*arguments.split())


def test_the_audit_fails_on_a_wrong_total(cli, engine):
    dp("remember", stdin="I am 35 years old")
    assert "Charges: 1." in dp("audit").stdout
    engine.vault.shelf(TOTALS, "default").put({"age": {"epsilon": 1, "delta": 0, "charges": 1}})
    result = cli("dp", "audit")
    assert (result.returncode, result.stdout[:25]) == (1, "default: age has ε = 0.37")
