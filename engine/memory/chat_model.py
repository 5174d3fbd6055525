"""A LangChain chat model that sees placeholders, and whose replies and tool calls come back restored."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable, RunnableConfig, ensure_config

from memveil.engine.memory.aliases import USER, plain_id
from memveil.engine.memory.messages import STRUCTURE, mask_content
from memveil.engine.memory.veil import Veil

_SIGNED = ("thinking", "redacted_thinking", "reasoning")  # the model's own words, which pass untouched both ways
_CALLS = ("tool_use", "function_call")  # blocks that repeat a tool call, and that providers rebuild from it
_SCHEMAS = ("tools", "tool_choice", "response_format")
# What LangMem writes around a conversation and its memories. Its ids would pass for credentials.
_ID = r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}"
_MARKUP = re.compile(
    rf"</?session_{_ID}>|<instance id={_ID} |^Memory {_ID} |^=+ (?:Human|Ai|Tool|System) Message =+$", re.M
)
# Without it the inner model would report to the caller's callbacks as well, and stream placeholders to them.
_QUIET: RunnableConfig = {"callbacks": []}


def _is(block: object, types: Sequence[str]) -> bool:
    return isinstance(block, Mapping) and block.get("type") in types


class VeiledChatModel(BaseChatModel):
    inner: Runnable[LanguageModelInput, AIMessage]
    veil: Veil
    variable: str  # the key in a run's config that names the person
    cache: bool = False  # a cache on this side would hold the real values

    @property
    def _llm_type(self) -> str:
        return "memveil"

    def bind_tools(self, tools: Sequence[Any], **options: Any) -> Runnable[LanguageModelInput, AIMessage]:
        return self.model_copy(update={"inner": self.inner.bind_tools(tools, **options)})  # type: ignore[attr-defined]

    def _scope(self, config: RunnableConfig | None) -> str:
        person = ensure_config(config).get("configurable", {}).get(self.variable)
        return self.veil.own_scope if person is None else plain_id(person)

    def invoke(self, input: LanguageModelInput, config: RunnableConfig | None = None, **kwargs: Any) -> AIMessage:
        return super().invoke(input, config, scope=self._scope(config), **kwargs)

    async def ainvoke(
        self, input: LanguageModelInput, config: RunnableConfig | None = None, **kwargs: Any
    ) -> AIMessage:
        return await super().ainvoke(input, config, scope=self._scope(config), **kwargs)

    def _generate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: object = None, **kwargs: Any
    ) -> ChatResult:
        scope = kwargs.pop("scope", None) or self._scope(None)
        masked, options = self._request(messages, {"stop": stop, **kwargs}, scope)
        return self._result(self.inner.invoke(masked, _QUIET, **options), scope)

    async def _agenerate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: object = None, **kwargs: Any
    ) -> ChatResult:
        scope = kwargs.pop("scope", None) or self._scope(None)
        masked, options = await asyncio.to_thread(self._request, messages, {"stop": stop, **kwargs}, scope)
        return await asyncio.to_thread(self._result, await self.inner.ainvoke(masked, _QUIET, **options), scope)

    def _request(
        self, messages: Sequence[BaseMessage], options: Mapping[str, Any], scope: str
    ) -> tuple[list[BaseMessage], dict[str, Any]]:
        masked = [self._message(message, scope) for message in messages]
        return masked, {
            name: value if name in _SCHEMAS or isinstance(value, int | float) else self.veil.data(value, scope, name)
            for name, value in options.items()
        }

    def _message(self, message: BaseMessage, scope: str) -> BaseMessage:
        veil = self.veil
        calls = getattr(message, "tool_calls", [])
        # Providers rebuild the raw copies of tool calls from the parsed ones, so those are left out.
        extra = {key: value for key, value in message.additional_kwargs.items() if not (calls and key == "tool_calls")}
        changes: dict[str, Any] = {
            "additional_kwargs": {
                key: value if key in _SIGNED else veil.data(value, scope, key, keep=STRUCTURE)
                for key, value in extra.items()
            }
        }
        if isinstance(message.content, str):
            changes["content"] = veil.text(message.content, scope, markup=_MARKUP)
        else:
            blocks = [block for block in message.content if not (calls and _is(block, _CALLS))]
            changes["content"] = [each if _is(each, _SIGNED) else mask_content(veil, each, scope) for each in blocks]
        if isinstance(message, AIMessage):
            for field in ("tool_calls", "invalid_tool_calls"):
                changes[field] = [
                    {**call, "args": veil.data(call["args"], scope, keep=["json_doc_id"])}
                    for call in getattr(message, field)
                ]
        if isinstance(message, HumanMessage) and message.name:
            changes["name"] = veil.aliases.of(USER, message.name)
        return message.model_copy(update=changes)

    def _result(self, reply: AIMessage, scope: str) -> ChatResult:
        content = reply.content
        if isinstance(content, str):
            content = self.veil.restore(content, [scope])
        else:
            content = [block if _is(block, _SIGNED) else self.veil.restore(block, [scope]) for block in content]
        calls = [{**call, "args": self.veil.restore(call["args"], [scope])} for call in reply.tool_calls]
        restored = reply.model_copy(update={"content": content, "tool_calls": calls})
        return ChatResult(generations=[ChatGeneration(message=restored)])
