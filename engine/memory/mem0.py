"""Mem0's open-source and hosted clients."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from pydantic import BaseModel

from memveil.engine.errors import InputError
from memveil.engine.memory.aliases import ANY, USER, plain_id
from memveil.engine.memory.mem0_search import search
from memveil.engine.memory.messages import mask_messages
from memveil.engine.memory.proxy import Call, Proxy, Steps
from memveil.engine.memory.recall import Query
from memveil.engine.memory.shapes import Walk
from memveil.engine.memory.veil import OWNERS
from memveil.vault.records import Shelf

_IDS = {USER: USER, "actor_id": USER, "entity_id": USER, "agent_id": "agent_id", "run_id": "run_id", "app_id": "app_id"}
_OPERATORS = frozenset({"eq", "ne", "gt", "gte", "lt", "lte", "in", "nin", "contains", "icontains"})
# Fields and parameters that steer a call, and carry nothing of the person's.
_PLAIN_FIELDS = frozenset({"memory_ids", "timestamp", "expiration_date", "created_at", "updated_at"})
_PLAIN = _PLAIN_FIELDS | {
    *("memory_id", "memory_export_id", "idempotency_key", "memory_type", "feedback", "llm", "version", "fields"),
    *("top_k", "limit", "threshold", "page", "page_size", "output_format", "reference_date", "start_date", "end_date"),
}


def _people(data: object) -> Iterator[str]:
    """The users that arguments or filters ask for. One that they exclude is not among them."""
    if isinstance(data, list | tuple):
        for item in data:
            yield from _people(item)
    elif isinstance(data, Mapping | BaseModel):
        for key, value in dict(data).items():
            if key in (USER, "entity_id") and value is not None:
                wanted = value.get("in", value.get("eq", [])) if isinstance(value, Mapping) else value
                names = wanted if isinstance(wanted, list | tuple) else [wanted]
                yield from (plain_id(name) for name in names if name != ANY)
            elif key in ("filters", "options", "AND", "OR"):
                yield from _people(value)


def _conditions(data: Mapping[str, Any]) -> set[str]:
    """The names of all that a call's arguments and filters set."""
    names = set()
    for key, value in data.items():
        if key in ("filters", "options") and value is not None:
            names |= _conditions(dict(value))
        elif value is not None:
            names.add(key)
    return names


