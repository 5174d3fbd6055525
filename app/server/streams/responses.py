"""OpenAI's Responses. A text comes in deltas, and then whole in each event that closes what holds it."""

from memveil.app.server.inbound import Inbound
from memveil.app.server.streams.stream import Json, Key, Stream

_PROSE = {"output_text", "refusal", "reasoning_text", "reasoning_summary_text", "audio.transcript"}
_BINARY = {"response.audio.delta", "response.image_generation_call.partial_image"}
_ENDS = {"response.completed", "response.incomplete", "response.failed", "error"}


class ResponseStream(Stream):
    def __init__(self, inbound: Inbound) -> None:
        super().__init__(inbound)
        self._latest: dict[Key, Json] = {}
        self._sequence: int | None = None

    def _restore(self, data: Json) -> list[Json]:
        kind = str(data.get("type"))
        if kind in _BINARY:
            return []
        subject, _, step = kind.removeprefix("response.").rpartition(".")
        part = next((data[name] for name in ("content_index", "summary_index", "command_index") if name in data), None)
        key = (data.get("output_index"), part, subject)
        if step == "delta" and isinstance(data.get("delta"), str):
            self._latest[key] = data
            data["delta"] = self._piece(key, data["delta"], prose=subject in _PROSE)
            return []
        before = []
        if kind in _ENDS:
            before = self._release()
        elif step == "done":
            before = self._release(*key[: 1 if subject == "output_item" else 2 if subject.endswith("_part") else 3])
        self._inbound.restore(data)
        return before

    def _carrying(self, key: Key, text: str) -> Json:
        latest = self._latest[key]
        return {**latest, "delta": text, **({"logprobs": []} if "logprobs" in latest else {})}

    def _data(self, data: Json) -> str:
        if isinstance(number := data.get("sequence_number"), int):  # an added event moves all later ones up
            self._sequence = number if self._sequence is None else max(number, self._sequence + 1)
            data = {**data, "sequence_number": self._sequence}
        return super()._data(data)

    def failure(self, error: Json) -> bytes:
        # The protocol has the fields at the top. The SDK raises only where they are also under "error".
        return super().failure({**error["error"], **error, "type": "error", "sequence_number": 0})
