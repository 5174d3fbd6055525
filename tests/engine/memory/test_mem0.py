"""The open-source Mem0, with an embedded Qdrant. Its model and embedder are a recording server."""

import asyncio
import json
import re

import pytest

from memveil.engine import MemVeilError, PrivacyStore, mask_dialogue, unmask_dialogue
from memveil.engine.memory import PlaceholderWarning, wrap_mem0
from tests.engine.memory.people import CHINESE, EMAIL, ENGLISH, NAME, PHONE, TOKEN, USER, leaked
from tests.engine.memory.recorder import mem0_config, openai_api, recording

MINE = {"user_id": USER}


def extract(body):
    """A model that remembers the email address it was shown."""
    address = re.search(r"my email is (\S+)", body["messages"][-1]["content"])[1]
    return {"content": json.dumps({"memory": [{"text": f"Can be reached at {address}"}]})}


@pytest.fixture
def model():
    with recording(openai_api(extract)) as recorder:
        yield recorder


@pytest.fixture
def mem0(model, tmp_path):
    from mem0 import Memory

    (tmp_path / "mem0").mkdir()
    with Memory.from_config(mem0_config(model.url, tmp_path / "mem0")) as memory:
        yield memory
    memory.vector_store.client.close()


@pytest.fixture
def memory(mem0, store):
    return wrap_mem0(mem0, store=store)


def add(memory, text, user_id=USER, **options):
    return memory.add(text, user_id=user_id, infer=False, **options)["results"][0]["id"]


def texts(result):
    return [each["memory"] for each in result["results"]]


def test_nothing_private_reaches_the_store_the_history_or_the_model(memory, model, tmp_path):
    messages = [{"role": "user", "content": ENGLISH, "name": NAME}, {"role": "assistant", "content": CHINESE}]
    added = memory.add(messages, user_id=USER, run_id=EMAIL, metadata={"contact": {"phone": int(PHONE)}, EMAIL: 1})
    assert texts(added) == [f"Can be reached at {EMAIL}"]
    (found,) = memory.search(f"Who can be reached at {EMAIL}?", filters=MINE)["results"]
    assert (found["memory"], found["user_id"], found["run_id"]) == (f"Can be reached at {EMAIL}", USER, EMAIL)
    assert found["metadata"] == {"contact": {"phone": int(PHONE)}, EMAIL: 1}
    memory.update(found["id"], CHINESE, {"doctor": NAME})
    assert [row["new_memory"] for row in memory.history(found["id"])] == [found["memory"], CHINESE]

    on_disk = {path.name: path.read_bytes() for path in (tmp_path / "mem0").rglob("*") if path.is_file()}
    assert b"<Email_1>" in on_disk["history.db"] and b"<Phone_1>" in on_disk["storage.sqlite"]
    assert "<Email_1>" in model.seen
    assert leaked(b"".join(on_disk.values())) == leaked(model.seen) == []


def test_the_async_client(model, store):
    from mem0 import AsyncMemory

    async def use():
        async with wrap_mem0(AsyncMemory.from_config(mem0_config(model.url)), store=store) as memory:
            (added,) = (await memory.add(ENGLISH, user_id=USER))["results"]
            await memory.update(added["id"], text=CHINESE)
            return await memory.search(PHONE, filters=MINE)

    assert texts(asyncio.run(use())) == [CHINESE]
    assert leaked(model.seen) == []


def test_a_user_id_is_a_scope_of_the_vault(memory):
    add(memory, f"Write to {EMAIL}")
    with PrivacyStore(scope=USER) as theirs:
        assert unmask_dialogue("<Email_1>", theirs) == EMAIL


def test_one_persons_search_never_restores_anothers_placeholder(memory):
    add(memory, f"Write to {EMAIL}", agent_id="helper")
    with pytest.warns(PlaceholderWarning):
        add(memory, "Write to <Email_1>", "bo")
    with pytest.warns(PlaceholderWarning, match="Unknown for this person: <Email_1>"):
        assert texts(memory.search("Write to", filters={"user_id": "bo"})) == ["Write to <Email_1>"]
    assert texts(memory.get_all(filters={"agent_id": "helper"})) == [f"Write to {EMAIL}"]


def test_calls_by_memory_id_find_the_scope_after_a_restart(memory, mem0, restart):
    first, second = add(memory, f"Write to {EMAIL}"), add(memory, f"Write to {EMAIL}", "bo")
    memory = wrap_mem0(mem0, store=restart())
    memory.update(second, f"Never write to {EMAIL}")
    assert [mem0.get(each)["memory"] for each in (first, second)] == ["Write to <Email_1>", "Never write to <Email_2>"]
    assert memory.get(memory_id=second)["memory"] == f"Never write to {EMAIL}"
    memory.delete(first)
    assert memory.get(first) is None
    assert memory.history(first)[0]["new_memory"] == f"Write to {EMAIL}"
    with pytest.raises(MemVeilError, match="no memory with this id"):
        memory.update("00000000-0000-4000-8000-000000000000", ENGLISH)


def test_a_known_value_in_a_query_is_masked_where_the_detector_misses_it(memory, engine, model, monkeypatch):
    add(memory, "I like long walks")
    add(memory, "I was diagnosed with asthma")
    monkeypatch.setattr(engine, "find", lambda text: [])
    assert texts(memory.search("asthma", filters=MINE)) == ["I was diagnosed with asthma"]
    assert model.requests[-1].body["input"] == ["<Diagnosis_1>"]


