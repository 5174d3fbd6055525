"""The people, messages and questions of the memory benchmark."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

_QUOTE = re.compile(r"“([^”]+)”|\"([^\"]+)\"|「([^」]+)」")


@dataclass(frozen=True)
class Question:
    text: str
    reference: str
    sources: tuple[tuple[int, str], ...]  # a message's number, and the words in it that hold the answer
    groups: frozenset[str]  # memprivacy; or written, private or public, and perhaps held-out


@dataclass(frozen=True)
class Person:
    name: str
    messages: tuple[str, ...]
    questions: tuple[Question, ...]


def model_written():
    people = []
    for path in sorted((Path(__file__).parent / "memory_questions").glob("*.txt")):
        rows = [line.split(" | ") for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
        groups = frozenset(["written", "held-out"] if path.stem.startswith("held-out") else ["written"])
        questions = [
            Question(question, answer, ((number, answer),), groups | {about})
            for number, (about, _, question, answer) in enumerate(rows)
        ]
        people.append(Person(path.stem, tuple(row[1] for row in rows), tuple(questions)))
    return people


def _sources(evidence, messages):
    """The quotations that stand in exactly one message. An ellipsis parts two of them."""
    quotations = ("".join(groups) for groups in _QUOTE.findall(evidence))
    for piece in (piece.strip(" .,。，") for each in quotations for piece in re.split(r"\.{3}|…+", each)):
        holders = [number for number, message in enumerate(messages) if piece in message]
        if len(piece.encode()) >= 18 and len(holders) == 1:
            yield holders[0], piece


def memprivacy(path):
    """Each user's own messages. A question whose evidence quotes none of them has no sources."""
    people, groups = [], frozenset(["memprivacy"])
    for line in path.read_text("utf-8").splitlines():
        user = json.loads(line)
        messages = tuple(turn["content"] for turn in user["dialogues"] if turn["role"] == "user")
        questions = [
            Question(each["question"], each["answer"], tuple(_sources(each["evidence"], messages)), groups)
            for each in user["questions"]
        ]
        people.append(Person(user["uuid"], messages, tuple(questions)))
    return people
