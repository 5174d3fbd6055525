"""Anthropic's messages. A text's key is its block's index, and the type of its deltas."""

from memveil.app.server.streams.stream import Json, Key, Stream

_TEXT = "text_delta"
_PIECES = {_TEXT: "text", "input_json_delta": "partial_json"}


class MessageStream(Stream):
    def _restore(self, data: Json) -> list[Json]:
        index = data.get("index")
        match data:
            case {"delta": {"type": "thinking_delta" | "signature_delta"}} | {"content_block": {"type": "thinking"}}:
                pass  # signed
            case {"delta": {"type": str(kind)} as delta} if isinstance(delta.get(_PIECES.get(kind)), str):
                delta[_PIECES[kind]] = self._piece((index, kind), delta[_PIECES[kind]], prose=kind == _TEXT)
            case {"content_block": {"type": "text", "text": str(text)} as block}:
                block["text"] = self._piece((index, _TEXT), text, prose=True)
            case {"type": "content_block_stop"}:
                return self._release(index)
            case {"type": "message_stop" | "error"}:
                return self._release()
            case _:
                self._inbound.restore(data, by_model=index is not None)
        return []

    def _carrying(self, key: Key, text: str) -> Json:
        index, kind = key
        return {"type": "content_block_delta", "index": index, "delta": {"type": kind, _PIECES[kind]: text}}
