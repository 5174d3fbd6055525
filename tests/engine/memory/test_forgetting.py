"""Deleting a memory or a person, in the memory system and in the vault."""

import json
from operator import call

import pytest
from langchain_core.language_models.fake_chat_models import FakeListChatModel
from langgraph.store.memory import InMemoryStore

from memveil.engine import MemVeilError, PrivacyStore, mask_dialogue, unmask_dialogue
from memveil.engine.memory import wrap_langmem, wrap_mem0
from memveil.engine.memory.adapters.mem0_local import LocalMem0
from memveil.vault.records.kinds import KINDS
from tests.engine.memory.people import EMAIL, NAME, PHONE, TOKEN, USER, files_in
from tests.engine.memory.recorder import mem0_config, openai_api, recording

MINE, NAMESPACE = {"user_id": USER}, ("memories", USER)
WRITE, CALL = f"Write to {EMAIL}", f"我的手机是{PHONE}"


@pytest.fixture
def model():
    with recording(openai_api(lambda body: {"content": json.dumps({"memory": [{"text": "Has <Email_1>"}]})})) as server:
        yield server


@pytest.fixture
def memory(mem0, store):
    return wrap_mem0(mem0, store)


def add(memory, text, user_id=USER, **options):
    return memory.add(text, user_id=user_id, infer=False, **options)["results"][0]["id"]


def values(engine, scope=USER):
    return {entry.value for entry in engine.vault.entries.all() if entry.scope == scope}


def records_of(engine, person):
    every = (record for kind in KINDS if kind.startswith("memory_") for record in engine.vault.records(kind))
    return [record for record in every if person in (record.owner, record.value)]


def test_a_deleted_memory_takes_its_history_and_the_entries_that_no_other_holds(memory, engine, tmp_path):
    first, second = add(memory, f"{WRITE} zebra"), add(memory, WRITE)
    memory.update(first, CALL)
    memory.delete(first)
    assert (memory.history(first), values(engine)) == ([], {EMAIL})
    assert b"zebra" not in (tmp_path / "mem0" / "history.db").read_bytes()
    assert memory.get(second)["memory"] == WRITE
    memory.delete(second)
    assert values(engine) == set()


def test_a_history_in_memory_is_changed_without_a_transaction_that_mem0s_threads_would_meet(model, store):
    from mem0 import Memory

    mem0, statements = Memory.from_config(mem0_config(model.url)), []
    name = add(memory := wrap_mem0(mem0, store), WRITE)
    mem0.db.connection.set_trace_callback(statements.append)
    LocalMem0(mem0).drop_history([name])
    assert memory.history(name) == [] and not {"BEGIN", "COMMIT"} & {each.strip() for each in statements}


@pytest.mark.parametrize("whole", [False, True])
def test_the_next_add_does_not_send_the_old_messages_again(memory, model, whole):
    memory.add("I keep a giraffe", user_id="bo")
    (added,) = memory.add(f"{WRITE} about my zebra", user_id=USER, run_id="r1")["results"]
    memory.delete_all(user_id=USER) if whole else memory.delete(added["id"])
    model.answer, model.requests = openai_api(lambda body: {"content": "{}"}), []
    memory.add("Hello", user_id=USER, run_id="r1")
    memory.add("Hello", user_id="bo")
    assert "zebra" not in model.seen and "giraffe" in model.seen


def test_a_deleted_person_leaves_nothing_and_the_others_stay(memory, engine, tmp_path):
    add(memory, [{"role": "user", "content": f"{WRITE} with the token {TOKEN}", "name": NAME}], metadata={"a": CALL})
    memory.search(f"Who is bo@example.org, {NAME}?", filters=MINE)
    theirs = add(memory, f"Write to {EMAIL} or {USER}", "bo")
    memory.delete_all(user_id=USER)
    assert memory.search("Anything?", filters=MINE)["results"] == []
    assert values(engine) == set() and records_of(engine, USER) == []
    assert b"<Email_1>" not in files_in(tmp_path / "mem0")
    assert memory.get(theirs)["memory"] == f"Write to {EMAIL} or {USER}"


def test_deleting_a_value_that_spells_an_id_leaves_the_id(memory):
    add(memory, WRITE, EMAIL, agent_id="helper")
    memory.delete(add(memory, WRITE))
    (left,) = memory.get_all(filters={"agent_id": "helper"})["results"]
    assert (left["user_id"], left["memory"]) == (EMAIL, WRITE)


def test_a_delete_by_run_takes_that_runs_entries_alone(memory, engine):
    add(memory, WRITE, run_id="r1"), add(memory, CALL, run_id="r2")
    memory.delete_all(run_id="r1")
    assert values(engine) == {PHONE}
    memory.reset()
    assert values(engine) == set()


