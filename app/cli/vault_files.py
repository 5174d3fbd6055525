"""`vault backup`, `restore`, `export` and `check`."""

from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from memveil.app.cli.terminal import CLIENT, Yes, ask_secret, confirm, has_terminal, note, write
from memveil.app.cli.vault_options import InScope, Levels, OlderThan, Search, Types, counted, existing, selection
from memveil.engine.engine import Engine, given_passphrase
from memveil.engine.errors import InputError
from memveil.vault import backup, export, maintenance
from memveil.vault.errors import LockedError, VaultError
from memveil.vault.export import Format

T = TypeVar("T")

app = typer.Typer()


def _with_secret(action: Callable[[str | None], T], prompt: str) -> T:
    """For the commands that must work on a vault that no longer unlocks."""
    try:
        return action(given_passphrase())
    except LockedError as error:
        if not has_terminal():
            raise LockedError(f"{error} Set MEMVEIL_PASSPHRASE to a passphrase or recovery key.") from None
    return action(ask_secret(prompt))


@app.command("backup")
def backup_(file: Path, yes: Yes = False) -> None:
    """Write one encrypted file, which opens anywhere with the passphrase or recovery key.

    It is safe while the window or the endpoint runs.

    Example: memveil vault backup vault.backup
    """
    with existing() as engine:
        engine.vault.refuse_as_target(file)
        if file.is_file():
            confirm(f"Replace {file}?", yes)
        damage = backup.backup(engine.vault, file)
    note(f"Backed up to {file}.")
    if damage:
        raise VaultError("Part of the vault is damaged, and so is that part of the backup. Run `memveil vault check`.")


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="A backup, or a *.copy file.")], yes: Yes = False) -> None:
    """Restore a backup, also where the vault is missing or damaged.

    The backup's own vault gets back what it lacks, and keeps newer entries. Any other vault is replaced.
    Either way, a copy of the present file is kept beside it.

    Example: memveil vault restore vault.backup
    """
    if not file.is_file():
        raise InputError(f"There is no file {file}.")
    with closing(Engine().vault) as vault:
        if vault.exists:
            confirm("Deleted entries will come back, and a backup of another vault replaces this one. Restore?", yes)
            with suppress(VaultError):
                vault.unlock(given_passphrase())
        outcome = _with_secret(partial(backup.restore, vault, file), "The backup's passphrase or recovery key")
    note(f"Restored. The vault holds {counted(outcome.entries)}.")
    for applies, message in (
        (outcome.side_copy, f"The file as it was before is {outcome.side_copy}."),
        (outcome.old_secrets, "The passphrase and recovery key are now those of the backup."),
        (outcome.skipped_ahead, "New numbers skip ahead, past any that were issued after the backup."),
        (not outcome.same_vault, "Clients are as they were at the backup. Review them: `memveil client list`."),
        (outcome.conflicts, f"These meant something else in the backup, and stay: {', '.join(outcome.conflicts)}"),
        (outcome.lost, f"These were damaged, and are lost: {', '.join(outcome.lost)}"),
    ):
        if applies:
            note(message)


@app.command("export")
def export_(
    file: Annotated[Path | None, typer.Argument(help="Without it, standard output.")] = None,
    format_: Annotated[
        Format | None, typer.Option("--format", help="By default json for a .json file, and else csv.")
    ] = None,
    search: Search = None,
    level: Levels = None,
    type_: Types = None,
    scope: InScope = None,
    older_than: OlderThan = None,
    yes: Yes = False,
) -> None:
    """Write the entries and their values in PLAINTEXT.

    In CSV, a cell that a spreadsheet would run or round gets a leading apostrophe. JSON is exact.

    Example: memveil vault export contacts.csv --type Email,Phone
    """
    wanted = selection(search, level, type_, scope, older_than)
    format_ = format_ or (Format.JSON if file and file.suffix.lower() == ".json" else Format.CSV)
    with existing() as engine:
        entries = wanted.of(engine.vault.entries.all())
        confirm(f"An export is not encrypted: whoever gets it can read it. Export {counted(len(entries))}?", yes)
        if file is None or str(file) == "-":
            write(export.render(entries, format_))
            engine.vault.activity.record(CLIENT, "export", (entry.type for entry in entries))
        else:
            note(f"Exported {counted(export.export(engine.vault, file, format_, entries))} to {file}.")


@app.command()
def check(
    repair: Annotated[bool, typer.Option("--repair", help="Rebuild the vault without what is damaged.")] = False,
) -> None:
    """Open every entry and record, and name those that are damaged. Exits with 1 if any is left.

    A repair keeps a copy of the damaged file beside the vault.
    """
    with closing(Engine().vault) as vault:
        action = maintenance.repair if repair else maintenance.check
        report = _with_secret(partial(action, vault), "Passphrase or recovery key")
    damage = report.damage
    faults = [
        *(f"entry {name}" for name in damage.entries),
        *(f"record {name}" for name in damage.records),
        *(f"counter {name}" for name in damage.counters),
        *["file structure"] * damage.structure,
    ]
    write("".join(f"damaged {fault}\n" for fault in faults))
    write(f"sound: {counted(report.entries)}, {report.records} other records\n")
    if report.side_copy:
        note(f"Repaired. The damaged file is {report.side_copy}. Restoring a backup brings back what was dropped.")
    elif damage:
        raise VaultError(
            "The vault is damaged. `memveil vault restore BACKUP` fills the gaps from a backup,"
            " and `memveil vault check --repair` goes on without them."
        )
