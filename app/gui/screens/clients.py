"""Clients: the tools that may use the endpoint, and what has been done with the vault."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent

from memveil.app.gui.desk import Desk
from memveil.app.gui.language import tr
from memveil.app.gui.names import type_names, when
from memveil.app.gui.screens.client_dialogs import ask_options, review_rules, show_lines
from memveil.app.gui.widgets.basic import STRETCH, Button, Label, Page, card, column, row
from memveil.app.gui.widgets.dialogs import Question
from memveil.app.gui.widgets.inputs import Switch
from memveil.app.gui.widgets.table import Column, Table
from memveil.engine.clients import Client, Clients
from memveil.engine.engine import Engine
from memveil.vault.activity import Event

_RELOAD_MS = 5000


def _read(engine: Engine) -> tuple[list[Client], list[Event]]:
    with engine.vault.unattended():  # a page that is left open must not put off the idle lock
        return Clients(engine.vault).all(), engine.vault.activity.recent()


def _actions() -> dict[str, str]:
    return {
        "mask": tr("Masked"),
        "restore": tr("Restored"),
        "reveal": tr("Revealed"),
        "delete": tr("Deleted"),
        "export": tr("Exported"),
        "backup": tr("Backed up"),
        "restore backup": tr("Restored a backup"),
        "rotate": tr("Rotated the key"),
        "wipe": tr("Wiped the vault"),
        "passphrase": tr("Set the passphrase"),
        "keyring": tr("Changed keyring use"),
        "recovery key": tr("Made a recovery key"),
        "dp-release": tr("Released with noise"),
        "dp-low": tr("Budget running low"),
        "dp-exhausted": tr("Budget used up"),
    }


class ClientsScreen(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._controller, self._serving = desk.controller, desk.serving
        self.running, self.address = Switch(tr("Local endpoint")), Label(wrap=True)
        self.clients, self.activity = self._client_table(), self._activity_table()
        self.add = Button(tr("Add a client…"), self._add, "primary", "plus", "Ctrl+N")
        self.edit = Button(tr("Options…"), self._edit, "quiet")
        self.renew = Button(tr("New token…"), self._renew, "quiet")
        self.revoke = Button(tr("Revoke…"), self._revoke, "quiet", "trash")
        endpoint = column(Label(tr("Local endpoint"), "heading"), self.address, spacing=2)
        tools = row(Label(tr("Clients"), "heading"), STRETCH, self.edit, self.renew, self.revoke, spacing=2)
        self.lay_out(
            tr("Clients"),
            tr("Let other tools send their requests through MemVeil."),
            card(row((endpoint, 1), self.running)),
            (card(tools, self.clients, spacing=2), 4),
            (card(Label(tr("Activity"), "heading"), self.activity, spacing=2), 5),
            actions=(self.add,),
        )
        self.clients.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.clients.enables(self.edit, self.renew, self.revoke)
        self.clients.activated.connect(self.edit.click)
        self.running.clicked.connect(lambda on: self._controller.configure({"endpoint.enabled": on}))
        self._reload = QTimer(self, interval=_RELOAD_MS)
        self._reload.timeout.connect(self._load)
        self._reload.start()
        self._controller.vault_changed.connect(self._load)
        self._controller.settings_changed.connect(self._show_endpoint)
        self._serving.state_changed.connect(self._show_endpoint)
        self._show_endpoint()

    def _client_table(self) -> Table[Client]:
        rules = review_rules()
        columns: list[Column[Client]] = [
            Column(tr("Client"), lambda client: client.name),
            Column(tr("Asks you"), lambda client: rules[client.review]),
            Column(tr("May restore"), lambda c: tr("The whole vault") if c.whole_vault else tr("Only what it sent")),
            Column(tr("Person"), lambda client: client.scope, 130),
        ]
        return Table(tr("Clients"), columns, tr("Add a client to get the lines that connect a tool."))

    def _activity_table(self) -> Table[Event]:
        actions, types = _actions(), type_names()

        def details(event: Event) -> str:
            return ", ".join(f"{types.get(kind, kind)} × {count}" for kind, count in event.counts.items())

        columns: list[Column[Event]] = [
            Column(tr("Time"), lambda event: when(event.time), 144),
            Column(tr("Client"), lambda event: event.client, 150),
            Column(tr("Action"), lambda event: actions.get(event.action, event.action), 160),
            Column(tr("Details"), details),
        ]
        return Table(tr("Activity"), columns, tr("Nothing has happened yet. Values are never logged."))

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        if self.isVisible():
            self._controller.run(self, _read, self._loaded)

    def _loaded(self, contents: tuple[list[Client], list[Event]]) -> None:
        self.clients.keep_current(contents[0])
        self.activity.keep_current(contents[1])

    def _show_endpoint(self) -> None:
        enabled = self._controller.settings.endpoint.enabled
        self.running.setChecked(enabled)
        if self._serving.url:
            self.address.say(tr("Listening at {url}, for this computer only.").format(url=self._serving.url), "good")
        elif enabled and self._serving.problem:
            self.address.say(self._serving.problem, "error")
        else:
            self.address.say(tr("Starting…") if enabled else tr("Off. Tools cannot connect."), "muted")

    def _show_token(self, token: str) -> None:
        self._load()
        url = self._serving.url or f"http://127.0.0.1:{self._controller.settings.endpoint.port}"
        show_lines(self, self._controller, url, token)

    def _add(self) -> None:
        def add(client: Client) -> None:
            self._controller.run(self, lambda engine: Clients(engine.vault).add(client), self._show_token)

        ask_options(self, None, add)

    def _edit(self) -> None:
        def update(client: Client) -> None:
            self._controller.change_vault(lambda engine: Clients(engine.vault).update(client))

        ask_options(self, self.clients.selected()[0], update)

    def _renew(self) -> None:
        name = self.clients.selected()[0].name

        def renew() -> None:
            self._controller.run(self, lambda engine: Clients(engine.vault).new_token(name), self._show_token)

        title = tr("Make a new token for {client}?").format(client=name)
        Question(self, title, tr("Its old token stops working at once."), tr("Make a new token"), renew)

    def _revoke(self) -> None:
        name = self.clients.selected()[0].name

        def revoke() -> None:
            self._controller.change_vault(lambda engine: Clients(engine.vault).revoke(name))

        title = tr("Revoke {client}?").format(client=name)
        Question(self, title, tr("It can no longer mask or restore anything."), tr("Revoke"), revoke, danger=True)