def test_what_another_memory_system_holds_stays(memory, model, store, engine, tmp_path):
    from mem0 import Memory

    other, graph = wrap_mem0(Memory.from_config(mem0_config(model.url)), store), wrap_langmem(InMemoryStore(), store)
    add(memory, f"{WRITE}. {CALL}. Or bo@example.org"), add(other, CALL), graph.put(NAMESPACE, NAME, {"text": WRITE})
    memory.delete_all(user_id=USER)
    assert values(engine) == {EMAIL, PHONE}
    (item,) = graph.search(())
    assert (item.namespace, item.key, item.value) == (NAMESPACE, NAME, {"text": WRITE})
    graph.delete(NAMESPACE, NAME)
    assert values(engine) == {PHONE} and NAME not in [record.value for record in records_of(engine, USER)]


@pytest.mark.parametrize("user_id", ["default", USER])
def test_what_another_front_has_masked_stays(memory, engine, user_id):
    with PrivacyStore(scope=user_id) as theirs:
        add(memory, f"{WRITE}. {CALL}", user_id)
        masked, _ = mask_dialogue(WRITE, [], theirs)
        memory.delete_all(user_id=user_id)
        assert unmask_dialogue(masked, theirs) == WRITE and values(engine, user_id) == {EMAIL}


def test_forget_true_empties_the_scope_and_false_keeps_all(mem0, store, engine):
    note = add(keeping := wrap_mem0(mem0, store, forget=False), WRITE)
    keeping.delete(note)
    assert keeping.history(note)[0]["new_memory"] == WRITE
    with PrivacyStore(scope=USER) as theirs:
        mask_dialogue(CALL, [{"text": PHONE, "type": "Phone"}], theirs)
    (emptying := wrap_mem0(mem0, store, forget=True)).delete_all(USER)
    assert values(engine) == set() and mem0.history(note) == []
    with pytest.raises(MemVeilError, match="vault's own scope"):
        emptying.delete_all(user_id="default")


def test_a_value_on_its_way_into_a_memory_is_not_forgotten(memory, mem0, monkeypatch):
    first, real = add(memory, WRITE), mem0.add

    def slow(*args, **kwargs):
        memory.delete(first)
        return real(*args, **kwargs)

    monkeypatch.setattr(mem0, "add", slow)
    assert memory.get(add(memory, WRITE))["memory"] == WRITE


def test_a_write_that_failed_holds_nothing(memory, engine):
    first = add(memory, WRITE)
    with pytest.raises(Exception, match="memory_type"):
        memory.add(WRITE, user_id=USER, memory_type="unheard of")
    memory.delete(first)
    assert values(engine) == set()


def test_a_langgraph_persons_unmasked_items_go_too(store, engine):
    (inner := InMemoryStore()).put(NAMESPACE, "old", {"text": WRITE})
    inner.put(("memories", f"{USER}-2"), "old", {"text": "Another's"})
    (graph := wrap_langmem(inner, store)).put((*NAMESPACE, NAME), "new", {"text": CALL})
    graph.delete_all(USER)
    assert [item.value for item in inner.search(())] == [{"text": "Another's"}]
    assert values(engine) == set() and records_of(engine, USER) == []


def test_the_store_lists_exports_and_forgets_one_persons_entries(memory, store, engine, tmp_path):
    add(memory, WRITE), add(memory, CALL, "bo")
    assert [(each["placeholder"], each["value"]) for each in store.entries(USER)] == [("<Email_1>", EMAIL)]
    assert store.export(tmp_path / "theirs.json", USER) == store.export(tmp_path / "theirs.csv", USER) == 1
    assert json.loads((tmp_path / "theirs.json").read_text()) == store.entries(USER)
    assert EMAIL in (tmp_path / "theirs.csv").read_text("utf-8-sig").splitlines()[1]
    assert store.forget(USER) == 1
    assert store.entries(USER) == store.entries() == records_of(engine, USER) == [] and len(store.entries("bo")) == 1


@pytest.mark.parametrize("how", ["memory", "person", "store"])
def test_what_a_call_that_named_nobody_left_goes_too(memory, store, engine, how):
    mask_dialogue(PHONE, [{"text": PHONE, "type": "Phone"}], store)
    memory.wrap_model(FakeListChatModel(responses=["Done"])).invoke(text := f"{WRITE}\n{CALL}\nOr to bo@example.org")
    note = add(memory, text.rpartition("\n")[0])
    assert values(engine, "default") == {EMAIL, PHONE, "bo@example.org"}
    ways = {"memory": (memory.delete, note), "person": (memory.delete_all, USER), "store": (store.forget, USER)}
    call(*ways[how])
    assert values(engine, "default") == {PHONE, "bo@example.org"}, "the desktop's own stays, and another person's"
