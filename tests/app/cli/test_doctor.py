import socket


def states(result):
    return {line[7:22].strip(): (line[:6].strip(), line[23:]) for line in result.stdout.splitlines()}


def test_a_new_installation_has_no_fault_and_is_left_as_it_was(cli, home):
    result = cli("doctor")
    found = states(result)
    assert (result.returncode, found["tagger"][0], found["extra dp"][0], found["keyring"][0]) == (0, "ok", "ok", "note")
    assert not home.exists()


def test_faults_say_how_to_mend_them(cli, engine):
    engine.vault.close()
    engine.vault.path.write_bytes(b"not a vault")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        engine.settings_file.update({"endpoint.port": taken.getsockname()[1], "llm.model_path": "gone.gguf"})
        result = cli("doctor")
    found = states(result)
    assert result.returncode == 1
    assert (found["vault"][0], "memveil vault" in found["vault"][1]) == ("FAULT", True)
    assert (found["language model"][0], "memveil model add" in found["language model"][1]) == ("FAULT", True)
    assert "endpoint.port" in found["port"][1]


def test_an_extra_that_does_not_load_is_a_fault(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENDP_LIB_DIR", str(tmp_path))
    state, advice = states(cli("doctor"))["extra dp"]
    assert (state, "pip install" in advice) == ("FAULT", True)
