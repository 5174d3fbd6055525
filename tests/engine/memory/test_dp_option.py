"""The `dp` option, on each wrapper."""

import re

import pytest
from langgraph.store.memory import InMemoryStore
from memobase import ChatBlob, MemoBaseClient

from memveil.engine import MemVeilError, PrivacyStore
from memveil.engine.dp import PrivateMemory
from memveil.engine.memory import wrap_langmem, wrap_mem0, wrap_memobase
from tests.engine.memory.memobase_api import MemobaseApi
from tests.engine.memory.people import EMAIL, TOKEN, USER, leaked
from tests.engine.memory.recorder import mem0_config, openai_api, recording

TEXT = f"I am 37 years old. Write to {EMAIL} with the token {TOKEN}"
RELEASED = re.compile(rf"I am ≈.+\. Write to {EMAIL} with the token {TOKEN}")

pytestmark = pytest.mark.filterwarnings("ignore:The privacy budget")


def check(read_back, seen, store):
    assert RELEASED.fullmatch(read_back)
    assert "37 years" not in seen and leaked(seen) == []
    assert [release.original for release in PrivateMemory(store).releases(USER)] == ["37 years old"]


def test_mem0_charges_for_writes_alone_and_forgets(store):
    from mem0 import Memory

    ledger = PrivateMemory(store)
    with recording(openai_api(None)) as model:
        memory = wrap_mem0(Memory.from_config(mem0_config(model.url)), store, dp=True, mask_levels=[], forget=True)
        with pytest.warns(UserWarning, match="budget for age"):
            memory.add(TEXT, user_id=USER, infer=False)
        spent = ledger.budget(USER).spent
        (found,) = memory.search("I am 52 years old. Write to whom?", filters={"user_id": USER})["results"]
        check(found["memory"], model.seen, store)
        memory.delete_all(user_id=USER)
    assert "52 years" not in model.seen
    assert ledger.budget(USER).spent == spent > 0
    assert [release.original for release in ledger.releases(USER)] == [None]


def test_langmem(store):
    memories = wrap_langmem(inner := InMemoryStore(), store, dp=PrivateMemory(store))
    memories.put(("memories", USER), "a", {"content": TEXT})
    check(memories.get(("memories", USER), "a").value["content"], str(inner.search(())), store)


def test_memobase(store):
    with recording(MemobaseApi()) as server:
        user = wrap_memobase(MemoBaseClient("test", project_url=server.url), store, dp=True).get_or_create_user(USER)
        user.insert(ChatBlob(messages=[{"role": "user", "content": TEXT}]))
        check(user.context(), server.seen, store)


def test_a_pipeline_on_another_vault_is_refused(store, tmp_path):
    with PrivacyStore(tmp_path / "other.sqlite") as other, pytest.raises(MemVeilError, match="same vault"):
        wrap_langmem(InMemoryStore(), store, dp=PrivateMemory(other))
