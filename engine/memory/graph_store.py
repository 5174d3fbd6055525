"""A LangGraph store, which is what LangMem keeps its memories in. All of its methods end in `batch` or `abatch`."""

import asyncio
import re
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from itertools import takewhile
from typing import Any, TypeGuard

from langchain_core.language_models import BaseChatModel
from langgraph.store.base import BaseStore, GetOp, Item, ListNamespacesOp, Op, PutOp, Result, SearchItem, SearchOp

from memveil.engine.errors import InputError
from memveil.engine.memory import graph_search
from memveil.engine.memory.aliases import USER, plain_id
from memveil.engine.memory.chat_model import VeiledChatModel
from memveil.engine.memory.namespaces import Template
from memveil.engine.memory.recall import POOL, Query
from memveil.engine.memory.veil import Veil

_RANDOM_KEY = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}")
_PAGE = 100


class VeiledStore(BaseStore):
    def __init__(self, inner: BaseStore, veil: Veil, namespace: Sequence[str]) -> None:
        if not isinstance(inner, BaseStore):
            raise InputError("wrap_langmem takes a LangGraph store. Pass a chat model to the result's wrap_model.")
        self._inner, self._veil, self._template = inner, veil, Template.parse(namespace)
        self.supports_ttl, self.ttl_config = inner.supports_ttl, inner.ttl_config

    def wrap_model(self, model: BaseChatModel) -> BaseChatModel:
        """LangMem hands messages and restored memories to its model, so they are masked at that edge too."""
        if not isinstance(model, BaseChatModel):
            raise InputError("wrap_model takes a LangChain chat model, such as the result of init_chat_model.")
        return VeiledChatModel(inner=model, veil=self._veil, variable=self._template.variable)

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        sent = self._mask(ops := list(ops))
        results, refreshes = self._finish(ops, sent, self._inner.batch(sent))
        if refreshes:
            self._inner.batch(refreshes)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        sent = await asyncio.to_thread(self._mask, ops := list(ops))
        results, refreshes = await asyncio.to_thread(self._finish, ops, sent, await self._inner.abatch(sent))
        if refreshes:
            await self._inner.abatch(refreshes)
        return results

    def delete_all(self, user_id: str) -> None:
        """Delete every item in a person's namespaces and, with `forget`, their entries in the vault."""
        erase = self._veil.before_deleting(person := plain_id(user_id))
        prefix, namespaces = self._path((*self._template.pattern, person)), list[tuple[str, ...]]()
        while page := self._inner.list_namespaces(prefix=prefix, limit=_PAGE, offset=len(namespaces)):
            namespaces += page
        for namespace in namespaces:
            while items := self._inner.search(namespace, limit=_PAGE):
                self._inner.batch([PutOp(item.namespace, item.key, None) for item in items])
        erase()

    def _path(self, labels: Sequence[str]) -> tuple[str, ...]:
        """Any label may name somebody."""
        return tuple(self._veil.aliases.of(USER, label) for label in labels)

    def _key(self, key: str) -> str:
        return key if _RANDOM_KEY.fullmatch(key) else self._veil.aliases.of("key", key)

    def _scope(self, namespace: Sequence[str]) -> str:
        return self._template.scope(namespace) or self._veil.own_scope

    def _reorders(self, op: Op) -> TypeGuard[SearchOp]:
        return self._veil.reorders and isinstance(op, SearchOp) and bool(op.query) and 0 <= op.offset < POOL

    def _mask(self, ops: Iterable[Op]) -> list[Op]:
        return [self._masked(op) for op in ops]

    def _masked(self, op: Op) -> Op:
        if isinstance(op, GetOp):
            return op._replace(namespace=self._path(op.namespace), key=self._key(op.key))
        if isinstance(op, PutOp):
            value = op.value and self._veil.data(op.value, self._scope(op.namespace), noisy=True)
            return op._replace(namespace=self._path(op.namespace), key=self._key(op.key), value=value)
        if isinstance(op, SearchOp):
            scope = self._scope(op.namespace_prefix)
            return (graph_search.widened(op) if self._reorders(op) else op)._replace(
                namespace_prefix=self._path(op.namespace_prefix),
                query=op.query and self._veil.query(op.query, [scope]),
                filter=op.filter and self._filter(op.filter, scope),
            )
        if isinstance(op, ListNamespacesOp):
            conditions = op.match_conditions and tuple(c._replace(path=self._path(c.path)) for c in op.match_conditions)
            return op._replace(match_conditions=conditions)
        raise InputError(f"MemVeil does not know the operation {type(op).__name__}, so nothing was sent.")

    def _filter(self, conditions: Mapping[str, Any], scope: str, name: str = "") -> dict[str, Any]:
        masked = {}
        for key, value in conditions.items():
            if key.startswith("$"):
                masked[self._veil.key(key, scope)] = self._veil.operand(value, scope, name, key)
            elif isinstance(value, Mapping):
                masked[self._veil.key(key, scope)] = self._filter(value, scope, key)
            else:
                masked[self._veil.key(key, scope)] = self._veil.data(value, scope, key)
        return masked

    def _finish(self, ops: Sequence[Op], sent: Sequence[Any], found: Sequence[Any]) -> tuple[list[Result], list[Op]]:
        """The restored results, and the reads that renew the items which searches have chosen."""
        results, refreshes = [], list[Op]()
        for op, masked, result in zip(ops, sent, found, strict=True):
            if self._reorders(op):
                result = graph_search.page(op, result, self._order(Query(op.query or "", masked.query), result))
                if op.refresh_ttl and self.supports_ttl:
                    refreshes += [GetOp(item.namespace, item.key, refresh_ttl=True) for item in result]
            results.append(self._restore(result))
        return results, refreshes

    def _order(self, query: Query, found: Sequence[SearchItem]) -> list[int]:
        """A store without an index gives no scores, and its order stands."""
        pool = takewhile(lambda item: item.score is not None, found[:POOL])
        texts = [
            (graph_search.indexed_text(self._inner, item), [self._scope(self._restore(item.namespace))])
            for item in pool
        ]
        return self._veil.order(query, texts)

    def _restore(self, result: Any) -> Any:
        if isinstance(result, list):
            return [self._restore(each) for each in result]
        if isinstance(result, tuple):
            return tuple(map(self._veil.aliases.real, result))
        if isinstance(result, Item):
            item = copy(result)  # a store may hand out the very object that it keeps
            item.namespace, item.key = self._restore(item.namespace), self._veil.aliases.real(item.key)
            item.value = self._veil.restore(item.value, [self._scope(item.namespace)])
            return item
        return result
