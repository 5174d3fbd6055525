"""One condition of the memory benchmark: store each person's messages in real Mem0, and ask their questions."""

import logging
import os
import re
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest.mock import patch

import httpx2

from memveil.engine import PrivacyStore, unmask_dialogue
from memveil.engine.library import engine_of
from memveil.engine.memory import ranker, wrap_mem0
from memveil.engine.memory.veil import Veil
from tests.benchmarks.memory_cache import Cached, CachedEmbedder, cached_ranker, detector_version
from tests.engine.memory.recorder import mem0_config, recording

TOP = 5
_RAM = Path("/dev/shm")  # where a commit does not wait for the disk


@dataclass(frozen=True)
class Condition:
    name: str
    levels: str = ""
    mode: str = ""
    finer_names: bool = False
    reorder: bool = True


@dataclass(frozen=True)
class Model:
    url: str
    name: str

    def ask(self, prompt):
        key = os.environ.get("MEMVEIL_QA_KEY")
        reply = httpx2.post(
            f"{self.url.rstrip('/')}/chat/completions",
            json={"model": self.name, "messages": [{"role": "user", "content": prompt}]},
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=300,
        )
        return reply.raise_for_status().json()["choices"][0]["message"]["content"]


@dataclass(frozen=True)
class Outcome:
    groups: frozenset[str]
    scored: bool  # its source is known
    rank: int | None  # of the first source that came back with its answer readable
    correct: bool | None  # by the model's judgement, where one was named


class Tap:
    """Stands right before Mem0, and keeps what a cloud model would see of the last search."""

    def __init__(self, memory):
        self._memory, self.texts = memory, {}

    def add(self, messages, **options):
        self._memory.embedding_model.fill(message["content"] for message in messages)  # a batch is quicker
        return self._memory.add(messages, **options)

    def search(self, query, **options):
        self.query = query.strip() or "?"  # `complete` can leave nothing
        found = self._memory.search(self.query, **options)
        self.texts.update((each["id"], each["memory"]) for each in found["results"])
        return found


class Blanking:
    """The baseline: the same spans, replaced with `***` for good."""

    def __init__(self, memory, veil):
        self._memory, self._veil = memory, veil

    def _blank(self, text, user_id):
        return re.sub(r"<Privacy_\d+>", "***", self._veil.text(text, user_id))

    def add(self, messages, user_id, **options):
        blanked = [{**message, "content": self._blank(message["content"], user_id)} for message in messages]
        return self._memory.add(blanked, user_id=user_id, **options)

    def search(self, query, filters, **options):
        return self._memory.search(self._blank(query, filters["user_id"]), filters=filters, **options)


@cache
def _shared():
    return CachedEmbedder(), detector_version(), cached_ranker()


@contextmanager
def _mem0():
    from mem0 import Memory

    logging.getLogger("mem0").setLevel(logging.ERROR)
    with recording(lambda request: {}) as model:
        memory = Memory.from_config(mem0_config(model.url))
        memory.embedding_model = _shared()[0]
        yield memory
        assert not model.requests, "infer=False needs no model"


@contextmanager
def _vault():
    """A new vault for each condition, with the default settings."""
    with tempfile.TemporaryDirectory(dir=_RAM if _RAM.is_dir() else None) as folder:
        os.environ["MEMVEIL_HOME"] = folder
        with PrivacyStore(passphrase="benchmark") as store, patch.object(ranker, "embed", _shared()[2]):
            engine = engine_of(store)
            engine.find = Cached(_shared()[1], lambda texts, find=engine.find: list(map(find, texts)))
            yield store


def _answers_correctly(model, question, found, tap, store):
    memories = "\n".join(f"- {tap.texts[each['id']]}" for each in found)
    answer = model.ask(
        f"Answer from these memories. Copy any placeholder in angle brackets as it is.\n{memories}\n\n{tap.query}"
    )
    verdict = model.ask(
        f"Question: {question.text}\nReference: {question.reference}\nAnswer: {unmask_dialogue(answer, store)}\n\n"
        "Does the answer agree with the reference? Reply with YES or NO."
    )
    return verdict.strip().upper().startswith("YES")


def _rank(question, found, ids):
    hits = (
        rank
        for rank, each in enumerate(found, 1)
        for number, words in question.sources
        if each["id"] == ids[number] and words in each["memory"]
    )
    return next(hits, None)


def _protected(memory, store, condition):
    options = {"mode": condition.mode, "mask_levels": condition.levels, "finer_names": condition.finer_names}
    if condition.name == "***":
        return Blanking(memory, Veil(store, **options))
    return wrap_mem0(memory, store, reorder=condition.reorder, **options) if condition.mode else memory


def prepare(person):
    """Detect each of a person's texts once, for all conditions."""
    questions = [question.text for question in person.questions if question.sources]
    with _vault() as store:
        engine_of(store).find.fill([*person.messages, *questions])
    _shared()[0].fill(questions)


def run(condition, people, model=None):
    outcomes = []
    with _vault() as store, _mem0() as mem0:
        for person in people:
            mem0.reset()
            store.scope = person.name
            memory = _protected(tap := Tap(mem0), store, condition)
            messages = [{"role": "user", "content": text} for text in person.messages]
            ids = [added["id"] for added in memory.add(messages, user_id=person.name, infer=False)["results"]]
            for question in person.questions:
                if question.sources or model:
                    found = memory.search(question.text, filters={"user_id": person.name}, top_k=TOP)["results"]
                    correct = _answers_correctly(model, question, found, tap, store) if model else None
                    outcomes.append(
                        Outcome(question.groups, bool(question.sources), _rank(question, found, ids), correct)
                    )
    return outcomes
