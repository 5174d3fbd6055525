"""`client`: the tools that may use the endpoint."""

import json
from dataclasses import replace
from typing import Annotated, Any

import typer

from memveil.app.cli.terminal import group, note, opened, write
from memveil.engine.clients import Client, Clients, ReviewRule, ToolRestore
from memveil.engine.errors import InputError
from memveil.engine.policy import parse_levels

app = group(
    "client", "The tools that may use the endpoint, and what each may do.\n\nExample: memveil client add editor"
)

Review = Annotated[
    ReviewRule | None,
    typer.Option(case_sensitive=False, help="Which requests wait for you in the window. PL3 means PL3 and above."),
]
ClientScope = Annotated[str | None, typer.Option(help="Whose entries it uses: one scope for each person served.")]
Levels = Annotated[str | None, typer.Option(help='Its own levels, as in PL3,PL4, or "settings" to follow those.')]
Tools = Annotated[
    ToolRestore | None, typer.Option(case_sensitive=False, help="Which values are restored into tool arguments.")
]
WholeVault = Annotated[bool | None, typer.Option(help="Restore any placeholder for it, not only its own.")]
Binary = Annotated[bool | None, typer.Option(help="Let it send images, audio and files, which are not masked.")]
Loosening = Annotated[bool | None, typer.Option(help="Let it ask /v1/mask for less masking than its policy.")]


def _changed(client: Client, options: dict[str, Any]) -> Client:
    changes = {name: value for name, value in options.items() if value is not None and name != "name"}
    if (levels := changes.get("levels")) is not None:
        if not levels.strip():  # an unset shell variable must not turn masking off
            raise InputError('Give levels, as in PL3,PL4, or "settings".')
        changes["levels"] = None if levels == "settings" else parse_levels(levels)
    return replace(client, **changes)


@app.command()
def add(
    name: str,
    review: Review = None,
    scope: ClientScope = None,
    levels: Levels = None,
    restore_tools: Tools = None,
    whole_vault: WholeVault = None,
    allow_binary: Binary = None,
    allow_loosening: Loosening = None,
) -> None:
    """Add a client and print its token, which is shown only now. By default it is never reviewed.

    Example: export OPENAI_API_KEY=$(memveil client add editor)
    """
    client = _changed(Client(name), locals())
    with opened() as engine:
        write(Clients(engine.vault).add(client) + "\n")


@app.command("set")
def set_(
    name: str,
    review: Review = None,
    scope: ClientScope = None,
    levels: Levels = None,
    restore_tools: Tools = None,
    whole_vault: WholeVault = None,
    allow_binary: Binary = None,
    allow_loosening: Loosening = None,
) -> None:
    """Change a client's options. A running endpoint follows at once."""
    options = dict(locals())
    with opened() as engine, engine.vault.transaction(write=True):
        clients = Clients(engine.vault)
        clients.update(_changed(clients.get(name), options))


@app.command("list")
def list_(as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False) -> None:
    """Print the clients and their options."""
    with opened() as engine:
        rows = [client.as_json() for client in Clients(engine.vault).all()]
    for row in rows:
        del row["id"]
    if as_json:
        write(json.dumps(rows, ensure_ascii=False) + "\n")
        return
    for row in rows:
        row["levels"] = "settings" if row["levels"] is None else ",".join(row["levels"])
        name = row.pop("name")
        options = (key if value is True else f"{key}={value}" for key, value in row.items() if value is not False)
        write("\t".join([name, *options]) + "\n")


@app.command("new-token")
def new_token(name: str) -> None:
    """Print a new token. The old one stops working, and the client can still restore what it masked."""
    with opened() as engine:
        write(Clients(engine.vault).new_token(name) + "\n")


@app.command()
def revoke(name: str) -> None:
    """Remove a client. Its token stops working at once, and the vault's entries stay."""
    with opened() as engine:
        Clients(engine.vault).revoke(name)
    note(f"Revoked {name}.")
