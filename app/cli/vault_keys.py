"""`vault passphrase`, `keyring`, `recovery-key` and `rotate`."""

import sys
from contextlib import closing
from typing import Annotated

import typer

from memveil.app.cli.terminal import CLIENT, Yes, ask_new_passphrase, confirm, note, opened, write
from memveil.app.cli.vault_options import existing
from memveil.engine.engine import Engine, given_passphrase
from memveil.engine.errors import InputError
from memveil.vault import maintenance

_LONGEST_PASSPHRASE = 4096

app = typer.Typer()


def _new_passphrase() -> str:
    if sys.stdin.isatty():
        return ask_new_passphrase()
    line = sys.stdin.buffer.readline(_LONGEST_PASSPHRASE + 1)
    if len(line) > _LONGEST_PASSPHRASE:
        raise InputError(f"A passphrase has at most {_LONGEST_PASSPHRASE} bytes.")
    try:
        return line.decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise InputError("The passphrase is not UTF-8 text.") from None


@app.command()
def passphrase() -> None:
    """Set or change the passphrase. A script gives the new one on standard input.

    Forgot the old one? Unlock with the recovery key in its place.
    """
    with closing(Engine().vault) as vault:
        if not vault.exists and vault.create(_new_passphrase()):
            note(f"Made the vault {vault.path}. Run `memveil vault recovery-key`, in case you forget the passphrase.")
            return
    with opened() as engine:
        engine.vault.set_passphrase(_new_passphrase())
        engine.vault.activity.record(CLIENT, "passphrase")
        if "keyring" in engine.vault.ways_in():
            note("The system keyring opens the vault too. To stop that: `memveil vault keyring --off`.")
    note("The passphrase is set. Earlier backups still open with the one that they were made with.")
    if given_passphrase():
        note("Update MEMVEIL_PASSPHRASE too.")


@app.command()
def keyring(off: Annotated[bool, typer.Option("--off", help="Stop using it.")] = False) -> None:
    """Let the system keyring unlock the vault.

    If the keyring was lost, run this and unlock with the recovery key or passphrase.
    """
    with existing() as engine:
        (engine.vault.leave_keyring if off else engine.vault.use_keyring)()
        engine.vault.activity.record(CLIENT, "keyring")
    note(f"The system keyring {'no longer' if off else 'now'} unlocks the vault.")


@app.command("recovery-key")
def recovery_key(yes: Yes = False) -> None:
    """Print a new recovery key, once. It works wherever the passphrase does."""
    with opened() as engine:
        if "recovery" in engine.vault.ways_in():
            confirm("The present recovery key will stop opening this vault. Replace it?", yes)
        write(engine.vault.new_recovery_key() + "\n")
        engine.vault.activity.record(CLIENT, "recovery key")
    note("Write it down, and keep it away from this computer. It is not shown again.")


@app.command()
def rotate() -> None:
    """Encrypt everything again under a new data key. Placeholders, passphrase and recovery key stay."""
    with existing() as engine:
        maintenance.rotate(engine.vault)
    note("Rotated.")
