"""`vault`: see and delete entries. Its other commands are in `vault_keys` and `vault_files`."""

import json
from typing import Annotated

import typer

from memveil.app.cli import vault_files, vault_keys
from memveil.app.cli.terminal import CLIENT, Yes, confirm, group, note, opened, write
from memveil.app.cli.vault_options import (
    AsJson,
    InScope,
    Levels,
    OlderThan,
    Search,
    Types,
    counted,
    existing,
    selection,
    table,
)
from memveil.engine.engine import Engine
from memveil.engine.errors import InputError
from memveil.vault import export, maintenance, rawfile
from memveil.vault.selection import Selection

app = group("vault", "See and manage what the vault holds.")
app.add_typer(vault_keys.app)
app.add_typer(vault_files.app)

_FOR_GOOD = "The cloud's copies of a deleted placeholder can no longer be restored."


def _exact(engine: Engine, typed: str) -> str:
    """A placeholder in any spelling, also `email_1`, which in a text would be an identifier."""
    grammar = engine.grammar()
    for spelling in (typed.strip(), f"<{typed.strip()}>"):
        for found in grammar.find(spelling):
            if (found.start, found.end) == (0, len(spelling)):
                return found.placeholder
    raise InputError("That is not a placeholder. Give one such as Email_1, or '<Email_1>' in quotes.")


@app.command("list")
def list_(
    search: Search = None,
    level: Levels = None,
    type_: Types = None,
    scope: InScope = None,
    older_than: OlderThan = None,
    reveal: Annotated[bool, typer.Option("--reveal", help="Show the values too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the entries of every scope, oldest first.

    Example: memveil vault list --level PL3 --search asthma --reveal
    """
    wanted = selection(search, level, type_, scope, older_than)
    with opened() as engine:
        entries = wanted.of(engine.vault.entries.all())
        if reveal and entries:
            engine.vault.activity.record(CLIENT, "reveal", (entry.type for entry in entries))
    rows = [export.describe(entry, reveal=reveal) for entry in entries]
    columns = ["placeholder", "type", "level", "scope", "last_used", "uses"] + ["value"] * reveal
    write(json.dumps(rows, ensure_ascii=False) + "\n" if as_json else table(columns, rows))


@app.command()
def reveal(placeholder: str) -> None:
    """Print the value behind a placeholder.

    Example: memveil vault reveal Email_1
    """
    with existing() as engine:
        exact = _exact(engine, placeholder)
        if not (entry := engine.vault.entries.resolve(None, [exact]).get(exact)):
            raise InputError(f"The vault has no value for {exact}.")
        engine.vault.activity.record(CLIENT, "reveal", [entry.type])
    write(entry.value + "\n")


@app.command()
def delete(
    placeholders: Annotated[list[str] | None, typer.Argument(metavar="[PLACEHOLDER]...")] = None,
    search: Search = None,
    level: Levels = None,
    type_: Types = None,
    scope: InScope = None,
    older_than: OlderThan = None,
    yes: Yes = False,
) -> None:
    """Forget the values behind placeholders, or all that the options select. Their numbers are never used again.

    Example: memveil vault delete Email_1

    Example: memveil vault delete --level PL3 --older-than 90
    """
    wanted = selection(search, level, type_, scope, older_than)
    if bool(placeholders) == (wanted != Selection()):
        raise InputError("Name placeholders, or else select with --level, --type, --scope, --older-than or --search.")
    with existing() as engine:
        entries = engine.vault.entries
        if placeholders:
            doomed = {_exact(engine, typed) for typed in placeholders}
        elif doomed := {entry.placeholder for entry in wanted.of(entries.all())}:
            confirm(f"{_FOR_GOOD} Delete {counted(len(doomed))}?", yes)
        else:
            note("No entry matches, so none was deleted.")
            return
        with engine.vault.transaction(write=True):
            readable = entries.resolve(None, doomed)
            count = entries.delete(doomed)
            if placeholders and count < len(doomed):
                unknown = ", ".join(sorted(doomed - readable.keys()))
                raise InputError(f"The vault has no value for {unknown}. Nothing was deleted.")
        engine.vault.activity.record(CLIENT, "delete", (entry.type for entry in readable.values()))
    note(f"Deleted {counted(count)}. {_FOR_GOOD}")
    for copy in rawfile.side_copies(engine.vault.path):
        note(f"The older copy {copy} is unchanged: delete it once you no longer need it.")


@app.command()
def wipe(yes: Yes = False) -> None:
    """Forget every entry, term, memory and provider key, and the log.

    The passphrase, the clients, the spent privacy budget and the numbers used so far all stay.
    """
    with existing() as engine:
        confirm(f"{_FOR_GOOD} Wipe every entry, term, memory and provider key?", yes)
        maintenance.wipe(engine.vault)
    note("Wiped. Backups and exports that you made are unchanged.")


@app.command()
def log(
    limit: Annotated[int | None, typer.Option(min=1, help="Show only this many events.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print the activity log, newest first. It holds no values."""
    with opened() as engine:
        events = engine.vault.activity.recent()[:limit]
    rows = [
        {"time": export.timestamp(event.time), "client": event.client, "action": event.action, "counts": event.counts}
        for event in events
    ]
    if as_json:
        write(json.dumps(rows, ensure_ascii=False) + "\n")
        return
    for row, event in zip(rows, events, strict=True):
        row["counts"] = ", ".join(f"{count} {name}" for name, count in event.counts.items())
    write(table(["time", "client", "action", "counts"], rows))
