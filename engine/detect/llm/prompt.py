"""What the model is told."""

from pathlib import Path

from memveil.engine import paths
from memveil.engine.detect.llm.errors import ModelError
from memveil.engine.words import Folded

FOLDER = paths.RESOURCES / "llm"
_MAX_BYTES = 2**18


def located(path: str) -> Path:
    """A path in the settings starts at their folder, unless it is absolute."""
    return paths.home() / Path(path).expanduser()


def instructions(prompt_path: str | None, real_name: str) -> str:
    """The system message. Our own has the name last, so that all before it is the same in every call."""
    path = located(prompt_path) if prompt_path else FOLDER / "prompt.txt"
    try:
        if not 0 < path.stat().st_size <= _MAX_BYTES:
            raise ModelError(f"The prompt file {path} is empty, or over {_MAX_BYTES >> 10} KB.")
        prompt = path.read_text("utf-8-sig")
    except OSError as error:
        raise ModelError(f"Cannot read the prompt file {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ModelError(f"The prompt file {path} is not UTF-8.") from None
    return prompt.strip().replace("{real_name}", " ".join(Folded(real_name).text.split()) or "not known")
