import pytest

from memveil.vault.errors import LockedError, VaultError
from tests.vault.support import PASSPHRASE, issue, mapping, sql


def test_locking_drops_keys_caches_and_credentials(vault, recovery_key):
    dropped = []
    vault.on_lock(lambda: dropped.append(True))
    issue(vault, "ana@example.org")
    issue(vault, "hunter2", "Password", "PL4", credential=True)
    assert mapping(vault)["<Password_1>"] == "hunter2"
    vault.lock()
    assert dropped
    assert vault.session.keys is None
    for action in (vault.entries.all, vault.shelf("term").all, lambda: issue(vault, "bo@example.org")):
        with pytest.raises(LockedError):
            action()
    vault.unlock(recovery_key)
    assert mapping(vault) == {"<Email_1>": "ana@example.org"}
    assert issue(vault, "hunter2", "Password", "PL4", credential=True) == "<Password_2>"


def test_the_idle_lock_is_not_put_off_by_housekeeping(engine):
    engine.settings_file.update({"vault.auto_lock_minutes": 60, "vault.retention_days": {"PL2": 1}})
    engine.vault.session.last_used -= 40 * 60
    engine.housekeep()
    assert not engine.vault.locked
    engine.vault.session.last_used -= 40 * 60
    engine.housekeep()
    with pytest.raises(LockedError):
        engine.restore("<Email_1>")


def test_retention_deletes_only_its_level_and_only_what_is_stale(engine):
    vault = engine.vault
    for value, level in (("old", "PL3"), ("old, in use as generic", "PL3"), ("old, of another level", "PL2")):
        issue(vault, value, level=level)
    sql(vault.path, "UPDATE entry SET last_used = last_used - 31 * 86400")
    issue(vault, "old, in use as generic", level="PL3", generic=True)
    issue(vault, "new", level="PL3")
    engine.settings_file.update({"vault.retention_days": {"PL3": 30}})
    engine.housekeep()
    assert set(mapping(vault)) == {"<Email_2>", "<Email_3>", "<Email_4>", "<Privacy_1>"}


def test_a_failed_transaction_leaves_neither_rows_nor_credentials(vault):
    with pytest.raises(ZeroDivisionError), vault.transaction(write=True):
        issue(vault, "ana@example.org")
        issue(vault, "hunter2", "Password", "PL4", credential=True)
        raise ZeroDivisionError
    assert mapping(vault) == {}


def test_a_vault_that_goes_missing_issues_nothing_more(vault):
    vault.path.unlink()
    with pytest.raises(VaultError, match="Cannot use the vault"):
        issue(vault, "ana@example.org")
    assert not vault.exists


def test_a_vault_that_another_takes_the_place_of_locks(vault, handle):
    dropped = []
    vault.on_lock(lambda: dropped.append(True))
    vault.path.unlink()
    handle().create(PASSPHRASE)
    with pytest.raises(LockedError, match="replaced"):
        issue(vault, "ana@example.org")
    assert vault.locked
    assert dropped
