"""Files that only their owner can read, and that appear whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from memveil.vault.errors import MemVeilError


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """An empty private file that takes the place of `path` if the block succeeds."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as folder:
            draft = Path(folder) / path.name
            draft.touch(mode=0o600)
            yield draft
            _flush(draft, os.O_RDWR)
            draft.replace(path)
        if os.name == "posix":
            _flush(path.parent, os.O_RDONLY)
    except OSError as error:
        raise MemVeilError(f"Cannot write {path}: {error.strerror}.") from None


def _flush(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_private(path: Path, content: bytes) -> None:
    with staged(path) as draft:
        draft.write_bytes(content)
