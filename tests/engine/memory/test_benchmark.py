"""The utility benchmark's data and scoring, on one question."""

import pytest

from tests.benchmarks import memory_cache
from tests.benchmarks.memory_sets import Person, Question, model_written
from tests.benchmarks.memory_trial import Model, run
from tests.benchmarks.memory_utility import ALL, CONDITIONS
from tests.engine.memory.people import EMAIL
from tests.engine.memory.recorder import openai_api, recording


def test_each_answer_stands_in_its_message_and_half_are_private():
    asked = [(person, question) for person in model_written() for question in person.questions]
    assert all(words in person.messages[number] for person, question in asked for number, words in question.sources)
    assert 2 * sum("private" in question.groups for _, question in asked) == len(asked) >= 300


def repeat_then_judge(body):
    prompt = body["messages"][0]["content"]
    if not prompt.startswith("Question:"):
        return {"content": prompt}
    return {"content": "YES" if EMAIL in prompt.partition("Answer:")[2] else "NO"}


@pytest.mark.parametrize(("name", "rank", "correct"), [("type_specific", 1, True), ("***", None, False)])
def test_an_answer_counts_only_if_it_can_be_read_after_restoring(name, rank, correct, tmp_path, monkeypatch):
    monkeypatch.setattr(memory_cache, "FOLDER", tmp_path)
    question = Question("What is my email?", EMAIL, ((1, EMAIL),), frozenset(["private"]))
    person = Person("ines", ("I like long walks", f"My email is {EMAIL}"), (question,))
    condition = next(each for each in CONDITIONS if (each.name, each.levels) == (name, ALL))
    with recording(openai_api(repeat_then_judge)) as server:
        (outcome,) = run(condition, [person], Model(f"{server.url}/v1", "test"))
    assert (outcome.rank, outcome.correct) == (rank, correct)
    assert EMAIL not in str(server.requests[0].body)
