"""A model behind an OpenAI-compatible server, which sees the text unmasked."""

import asyncio
import json
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import httpx2

from memveil.engine.detect.detector import windows
from memveil.engine.detect.llm.errors import AnswerError, KeyNeededError, ModelError, cut_off
from memveil.engine.detect.llm.jobs import POLL_SECONDS, Check, attend
from memveil.engine.detect.llm.prompt import FOLDER, Prompt, chat
from memveil.engine.settings.llm import LlmSettings
from memveil.engine.spans import Range

# In characters. Chinese takes about a token for each, and servers often have a context of 4,096.
_PIECE, _OVERLAP = 1200, 200
# A server reads `<|im_end|>` or `[INST]` in a message as a control token. An invisible character breaks
# the spelling, and folding takes it out of the answer again.
_CONTROL = re.compile(r"<(?=\||/?[a-z_]+>)|\[(?=/?[A-Z_]+\])")


def _defused(text: str) -> str:
    return _CONTROL.sub("\\g<0>\u200b", text)


class ServerModel:
    def __init__(self, settings: LlmSettings, key: str | None) -> None:
        if settings.needs_consent:
            raise ModelError(
                f"The model's server {settings.remote_host} is not on this machine, and would see the text unmasked."
                f" To consent, add --allow-remote-llm, or set llm.allow_remote_host to {settings.remote_host}."
            )
        self._settings, self._key = settings, key

    def pieces(self, prompt: Prompt, text: str, tick: Check) -> Iterator[Range]:
        return windows(text, _PIECE, _OVERLAP)

    def ask(self, prompt: Prompt, piece: str, tick: Check) -> str:
        body = self._body(prompt, piece)
        with ThreadPoolExecutor(1) as worker:
            response = attend(
                worker, lambda check: asyncio.run(self._post(body, check)), self._settings.timeout_seconds, tick
            )
        self._check_status(response.status_code)
        return _content(response)

    def _body(self, prompt: Prompt, piece: str) -> dict[str, object]:
        schema = json.loads((FOLDER / "schema.json").read_bytes())
        return {
            **({"model": self._settings.model} if self._settings.model else {}),
            "messages": chat([_defused(turn) for turn in (*prompt, piece)]),
            "response_format": {"type": "json_schema", "json_schema": {"name": "private_details", "schema": schema}},
            "chat_template_kwargs": {"enable_thinking": False},
            "temperature": 0,
            "max_tokens": self._settings.answer_tokens,
            "stream": False,
        }

    async def _post(self, body: dict[str, object], check: Check) -> httpx2.Response:
        """Asynchronous, so that a cancel or a time-out closes the connection and the server stops writing."""
        url = self._settings.base_url
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        # A proxy from the environment would carry text that is meant for this machine off it.
        async with httpx2.AsyncClient(trust_env=bool(self._settings.remote_host), timeout=None) as client:
            request = asyncio.create_task(client.post(f"{url}/chat/completions", json=body, headers=headers))
            try:
                while not request.done():
                    check()
                    await asyncio.wait([request], timeout=POLL_SECONDS)
                return request.result()
            except httpx2.HTTPError as error:
                raise ModelError(f"No answer from the model's server at {url} ({type(error).__name__}).") from None
            finally:
                request.cancel()
                await asyncio.gather(request, return_exceptions=True)

    def _check_status(self, status: int) -> None:
        """The server's own message is left out, since it may quote the text."""
        server = f"The model's server at {self._settings.base_url}"
        if status in (401, 403) and self._key:
            raise ModelError(f"{server} refused the key. Store another with `memveil model key`.")
        if status in (401, 403):
            raise KeyNeededError(f"{server} wants a key from the unlocked vault. Store it with `memveil model key`.")
        if status != 200:
            raise ModelError(
                f"{server} answered with status {status}. Check that the address ends in /v1, llm.model, and its log."
            )


def _content(response: httpx2.Response) -> str:
    try:
        reply = response.json()
    except ValueError:
        reply = None
    match reply:
        case {"choices": [{"finish_reason": "length" | "content_filter" | "abort" | "error"}, *_]}:
            raise cut_off()
        case {"choices": [{"message": {"content": str(content)}}, *_]}:
            return content
    raise AnswerError("The model's server sent no chat completion, so the text was not checked.")
