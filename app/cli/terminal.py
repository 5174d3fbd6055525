"""What all commands share. The result alone goes to standard output, and notes to standard error."""

import getpass
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Annotated

import typer

from memveil.engine.engine import Engine
from memveil.engine.errors import CancelledError, InputError
from memveil.engine.settings import SettingsFile
from memveil.vault.errors import MemVeilError

CLIENT = "cli"

Scope = Annotated[str, typer.Option(help="Whose entries to use: one scope for each person served.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


def group(name: str, description: str) -> typer.Typer:
    return typer.Typer(name=name, help=description, no_args_is_help=True, rich_markup_mode=None)


def write(result: str) -> None:
    """UTF-8 whatever the locale, with line ends as they are."""
    try:
        sys.stdout.buffer.write(result.encode("utf-8", "backslashreplace"))
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise  # Typer ends quietly on it
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python reports it again at exit
        raise MemVeilError(f"Cannot write the output: {error.strerror}.") from None


def note(message: str) -> None:
    print(f"memveil: {message}", file=sys.stderr)


def has_terminal() -> bool:
    """Whether a person can be asked, even while the standard streams are piped."""
    try:
        os.close(os.open("/dev/tty", os.O_RDWR))
    except OSError:
        return os.name == "nt" and sys.stderr.isatty()
    return True


def ask_secret(prompt: str) -> str:
    try:
        return getpass.getpass(f"{prompt}: ")
    except EOFError:
        raise CancelledError from None


def ask_new_passphrase() -> str:
    passphrase = ask_secret("Choose a passphrase for the vault")
    if passphrase != ask_secret("Type it again"):
        raise InputError("The two passphrases differ.")
    return passphrase


def confirm(question: str, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise InputError(f"{question} To go on without a terminal, add --yes.")
    if not typer.confirm(question, err=True):
        raise CancelledError


def _ask(creating: bool) -> str:
    return ask_new_passphrase() if creating else ask_secret("Passphrase or recovery key")


@contextmanager
def opened(overrides: Mapping[str, object] | None = None) -> Iterator[Engine]:
    """An engine with its vault unlocked, or newly made."""
    engine = Engine(SettingsFile(overrides))
    with closing(engine.vault):
        if engine.open(ask=_ask if has_terminal() else None):
            # A recovery key is for eyes: it must not land in a script's log.
            if sys.stderr.isatty():
                key = engine.vault.new_recovery_key()
                note(f"Made the vault {engine.vault.path}. Write down its recovery key, shown only now:\n\n  {key}\n")
            elif "keyring" in engine.vault.ways_in():
                note("Made a vault. Run `memveil vault recovery-key`, in case the system keyring is ever lost.")
        yield engine
