"""Sentence embeddings for English and Chinese, on the device.

The graph ships with MemVeil. Its weights are downloaded at first use into the Hugging Face cache.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from memveil.engine.dp.errors import UnavailableError
from memveil.engine.paths import RESOURCES
from memveil.engine.words import Folded

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"  # stored vectors compare only with those of the same weights
DIMENSIONS = 384

_BEGIN, _END = 0, 2
_WINDOW = 126  # the tokens that the model was trained to read, less those two
_BATCH = 32
_CACHED = 8192

Vectors = NDArray[np.float32]


class Embed(Protocol):
    def __call__(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text."""
        ...


def _download(name: str) -> Path:
    """It shows progress on standard error, and uses no network once the file is cached."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(MODEL, name, revision=REVISION, token=False))
    except Exception as error:  # the hub lets its HTTP library's errors through
        raise UnavailableError(
            f"Cannot download the embedding model {MODEL} ({type(error).__name__}). Check the connection and the disk."
        ) from None


def _tensors(path: Path) -> dict[str, Vectors]:
    """A safetensors file, mapped and not read: most of it is words that never come up."""
    content = np.memmap(path, np.uint8, "r")
    start = 8 + int.from_bytes(content[:8].tobytes(), "little")
    return {
        name: content[start:][slice(*place["data_offsets"])].view(np.float32).reshape(place["shape"])
        for name, place in json.loads(content[8:start].tobytes()).items()
        if place.get("dtype") == "F32"
    }


def token_windows(ids: Sequence[int]) -> Iterator[list[int]]:
    """A text's tokens in the pieces that the model reads. An empty text has one too."""
    return ([_BEGIN, *ids[start : start + _WINDOW], _END] for start in range(0, max(len(ids), 1), _WINDOW))


class _Network:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        from memveil.engine.inference import session_options

        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        tensors = _tensors(weights)
        self._words = tensors["embeddings.word_embeddings.weight"]
        self._places = (
            tensors["embeddings.position_embeddings.weight"] + tensors["embeddings.token_type_embeddings.weight"][0]
        )
        names = [name for name in tensors if name.startswith(("encoder.", "embeddings.LayerNorm."))]
        self._weights = [onnxruntime.OrtValue.ortvalue_from_numpy(tensors[name]) for name in names]
        options = session_options()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_external_initializers(names, self._weights)
        graph = RESOURCES / "dp" / "embedder.onnx"
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def embed(self, texts: Sequence[str]) -> Vectors:
        """The mean over all tokens. A long text is read in windows; those of one length run together, unpadded."""
        by_length: dict[int, list[tuple[int, list[int]]]] = defaultdict(list)
        for row, text in enumerate(texts):
            ids = self._tokenizer.encode(Folded(text).text, add_special_tokens=False).ids
            for window in token_windows(ids):
                by_length[len(window)].append((row, window))
        sums = np.zeros((len(texts), DIMENSIONS), np.float32)
        for length, windows in by_length.items():
            for start in range(0, len(windows), _BATCH):
                rows, batch = zip(*windows[start : start + _BATCH], strict=True)
                tokens = self._words[np.array(batch)] + self._places[:length]
                np.add.at(sums, list(rows), self._session.run(None, {"tokens": tokens})[0].sum(1))
        sums /= np.linalg.norm(sums, axis=1, keepdims=True)
        return sums


_loading = Lock()


@cache
def _network() -> _Network:
    weights, tokenizer = _download("model.safetensors"), _download("tokenizer.json")
    try:
        return _Network(weights, tokenizer)
    except Exception:  # neither library has an error class of its own for this
        raise UnavailableError(
            f"The embedding model is damaged. Delete {weights.parents[2]}, and it is downloaded again."
        ) from None


class Embedder:
    """An `Embed` that remembers its latest texts, in memory only. Safe to share between threads."""

    def __init__(self) -> None:
        self._cached: dict[str, Vectors] = {}
        self._mutex = Lock()

    def __call__(self, texts: Sequence[str]) -> Vectors:
        with self._mutex:
            found = {text: self._cached[text] for text in texts if text in self._cached}
        if missing := [text for text in dict.fromkeys(texts) if text not in found]:
            with _loading:
                network = _network()
            found.update(zip(missing, network.embed(missing), strict=True))
        with self._mutex:
            for text, vector in found.items():
                self._cached.pop(text, None)
                self._cached[text] = vector
            while len(self._cached) > _CACHED:
                del self._cached[next(iter(self._cached))]
        return np.array([found[text] for text in texts], np.float32).reshape(len(texts), DIMENSIONS)

    def forget(self) -> None:
        with self._mutex:
            self._cached.clear()