class VeiledMem0(Proxy):
    METHODS: ClassVar[Mapping[str, str]] = {
        "add": "messages",
        "search": "query",
        "update": "memory_id text",
        **dict.fromkeys(("get", "history", "delete", "feedback"), "memory_id"),
        **dict.fromkeys(("batch_update", "batch_delete"), "memories"),
        **dict.fromkeys(("get_profile", "generate_profile"), "entity_id"),
        **dict.fromkeys(("get_all", "delete_all", "users", "delete_users", "reset", "close"), ""),
        **dict.fromkeys(("get_summary", "create_memory_export", "get_memory_export"), ""),
    }

    def _steps(self, call: Call) -> Steps:
        people = list(dict.fromkeys(_people(call.arguments)))
        if call.method.startswith("batch_"):
            return (yield from self._batch(call))
        memory_id = call.arguments.get("memory_id")
        if call.method in ("update", "feedback") and not people:
            people = [(yield from self._owner_to_write(memory_id))]
        elif call.method == "history":
            owner = yield from self._owner(memory_id)
            return self._veil.restore((yield call.masked(self._argument)), [] if owner is None else [owner])
        elif call.method == "get" and (owner := self._owners.get(str(memory_id))):
            people = [owner]
        if call.method == "add" and len(people) > 1:
            raise InputError("A memory is added for one user_id at a time.")
        whole = call.method in ("delete_all", "delete_users") and _conditions(call.arguments) == {USER}
        erase = self._veil.before_deleting(people[0]) if whole and len(people) == 1 else None
        masked = call.masked(lambda name, value: self._argument(name, value, people))
        if call.method == "search" and call.arguments.get("query") and self._veil.reorders:
            query = Query(call.arguments["query"], masked.arguments["query"])
            result = yield from search(masked, self._inner.search, partial(self._order, query, people))
        else:
            result = yield masked
        if call.method == "add":
            self._note_owner(result, people[0] if people else self._veil.own_scope)
        result = self._restore(result, people)
        if erase:
            erase()
        return result

    def _batch(self, call: Call) -> Steps:
        memories = []
        for memory in call.arguments.get("memories", ()):
            people = [(yield from self._owner_to_write(memory.get("memory_id")))] if len(memory) > 1 else []
            memories.append({name: self._argument(name, value, people) for name, value in memory.items()})
        return (yield call.masked(lambda name, value: memories if name == "memories" else self._argument(name, value)))

    @property
    def _owners(self) -> Shelf:
        return self._veil.vault.shelf(OWNERS)

    def _owner(self, memory_id: object) -> Steps:
        """The scope of a memory: from the vault, which also knows deleted ones, or else from Mem0."""
        owner = self._owners.get(str(memory_id))
        if owner is None and (memory := (yield Call("get", {"memory_id": memory_id}, 1))):
            owner = self._user_of(memory) or self._veil.own_scope
            self._note_owner(memory, owner)
        return owner

    def _owner_to_write(self, memory_id: object) -> Steps:
        if (owner := (yield from self._owner(memory_id))) is None:
            raise InputError("There is no memory with this id.")
        return owner

    def _note_owner(self, result: object, scope: str) -> None:
        memories = result.get("results", [result]) if isinstance(result, Mapping) else result
        if isinstance(memories, list):
            ids = [memory["id"] for memory in memories if isinstance(memory, Mapping) and "id" in memory]
            self._owners.put(dict.fromkeys(map(str, ids), scope))

    def _user_of(self, record: Mapping[str, Any]) -> str | None:
        alias = record.get(USER)
        return self._veil.aliases.real(alias) if isinstance(alias, str) and alias != ANY else None

    def _argument(self, name: str, value: Any, people: Sequence[str] = ()) -> object:
        scope = people[0] if len(people) == 1 else self._veil.own_scope
        if name == "options" and isinstance(value, BaseModel):
            given = {field: item for field, item in value if field in value.model_fields_set and item is not None}
            return value.model_copy(update={field: self._argument(field, given[field], people) for field in given})
        if name == "messages":
            return mask_messages(self._veil, value, scope, noisy=True)
        if name == "query":
            return self._veil.query(value, people)
        if name in ("text", "data") and isinstance(value, str):
            return self._veil.text(value, scope, noisy=True)
        if name == "filters":
            return self._filter(value, people)
        return value if name in _PLAIN else self._data(name, value, people)

    def _data(self, name: str, value: Any, people: Sequence[str], operator: str = "eq") -> Any:
        if name in _PLAIN_FIELDS or value == ANY:
            return value
        if name in _IDS:
            return Walk(lambda item, _: self._veil.aliases.of(_IDS[name], plain_id(item)), str)(value)
        scope = people[0] if people else self._veil.own_scope
        if name == "metadata" and isinstance(value, Mapping):
            ids = {key: self._data(key, item, people) for key, item in value.items() if key in _IDS}
            rest = {key: item for key, item in value.items() if key not in _IDS}
            return {**self._veil.data(rest, scope, keep=_PLAIN_FIELDS), **ids}
        return self._veil.operand(value, scope, name, operator)

    def _filter(self, node: Any, people: Sequence[str]) -> Any:
        """A branch that names its own user is masked in that user's scope."""
        if isinstance(node, list | tuple):
            return [self._filter(branch, people) for branch in node]
        if not isinstance(node, Mapping):
            raise InputError("Filters are a dict, and AND, OR and NOT hold lists of dicts.")
        people = list(_people(node)) or people
        masked = {}
        for key, value in node.items():
            if key in ("AND", "OR", "NOT"):
                masked[key] = self._filter(value, people)
                continue
            field = key if key in _IDS else self._veil.key(key, people[0] if people else self._veil.own_scope)
            if isinstance(value, Mapping) and value.keys() <= _OPERATORS:
                masked[field] = {name: self._data(key, operand, people, name) for name, operand in value.items()}
            else:
                masked[field] = self._data(key, value, people)
        return masked

    def _scopes(self, memory: Mapping[str, Any], people: Sequence[str]) -> Sequence[str]:
        """Each memory is read in its owner's scope, unless the call named other people."""
        if owner := self._user_of(memory):
            return [owner] if owner in people or not people else []
        return people or [self._veil.own_scope]

    def _order(self, query: Query, people: Sequence[str], memories: Sequence[Mapping[str, Any]]) -> list[int]:
        return self._veil.order(query, [(memory["memory"], self._scopes(memory, people)) for memory in memories])

    def _restore(self, result: Any, people: Sequence[str]) -> Any:
        if isinstance(result, list):
            return [self._restore(item, people) for item in result]
        if not isinstance(result, Mapping):
            return self._veil.restore(result, people or [self._veil.own_scope])
        if self._user_of(result):
            return self._veil.restore(result, self._scopes(result, people))
        rest = {key: None if key == "results" else value for key, value in result.items()}
        restored = self._veil.restore(rest, people or [self._veil.own_scope])
        return {**restored, "results": self._restore(result["results"], people)} if "results" in result else restored
