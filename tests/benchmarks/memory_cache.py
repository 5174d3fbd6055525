"""Detection and embeddings are most of the memory benchmark's work, so they are kept between conditions and runs."""

import hashlib
import pickle
import sqlite3
from pathlib import Path

import platformdirs

from memveil.engine.dp.embedder import REVISION, Embedder
from memveil.engine.memory import ranker
from memveil.engine.paths import RESOURCES

FOLDER = platformdirs.user_cache_path("memveil-tests")


class Cached:
    """A function from texts to their results, which all processes share. A new `version` starts afresh."""

    def __init__(self, version, compute):
        FOLDER.mkdir(parents=True, exist_ok=True)
        self._version, self._compute = version, compute
        self._database = sqlite3.connect(FOLDER / "memory-utility.sqlite", timeout=120, isolation_level=None)
        self._database.execute("PRAGMA synchronous = OFF")
        self._database.execute("CREATE TABLE IF NOT EXISTS result (key BLOB PRIMARY KEY, value BLOB)")

    def _key(self, text):
        return hashlib.sha256(f"{self._version} {text}".encode()).digest()

    def _stored(self, text):
        return self._database.execute("SELECT value FROM result WHERE key = ?", [self._key(text)]).fetchone()

    def fill(self, texts):
        if missing := [text for text in dict.fromkeys(texts) if not self._stored(text)]:
            rows = zip(map(self._key, missing), map(pickle.dumps, self._compute(missing)), strict=True)
            self._database.executemany("INSERT OR REPLACE INTO result VALUES (?, ?)", rows)

    def __call__(self, text):
        self.fill([text])
        return pickle.loads(self._stored(text)[0])


def detector_version():
    """A hash of the tagger, the rules and the code that runs them."""
    digest = hashlib.sha256()
    files = [*(RESOURCES / "tagger").iterdir(), *(RESOURCES / "rules").iterdir()]
    code = (RESOURCES.parent / "engine" / "detect").rglob("*.py")
    for path in sorted([*files, *(path for path in code if path.parent.name != "llm")]):
        if path.is_file():
            digest.update(path.read_bytes())
    return digest.hexdigest()


def cached_ranker():
    version = hashlib.sha256(ranker.MODEL.read_bytes() + Path(ranker.__file__).read_bytes()).hexdigest()
    return Cached(version, lambda texts, embed=ranker.embed: list(map(embed, texts)))


class CachedEmbedder(Cached):
    """MemVeil's multilingual embedder, with the one method that Mem0 calls on its own."""

    def __init__(self):
        super().__init__(REVISION, Embedder())

    def embed(self, text, memory_action=None):
        return self(text).tolist()
