"""What the model is told."""

import json
from collections.abc import Sequence
from itertools import chain, cycle
from pathlib import Path

from memveil.engine import paths
from memveil.engine.detect.llm.errors import ModelError
from memveil.engine.words import Folded

FOLDER = paths.RESOURCES / "llm"
_MAX_BYTES = 2**18

# The chat before the text: the instructions, then each example's message and answer.
Prompt = tuple[str, ...]


def located(path: str) -> Path:
    """A path in the settings starts at their folder, unless it is absolute."""
    return paths.home() / Path(path).expanduser()


def build(prompt_path: str | None, real_name: str) -> Prompt:
    """Our own prompt has examples as turns, which small models follow far better. Another's file stands alone."""
    if prompt_path:
        return (_instructions(located(prompt_path), real_name),)
    turns = [_instructions(FOLDER / "prompt.txt", real_name)]
    for example in json.loads((FOLDER / "examples.json").read_bytes()):
        turns += [example["message"], json.dumps(example["details"], ensure_ascii=False)]
    return tuple(turns)


def chat(turns: Sequence[str]) -> list[dict[str, str]]:
    """A prompt and a text, as messages."""
    roles = chain(["system"], cycle(["user", "assistant"]))
    return [{"role": role, "content": turn} for role, turn in zip(roles, turns, strict=False)]


def _instructions(path: Path, real_name: str) -> str:
    try:
        if not 0 < path.stat().st_size <= _MAX_BYTES:
            raise ModelError(f"The prompt file {path} is empty, or over {_MAX_BYTES >> 10} KB.")
        prompt = path.read_text("utf-8-sig")
    except OSError as error:
        raise ModelError(f"Cannot read the prompt file {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ModelError(f"The prompt file {path} is not UTF-8.") from None
    return prompt.strip().replace("{real_name}", " ".join(Folded(real_name).text.split()) or "not known")
