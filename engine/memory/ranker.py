"""A small embedder on the device, which may read the real values. resources/ranker/README.md describes it."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import islice
from threading import Lock
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from memveil.engine.dp.embedder import token_windows
from memveil.engine.paths import RESOURCES
from memveil.engine.words import Folded
from memveil.vault.errors import MemVeilError

MODEL = RESOURCES / "ranker" / "ranker.onnx"
_WINDOWS = 2  # how many of a text's token windows are read
_LONGEST = 2000  # characters, which is more than those windows hold
_CACHED = 4096
_LETTER = regex.compile(r"\p{L}")
_KNOWN_LETTER = regex.compile(r"[\p{Latin}\p{Han}]")
_KNOWN_SHARE = 0.8

Vector = NDArray[np.float32]
_loading = Lock()


@cache
def _network() -> tuple[Any, Any]:
    from tokenizers import Tokenizer

    from memveil.engine.inference import open_session

    try:
        return open_session(MODEL), Tokenizer.from_file(str(RESOURCES / "tagger" / "tokenizer.json"))
    except Exception:  # neither library has an error class of its own for this
        raise MemVeilError(f"The ranker in {MODEL.parent} is missing or damaged. Install MemVeil again.") from None


def embed(text: str) -> Vector | None:
    """A vector of length 1, or None for a text that is not in the vocabulary's scripts."""
    text = Folded(text).text
    if len(_KNOWN_LETTER.findall(text)) < _KNOWN_SHARE * len(_LETTER.findall(text)):
        return None
    with _loading:
        session, tokenizer = _network()
    windows = islice(token_windows(tokenizer.encode(text, add_special_tokens=False).ids), _WINDOWS)
    total: Vector = np.sum([session.run(None, {"ids": np.array([each])})[0][0].sum(0) for each in windows], axis=0)
    total /= np.linalg.norm(total)
    return total


class Ranker:
    """It remembers its latest texts, in memory only."""

    def __init__(self) -> None:
        self._embed = lru_cache(_CACHED)(embed)

    def clear(self) -> None:
        self._embed.cache_clear()

    def closeness(self, question: str, texts: Sequence[str]) -> list[float | None]:
        """Each text's cosine with the question, or None where one of the two cannot be read."""
        if (asked := self._embed(question[:_LONGEST])) is None:
            return [None] * len(texts)
        vectors = (self._embed(text[:_LONGEST]) for text in texts)
        return [None if vector is None else float(vector @ asked) for vector in vectors]