def test_filters_match_masked_metadata(memory):
    add(memory, "First note", metadata={"contact": EMAIL, "stars": 5})
    add(memory, "Second note", metadata={"contact": "bo@example.org", "stars": 2})
    assert texts(memory.get_all(filters={**MINE, "contact": EMAIL})) == ["First note"]
    assert texts(memory.search("note", filters={**MINE, "OR": [{"contact": {"in": [EMAIL]}}]})) == ["First note"]
    assert texts(memory.search("note", filters={**MINE, "stars": {"lt": 3}})) == ["Second note"]
    with pytest.raises(MemVeilError, match="by size"):
        memory.search("note", filters={**MINE, "phone": {"gt": int(PHONE)}})


def test_a_label_still_matches_after_its_word_is_detected_elsewhere(memory):
    add(memory, "First note", metadata={"category": "cooking"})
    with PrivacyStore(scope=USER) as theirs:
        mask_dialogue("cooking", [{"text": "cooking", "type": "Health_Info", "confidence": 0.6}], theirs)
    assert texts(memory.get_all(filters={**MINE, "category": "cooking"})) == ["First note"]


@pytest.mark.parametrize(("mode", "placeholder"), [("type_specific", r"<(Token|Key)_1>"), ("generic", "<Privacy_1>")])
def test_credentials_never_go_out_and_are_reported_once_expired(mem0, store, restart, model, mode, placeholder):
    memory = wrap_mem0(mem0, store=store, mask_levels=[], mode=mode)
    note = add(memory, f"{EMAIL} uses the token {TOKEN}")
    assert memory.get(note)["memory"] == f"{EMAIL} uses the token {TOKEN}"
    assert leaked(model.seen) == [EMAIL]
    with pytest.warns(PlaceholderWarning, match=f"Expired credentials.*{placeholder}") as caught:
        later = wrap_mem0(mem0, store=restart()).get(note)["memory"]
    assert later == f"{EMAIL} uses the token {caught[0].message.expired[0]}"


def test_deleting_a_persons_memories_can_delete_their_entries(memory, mem0, store, engine):
    def scopes():
        return {entry.scope for entry in engine.vault.entries.all()}

    for user in (USER, "bo", "cy"):
        add(memory, f"Write to {EMAIL} with the token {TOKEN}", user, run_id="r1")
    forgetful = wrap_mem0(mem0, store=store, forget=True)
    memory.delete_all(user_id="cy")
    forgetful.delete_all(user_id="bo", run_id="r2")
    assert scopes() == {USER, "bo", "cy"}
    forgetful.delete_all(USER)
    assert scopes() == {"bo", "cy"}
    assert USER not in [record.value for kind in ("memory_id", "memory_owner") for record in engine.vault.records(kind)]
    assert texts(memory.get_all(filters=MINE)) == []
    assert texts(memory.get_all(filters={"user_id": "bo"})) == [f"Write to {EMAIL} with the token {TOKEN}"]
    with pytest.raises(MemVeilError, match="vault's own scope"):
        forgetful.delete_all(user_id="default")


def test_what_cannot_be_masked_is_refused_and_nothing_is_sent(memory, store, engine, model, monkeypatch):
    for name in ("chat", "vector_store", "llm", "_create_memory"):
        assert not hasattr(memory, name)
        with pytest.raises(MemVeilError, match="refused"):
            getattr(memory, name)
    image = {"type": "image_url", "image_url": {"url": f"{model.url}/scan.png"}}
    for content in (image, [image], b"bytes"):
        with pytest.raises(MemVeilError, match="other than text"):
            memory.add([{"role": "user", "content": content}], user_id=USER)
    with pytest.raises(MemVeilError, match="type object"):
        add(memory, "Note", metadata={"thing": object()})
    with pytest.raises(MemVeilError, match="not empty"):
        add(memory, "Note", " ")
    with pytest.raises(MemVeilError, match="do not fit"):
        memory.add("Note", USER)
    engine.settings_file.update({"privacy.credentials": "block"})
    with pytest.raises(MemVeilError, match="credential"):
        add(memory, f"The token is {TOKEN}")
    store.lock()
    with pytest.raises(MemVeilError, match="locked"):
        add(memory, ENGLISH)
    assert model.requests == []


def test_a_question_that_names_the_kind_finds_its_placeholder(memory, model, engine, monkeypatch):
    add(memory, "今天量了血压160/110")
    monkeypatch.setattr(engine, "find", lambda text: [])
    assert texts(memory.search("What was my blood pressure?", filters=MINE)) == ["今天量了血压160/110"]
    assert model.requests[-1].body["input"] == ["What was my blood pressure? <Blood_Pressure_1>"]
    memory.search("What was my blood pressure?", filters={"user_id": "bo"})
    assert model.requests[-1].body["input"] == ["What was my blood pressure?"]


def test_a_name_in_a_query_finds_the_longer_value_that_holds_it(memory, model):
    with PrivacyStore(scope=USER) as theirs:
        for text, kind in ((f"my sister {NAME}", "Relationship"), (NAME, "Real_Name")):
            mask_dialogue(text, [{"text": text, "type": kind}], theirs)
    memory.search(NAME, filters=MINE)
    assert model.requests[-1].body["input"] == ["<Real_Name_1> <Relationship_1>"]


def test_finer_names_can_be_turned_off(mem0, store):
    note = add(wrap_mem0(mem0, store=store, finer_names=False), "I was diagnosed with asthma")
    assert mem0.get(note)["memory"] == "I was diagnosed with <Health_Info_1>"
