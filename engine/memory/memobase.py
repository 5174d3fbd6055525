"""Memobase's client, and the users that it returns."""

import json
from collections.abc import Mapping
from typing import Any, ClassVar
from urllib.parse import quote
from uuid import uuid4

from memveil.engine.errors import InputError
from memveil.engine.memory.aliases import USER, plain_id
from memveil.engine.memory.messages import mask_messages
from memveil.engine.memory.proxy import Call, Proxy, Steps
from memveil.engine.memory.veil import Veil
from memveil.engine.nested import map_strings

# Parameters that steer a call, and carry nothing of the person's.
_PLAIN = frozenset(
    {
        *("blob_id", "profile_id", "event_id", "blob_type", "status", "page", "page_size", "topk", "max_token_size"),
        *("max_subtopic_size", "similarity_threshold", "event_similarity_threshold", "profile_event_ratio"),
        *("time_range_in_days", "order_by", "limit", "offset", "days"),
    }
)
_BLOB_STRUCTURE = ("role", "created_at", "language", "start_timestamp_in_seconds", "end_time_timestamp_in_seconds")


def _for_url(text: str) -> str:
    """The client pastes its arguments into the URL as they are, where `&` and `#` would cut them short."""
    return quote(text, safe="")


def _for_json_in_url(text: str) -> str:
    return _for_url(json.dumps(text, ensure_ascii=False)[1:-1])


class VeiledMemobase(Proxy):
    METHODS: ClassVar[Mapping[str, str]] = {
        "add_user": "data id",
        "update_user": "user_id data",
        **dict.fromkeys(("get_user", "get_or_create_user", "delete_user"), "user_id"),
        **dict.fromkeys(("get_all_users", "ping", "get_config", "get_usage", "get_daily_usage", "close"), ""),
    }

    def _steps(self, call: Call) -> Steps:
        if call.method == "add_user" and call.arguments.get("id") is None:
            # The data needs its scope before it leaves, so the server cannot be the one to choose the id.
            call = Call(call.method, {**call.arguments, "id": uuid4()}, call.positional)
        named = call.arguments.get(USER, call.arguments.get("id"))
        scope = self._veil.own_scope if named is None else plain_id(named)
        erase = self._veil.before_deleting(scope) if call.method == "delete_user" else None
        result = yield call.masked(lambda name, value: self._argument(name, value, scope))
        if erase:
            erase()
        if call.method in ("get_user", "get_or_create_user"):
            return VeiledUser(result, self._veil, scope, self)
        if call.method == "get_all_users":
            return [self._veil.restore(user, [self._veil.aliases.real(user["id"])]) for user in result]
        return self._veil.restore(result, [scope])

    def _argument(self, name: str, value: Any, scope: str) -> object:
        if name in (USER, "id"):
            return self._veil.aliases.of(USER, scope)
        if name == "search":
            return _for_url(self._veil.query(value, [scope]))
        return value if name in _PLAIN else self._veil.data(value, scope, name)


class VeiledUser(Proxy):
    METHODS: ClassVar[Mapping[str, str]] = dict.fromkeys(
        (
            *("insert", "get", "get_all", "delete", "flush", "buffer", "context"),
            *("profile", "add_profile", "update_profile", "delete_profile"),
            *("event", "update_event", "delete_event", "search_event", "search_event_gist", "search_event_by_tags"),
        ),
        "",
    )

    def __init__(self, inner: Any, veil: Veil, user_id: str, project_client: VeiledMemobase) -> None:
        super().__init__(inner, veil)
        self.user_id, self.project_client = user_id, project_client
        self.fields = veil.restore(inner.fields, [user_id])

    def _steps(self, call: Call) -> Steps:
        return self._veil.restore((yield call.masked(self._argument)), [self.user_id])

    def _argument(self, name: str, value: Any) -> object:
        veil, scope = self._veil, self.user_id
        match name:
            case "blob_data":
                return self._blob(value)
            case "content":
                return veil.text(value, scope, noisy=True)
            case "event_data":
                return veil.data(value, scope, noisy=True)
            case "query":
                return _for_url(veil.query(value, [scope]))
            case "chats":
                return map_strings(mask_messages(veil, value, scope), _for_json_in_url)
            case "topic" | "sub_topic":
                return veil.key(value, scope)
            case "prefer_topics" | "only_topics" | "tags":
                return [_for_url(veil.key(label, scope)) for label in value]
            case "topic_limits":
                return {_for_json_in_url(veil.key(topic, scope)): limit for topic, limit in value.items()}
            case "tag_values":
                masked = {veil.key(tag, scope): veil.data(item, scope, "value") for tag, item in value.items()}
                return map_strings(masked, _for_url)
        return value if name in _PLAIN else veil.data(value, scope)

    def _blob(self, blob: Any) -> object:
        if getattr(blob, "type", None) not in ("chat", "summary", "doc", "code", "transcript"):
            raise InputError("Only chat, summary, doc, code and transcript blobs can be masked: nothing was sent.")
        body = blob.model_copy(update={"fields": None})
        masked = self._veil.data(body, self.user_id, keep=_BLOB_STRUCTURE, noisy=True)
        return masked.model_copy(update={"fields": self._veil.data(blob.fields, self.user_id)})
