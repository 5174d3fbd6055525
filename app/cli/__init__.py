"""The `memveil` command."""

import os
import sys
from importlib import import_module
from importlib.metadata import version
from typing import Annotated

import typer

from memveil.app.cli.terminal import note, write
from memveil.vault.errors import MemVeilError

# Each command's module, which has a Typer `app`. Only the one that runs is imported, to start quickly.
_MODULES = {"detect": "text", "mask": "text", "unmask": "text"} | {
    name: name for name in ("serve", "client", "provider", "vault", "terms", "model", "dp", "config", "doctor")
}

app = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Mask private details before they reach cloud AI, and restore the reply. With no command, open the app.

    Example: memveil mask note.txt | some-ai-tool | memveil unmask
    """
    if show_version:
        write(f"memveil {version('memveil')}\n")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from memveil.app.gui.start import run  # only the window loads Qt

        raise typer.Exit(run())


def add_commands(wanted: str | None = None) -> None:
    for module in [_MODULES[wanted]] if wanted in _MODULES else dict.fromkeys(_MODULES.values()):
        app.add_typer(import_module(f"memveil.app.cli.{module}").app)


def main() -> None:
    if sys.argv[1:] or "_MEMVEIL_COMPLETE" in os.environ:
        add_commands(next(iter(sys.argv[1:]), None))
    try:
        app(prog_name="memveil")
    except MemVeilError as error:
        note(" ".join(str(error).splitlines()))
        sys.exit(1)
