"""A Mem0 that already has memories when it is wrapped."""

import asyncio
import json
import time
from uuid import uuid4

import pytest

from memveil.engine import MemVeilError
from memveil.engine.memory import wrap_mem0
from tests.engine.memory.people import EMAIL, ENGLISH, NAME, PHONE, USER, files_in, leaked
from tests.engine.memory.recorder import mem0_config, openai_api, recording

MINE, WRITE, UNMASKED = {"user_id": USER}, f"Write to {EMAIL}", "unmasked memories"


@pytest.fixture
def model():
    with recording(openai_api(lambda body: {"content": json.dumps({"memory": [{"text": ENGLISH}]})})) as server:
        yield server


@pytest.fixture
def memory(mem0, store, model):
    (old,) = mem0.add([{"role": "user", "content": ENGLISH, "name": NAME}], metadata={"phone": PHONE}, **MINE)[
        "results"
    ]
    mem0.update(old["id"], WRITE)
    model.requests.clear()
    return wrap_mem0(mem0, store)


def texts(result):
    return sorted(each["memory"] for each in result["results"])


def test_a_search_finds_them_beside_the_masked_ones_and_says_so(memory, model):
    memory.add("Write to bo@example.org", infer=False, **MINE)
    with pytest.warns(UserWarning, match=UNMASKED):
        both = ["Write to bo@example.org", WRITE]
        assert texts(memory.search(f"Write to {NAME}", filters=MINE)) == texts(memory.get_all(filters=MINE)) == both
        assert len(memory.search("Write to", filters=MINE, top_k=1)["results"]) == 1
    with pytest.raises(MemVeilError, match="mask_existing"):
        memory.get_all(filters={**MINE, "phone": PHONE})
    assert leaked(model.seen) == []


def test_a_search_finds_what_a_plain_client_has_added_since(mem0, store, monkeypatch):
    memory, listings, listed = wrap_mem0(mem0, store), [], mem0.vector_store.list
    monkeypatch.setattr(mem0.vector_store, "list", lambda **asked: listings.append(asked) or listed(**asked))
    for _ in range(2):
        memory.add("I like tea", user_id="bo", infer=False)
        assert texts(memory.search("Write to", filters=MINE)) == []
    assert len(listings) == 1, "the wrapper's own writes need no new listing"
    mem0.add(WRITE, infer=False, **MINE)
    with pytest.warns(UserWarning, match=UNMASKED):
        assert texts(memory.search("Write to", filters=MINE)) == [WRITE]


def test_a_search_finds_within_minutes_what_another_machine_has_added(mem0, store, monkeypatch):
    memory = wrap_mem0(mem0, store)
    assert texts(memory.get_all(filters=MINE)) == []
    mem0.vector_store.insert([[1.0] * 384], [{"data": WRITE, **MINE}], [str(uuid4())])
    monkeypatch.setattr(time, "monotonic", lambda now=time.monotonic: now() + 3600)
    with pytest.warns(UserWarning, match=UNMASKED):
        assert texts(memory.get_all(filters=MINE)) == [WRITE]


def test_a_delete_covers_them(memory, mem0, tmp_path):
    mem0.add("I like tea", user_id="bo", infer=False)
    memory.delete_all(**MINE)
    assert leaked(files_in(tmp_path / "mem0")) == []
    assert texts(mem0.get_all(filters={"user_id": "bo"})) == ["I like tea"]


def test_a_delete_that_leaves_some_raises(memory, mem0, monkeypatch):
    monkeypatch.setattr(mem0.vector_store, "delete", lambda vector_id: None)
    with pytest.raises(MemVeilError, match="still has"):
        memory.delete_all(**MINE)


@pytest.mark.filterwarnings(f"error:.*{UNMASKED}")
def test_one_call_masks_them_in_place(memory, mem0, model, engine, tmp_path, monkeypatch):
    monkeypatch.setattr("memveil.engine.memory.adapters.mem0_local.find_spec", {"spacy": True}.get)
    (before,) = mem0.get_all(filters=MINE)["results"]
    history = mem0.history(before["id"])
    mem0.delete(mem0.add(ENGLISH, agent_id="helper", infer=False)["results"][0]["id"])
    mem0.entity_store.insert([[1.0] * 384], [{"data": NAME, **MINE}], [before["id"]])
    model.requests.clear()
    assert (memory.mask_existing(), memory.mask_existing()) == (1, 0)
    assert leaked(files_in(tmp_path / "mem0")) == leaked(model.seen) == []
    (after,) = memory.get_all(filters={**MINE, "phone": PHONE})["results"]
    assert after == {**before, "hash": after["hash"]} and memory.history(before["id"]) == history
    assert texts(memory.search(EMAIL, filters=MINE)) == [WRITE]
    memory.delete(before["id"])
    assert engine.vault.entries.all() == []


def test_the_async_client(model, store):
    from mem0 import AsyncMemory

    async def use():
        await (mem0 := AsyncMemory.from_config(mem0_config(model.url))).add(WRITE, infer=False, **MINE)
        memory = wrap_mem0(mem0, store)
        assert await memory.mask_existing(USER) == 1
        assert texts(await memory.get_all(filters=MINE)) == [WRITE]
        await memory.delete_all(**MINE)
        return await memory.get_all(filters=MINE)

    assert texts(asyncio.run(use())) == []


class Platform:
    """The hosted Mem0, which stores what is added only when `work` is called."""

    def __init__(self):
        self.memories, self.queue = [{"id": "old", "memory": WRITE, "metadata": {"phone": PHONE}, **MINE}], []

    def work(self):
        self.memories, self.queue = self.memories + self.queue, []

    def __call__(self, request):
        body = request.body
        match request.method, request.path.strip("/").split("/")[1:]:
            case "GET", ["entities"]:
                return {"results": [{"type": "user", "name": each["user_id"]} for each in self.memories]}
            case "POST", ["memories", "add"]:
                text = body["messages"][0]["content"]
                self.queue.append(
                    {"id": "new", "memory": text, "user_id": body["user_id"], "metadata": body["metadata"]}
                )
            case "POST", ["memories", *_]:
                return {"results": [each for each in self.memories if each["user_id"] == body["filters"]["user_id"]]}
            case "DELETE", ["memories", *name]:
                named = name or request.query["user_id"]
                self.memories = [each for each in self.memories if named not in ([each["id"]], [each["user_id"]])]
        return {"org_id": "org", "project_id": "project", "user_email": "owner@example.com"}


def test_the_hosted_client(store):
    from mem0 import MemoryClient

    with recording(platform := Platform()) as server:
        client = wrap_mem0(MemoryClient(api_key="test", host=server.url), store)
        with pytest.warns(UserWarning, match=UNMASKED):
            assert texts(client.search("Write", filters=MINE)) == [WRITE]
        with pytest.raises(MemVeilError, match="not yet stored"):
            client.mask_existing()
        platform.work()
        assert client.mask_existing() == 1 and leaked(platform.memories) == []
        assert client.get_all(filters=MINE)["results"] == [{**Platform().memories[0], "id": "new"}]
        platform.memories += Platform().memories
        client.delete_all(**MINE)
        client.delete_all(user_id="never-seen")
    assert platform.memories == [] and "never-seen" not in server.seen
