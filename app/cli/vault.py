"""`vault`: see and delete entries."""

import json
from typing import Annotated

import typer

from memveil.app.cli.terminal import group, note, opened, write
from memveil.engine.errors import InputError

app = group("vault", "See and manage what the vault holds.")


@app.command("list")
def list_(as_json: Annotated[bool, typer.Option("--json")] = False) -> None:
    """List the entries, without their values."""
    with opened() as engine:
        rows = [{"placeholder": e.placeholder, "type": e.type, "level": e.level} for e in engine.vault.entries.all()]
    write(json.dumps(rows) + "\n" if as_json else "".join("\t".join(row.values()) + "\n" for row in rows))


@app.command()
def delete(placeholder: str) -> None:
    """Forget one value."""
    with opened() as engine:
        if not engine.vault.entries.delete([found.placeholder for found in engine.grammar().find(placeholder)]):
            raise InputError("The vault has no such placeholder.")
    note("Deleted. The cloud's copies of this placeholder can no longer be restored.")
