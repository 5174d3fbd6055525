"""The cloud providers, the chat and the endpoint."""

from PySide6.QtWidgets import QWidget

from memveil.app.gui.controller import Controller
from memveil.app.gui.language import tr
from memveil.app.gui.settings.key_field import KeyField
from memveil.app.gui.settings.tab import Tab, section
from memveil.app.gui.widgets.inputs import Number
from memveil.engine.providers import Provider, ProviderKeys

_USUAL_ADDRESS = {Provider.OPENAI: "https://api.openai.com/v1", Provider.ANTHROPIC: "https://api.anthropic.com"}


class ProvidersTab(Tab):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        names = {Provider.OPENAI: tr("OpenAI, or compatible"), Provider.ANTHROPIC: tr("Anthropic, or compatible")}
        self.keys: dict[Provider, KeyField] = {}
        patience = Number(tr("Time to approve a request"), 1, 86_400, tr("seconds"))
        self.lay_out(
            *(self._provider(provider, name) for provider, name in names.items()),
            section(
                tr("Chat"),
                self.choice("window.chat_provider", tr("Provider"), "", {p.value: name for p, name in names.items()}),
                self.text("window.chat_model", tr("Model"), tr("Its name, as the provider spells it.")),
            ),
            section(
                tr("Local endpoint"),
                self.switch("endpoint.enabled", tr("Run the endpoint"), tr("Only this computer can reach it.")),
                self.number("endpoint.port", "", Number(tr("Port"), 0, 65_535)),
                self.number("endpoint.review_timeout_seconds", tr("After that, it is refused."), patience),
                self.switch("endpoint.instruct_model", tr("Ask the model to keep placeholders as they are")),
            ),
        )

    def _provider(self, provider: Provider, name: str) -> QWidget:
        self.keys[provider] = KeyField(
            self.controller,
            lambda engine: ProviderKeys(engine.vault).get(provider),
            lambda engine, key: ProviderKeys(engine.vault).set(provider, key),
            lambda engine: ProviderKeys(engine.vault).remove(provider),
        )
        advice = tr("For example {url}").format(url=_USUAL_ADDRESS[provider])
        return section(name, self.text(provider.setting, tr("Base URL"), advice), self.keys[provider])
